"""Sentences, words and phrases. Private to gistmap."""
