"""Short questions and messages. They are plain text, because they quote file names."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QFileDialog, QInputDialog, QLabel, QLineEdit, QMessageBox, QWidget

from gistmap.core.document import Document
from gistmap.formats import working
from gistmap.formats.format import Format

Answer = Literal["save", "yes", "discard", "cancel"]
_Button = QMessageBox.StandardButton
_BUTTONS = {"save": _Button.Save, "yes": _Button.Yes, "discard": _Button.Discard, "cancel": _Button.Cancel}


class Dialogs:
    """All that a command may ask of the person. A test gives a command its own in place of this."""

    def __init__(self, parent: QWidget, folder: Path) -> None:
        self._parent = parent
        self.folder = folder  # Where the next file dialog begins.

    def tell(self, message: object) -> None:
        self._box(QMessageBox.Icon.Warning, str(message)).exec()

    def ask(self, question: str, choices: Mapping[Answer, str]) -> Answer:
        """The first choice is the default. One that destroys work has no mnemonic, as a bare letter would press it."""
        box = self._box(QMessageBox.Icon.Question, question)
        for answer, text in choices.items():
            box.addButton(_BUTTONS[answer]).setText(text)
        box.setDefaultButton(_BUTTONS[next(iter(choices))])
        pressed = box.exec()
        return next((answer for answer in choices if _BUTTONS[answer] == pressed), "cancel")

    def ask_text(self, prompt: str, text: str = "", *, is_secret: bool = False) -> str | None:
        dialog = QInputDialog(self._parent)
        dialog.setWindowTitle("gistmap")
        dialog.setTextEchoMode(QLineEdit.EchoMode.Password if is_secret else QLineEdit.EchoMode.Normal)
        dialog.setLabelText(prompt.replace("&", "&&"))
        dialog.setTextValue(text)
        dialog.resize(460, dialog.height())
        for label in dialog.findChildren(QLabel):
            label.setTextFormat(Qt.TextFormat.PlainText)
        return dialog.textValue() if dialog.exec() else None

    def ask_colour(self, first: str) -> str | None:
        return colour.name() if (colour := QColorDialog.getColor(QColor(first), self._parent)).isValid() else None

    def ask_part(self, whole: Document) -> Document | None:
        from gistmap.ui.dialogs.parts import PartPicker

        picker = PartPicker(self._parent, whole)
        picker.finished.connect(picker.deleteLater)
        return picker.chosen if picker.exec() else None

    def ask_folder(self, title: str) -> Path | None:
        return Path(name) if (name := QFileDialog.getExistingDirectory(self._parent, title, str(self.folder))) else None

    def ask_files(self, title: str, kind: str, suffixes: Sequence[str]) -> list[Path]:
        kinds = f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)});;All files (*)"
        return list(map(Path, QFileDialog.getOpenFileNames(self._parent, title, str(self.folder), kinds)[0]))

    def ask_map_path(
        self, title: str, suggestion: Path, first: str, is_offered: Callable[[Format], object]
    ) -> Path | None:
        formats = sorted(working().items(), key=lambda i: (i[0] != first, i[1].read is None, i[1].title.lower()))
        return self.ask_path(title, suggestion, {f"{f.title} (*{end})": end for end, f in formats if is_offered(f)})

    def ask_path(self, title: str, suggestion: Path, kinds: dict[str, str]) -> Path | None:
        dialog = QFileDialog(self._parent, title, str(suggestion.parent), ";;".join(kinds))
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
        return None if path.exists() and self.ask(question, {"cancel": "No", "yes": "Yes"}) != "yes" else path

    def _box(self, icon: QMessageBox.Icon, text: str) -> QMessageBox:
        box = QMessageBox(icon, "gistmap", text, parent=self._parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box
