"""The formats that are made to be read, shown or printed. Each imports what it needs when it is written."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from gistmap.core.errors import needing_qt
from gistmap.core.mindmap import MindMap
from gistmap.formats.format import ALL, Format


def _by(module: str, function: str = "write") -> Callable[[MindMap, Path], bytes]:
    def write(mindmap: MindMap, path: Path) -> bytes:
        with needing_qt():
            written: bytes = getattr(import_module(f"gistmap.classroom.{module}"), function)(mindmap, path)
        return written

    return write


PNG = Format("PNG picture", _by("pictures", "write_png"), holds=ALL)
SVG = Format("SVG picture", _by("pictures", "write_svg"), holds=ALL)
PDF = Format("PDF", _by("pictures", "write_pdf"), holds=ALL)
DOCX = Format("Word handout", _by("handout"), holds=ALL)
PPTX = Format("PowerPoint slides", _by("slides"), holds=ALL)
APKG = Format("Anki flash cards", _by("cards", "write_apkg"), holds=ALL)
TSV = Format("Flash cards as text", _by("cards", "write_tsv"), holds=ALL)
HTML = Format("Web page to share", _by("page"), holds=ALL)
