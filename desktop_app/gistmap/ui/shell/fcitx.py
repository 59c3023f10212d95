"""Typing through Fcitx. PySide6 has no plugin for it and cannot load the system's, but Fcitx 5 also speaks IBus."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication

PATIENCE = 150  # Milliseconds that a key waits for a commit.


def settings(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that lead Qt to Fcitx, if the desktop asks for it."""
    asked = environment.get("QT_IM_MODULES") or environment.get("QT_IM_MODULE") or environment.get("XMODIFIERS", "")
    if "fcitx" not in asked or ("WAYLAND_DISPLAY" in environment and asked.startswith("@")):
        return {}  # On Wayland, with no module named, the desktop itself passes text on from Fcitx.
    return {"QT_IM_MODULE": "ibus", "QT_IM_MODULES": "ibus", "IBUS_USE_PORTAL": "1"}


class KeyOrder(QObject):
    """Over IBus, Fcitx 5.0 sends the key that ends a Korean word before its last syllable. This holds the key back."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._is_composing = False
        self._held: list[QKeyEvent] = []

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QInputMethodEvent):
            self._is_composing = bool(event.preeditString())
            if event.commitString():
                QTimer.singleShot(0, self, self._release)
        elif self._is_composing and isinstance(event, QKeyEvent) and event.spontaneous():
            if event.type() == QEvent.Type.KeyPress:
                self._held.append(QKeyEvent(event.type(), event.key(), event.modifiers(), event.text()))
                QTimer.singleShot(PATIENCE, self, self._release)
            event.accept()  # So that it sets off no shortcut in the meantime.
            return True
        return False

    def _release(self) -> None:
        while self._held and (widget := QApplication.focusWidget()):
            QApplication.sendEvent(widget, self._held.pop(0))
