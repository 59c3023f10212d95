"""LibreOffice's text documents (ODT)."""

import re
from collections.abc import Iterator
from functools import cache

from gistmap.readers import archive, faked_headings, not_prose, typed_layout
from gistmap.readers.markup import Element
from gistmap.readers.passages import TYPEWRITER, Extract, Request, Run, passage_of

_TEXT, _STYLE, _FO, _OFFICE, _TABLE, _DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "style", "xsl-fo-compatible", "office", "table", "drawing")
)
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")
_SPACES = {f"{_TEXT}{tag}" for tag in ("s", "tab", "line-break")}
_INDEXES = "table-of-content alphabetical-index illustration-index table-index object-index user-index bibliography"
_LEFT_OUT = (
    *(f"{_TEXT}{tag}" for tag in f"note tracked-changes ruby-text bibliography-mark {_INDEXES}".split()),
    f"{_OFFICE}annotation",
)
_APART = {*_LEFT_OUT, *_PARAGRAPHS}  # From the paragraph that holds them.
_LEFT_OUT_STYLES = re.compile("Contents_20_|Caption|Preformatted|Subtitle")


def read(data: bytes, request: Request) -> Extract:
    with archive.opened(data, "text document") as files:
        if b"encryption-data" in files.read("META-INF/manifest.xml"):
            raise archive.encrypted()
        content = archive.xml(files, "content.xml")
        trees = [archive.xml(files, name) for name in files.namelist() if name == "styles.xml"] + [content]
    styles = {style.get(f"{_STYLE}name"): style for tree in trees for style in tree.iter(f"{_STYLE}style")}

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
            yield child.tail or "", own

    title, passages = "", []
    for paragraph in content.iter(*_PARAGRAPHS):
        names = look(paragraph.get(f"{_TEXT}style-name"))["names"]
        if next(paragraph.iterancestors(*_LEFT_OUT), None) is not None or _LEFT_OUT_STYLES.search(names):
            continue
        found = list(runs(paragraph, {}))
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
    typed_layout.nest_bullets(passages)
    passages = list(typed_layout.from_tables(not_prose.without_code(passages)))
    faked_headings.promote(passages)
    return Extract(passages, title)


def _run(text: str, style: dict[str, str]) -> Run:
    bold = style.get(f"{_FO}font-weight") in ("bold", "600", "700", "800", "900")
    italic = style.get(f"{_FO}font-style") in ("italic", "oblique")
    return Run(text, bold, italic, bool(TYPEWRITER.search(style.get(f"{_STYLE}font-name", ""))))


def _points(style: dict[str, str]) -> float:
    size = re.fullmatch(r"(\d+(?:\.\d+)?)pt", style.get(f"{_FO}font-size", ""))
    return float(size[1]) if size else 12
