"""Slides for PowerPoint: the map, and then each branch, with its passages in the speaker's notes."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.text import PP_ALIGN
from pptx.util import Mm, Pt

from gistmap.classroom.terms import statement
from gistmap.core import concepts
from gistmap.core.branches import colour_of
from gistmap.core.content import dressed
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import PLAIN, Link, MindMap, Node, Style, styled_pieces
from gistmap.core.progress import report_again, reported
from gistmap.drawing.labels import is_right_to_left
from gistmap.exports.overview import Overview
from gistmap.formats.markup import storable

WIDTH, HEIGHT, MARGIN, TOP = 338.7, 190.5, 16, 38  # In millimetres.
LINES, LINE = 12, 85  # What a slide holds, in lines of so many letters.
MOST_SLIDES = 1000  # python-pptx walks the whole deck to add one.
_BULLETS, _TITLE_ONLY = 1, 5  # Layouts of python-pptx's template.
OVERVIEW = Overview(WIDTH - 2 * MARGIN, HEIGHT - TOP - 4, least=0.24, most=0.45)


@dataclass(frozen=True)
class _Bullet:
    level: int
    pieces: list[tuple[str, Style]]
    source: str

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)


def write(mindmap: MindMap, path: Path) -> bytes:
    topics = [(head, _paged(points)) for head, points in (_of_concepts if mindmap.is_graph else _of_branches)(mindmap)]
    if (count := 1 + sum(len(runs) for _, runs in topics)) > MOST_SLIDES:
        raise GistmapError(
            f"{path}: this map would fill {count:,} slides, and the limit is {MOST_SLIDES:,}. "
            "Copy a branch into a new map, and export that."
        )
    deck, root = pptx.Presentation(), mindmap.nodes[mindmap.root]
    deck.slide_width, deck.slide_height = Mm(WIDTH), Mm(HEIGHT)
    deck.core_properties.title, deck.core_properties.author = storable(root.text)[:250], ""
    deck.core_properties.last_modified_by = deck.core_properties.comments = ""
    for shape, top, depth in zip(deck.slide_master.placeholders, (8, TOP), (26, HEIGHT - TOP - 8), strict=False):
        shape.left, shape.top, shape.width, shape.height = (Mm(n) for n in (MARGIN, top, WIDTH - 2 * MARGIN, depth))
    first = _slide(deck, _TITLE_ONLY, root, "", colour_of(mindmap, root.id), _notes_of(root))
    picture, width, height = OVERVIEW.png(mindmap)
    left, above = (WIDTH - width) / 2, TOP - 2 + (HEIGHT - TOP - 4 - height) / 3
    shown = first.shapes.add_picture(io.BytesIO(picture), Mm(left), Mm(above), Mm(width))
    shown._element.nvPicPr.cNvPr.set("descr", storable(f"A map of {root.text}"))
    for head, runs in reported("Making the slides", topics):
        for number, run in enumerate(runs):
            notes = "\n\n".join(filter(None, (_notes_of(head), *(point.source for point in run))))
            layout, addition = _BULLETS if run else _TITLE_ONLY, " (continued)" * bool(number)
            _fill(_slide(deck, layout, head, addition, colour_of(mindmap, head.id), notes), run)
    for slide in deck.slides if is_right_to_left(root.text) else ():
        for paragraph in slide.element.xpath("//a:pPr"):
            paragraph.attrib.update({"rtl": "1", "algn": "r"})
    deck.save(file := io.BytesIO())
    return file.getvalue()


def _of_branches(mindmap: MindMap) -> Iterator[tuple[Node, list[_Bullet]]]:
    """Main branches with nothing under them share slides with their neighbours."""
    mindmap = dressed(mindmap, with_icons=False)
    root = mindmap.nodes[mindmap.root]
    for is_bare, group in groupby(map(mindmap.nodes.__getitem__, root.children), lambda node: not node.children):
        mains = list(group)
        if is_bare and len(mains) > 1:
            yield root, [_bullet(node, 0) for node in mains]
        else:
            yield from ((m, [_bullet(node, depth - 1) for node, depth in mindmap.walk(m.id) if depth]) for m in mains)
    if links := [link for link in mindmap.shown_links if link.label or link.typed]:
        yield replace(root, text="Links", runs=(), note="", url="", citations=()), [_of_link(mindmap, k) for k in links]


def _notes_of(node: Node) -> str:
    return "\n".join(filter(None, (node.full_note, node.url)))


def _of_link(mindmap: MindMap, link: Link) -> _Bullet:
    source = link.citation and f"{link.citation.text} {link.citation.place}".strip()
    return _Bullet(0, [(statement(mindmap, link.start, link.label, link.end), PLAIN)], source or "")


def _bullet(node: Node, level: int) -> _Bullet:
    return _Bullet(level, list(styled_pieces(node)), (notes := _notes_of(node)) and f"{node.text[:60]}: {notes}")


def _of_concepts(mindmap: MindMap) -> Iterator[tuple[Node, list[_Bullet]]]:
    for keys in concepts.groups(mindmap):
        points, said = [], set()
        for link in (link for link in mindmap.shown_links if link.label and link.start in keys):
            points.append(_of_link(mindmap, link))
            said |= {link.start, link.end}
        others = map(mindmap.nodes.__getitem__, keys[1:])
        yield mindmap.nodes[keys[0]], points + [_bullet(n, 0) for n in others if n.id not in said or n.note or n.url]


def _paged(points: list[_Bullet]) -> list[list[_Bullet]]:
    """The bullets of each slide. A bullet and those below it are parted only if they do not fit one slide."""

    def height(some: list[_Bullet]) -> int:
        return sum(1 + len(point.text) // LINE + point.text.count("\n") for point in some)

    starts = [place for place, point in enumerate(points) if not point.level]
    runs: list[list[_Bullet]] = [[]]
    for family in (points[start:end] for start, end in pairwise([*starts, len(points)])):
        for piece in [family] if height(family) <= LINES else [family[:2], *([point] for point in family[2:])]:
            if runs[-1] and height(runs[-1] + piece) > LINES:
                runs.append([])
            runs[-1] += piece
    return runs


def _slide(deck: Any, layout: int, head: Node, addition: str, colour: str, notes: str) -> Any:
    report_again()
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    length = len(head.text + addition)
    size = 34 if length < 50 else 22 if length < 170 else 15
    paragraph = _put(slide.shapes.title.text_frame.paragraphs[0], [*styled_pieces(head), (addition, PLAIN)], size)
    darker = RGBColor(*(round(0.8 * channel) for channel in bytes.fromhex(colour[1:])))
    for run in paragraph.runs:
        run.font.bold, run.font.color.rgb = True, darker
    if notes:
        slide.notes_slide.notes_text_frame.text = storable(notes)
    return slide


def _fill(slide: Any, points: list[_Bullet]) -> None:
    has_room = sum(1 + len(point.text) // 60 for point in points) <= 8
    for number, point in enumerate(points):
        frame = slide.placeholders[1].text_frame
        size = (20 if point.level else 23) + 5 * has_room
        paragraph = _put(frame.add_paragraph() if number else frame.paragraphs[0], point.pieces, size)
        paragraph.level = min(point.level, 8)  # PowerPoint has nine levels.


def _put(paragraph: Any, pieces: list[tuple[str, Style]], size: int) -> Any:
    paragraph.alignment = PP_ALIGN.LEFT
    for text, style in pieces:
        for number, line in enumerate(storable(text).split("\n") if text else ()):
            if number:
                paragraph.add_line_break()
            run = paragraph.add_run()
            run.text, run.font.size = line, Pt(size)
            run.font.bold, run.font.italic = style.bold or None, style.italic or None
            if style.struck:
                run.font._rPr.set("strike", "sngStrike")
    return paragraph
