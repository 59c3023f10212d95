"""From files and pasted text to a `Document`, one module a type of document. Private to gistmap."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from gistmap.core import parts
from gistmap.core.document import UNREAD_SPEAKER_NOTES, Document, Original
from gistmap.core.errors import GistmapError, PasswordNeeded
from gistmap.core.files.decoding import unix_lines
from gistmap.core.progress import Progress, silent
from gistmap.readers import detection, limits
from gistmap.readers.assembly import assemble, require_text, titled
from gistmap.readers.passages import Extract, Request

suffixes = detection.suffixes
PASTED = "Pasted text"


def read_file(
    path: Path,
    progress: Progress = silent,
    *,
    pages: parts.Pages | None = None,
    password: str | None = None,
    speaker_notes: bool = False,
) -> Document:
    """Speaker notes are private, so they are read only if they are asked for."""
    extract = _extract(path, Request(progress, pages, password), speaker_notes)
    with _naming(path):
        document = assemble(extract, path.name, progress)
        return parts.on_pages(document, pages) if pages else document


def read_pasted(text: str, progress: Progress = silent) -> Document:
    from gistmap.readers import plain_text

    with _naming(PASTED):
        limits.check(len(text), limits.TEXT_BYTES, " of text")
        extract = _without_speaker_notes(plain_text.from_text(unix_lines(text)), Request(progress))
        return assemble(titled(extract), PASTED, progress)


def _extract(path: Path, request: Request, speaker_notes: bool) -> Extract:
    with _naming(path):
        data = _contents(path)
        extract = detection.extract(data, path.suffix.lower(), request)
        extract = titled(extract if speaker_notes else _without_speaker_notes(extract, request))
        if any(passage.lines for passage in extract.passages):
            extract.original = Original(str(path.absolute()), hashlib.sha256(data).hexdigest(), request.password)
        if request.pages and not extract.pages:
            raise GistmapError("only PDFs and slides have fixed pages. Choose no pages, or save it as PDF.")
        if request.pages and min(span.start for span in request.pages) > extract.pages:
            raise GistmapError(f"its last page is {extract.pages}. Choose pages up to that.")
        require_text(extract)
        return extract


def _without_speaker_notes(extract: Extract, request: Request) -> Extract:
    has_notes = any(p.is_speaker_note and (p.page is None or request.wants(p.page)) for p in extract.passages)
    shown = [passage for passage in extract.passages if not passage.is_speaker_note]
    return replace(extract, passages=shown, notices=extract.notices + [UNREAD_SPEAKER_NOTES] * has_notes)


def _contents(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise GistmapError("this is a folder. Choose a document inside it.")
        limits.check(path.stat().st_size, limits.FILE_BYTES, " a file")
        data = path.read_bytes()
    except OSError as error:
        raise GistmapError(f"cannot open the file ({error.strerror}). Check its name and folder.") from error
    if not data:
        raise GistmapError("the file is empty. Choose a document that has some text.")
    return data


@contextmanager
def _naming(source: Path | str) -> Iterator[None]:
    """Readers give the cause and the remedy. The file's name is added here."""
    try:
        yield
    except GistmapError as error:
        error.args = (f"{source}: {error}",)
        if isinstance(error, PasswordNeeded):
            error.path = Path(source)
        raise
