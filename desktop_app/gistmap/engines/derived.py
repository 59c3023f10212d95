"""`resize`, `expand` and `suggest` for an engine that only proposes, made from its proposals of other sizes."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from gistmap.core import edits
from gistmap.core.document import Document
from gistmap.core.merging import merge
from gistmap.core.mindmap import MindMap, Node
from gistmap.core.progress import Progress
from gistmap.engines.interface import Engine, Options, Suggestion
from gistmap.engines.scope import renamed

MOST_SUGGESTED = 5
LARGER = 4  # How many times the map's size the proposal is in which missing nodes are looked for.


def completed(engine: Engine) -> Engine:
    return replace(
        engine,
        propose=partial(_propose, engine),
        resize=engine.resize or partial(_resize, engine),
        expand=engine.expand or partial(_expand, engine),
        suggest=engine.suggest or partial(_suggest, engine),
    )


def _propose(engine: Engine, document: Document, options: Options, progress: Progress) -> MindMap:
    """A plugin builds its map as a person would, but nobody has decided on its nodes yet."""
    proposal = engine.propose(document, options, progress)
    built = [node for node, _ in proposal.walk() if node.typed or node.pinned]
    proposal = replace(proposal.changed(*(replace(n, typed=False, pinned=False) for n in built)), kind=options.kind)
    names = _names_by_text(node for node in built if node.id != proposal.root and not engine.resize)
    return renamed(proposal, lambda key: names.get(key, key)) if names else proposal


def _names_by_text(nodes: Iterable[Node]) -> dict[str, str]:
    """`tree` only numbers its nodes, so that one id would stand for other words in a proposal of another size."""
    names, seen = {}, Counter[str]()
    for node in nodes:
        seen[node.text] += 1
        names[node.id] = hashlib.sha256(f"{seen[node.text]} {node.text}".encode(errors="replace")).hexdigest()[:16]
    return names


def _resize(engine: Engine, document: Document, options: Options, progress: Progress, mindmap: MindMap) -> MindMap:
    merged = merge(mindmap, proposal := _propose(engine, document, options, progress))
    if options.nodes and (surplus := len(merged.nodes) - options.nodes) > 0:  # The person's own nodes count too.
        smaller = replace(options, nodes=max(1, len(proposal.nodes) - surplus))
        return merge(mindmap, _propose(engine, document, smaller, progress))
    return merged


def _missing(
    engine: Engine, document: Document, options: Options, progress: Progress, mindmap: MindMap, key: str
) -> Iterator[tuple[Node, str]]:
    """What a larger proposal hangs from a node of this branch, with that node's id. The highest come first."""
    larger = _propose(engine, document, replace(options, nodes=LARGER * (len(mindmap.nodes) + 5)), progress)
    said = {node.text for node in mindmap.nodes.values()}
    for parent, _ in sorted(mindmap.walk(key), key=lambda pair: pair[1]):
        for child in larger.nodes[parent.id].children if parent.id in larger.nodes else ():
            if child not in mindmap.nodes and child not in mindmap.deleted and larger.nodes[child].text not in said:
                yield replace(larger.nodes[child], children=(), branch=None), parent.id


def _expand(
    engine: Engine, document: Document, options: Options, progress: Progress, mindmap: MindMap, key: str
) -> MindMap:
    for node, parent in list(islice(_missing(engine, document, options, progress, mindmap, key), options.nodes)):
        mindmap = edits.attach(mindmap.changed(node), [node.id], parent)
    return mindmap


def _suggest(
    engine: Engine, document: Document, options: Options, progress: Progress, mindmap: MindMap, key: str
) -> Iterator[Suggestion]:
    children = (node for node, parent in _missing(engine, document, options, progress, mindmap, key) if parent == key)
    for node in islice(children, MOST_SUGGESTED):
        result = edits.attach(mindmap.changed(node), [node.id], key)
        yield Suggestion("Missing children", "+", node.text, node.citation_text, result)
