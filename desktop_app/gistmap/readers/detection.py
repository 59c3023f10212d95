"""Chooses a reader by the contents of a file, so that a misnamed file is read all the same."""

import re

from gistmap.core import plugins
from gistmap.core.errors import GistmapError
from gistmap.core.files.decoding import decode
from gistmap.readers import limits, subtitles
from gistmap.readers.markup import archive
from gistmap.readers.passages import Extract, Request

_PACKED = {".pdf": "PDF", ".docx": "Word document", ".odt": "text document", ".pptx": "presentation", ".epub": "e-book"}
_OUR_SUFFIXES = (*_PACKED, ".html", ".htm", ".xhtml", ".md", ".markdown", ".txt", ".srt", ".vtt")
_WEB_PAGE = re.compile(r"\s*(?><\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype html|html|head|body)\b", re.I | re.S)
_MAP_SUFFIXES = (".gistmap", ".mm", ".xmind", ".opml", ".cxl")
_MAP = re.compile(r"\s*(?><\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:map\s+version|opml\b|cmap\b)", re.S)
_IS_MAP = "this is a map, not a document. Open it in the window, or change its format with `gistmap convert`."
COLOUR_CODE = re.compile(r"(?:\x1b\(B)?\x1b\[[\d;]*[mK]")  # In what was saved from a terminal.
_OTHER_OFFICE = re.compile(rb"(?:template|slideshow|macroEnabled(?:Template)?)\.main\+xml")
_OTHERS = {
    b"{\\rtf": "this is an RTF file. Save it as .docx or PDF.",
    b"%!PS": "this is a PostScript file. Save it as PDF.",
    b"\x89PNG": "this is a picture. Print it to a PDF, which the [ocr] extra can read.",
    b"\xff\xd8\xff": "this is a picture. Print it to a PDF, which the [ocr] extra can read.",
}


def suffixes() -> list[str]:
    return list(dict.fromkeys([*_OUR_SUFFIXES, *(f".{name}" for name in plugins.names(plugins.READERS))]))


def extract(data: bytes, suffix: str, request: Request) -> Extract:
    is_theirs = suffix not in _OUR_SUFFIXES and suffix in suffixes()
    if suffix in _MAP_SUFFIXES and not is_theirs:
        raise GistmapError(_IS_MAP)
    name = suffix[1:] if is_theirs else _binary_reader(data, suffix)
    if name is None:
        if b"\0" not in data:  # A few of these codes pass for binary data. In UTF-16 their bytes are letters.
            data = re.sub(COLOUR_CODE.pattern.encode(), b"", data)
        name = _text_reader(data, suffix)
    with plugins.blamed(plugins.READERS, name):
        found: Extract = plugins.load(plugins.READERS, name)(data, request)
        return found


def _text_reader(data: bytes, suffix: str) -> str:
    limits.check(len(data), limits.TEXT_BYTES, " of text")
    try:
        text = decode(data)
    except GistmapError as error:
        raise (
            GistmapError(f"this {_PACKED[suffix]} is damaged. Get it again.") if suffix in _PACKED else error
        ) from None
    if _MAP.match(text[:5000]):
        raise GistmapError(_IS_MAP)
    is_page = _WEB_PAGE.match(text[:5000])
    if suffix in _PACKED and is_page:
        raise GistmapError(f"this is a web page, not a {suffix} file. Download it again, or rename it to .html.")
    if is_page or (suffix in (".html", ".htm", ".xhtml") and "<" in text):
        return "html"
    if subtitles.TIMING.search(text if suffix in (".srt", ".vtt") else text[:100]):
        return "srt"
    return "md" if suffix in (".md", ".markdown") else "txt"


def _binary_reader(data: bytes, suffix: str) -> str | None:
    # A PDF may have up to 1,024 bytes before its header, but a text may speak of that header too.
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        return _archive_reader(data, suffix)
    if data.startswith(b"\xd0\xcf\x11\xe0"):  # Office's old container, which it also uses for protected files.
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise archive.encrypted()
        raise GistmapError("this is in Office's old format (.doc or .ppt). Save it as .docx, .pptx or PDF.")
    for start, message in _OTHERS.items():
        if data.startswith(start):
            raise GistmapError(message)
    return None


def _archive_reader(data: bytes, suffix: str) -> str:
    with archive.opened(data, _PACKED.get(suffix, "archive")) as files:
        names = files.namelist()
        types = b"".join(files.read(name) for name in ("[Content_Types].xml", "_rels/.rels") if name in names)
        kind = files.read("mimetype") if "mimetype" in names else b""
    if b"purl.oclc.org/ooxml" in types or _OTHER_OFFICE.search(types):
        raise GistmapError(
            "this is a template, a slide show, or a strict or macro file. Save it as plain .docx or .pptx."
        )
    if "META-INF/container.xml" in names:
        return "epub"
    if b"opendocument.text" in kind:
        return "odt"
    for folder, reader in (("word/", "docx"), ("ppt/", "pptx")):
        if any(name.startswith(folder) for name in names):
            return reader
    raise GistmapError("this is an archive, or a kind of document that gistmap cannot read. Save it as PDF.")
