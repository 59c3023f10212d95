"""XMind Zen, 2020 and later: `content.json`."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from importlib.metadata import version

from gistmap.formats import limits
from gistmap.formats.building import nested
from gistmap.formats.xmind.legacy import BOOK, LISTS
from gistmap.formats.xmind.notes import XML, Fields
from gistmap.formats.xmind.writing import XMindSheet


def sheets_in(files: Mapping[str, bytes]) -> list[Fields]:
    limits.check_nodes(files["content.json"].count(b'"title"') - 1000)  # Sheets and links have titles too.
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + 3 * limits.DEPTH)  # Each level of topics is three of JSON.
    try:
        return list(json.loads(files["content.json"]))
    except RecursionError as error:
        raise limits.too_deep() from error
    finally:
        sys.setrecursionlimit(usual)


def content(sheets: Sequence[XMindSheet]) -> str:
    text = ", ".join(
        f'{_json(_public(sheet.fields))[:-1]}, "rootTopic": {"".join(nested(sheet.map.root, partial(_parts, sheet)))}}}'
        for sheet in sheets
    )
    return f"[{text}]"


def members(text: str, files: dict[str, bytes]) -> dict[str, bytes]:
    metadata = _json({"creator": {"name": "gistmap", "version": version("gistmap")}}).encode()
    written = {"content.json": text.encode(errors="backslashreplace"), "metadata.json": metadata, **files}
    listed: Fields = {name: {} for name in written}
    return written | {"manifest.json": _json({"file-entries": listed}).encode()}


def _parts(sheet: XMindSheet, key: str) -> Iterator[str | list[str]]:
    """The nesting is written here, because `json` recurses and a deep map would exhaust it."""
    topic, groups = sheet.topics[key]
    yield _json(_public(topic))[:-1]
    for number, (group, keys) in enumerate(groups.items()):
        yield (", " if number else ', "children": {') + f'"{group}": ['
        for place, child in enumerate(keys):
            yield from (", ", [child]) if place else ([child],)
        yield "]"
    yield "}}" if groups else "}"


def _public(fields: Fields) -> Fields:
    """Less what a topic that was pasted from an XMind 8 map has kept."""
    if XML not in fields:
        return fields
    own = {key: value for key, value in fields.items() if key not in (XML, BOOK, "numbering", "comments")}
    return own | {key: list(map(_public, own[key])) for key in LISTS if key in own}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
