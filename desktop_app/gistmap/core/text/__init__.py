"""Functions on plain strings."""
