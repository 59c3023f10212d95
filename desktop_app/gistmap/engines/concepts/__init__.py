"""Concept maps, by the `study` engine and by `doc2graph` alone. docs/concepts.md explains their steps."""
