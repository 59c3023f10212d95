"""Headings, lists and prose, where a document has no markup for them."""
