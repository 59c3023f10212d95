"""The theme, for the map and for the window around it."""

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from gistmap.drawing.style import THEMES, Theme, blend


class Appearance(QObject):
    changed = Signal(object)  # The theme.

    def __init__(self, settings: QSettings, top: QWidget) -> None:
        super().__init__(top)
        self._settings, self._top = settings, top

    @property
    def name(self) -> str:
        """Until the person chooses, it follows the desktop."""
        usual = "dark" if QApplication.styleHints().colorScheme().name == "Dark" else "light"
        return name if (name := str(self._settings.value("theme"))) in THEMES else usual

    @property
    def theme(self) -> Theme:
        return THEMES[self.name]

    def choose(self, name: str) -> None:
        self._settings.setValue("theme", name)
        self.apply()

    def apply(self) -> None:
        theme = self.theme
        if self._settings.contains("theme"):  # Qt draws its own small icons by this.
            QApplication.styleHints().setColorScheme(Qt.ColorScheme.Dark if theme.is_dark else Qt.ColorScheme.Light)
        QApplication.setPalette(palette := _palette(theme))
        palette.setColor(QPalette.ColorRole.Base, palette.button().color() if theme.is_dark else QColor(theme.paper))
        for raised in ("QMenu", "QCheckBox"):
            QApplication.setPalette(palette, raised)  # type: ignore[arg-type]
        for widget in self._top.findChildren(QWidget):
            if sheet := widget.styleSheet():  # A style sheet holds on to its palette.
                widget.setStyleSheet(sheet)
        self.changed.emit(theme)


def _palette(theme: Theme) -> QPalette:
    paper, ink = QColor(theme.paper), QColor(theme.ink)
    frame = blend(ink, paper, 0.08 if theme.is_dark else 0.045)
    palette, role = QPalette(blend(ink, paper, 0.14) if theme.is_dark else frame, frame), QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.ToolTipBase, role.HighlightedText), paper),
        ((role.AlternateBase,), frame),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), ink),
        ((role.Highlight, role.Link, role.Accent), QColor(theme.accent)),
        ((role.Mid,), blend(ink, paper, 0.3)),
        ((role.PlaceholderText,), QColor(theme.faint)),
    ):
        for one in roles:
            palette.setColor(one, colour)
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, blend(ink, frame, 0.42))
    return palette
