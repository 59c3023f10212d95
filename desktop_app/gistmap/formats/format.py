"""What a map format is."""

import lzma
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from gistmap.core.mindmap import MindMap

ALL = ("*",)
KEPT_IS_DAMAGED = "What this map kept of its first file is damaged. Save it in another format."
# What Python raises at JSON of the wrong shape, and at a broken zip.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RuntimeError)
BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError)


@dataclass(frozen=True)
class Format:
    title: str
    write: Callable[[MindMap, Path], bytes | Mapping[Path, bytes]]  # The file, or it and others beside it.
    read: Callable[[bytes, Path], MindMap] | None = None
    holds: Collection[str] = ()  # Of the features that `losses` counts.
    keeps: Collection[str] = ()  # The kinds of `Foreign` that it writes back.
    ignores: Collection[str] = ()  # The features that mean nothing in it, such as a fold on a flash card.
    caution: Callable[[MindMap], str] = lambda mindmap: ""  # A sentence on any other way in which it would fall short.
    # A plural noun for each thing that it loses of this one sheet, such as markup that an edit has made unwritable.
    edit_losses: Callable[[MindMap], Iterable[str]] = lambda sheet: ()
    # The map with what has been deleted gone from this format's kept markup too, for a `.gistmap` to store.
    refreshed: Callable[[MindMap], MindMap] = lambda mindmap: mindmap
    is_dressed: bool = False  # It shows a notes map's topics in bold, and its steps with number icons.
    leftovers: Callable[[Path], Iterable[Path]] = lambda path: ()  # Files that it once wrote beside this saved one.
