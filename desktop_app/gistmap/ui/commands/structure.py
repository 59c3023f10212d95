"""The commands that change where the selected nodes are, and which are shown."""

from dataclasses import replace

from gistmap.core import concepts, content, edits
from gistmap.ui.session import Session


def delete(session: Session, name: str = "Delete") -> None:
    mindmap = session.map
    if session.link:
        session.apply("Delete link", content.unlink(mindmap, session.link))
    elif tops := mindmap.tops(key for key in session.selection if key != session.top):
        parent, gone = mindmap.parents[tops[0]], set(tops)
        family = mindmap.nodes[parent].children
        place = family.index(tops[0])
        nearest = next(key for key in (*family[place:], *reversed(family[:place]), parent) if key not in gone)
        session.apply(name, edits.delete(mindmap, tops), [nearest])


def toggle_fold(session: Session) -> None:
    folding = not session.node.folded
    session.apply("Fold" if folding else "Unfold", edits.fold(session.map, session.selection, folding))


def fold_to(session: Session, level: int | None) -> None:
    session.apply("Fold" if level else "Unfold", edits.fold_to(session.map, session.top, level), [session.selected])


def go_to(session: Session, key: str) -> None:
    """Select a node, wherever it is hidden."""
    path = session.map.lineage(key)
    if session.focus and session.focus not in path:
        session.focus_on(None)
    session.apply("Unfold", edits.fold(session.map, path[1:], False), [key])
    session.select(key)


def make_centre(session: Session) -> None:
    """A concept becomes the centre of a new mind map, on a sheet of its own."""
    mindmap, key = session.map, session.selected
    if mindmap.is_graph:
        tree = replace(concepts.as_tree(mindmap, key, whole=False), name="")
        session.apply("Make centre", session.workbook.added(tree), [key])
    else:
        session.apply("Make centre", edits.reroot(mindmap, key), [key])


def merge(session: Session) -> None:
    session.apply("Merge", concepts.united(session.map, session.selection), session.selection[:1])


def toggle_pin(session: Session) -> None:
    session.apply("Pin", content.amend(session.map, session.selection, pinned=not session.node.pinned))


def set_layout(session: Session, layout: str) -> None:
    session.apply("Layout", replace(session.map, layout=layout))


def promote(session: Session) -> None:
    if session.top not in (session.selected, session.map.parents.get(session.selected)):
        session.apply("Promote", edits.promote(session.map, session.selection))
