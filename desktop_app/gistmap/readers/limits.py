"""The most that gistmap reads. Each is several times what a 1,500-page textbook needs."""

from typing import Any

from lxml import etree

from gistmap.core.errors import GistmapError

FILE_BYTES = 1_000_000_000
TEXT_BYTES = 50_000_000  # For a format that is all text, and for the text found in any other.
UNPACKED_BYTES = 2_000_000_000
MARKUP_BYTES = 300_000_000  # The XML among what is unpacked.
MEMBERS = 100_000
PAGES = 10_000
NESTING = 200


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        stated = f"{limit // 1_000_000:,} MB{unit}" if limit >= 1_000_000 else f"{limit:,}{unit}"
        raise GistmapError(f"this is past the limit of {stated}. Save the part that you need as a file of its own.")


def check_nesting(depth: int) -> None:
    if depth > NESTING:
        raise GistmapError(f"this is nested past the limit of {NESTING} levels. Save it again with fewer.")


def within_nesting(root: Any) -> Any:
    depth = 0
    for event, _ in etree.iterwalk(root, ("start", "end")):
        depth += 1 if event == "start" else -1
        check_nesting(depth)
    return root
