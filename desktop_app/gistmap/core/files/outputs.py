"""Writing files that nobody was asked about. Whatever was there is kept, unless it is our own untouched output."""

import hashlib
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path

from gistmap.core.errors import GistmapError
from gistmap.core.files import registry
from gistmap.core.files.atomic import write_files


def write_outputs(
    contents: Mapping[Path, bytes], inside: Collection[Path] = (), agreed: Collection[Path] = ()
) -> list[str]:
    """The result says where each old file was kept. The person has `agreed` to replace some, which need no copy."""
    new = {path: hashlib.sha256(data).hexdigest() for path, data in contents.items()}
    old = {path: checksum for path in contents if (checksum := _checksum(path))}
    changing = [path for path in contents if old.get(path) != new[path]]  # Any other file stays whose it was.
    backups = {
        path: _backup_name(path, old[path], contents)
        for path in changing
        if path in old and path not in agreed and not registry.recall("outputs", _key(path, old[path]))
    }
    write_files(contents, inside, {path: backup for path, backup in backups.items() if not backup.exists()})
    for path in changing:
        registry.forget("outputs", _key(path, old.get(path, "")))
        registry.remember("outputs", _key(path, new[path]), path)
    return [f"The old {path.name} may hold someone's work, so it is kept as {kept}" for path, kept in backups.items()]


def _key(path: Path, checksum: str) -> str:
    """The place counts too, as converting a person's file can give its very bytes."""
    return hashlib.sha256(bytes(path.resolve()) + checksum.encode()).hexdigest()


def _backup_name(path: Path, checksum: str, taken: Collection[Path]) -> Path:
    """The first name that is free, or that already has these very contents."""
    names = (path.with_stem(f"{path.stem}.old{f'-{number}' * (number > 1)}") for number in count(1))
    return next(n for n in names if n not in taken and (_checksum(n) == checksum or not (n.exists() or n.is_symlink())))


def _checksum(path: Path) -> str | None:
    """An empty file, as `mktemp` makes, counts as none."""
    try:
        if not path.is_file() or not path.stat().st_size:
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise GistmapError(f"{path}: cannot read what is there ({error.strerror}). Choose another name.") from error
