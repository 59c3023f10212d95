"""Bytes to text."""

import re
from functools import lru_cache

from gistmap.core.errors import GistmapError

# A few bytes fit many code pages about equally, and chardet then names any of them. Nearly all such files are Western.
_HEAD_START = {"Windows-1252": 0.02}  # Tuned on 300 short texts. More misreads short Czech ones.
_OBSCURE = (
    "cp737 cp775 cp855 cp856 cp857 cp860 cp861 cp862 cp863 cp864 cp865 cp869 "
    "mac-cyrillic mac-greek mac-iceland mac-latin2 mac-turkish"
).split()


@lru_cache(maxsize=1)  # A file is decoded to tell its kind, and again to read it.
def decode(data: bytes) -> str:
    return unix_lines(data.decode(encoding_of(data), errors="replace"))


def encoding_of(data: bytes) -> str:
    import chardet  # It takes longer to import than the window takes to open.

    era = chardet.EncodingEra
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        encoding_era=era.MODERN_WEB | era.LEGACY_ISO | era.LEGACY_MAC | era.DOS,
        exclude_encodings=_OBSCURE,
        prefer_superset=True,
    )
    encoding = max(guesses, key=lambda guess: guess["confidence"] + _HEAD_START.get(guess["encoding"] or "", 0))[
        "encoding"
    ]
    if encoding is None:
        raise GistmapError("this is binary data, not text. Choose a document.")
    return encoding


def unix_lines(text: str) -> str:
    return re.sub("\r*\n|[\r\f\u2028\u2029]", "\n", text.lstrip("\ufeff"))
