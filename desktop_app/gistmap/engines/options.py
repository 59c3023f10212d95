"""What a person can ask of an engine."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    kind: str = "ksm"
    nodes: int | None = None
    engine: str | None = None
    labels: str | None = None
    device: str = "auto"
    model: Path | None = None
