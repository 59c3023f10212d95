"""A document as JSON."""

import re
from dataclasses import astuple
from operator import index
from typing import Any

from gistmap.core.document import Box, Document, Heading, Original, Paragraph, Sentence
from gistmap.formats.native.checks import numbers, require, texts


def packed(document: Document) -> dict[str, Any]:
    plain = {name: getattr(document, name) for name in ("title", "text", "name", "language", "notices")}
    original = document.original and [document.original.path, document.original.sha256]
    return plain | {"original": original, "blocks": list(map(_block_fields, document.blocks))}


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


def unpacked(saved: dict[str, Any]) -> Document:
    title, text, name, language = texts([saved[key] for key in ("title", "text", "name", "language")])
    reached = 0

    def stretch(span: list[int]) -> tuple[str, int]:
        nonlocal reached
        require(reached <= span[0] < span[1] <= len(text))
        reached = span[1]
        return text[span[0] : span[1]], span[0]

    def sentence(part: dict[str, Any]) -> Sentence:
        boxes = tuple(Box(*numbers(box)) for box in part["boxes"])
        return Sentence(*stretch(part["span"]), _page(part), boxes, texts(part["marked"]))

    def block(part: dict[str, Any]) -> Heading | Paragraph:
        if "level" in part:
            return Heading(*stretch(part["span"]), int(part["level"]), _page(part))
        require(part["sentences"])
        return Paragraph(tuple(map(sentence, part["sentences"])), int(part["depth"]))

    require(re.fullmatch("[a-z]{2}", language))  # It names a module of stop words.
    original = Original(*texts(saved["original"])) if saved.get("original") else None
    return Document(title, text, tuple(map(block, saved["blocks"])), name, language, texts(saved["notices"]), original)
