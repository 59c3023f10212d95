"""The failures that a person can act on."""

import builtins
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

QT_LIBRARIES = (
    "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)


class GistmapError(Exception):
    """Bad input or a missing resource. The message is one line with the cause and the remedy."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


class DeviceFailed(GistmapError):
    """CUDA failed in the middle of a job, and is not chosen again. Running the job once more runs it on the CPU."""


class PasswordNeeded(GistmapError):
    """The message gives only the cause, as the remedy differs between the window and the command line."""

    path: Path


def one_of(choices: Iterable[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


@contextmanager
def needing_qt() -> Iterator[None]:
    plain_import = builtins.__import__
    try:
        yield
    except ImportError as error:
        if "PySide6" not in f"{error.name} {error.path}" and ".so" not in str(error):
            raise
        raise GistmapError(f"Qt cannot load ({error}). {QT_LIBRARIES}") from error
    finally:
        # PySide's hook reads the source of every later import. It serves only `from __feature__ import`.
        builtins.__import__ = plain_import
