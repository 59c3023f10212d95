"""LibreOffice's text documents (ODT)."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from zipfile import ZipFile

from gistmap.readers.markup import archive
from gistmap.readers.markup.html_text import Element
from gistmap.readers.notation import formulas, symbol_fonts
from gistmap.readers.omissions import APPARATUS, CAPTIONS, CODE, FOOTNOTES, HIDDEN, LABELS, Omissions
from gistmap.readers.passages import TYPEWRITER, Extract, Request, TextRun, passage_of
from gistmap.readers.structure import implicit_headings, manual_layout, prose_filter

_TEXT, _STYLE, _FO, _OFFICE, _TABLE, _DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "style", "xsl-fo-compatible", "office", "table", "drawing")
)
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")
_SPACES = {f"{_TEXT}{tag}" for tag in ("s", "tab", "line-break")}
_INDEXES = "table-of-content alphabetical-index illustration-index table-index object-index user-index bibliography"
_LEFT_OUT = {
    **{f"{_TEXT}{tag}": APPARATUS for tag in f"bibliography-mark {_INDEXES}".split()},
    **{f"{_TEXT}{tag}": HIDDEN for tag in ("tracked-changes", "ruby-text", "hidden-text")},
    f"{_TEXT}note": FOOTNOTES,
    f"{_TEXT}note-ref": FOOTNOTES,
    f"{_OFFICE}annotation": "comments",
}
_APART = {*_LEFT_OUT, *_PARAGRAPHS}  # From the paragraph that holds them.
_LEFT_OUT_STYLES = {
    "Contents_20_": APPARATUS,
    "Caption": CAPTIONS,
    "Preformatted": CODE,
    "Subtitle": LABELS,
}
_SMALLEST_SHIFT = 8  # In percent of the type's height: LibreOffice's own for lowered text.


def read(data: bytes, request: Request) -> Extract:
    with archive.opened(data, "text document") as files:
        if b"encryption-data" in files.read("META-INF/manifest.xml"):
            raise archive.encrypted()
        content = archive.xml(files, "content.xml")
        equations = dict(_equations(content, files))
        trees = [archive.xml(files, name) for name in files.namelist() if name == "styles.xml"] + [content]
    styles = {style.get(f"{_STYLE}name"): style for tree in trees for style in tree.iter(f"{_STYLE}style")}
    omitted = Omissions()

    @cache
    def look(name: str | None) -> dict[str, str]:
        """A style's text properties, with those that it inherits, and the names that it descends from."""
        chain = archive.lineage(styles, name, lambda style: style.get(f"{_STYLE}parent-style-name"))
        groups = (group for style in chain for group in style.iter(f"{_STYLE}text-properties"))
        names = " ".join(style.get(f"{_STYLE}name") for style in reversed(chain))
        return {key: value for group in groups for key, value in group.items()} | {"names": names}

    def runs(element: Element, inherited: dict[str, str]) -> Iterator[tuple[str, dict[str, str]]]:
        own = inherited | look(element.get(f"{_TEXT}style-name"))
        yield " " if element.tag in _SPACES else element.text or "", own
        for child in element:
            if isinstance(child.tag, str) and child.tag not in _APART and not child.tag.startswith(_DRAW):
                yield from runs(child, own)
            elif child in equations:
                yield equations[child], {}
            yield child.tail or "", own

    title, passages = "", []
    for paragraph in content.iter(*_PARAGRAPHS):
        names = look(paragraph.get(f"{_TEXT}style-name"))["names"]
        found = list(runs(paragraph, {}))
        if kind := _left_out_as(paragraph, names):
            omitted.add(kind, (text for text, _ in found))
            continue
        omitted.add(HIDDEN, (text for text, style in found if not _is_read(style)))
        found = [(text, style) for text, style in found if _is_read(style)]
        passage = passage_of([_run(text, style) for text, style in found])
        passage.size = min((_points(style) for text, style in found if text.strip()), default=0)
        if paragraph.tag == f"{_TEXT}h":
            level = paragraph.get(f"{_TEXT}outline-level", "")
            passage.level = int(level[:2]) if level.isdecimal() else 1
        elif styled := re.search(r"\bHeading_20_(\d)", names):  # As Google Docs exports them.
            passage.level = int(styled[1])
        else:
            passage.depth = sum(1 for _ in paragraph.iterancestors(f"{_TEXT}list"))
        if "Title" in names.split() and not title:
            title = passage.text.strip()
        elif passage.text.strip():
            passage.row = next(paragraph.iterancestors(f"{_TABLE}table-row"), None)
            passages.append(passage)
    manual_layout.nest_bullets(passages)
    passages = list(manual_layout.from_tables(prose_filter.without_code(passages, omitted), omitted))
    implicit_headings.promote(passages)
    return Extract(passages, title, omitted=omitted)


def _equations(content: Element, files: ZipFile) -> Iterator[tuple[Element, str]]:
    """Each frame that holds a formula, whose MathML is within it or in a folder of its own."""
    names = set(files.namelist())

    @cache
    def stored(name: str) -> str:
        root = archive.xml(files, name) if name in names and files.getinfo(name).file_size else None
        return formulas.from_mathml(root) if root is not None and formulas.local_name(root) == "math" else ""

    for holder in content.iter(f"{_DRAW}object"):
        name = posixpath.normpath(holder.get("{http://www.w3.org/1999/xlink}href", "") + "/content.xml")
        math = holder.find("{*}math")
        yield holder.getparent(), formulas.inline(stored(name) if math is None else formulas.from_mathml(math))


def _left_out_as(paragraph: Element, style_names: str) -> str | None:
    for holder in paragraph.iterancestors(*_LEFT_OUT, f"{_TEXT}section"):
        if holder.tag in _LEFT_OUT:
            return _LEFT_OUT[holder.tag]
        if holder.get(f"{_TEXT}display") == "none" or holder.get(f"{_TEXT}is-hidden") == "true":
            return HIDDEN
    if any(field.get(f"{_TEXT}is-hidden") == "true" for field in paragraph.iter(f"{_TEXT}hidden-paragraph")):
        return HIDDEN
    return next((kind for name, kind in _LEFT_OUT_STYLES.items() if name in style_names), None)


def _is_read(style: dict[str, str]) -> bool:
    return style.get(f"{_TEXT}display") != "none" and style.get(f"{_STYLE}text-line-through-style", "none") == "none"


def _shift(style: dict[str, str]) -> int:
    position = style.get(f"{_STYLE}text-position", "")
    if percent := re.match(r"-?\d+", position[:5]):
        return (int(percent[0]) >= _SMALLEST_SHIFT) - (int(percent[0]) <= -_SMALLEST_SHIFT)
    return position.startswith("super") - position.startswith("sub")


def _run(text: str, style: dict[str, str]) -> TextRun:
    bold = style.get(f"{_FO}font-weight") in ("bold", "600", "700", "800", "900")
    italic = style.get(f"{_FO}font-style") in ("italic", "oblique")
    font = style.get(f"{_STYLE}font-name") or style.get(f"{_FO}font-family", "").strip("'")
    return TextRun(symbol_fonts.decoded(text, font), bold, italic, bool(TYPEWRITER.search(font)), _shift(style))


def _points(style: dict[str, str]) -> float:
    size = re.fullmatch(r"(\d+(?:\.\d+)?)pt", style.get(f"{_FO}font-size", ""))
    return float(size[1]) if size else 12
