"""From files and pasted text to a `Document`, one module a type of document. Private to gistmap."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from gistmap.core.document import Document
from gistmap.core.errors import GistmapError
from gistmap.core.progress import Progress, silent
from gistmap.readers import limits, markdown, plain_text
from gistmap.readers.assembly import assemble, titled
from gistmap.readers.decoding import decode, unix_lines
from gistmap.readers.passages import Extract, Passage

SUFFIXES = (".txt", ".md", ".markdown")
PASTED = "Pasted text"


def read_files(paths: Sequence[Path], progress: Progress = silent) -> Document:
    """Several files become one document, each under its title."""
    extracts = [_extract(path) for path in paths]
    if len(paths) == 1:
        with _naming(paths[0]):
            return assemble(extracts[0], paths[0].name, progress)
    passages = []
    for path, extract in zip(paths, extracts, strict=True):
        passages.append(Passage(extract.title or path.stem, level=1))
        passages += [replace(p, level=p.level and p.level + 1) for p in extract.passages]
    with _naming(paths[-1]):
        return assemble(Extract(passages), paths[0].resolve().parent.name, progress)


def read_pasted(text: str, progress: Progress = silent) -> Document:
    with _naming(PASTED):
        limits.check(len(text), limits.TEXT_BYTES, " of text")
        return assemble(titled(plain_text.read(unix_lines(text))), PASTED, progress)


def _extract(path: Path) -> Extract:
    with _naming(path):
        data = _contents(path)
        reader = markdown if path.suffix.lower() in (".md", ".markdown") else plain_text
        return titled(reader.read(decode(data)))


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
        raise
