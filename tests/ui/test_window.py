import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from gistmap import load
from gistmap.ui import dialogs

Key, LEFT, CTRL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def shape(window, text):
    return next(shape for shape in window.canvas.shapes.values() if shape.node.text == text)


def spot(window, text):
    return window.canvas.transform().map(shape(window, text).rect.center()).toPoint()


def parent_text(window, text):
    return shape(window, text).parent.node.text


@pytest.fixture
def press(qtbot):
    def press(*keys):
        for key in keys:
            if isinstance(key, str):
                for letter in key:
                    qtbot.keyClicks(QApplication.focusWidget(), letter)
            else:
                qtbot.keyClick(QApplication.focusWidget(), *(key if isinstance(key, tuple) else (key,)))

    return press


@pytest.fixture
def click(qtbot, window):
    return lambda text: qtbot.mouseClick(window.canvas, LEFT, pos=spot(window, text))


def test_the_sample_opens_whole_with_its_centre_selected(window):
    assert window.editor.map.nodes[window.editor.selected].text == "Photosynthesis"
    assert window.status.summary.text().startswith(f"{len(window.editor.map.nodes)} nodes")
    assert window.status.summary.text().endswith("CPU")
    seen = window.canvas.transform()
    assert all(window.canvas.rect().contains(seen.mapRect(s.rect).toRect()) for s in window.canvas.shapes.values())


def test_adding_and_naming_a_node_is_one_undo_step(window, click, press):
    start = window.editor.map
    click("Pigments")
    press(Key.Key_Tab, "my idea", Key.Key_Return, Key.Key_Return, "next", Key.Key_Return)
    assert [parent_text(window, text) for text in ("my idea", "next")] == ["Pigments", "Pigments"]
    end = window.editor.map
    press((Key.Key_Z, CTRL), (Key.Key_Z, CTRL))
    assert window.editor.map == start
    press((Key.Key_Y, CTRL), (Key.Key_Y, CTRL))
    assert window.editor.map == end


def test_escape_takes_back_a_new_node(window, press):
    press(Key.Key_Tab, "oops", Key.Key_Escape)
    assert (window.editor.history.count(), len(window.canvas.shapes)) == (0, len(window.editor.map.nodes))


def test_typing_renames_and_shift_enter_breaks_a_line(window, click, press):
    click("Pigments")
    press("a b", (Key.Key_Return, Qt.KeyboardModifier.ShiftModifier), "<b>", Key.Key_Return)
    assert window.editor.map.nodes[window.editor.selected].text == "a b\n<b>"


def test_fold_delete_and_make_centre(window, click, press):
    count = len(window.editor.map.nodes)
    click("Pigments")
    press(Key.Key_Space)
    assert not shape(window, "Pigments").children
    press((Key.Key_R, CTRL))
    assert (parent_text(window, "Photosynthesis"), len(window.canvas.shapes)) == ("Pigments", count)
    click("The leaf")
    press(Key.Key_Delete)
    assert "The leaf" not in [node.text for node in window.editor.map.nodes.values()]


def test_arrows_move_by_what_is_on_screen(window, click, press):
    click("The leaf")
    press(Key.Key_Down)
    assert window.editor.selected == shape(window, "Pigments").node.id
    press(Key.Key_Left)
    assert window.editor.selected == window.editor.map.root


def test_dragging_a_node_onto_another_reparents_it(window, qtbot):
    target = spot(window, "Calvin cycle")
    qtbot.mousePress(window.canvas, LEFT, pos=spot(window, "Pigments"))
    qtbot.mouseMove(window.canvas, target)
    window.canvas.repaint()
    qtbot.mouseRelease(window.canvas, LEFT, pos=target)
    assert parent_text(window, "Pigments") == "Calvin cycle"


def test_zoom_keeps_the_point_under_the_pointer(window):
    at = spot(window, "Pigments")
    window.canvas.zoom_by(2, QPointF(at))
    assert (spot(window, "Pigments") - at).manhattanLength() <= 2


def test_switching_to_sentences_keeps_edits_and_can_be_undone(window, click, press, finish):
    click("Pigments")
    press("Colours", Key.Key_Return, (Key.Key_2, CTRL))
    finish()
    assert all(child.node.text.endswith(".") for child in shape(window, "Colours").children)
    press((Key.Key_Z, CTRL))
    assert window.commands["ksm"].isChecked()


def test_pasted_text_is_mapped(blank, finish):
    QApplication.clipboard().setText("# Tea\n\nGreen tea is steamed. Black tea is left to darken.")
    blank.commands["paste"].trigger()
    finish()
    assert blank.editor.map.nodes[blank.editor.map.root].text == "Tea"


def test_a_dropped_file_that_is_bad_leaves_the_map(window, write, finish, told):
    before, data = window.editor.map, QMimeData()
    data.setUrls([QUrl.fromLocalFile(write("blank.txt", ""))])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    finish()
    assert window.editor.map is before
    assert "blank.txt: the file is empty" in told[0]


def test_cancel_stops_the_work_and_drops_its_result(blank, qtbot):
    started, go_on, reached = threading.Event(), threading.Event(), []

    def work(progress):
        started.set()
        go_on.wait()
        progress("Late", 0.5)
        reached.append("end")

    blank.background.run("Working", work, reached.append)
    started.wait()
    qtbot.mouseClick(blank.status.cancel, LEFT)
    go_on.set()
    blank.background.shut_down()
    QApplication.processEvents()
    assert (reached, blank.status.cancel.isVisible()) == ([], False)


def test_closing_with_edits_asks_and_a_failed_save_keeps_the_window(window, press, monkeypatch, tmp_path, told):
    press("still being typed")
    monkeypatch.setattr(dialogs, "ask_about_edits", lambda parent: dialogs.Button.Cancel)
    assert not window.close()
    monkeypatch.setattr(dialogs, "ask_about_edits", lambda parent: dialogs.Button.Save)
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *args: tmp_path / "nowhere" / "a.gistmap")
    assert not window.close()
    assert "cannot write" in told[0]
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *args: tmp_path / "a.gistmap")
    assert window.close()
    assert load(tmp_path / "a.gistmap").saying("still being typed")
