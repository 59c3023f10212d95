"""The main window."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QMimeData, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from gistmap.core.mindmap import MindMap
from gistmap.drawing import pictures
from gistmap.engines import Options
from gistmap.ui import appearance, clipboard, dialogs
from gistmap.ui.background import Background
from gistmap.ui.canvas.view import Canvas
from gistmap.ui.detail import Detail
from gistmap.ui.drafting import Drafting
from gistmap.ui.filing import Filing, Stamp
from gistmap.ui.menus import Menus
from gistmap.ui.notice import FocusBar, Notice
from gistmap.ui.panes.docks import Dock
from gistmap.ui.panes.find import Find
from gistmap.ui.panes.note import Note
from gistmap.ui.proposing import Proposing
from gistmap.ui.recent import Recent
from gistmap.ui.recovery import Recovery
from gistmap.ui.session import Session
from gistmap.ui.sheet_tabs import Sheets
from gistmap.ui.shortcuts import Shortcuts
from gistmap.ui.status import Status
from gistmap.ui.welcome import Welcome

if TYPE_CHECKING:
    from gistmap.ui.panes.source import Source
    from gistmap.ui.panes.suggestions import Suggestions


class Window(QMainWindow):
    def __init__(self, options: Options, folder: Path) -> None:
        """The person's settings and the copies of unsaved work are kept in `folder`."""
        super().__init__()
        self.has_map = False
        self.settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat, self)
        self.recent = Recent(self.settings)
        self.session: Session = Session(self)
        self.background = Background(self)
        self.drafting: Drafting = Drafting(self, options)
        self.proposing: Proposing = Proposing(self, options)
        self.filing: Filing = Filing(self)
        self.canvas: Canvas = Canvas(self.session)
        self.recovery: Recovery = Recovery(self, folder / "recovery")
        self.status = Status(self.background)
        self.detail: Detail = Detail(self)
        self.toolbar = self.addToolBar("Tools")
        self.menus: Menus = Menus(self)
        self.commands = self.menus.actions
        self.welcome = Welcome(self)
        self.notice = Notice()
        self.finder: Find = Find(self.canvas)
        self.sheets: Sheets = Sheets(self)
        self.note = Note(self.session)
        self.docks: dict[str, Dock] = {
            "source": Dock(self, "Source", lambda: self.source, needs_document=True),
            "suggestions": Dock(self, "Suggestions", lambda: self.suggestions, needs_document=True),
            "note": Dock(self, "Note", lambda: self.note, needs_document=False),
        }
        self._arrange()
        self._connect()
        appearance.dress(self)
        self.refresh()

    @cached_property
    def source(self) -> "Source":
        from gistmap.ui.panes.source import Source

        return Source(self)

    @cached_property
    def suggestions(self) -> "Suggestions":
        from gistmap.ui.panes.suggestions import Suggestions

        pane = Suggestions(self)
        pane.expand.setDefaultAction(self.commands["expand"])
        pane.worker.noticed.connect(self._warn)
        return pane

    def _arrange(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.canvas)
        self._focus_bar = FocusBar(self.commands["unfocus"])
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
        self.recovery.failed.connect(self._warn)
        self.background.noticed.connect(self._warn)
        self.background.failed.connect(self._report)
        self.background.busy_changed.connect(self.refresh)
        self.session.selection_changed.connect(self.refresh)
        self.session.history.indexChanged.connect(self.refresh)
        self.session.history.cleanChanged.connect(self.refresh)
        self.canvas.hinted.connect(self.status.showMessage)
        self.canvas.typing.box.passed_on.connect(lambda name: self.commands[name].trigger())
        self.canvas.menu_asked.connect(self.menus.pop_up)
        self.canvas.mark_clicked.connect(self._follow_mark)

    def present(self, proposal: MindMap, path: Path | None = None, stamp: Stamp = None) -> None:
        """Show a new map, and say which file it is kept in."""
        self.canvas.typing.finish(keep=False)  # It was begun in the map that is leaving.
        self.has_map = True
        self.proposing.keeps_size = path is not None
        self.filing.adopt(path, stamp)
        self._pages.setCurrentWidget(self.canvas)
        self.finder.hide()
        self.notice.say(proposal.notices)
        self.session.start(proposal)
        self.canvas.frame()
        self.canvas.setFocus()

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        if self.has_map and data is not None and clipboard.is_for_a_node(data):
            clipboard.insert(self.session, data, self.session.selected)
        else:
            self.drafting.paste()

    def take(self, data: QMimeData) -> bool:
        """Open what was dropped or pasted, if it is files or text."""
        if paths := clipboard.local_files(data):
            self.drafting.open_files(paths)
        elif data.text().strip():
            self.drafting.open_text(data.text())
        else:
            return False
        return True

    def show_shortcuts(self) -> None:
        (self.findChild(Shortcuts) or Shortcuts(self)).show()

    def _follow_mark(self, name: str) -> None:
        self.commands["to_note" if name == pictures.NOTE else "open_url"].trigger()

    def _warn(self, message: str) -> None:
        self.notice.say([message])

    def _report(self, error: Exception) -> None:
        dialogs.tell(self, error)

    def refresh(self) -> None:
        self.menus.refresh()
        self.detail.refresh()
        self.sheets.refresh()
        self._focus_bar.refresh(self.session)
        for dock in self.docks.values():
            dock.refresh()
        if self.has_map:
            self.setWindowTitle(f"{self.filing.name.replace('[*]', '[*][*]')}[*] – gistmap")
            self.setWindowModified(self.session.is_modified)
            self.status.describe(self.session.map, self.proposing.device)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self.take(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would make the other program delete its text.
            event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.filing.may_discard():
            event.ignore()
            return
        self.settings.setValue("window/geometry", self.saveGeometry())
        self.settings.setValue("window/panes", self.saveState())
        self.settings.sync()
        for timer in self.findChildren(QTimer):
            timer.stop()
        for worker in self.findChildren(Background):
            worker.shut_down()
        self.recovery.close()
        self.session.history.blockSignals(True)  # It signals as it is destroyed, when the window is half gone.
