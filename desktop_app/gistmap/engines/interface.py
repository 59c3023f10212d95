"""What an engine is, and what it can be asked."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from gistmap.core.document import Document
from gistmap.core.kinds import DEFAULT_KIND
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import Progress


@dataclass(frozen=True)
class Options:
    kind: str = DEFAULT_KIND
    nodes: int | None = None
    engine: str | None = None
    labels: str | None = None
    device: str = "auto"
    model: Path | None = None


@dataclass(frozen=True)
class Suggestion:
    group: str  # The heading that it is listed under.
    sign: str
    text: str
    reason: str
    result: MindMap  # If it is taken.


@dataclass(frozen=True)
class Engine:
    """It sees one document, and names its nodes as it likes. Only `propose` is needed, as the rest can be made of it.

    `resize` gives the map with `options.nodes` nodes of `options.kind`. `expand` adds up to `options.nodes` to the
    branch of the node whose id it is given, and `suggest` offers changes to that node. None may overrule the person.
    """

    propose: Callable[[Document, Options, Progress], MindMap]
    kinds: tuple[str, ...] = ("ksm", "ssm")
    resize: Callable[[Document, Options, Progress, MindMap], MindMap] | None = None
    expand: Callable[[Document, Options, Progress, MindMap, str], MindMap] | None = None
    suggest: Callable[[Document, Options, Progress, MindMap, str], Iterable[Suggestion]] | None = None
