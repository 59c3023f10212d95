"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import shutil
import sys
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from gistmap.core.errors import GistmapError

_CAUSES = dict.fromkeys((errno.ENOSPC, errno.EDQUOT), "the disk is full. Free some space, or choose another drive.")
_CAUSES |= dict.fromkeys((errno.EACCES, errno.EROFS), "the folder is read-only or the file is in use. Choose another.")
_COPYFILE_ACL, _COPYFILE_XATTR = 1, 4  # From macOS's copyfile.h.


def write_files(
    contents: Mapping[Path, bytes], inside: Collection[Path] = (), backups: Mapping[Path, Path] | None = None
) -> None:
    """Replace each file with its bytes. None is replaced until all have been written in full.

    Folders are made as they are needed, but only `inside` these, which must be there already. `backups` gives, for a
    file whose old contents are to be kept, the name to keep them under.
    """
    drafts: dict[Path, Path] = {}  # By the file that each will replace.
    copies = {backup: old for old, backup in (backups or {}).items()}
    try:
        for path in (*copies, *contents):
            if (
                any(folder in path.parent.parents and folder.is_dir() for folder in inside)
                and path.parent not in inside
            ):
                path.parent.mkdir(parents=True, exist_ok=True)
            target = Path(os.path.realpath(path))
            if target.is_dir():
                raise GistmapError(f"{path}: this is a folder. Give the name of a file.")
            if target.exists() and not os.access(target, os.W_OK):
                raise GistmapError(f"{path}: the file is read-only. Choose another name.")
            with drafts.setdefault(target, target.with_name(f".gistmap-{os.urandom(6).hex()}")).open("wb") as file:
                _copy_metadata(copies.get(path, target), drafts[target])  # First, as it says who may read the data.
                file.write(copies[path].read_bytes() if path in copies else contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
            _sync_folder(path.parent)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0, f"cannot write here ({error.strerror}). Choose another folder.")
        raise GistmapError(f"{path}: {cause}") from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _copy_metadata(old: Path, new: Path) -> None:
    """The group, permissions and extended attributes, which hold tags. There may be no old file, and FAT has none."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(new, old.stat().st_uid if os.geteuid() == 0 else -1, old.stat().st_gid)
    if sys.platform == "darwin":  # Python copies extended attributes only on Linux.
        import ctypes

        ctypes.CDLL(None).copyfile(bytes(old), bytes(new), None, _COPYFILE_ACL | _COPYFILE_XATTR)
    with suppress(OSError):
        shutil.copystat(old, new)
        os.utime(new)


def _sync_folder(folder: Path) -> None:
    """A power cut can undo a rename until its folder is on the disk. Windows and some drives cannot sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
