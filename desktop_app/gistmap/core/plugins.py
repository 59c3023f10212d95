"""Readers, engines and formats are entry points. gistmap's own are registered as anyone's are."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from gistmap.core.errors import Cancelled, GistmapError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

READERS, ENGINES, FORMATS = GROUPS = "gistmap.readers", "gistmap.engines", "gistmap.formats"


@cache
def registered(group: str) -> dict[str, "EntryPoint"]:
    """Ours first. A plugin cannot take a name that is in use."""
    from importlib.metadata import entry_points  # Slow to import, and an empty window has no use for it.

    found: dict[str, EntryPoint] = {}
    for point in sorted(entry_points(group=group), key=lambda point: not is_ours(point)):
        found.setdefault(point.name.lower(), point)
    return found


def names(group: str) -> list[str]:
    return list(registered(group))


def is_ours(point: "EntryPoint") -> bool:
    return point.module.startswith("gistmap.")


def load(group: str, name: str, kind: type = object) -> Any:
    """Nothing is imported until it is asked for, so a broken plugin stops only what needs it."""
    with blamed(group, name):
        if not isinstance(found := registered(group)[name].load(), kind):
            raise TypeError(f"it is not a {kind.__name__}")
        return found


@contextmanager
def blamed(group: str, name: str) -> Iterator[None]:
    """A plugin's own fault becomes a message that names it."""
    try:
        yield
    except (GistmapError, Cancelled):
        raise
    except (Exception, SystemExit) as error:
        if is_ours(point := registered(group)[name]):
            raise
        package = point.dist.name if point.dist else point.module
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise GistmapError(f"the plugin {name} of {package} failed ({cause}). Update or uninstall it.") from error
