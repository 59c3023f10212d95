"""The engines that come with gistmap. Each imports its models only when it runs."""

from dataclasses import replace

from gistmap.core.document import Document
from gistmap.core.mindmap import KINDS, MindMap
from gistmap.core.progress import Progress
from gistmap.engines import Engine
from gistmap.engines.draft import to_map
from gistmap.engines.options import Options
from gistmap.engines.sizes import fitting_size
from gistmap.language.identifying import NAMES


def _study(document: Document, options: Options, progress: Progress) -> MindMap:
    if options.kind == "concept":
        from gistmap.engines import concepts

        return _noting_concepts(concepts.study(document, options, progress), document)
    from gistmap.engines.study import study

    entries = study(document, options.nodes or fitting_size(document), options, progress)
    return _noting_language(to_map(entries, options.kind), document)


def _doc2graph(document: Document, options: Options, progress: Progress) -> MindMap:
    from gistmap.engines.concepts import doc2graph

    return _noting_concepts(doc2graph(document, options, progress), document)


def _mrd(document: Document, options: Options, progress: Progress) -> MindMap:
    from gistmap.engines.paper import mrd

    proposal = to_map(mrd(document, options.nodes or fitting_size(document), options, progress), options.kind)
    return proposal if options.model else _noting_language(proposal, document)


def _lexrank(document: Document, options: Options, progress: Progress) -> MindMap:
    from gistmap.engines.paper import lexrank

    return to_map(lexrank(document, options.nodes or fitting_size(document), options, progress), options.kind)


def _noting_concepts(proposal: MindMap, document: Document) -> MindMap:
    if len(proposal.nodes) == 1:
        return replace(proposal, notices=("No concepts were found, as no sentence of this text has a key term.",))
    return _noting_language(proposal, document)


def _noting_language(proposal: MindMap, document: Document) -> MindMap:
    if document.language == "en":
        return proposal
    unlabelled = ", and its links have no labels" if proposal.is_concept else ""
    notice = (
        f"This text is in {NAMES[document.language]} and the models know only English, so the map comes from how "
        f"often its words recur{unlabelled}."
    )
    return replace(proposal, notices=(notice,))


STUDY = Engine(_study, KINDS)
DOC2GRAPH = Engine(_doc2graph, ("concept",))
MRD = Engine(_mrd)
LEXRANK = Engine(_lexrank)
