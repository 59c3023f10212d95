"""Where each action is offered: the menus, the toolbar and the menus under the pointer."""

from PySide6.QtCore import QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QAction, QColor, QContextMenuEvent, QIcon, QKeySequence, QPixmap
from PySide6.QtWidgets import QMenu, QMenuBar, QToolBar

from gistmap.core.files.icons import icon_path
from gistmap.core.kinds import KINDS
from gistmap.core.mindmap import LAYOUTS
from gistmap.ui.canvas import hit_testing
from gistmap.ui.recent import Recent
from gistmap.ui.shell.actions import ACTIONS, OF_THE_MAP, Action, Context, state


def _all(prefix: str) -> str:
    return " ".join(name for name in ACTIONS if name.startswith(prefix))


# A name that starts with ">" is a submenu.
SUBMENUS = {
    ">recent": ("Open &recent", ""),
    ">move": ("M&ove", "up down left right | promote"),
    ">levels": ("L&evels", _all("level") + " unfold"),
    ">colour": ("&Colour", _all("colour")),
    ">fill": ("&Highlight", _all("fill")),
    ">icon": ("Ic&on", _all("icon_")),
    ">theme": ("T&heme", "light dark print"),
    ">sheets": ("&Sheets", "next_sheet previous_sheet | rename_sheet delete_sheet"),
    ">panes": ("&Panes", "source suggestions note"),
    ">insert": ("&Insert", "to_note url picture link"),
    ">format": ("F&ormat", "bold italic struck | >colour >fill ink | plain"),
}
MENUS = {
    "&File": "new new_concepts open >recent open_outline map_pasted sample | part attach | "
    "save save_as export print_map | addon | quit",
    "&Edit": "undo redo | cut copy paste delete | all home | find find_next find_previous replace",
    "&Node": "child sibling before parent floating | rename lengthen >move | fold >levels | merge pin | centre",
    "&Insert": "to_note >icon | picture no_picture | url open_url | link next_link reverse",
    "F&ormat": SUBMENUS[">format"][1],
    "&Draft": f"{' '.join(KINDS)} | more less | expand regrow | tidy fewer_links more_links | to_source to_suggestions",
    "&Class": "present quiz | worksheet handout slides cards share | course",
    "&View": f"{' '.join(LAYOUTS)} outline | focus unfocus | zoom_in zoom_out fit | >sheets >panes >theme",
    "&Help": "shortcuts",
}
TOOLBAR = f"open save export | undo redo | {' '.join(KINDS)} | detail | outline fit find | present quiz"
ON_A_NODE = (
    "child sibling rename lengthen | cut copy paste delete | >insert >icon >format | fold focus | centre regrow expand"
)
ON_A_CONCEPT = "child link rename | cut copy paste delete | >insert >icon >format | merge pin | centre expand"
AMONG_CONCEPTS = "floating paste | tidy fit"
ON_A_LINK = "rename reverse delete"
ON_THE_PAPER = f"floating paste | >levels unfocus fit | {' '.join(LAYOUTS)} outline"


class Menus(QObject):
    ran = Signal()

    def __init__(self, context: Context, bar: QMenuBar, toolbar: QToolBar, recent: Recent) -> None:
        super().__init__(context.parent)
        self._context, self._recent = context, recent
        self.actions = {name: self._create(action) for name, action in ACTIONS.items()}
        for name in OF_THE_MAP:
            self.actions[name].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            context.canvas.addAction(self.actions[name])
        self.submenus = {name: QMenu(title, context.parent) for name, (title, _) in SUBMENUS.items()}
        for name, (_, names) in SUBMENUS.items():
            self._fill(self.submenus[name], names)
        self.submenus[">recent"].aboutToShow.connect(self._list_recent)
        for title, names in MENUS.items():
            self._fill(bar.addMenu(title), names)
        self._fill(toolbar, TOOLBAR)
        self._under_pointer = QMenu(context.parent)

    def refresh(self) -> None:
        holds = state(self._context)
        for name, action in ACTIONS.items():
            self.actions[name].setEnabled(holds[action.needs])
            if action.checked:
                self.actions[name].setChecked(action.checked(self._context))

    def pop_up(self, event: QContextMenuEvent) -> None:
        canvas, menu = self._context.canvas, self._under_pointer
        is_keyed = event.reason() == QContextMenuEvent.Reason.Keyboard
        at: QPoint = canvas.selected_area().center() if is_keyed else event.pos()
        on_node = is_keyed or hit_testing.node_at(canvas.shapes, canvas.to_plane(QPointF(at)))
        on_link = canvas.session.link and (is_keyed or hit_testing.link_at(canvas.shapes, canvas.to_plane(QPointF(at))))
        menu.clear()
        at_node, elsewhere = (
            (ON_A_CONCEPT, AMONG_CONCEPTS) if canvas.session.map.is_graph else (ON_A_NODE, ON_THE_PAPER)
        )
        self._fill(menu, ON_A_LINK if on_link else at_node if on_node else elsewhere)
        menu.popup(canvas.mapToGlobal(at))

    def _create(self, action: Action) -> QAction:
        def run() -> None:
            self._context.session.finish_typing()
            if state(self._context)[action.needs]:  # Ending the typing may have changed what is selected.
                with self._context.session.reporting():
                    action.run(self._context)
            self.ran.emit()

        created = QAction(action.text, self._context.parent, checkable=action.checked is not None)
        created.setShortcuts([QKeySequence(keys) for keys in action.keys.split()])
        created.setIconText(action.text.replace("&", "").rstrip("…"))
        if action.keys:
            keys = created.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            created.setToolTip(f"{created.iconText()} ({keys})")
        if action.picture.startswith("#"):
            swatch = QPixmap(16, 16)
            swatch.fill(QColor(action.picture))
            created.setIcon(QIcon(swatch))
        elif action.picture:
            created.setIcon(QIcon(icon_path(action.picture)))
        created.triggered.connect(run)
        return created

    def _fill(self, holder: QMenu | QToolBar, names: str) -> None:
        for name in names.split():
            if name == "|":
                holder.addSeparator()
            elif name == "detail" and isinstance(holder, QToolBar):
                holder.addWidget(self._context.detail)
            else:
                holder.addAction(self.submenus[name].menuAction() if name in SUBMENUS else self.actions[name])

    def _list_recent(self) -> None:
        menu = self.submenus[">recent"]
        menu.clear()
        for path in self._recent.paths():
            text = f"{path.name} – {path.parent.name}".replace("&", "&&").replace("\t", " ")
            menu.addAction(text).triggered.connect(lambda _=False, path=path: self._context.opening.open_files([path]))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)
