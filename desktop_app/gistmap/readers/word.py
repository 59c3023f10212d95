"""Word documents (DOCX)."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import docx
from docx.oxml.ns import nsmap, qn

from gistmap.readers import limits, omissions
from gistmap.readers.markup import archive
from gistmap.readers.markup.html_text import Element
from gistmap.readers.notation import formulas, symbol_fonts
from gistmap.readers.omissions import Omissions
from gistmap.readers.passages import TYPEWRITER, Extract, Passage, Request, TextRun, passage_of
from gistmap.readers.structure import implicit_headings, manual_layout, prose_filter
from gistmap.readers.structure.manual_layout import BREAK

_LEFT_OUT = {  # By the name of a paragraph's style.
    omissions.APPARATUS: re.compile(r"toc |toc$|table of|index |bibliography"),
    omissions.CAPTIONS: re.compile(r"caption|header|footer"),
    omissions.CODE: re.compile(r".*(?:code|verbatim|preformatted)"),
}
_SWITCHES = {"b": "bold", "i": "italic", "vanish": "hidden", "strike": "struck", "dstrike": "struck_twice"}
_SHIFTS = {"superscript": 1, "subscript": -1}
_SMALLEST_SHIFT = 4  # In half points. Less only aligns a thing.
_DELETED = (qn("w:del"), qn("w:moveFrom"))
_MATHS, _DISPLAYED_MATHS = qn("m:oMath"), qn("m:oMathPara")
_LEVELLED = re.compile(r"(heading|list(?: bullet| number)?) ?([1-9]?)")
_SPACES = {qn("w:tab"): "\t", qn("w:br"): BREAK, qn("w:cr"): BREAK, qn("w:noBreakHyphen"): "-"}


@dataclass(frozen=True)
class _Properties:
    name: str = ""
    level: int = 0
    depth: int = 0
    size: float = 0
    bold: bool = False
    italic: bool = False
    code: bool = False
    hidden: bool = False
    struck: bool = False
    struck_twice: bool = False
    white: bool = False
    shaded: bool = False
    centred: bool = False
    shift: int = 0
    position: int = 0  # As `shift`, but set as a distance from the baseline.
    font: str = ""

    @property
    def is_read(self) -> bool:
        is_note_mark = self.name in ("footnote reference", "endnote reference")
        return not (self.hidden or self.struck or self.struck_twice or is_note_mark)


def read(data: bytes, request: Request) -> Extract:
    with archive.opened(data, "Word document"):
        document = docx.Document(io.BytesIO(data))
        body = limits.within_nesting(document.element.body)
        archive.choose_alternatives(body)
        omitted = Omissions()
        omitted.add(omissions.FORMULAS, map(formulas.from_office, body.iter(_DISPLAYED_MATHS)))
        styles = {style.get(qn("w:styleId")): style for style in document.styles.element.iter(qn("w:style"))}
        default = next((key for key, style in styles.items() if _is_default(style)), None)

        @cache
        def styled(key: str | None, base: _Properties) -> _Properties:
            for style in archive.lineage(styles, key, lambda style: _value(style, "w:basedOn")):
                base = _with(_named(base, (_value(style, "w:name") or "").lower()), style)
            return base

        size = _value(document.styles.element, "w:docDefaults/w:rPrDefault/w:rPr/w:sz") or "20"
        is_paper_white = not document.element.xpath("w:background | .//wp:anchor | .//w:pict")
        found: list[tuple[Passage, str]] = []
        for paragraph in _paragraphs(body):
            style = styled(_value(paragraph, "w:pPr/w:pStyle") or default, _Properties(size=float(size) / 2))
            form = _with(style, paragraph)
            looks = [(run, _with(styled(_value(run, "w:rPr/w:rStyle"), form), run)) for run in _runs(paragraph)]
            # White type is hidden, unless a cell, a shape or the page may be dark behind it.
            is_on_white = is_paper_white and paragraph.getparent() is body
            looks = [(r, replace(k, hidden=True) if is_on_white and k.white and not k.shaded else k) for r, k in looks]
            omitted.add(omissions.HIDDEN, (_text(run, look) for run, look in looks if not look.is_read))
            runs = [(_text(run, look), look) for run, look in looks if look.is_read]
            sizes = [look.size for text, look in runs if text.strip()]
            whole = [TextRun(text, p.bold, p.italic, p.code, p.shift or p.position) for text, p in runs]
            if kind := next((kind for kind, names in _LEFT_OUT.items() if names.match(form.name)), None):
                omitted.add(kind, (run.text for run in whole))
            if kind or not sizes:
                continue
            for line in [whole] if form.level else manual_layout.lines_of(whole):
                passage = passage_of(line, level=form.level, depth=0 if form.level else form.depth, size=min(sizes))
                passage.row = next(paragraph.iterancestors(qn("w:tr")), None)
                opens_centred = form.centred and not found and (passage.level or passage.bold)
                found.append((passage, "title" if opens_centred else form.name))
    return _extract(found, omitted)


def _extract(found: list[tuple[Passage, str]], omitted: Omissions) -> Extract:
    title = next((passage for passage, name in found if name == "title"), None)
    passages = prose_filter.without_code([p for p, name in found if p is not title and name != "subtitle"], omitted)
    manual_layout.nest_bullets(passages)
    passages = list(manual_layout.from_tables(passages, omitted))
    implicit_headings.promote(passages)
    return Extract(passages, title.text if title else "", omitted=omitted)


def _paragraphs(body: Element) -> Iterator[Element]:
    """Every paragraph that is not deleted, also in tables and text boxes."""
    return (p for p in body.iter(qn("w:p")) if next(p.iterancestors(*_DELETED), None) is None)


def _runs(paragraph: Element) -> Iterator[Element]:
    """The runs and inline equations of a paragraph."""
    for run in paragraph.iter(qn("w:r"), _MATHS):
        if next(run.iterancestors(qn("w:p"), qn("w:rt"), _MATHS, _DISPLAYED_MATHS, *_DELETED)) is paragraph:
            yield run


def _text(run: Element, look: _Properties) -> str:
    if run.tag == _MATHS:
        return formulas.inline(formulas.from_office(run))
    return "".join(_characters(child, look) for child in run)


def _characters(child: Element, look: _Properties) -> str:
    if child.tag == qn("w:t"):
        return symbol_fonts.decoded(child.text or "", look.font)
    if child.tag == qn("w:sym"):
        return symbol_fonts.decoded(chr(int(child.get(qn("w:char"), "20"), 16)), child.get(qn("w:font"), ""))
    if child.tag == qn("w:object"):  # MathType and the old Equation Editor keep a binary object.
        programs = (part.get("ProgID", "") for part in child)
        return formulas.UNREADABLE * any(program.startswith("Equation") for program in programs)
    return _SPACES.get(child.tag, "")


def _is_default(style: Element) -> bool:
    return style.get(qn("w:type")) == "paragraph" and style.get(qn("w:default")) in ("1", "true", "on")


def _named(form: _Properties, name: str) -> _Properties:
    """Word stores the names of its own styles in English, whatever the language of the program."""
    kind, number = known.groups() if (known := _LEVELLED.fullmatch(name)) else ("", "")
    if kind:
        form = replace(form, level=int(number or 1)) if kind == "heading" else replace(form, depth=int(number or 1))
    return replace(form, name=name)


def _with(form: _Properties, holder: Element) -> _Properties:
    """The format, changed by the properties that a style, a paragraph or a run states."""
    changes: dict[str, object] = {}
    for group in holder.iterchildren(qn("w:pPr"), qn("w:rPr")):
        for child in group:
            tag, value = str(child.tag).rpartition("}")[2], child.get(qn("w:val"), "1")
            if tag in _SWITCHES:
                changes[_SWITCHES[tag]] = value in ("1", "true", "on")
            elif tag == "vertAlign":
                changes["shift"] = _SHIFTS.get(value, 0)
            elif tag == "position" and value.removeprefix("-").isdecimal():
                changes["position"] = (int(value) >= _SMALLEST_SHIFT) - (int(value) <= -_SMALLEST_SHIFT)
            elif tag == "sz" and value.isdecimal():
                changes["size"] = int(value) / 2
            elif tag == "rFonts" and (face := child.get(qn("w:ascii"))):
                changes["code"], changes["font"] = bool(TYPEWRITER.search(face)), face
            elif tag == "rFonts" and child.get(qn("w:asciiTheme")):
                changes["font"] = ""
            elif tag == "color":
                changes["white"] = value.upper() == "FFFFFF"
            elif tag in ("shd", "highlight"):
                changes["shaded"] = True
            elif tag == "jc":
                changes["centred"] = value == "center"
            elif tag == "outlineLvl":
                changes["level"] = (int(value) + 1) % 10  # 9 means body text.
            elif tag == "numPr":
                level = _value(child, "w:ilvl")
                changes["depth"] = 0 if _value(child, "w:numId") == "0" else max(form.depth, int(level or 0) + 1)
    return replace(form, **changes) if changes else form  # type: ignore[arg-type]


def _value(element: Element, path: str) -> str | None:
    found = element.find(path, nsmap)
    return None if found is None else found.get(qn("w:val"))
