"""The `study` engine, for teaching material. docs/study.md explains its steps."""
