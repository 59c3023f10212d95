"""The table of exports: files to read, show or print, which gistmap does not open again. Private to gistmap.

Each row is a `Format` with an entry point. It names its functions, so that their modules load only when they are used.
"""

from pkgutil import resolve_name
from typing import Any

from gistmap.core.errors import needing_qt
from gistmap.formats.format import Format


def _export(title: str, holds: tuple[str, ...], ignores: tuple[str, ...] = (), **functions: str) -> Format:
    def lazy(name: str) -> Any:
        def call(*arguments: object) -> Any:
            with needing_qt():
                return resolve_name(f"{__name__}.{name}")(*arguments)

        return call

    return Format(title, holds=holds, ignores=ignores, **{field: lazy(name) for field, name in functions.items()})


_PLACES = ("folds", "floating topics", "concept positions")
_LOOKS = (*_PLACES, "pictures", "icons", "colours", "emphasis", "cross links")
_DRAWN = (*_LOOKS, "summaries")
_OFFICE = ("notes", "web links", *_DRAWN)  # Their text has the notes and links, and their picture the rest.
_PICTURE: dict[str, Any] = {"holds": _DRAWN, "ignores": ("passages",), "edit_losses": "pictures:folded_away"}
_CARDS: dict[str, Any] = {"holds": ("notes", "cross links"), "ignores": (*_PLACES, "colours")}

PNG = _export("PNG picture", write="pictures:write_png", caution="pictures:png_caution", **_PICTURE)
SVG = _export("SVG picture", write="pictures:write_svg", **_PICTURE)
PDF = _export("PDF", write="booklet:write", **_PICTURE)
DOCX = _export("Word handout", _OFFICE, write="word:write", edit_losses="word:OVERVIEW.losses")
PPTX = _export("PowerPoint slides", _OFFICE, write="slides:write", edit_losses="slides:OVERVIEW.losses")
APKG = _export("Anki flash cards", write="anki:write_apkg", edit_losses="anki:losses", **_CARDS)
TSV = _export("Flash cards as text", write="anki:write_tsv", edit_losses="anki:losses", **_CARDS)
HTML = _export("Web page to share", ("notes", "web links", "other sheets", *_LOOKS), write="web_page:write")
