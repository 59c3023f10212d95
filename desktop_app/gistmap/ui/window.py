"""The main window."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from gistmap import formats
from gistmap.core.errors import GistmapError
from gistmap.core.mindmap import MindMap
from gistmap.engines import Options
from gistmap.ui import actions, dialogs
from gistmap.ui.background import Background
from gistmap.ui.canvas import Canvas
from gistmap.ui.drafting import Drafting
from gistmap.ui.editor import Editor
from gistmap.ui.filing import Filing, Stamp
from gistmap.ui.notice import Notice
from gistmap.ui.recovery import Recovery
from gistmap.ui.status import Status
from gistmap.ui.welcome import Welcome


class Window(QMainWindow):
    def __init__(self, options: Options, recovery_folder: Path) -> None:
        super().__init__()
        self.has_map = False
        self.editor: Editor = Editor(self)
        self.background = Background(self)
        self.drafting: Drafting = Drafting(self, options)
        self.filing: Filing = Filing(self)
        self.recovery = Recovery(self.editor, recovery_folder)
        self.canvas: Canvas = Canvas(self.editor)
        self.status = Status(self.background)
        self.commands = actions.install(self)
        self._pages = QStackedWidget()
        self._pages.addWidget(Welcome(self.commands))
        self._pages.addWidget(self.canvas)
        self.notice = Notice()
        middle = QWidget()
        column = QVBoxLayout(middle)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.notice)
        column.addWidget(self._pages, 1)
        self.setCentralWidget(middle)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowTitle("gistmap[*]")
        self.resize(self.screen().availableSize() * 0.9)
        self.recovery.failed.connect(lambda message: self.notice.say([message]))
        self.background.failed.connect(self._report)
        self.background.busy_changed.connect(self.refresh)
        self.editor.selection_changed.connect(self.refresh)
        self.editor.history.canUndoChanged.connect(self.refresh)
        self.editor.history.canRedoChanged.connect(self.refresh)
        self.editor.history.cleanChanged.connect(self.refresh)
        self.refresh()

    def present(self, proposal: MindMap, path: Path | None = None, stamp: Stamp = None) -> None:
        """Show a new map, and say which file it is kept in."""
        self.has_map = True
        self.filing.adopt(path, stamp)
        self._pages.setCurrentWidget(self.canvas)
        self.notice.say(proposal.notices)
        self.editor.start(proposal)
        self.canvas.fit()
        self.canvas.setFocus()

    def take(self, data: QMimeData) -> bool:
        """Open what was dropped or pasted, if it is files or text."""
        if paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
            self.drafting.open_files(paths)
        elif data.text().strip():
            self.drafting.open_text(data.text())
        else:
            return False
        return True

    def offer_recovery(self) -> bool:
        """Whether the person took back a map that was open at a crash."""
        for path in self.recovery.abandoned():
            try:
                mindmap = formats.load(path)
            except GistmapError as error:
                self._report(error)
                continue
            answer = dialogs.ask_about_recovery(self, mindmap.nodes[mindmap.root].text)
            if answer == dialogs.Button.Open:
                self.present(mindmap)
                self.editor.history.resetClean()
                if self.recovery.keep():
                    path.unlink()
                return True
            if answer == dialogs.Button.Discard:
                path.unlink()
        return False

    def _report(self, error: Exception) -> None:
        dialogs.tell(self, error)

    def refresh(self) -> None:
        actions.enable(self, self.commands)
        if self.has_map:
            self.setWindowTitle(f"{self.filing.name.replace('[*]', '[*][*]')}[*] – gistmap")
            self.setWindowModified(not self.editor.history.isClean())
            count = len(self.editor.map.nodes)
            self.status.summary.setText(
                " · ".join(filter(None, (f"{count} node{'s' * (count != 1)}", self.drafting.device)))
            )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self.take(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would make the other program delete its text.
            event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.filing.may_discard():
            self.background.shut_down()
            self.recovery.close()
            self.editor.history.blockSignals(True)  # It signals as it is destroyed, when the window is half gone.
        else:
            event.ignore()
