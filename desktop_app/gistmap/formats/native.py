"""The `.gistmap` file: a map, the person's decisions, and its document. See docs/file-format.md."""

import io
import json
import re
import zipfile
import zlib
from dataclasses import astuple, fields
from functools import lru_cache
from typing import Any, TypeVar

from gistmap.core.document import Box, Document, Heading, Paragraph, Sentence
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import Branch, MindMap, Node, Source

VERSION = 1
MOST_BYTES = 500_000_000  # Unpacked. The longest document that the readers take needs less.
_MAP, _DOCUMENT = "map.json", "document.json"

T = TypeVar("T")


def write(mindmap: MindMap) -> bytes:
    nodes = [_fields(node) for node, _ in mindmap.walk()]  # Flat, as JSON parsers limit nesting.
    content = {"version": VERSION, "kind": mindmap.kind, "nodes": nodes, "deleted": sorted(mindmap.deleted)}
    file = io.BytesIO(_packed(mindmap.document))
    with zipfile.ZipFile(file, "a") as archive:
        _add(archive, _MAP, content | {"notices": mindmap.notices})
    return file.getvalue()


@lru_cache(maxsize=1)
def _packed(document: Document | None) -> bytes:
    """An archive of the document alone. It is most of the file, and no edit changes it."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        if document:
            _add(archive, _DOCUMENT, _fields(document) | {"blocks": list(map(_block_fields, document.blocks))})
    return file.getvalue()


def _add(archive: zipfile.ZipFile, name: str, content: object) -> None:
    # The entry has no date, so that the same map gives the same bytes.
    archive.writestr(zipfile.ZipInfo(name), json.dumps(content, default=_fields), zipfile.ZIP_DEFLATED)


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


def _block_fields(block: Heading | Paragraph) -> dict[str, Any]:
    if isinstance(block, Heading):
        return {"span": [block.start, block.end], "level": block.level, "page": block.page}
    sentences = [
        {"span": [s.start, s.end], "page": s.page, "boxes": list(map(astuple, s.boxes)), "marked": s.marked}
        for s in block.sentences
    ]
    return {"depth": block.depth, "sentences": sentences}


def read(data: bytes) -> MindMap:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise GistmapError(f"this is past the limit of {MOST_BYTES // 10**6} MB unpacked. Open another map.")
            content = json.loads(archive.read(_MAP))
            if content["version"] > VERSION:
                raise GistmapError("a newer gistmap saved this map. Update gistmap to open it.")
            return _map(content, json.loads(archive.read(_DOCUMENT)) if _DOCUMENT in archive.namelist() else None)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError) as error:
        raise GistmapError("this map is damaged or cut short. Open another copy of it.") from error


def _map(content: dict[str, Any], document: dict[str, Any] | None) -> MindMap:
    nodes = list(map(_node, content["nodes"]))
    root = nodes[0]
    # Parents come first, so it is a tree if each later node was promised once by an earlier one.
    promised, seen = {root.id}, set()
    for node in nodes:
        promised.remove(node.id)
        seen.add(node.id)
        for child in node.children:
            _require(child not in seen and child not in promised)
            promised.add(child)
    mains = set(root.children)
    _require(not promised and all(bool(node.branch) == (node.id in mains) for node in nodes))
    _require(content["kind"] in ("ksm", "ssm"))
    return MindMap(
        {node.id: node for node in nodes},
        root.id,
        content["kind"],
        frozenset(_texts(content["deleted"])),
        _texts(content["notices"]),
        None if document is None else _document(document),
    )


def _node(saved: dict[str, Any]) -> Node:
    branch = Branch(**saved["branch"]) if saved["branch"] else None
    source = Source(**saved["source"]) if saved["source"] else None
    _require(not branch or (branch.side in ("left", "right") and re.fullmatch("#[0-9a-f]{6}", branch.colour)))
    if source:
        _texts([source.sentence, source.phrase, source.gloss])
        _require(isinstance(source.start, int) and isinstance(source.end, int))
    key, text, note = _texts([saved["id"], saved["text"], saved["note"]])
    folded, typed, pinned = (bool(saved[flag]) for flag in ("folded", "typed", "pinned"))
    return Node(key, text, note, _texts(saved["children"]), folded, branch, source, typed, pinned)


def _document(saved: dict[str, Any]) -> Document:
    title, text, name, language = _texts([saved[key] for key in ("title", "text", "name", "language")])
    reached = 0

    def stretch(span: list[int]) -> tuple[str, int]:
        nonlocal reached
        _require(reached <= span[0] < span[1] <= len(text))
        reached = span[1]
        return text[span[0] : span[1]], span[0]

    def sentence(part: dict[str, Any]) -> Sentence:
        boxes = tuple(Box(*box) for box in part["boxes"])
        return Sentence(*stretch(part["span"]), part["page"], boxes, _texts(part["marked"]))

    def block(part: dict[str, Any]) -> Heading | Paragraph:
        if "level" in part:
            return Heading(*stretch(part["span"]), int(part["level"]), part["page"])
        _require(part["sentences"])
        return Paragraph(tuple(map(sentence, part["sentences"])), int(part["depth"]))

    _require(re.fullmatch("[a-z]{2}", language))  # It names a module of stop words.
    return Document(title, text, tuple(map(block, saved["blocks"])), name, language, _texts(saved["notices"]))


def _texts(values: list[T]) -> tuple[T, ...]:
    _require(isinstance(values, list) and all(isinstance(value, str) for value in values))
    return tuple(values)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
