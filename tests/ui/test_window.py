import threading

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAccessible, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from gistmap import load
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.jobs import EXPORT
from gistmap.ui.shell.shortcuts import Shortcuts

LEFT = Qt.MouseButton.LeftButton


def test_the_sample_opens_whole_with_its_centre_selected(window):
    assert window.session.map.nodes[window.session.selected].text == "Photosynthesis"
    assert window.status.summary.text().startswith(f"{len(window.session.map.nodes)} nodes")
    assert window.status.summary.text().endswith("CPU")
    seen = window.canvas.transform()
    assert all(window.canvas.rect().contains(seen.mapRect(s.rect).toRect()) for s in window.canvas.shapes)


def test_pasted_text_is_mapped(blank, finish):
    QApplication.clipboard().setText("# Tea\n\nGreen tea is steamed. Black tea is left to darken.")
    blank.commands["paste"].trigger()
    finish()
    assert blank.session.map.nodes[blank.session.map.root].text == "Tea"


def test_a_dropped_file_that_is_bad_leaves_the_map(window, write, finish, told):
    before, data = window.session.map, QMimeData()
    data.setUrls([QUrl.fromLocalFile(write("blank.txt", ""))])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    finish()
    assert window.session.map is before
    assert "blank.txt: the file is empty" in told[0]


def test_cancel_stops_the_work_and_drops_its_result(blank, qtbot):
    started, go_on, reached = threading.Event(), threading.Event(), []

    def work(progress):
        started.set()
        go_on.wait()
        progress("Late", 0.5)
        reached.append("end")

    blank.jobs.run(EXPORT, "Working", work, reached.append)
    started.wait()
    qtbot.mouseClick(blank.status.cancel, LEFT)
    go_on.set()
    blank.jobs.shut_down()
    QApplication.processEvents()
    assert (reached, blank.status.cancel.isVisible()) == ([], False)


def test_closing_with_edits_asks_and_waits_for_the_save(window, person, monkeypatch, tmp_path, told, answer, finish):
    person.type("still being typed")
    answer("cancel", "save", "save")
    assert not window.close()
    for folder, stays in ((tmp_path / "nowhere", True), (tmp_path, False)):
        monkeypatch.setattr(Dialogs, "ask_map_path", lambda *_, folder=folder: folder / "a.gistmap")
        window.close()
        finish()
        assert (window.isVisible(), "cannot write" in told[0]) == (stays, True)
    assert load(tmp_path / "a.gistmap").saying("still being typed")


def test_every_action_is_in_a_menu_and_no_two_share_a_key(blank):
    offered = {action for menu in blank.findChildren(QMenu) for action in menu.actions()}
    assert set(blank.commands.values()) <= offered
    keys = [keys.toString() for action in blank.commands.values() for keys in action.shortcuts()]
    assert len(keys) == len(set(keys) - {""})


def test_the_sheet_of_shortcuts_has_every_action_with_a_key(blank, person):
    person.press("F1")
    sheet = blank.findChild(Shortcuts).sheet.toPlainText()
    assert not [
        action.text() for action in blank.commands.values() if action.shortcuts() and action.iconText() not in sheet
    ]


def test_whatever_takes_the_focus_has_a_name_to_be_read_out(window):
    window.finder.begin()
    controls = [w for w in window.findChildren(QWidget) if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus]
    assert len(controls) > 10
    assert not [w for w in controls if not QAccessible.queryAccessibleInterface(w).text(QAccessible.Text.Name)]
    assert window.canvas.accessibleDescription().startswith("Photosynthesis, level 0")
