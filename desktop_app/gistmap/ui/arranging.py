"""The commands that change where the selected nodes are, and which are shown."""

from dataclasses import replace
from typing import TYPE_CHECKING

from gistmap.core import concepts, content, edits, sheets
from gistmap.ui.editor import Editor

if TYPE_CHECKING:
    from gistmap.ui.canvas.view import Canvas

NUDGE = 20


def delete(editor: Editor, name: str = "Delete") -> None:
    mindmap = editor.map
    if editor.link:
        editor.apply("Delete link", content.unlink(mindmap, editor.link))
    elif tops := mindmap.tops(key for key in editor.selection if key != editor.top):
        parent, gone = mindmap.parents[tops[0]], set(tops)
        family = mindmap.nodes[parent].children
        place = family.index(tops[0])
        nearest = next(key for key in (*family[place:], *reversed(family[:place]), parent) if key not in gone)
        editor.apply(name, edits.delete(mindmap, tops), [nearest])


def toggle_fold(editor: Editor) -> None:
    folding = not editor.node.folded
    editor.apply("Fold" if folding else "Unfold", edits.fold(editor.map, editor.selection, folding))


def fold_to(editor: Editor, level: int | None) -> None:
    editor.apply("Fold" if level else "Unfold", edits.fold_to(editor.map, editor.top, level), [editor.selected])


def go_to(editor: Editor, key: str) -> None:
    """Select a node, wherever it is hidden."""
    path = editor.map.lineage(key)
    if editor.focus and editor.focus not in path:
        editor.focus_on(None)
    editor.apply("Unfold", edits.fold(editor.map, path[1:], False), [key])
    editor.select(key)


def make_centre(editor: Editor) -> None:
    """A concept becomes the centre of a new mind map, on a sheet of its own."""
    mindmap, key = editor.map, editor.selected
    if mindmap.is_concept:
        editor.apply(
            "Make centre", sheets.added(mindmap, replace(concepts.as_tree(mindmap, key, whole=False), name="")), [key]
        )
    else:
        editor.apply("Make centre", edits.reroot(mindmap, key), [key])


def merge(editor: Editor) -> None:
    editor.apply("Merge", concepts.united(editor.map, editor.selection), editor.selection[:1])


def toggle_pin(editor: Editor) -> None:
    editor.apply("Pin", content.amend(editor.map, editor.selection, pinned=not editor.node.pinned))


def set_layout(editor: Editor, layout: str) -> None:
    editor.apply("Layout", replace(editor.map, layout=layout))


def promote(editor: Editor) -> None:
    if editor.top not in (editor.selected, editor.map.parents.get(editor.selected)):
        editor.apply("Promote", edits.promote(editor.map, editor.selection))


def shift(canvas: "Canvas", across: int, down: int) -> None:
    """Move the selection that way on screen: along its siblings, towards the centre, or away from it."""
    editor = canvas.editor
    mindmap, keys, shape = editor.map, editor.selection, canvas.shapes[editor.selected]
    if shape.parent is None:
        if shape.node.id != editor.top:
            at = shape.x + NUDGE * across, shape.y + NUDGE * down
            editor.apply("Move", edits.set_afloat(mindmap, shape.node.id, at), run=("nudge", shape.node.id))
        return
    flow = shape.parent.flow
    along, outward = (across, down) if flow == "row" else (down, across * shape.direction)
    if along:
        editor.apply("Reorder", edits.reorder(mindmap, keys, along, by_side=flow == "both"))
    elif outward > 0:
        editor.apply("Demote", edits.demote(mindmap, keys, by_side=flow == "both"))
    elif flow == "both":
        editor.apply("Move", edits.move(mindmap, keys, mindmap.root, side="right" if across > 0 else "left"))
    else:
        promote(editor)
