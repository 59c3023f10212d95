from contextlib import closing

import pypdfium2 as pdfium
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from gistmap.plugins import tree
from gistmap.ui.dialogs.prompts import Dialogs


@pytest.fixture
def opened(window, qtbot):
    shown = []

    def opened(name):
        window.commands[name].trigger()
        shown.append(QApplication.activeModalWidget())
        qtbot.waitUntil(shown[0].isActiveWindow)
        return shown[0]

    yield opened
    if dialog := QApplication.activeModalWidget():
        dialog.close()


def test_print_shows_its_pages(window, opened, qtbot):
    window.session.open(tree("Top", ((bool(n % 35), "idea") for n in range(140))))
    dialog = opened("print_map")
    dialog.paper.setCurrentText("Letter")
    qtbot.waitUntil(lambda: dialog.preview.count() > 2, timeout=60_000)
    assert {frozenset(page.size.toTuple()) for page in dialog.recipe()().pages} == {frozenset((612, 792))}


def test_the_teacher_picks_the_blanks_by_clicking(window, opened, qtbot, tmp_path, monkeypatch, finish):
    dialog = opened("worksheet")
    stage = dialog.stage
    for key in stage.marked ^ set(window.session.map.saying("Pigments")):
        qtbot.mouseClick(
            stage, Qt.MouseButton.LeftButton, pos=stage.transform().map(stage.area_of(key).center()).toPoint()
        )
    monkeypatch.setattr(Dialogs, "ask_path", lambda *args: tmp_path / "w.pdf")
    dialog.save()
    finish()
    with closing(pdfium.PdfDocument(tmp_path / "w.pdf")) as pdf, pdfium.PdfDocument(tmp_path / "w-key.pdf") as keys:
        *sheet, key = (page.get_textpage().get_text_range() for page in (*pdf, *keys))
    assert "Limiting factors" in sheet[0]
    assert ("igment" in "".join(sheet), "Pigments" in key, "2." in key.split()) == (False, True, False)


def test_the_quiz_hides_reveals_and_brings_back_what_was_missed(window, opened, qtbot):
    dialog, before = opened("quiz"), window.session.map
    first, asked = dialog.quiz.current, []
    assert first.answer not in [shape.node.text for shape in dialog.stage.shapes] + dialog.prompt.text().split()
    while blank := dialog.quiz.current:
        qtbot.keyClicks(dialog, " ")
        assert (dialog.stage.shapes[blank.key].node.text, blank.clue in dialog.prompt.text()) == (blank.answer, True)
        qtbot.keyClicks(dialog, "2" if asked else "1")
        asked.append(blank)
    assert (asked.count(first), dialog.prompt.text().startswith(f"You knew {len(asked) - 2} of")) == (2, True)
    assert window.session.map is before


def test_presenting_goes_a_branch_at_a_time(window, opened, qtbot):
    show = opened("present")
    tops = []
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_Right, Qt.Key.Key_PageUp, Qt.Key.Key_End):
        qtbot.keyClick(show, key)
        tops.append(show.shapes.tops[0].node.text)
    assert (tops, show.isFullScreen()) == (["The leaf", "Pigments", "The leaf", "Photosynthesis"], True)


def test_a_folder_is_mapped_and_a_bad_file_is_told(blank, finish, qtbot, write, tmp_path, told, monkeypatch):
    write("good.txt", "A glacier is a river of ice.")
    write("empty.txt", "")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *args: str(tmp_path))
    blank.commands["course"].trigger()
    blank.commands["sample"].trigger()  # Other work does not cancel it.
    finish()
    qtbot.waitUntil(lambda: bool(told), timeout=120_000)
    assert ((tmp_path / "maps" / "good.gistmap").exists(), "empty.txt" in told[0]) == (True, True)
