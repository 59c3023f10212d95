"""The panes at the window's sides. Each shows if the person wants it and the map has something for it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QDockWidget, QWidget

if TYPE_CHECKING:
    from gistmap.ui.window import Window


class Dock(QDockWidget):
    def __init__(self, window: "Window", title: str, pane: Callable[[], QWidget], *, needs_document: bool) -> None:
        """The pane is asked for when it is first shown, so that the window starts without it."""
        super().__init__(title, window)
        self.setObjectName(title)
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self._window, self._pane, self._needs_document = window, pane, needs_document

    @property
    def wanted(self) -> bool:
        return bool(self._window.settings.value(f"panes/{self.objectName()}", True, bool))

    def refresh(self) -> None:
        window = self._window
        has_use = window.has_map and (window.session.map.document is not None or not self._needs_document)
        if self.isHidden() == (has_use and self.wanted):
            if self.isHidden() and self.widget() is None:
                self.setWidget(self._pane())
            self.setVisible(self.isHidden())

    def visit(self) -> None:
        """Its key shows it and goes there. From there, the same key closes it."""
        is_there = self.isVisible() and self._pane().hasFocus()
        self.want(not is_there)
        (self._window.canvas if is_there else self._pane()).setFocus(Qt.FocusReason.ShortcutFocusReason)

    def want(self, wanted: bool) -> None:
        self._window.settings.setValue(f"panes/{self.objectName()}", wanted)
        self._window.refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.want(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._window.canvas.setFocus()
        else:
            super().keyPressEvent(event)
