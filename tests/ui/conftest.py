import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from gistmap.core import edits
from gistmap.engines import Options
from gistmap.ui.commands.recovery import COPY
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.jobs import COURSE, EXPORT, OPEN, PROPOSAL, SAVE
from gistmap.ui.shell.window import Window


@pytest.fixture
def told(monkeypatch):
    """The messages that the window showed."""
    messages = []
    monkeypatch.setattr(Dialogs, "tell", lambda parent, message: messages.append(str(message)))
    return messages


@pytest.fixture
def answer(monkeypatch):
    """Give these answers to the next questions. The result is the list of the questions that are asked."""

    def answer(*answers):
        asked, left = [], list(answers)
        monkeypatch.setattr(Dialogs, "ask", lambda self, question, choices: (asked.append(question), left.pop(0))[1])
        return asked

    return answer


@pytest.fixture
def blank(qtbot, told, tmp_path):
    window = Window(Options(kind="ksm", device="cpu"), tmp_path)
    window.resize(1400, 800)
    with qtbot.waitActive(window):
        window.show()
    yield window
    window.canvas.typing.finish(keep=False)
    window.session.history.setClean()
    window.close()
    window.deleteLater()


@pytest.fixture
def finish(qtbot, blank):
    return lambda: qtbot.waitUntil(
        lambda: not blank.jobs.is_busy(OPEN, PROPOSAL, SAVE, EXPORT, COURSE, COPY), timeout=120_000
    )


@pytest.fixture
def window(blank, finish):
    blank.commands["sample"].trigger()
    finish()
    return blank


class Person:
    """Works the window by keys and mouse, and knows nodes by their text."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    def press(self, keys):
        for name in keys.split():
            chord = QKeySequence(name)[0]
            self.qtbot.keyClick(QApplication.focusWidget(), chord.key(), chord.keyboardModifiers())
            if self.window.jobs.is_busy(SAVE):
                self.qtbot.waitUntil(lambda: not self.window.jobs.is_busy(SAVE), timeout=60_000)

    def type(self, text):
        for letter in text:
            self.qtbot.keyClicks(QApplication.focusWidget(), letter)

    def shape(self, text):
        return next(shape for shape in self.window.canvas.shapes if shape.node.text == text)

    def spot(self, text):
        return self.window.canvas.transform().map(self.shape(text).rect.center()).toPoint()

    def parent(self, text):
        return self.shape(text).parent.node.text

    def children(self, text):
        return [shape.node.text for shape in self.shape(text).children]

    def click(self, text, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.mouseClick(self.window.canvas, Qt.MouseButton.LeftButton, modifier, self.spot(text))

    def drag(self, start, end, modifier=Qt.KeyboardModifier.NoModifier, widget=None):
        widget = widget or self.window.canvas
        self.qtbot.mousePress(widget, Qt.MouseButton.LeftButton, modifier, start)
        self.qtbot.mouseMove(widget, end)
        widget.repaint()
        self.qtbot.mouseRelease(widget, Qt.MouseButton.LeftButton, modifier, end)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    @property
    def selected(self):
        return [self.window.session.map.nodes[key].text for key in self.window.session.selection]

    @property
    def texts(self):
        return [node.text for node, _ in self.window.session.map.walk()]


@pytest.fixture
def person(qtbot, blank):
    return Person(qtbot, blank)


@pytest.fixture
def own(blank, person):
    """A map begun from nothing, with A, B and C on the right."""
    blank.commands["new"].trigger()
    person.type("Top")
    person.press("Return")
    person.paste("A\n\ta1\n\ta2\n\t\tdeep\n\ta3\nB\n\tb1\nC")
    blank.session.open(edits.move(blank.session.map, blank.session.selection, blank.session.map.root, side="right"))
    blank.canvas.fit()
    return blank
