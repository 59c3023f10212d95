"""What this computer remembers about files, each under a SHA-256. It is a cache: losing it loses no work."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

# "outputs" are the files that commands wrote, and "originals" are the PDFs that saved maps were drafted from.
Register = Literal["outputs", "originals"]


def remember(register: Register, sha256: str, path: Path) -> None:
    with suppress(OSError):
        _folder(register).mkdir(mode=0o700, parents=True, exist_ok=True)
        (_folder(register) / sha256).write_bytes(os.fsencode(path.absolute()))


def recall(register: Register, sha256: str) -> Path | None:
    """Where a file with this checksum last was."""
    with suppress(OSError):
        return Path(os.fsdecode((_folder(register) / sha256).read_bytes()))
    return None


def forget(register: Register, sha256: str) -> None:
    with suppress(OSError):
        (_folder(register) / sha256).unlink()


def _folder(register: Register) -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("gistmap", appauthor=False) / register
