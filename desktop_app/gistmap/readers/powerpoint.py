"""Slides (PPTX). A slide is a page, and its title a heading."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import InvalidXmlError
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from gistmap.readers import limits, omissions
from gistmap.readers.markup import archive
from gistmap.readers.notation import formulas, symbol_fonts
from gistmap.readers.omissions import Omissions
from gistmap.readers.passages import TYPEWRITER, Extract, Passage, Request, TextRun, passage_of
from gistmap.readers.structure import implicit_headings, manual_layout, prose_filter, slide_titles

_FURNITURE = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.SLIDE_NUMBER)


def read(data: bytes, request: Request) -> Extract:
    title = ""
    passages: list[Passage] = []
    omitted = Omissions()
    with archive.opened(data, "presentation", InvalidXmlError):
        deck = pptx.Presentation(io.BytesIO(data))
        slides = deck.slides
        limits.check(len(slides), limits.PAGES, " slides")
        for page, slide in enumerate(slides, 1):
            request.progress("Reading", page / len(slides))
            archive.choose_alternatives(limits.within_nesting(slide.element))
            if slide.element.get("show") in ("0", "false"):
                omitted.add("hidden slides", slide.element.xpath(".//a:t/text()"))
                continue
            for shape in [shape for shape in slide.shapes if not _is_shown(shape) or _is_beside(shape, deck)]:
                omitted.add(omissions.HIDDEN, (text.text or "" for text in shape.element.iter(qn("a:t"))))
                shape.element.getparent().remove(shape.element)
            heading = _title(slide, deck.slide_height or 0)
            lines = _bullets(heading.text_frame, page, omitted) if heading is not None else []
            text = " ".join(word for line in lines for word in line.text.split())
            kind = slide.slide_layout.element.get("type")
            if page == 1 and text and _is_title_slide(slide):
                title = text  # The rest of a title slide is who, where and when.
            else:
                passages.append(Passage(text, level=1 if kind in ("title", "secHead") else 2, page=page))
                passages += _contents((shape for shape in slide.shapes if shape != heading), page, omitted)
            if slide.has_notes_slide:
                archive.choose_alternatives(limits.within_nesting(slide.notes_slide.element))
                if (notes := slide.notes_slide.notes_text_frame) is not None:
                    passages += [replace(p, depth=0, is_speaker_note=True) for p in _bullets(notes, page, Omissions())]
        count = len(slides)
    passages = prose_filter.without_code([passage for passage in passages if passage.text.strip()], omitted)
    manual_layout.nest_bullets(passages)
    return Extract(slide_titles.merged(passages), title, count, omitted=omitted)


def _title(slide: Any, height: int) -> Any:
    """With no box meant for it, the topmost short text, if it is near the top."""
    if slide.shapes.title is not None:
        return slide.shapes.title
    boxes = (shape for shape in slide.shapes if shape.has_text_frame and shape.text_frame.text.strip())
    top = min(boxes, key=lambda shape: shape.top or 0, default=None)
    if top is None or (top.top or 0) > height / 4 or "\n" in top.text_frame.text.strip():
        return None
    return top if implicit_headings.could_be_heading(top.text_frame.text) else None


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


def _is_shown(shape: Any) -> bool:
    return not any(name.get("hidden") in ("1", "true") for name in shape.element.iterfind(f"*/{qn('p:cNvPr')}"))


def _is_beside(shape: Any, deck: Any) -> bool:
    """Whether it is parked off the slide, where no audience sees it."""
    if shape.is_placeholder or None in (shape.left, shape.top, deck.slide_width) or getattr(shape, "rotation", 0):
        return False
    is_past = shape.left >= deck.slide_width or shape.top >= deck.slide_height
    return bool(is_past or shape.left + shape.width < 0 or shape.top + shape.height < 0)


def _contents(shapes: Iterable[Any], page: int, omitted: Omissions) -> Iterator[Passage]:
    # The layout's own boxes come first, in its order. Free ones are read from the top down.
    for shape in sorted(shapes, key=lambda s: (0, 0, 0) if s.is_placeholder else (1, s.top or 0, s.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _contents(filter(_is_shown, shape.shapes), page, omitted)
        elif shape.is_placeholder and shape.has_text_frame:
            if shape.placeholder_format.type not in _FURNITURE:
                yield from _bullets(shape.text_frame, page, omitted)
        else:
            is_table = getattr(shape, "has_table", False)
            for cell in shape.table.iter_cells() if is_table else [shape] * shape.has_text_frame:
                found = _bullets(cell.text_frame, page, omitted)
                for passage in found:
                    if len(found) > 2 or not prose_filter.is_scrap(passage.text, on_slide=True):
                        yield passage
                    else:
                        omitted.add(omissions.TABLES if is_table else omissions.LABELS, [passage.text])


def _bullets(frame: Any, page: int, omitted: Omissions) -> list[Passage]:
    found = (passage_of(list(_runs(p, omitted)), depth=max(0, p.level) + 1) for p in frame.paragraphs)
    return [replace(passage, page=page) for passage in found if passage.text.strip()]


def _runs(paragraph: Any, omitted: Omissions) -> Iterator[TextRun]:
    element = paragraph._p
    defaults = element.xpath(f"../a:lstStyle/a:lvl{max(0, paragraph.level) + 1}pPr/a:defRPr | a:pPr/a:defRPr")
    for child in element:
        if child.tag == qn("a:br"):
            yield TextRun(" ")
        elif child.tag not in (qn("a:r"), qn("a:fld")):
            yield from (TextRun(formulas.inline(formulas.from_office(maths))) for maths in child.iter("{*}oMath"))
        else:
            groups = [*defaults, *child.iterchildren(qn("a:rPr"))]
            look = {key: value for group in groups for key, value in group.items()}
            fonts = {font.tag: font.get("typeface", "") for group in groups for font in group}
            face = fonts.get(qn("a:latin"), "")
            text = symbol_fonts.decoded(child.findtext(qn("a:t"), ""), fonts.get(qn("a:sym"), ""), private_only=True)
            if look.get("strike", "noStrike") != "noStrike":
                omitted.add(omissions.HIDDEN, [text])
                continue
            baseline = float(look.get("baseline", "0").rstrip("%"))
            bold, italic = (look.get(key) in ("1", "true") for key in "bi")
            shift = (baseline > 0) - (baseline < 0)
            yield TextRun(symbol_fonts.decoded(text, face), bold, italic, bool(TYPEWRITER.search(face)), shift)
