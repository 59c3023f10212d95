"""From a document to a proposed map. Private to gistmap."""

from dataclasses import replace
from importlib import import_module

from gistmap.core.document import Document
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import KINDS, MindMap
from gistmap.core.progress import Progress, silent
from gistmap.engines.draft import to_map
from gistmap.engines.options import Options, fitting_size
from gistmap.language.identifying import NAMES

__all__ = ["Options", "propose"]

# Each is a function of that name in that module. The first is the default.
ENGINES = {"study": "study", "mrd": "paper", "lexrank": "paper"}
CONCEPT_ENGINES = {"study": "concepts", "doc2graph": "concepts"}
_WITHOUT_MODELS = (
    "This text is in {} and the models know only English, so the map comes from how often its words recur."
)


def propose(document: Document, options: Options, progress: Progress = silent) -> MindMap:
    engines = CONCEPT_ENGINES if options.kind == "concept" else ENGINES
    name = options.engine or next(iter(engines))
    for what, value, choices in (
        ("kind", options.kind, KINDS),
        (f"engine for the kind {options.kind}", name, tuple(engines)),
        ("labels", options.labels or "rake", ("study", "rake", "yake")),
    ):
        if value not in choices:
            raise GistmapError(f"{value!r} is not a choice of {what}. Choose {' or '.join(choices)}.")
    if options.nodes is not None and options.nodes < 1:
        raise GistmapError(f"A map cannot have {options.nodes} nodes. Ask for 1 or more.")
    engine = getattr(import_module(f"gistmap.engines.{engines[name]}"), name)
    if options.kind == "concept":
        proposal = engine(document, options, progress)
    else:
        proposal = to_map(engine(document, options.nodes or fitting_size(document), options, progress), options.kind)
    is_foreign = document.language != "en" and name != "lexrank" and (name != "mrd" or options.model is None)
    notices = [_WITHOUT_MODELS.format(NAMES[document.language])] * is_foreign
    return replace(proposal, notices=(*document.notices, *notices), document=document)
