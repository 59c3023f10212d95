import pytest
from PySide6.QtCore import Qt

from gistmap.ui.dialogs.prompts import Dialogs


@pytest.fixture
def take(window, qtbot):
    def take(sign):
        pane = window.suggestions
        qtbot.waitUntil(lambda: pane.is_current, timeout=60_000)
        item = pane.list.findItems(sign, Qt.MatchFlag.MatchStartsWith)[0]
        text = item.text().removeprefix(sign).strip()
        qtbot.mouseClick(pane.list.viewport(), Qt.MouseButton.LeftButton, pos=pane.list.visualItemRect(item).center())
        return text

    return take


def test_switching_to_sentences_keeps_edits_and_can_be_undone(window, person, finish):
    person.click("Pigments")
    person.type("Colours")
    person.press("Return Ctrl+3")
    finish()
    assert {text[-1] for text in person.children("Colours")} == {"."}
    person.press("Ctrl+Z")
    assert window.commands["ksm"].isChecked()


def test_a_run_of_the_slider_is_one_step_and_no_work_to_save(window, finish):
    start = window.session.map
    for size in (40, 12, 33):
        window.detail.slider.setValue(size)
        finish()
        assert len(window.session.map.nodes) == size
    assert (window.session.history.count(), window.isWindowModified()) == (1, False)
    window.commands["undo"].trigger()
    assert (window.session.map, window.detail.slider.value()) == (start, len(start.nodes))


def test_an_edit_made_while_the_engine_works_is_kept(window, person, finish):
    window.commands["more"].trigger()
    person.press("Tab X Return")
    finish()
    assert ("x" in person.texts, window.session.history.count()) == (True, 2)


def test_each_kind_of_suggestion_is_taken_in_one_click(window, person, take):
    person.click("Pigments")
    assert take("+") in person.children("Pigments")
    person.drag(person.spot("chlorophyll"), person.spot("Calvin cycle"))
    assert take("↳") == person.parent("chlorophyll") != "Calvin cycle"
    assert [take("✎")] == person.selected != ["chlorophyll"]
    assert (window.session.history.count(), window.canvas.hasFocus()) == (4, True)


def test_expand_adds_to_the_branch_alone(window, person, finish):
    person.click("Pigments")
    before = window.session.map
    person.press("Ctrl+Shift+E")
    finish()
    after = window.session.map
    assert {after.lineage(key)[-2] for key in after.nodes.keys() - before.nodes.keys()} == {window.session.selected}


def test_regrow_opens_a_new_sheet_with_what_was_typed_in_the_branch(window, person, finish):
    person.click("chlorophyll")
    person.press("Tab X Return")
    person.click("chlorophyll")
    before = window.session.map
    person.press("Ctrl+Shift+R")
    finish()
    assert (person.texts[0], "x" in person.children("chlorophyll")) == ("chlorophyll", True)
    assert "Carotenoids" in person.texts
    window.commands["previous_sheet"].trigger()
    assert window.session.map.nodes == before.nodes


def test_attaching_asks_before_it_replaces_the_document(window, finish, write, monkeypatch, answer):
    monkeypatch.setattr(Dialogs, "ask_files", lambda *_: [write("ice.txt", "A glacier is a river of ice.")])
    answer("cancel", "yes")
    for name in ("photosynthesis.md", "ice.txt"):
        window.commands["attach"].trigger()
        finish()
        assert window.session.map.documents[0].name == name


def test_a_proposal_for_a_deleted_sheet_is_dropped(window, finish):
    window.commands["concept"].trigger()
    finish()
    concepts = window.session.map.nodes
    window.sheets.setCurrentIndex(0)
    window.proposals.resize(5)
    window.commands["delete_sheet"].trigger()
    finish()
    assert window.session.map.nodes == concepts
