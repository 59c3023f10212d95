"""The largest map file that gistmap opens."""

from gistmap.core.errors import GistmapError

BYTES = 200_000_000  # Packed or unpacked.
NATIVE_BYTES = 500_000_000  # It may hold the longest document that the readers take.
NODES = 250_000
DEPTH = 1000


def check_bytes(count: int, limit: int = BYTES) -> None:
    if count > limit:
        raise GistmapError(f"this is past the limit of {limit // 10**6} MB. Save a part of it as a map of its own.")


def check_nodes(count: int) -> None:
    if count > NODES:
        raise GistmapError(f"this is past the limit of {NODES:,} nodes. Save a part of it as a map of its own.")


def too_deep(levels: int = DEPTH) -> GistmapError:
    return GistmapError(f"this is nested past the limit of {levels:,} levels. Save a part of it as a map of its own.")
