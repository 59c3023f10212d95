"""One table of actions, which feeds the menus, the toolbar, the shortcuts and their sheet."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gistmap.core.branches import COLOURS
from gistmap.core.mindmap import ICONS, LAYOUTS
from gistmap.ui import appearance, arranging, clipboard, decorating, teaching
from gistmap.ui.decorating import HIGHLIGHTS

if TYPE_CHECKING:
    from gistmap.ui.window import Window

ZOOM_STEP = 1.25
IS_MAC = sys.platform == "darwin"  # There Ctrl means Cmd, and the system takes Cmd+H to hide and Cmd+M to minimise.


@dataclass(frozen=True)
class Action:
    text: str
    keys: str  # With spaces between.
    run: Callable[["Window"], object]
    needs: str = "map"  # A key of `state`.
    checked: Callable[["Window"], bool] | None = None
    picture: str = ""  # A colour or an icon to show beside it.


def _shift(text: str, arrow: str, across: int, down: int) -> Action:
    return Action(text, f"Ctrl+{arrow} Alt+{arrow}", lambda w: w.canvas.shift(across, down), "branch")


def _level(level: int) -> Action:
    return Action(
        f"Show &{level} level{'s' * (level > 1)}", f"Alt+{level}", lambda w: arranging.fold_to(w.session, level), "tree"
    )


def _emphasis(text: str, keys: str, kind: str) -> Action:
    return Action(
        text,
        keys,
        lambda w: decorating.toggle_emphasis(w.session, kind),
        "node",
        lambda w: getattr(w.session.node.style, kind),
    )


def _colour(text: str, field: str, colour: str) -> Action:
    return Action(text, "", lambda w: decorating.restyle(w.session, field, colour), "node", picture=colour)


def _other_colour(text: str, field: str) -> Action:
    return Action(text, "", lambda w: decorating.choose_colour(w, w.session, field), "node")


def _icon(name: str) -> Action:
    text = f"Priority &{name}" if name.isdigit() else name.title()
    return Action(text, "", lambda w: decorating.toggle_icon(w.session, name), "node", picture=name)


def _kind(text: str, keys: str, kind: str) -> Action:
    return Action(text, keys, lambda w: w.proposing.switch(kind), "drafted", lambda w: w.session.map.kind == kind)


def _layout(text: str, name: str) -> Action:
    def run(window: "Window") -> None:
        arranging.set_layout(window.session, name)
        window.canvas.set_outline(False)

    return Action(text, "", run, "tree", lambda w: w.session.map.layout == name and not w.canvas.shapes.outline)


def _theme(text: str, name: str) -> Action:
    return Action(text, "", lambda w: appearance.choose(w, name), "nothing", lambda w: appearance.theme_name(w) == name)


def _pane(text: str, name: str, needs: str) -> Action:
    return Action(
        text, "", lambda w: w.docks[name].want(not w.docks[name].wanted), needs, lambda w: w.docks[name].wanted
    )


# Their keys work anywhere in the window.
OF_THE_WINDOW = {
    "new": Action("&New map", "Ctrl+N", lambda w: w.filing.new(), "nothing"),
    "open": Action("&Open…", "Ctrl+O", lambda w: w.drafting.choose_files(), "nothing"),
    "open_outline": Action("Open &Markdown as an outline…", "", lambda w: w.drafting.choose_outline(), "nothing"),
    "attach": Action("Attach a &document…", "Ctrl+Shift+O", lambda w: w.drafting.choose_attachment()),
    "addon": Action("Write the &Freeplane add-on…", "", lambda w: w.filing.export_addon(), "nothing"),
    "map_pasted": Action("Map pasted &text", "Ctrl+Shift+V", lambda w: w.drafting.paste(), "nothing"),
    "sample": Action("Tr&y a sample", "", lambda w: w.drafting.open_sample(), "nothing"),
    "part": Action("Choose a p&art…", "", lambda w: w.drafting.choose_part(), "parts"),
    "save": Action("&Save", "Ctrl+S", lambda w: w.filing.save()),
    "save_as": Action("Sa&ve as…", "Ctrl+Shift+S", lambda w: w.filing.save_as()),
    "export": Action("&Export…", "Ctrl+E", lambda w: w.filing.export()),
    "print_map": Action("&Print…", "Ctrl+P", teaching.print_map),
    "worksheet": Action("&Worksheet…", "Ctrl+Shift+W", teaching.make_worksheet),
    "handout": Action("&Handout for Word…", "", lambda w: w.filing.export(".docx")),
    "slides": Action("&Slides for PowerPoint…", "", lambda w: w.filing.export(".pptx")),
    "cards": Action("&Flash cards for Anki…", "", lambda w: w.filing.export(".apkg")),
    "share": Action("P&age to share…", "", lambda w: w.filing.export(".html")),
    "quiz": Action("&Quiz", "Ctrl+U", teaching.quiz),
    "present": Action("&Present", "F5", teaching.present),
    "course": Action("&Map a whole folder…", "", teaching.map_folder, "nothing"),
    "quit": Action("&Quit", "Ctrl+Q", lambda w: w.close(), "nothing"),
    "undo": Action("&Undo", "Ctrl+Z", lambda w: w.session.history.undo(), "past"),
    "redo": Action("&Redo", "Ctrl+Shift+Z Ctrl+Y", lambda w: w.session.history.redo(), "future"),
    "paste": Action("&Paste", "Ctrl+V", lambda w: w.paste(), "nothing"),
    "find": Action("&Find…", "Ctrl+F", lambda w: w.finder.begin()),
    "find_next": Action("Find &next", "F3", lambda w: w.finder.step(1)),
    "find_previous": Action("Find pre&vious", "Shift+F3", lambda w: w.finder.step(-1)),
    "replace": Action("R&eplace…", "Ctrl+Alt+F" if IS_MAC else "Ctrl+H", lambda w: w.finder.begin(replacing=True)),
    "ksm": _kind("&Key phrases", "Ctrl+1", "ksm"),
    "ssm": _kind("&Sentences", "Ctrl+2", "ssm"),
    "concept": _kind("&Concepts", "Ctrl+3", "concept"),
    "tidy": Action("&Tidy the concepts", "Ctrl+T", lambda w: w.proposing.tidy(), "concepts"),
    "fewer_links": Action("&Hide weaker links", "Ctrl+;", lambda w: w.detail.step_strength(1), "concepts"),
    "more_links": Action("Show &weaker links", "Ctrl+'", lambda w: w.detail.step_strength(-1), "concepts"),
    "new_concepts": Action("New &concept map", "Ctrl+Shift+N", lambda w: w.filing.new("concept"), "nothing"),
    "next_sheet": Action("Ne&xt sheet", "Ctrl+PgDown", lambda w: w.sheets.step(1), "sheets"),
    "previous_sheet": Action("Pre&vious sheet", "Ctrl+PgUp", lambda w: w.sheets.step(-1), "sheets"),
    "rename_sheet": Action("Re&name the sheet…", "", lambda w: w.sheets.rename(), "sheets"),
    "delete_sheet": Action("&Delete the sheet", "", lambda w: w.sheets.remove(), "sheets"),
    "more": Action("&More detail", "Ctrl+] Ctrl+.", lambda w: w.detail.step(1), "drafted"),
    "less": Action("&Less detail", "Ctrl+[ Ctrl+,", lambda w: w.detail.step(-1), "drafted"),
    "expand": Action("&Expand this branch", "Ctrl+Shift+E", lambda w: w.proposing.expand(), "drafted"),
    "regrow": Action("&Regrow from here", "Ctrl+Shift+R", lambda w: w.proposing.regrow(), "drafted tree"),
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
    "delete": Action("&Delete", "Del Backspace", lambda w: arranging.delete(w.session), "removable"),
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
    "up": _shift("Move &up", "Up", 0, -1),
    "down": _shift("Move &down", "Down", 0, 1),
    "left": _shift("Move &left", "Left", -1, 0),
    "right": _shift("Move &right", "Right", 1, 0),
    "promote": Action("&Promote", "Shift+Backtab Shift+Tab", lambda w: arranging.promote(w.session), "tree branch"),
    "fold": Action("&Fold or unfold", "Space", lambda w: arranging.toggle_fold(w.session), "children"),
    **{f"level{level}": _level(level) for level in range(1, 5)},
    "unfold": Action("Show &all levels", "Alt+0", lambda w: arranging.fold_to(w.session, None), "tree"),
    "centre": Action("&Make centre", "Ctrl+R", lambda w: arranging.make_centre(w.session), "off centre"),
    "merge": Action(
        "Mer&ge the concepts",
        "Ctrl+Shift+M" if IS_MAC else "Ctrl+M",
        lambda w: arranging.merge(w.session),
        "several concepts",
    ),
    "pin": Action(
        "P&in",
        "Ctrl+Shift+P",
        lambda w: arranging.toggle_pin(w.session),
        "concept",
        lambda w: w.session.map.is_concept and w.session.node.pinned,
    ),
    "link": Action("&Link to another node", "Ctrl+L", lambda w: w.canvas.begin_link(), "node"),
    "next_link": Action("Select its ne&xt link", "Ctrl+Shift+L", lambda w: decorating.next_link(w.session), "links"),
    "reverse": Action("Re&verse the link", "Ctrl+Shift+X", lambda w: decorating.reverse_link(w.session), "link"),
    "url": Action("&Web link…", "Ctrl+K", lambda w: decorating.ask_url(w, w.session), "node"),
    "open_url": Action("&Open the web link", "Ctrl+Shift+K", lambda w: decorating.open_url(w.session.node.url), "url"),
    "picture": Action(
        "&Picture…", "Ctrl+Shift+I", lambda w: decorating.choose_picture(w, w.session, w.drafting.folder), "node"
    ),
    "no_picture": Action(
        "&Remove the picture",
        "",
        lambda w: decorating.set_picture(w.session, list(w.session.selection), None),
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
    "plain": Action("C&lear formatting", "", lambda w: decorating.clear(w.session), "node"),
}
ACTIONS = OF_THE_WINDOW | OF_THE_MAP


def state(window: "Window") -> dict[str, bool]:
    session, node = window.session, window.session.node
    is_concept = session.map.is_concept
    is_branch = session.selected != session.top and not session.link
    stays = not window.background.is_opening
    return {
        "nothing": True,
        "map": window.has_map,
        "node": window.has_map and not session.link,
        "document": session.map.document is not None,
        "drafted": session.map.document is not None and stays,
        "parts": window.drafting.has_parts,
        "past": session.history.canUndo(),
        "future": session.history.canRedo(),
        "branch": is_branch,
        "off centre": session.selected != session.map.root,
        "removable": is_branch or session.link is not None or len(session.selection) > 1,
        "children": is_branch and bool(node.children),
        "tree": window.has_map and not is_concept,
        "tree branch": is_branch and not is_concept,
        "drafted tree": session.map.document is not None and not is_concept and stays,
        "concepts": is_concept and stays,
        "concept": is_concept and is_branch,
        "several concepts": is_concept and len(session.selection) > 1 and session.top not in session.selection,
        "sheets": bool(session.map.others),
        "focus": session.focus is not None,
        "open": window.has_map and not session.focus and not window.canvas.shapes.outline,
        "links": bool(session.map.links),
        "link": session.link is not None,
        "url": bool(node.url),
        "picture": node.picture is not None,
    }
