"""The most that gistmap reads. Each is several times what a 1,500-page textbook needs."""

from gistmap.core.errors import GistmapError

FILE_BYTES = 1_000_000_000
TEXT_BYTES = 50_000_000  # For a format that is all text, and for the text found in any other.
NESTING = 200


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        stated = f"{limit // 1_000_000:,} MB{unit}" if limit >= 1_000_000 else f"{limit:,}{unit}"
        raise GistmapError(f"this is past the limit of {stated}. Save the part that you need as a file of its own.")


def check_nesting(depth: int) -> None:
    if depth > NESTING:
        raise GistmapError(f"this is nested past the limit of {NESTING} levels. Save it again with fewer.")
