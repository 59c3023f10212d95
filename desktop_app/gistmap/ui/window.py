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
from gistmap.ui.notice import Notice
from gistmap.ui.status import Status
from gistmap.ui.welcome import Welcome


class Window(QMainWindow):
    def __init__(self, options: Options) -> None:
        super().__init__()
        self.editor: Editor = Editor(self)
        self.background = Background(self)
        self.drafting: Drafting = Drafting(self, options)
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
        self.background.failed.connect(self._report)
        self.background.busy_changed.connect(self._refresh)
        self.editor.selection_changed.connect(self._refresh)
        self.editor.history.canUndoChanged.connect(self._refresh)
        self.editor.history.canRedoChanged.connect(self._refresh)
        self.editor.history.cleanChanged.connect(self._refresh)
        self._refresh()

    def present(self, proposal: MindMap) -> None:
        """Show the first map of a newly opened document."""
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

    def export(self) -> bool:
        name = Path(self.drafting.document.name).stem if self.drafting.document else "Map"
        path = dialogs.ask_export_path(self, self.drafting.folder / name)
        if path is None:
            return False
        try:
            formats.save(self.editor.map, [path])
        except GistmapError as error:
            self._report(error)
            return False
        self.editor.history.setClean()
        self.status.showMessage(f"Exported to {path}", 5000)
        return True

    def may_discard(self) -> bool:
        self.canvas.typing.finish()
        if self.editor.history.isClean():
            return True
        answer = dialogs.ask_about_edits(self)
        return answer == dialogs.Button.Discard or (answer == dialogs.Button.Save and self.export())

    def _report(self, error: Exception) -> None:
        dialogs.tell(self, error)

    def _refresh(self) -> None:
        actions.enable(self, self.commands)
        if document := self.drafting.document:
            self.setWindowTitle(f"{document.name.replace('[*]', '[*][*]')}[*] – gistmap")
            self.setWindowModified(not self.editor.history.isClean())
            count = len(self.editor.map.nodes)
            self.status.summary.setText(f"{count} node{'s' * (count != 1)} · {self.drafting.device}")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self.take(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would make the other program delete its text.
            event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.may_discard():
            self.background.shut_down()
            self.editor.history.blockSignals(True)  # It signals as it is destroyed, when the window is half gone.
        else:
            event.ignore()
