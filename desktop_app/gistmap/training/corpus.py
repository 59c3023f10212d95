"""Training data in JSON Lines, plain or compressed with xz."""

import json
import lzma
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from gistmap.core.document import Document
from gistmap.core.errors import GistmapError
from gistmap.core.progress import silent
from gistmap.readers.assembly import assemble, titled
from gistmap.readers.passages import Extract, Passage


def read_records(path: Path, fields: Collection[str]) -> list[dict[str, Any]]:
    try:
        with (lzma.open if path.suffix.lower() == ".xz" else open)(path, "rb") as lines:
            records = [json.loads(line) for line in lines if line.strip()]
    except OSError as error:
        raise GistmapError(f"{path}: cannot read the data ({error.strerror}). Check the path.") from error
    except (ValueError, EOFError, lzma.LZMAError) as error:
        raise GistmapError(f"{path}: this is not JSON Lines ({error}). Give one JSON object a line.") from error
    if not records or not all(isinstance(record, dict) and record.keys() >= set(fields) for record in records):
        raise GistmapError(f"{path}: every line needs the fields {', '.join(fields)}. Check the data.")
    return records


def document_of(body: dict[str, Any]) -> Document:
    """An English text from its `title`, `paragraphs` and `children`, each of which has the same shape."""

    def passages(body: dict[str, Any], level: int) -> Iterator[Passage]:
        yield from map(Passage, body["paragraphs"])
        for child in body["children"]:
            yield Passage(child["title"], level)
            yield from passages(child, level + 1)

    return replace(assemble(titled(Extract(list(passages(body, 1)), body["title"])), "", silent), language="en")
