"""A model is a folder: its files, and a card that says what they are and where they came from."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from gistmap.core.errors import GistmapError

CARD = "card.json"


@dataclass(frozen=True)
class Card:
    name: str
    task: str
    description: str
    data: str
    licence: str
    command: str
    settings: dict[str, Any]
    scores: dict[str, Any]
    sha256: dict[str, str] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        return (json.dumps(asdict(self), indent=2, ensure_ascii=False) + "\n").encode()


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def shipped_folder(name: str) -> Path:
    return Path(str(files("gistmap.models"))) / name


def shipped_folders() -> list[Path]:
    return sorted(card.parent for card in shipped_folder("").glob(f"*/{CARD}"))


def read_card(folder: Path) -> Card:
    try:
        return Card(**json.loads((folder / CARD).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise GistmapError(f"{folder}: no readable {CARD} here. Give a folder that `gistmap train` wrote.") from error


def read_model(folder: Path, task: str) -> tuple[Card, dict[str, bytes]]:
    """The card and the files that it lists, each checked against its checksum."""
    card = read_card(folder)
    if card.task != task:
        raise GistmapError(f"{folder}: this model is for {card.task}, not {task}. Choose another folder.")
    contents = {}
    for name, expected in card.sha256.items():
        path = folder / name
        contents[name] = path.read_bytes() if path.is_file() else b""
        if checksum(contents[name]) != expected:
            raise GistmapError(f"{path}: the model file is missing or damaged. Reinstall it or train it again.")
    return card, contents
