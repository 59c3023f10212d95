"""The zip archives that DOCX, PPTX, ODT and EPUB files are, and the XML in them."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from lxml import etree

from gistmap.core.errors import GistmapError
from gistmap.readers import limits
from gistmap.readers.markup.html_text import Element

_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)
# What python-docx and python-pptx raise when a part or an element that they count on is missing.
_MALFORMED = (LookupError, ValueError, AttributeError, TypeError, OverflowError)
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_MARKUP = (".xml", ".rels", ".html", ".xhtml", ".htm", ".opf")


@contextmanager
def opened(data: bytes, kind: str, *errors: type[Exception]) -> Iterator[zipfile.ZipFile]:
    """Open an archive. Any fault in it or its parts, also within the `with` block, becomes one message."""
    expected: tuple[type[Exception], ...] = (*_BROKEN, *_MALFORMED, *errors)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()  # zipfile unpacks no more than the sizes that these state.
            limits.check(len(members), limits.MEMBERS, " files in one archive")
            limits.check(sum(member.file_size for member in members), limits.UNPACKED_BYTES, " unpacked")
            markup = sum(member.file_size for member in members if member.filename.lower().endswith(_MARKUP))
            limits.check(markup, limits.MARKUP_BYTES, " of unpacked XML")
            if any(member.flag_bits & 1 for member in members):
                raise encrypted()
            # The formats allow no other methods, and zipfile does not bound what the others unpack at once.
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                raise _damaged(kind)
            yield archive
    except etree.XMLSyntaxError as error:
        limits.check_nesting(limits.NESTING + ("depth" in str(error)))  # libxml2 stops at 256 levels.
        raise _damaged(kind) from error
    except expected as error:
        raise _damaged(kind) from error


def xml(archive: zipfile.ZipFile, name: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    return limits.within_nesting(etree.fromstring(archive.read(name), parser))


def choose_alternatives(root: Element) -> None:
    """Office stores what is new twice, for older programs. Keep the first version that has text."""
    for holder in reversed(list(root.iter(f"{_COMPATIBILITY}AlternateContent"))):
        versions = [version for version in holder if version.find(".//{*}t") is not None] or holder[-1:]
        for child in list(versions[0]) if versions else ():
            holder.addprevious(child)
        holder.getparent().remove(holder)


def lineage(styles: Mapping[str, Element], key: str | None, parent: Callable[[Element], str | None]) -> list[Element]:
    """A style and those that it is based on, the base style first."""
    chain: dict[str, Element] = {}
    while key is not None and key in styles and key not in chain:
        chain[key] = styles[key]
        limits.check_nesting(len(chain))
        key = parent(styles[key])
    return list(reversed(chain.values()))


def encrypted() -> GistmapError:
    return GistmapError("it is encrypted. Open it in the program that made it and save a copy with no password.")


def _damaged(kind: str) -> GistmapError:
    return GistmapError(f"this {kind} is damaged or cut short. Download or save it again.")
