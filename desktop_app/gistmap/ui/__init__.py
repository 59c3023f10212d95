"""The window. Private to gistmap."""
