"""A document as JSON."""

import re
from dataclasses import astuple
from operator import index
from typing import Any

from gistmap.core.document import Box, Document, Heading, Original, Paragraph, Sentence
from gistmap.formats.native.checks import are_sane, require, typed

_TEXTS = tuple[str, ...]


def packed(document: Document) -> dict[str, Any]:
    plain = {name: getattr(document, name) for name in ("title", "name", "language", "notices")}
    original = document.original and [document.original.name, document.original.sha256]
    return plain | {
        "text": _chosen(document),
        "original": original,
        "blocks": list(map(_block_fields, document.blocks)),
    }


def _chosen(document: Document) -> str:
    """The text with blanks in place of the pages that were not chosen, so that every offset stays right."""
    pieces, done = [], 0
    for passage in document.passages:
        pieces += [re.sub(r"\S", " ", document.text[done : passage.start]), passage.text]
        done = passage.end
    return "".join(pieces)


def _block_fields(block: Heading | Paragraph) -> dict[str, Any]:
    if isinstance(block, Heading):
        return {"span": [block.start, block.end], "level": block.level, "page": block.page}
    sentences = [
        {"span": [s.start, s.end], "page": s.page, "boxes": list(map(astuple, s.boxes)), "marked": s.marked}
        for s in block.sentences
    ]
    return {"depth": block.depth, "sentences": sentences}


def _page(part: dict[str, Any]) -> int | None:
    return None if part["page"] is None else index(part["page"])


def unpacked(key: str, saved: dict[str, Any]) -> Document:
    title, text, name, language = typed([saved[name] for name in ("title", "text", "name", "language")], list[str])
    reached = 0

    def stretch(span: list[int]) -> tuple[str, int]:
        nonlocal reached
        require(reached <= span[0] < span[1] <= len(text))
        reached = span[1]
        return text[span[0] : span[1]], span[0]

    def sentence(part: dict[str, Any]) -> Sentence:
        require(all(map(are_sane, part["boxes"])))
        boxes = tuple(Box(*box) for box in part["boxes"])
        return Sentence(*stretch(part["span"]), _page(part), boxes, typed(part["marked"], _TEXTS))

    def block(part: dict[str, Any]) -> Heading | Paragraph:
        if "level" in part:
            return Heading(*stretch(part["span"]), int(part["level"]), _page(part))
        require(part["sentences"])
        return Paragraph(tuple(map(sentence, part["sentences"])), int(part["depth"]))

    require(re.fullmatch("[a-z]{2}", language))  # It names a module of stop words.
    original = Original(*typed(saved["original"], _TEXTS)) if saved.get("original") else None
    if original and original.path.startswith(("//", "\\\\")):  # Windows would ask a server that the map names.
        original = Original(original.name, original.sha256)
    require(original is None or re.fullmatch("[0-9a-f]{64}", original.sha256))  # It names a file of the registry.
    blocks = tuple(map(block, saved["blocks"]))
    return Document(title, text, blocks, name, language, typed(saved["notices"], _TEXTS), original, id=key)
