"""Freeplane's clones. In its file a clone only names an earlier node; here each has a copy of that node's content.

A copy that is still like another is written as a clone again, whichever of them now comes first.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy

from gistmap.core.mindmap import MindMap, Node
from gistmap.formats import limits, markup
from gistmap.formats.building import own_markup
from gistmap.formats.freemind.summaries import MM
from gistmap.formats.markup import Element

FAMILY = "gistmap-clone"  # On a node and its clones, the id of the first. It is never written to a `.mm`.
_CONTENT = "CONTENT_ID"  # This kind has children of its own. The others share the whole branch.
_REFERENCES = ("TREE_ID", "REFERENCE_ID", _CONTENT)
_OWN_ATTRIBUTES = {"ID", "POSITION", "FOLDED", "CREATED", "MODIFIED", FAMILY, *_REFERENCES}
_OWN_ELEMENTS = ("node", "arrowlink", "linktarget")
_MARK = re.compile(rf'<node [^>]*\b{FAMILY}="([^"]*)"')


def expand(topics: list[Element]) -> None:
    by_id = {part.get("ID"): part for part in reversed(topics)}
    originals = {part: by_id.get(part.get(name)) for part in topics if (name := _reference(part))}
    size = 0
    for part in list(originals):
        chain: dict[Element, None] = {}  # From this clone, by way of any others, to a node that has the content.
        while part in originals:
            chain[part], part = None, originals.pop(part)
        if part is None or part in chain:
            continue
        part.set(FAMILY, part.get(FAMILY, part.get("ID")))
        attributes, elements = _shared(part)
        limits.check_bytes(size := size + len(chain) * len(repr(_content(part))))
        for clone in chain:
            inherited = attributes | {name: part.get(name) for name in (FAMILY, "FOLDED") if name in part.attrib}
            clone.attrib.update(inherited | dict(clone.attrib))
            if not _shared(clone)[1]:  # An export gives a clone the content too.
                clone[:0] = map(deepcopy, elements)


def is_mentioned(text: str) -> bool:
    return any(f' {name}="' in text for name in (FAMILY, *_REFERENCES))


def collapse(top: Element) -> None:
    parts = list(top.iter("node"))
    contents = {part: (part.attrib.pop(FAMILY), _content(part)) for part in parts if FAMILY in part.attrib}
    numbers: dict[object, int] = {}
    branches: dict[Element, int] = {}  # Branches that are alike have the same number.
    for part in filter(contents.__contains__, reversed(parts)):
        shape = (contents[part], *(branches.get(child, child) for child in part.iterfind("node")))
        branches[part] = numbers.setdefault(shape, len(numbers))
    kinds = {part: _reference(part) for part in parts}
    firsts: dict[object, Element] = {}
    seen = set()
    for part in parts:
        if (kind := kinds[part]) and (part in contents or part.get(kind) not in seen or _content(part) != ((), ())):
            del part.attrib[kind]
        seen.add(part.get("ID"))
        if part in contents:
            twin, original = firsts.setdefault(branches[part], part), firsts.setdefault(contents[part], part)
            if original is not part and (kind := kind or kinds[original]):
                is_whole = twin is not part and kind != _CONTENT
                _refer(part, *((kind, twin) if is_whole else (_CONTENT, original)), original)


def edit_losses(sheet: MindMap) -> Iterator[str]:
    """One loss for each node that was a clone and is now unlike the rest."""

    def family(node: Node) -> str | None:
        return found[1] if (found := _MARK.match(own_markup(node, MM) or "")) else None

    families = defaultdict(list)
    for node in sheet.nodes.values():
        if name := family(node):
            families[name].append(node)
    for nodes in families.values():
        contents = {(n.text, n.runs, n.exported_note, n.style, n.icons, n.url, n.picture) for n in nodes}
        whole = [n for n in nodes if _reference(markup.element(own_markup(n, MM) or "")) != _CONTENT]
        branches = {tuple(family(sheet.nodes[key]) or key for key in n.children) for n in whole}
        yield from ["ties of changed clones"] * (max(len(contents), len(branches)) - 1)


def _refer(clone: Element, kind: str, target: Element, original: Element) -> None:
    attributes, elements = _shared(clone)
    for name in [*attributes, *["FOLDED"] * (clone.get("FOLDED") == original.get("FOLDED"))]:
        clone.attrib.pop(name, None)
    markup.drop(elements)
    clone.set(kind, target.get("ID"))


def _reference(part: Element) -> str | None:
    return next((name for name in _REFERENCES if name in part.attrib), None)


def _shared(part: Element) -> tuple[dict[str, str], list[Element]]:
    attributes = {name: value for name, value in part.attrib.items() if name not in _OWN_ATTRIBUTES}
    return attributes, [inner for inner in part if inner.tag not in _OWN_ELEMENTS]


def _content(part: Element) -> tuple[tuple[object, ...], tuple[str, ...]]:
    attributes, elements = _shared(part)
    return tuple(sorted(attributes.items())), tuple(map(markup.text_of, elements))
