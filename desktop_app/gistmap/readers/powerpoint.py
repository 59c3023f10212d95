"""Slides (PPTX). A slide is a page, and its title a heading."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import InvalidXmlError
from pptx.shapes.group import GroupShape

from gistmap.readers import archive, faked_headings, limits, not_prose, slide_titles, typed_layout
from gistmap.readers.passages import TYPEWRITER, Extract, Passage, Request, Run, passage_of

_FURNITURE = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.SLIDE_NUMBER)


def read(data: bytes, request: Request) -> Extract:
    title = ""
    passages: list[Passage] = []
    with archive.opened(data, "presentation", InvalidXmlError):
        deck = pptx.Presentation(io.BytesIO(data))
        slides = deck.slides
        limits.check(len(slides), limits.PAGES, " slides")
        for page, slide in enumerate(slides, 1):
            request.progress("Reading", page / len(slides))
            if limits.within_nesting(slide.element).get("show") in ("0", "false"):
                continue
            heading = _title(slide, deck.slide_height or 0)
            text = " ".join(heading.text_frame.text.split()) if heading is not None else ""
            kind = slide.slide_layout.element.get("type")
            if page == 1 and text and _is_title_slide(slide):
                title = text  # The rest of a title slide is who, where and when.
            else:
                passages.append(Passage(text, level=1 if kind in ("title", "secHead") else 2, page=page))
                passages += _contents((shape for shape in slide.shapes if shape != heading), page)
            if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
                passages += [replace(passage_of(_runs(p), page=page), is_speaker_note=True) for p in notes.paragraphs]
        count = len(slides)
    passages = not_prose.without_code([passage for passage in passages if passage.text.strip()])
    typed_layout.nest_bullets(passages)
    return Extract(slide_titles.merged(passages), title, count)


def _title(slide: Any, height: int) -> Any:
    """With no box meant for it, the topmost short text, if it is near the top."""
    if slide.shapes.title is not None:
        return slide.shapes.title
    boxes = (shape for shape in slide.shapes if shape.has_text_frame and shape.text_frame.text.strip())
    top = min(boxes, key=lambda shape: shape.top or 0, default=None)
    if top is None or (top.top or 0) > height / 4 or "\n" in top.text_frame.text.strip():
        return None
    return top if faked_headings.could_be_heading(top.text_frame.text) else None


def _is_title_slide(slide: Any) -> bool:
    kinds = {shape.placeholder_format.type for shape in (*slide.placeholders, *slide.slide_layout.placeholders)}
    title = slide.shapes.title  # A search, each time that it is asked for.
    has_body = any(s.has_text_frame and s.text_frame.text for s in slide.placeholders if s != title)
    is_bare = (
        title is not None
        and not has_body
        and sum(len(shape.text_frame.text) for shape in slide.shapes if shape.has_text_frame) < 200
    )
    return is_bare or not kinds.isdisjoint((PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.SUBTITLE))


def _contents(shapes: Iterable[Any], page: int) -> Iterator[Passage]:
    # The layout's own boxes come first, in its order. Free ones are read from the top down.
    for shape in sorted(shapes, key=lambda s: (0, 0, 0) if s.is_placeholder else (1, s.top or 0, s.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _contents(shape.shapes, page)
        elif shape.is_placeholder and shape.has_text_frame:
            if shape.placeholder_format.type not in _FURNITURE:
                yield from _bullets(shape.text_frame, page)
        else:
            cells = shape.table.iter_cells() if getattr(shape, "has_table", False) else [shape] * shape.has_text_frame
            for cell in cells:
                found = list(_bullets(cell.text_frame, page))
                yield from (p for p in found if len(found) > 2 or not not_prose.is_scrap(p.text, on_slide=True))


def _bullets(frame: Any, page: int) -> Iterator[Passage]:
    return (passage_of(_runs(p), depth=max(0, p.level) + 1, page=page) for p in frame.paragraphs if p.text.strip())


def _runs(paragraph: Any) -> list[Run]:
    runs, text, start = [], paragraph.text, 0
    for run in paragraph.runs:  # Line breaks and fields lie between them.
        end = text.find(run.text, start) + len(run.text)
        font = run.font
        runs.append(Run(text[start:end], bool(font.bold), bool(font.italic), bool(TYPEWRITER.search(font.name or ""))))
        start = end
    return runs
