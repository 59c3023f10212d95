"""CmapTools: `.cxl`."""

from gistmap.formats.cxl.reading import CXL, read
from gistmap.formats.cxl.writing import edit_losses, refreshed, write
from gistmap.formats.format import Format

_HOLDS = ("notes", "cross links", "colours", "emphasis", "floating topics", "concept positions")
FORMAT = Format("CmapTools", write, read, _HOLDS, (CXL,), edit_losses=edit_losses, refreshed=refreshed)
