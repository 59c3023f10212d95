"""Short questions and messages. They are plain text, because they quote file names."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QLabel, QLineEdit, QMessageBox, QWidget

from gistmap.formats import WRITERS

Button = QMessageBox.StandardButton
_EXPORTS = {"XMind (*.xmind)": ".xmind", "FreeMind and Freeplane (*.mm)": ".mm"}


def tell(parent: QWidget, message: object) -> None:
    text = str(message)
    _box(parent, QMessageBox.Icon.Warning, text, Button.Ok).exec()


def ask_about_edits(parent: QWidget) -> Button:
    question = "You have changed this map. Export it first?"
    box = _box(parent, QMessageBox.Icon.Question, question, Button.Save | Button.Discard | Button.Cancel)
    box.button(Button.Save).setText("&Export…")
    box.button(Button.Discard).setText("&Discard changes")
    box.setDefaultButton(Button.Save)
    return Button(box.exec())


def ask_password(parent: QWidget, reason: object) -> str | None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("gistmap")
    dialog.setTextEchoMode(QLineEdit.EchoMode.Password)
    dialog.setLabelText(f"{reason}\nPassword:")
    for label in dialog.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
    return dialog.textValue() if dialog.exec() else None


def ask_export_path(parent: QWidget, suggestion: Path) -> Path | None:
    dialog = QFileDialog(parent, "Export", str(suggestion.parent), ";;".join(_EXPORTS))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(_EXPORTS.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(_EXPORTS[chosen]))
    dialog.selectFile(suggestion.name)
    if not dialog.exec():
        return None
    path = Path(dialog.selectedFiles()[0])
    if path.suffix.lower() in WRITERS:
        return path
    # Qt adds no ending to a name with a dot, such as "Unit 3.1", so it has not asked about this file.
    path = path.with_name(path.name + _EXPORTS[dialog.selectedNameFilter()])
    question = f"{path.name} already exists. Replace it?"
    if path.exists() and _box(parent, QMessageBox.Icon.Question, question, Button.Yes | Button.No).exec() != Button.Yes:
        return None
    return path


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str, buttons: Button) -> QMessageBox:
    box = QMessageBox(icon, "gistmap", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box
