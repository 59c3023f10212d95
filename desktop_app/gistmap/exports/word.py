"""A handout for Word: the map, its outline in real headings, and a glossary."""

import io
from itertools import pairwise
from pathlib import Path
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Mm

from gistmap.classroom.terms import statement, taught, term_of
from gistmap.core import concepts
from gistmap.core.content import dressed
from gistmap.core.mindmap import MindMap, Node, styled_pieces
from gistmap.core.progress import report, report_again, reported
from gistmap.drawing.labels import is_right_to_left
from gistmap.exports.overview import Overview
from gistmap.formats.markup import storable

OVERVIEW = Overview(174, 150, least=0.17, most=0.3)  # It fits both A4 and Letter.
HEADING_LEVELS = 3
INDENT = 6.35  # Of each level of Word's bullets, in millimetres.
DEEPEST_INDENT = 18


def write(mindmap: MindMap, path: Path) -> bytes:
    document, title = docx.Document(), mindmap.nodes[mindmap.root].text
    section, about = document.sections[0], document.core_properties
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(18)
    about.title, about.author, about.comments = storable(title)[:250], "", ""
    end = document.add_paragraph()  # Paragraphs go in before it, as adding one after the last searches them all.
    _add(end, title, "Title")
    picture, width, _ = OVERVIEW.png(mindmap)
    figure = end.insert_paragraph_before()
    shape = figure.add_run().add_picture(io.BytesIO(picture), width=Mm(width))
    shape._inline.docPr.set("descr", storable(f"A map of {title}. The outline below has its words."))
    figure.alignment = WD_ALIGN_PARAGRAPH.CENTER
    report("Writing the outline", 0)
    _add_outline(
        end, concepts.as_tree(mindmap) if mindmap.is_graph else dressed(mindmap, with_icons=False), mindmap.is_graph
    )
    if links := [link for link in mindmap.shown_links if link.label or (link.typed and not mindmap.is_graph)]:
        _add(end, "Links", "Heading 1")
        for link in links:
            _add(end, statement(mindmap, link.start, link.label, link.end), "List Bullet")
    _add_glossary(end, mindmap)
    document.element.body.remove(end._p)
    paragraph: Any
    for paragraph in document.paragraphs if is_right_to_left(title) else ():
        paragraph._p.get_or_add_pPr().insert_element_before(OxmlElement("w:bidi"), "w:spacing", "w:jc")
    document.save(file := io.BytesIO())
    return file.getvalue()


def _add_outline(end: Any, tree: MindMap, has_centre: bool) -> None:
    """A node with children is a heading, unless a later sibling would then seem to belong under it."""
    pending = [(tree.root, int(has_centre), True)]
    while pending:
        key, level, may_be_heading = pending.pop()
        node = tree.nodes[key]
        if level > 1 and not (may_be_heading and node.children):
            for below, depth in tree.walk(key):
                paragraph = _add_node(end, below, ("List Bullet", "List Bullet 2", "List Bullet 3")[min(depth, 2)])
                if depth > 2:
                    paragraph.paragraph_format.left_indent = Mm(INDENT * (1 + min(depth, DEEPEST_INDENT)))
            continue
        if level:
            _add_node(end, node, f"Heading {level}")
        are_parents = [bool(tree.nodes[child].children) for child in node.children]
        are_headings = level < HEADING_LEVELS and all(one <= following for one, following in pairwise(are_parents))
        pending += ((child, level + 1, are_headings) for child in reversed(node.children))


def _add_node(end: Any, node: Node, style: str) -> Any:
    paragraph = _add(end, "", style)
    for text, look in styled_pieces(node):
        font = paragraph.add_run(storable(text)).font
        font.bold, font.italic, font.strike = look.bold or None, look.italic or None, look.struck or None
        font.rtl = is_right_to_left(node.text) or None
    if node.url:
        paragraph.add_run(storable(f" ({node.url})"))
    return paragraph


def _add_glossary(end: Any, mindmap: MindMap) -> None:
    nodes = (mindmap.nodes[mindmap.root], *taught(mindmap))
    terms = (term_of(mindmap, node) for node in reported("Writing the glossary", nodes))
    defined = {(t.text or t.node.text, t.definition): t for t in terms if (t.text and t.definition) or t.node.note}
    if defined:
        _add(end, "Glossary", "Heading 1")
    for text, definition in sorted(defined, key=lambda pair: pair[0].casefold()):
        paragraph = _add(end, text, "Normal")
        paragraph.runs[0].bold = True
        paragraph.add_run(storable(f": {definition.removeprefix(text + chr(10))}"))
        if place := defined[text, definition].where:
            paragraph.add_run(storable(f" ({place})")).italic = True
        paragraph.paragraph_format.space_after = Mm(1.5)


def _add(end: Any, text: str, style: str) -> Any:
    report_again()
    paragraph = end.insert_paragraph_before()
    paragraph._p.style = style.replace(" ", "")  # By its id. Looking up its name searches all styles each time.
    run = paragraph.add_run(storable(text))
    run.font.rtl = is_right_to_left(text) or None
    return paragraph
