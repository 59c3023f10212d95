import pytest

from gistmap.engines import Options
from gistmap.ui import dialogs
from gistmap.ui.window import Window


@pytest.fixture
def told(monkeypatch):
    """The messages that the window showed."""
    messages = []
    monkeypatch.setattr(dialogs, "tell", lambda parent, message: messages.append(str(message)))
    return messages


@pytest.fixture
def blank(qtbot, told, tmp_path):
    window = Window(Options(device="cpu"), tmp_path / "recovery")
    window.resize(1400, 800)
    with qtbot.waitActive(window):
        window.show()
    yield window
    window.canvas.typing.finish(keep=False)
    window.editor.history.setClean()
    window.close()
    window.deleteLater()


@pytest.fixture
def finish(qtbot, blank):
    return lambda: qtbot.waitUntil(lambda: not blank.background.busy, timeout=120_000)


@pytest.fixture
def window(blank, finish):
    blank.commands["sample"].trigger()
    finish()
    return blank
