"""A file may hold several maps. The one in hand carries the others, and the document that they share."""

from collections.abc import Sequence
from dataclasses import replace

from gistmap.core.mindmap import MindMap


def sheets_of(mindmap: MindMap) -> list[MindMap]:
    alone = replace(mindmap, others=(), place=0, document=None)
    return [*mindmap.others[: mindmap.place], alone, *mindmap.others[mindmap.place :]]


def bound(sheets: Sequence[MindMap], place: int = 0) -> MindMap:
    others = (replace(sheet, document=None) for number, sheet in enumerate(sheets) if number != place)
    return replace(sheets[place], others=tuple(others), place=place)


def turned(mindmap: MindMap, place: int) -> MindMap:
    return replace(bound(sheets_of(mindmap), place), document=mindmap.document)


def added(mindmap: MindMap, sheet: MindMap) -> MindMap:
    return replace(bound([*sheets_of(mindmap), sheet], len(mindmap.others) + 1), document=mindmap.document)


def removed(mindmap: MindMap) -> MindMap:
    return replace(bound(mindmap.others, max(0, mindmap.place - 1)), document=mindmap.document)


def title_of(sheet: MindMap) -> str:
    return sheet.name or ("Concepts" if sheet.is_concept else sheet.nodes[sheet.root].text)
