"""The engines that come with gistmap. Each imports its models only when it runs."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any

from gistmap.core.document import Document
from gistmap.core.kinds import KINDS
from gistmap.core.mindmap import MindMap
from gistmap.core.progress import Progress
from gistmap.engines.interface import Engine, Options
from gistmap.language.identifying import NAMES


def _lazy(job: str, module: str | None = None, name: str = "ENGINE") -> Callable[..., Any]:
    """That function of a module's engine. With no module, the table of kinds names one."""

    def run(document: Document, options: Options, *arguments: object) -> Any:
        engine = getattr(import_module(module or KINDS[options.kind].drafter), name)
        return getattr(engine, job)(document, options, *arguments)

    return run


def _with_notices(propose: Callable[..., MindMap]) -> Callable[..., MindMap]:
    def run(document: Document, options: Options, progress: Progress) -> MindMap:
        proposal = propose(document, options, progress)
        if proposal.is_graph and len(proposal.nodes) == 1:
            return replace(proposal, notices=("No concepts were found, as no sentence of this text has a key term.",))
        if document.language == "en" or (options.engine == "mrd" and options.model):
            return proposal
        notice = (
            f"This text is in {NAMES[document.language]} and the models know only English, so the map comes from how "
            f"often its words recur{', and its links have no labels' * proposal.is_graph}."
        )
        return replace(proposal, notices=(notice,))

    return run


_EDITS, _PAPER = ("resize", "expand", "suggest"), "gistmap.engines.paper"
_DOC2GRAPH = "gistmap.engines.concepts.engine", "DOC2GRAPH"

STUDY = Engine(_with_notices(_lazy("propose")), tuple(KINDS), *map(_lazy, _EDITS))
DOC2GRAPH = Engine(_with_notices(_lazy("propose", *_DOC2GRAPH)), ("concept",), *(_lazy(j, *_DOC2GRAPH) for j in _EDITS))
MRD = Engine(_with_notices(_lazy("propose", _PAPER, "MRD")))
LEXRANK = Engine(_lazy("propose", _PAPER, "LEXRANK"))
