"""One table of actions, which feeds the menus, the toolbar, the shortcuts and their sheet."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from gistmap.core import edits
from gistmap.core.branches import COLOURS
from gistmap.core.kinds import DEFAULT_KIND, KINDS, PLAIN_GRAPH
from gistmap.core.mindmap import ICONS, LAYOUTS
from gistmap.ui.canvas.view import Canvas
from gistmap.ui.commands import clipboard, formatting, sheets, structure
from gistmap.ui.commands.formatting import HIGHLIGHTS
from gistmap.ui.commands.opening import OpenCommands
from gistmap.ui.commands.proposals import ProposalCommands
from gistmap.ui.commands.saving import SaveCommands
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.jobs import Jobs
from gistmap.ui.panes.find import Find
from gistmap.ui.session import Session
from gistmap.ui.shell.appearance import Appearance
from gistmap.ui.shell.detail import Detail
from gistmap.ui.shell.docks import Dock

ZOOM_STEP = 1.25
IS_MAC = sys.platform == "darwin"  # There Ctrl means Cmd, and the system takes Cmd+H to hide and Cmd+M to minimise.


@dataclass(frozen=True)
class Context:
    """What the actions act on. Each action hands its command only the parts that the command needs."""

    session: Session
    jobs: Jobs
    dialogs: Dialogs
    settings: QSettings
    saving: SaveCommands
    opening: OpenCommands
    proposals: ProposalCommands
    parent: QWidget  # Of dialogs and actions.
    canvas: Canvas
    finder: Find
    detail: Detail
    docks: Mapping[str, Dock]
    appearance: Appearance
    show_shortcuts: Callable[[], None]


@dataclass(frozen=True)
class Action:
    text: str
    keys: str  # With spaces between.
    run: Callable[[Context], object]
    needs: str = "map"  # A key of `state`.
    checked: Callable[[Context], bool] | None = None
    picture: str = ""  # A colour or an icon to show beside it.


def _shift(text: str, arrow: str, across: int, down: int) -> Action:
    return Action(text, f"Ctrl+{arrow} Alt+{arrow}", lambda w: w.canvas.shift(across, down), "branch")


def _level(level: int) -> Action:
    return Action(
        f"Show &{level} level{'s' * (level > 1)}", f"Alt+{level}", lambda w: structure.fold_to(w.session, level), "tree"
    )


def _emphasis(text: str, keys: str, kind: str) -> Action:
    return Action(
        text,
        keys,
        lambda w: formatting.toggle_emphasis(w.session, kind),
        "node",
        lambda w: getattr(w.session.node.style, kind),
    )


def _colour(text: str, field: str, colour: str) -> Action:
    return Action(text, "", lambda w: formatting.restyle(w.session, field, colour), "node", picture=colour)


def _other_colour(text: str, field: str) -> Action:
    return Action(text, "", lambda w: formatting.choose_colour(w.session, w.dialogs, field), "node")


def _icon(name: str) -> Action:
    text = f"Priority &{name}" if name.isdigit() else name.title()
    return Action(text, "", lambda w: formatting.toggle_icon(w.session, name), "node", picture=name)


def _kind(kind: str, number: int) -> Action:
    def is_shown(w: Context) -> bool:
        return w.session.map.kind == kind

    return Action(f"&{KINDS[kind].title}", f"Ctrl+{number}", lambda w: w.proposals.switch(kind), "document", is_shown)


def _dialog(name: str, *, prints: bool = False) -> Callable[[Context], Any]:
    """Its module is imported when it is wanted, so that the program starts sooner."""

    def run(w: Context) -> None:
        for_paper = (w.jobs, w.settings, w.saving.suggestion) if prints else ()
        resolve_name(f"gistmap.ui.dialogs.{name}")(w.parent, w.session, w.appearance.theme, *for_paper).open()

    return run


def _layout(text: str, name: str) -> Action:
    def run(w: Context) -> None:
        structure.set_layout(w.session, name)
        w.canvas.set_outline(False)

    return Action(text, "", run, "tree", lambda w: w.session.map.layout == name and not w.canvas.shapes.outline)


def _theme(text: str, name: str) -> Action:
    return Action(text, "", lambda w: w.appearance.choose(name), "nothing", lambda w: w.appearance.name == name)


def _pane(text: str, name: str, needs: str) -> Action:
    return Action(
        text, "", lambda w: w.docks[name].want(not w.docks[name].wanted), needs, lambda w: w.docks[name].wanted
    )


# Their keys work anywhere in the window.
OF_THE_WINDOW = {
    "new": Action("&New map", "Ctrl+N", lambda w: w.opening.new(DEFAULT_KIND, w.canvas.typing.rename), "nothing"),
    "open": Action("&Open…", "Ctrl+O", lambda w: w.opening.choose_files(), "nothing"),
    "open_outline": Action("Open &Markdown as an outline…", "", lambda w: w.opening.choose_outline(), "nothing"),
    "attach": Action("Attach a &document…", "Ctrl+Shift+O", lambda w: w.proposals.choose_attachment(w.opening)),
    "addon": Action("Write the &Freeplane add-on…", "", lambda w: w.saving.export_addon(), "nothing"),
    "map_pasted": Action("Map pasted &text", "Ctrl+Shift+V", lambda w: w.opening.open_clipboard(), "nothing"),
    "sample": Action("Tr&y a sample", "", lambda w: w.opening.open_sample(), "nothing"),
    "part": Action("Choose a p&art…", "", lambda w: w.opening.choose_part and w.opening.choose_part(), "parts"),
    "save": Action("&Save", "Ctrl+S", lambda w: w.saving.save()),
    "save_as": Action("Sa&ve as…", "Ctrl+Shift+S", lambda w: w.saving.save_as()),
    "export": Action("&Export…", "Ctrl+E", lambda w: w.saving.export()),
    "print_map": Action("&Print…", "Ctrl+P", _dialog("printing:PrintDialog", prints=True)),
    "worksheet": Action("&Worksheet…", "Ctrl+Shift+W", _dialog("worksheet:WorksheetDialog", prints=True)),
    "handout": Action("&Handout for Word…", "", lambda w: w.saving.export(".docx")),
    "slides": Action("&Slides for PowerPoint…", "", lambda w: w.saving.export(".pptx")),
    "cards": Action("&Flash cards for Anki…", "", lambda w: w.saving.export(".apkg")),
    "share": Action("P&age to share…", "", lambda w: w.saving.export(".html")),
    "quiz": Action("&Quiz", "Ctrl+U", _dialog("quiz:QuizDialog")),
    "present": Action("&Present", "F5", _dialog("presenting:Presentation")),
    "course": Action("&Map a whole folder…", "", lambda w: w.opening.map_folder(), "nothing"),
    "quit": Action("&Quit", "Ctrl+Q", lambda w: w.parent.close(), "nothing"),
    "undo": Action("&Undo", "Ctrl+Z", lambda w: w.session.history.undo(), "past"),
    "redo": Action("&Redo", "Ctrl+Shift+Z Ctrl+Y", lambda w: w.session.history.redo(), "future"),
    "paste": Action(
        "&Paste", "Ctrl+V", lambda w: None if clipboard.paste(w.session) else w.opening.open_clipboard(), "nothing"
    ),
    "find": Action("&Find…", "Ctrl+F", lambda w: w.finder.begin()),
    "find_next": Action("Find &next", "F3", lambda w: w.finder.step(1)),
    "find_previous": Action("Find pre&vious", "Shift+F3", lambda w: w.finder.step(-1)),
    "replace": Action("R&eplace…", "Ctrl+Alt+F" if IS_MAC else "Ctrl+H", lambda w: w.finder.begin(replacing=True)),
    **{kind: _kind(kind, number) for number, kind in enumerate(KINDS, 1)},
    "tidy": Action("&Tidy the concepts", "Ctrl+T", lambda w: w.proposals.tidy(), "concepts"),
    "fewer_links": Action("&Hide weaker links", "Ctrl+;", lambda w: w.detail.step_strength(1), "concepts"),
    "more_links": Action("Show &weaker links", "Ctrl+'", lambda w: w.detail.step_strength(-1), "concepts"),
    "new_concepts": Action(
        "New &concept map", "Ctrl+Shift+N", lambda w: w.opening.new(PLAIN_GRAPH, w.canvas.typing.rename), "nothing"
    ),
    "next_sheet": Action("Ne&xt sheet", "Ctrl+PgDown", lambda w: sheets.step(w.session, 1), "sheets"),
    "previous_sheet": Action("Pre&vious sheet", "Ctrl+PgUp", lambda w: sheets.step(w.session, -1), "sheets"),
    "rename_sheet": Action("Re&name the sheet…", "", lambda w: sheets.rename(w.session, w.dialogs), "sheets"),
    "delete_sheet": Action("&Delete the sheet", "", lambda w: sheets.delete(w.session), "sheets"),
    "more": Action("&More detail", "Ctrl+] Ctrl+.", lambda w: w.detail.step(1), "document"),
    "less": Action("&Less detail", "Ctrl+[ Ctrl+,", lambda w: w.detail.step(-1), "document"),
    "expand": Action("&Expand this branch", "Ctrl+Shift+E", lambda w: w.proposals.expand(), "document"),
    "regrow": Action("&Regrow from here", "Ctrl+Shift+R", lambda w: w.proposals.regrow(), "drafted tree"),
    "to_note": Action("&Note", "F4", lambda w: w.docks["note"].visit()),
    "to_source": Action("Go to the s&ource", "F7", lambda w: w.docks["source"].visit(), "document"),
    "to_suggestions": Action("Go to the s&uggestions", "F8", lambda w: w.docks["suggestions"].visit(), "document"),
    "source": _pane("&Source", "source", "document"),
    "suggestions": _pane("S&uggestions", "suggestions", "document"),
    "note": _pane("&Note", "note", "map"),
    **{name: _layout(title, name) for name, title in LAYOUTS.items()},
    "outline": Action(
        "&Outline",
        "F9",
        lambda w: w.canvas.set_outline(not w.canvas.shapes.outline),
        "tree",
        lambda w: w.canvas.shapes.outline,
    ),
    "focus": Action("Focus on this b&ranch", "F6", lambda w: w.session.focus_on(w.session.selected), "tree branch"),
    "unfocus": Action("Show the &whole map", "Shift+F6", lambda w: w.session.focus_on(None), "focus"),
    "zoom_in": Action("Zoom &in", "Ctrl++ Ctrl+=", lambda w: w.canvas.zoom_by(ZOOM_STEP)),
    "zoom_out": Action("&Zoom out", "Ctrl+-", lambda w: w.canvas.zoom_by(1 / ZOOM_STEP)),
    "fit": Action("&Fit", "Ctrl+0", lambda w: w.canvas.fit()),
    "light": _theme("&Light", "light"),
    "dark": _theme("&Dark", "dark"),
    "print": _theme("&Print", "print"),
    "shortcuts": Action("&Keys and mouse", "F1", lambda w: w.show_shortcuts(), "nothing"),
}
# Their keys mean other things in a pane or a text box, so they work only while the map has the focus.
OF_THE_MAP = {
    "cut": Action("Cu&t", "Ctrl+X", lambda w: clipboard.cut(w.session), "branch"),
    "copy": Action("&Copy", "Ctrl+C", lambda w: clipboard.copy(w.session), "node"),
    "delete": Action("&Delete", "Del Backspace", lambda w: structure.delete(w.session), "removable"),
    "all": Action(
        "Select &all", "Ctrl+A", lambda w: w.session.select(*(s.node.id for s in w.canvas.shapes), w.session.selected)
    ),
    "home": Action("&Go to the centre", "Home", lambda w: w.session.select(w.session.top)),
    "child": Action("Add &child", "Tab Ins", lambda w: w.canvas.typing.add_child()),
    "sibling": Action("Add &sibling", "Return Enter", lambda w: w.canvas.typing.add_sibling()),
    "before": Action(
        "Add sibling &before", "Shift+Return", lambda w: w.canvas.typing.add_sibling(before=True), "tree branch"
    ),
    "parent": Action("Add &parent", "Ctrl+Return", lambda w: w.canvas.typing.add_parent(), "tree branch"),
    "floating": Action("Add floating &topic", "Ctrl+Shift+Return", lambda w: w.canvas.typing.add_floating(), "open"),
    "rename": Action("&Rename", "F2", lambda w: w.canvas.typing.rename()),
    "lengthen": Action(
        "Show the w&hole sentence",
        "Ctrl+D",
        lambda w: w.session.apply("Whole sentence", edits.toggle_sentences(w.session.map, w.session.selection)),
        "fact",
        lambda w: (
            w.session.node.role == "fact" and any(c.text == w.session.node.text for c in w.session.node.citations)
        ),
    ),
    "up": _shift("Move &up", "Up", 0, -1),
    "down": _shift("Move &down", "Down", 0, 1),
    "left": _shift("Move &left", "Left", -1, 0),
    "right": _shift("Move &right", "Right", 1, 0),
    "promote": Action("&Promote", "Shift+Backtab Shift+Tab", lambda w: structure.promote(w.session), "tree branch"),
    "fold": Action("&Fold or unfold", "Space", lambda w: structure.toggle_fold(w.session), "children"),
    **{f"level{level}": _level(level) for level in range(1, 5)},
    "unfold": Action("Show &all levels", "Alt+0", lambda w: structure.fold_to(w.session, None), "tree"),
    "centre": Action("&Make centre", "Ctrl+R", lambda w: structure.make_centre(w.session), "off centre"),
    "merge": Action(
        "Mer&ge the concepts",
        "Ctrl+Shift+M" if IS_MAC else "Ctrl+M",
        lambda w: structure.merge(w.session),
        "several concepts",
    ),
    "pin": Action(
        "P&in",
        "Ctrl+Shift+P",
        lambda w: structure.toggle_pin(w.session),
        "concept",
        lambda w: w.session.map.is_graph and w.session.node.pinned,
    ),
    "link": Action("&Link to another node", "Ctrl+L", lambda w: w.canvas.begin_link(), "node"),
    "next_link": Action("Select its ne&xt link", "Ctrl+Shift+L", lambda w: formatting.next_link(w.session), "links"),
    "reverse": Action("Re&verse the link", "Ctrl+Shift+X", lambda w: formatting.reverse_link(w.session), "link"),
    "url": Action("&Web link…", "Ctrl+K", lambda w: formatting.ask_url(w.session, w.dialogs), "node"),
    "open_url": Action("&Open the web link", "Ctrl+Shift+K", lambda w: formatting.open_url(w.session.node.url), "url"),
    "picture": Action("&Picture…", "Ctrl+Shift+I", lambda w: formatting.choose_picture(w.session, w.dialogs), "node"),
    "no_picture": Action(
        "&Remove the picture",
        "",
        lambda w: formatting.set_picture(w.session, list(w.session.selection), None),
        "picture",
    ),
    "bold": _emphasis("&Bold", "Ctrl+B", "bold"),
    "italic": _emphasis("&Italic", "Ctrl+I", "italic"),
    "struck": _emphasis("&Struck through", "Ctrl+Shift+T", "struck"),
    **{f"colour{n}": _colour(text, "colour", colour) for n, (text, colour) in enumerate(COLOURS.items())},
    "colour_other": _other_colour("&Other…", "colour"),
    "colour_none": _colour("&Automatic", "colour", ""),
    **{f"fill{n}": _colour(text, "fill", colour) for n, (text, colour) in enumerate(HIGHLIGHTS.items())},
    "fill_other": _other_colour("&Other…", "fill"),
    "fill_none": _colour("&None", "fill", ""),
    "ink": _other_colour("&Text colour…", "ink"),
    **{f"icon_{name}": _icon(name) for name in ICONS},
    "plain": Action("C&lear formatting", "", lambda w: formatting.clear(w.session), "node"),
}
ACTIONS = OF_THE_WINDOW | OF_THE_MAP


def state(w: Context) -> dict[str, bool]:
    session, node, is_graph = w.session, w.session.node, w.session.map.is_graph
    is_branch, has_document = session.selected != session.top and not session.link, bool(session.map.documents)
    return {
        "nothing": True,
        "map": session.is_open,
        "node": session.is_open and not session.link,
        "document": has_document,
        "fact": node.role == "fact" and bool(node.citations) and not session.link,
        "parts": w.opening.choose_part is not None,
        "past": session.history.canUndo(),
        "future": session.history.canRedo(),
        "branch": is_branch,
        "off centre": session.selected != session.map.root,
        "removable": is_branch or session.link is not None or len(session.selection) > 1,
        "children": is_branch and bool(node.children),
        "tree": session.is_open and not is_graph,
        "tree branch": is_branch and not is_graph,
        "drafted tree": has_document and not is_graph,
        "concepts": is_graph,
        "concept": is_graph and is_branch,
        "several concepts": is_graph and len(session.selection) > 1 and session.top not in session.selection,
        "sheets": len(session.workbook.sheets) > 1,
        "focus": session.focus is not None,
        "open": session.is_open and not session.focus and not w.canvas.shapes.outline,
        "links": bool(session.map.links),
        "link": session.link is not None,
        "url": bool(node.url),
        "picture": node.picture is not None,
    }
