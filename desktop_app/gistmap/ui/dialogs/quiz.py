"""The quiz: recall a hidden node, reveal it, and say whether you knew."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from gistmap.classroom.quiz import Quiz
from gistmap.core.errors import GistmapError
from gistmap.drawing.style import Theme
from gistmap.ui.dialogs.stage import Stage
from gistmap.ui.session import Session

LEAST_ZOOM = 0.7
_KEYS = {"reveal": " ", "missed": "1", "knew": "2", "again": " "}


class QuizDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, theme: Theme) -> None:
        """It asks about the branch in focus, or else the whole map."""
        self.quiz, self._top = Quiz(session.map, session.top), session.focus
        if not self.quiz.total:
            raise GistmapError("There is nothing to ask about. Add some nodes first.")
        super().__init__(parent)
        self.finished.connect(self.deleteLater)
        self.setWindowTitle("Quiz")
        self.resize(parent.size())
        self.stage = Stage(self.quiz.shown(), theme)
        self.prompt = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignCenter)
        self.prompt.setStyleSheet("font-size: 17px")
        self.prompt.setFixedHeight(110)
        self.progress, row = QLabel(), QHBoxLayout()
        row.addWidget(self.progress, 1)
        self.buttons: dict[str, QPushButton] = {}
        for name, text, run in (
            ("reveal", "Reveal (Space)", self._reveal),
            ("missed", "I missed it (1)", lambda: self._answer(False)),
            ("knew", "I knew it (2)", lambda: self._answer(True)),
            ("again", "Go over the missed ones (Space)", self._repeat),
        ):
            button = self.buttons[name] = QPushButton(text, autoDefault=False)
            button.setMinimumSize(170, 38)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(run)
            row.addWidget(button)
        close = QPushButton("Close (Esc)", autoDefault=False)
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close.clicked.connect(self.reject)
        row.addWidget(close, 1, Qt.AlignmentFlag.AlignRight)
        column = QVBoxLayout(self)
        column.addWidget(self.stage, 1)
        column.addWidget(self.prompt)
        column.addLayout(row)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A button's own shortcut acts only after a pause, in which a quick student's next key would be lost."""
        for name, button in self.buttons.items():
            if button.isVisible() and event.text() == _KEYS[name]:
                button.click()
                return
        super().keyPressEvent(event)

    def _reveal(self) -> None:
        self.quiz.is_revealed = True
        self._show()

    def _answer(self, knew: bool) -> None:
        self.quiz.answer(knew)
        self._show()

    def _repeat(self) -> None:
        self.quiz.repeat_missed()
        self._show()

    def _show(self) -> None:
        quiz, stage, blank = self.quiz, self.stage, self.quiz.current
        stage.display(quiz.shown(), self._top)
        stage.marked = {blank.key} if blank else set()
        stage.fit()
        if blank and stage.zoom < LEAST_ZOOM:
            shape = stage.shapes[blank.key]
            stage.look_at((shape.parent or shape).rect.center(), 1)
            stage.reveal(shape.rect)
        if blank is None:
            self.prompt.setText(f"You knew {quiz.total - len(quiz.missed)} of {quiz.total} at the first try.")
        elif quiz.is_revealed:
            self.prompt.setText(f"{blank.answer}\n{blank.clue[:400]}" + f" ({blank.where})" * bool(blank.where))
        else:
            self.prompt.setText(quiz.clue[:400] or "What goes in the marked place?")
        self.progress.setText(f"{quiz.total - len(quiz.waiting)} of {quiz.total} known")
        wanted = (
            ["again"] * bool(quiz.missed) if blank is None else ["missed", "knew"] if quiz.is_revealed else ["reveal"]
        )
        for name, button in self.buttons.items():
            button.setVisible(name in wanted)
