"""Short questions and messages. They are plain text, because they quote file names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QLabel, QLineEdit, QMessageBox, QWidget

from gistmap.core.errors import GistmapError
from gistmap.formats import NATIVE, working
from gistmap.formats.format import Format

Button = QMessageBox.StandardButton


def tell(parent: QWidget, message: object) -> None:
    text = str(message)
    _box(parent, QMessageBox.Icon.Warning, text, Button.Ok).exec()


@contextmanager
def reporting(parent: QWidget) -> Iterator[None]:
    try:
        yield
    except GistmapError as error:
        tell(parent, error)


@contextmanager
def waiting() -> Iterator[None]:
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        yield
    finally:
        QApplication.restoreOverrideCursor()


def ask_about_edits(parent: QWidget) -> Button:
    choices = {Button.Save: "&Save", Button.Discard: "Discard changes", Button.Cancel: "Cancel"}
    return _ask(parent, "You have changed this map. Save it first?", choices)


def ask_about_changed_file(parent: QWidget, path: Path) -> Button:
    choices = {Button.Save: "Save under &another name…", Button.Yes: "Replace it", Button.Cancel: "Cancel"}
    return _ask(parent, f"Another program has changed {path.name} since you opened or saved it.", choices)


def may_replace_document(parent: QWidget, name: str) -> bool:
    question = f"This map is tied to {name}. Tie it to the new document instead? The old passages become notes."
    return _ask(parent, question, {Button.Cancel: "Cancel", Button.Yes: "Replace the document"}) == Button.Yes


def ask_about_recovery(parent: QWidget, centre: str) -> Button:
    choices = {Button.Open: "&Recover it", Button.Discard: "Discard it", Button.Cancel: "&Later"}
    return _ask(parent, f"gistmap stopped before your map “{centre[:80]}” was saved.", choices)


def _ask(parent: QWidget, question: str, choices: dict[Button, str]) -> Button:
    """The first choice is the default. One that destroys work has no mnemonic, as a bare letter would press it."""
    box = _box(parent, QMessageBox.Icon.Question, question, Button.NoButton)
    for button, text in choices.items():
        box.addButton(button).setText(text)
    box.setDefaultButton(next(iter(choices)))
    return Button(box.exec())


def ask_password(parent: QWidget, reason: object) -> str | None:
    return ask_text(parent, f"{reason}\nPassword:", "", QLineEdit.EchoMode.Password)


def ask_text(
    parent: QWidget, prompt: str, text: str, echo: QLineEdit.EchoMode = QLineEdit.EchoMode.Normal
) -> str | None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("gistmap")
    dialog.setTextEchoMode(echo)
    dialog.setLabelText(prompt.replace("&", "&&"))
    dialog.setTextValue(text)
    dialog.resize(460, dialog.height())
    for label in dialog.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
    return dialog.textValue() if dialog.exec() else None


def ask_about_losses(parent: QWidget, lack: str, *, is_saving: bool) -> Button:
    if is_saving:
        choices = {Button.Save: f"Save as &{NATIVE}…", Button.Yes: "Save &without them", Button.Cancel: "Cancel"}
    else:
        choices = {Button.Yes: "&Export anyway", Button.Cancel: "Cancel"}
    return _ask(parent, lack, choices)


def ask_export_path(parent: QWidget, suggestion: Path, first: str) -> Path | None:
    return ask_path(parent, "Export", suggestion, _kinds(first, lambda format: True))


def ask_save_path(parent: QWidget, suggestion: Path) -> Path | None:
    return ask_path(parent, "Save", suggestion, _kinds(NATIVE, lambda format: format.read is not None))


def _kinds(first: str, is_offered: Callable[[Format], bool]) -> dict[str, str]:
    offered = sorted(
        working().items(), key=lambda item: (item[0] != first, item[1].read is None, item[1].title.lower())
    )
    return {f"{format.title} (*{suffix})": suffix for suffix, format in offered if is_offered(format)}


def ask_path(parent: QWidget, title: str, suggestion: Path, kinds: dict[str, str]) -> Path | None:
    dialog = QFileDialog(parent, title, str(suggestion.parent), ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(kinds[chosen]))
    dialog.selectFile(suggestion.name)
    if not dialog.exec():
        return None
    path = Path(dialog.selectedFiles()[0])
    if path.suffix.lower() in kinds.values():
        return path
    # Qt adds no ending to a name with a dot, such as "Unit 3.1", so it has not asked about this file.
    path = path.with_name(path.name + kinds[dialog.selectedNameFilter()])
    question = f"{path.name} already exists. Replace it?"
    if path.exists() and _box(parent, QMessageBox.Icon.Question, question, Button.Yes | Button.No).exec() != Button.Yes:
        return None
    return path


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str, buttons: Button) -> QMessageBox:
    box = QMessageBox(icon, "gistmap", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box
