"""One table of actions, which feeds the menus, the toolbar and the shortcuts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar

if TYPE_CHECKING:
    from gistmap.ui.window import Window

ZOOM_STEP = 1.25


@dataclass(frozen=True)
class Action:
    text: str
    keys: tuple[str, ...]
    run: Callable[["Window"], object]
    needs: str = "map"  # A key of the state in `enable`.


ACTIONS = {
    "open": Action("&Open…", ("Ctrl+O",), lambda w: w.drafting.choose_files(), "nothing"),
    "paste": Action("Map &pasted text", ("Ctrl+V",), lambda w: w.drafting.paste(), "nothing"),
    "sample": Action("&Try a sample", (), lambda w: w.drafting.open_sample(), "nothing"),
    "part": Action("Choose a p&art…", (), lambda w: w.drafting.choose_part(), "parts"),
    "save": Action("&Save", ("Ctrl+S",), lambda w: w.filing.save()),
    "save_as": Action("Sa&ve as…", ("Ctrl+Shift+S",), lambda w: w.filing.save_as()),
    "export": Action("&Export…", ("Ctrl+E",), lambda w: w.filing.export()),
    "quit": Action("&Quit", ("Ctrl+Q",), lambda w: w.close(), "nothing"),
    "undo": Action("&Undo", ("Ctrl+Z",), lambda w: w.editor.history.undo(), "past"),
    "redo": Action("&Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), lambda w: w.editor.history.redo(), "future"),
    "child": Action("Add &child", ("Tab", "Ins"), lambda w: w.canvas.typing.add_child()),
    "sibling": Action("Add &sibling", ("Return", "Enter"), lambda w: w.canvas.typing.add_sibling()),
    "rename": Action("Re&name", ("F2",), lambda w: w.canvas.typing.rename()),
    "delete": Action("&Delete", ("Del", "Backspace"), lambda w: w.editor.delete(), "branch"),
    "fold": Action("&Fold or unfold", ("Space",), lambda w: w.editor.toggle_fold(), "children"),
    "centre": Action("&Make centre", ("Ctrl+R",), lambda w: w.editor.make_centre(), "branch"),
    "ksm": Action("&Key phrases", ("Ctrl+1",), lambda w: w.drafting.switch("ksm"), "document"),
    "ssm": Action("&Sentences", ("Ctrl+2",), lambda w: w.drafting.switch("ssm"), "document"),
    "zoom_in": Action("Zoom &in", ("Ctrl++", "Ctrl+="), lambda w: w.canvas.zoom_by(ZOOM_STEP)),
    "zoom_out": Action("Zoom &out", ("Ctrl+-",), lambda w: w.canvas.zoom_by(1 / ZOOM_STEP)),
    "fit": Action("&Fit", ("Ctrl+0",), lambda w: w.canvas.fit()),
}
KINDS = ("ksm", "ssm")
NODE_MENU = "child sibling rename delete | fold centre"
MENUS = {
    "&File": "open paste sample part | save save_as export | quit",
    "&Edit": f"undo redo | {NODE_MENU}",
    "&View": "ksm ssm | zoom_in zoom_out fit",
}
TOOLBAR = "open save export | undo redo | ksm ssm | child delete centre | fit"


def install(window: "Window") -> dict[str, QAction]:
    actions = {name: _create(window, action) for name, action in ACTIONS.items()}
    kinds = QActionGroup(window)
    for name in KINDS:
        kinds.addAction(actions[name]).setCheckable(True)
    for title, names in MENUS.items():
        _fill(window.menuBar().addMenu(title), names, actions)
    toolbar = window.addToolBar("Tools")
    toolbar.setMovable(False)
    toolbar.toggleViewAction().setVisible(False)
    toolbar.setStyleSheet("QToolButton { padding: 5px 9px }")
    _fill(toolbar, TOOLBAR, actions)
    # These have plain keys, which must stay with whichever other widget has the focus.
    for name in NODE_MENU.replace("|", "").split():
        actions[name].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        window.canvas.addAction(actions[name])
    node_menu = QMenu(window)
    _fill(node_menu, NODE_MENU, actions)
    window.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    window.canvas.customContextMenuRequested.connect(lambda point: node_menu.popup(window.canvas.mapToGlobal(point)))
    return actions


def enable(window: "Window", actions: Mapping[str, QAction]) -> None:
    editor = window.editor
    is_branch = editor.selected != editor.map.root
    state = {
        "nothing": True,
        "map": window.has_map,
        "document": window.drafting.document is not None,
        "parts": window.drafting.has_parts,
        "past": editor.history.canUndo(),
        "future": editor.history.canRedo(),
        "branch": is_branch,
        "children": is_branch and bool(editor.map.nodes[editor.selected].children),
    }
    for name, action in ACTIONS.items():
        actions[name].setEnabled(state[action.needs])
    if not window.background.busy:
        actions[editor.map.kind].setChecked(True)


def _create(window: "Window", action: Action) -> QAction:
    def run() -> None:
        window.canvas.typing.finish()
        action.run(window)

    created = QAction(action.text, window)
    created.setShortcuts([QKeySequence(keys) for keys in action.keys])
    created.setIconText(action.text.replace("&", "").rstrip("…"))
    if action.keys:
        created.setToolTip(
            f"{created.iconText()} ({created.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
        )
    created.triggered.connect(run)
    return created


def _fill(holder: QMenu | QToolBar, names: str, actions: Mapping[str, QAction]) -> None:
    for name in names.split():
        if name == "|":
            holder.addSeparator()
        else:
            holder.addAction(actions[name])
