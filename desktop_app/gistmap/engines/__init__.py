"""From a document to a proposed map. Private to gistmap."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from gistmap.core import plugins
from gistmap.core.document import Document
from gistmap.core.errors import DeviceFailed, GistmapError, one_of
from gistmap.core.mindmap import KINDS, MindMap
from gistmap.core.progress import Progress, silent
from gistmap.engines.options import Options

__all__ = ["Engine", "Options", "propose"]

DEFAULT = "study"


@dataclass(frozen=True)
class Engine:
    propose: Callable[[Document, Options, Progress], MindMap]
    kinds: tuple[str, ...] = ("ksm", "ssm")


def propose(document: Document, options: Options, progress: Progress = silent) -> MindMap:
    name = options.engine or DEFAULT
    _check("kind", options.kind, KINDS)
    _check("engine", name, tuple(plugins.names(plugins.ENGINES)))
    _check("labels", options.labels or "rake", ("study", "rake", "yake"))
    if options.nodes is not None and options.nodes < 1:
        raise GistmapError(f"A map cannot have {options.nodes} nodes. Ask for 1 or more.")
    engine: Engine = plugins.load(plugins.ENGINES, name, Engine)
    _check(f"kind for the engine {name}", options.kind, engine.kinds)
    with plugins.blamed(plugins.ENGINES, name):
        told = []
        try:
            proposal = engine.propose(document, options, progress)
        except DeviceFailed as failure:
            told.append(str(failure))
            proposal = engine.propose(document, options, progress)
        return replace(proposal, notices=(*document.notices, *proposal.notices, *told), document=document)


def _check(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise GistmapError(f"{value!r} is not a choice of {what}. Choose {one_of(choices)}.")
