"""Word documents (DOCX)."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import docx
from docx.oxml.ns import nsmap, qn

from gistmap.readers import archive, faked_headings, limits, not_prose, typed_layout
from gistmap.readers.markup import Element
from gistmap.readers.passages import TYPEWRITER, Extract, Passage, Request, Run, passage_of

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # A text box, a second time.
_LEFT_OUT = re.compile(r"toc |toc$|caption|table of|index |bibliography|header|footer|.*(?:code|verbatim|preformatted)")
_LEVELLED = re.compile(r"(heading|list(?: bullet| number)?) ?([1-9]?)")
_SPACES = {
    qn("w:tab"): "\t",
    qn("w:br"): typed_layout.BREAK,
    qn("w:cr"): typed_layout.BREAK,
    qn("w:noBreakHyphen"): "-",
}


@dataclass(frozen=True)
class _Format:
    name: str = ""
    level: int = 0
    depth: int = 0
    size: float = 0
    bold: bool = False
    italic: bool = False
    code: bool = False
    hidden: bool = False
    centred: bool = False


def read(data: bytes, request: Request) -> Extract:
    with archive.opened(data, "Word document"):
        document = docx.Document(io.BytesIO(data))
        body = limits.within_nesting(document.element.body)
        styles = {style.get(qn("w:styleId")): style for style in document.styles.element.iter(qn("w:style"))}
        default = next((key for key, style in styles.items() if _is_default(style)), None)

        @cache
        def styled(key: str | None, base: _Format) -> _Format:
            for style in archive.lineage(styles, key, lambda style: _value(style, "w:basedOn")):
                base = _with(_named(base, (_value(style, "w:name") or "").lower()), style)
            return base

        size = _value(document.styles.element, "w:docDefaults/w:rPrDefault/w:rPr/w:sz") or "20"
        found: list[tuple[Passage, str]] = []
        for paragraph in _paragraphs(body):
            style = styled(_value(paragraph, "w:pPr/w:pStyle") or default, _Format(size=float(size) / 2))
            form = _with(style, paragraph)
            runs = [(_text(r), _with(styled(_value(r, "w:rPr/w:rStyle"), form), r)) for r in _runs(paragraph)]
            runs = [(text, look) for text, look in runs if not look.hidden]
            sizes = [look.size for text, look in runs if text.strip()]
            whole = [Run(text, look.bold, look.italic, look.code) for text, look in runs]
            if not sizes or _LEFT_OUT.match(form.name):
                continue
            for line in [whole] if form.level else typed_layout.lines_of(whole):
                passage = passage_of(line, level=form.level, depth=0 if form.level else form.depth, size=min(sizes))
                passage.row = next(paragraph.iterancestors(qn("w:tr")), None)
                opens_centred = form.centred and not found and (passage.level or passage.bold)
                found.append((passage, "title" if opens_centred else form.name))
    return _extract(found)


def _extract(found: list[tuple[Passage, str]]) -> Extract:
    title = next((passage for passage, name in found if name == "title"), None)
    passages = not_prose.without_code([p for p, name in found if p is not title and name != "subtitle"])
    typed_layout.nest_bullets(passages)
    passages = list(typed_layout.from_tables(passages))
    faked_headings.promote(passages)
    return Extract(passages, title.text if title else "")


def _paragraphs(body: Element) -> Iterator[Element]:
    """Those in tables and text boxes too."""
    return (p for p in body.iter(qn("w:p")) if next(p.iterancestors(_FALLBACK), None) is None)


def _runs(paragraph: Element) -> Iterator[Element]:
    for run in paragraph.iter(qn("w:r")):
        if next(run.iterancestors(qn("w:p"), qn("w:del"), qn("w:moveFrom"), qn("w:rt"))) is paragraph:
            yield run


def _text(run: Element) -> str:
    return "".join(child.text or "" if child.tag == qn("w:t") else _SPACES.get(child.tag, "") for child in run)


def _is_default(style: Element) -> bool:
    return style.get(qn("w:type")) == "paragraph" and style.get(qn("w:default")) in ("1", "true", "on")


def _named(form: _Format, name: str) -> _Format:
    """Word stores the names of its own styles in English, whatever the language of the program."""
    kind, number = known.groups() if (known := _LEVELLED.fullmatch(name)) else ("", "")
    if kind:
        form = replace(form, level=int(number or 1)) if kind == "heading" else replace(form, depth=int(number or 1))
    return replace(form, name=name)


def _with(form: _Format, holder: Element) -> _Format:
    """The format, changed by the properties that a style, a paragraph or a run states."""
    changes: dict[str, object] = {}
    for group in holder.iterchildren(qn("w:pPr"), qn("w:rPr")):
        for child in group:
            tag, value = str(child.tag).rpartition("}")[2], child.get(qn("w:val"), "1")
            if tag in ("b", "i", "vanish"):
                changes[{"b": "bold", "i": "italic", "vanish": "hidden"}[tag]] = value in ("1", "true", "on")
            elif tag == "sz" and value.isdecimal():
                changes["size"] = int(value) / 2
            elif tag == "rFonts" and (face := child.get(qn("w:ascii"))):
                changes["code"] = bool(TYPEWRITER.search(face))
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
