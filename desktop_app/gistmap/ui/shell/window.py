"""The main window. It makes the parts, arranges them and connects their signals."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFileOpenEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from gistmap.drawing import pictures
from gistmap.engines import Options
from gistmap.ui.canvas.view import Canvas
from gistmap.ui.commands.opening import OpenCommands
from gistmap.ui.commands.proposals import ProposalCommands
from gistmap.ui.commands.recovery import Recovery
from gistmap.ui.commands.saving import SaveCommands
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.jobs import EXPORT, SAVE, Jobs
from gistmap.ui.panes.find import Find
from gistmap.ui.panes.note import Note
from gistmap.ui.recent import Recent
from gistmap.ui.session import Session
from gistmap.ui.shell.actions import Context
from gistmap.ui.shell.appearance import Appearance
from gistmap.ui.shell.detail import Detail
from gistmap.ui.shell.docks import Dock
from gistmap.ui.shell.menus import Menus
from gistmap.ui.shell.notice import FocusBar, Notice
from gistmap.ui.shell.sheet_tabs import SheetTabs
from gistmap.ui.shell.shortcuts import Shortcuts
from gistmap.ui.shell.status import Status
from gistmap.ui.shell.welcome import Welcome

if TYPE_CHECKING:
    from gistmap.ui.panes.source import SourcePane
    from gistmap.ui.panes.suggestions import Suggestions


class Window(QMainWindow):
    def __init__(self, options: Options, folder: Path) -> None:
        """The person's settings and the copies of unsaved work are kept in `folder`."""
        super().__init__()
        self._may_close = False
        self.settings = settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat, self)
        self.recent = Recent(settings)
        self.session, self.jobs = session, jobs = Session(options, self), Jobs(self)
        self.dialogs = dialogs = Dialogs(self, next((path.parent for path in self.recent.paths()), Path()))
        self.saving = SaveCommands(session, jobs, dialogs)
        self.opening = OpenCommands(session, jobs, dialogs, self.saving, self.recent)
        self.proposals = ProposalCommands(session, jobs, dialogs)
        self.canvas = canvas = Canvas(session)
        self.recovery = Recovery(session, jobs, dialogs, folder / "recovery", lambda: canvas.typing.draft)
        self.appearance = Appearance(settings, self)
        self.status, self.notice, self.sheets = Status(session, jobs), Notice(), SheetTabs(session)
        self.detail, self.finder, self.note = Detail(session, jobs, self.proposals), Find(canvas), Note(session)
        self.docks = {
            "source": Dock("Source", lambda: self.source, session, settings, canvas, needs_document=True),
            "suggestions": Dock(
                "Suggestions", lambda: self.suggestions, session, settings, canvas, needs_document=True
            ),
            "note": Dock("Note", lambda: self.note, session, settings, canvas, needs_document=False),
        }
        self._context = Context(
            *(session, jobs, dialogs, settings, self.saving, self.opening, self.proposals),
            *(self, canvas, self.finder, self.detail, self.docks, self.appearance),
            show_shortcuts=lambda: (self.findChild(Shortcuts) or Shortcuts(self)).show(),
        )
        self.toolbar = self.addToolBar("Tools")
        self.menus = Menus(self._context, self.menuBar(), self.toolbar, self.recent)
        self.commands = self.menus.actions
        self.welcome = Welcome(self.commands, self.recent, self.opening)
        self._arrange()
        self._connect()
        self.appearance.apply()
        self.refresh()

    @cached_property
    def source(self) -> "SourcePane":
        from gistmap.ui.panes.source import SourcePane

        pane = SourcePane(self.session, self.jobs, self.appearance.theme)
        self.appearance.changed.connect(pane.set_theme)
        return pane

    @cached_property
    def suggestions(self) -> "Suggestions":
        from gistmap.ui.panes.suggestions import Suggestions

        pane = Suggestions(self.session, self.jobs, self.commands["expand"])
        pane.list.itemClicked.connect(lambda: self.canvas.setFocus())
        return pane

    def _arrange(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.canvas)
        self._focus_bar = FocusBar(self.session, self.commands["unfocus"])
        middle = QWidget()
        column = QVBoxLayout(middle)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for widget in (self.notice, self._focus_bar, self._pages, self.sheets, self.finder):
            column.addWidget(widget, widget is self._pages)
        self.setCentralWidget(middle)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowTitle("gistmap[*]")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # Qt's own would offer to hide the toolbar.
        self.toolbar.setObjectName("Tools")
        self.toolbar.setMovable(False)
        self.toolbar.setStyleSheet("QToolButton { padding: 5px 9px }")
        self.resize(self.screen().availableSize() * 0.92)
        source, suggestions, note = self.docks.values()
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, source)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, suggestions)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, note)
        self.resizeDocks([source, suggestions], [self.width() // 4, self.width() // 7], Qt.Orientation.Horizontal)
        self.resizeDocks([suggestions, note], [self.height() * 2 // 3, self.height() // 4], Qt.Orientation.Vertical)
        self.restoreGeometry(cast(QByteArray, self.settings.value("window/geometry", QByteArray())))
        self.restoreState(cast(QByteArray, self.settings.value("window/panes", QByteArray())))

    def _connect(self) -> None:
        session, canvas = self.session, self.canvas
        for signal in (
            session.selection_changed,
            session.history.indexChanged,
            session.history.cleanChanged,
            session.saved,
            self.jobs.changed,
            self.menus.ran,
            *(d.wish_changed for d in self.docks.values()),
        ):
            signal.connect(self.refresh)
        for signal in (session.failed, self.jobs.failed):
            signal.connect(self.dialogs.tell)
        for signal in (session.opened, session.saved):
            signal.connect(lambda: self.recent.add(session.path, is_map=True) if session.path else None)
        session.opened.connect(self._show_map)
        session.noticed.connect(self.notice.say)
        session.hinted.connect(lambda text: self.status.showMessage(text, 5000))
        self.jobs.noticed.connect(self._warn)
        self.appearance.changed.connect(canvas.set_theme)
        self.sheets.tabBarDoubleClicked.connect(lambda: self.commands["rename_sheet"].trigger())
        canvas.hinted.connect(self.status.showMessage)
        canvas.typing.typed.connect(self.recovery.schedule)
        canvas.typing.box.passed_on.connect(lambda name: self.commands[name].trigger())
        canvas.menu_asked.connect(self.menus.pop_up)
        canvas.mark_clicked.connect(
            lambda mark: self.commands["to_note" if mark == pictures.NOTE else "open_url"].trigger()
        )

    def _show_map(self) -> None:
        self._pages.setCurrentWidget(self.canvas)
        self.finder.hide()
        self.canvas.frame()
        self.canvas.setFocus()

    def _warn(self, message: str) -> None:
        self.notice.say([message])

    def refresh(self) -> None:
        for part in (self.menus, self.detail, self.sheets, self._focus_bar, self.status, *self.docks.values()):
            cast(Any, part).refresh()
        if self.session.is_open:
            self.setWindowTitle(f"{self.session.name.replace('[*]', '[*][*]')}[*] – gistmap")
            self.setWindowModified(self.session.is_modified)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """macOS hands over a double-clicked file as an event of the application, and not as an argument."""
        if isinstance(event, QFileOpenEvent):
            self.opening.open_files([Path(event.file())])
        return isinstance(event, QFileOpenEvent)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self.opening.open_data(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would make the other program delete its text.
            event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        """The window closes once its files are written, which may be after this event has been refused."""

        def agree() -> None:
            if self.jobs.is_busy(EXPORT):  # It began while the map was being saved.
                self.jobs.after((EXPORT,), self.close)
                return
            self._may_close = True
            if not is_asking:
                self.close()

        is_asking = True
        if not self._may_close:
            self.jobs.after((SAVE, EXPORT), lambda: self.saving.confirm_discard(agree))
        is_asking = False
        event.setAccepted(self._may_close)
        if self._may_close:
            self.settings.setValue("window/geometry", self.saveGeometry())
            self.settings.setValue("window/panes", self.saveState())
            self.settings.sync()
            for timer in self.findChildren(QTimer):
                timer.stop()
            self.jobs.shut_down()
            self.recovery.close()
            self.session.history.blockSignals(True)  # It signals as it is destroyed, when the window is half gone.
