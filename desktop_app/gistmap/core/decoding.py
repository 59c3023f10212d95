"""Bytes to text."""

import re
from functools import lru_cache

from gistmap.core.errors import GistmapError


@lru_cache(maxsize=1)  # A file is decoded to tell its kind, and again to read it.
def decode(data: bytes) -> str:
    return unix_lines(data.decode(encoding_of(data), errors="replace"))


def encoding_of(data: bytes) -> str:
    import chardet  # It takes longer to import than the window takes to open.

    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise GistmapError("this is binary data, not text. Choose a document.")
    return encoding


def unix_lines(text: str) -> str:
    return re.sub("\r*\n|[\r\f\u2028\u2029]", "\n", text.lstrip("\ufeff"))
