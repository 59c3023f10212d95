"""Bytes to text."""

import re

import chardet

from gistmap.core.errors import GistmapError
from gistmap.readers import limits


def decode(data: bytes, otherwise: str | None = None) -> str:
    """`otherwise` is the message for bytes that are not text."""
    limits.check(len(data), limits.TEXT_BYTES, " of text")
    encoding = chardet.detect(data, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise GistmapError(otherwise or "this is binary data, not text. Choose a document.")
    return unix_lines(data.decode(encoding, errors="replace"))


def unix_lines(text: str) -> str:
    return re.sub("\r*\n|[\r\f\u2028\u2029]", "\n", text.lstrip("\ufeff"))
