"""Notes maps: topics, each with short facts. docs/notes.md explains the steps."""
