"""The formats that are made to be read, shown or printed. Each imports what it needs when it is written."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from gistmap.core.errors import needing_qt
from gistmap.formats.format import Format

_PLACES = ("folds", "floating topics", "concept positions")
_DRAWN = (*_PLACES, "pictures", "icons", "colours", "emphasis", "summaries", "cross links")


def _lazy(module: str, function: str = "write") -> Callable[..., Any]:
    def call(*arguments: object) -> Any:
        with needing_qt():
            return getattr(import_module(f"gistmap.classroom.{module}"), function)(*arguments)

    return call


def _picture(title: str, suffix: str, **hooks: Any) -> Format:
    writer, losses = _lazy("pictures", f"write_{suffix}"), _lazy("pictures", "folded_away")
    return Format(title, writer, holds=_DRAWN, ignores=("passages",), edit_losses=losses, **hooks)


def _office(title: str, module: str) -> Format:
    """Its text has the notes, links and emphasis. The rest is in its picture of the map, as far as that goes."""
    return Format(title, _lazy(module), holds=("notes", "web links", *_DRAWN), edit_losses=_lazy(module, "losses"))


def _cards(title: str, suffix: str) -> Format:
    writer, losses = _lazy("cards", f"write_{suffix}"), _lazy("cards", "losses")
    return Format(title, writer, holds=("notes", "cross links"), ignores=(*_PLACES, "colours"), edit_losses=losses)


PNG = _picture("PNG picture", "png", caution=_lazy("pictures", "png_caution"))
SVG = _picture("SVG picture", "svg")
PDF = _picture("PDF", "pdf")
DOCX = _office("Word handout", "handout")
PPTX = _office("PowerPoint slides", "slides")
APKG = _cards("Anki flash cards", "apkg")
TSV = _cards("Flash cards as text", "tsv")
HTML = Format("Web page to share", _lazy("page"), holds={*_DRAWN, "notes", "web links", "other sheets"} - {"summaries"})
