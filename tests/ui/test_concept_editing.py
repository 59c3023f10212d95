import pytest
from PySide6.QtCore import QPoint, Qt

import gistmap
from gistmap.ui.dialogs.prompts import Dialogs


@pytest.fixture
def drafted(window, person, finish):
    person.press("Ctrl+4")
    finish()
    return window


def triples(window):
    nodes = window.session.map.nodes
    return {(nodes[k.start].text, k.label, nodes[k.end].text) for k in window.session.map.shown_links}


def test_each_kind_keeps_its_edits_and_both_are_saved(window, person, finish, tmp_path, monkeypatch):
    person.press("Tab X Return Ctrl+4")
    finish()
    person.press("Return Y Return Ctrl+2")
    assert ("x" in person.texts, "y" in person.texts, window.sheets.count()) == (True, False, 2)
    person.press("Ctrl+4")
    monkeypatch.setattr(Dialogs, "ask_map_path", lambda *args: tmp_path / "a.gistmap")
    person.press("Ctrl+S")
    assert ("y" in person.texts, gistmap.load(tmp_path / "a.gistmap")) == (True, window.session.workbook.as_map())


def test_a_map_from_nothing_by_keys(blank, person):
    person.press("Ctrl+Shift+N Return Tab A Return Tab B Return Ctrl+Shift+L H Return Return C Return")
    assert (triples(blank), person.texts[1:]) == ({("a", "h", "b")}, ["a", "b", "c"])
    person.click("b", Qt.KeyboardModifier.ControlModifier)
    person.press("Ctrl+M")
    assert (triples(blank), person.texts[1:]) == ({("a", "h", "c")}, ["a", "c"])
    person.press("Ctrl+Z Ctrl+Z")
    assert person.texts[1:] == ["a", "b"]


def test_a_dragged_concept_is_pinned_and_tidying_leaves_it(drafted, person, finish):
    person.drag(person.spot("chlorophyll"), QPoint(70, drafted.canvas.height() - 40))
    before = drafted.session.map
    person.press("Ctrl+T")
    finish()
    assert drafted.session.node == before.nodes[drafted.session.selected]
    assert (drafted.commands["pin"].isChecked(), drafted.session.map != before) == (True, True)


def test_the_slider_hides_weak_links_and_gives_them_back(drafted):
    before = triples(drafted)
    drafted.detail.strength.setValue(38)
    assert triples(drafted) == {triple for triple in before if triple[1]} != before
    drafted.detail.strength.setValue(0)
    assert triples(drafted) == before


def test_a_link_shows_its_sentence(drafted):
    link = next(link for link in drafted.session.map.links if link.label)
    drafted.session.select_link(link.id)
    drafted.source.refresh()
    marks = drafted.source.text.extraSelections()
    assert [mark.cursor.selectedText() for mark in marks if mark.format.fontUnderline()] == [link.citation.text]


def test_a_suggested_statement_is_taken(drafted, person, qtbot):
    person.click("photosynthesis")
    pane, before = drafted.suggestions, triples(drafted)
    qtbot.waitUntil(lambda: pane.is_current, timeout=60_000)
    text = pane.list.item(1).text()
    pane.take(pane.list.item(1))
    assert [text[3:]] == [" ".join(triple) for triple in triples(drafted) - before]


def test_a_concept_becomes_the_centre_of_a_mind_map(drafted, person):
    before, count = {triple for triple in triples(drafted) if triple[1]}, len(person.texts)
    person.click("chlorophyll")
    person.press("Ctrl+R")
    drafted.canvas.repaint()
    assert (person.texts[0], len(person.texts), drafted.sheets.count()) == ("chlorophyll", count - 1, 3)
    assert triples(drafted) >= before
