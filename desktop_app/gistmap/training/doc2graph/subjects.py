"""Texts with a subject each, from JSON Lines or from a folder with a subfolder for each subject."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gistmap import readers
from gistmap.core.errors import GistmapError
from gistmap.language.words import token_spans
from gistmap.training.corpus import read_records

SPLITS = ("train", "dev", "test")


class Excerpt(NamedTuple):
    tokens: list[str]
    subject: str


def read_subjects(data: Path, size: int) -> dict[str, list[Excerpt]]:
    """Windows of at most `size` tokens in each split. A text that names its own split is scored by its opening."""
    splits: dict[str, list[Excerpt]] = {name: [] for name in SPLITS}
    unsplit: dict[str, list[Excerpt]] = defaultdict(list)
    for text, subject, split in _documents(data) if data.is_dir() else _records(data):
        tokens = [text[start:end] for start, end in token_spans(text)]
        starts = range(0, max(min(1, len(tokens)), len(tokens) - size // 2), size)  # A short tail is left out.
        windows = [Excerpt(tokens[start : start + size], subject) for start in starts]
        if split in splits:
            splits[split] += windows if split == "train" else windows[:1]
        else:
            unsplit[subject] += windows
    for subject, windows in unsplit.items():
        if len(windows) < len(SPLITS):
            raise GistmapError(f"{data}: there is too little text on {subject!r}. Give each subject two pages or more.")
        tenth = max(1, len(windows) // 10)  # Held out from the end, so that few documents are in two splits.
        splits["train"] += windows[: -2 * tenth]
        splits["dev"] += windows[-2 * tenth : -tenth]
        splits["test"] += windows[-tenth:]
    if len({window.subject for window in splits["train"]}) < 2 or not all(splits.values()):
        raise GistmapError(f"{data}: training needs two subjects or more, and texts in each of {', '.join(SPLITS)}.")
    return splits


def _records(data: Path) -> Iterator[tuple[str, str, str]]:
    return ((str(r["text"]), str(r["label"]), str(r.get("split"))) for r in read_records(data, ("label", "text")))


def _documents(folder: Path) -> Iterator[tuple[str, str, str]]:
    for path in sorted(folder.glob("*/**/*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(part.startswith(".") for part in parts):
            try:
                yield " ".join(sentence.text for sentence in readers.read_file(path).sentences), parts[0], ""
            except GistmapError as error:
                print("gistmap: left out", error, file=sys.stderr)
