"""From documents to a proposed map, and the changes that can be asked of it. The window uses only these names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gistmap.core import edits, fragments, plugins
from gistmap.core.branches import settled
from gistmap.core.document import Document
from gistmap.core.errors import DeviceFailed, GistmapError, one_of
from gistmap.core.kinds import DEFAULT_KIND, KINDS, PLAIN_TREE
from gistmap.core.mindmap import MindMap, Node, origin
from gistmap.core.progress import Progress, silent
from gistmap.engines.derived import completed
from gistmap.engines.interface import Engine, Options, Suggestion
from gistmap.engines.scope import Scope
from gistmap.engines.sections import coverage, share_out

__all__ = [
    "Engine",
    "Options",
    "Suggestion",
    "attach",
    "coverage",
    "default_kind",
    "expand",
    "propose",
    "regrow",
    "resize",
    "suggest",
]

DEFAULT = "study"
EXPANSION = 5  # Nodes that `expand` adds.
CONCEPTS_A_DOCUMENT = 12  # In a concept map of several, where the person does not say.
_COURSE = "course"  # The id of the centre of a map of several documents.


def default_kind(engine: str | None, labels: str | None) -> str:
    """The first kind that the engine drafts. Whoever chooses how key phrases are found wants key phrases."""
    if engine not in (None, DEFAULT) and engine in plugins.names(plugins.ENGINES):
        return str(plugins.load(plugins.ENGINES, engine, Engine).kinds[0])
    return PLAIN_TREE if labels else DEFAULT_KIND


def propose(documents: Sequence[Document], options: Options, progress: Progress = silent, title: str = "") -> MindMap:
    """Several documents each get a main branch under `title`, or share one graph."""
    _check("kind", options.kind, tuple(KINDS))
    _check("labels", options.labels or "rake", ("study", "rake", "yake"))
    if options.nodes is not None and options.nodes < 1:
        raise GistmapError(f"A map cannot have {options.nodes} nodes. Ask for 1 or more.")
    documents, told = _distinct(documents), []
    try:
        proposal = _proposal(documents, options, progress, title)
    except DeviceFailed as failure:
        proposal, told = _proposal(documents, options, progress, title), [str(failure)]
    named = (f"{d.name}: {notice}" if len(documents) > 1 else notice for d in documents for notice in d.notices)
    notices = tuple(dict.fromkeys((*named, *proposal.notices, *told)))
    return replace(proposal, notices=notices, engine=options.engine or "", labels=options.labels or "")


def resize(mindmap: MindMap, options: Options, progress: Progress = silent) -> MindMap:
    """With `options.nodes` nodes of `options.kind`, from the engine that drafted it. The person's decisions stay."""
    own, documents = _drafted_with(mindmap, options), _drawn_on(mindmap)
    unshared = _counts(mindmap)[None] if len(documents) > 1 else 0
    shares = _shares(documents, options.nodes and max(len(documents), options.nodes - unshared))
    for document, share in zip(documents, shares, strict=True):
        if len(documents) > 1 and (share := share or (CONCEPTS_A_DOCUMENT if mindmap.is_graph else None)):
            counts = _counts(mindmap)
            share += counts.total() - counts[document]  # An engine counts the other documents' nodes too.
        scope = Scope(document, mindmap.documents, mindmap)
        answer = _ask("resize", document, replace(own, nodes=share), progress, scope.inward(mindmap))
        mindmap = replace(scope.outward(answer), notices=mindmap.notices)
    return mindmap


def expand(mindmap: MindMap, key: str, options: Options, progress: Progress = silent) -> MindMap:
    scope = Scope(document := mindmap.document_of(key), mindmap.documents, mindmap)
    own = _drafted_with(mindmap, replace(options, nodes=EXPANSION))
    return scope.outward(_ask("expand", document, own, progress, scope.inward(mindmap), scope.name(key)))


def suggest(mindmap: MindMap, key: str, options: Options, progress: Progress = silent) -> list[Suggestion]:
    scope = Scope(document := mindmap.document_of(key), mindmap.documents, mindmap)
    found = _ask("suggest", document, _drafted_with(mindmap, options), progress, scope.inward(mindmap), scope.name(key))
    return [replace(suggestion, result=scope.outward(suggestion.result)) for suggestion in found]


def regrow(mindmap: MindMap, key: str, options: Options, progress: Progress = silent) -> MindMap:
    """A new map of what its document says about one node. It has a copy of what the person decided in that branch."""
    branch = fragments.copy(mindmap, [key])
    nodes = {node.id: node for node, _ in branch.walk(key)}
    nodes[key] = replace(nodes[key], branch=None, folded=False, sums=0)
    sheet = MindMap(nodes, key, mindmap.kind, mindmap.deleted, links=branch.links, layout=mindmap.layout, subject=key)
    return resize(replace(sheet, documents=mindmap.documents), replace(options, nodes=None), progress)


def attach(mindmap: MindMap, documents: Sequence[Document], options: Options, progress: Progress = silent) -> MindMap:
    """With the passage of each node in the first of these documents that has one. Earlier citations become notes."""
    from gistmap.engines.study.matching import matched

    nodes = (replace(n, note=n.exported_note, citations=(), typed=True, pinned=True) for n in mindmap.nodes.values())
    links = tuple(replace(link, citation=None, typed=True) for link in mindmap.shown_links)
    mindmap = replace(mindmap.changed(*nodes), links=links, subject=mindmap.root, engine="")
    mindmap, documents = mindmap.changed(replace(mindmap.nodes[mindmap.root], role="title")), _distinct(documents)
    for document in documents:
        scope = Scope(document, documents, mindmap)
        mindmap = scope.outward(matched(document, options, progress, scope.inward(mindmap)))
    return replace(mindmap, notices=tuple(notice for document in documents for notice in document.notices))


def arrange(mindmap: MindMap) -> MindMap:
    """With the unpinned nodes of a graph placed afresh."""
    from gistmap.engines.concepts.placing import placed

    return placed(mindmap)


def device_name(options: Options) -> str:
    from gistmap.inference import devices

    return devices.choose(options.device).name


def _proposal(documents: tuple[Document, ...], options: Options, progress: Progress, title: str) -> MindMap:
    def of(document: Document, nodes: int | None) -> MindMap:
        return Scope(document, documents).outward(_ask("propose", document, replace(options, nodes=nodes), progress))

    if len(documents) == 1:
        return of(documents[0], options.nodes)
    if KINDS[options.kind].is_graph:
        first = replace(of(documents[0], 1), engine=options.engine or "")
        return resize(edits.rename(first, first.root, title), options, progress)
    shares = _shares(documents, options.nodes and options.nodes - 1)
    drafts = [of(document, share) for document, share in zip(documents, shares, strict=True) if share != 0]
    nodes = {key: replace(node, branch=None) for draft in drafts for key, node in draft.nodes.items()}
    nodes[_COURSE] = Node(_COURSE, title, children=tuple(draft.root for draft in drafts), role="title")
    notices = tuple(notice for draft in drafts for notice in draft.notices)
    return settled(MindMap(nodes, _COURSE, options.kind, notices=notices, documents=documents))


def _distinct(documents: Sequence[Document]) -> tuple[Document, ...]:
    """Each once. The lectures of a course often share one title, and are then known by their files' names."""
    found = tuple({document.id: document for document in documents}.values())
    titles = [document.title for document in found]
    is_clear = [len(found) == 1 or (title and titles.count(title) == 1) for title in titles]
    return tuple(d if clear else replace(d, title=Path(d.name).stem) for d, clear in zip(found, is_clear, strict=True))


def _shares(documents: Sequence[Document], nodes: int | None) -> Sequence[int | None]:
    if nodes is None or len(documents) == 1:
        return [nodes] * len(documents)
    first = [int(number < nodes) for number in range(len(documents))]  # Each has its title before any has more.
    rest = share_out(nodes - sum(first), [len(document.text) for document in documents])
    return [one + more for one, more in zip(first, rest, strict=True)]


def _drawn_on(mindmap: MindMap) -> tuple[Document, ...]:
    """The documents that Detail takes nodes from. One whose branch was deleted is not among them."""
    documents = mindmap.documents
    if mindmap.subject:
        subject = mindmap.nodes[mindmap.subject]
        is_about_all = subject.role == "title" and origin(subject, documents) is None
        return documents if is_about_all else (mindmap.document_of(subject.id),)
    return documents if mindmap.is_graph else tuple(filter(_counts(mindmap).get, documents)) or documents


def _counts(mindmap: MindMap) -> Counter[Document | None]:
    """How many nodes come from each document, and from none. A concept map's title does not count."""
    counted = (node for node in mindmap.nodes.values() if node.id != mindmap.root or not mindmap.is_graph)
    return Counter(origin(node, mindmap.documents) for node in counted)


def _drafted_with(mindmap: MindMap, options: Options) -> Options:
    return replace(options, engine=mindmap.engine or None, labels=mindmap.labels or None)


def _ask(job: str, document: Document, options: Options, *arguments: object) -> Any:
    _check("engine", name := options.engine or DEFAULT, tuple(plugins.names(plugins.ENGINES)))
    engine: Engine = plugins.load(plugins.ENGINES, name, Engine)
    _check(f"kind for the engine {name}", options.kind, engine.kinds)
    with plugins.blamed(plugins.ENGINES, name):
        answer = getattr(completed(engine), job)(document, options, *arguments)
        return list(answer) if job == "suggest" else answer


def _check(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise GistmapError(f"{value!r} is not a choice of {what}. Choose {one_of(choices)}.")
