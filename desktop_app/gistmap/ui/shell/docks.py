"""The panes at the window's sides. Each shows if the person wants it and the map has something for it."""

from collections.abc import Callable

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QDockWidget, QWidget

from gistmap.ui.session import Session


class Dock(QDockWidget):
    wish_changed = Signal()

    def __init__(
        self,
        title: str,
        pane: Callable[[], QWidget],
        session: Session,
        settings: QSettings,
        home: QWidget,
        *,
        needs_document: bool,
    ) -> None:
        """The pane is made when it is first shown, so that the window starts without it. Esc leads `home`."""
        super().__init__(title)
        self.setObjectName(title)
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self._pane, self._session, self._settings, self._home = pane, session, settings, home
        self._needs_document = needs_document

    @property
    def wanted(self) -> bool:
        return bool(self._settings.value(f"panes/{self.objectName()}", True, bool))

    def refresh(self) -> None:
        has_use = self._session.is_open and bool(self._session.map.documents or not self._needs_document)
        if (is_shown := has_use and self.wanted) and self.widget() is None:
            self.setWidget(self._pane())
        self.setVisible(is_shown)

    def visit(self) -> None:
        """Show the pane and give it the focus, or close it if it has the focus already."""
        is_there = self.isVisible() and self._pane().hasFocus()
        self.want(not is_there)
        (self._home if is_there else self._pane()).setFocus(Qt.FocusReason.ShortcutFocusReason)

    def want(self, wanted: bool) -> None:
        self._settings.setValue(f"panes/{self.objectName()}", wanted)
        self.wish_changed.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.want(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._home.setFocus()
        else:
            super().keyPressEvent(event)
