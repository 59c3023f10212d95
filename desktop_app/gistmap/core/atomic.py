"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from gistmap.core.errors import GistmapError

_CAUSES = dict.fromkeys((errno.ENOSPC, errno.EDQUOT), "the disk is full. Free some space, or choose another drive.")
_CAUSES |= dict.fromkeys((errno.EACCES, errno.EROFS), "the folder is read-only or the file is in use. Choose another.")


def write_files(contents: Mapping[Path, bytes], inside: Collection[Path] = ()) -> None:
    """Replace each file with its bytes. None is replaced until all have been written in full.

    Folders are made as they are needed, but only `inside` these, which must be there already.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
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
            drafts[path] = target.with_name(f".gistmap-{os.urandom(6).hex()}")
            with drafts[path].open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # There may be no old file, and FAT drives have no modes.
                shutil.copymode(target, drafts[path])
        for path, draft in drafts.items():
            draft.replace(os.path.realpath(path))
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0, f"cannot write here ({error.strerror}). Choose another folder.")
        raise GistmapError(f"{path}: {cause}") from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
