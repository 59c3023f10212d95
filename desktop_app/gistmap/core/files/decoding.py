"""Bytes to text."""

import re
from functools import lru_cache

from gistmap.core.errors import GistmapError

# A byte or two outside ASCII fit many code pages, and chardet names any of them. Nearly all such files are Western.
# Its head start for one such byte, falling with the square of their number. More misreads short Czech sentences.
_WESTERN_HEAD_START = 0.2


@lru_cache(maxsize=1)  # A file is decoded to tell its kind, and again to read it.
def decode(data: bytes) -> str:
    return unix_lines(data.decode(encoding_of(data), errors="replace"))


def encoding_of(data: bytes) -> str:
    import chardet  # It takes longer to import than the window takes to open.

    guesses = chardet.detect_all(data, ignore_threshold=True, max_bytes=len(data) + 1, prefer_superset=True)
    lead = _WESTERN_HEAD_START / max(1, len(data) - len(data.decode("ascii", "ignore"))) ** 2
    encoding = max(guesses, key=lambda one: one["confidence"] + lead * (one["encoding"] == "Windows-1252"))["encoding"]
    if encoding is None:
        raise GistmapError("this is binary data, not text. Choose a document.")
    return encoding


def unix_lines(text: str) -> str:
    return re.sub("\r*\n|[\r\f\u2028\u2029]", "\n", text.lstrip("\ufeff"))
