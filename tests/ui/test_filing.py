import shutil

import pytest

import gistmap
from gistmap.core import edits
from gistmap.ui import dialogs
from gistmap.ui.recovery import Recovery


def edit(window, text="Mine"):
    window.editor.apply("Rename", edits.rename(window.editor.map, window.editor.map.root, text))


def centre(mindmap):
    return mindmap.nodes[mindmap.root].text


@pytest.fixture
def saved(window, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda parent, suggestion: tmp_path / "a.gistmap")
    edit(window)
    window.commands["save"].trigger()
    return tmp_path / "a.gistmap"


def test_a_saved_map_reopens_and_can_switch_kind(window, finish, saved):
    assert not window.isWindowModified()
    before = window.editor.map
    window.drafting.open_text("Another text is here.")
    finish()
    assert window.filing.path is None
    window.drafting.open_files([saved])
    finish()
    assert (window.editor.map, window.filing.path) == (before, saved)
    window.commands["ssm"].trigger()
    finish()
    assert (window.editor.map.kind, centre(window.editor.map), window.isWindowModified()) == ("ssm", "Mine", True)


@pytest.mark.parametrize(("answer", "replaced"), [(dialogs.Button.Cancel, False), (dialogs.Button.Yes, True)])
def test_a_file_that_another_program_changed_is_not_replaced_unasked(window, saved, monkeypatch, answer, replaced):
    saved.write_bytes(b"theirs")
    edit(window, "Again")
    monkeypatch.setattr(dialogs, "ask_about_changed_file", lambda parent, path: answer)
    window.commands["save"].trigger()
    assert (saved.read_bytes() != b"theirs") == replaced != window.isWindowModified()


def test_a_failed_save_leaves_the_work_unsaved(window, tmp_path, monkeypatch, told):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda parent, suggestion: tmp_path / "gone" / "a.gistmap")
    edit(window)
    window.commands["save"].trigger()
    assert window.isWindowModified()
    assert "cannot write here" in told[0]


def test_unsaved_work_is_copied_and_offered_only_once_its_window_is_gone(window, qtbot, tmp_path, monkeypatch):
    folder = tmp_path / "recovery"
    edit(window)
    qtbot.waitUntil(lambda: bool(list(folder.glob("*.gistmap"))), timeout=30_000)
    (copy,) = folder.glob("*.gistmap")
    assert centre(gistmap.load(copy)) == "Mine"
    other = Recovery(window.editor, folder)
    assert not list(other.abandoned())
    other.deleteLater()
    shutil.copy(copy, orphan := folder / "orphan.gistmap")
    window.editor.history.undo()
    for answer, recovered in ((dialogs.Button.Cancel, False), (dialogs.Button.Open, True)):
        monkeypatch.setattr(dialogs, "ask_about_recovery", lambda parent, text, answer=answer: answer)
        assert window.offer_recovery() == recovered != orphan.exists()
    assert (centre(window.editor.map), window.isWindowModified()) == ("Mine", True)


def test_saving_removes_the_copy(window, saved, tmp_path):
    edit(window, "Again")
    assert window.recovery.keep()
    assert list((tmp_path / "recovery").glob("*.gistmap"))
    window.commands["save"].trigger()
    window.recovery.keep()
    assert not list((tmp_path / "recovery").glob("*.gistmap"))
