import errno
import os
import shutil

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

import gistmap
from gistmap.core import edits, mindmap
from gistmap.engines import Options
from gistmap.ui.commands.recovery import COPY, Recovery
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.jobs import OPEN, SAVE
from gistmap.ui.shell.window import Window


def edit(window, text="Mine"):
    window.session.apply("Rename", edits.rename(window.session.map, window.session.map.root, text))


def wait(window, lane):
    while window.jobs.is_busy(lane):
        QTest.qWait(5)


def save(window):
    window.commands["save"].trigger()
    wait(window, SAVE)


def keep(window):
    window.recovery.keep()
    wait(window, COPY)


def centre(mindmap):
    return mindmap.nodes[mindmap.root].text


@pytest.fixture
def saved(window, tmp_path, monkeypatch):
    monkeypatch.setattr(Dialogs, "ask_map_path", lambda *_: tmp_path / "a.gistmap")
    edit(window)
    save(window)
    return tmp_path / "a.gistmap"


def test_a_saved_map_reopens_and_can_switch_kind(window, finish, saved):
    assert not window.isWindowModified()
    before = window.session.map
    window.opening.open_text("Another text is here.")
    finish()
    assert window.session.path is None
    window.opening.open_files([saved])
    finish()
    assert (window.session.map, window.session.path) == (before, saved)
    window.commands["ssm"].trigger()
    finish()
    assert (window.session.map.kind, centre(window.session.map), window.isWindowModified()) == ("ssm", "Mine", True)


@pytest.mark.parametrize(("choice", "replaced"), [("cancel", False), ("yes", True)])
def test_a_file_that_another_program_changed_is_not_replaced_unasked(window, saved, answer, choice, replaced):
    saved.write_bytes(b"theirs")
    edit(window, "Again")
    answer(choice)
    save(window)
    assert (saved.read_bytes() != b"theirs") == replaced != window.isWindowModified()


def test_a_failed_save_leaves_the_work_unsaved(window, tmp_path, monkeypatch, told):
    monkeypatch.setattr(Dialogs, "ask_map_path", lambda *_: tmp_path / "gone" / "a.gistmap")
    edit(window)
    save(window)
    assert window.isWindowModified()
    assert "cannot write here" in told[0]


def test_unsaved_work_is_copied_and_offered_only_once_its_window_is_gone(window, qtbot, tmp_path, answer):
    folder = tmp_path / "recovery"
    edit(window)
    qtbot.waitUntil(lambda: bool(list(folder.glob("*.gistmap"))), timeout=30_000)
    (copy,) = folder.glob("*.gistmap")
    assert centre(gistmap.load(copy)) == "Mine"
    other = Recovery(window.session, window.jobs, window.dialogs, folder, lambda: None)
    assert not list(other.abandoned())
    other.close()
    other.deleteLater()
    shutil.copy(copy, orphan := folder / "orphan.gistmap")
    window.session.history.undo()
    answer("cancel", "yes")
    for recovered in (False, True):
        assert window.recovery.offer() == recovered
        wait(window, COPY)
        assert orphan.exists() != recovered
    assert (centre(window.session.map), window.isWindowModified()) == ("Mine", True)


def test_saving_removes_the_copy(window, saved, tmp_path):
    edit(window, "Again")
    keep(window)
    assert list((tmp_path / "recovery").glob("*.gistmap"))
    save(window)
    keep(window)
    assert not list((tmp_path / "recovery").glob("*.gistmap"))


def test_the_copy_has_what_is_being_typed_and_knows_its_file(window, saved, person, tmp_path, answer):
    person.type("half a wo")
    keep(window)
    for path in list((tmp_path / "recovery").glob("*.[gh]*")):
        shutil.copy(path, path.with_stem("orphan"))
    person.press("Esc Ctrl+N Esc")
    answer("yes")
    assert window.recovery.offer()
    person.press("Ctrl+S")
    assert centre(gistmap.load(saved)) == "half a wo"


@pytest.mark.parametrize(("number", "cause"), [(errno.ENOSPC, "the disk is full"), (errno.EROFS, "read-only")])
def test_a_save_that_the_disk_refuses_says_why_and_keeps_the_old_file(window, saved, monkeypatch, told, number, cause):
    def refuse(descriptor):
        raise OSError(number, os.strerror(number))

    edit(window, "Again")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        save(window)
    assert (cause in told[0], centre(gistmap.load(saved)), window.isWindowModified()) == (True, "Mine", True)


def test_the_next_window_has_the_recent_files_theme_panes_and_size(window, saved, tmp_path):
    for name in ("dark", "note"):
        window.commands[name].trigger()
    window.resize(790, 500)
    window.close()
    later = Window(Options(), tmp_path)
    assert (later.recent.paths(), later.canvas.theme.is_dark, later.docks["note"].wanted) == ([saved], True, False)
    assert later.height() == 500
    later.close()
    later.deleteLater()


def test_a_map_that_opens_waits_for_the_question_about_the_old_one(own, person, qtbot, finish, tmp_path):
    gistmap.save(mindmap.blank("Other"), path := tmp_path / "other.gistmap")
    own.session.history.setClean()
    own.opening.open_map(path)
    (dialog := QDialog(own)).open()
    own.jobs._workers[OPEN].submit(lambda: None).result()
    QApplication.processEvents()
    assert person.texts[0] == "Top"
    dialog.close()
    finish()
    assert person.texts == ["Other"]


def test_no_letter_discards_work(own, qtbot):
    def type_on():
        qtbot.keyClicks(box := QApplication.activeModalWidget(), "discard")
        box.reject()

    QTimer.singleShot(0, type_on)
    assert own.dialogs.ask("Save?", {"save": "&Save", "discard": "Discard changes", "cancel": "Cancel"}) != "discard"


def test_a_map_saved_as_markdown_reopens_as_a_map(own, finish, tmp_path, monkeypatch, answer):
    monkeypatch.setattr(Dialogs, "ask_map_path", lambda *_: tmp_path / "a.md")
    answer("yes")
    save(own)
    own.session.open(mindmap.blank())
    own.opening.open_files(own.recent.paths()[:1])
    finish()
    assert own.session.path == tmp_path / "a.md"


def test_a_damaged_copy_is_told_of_once(blank, told, tmp_path):
    (tmp_path / "recovery").mkdir()
    (tmp_path / "recovery" / "a.gistmap").write_bytes(b"PK")
    assert (blank.recovery.offer(), blank.recovery.offer(), len(told)) == (False, False, 1)
