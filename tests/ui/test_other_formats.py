import pytest

import gistmap

OLD = """<opml><body><outline text="Plants" odd="kept">
<outline text="Pigments"/><outline text="my homework"/></outline></body></opml>"""


@pytest.fixture
def path(blank, finish, write):
    blank.opening.open_files([path := write("old.opml", OLD)])
    finish()
    return path


def test_another_programs_map_is_saved_in_place(path, person, blank):
    person.press("Tab X Return Ctrl+S")
    assert ('odd="kept"' in path.read_text(), 'text="x"' in path.read_text(), blank.isWindowModified()) == (
        True,
        True,
        False,
    )


def test_a_loss_is_told_before_the_file_is_written_and_only_once(path, person, blank, answer):
    asked = answer("cancel", "yes")
    blank.commands["icon_star"].trigger()
    person.press("Ctrl+S")
    assert (path.read_text(), blank.isWindowModified()) == (OLD, True)
    person.press("Ctrl+S X Return Ctrl+S")
    assert (asked, bool(gistmap.load(path).saying("x"))) == (["old.opml cannot hold 1 icon."] * 2, True)


def test_an_attached_document_gives_passages_and_suggestions(path, person, blank, finish, sample, qtbot):
    blank.proposals.attach([gistmap.read(sample)])
    finish()
    assert (person.texts, person.shape("my homework").node.citation) == (["Plants", "Pigments", "my homework"], None)
    assert blank.notice.label.text().startswith("1 of 2 nodes")
    person.click("Pigments")
    qtbot.waitUntil(lambda: blank.suggestions.is_current, timeout=60_000)
    assert "+  chlorophyll" in [
        blank.suggestions.list.item(row).text() for row in range(blank.suggestions.list.count())
    ]
    blank.detail.slider.setValue(15)
    finish()
    assert (len(person.texts), person.texts.count("Pigments")) == (15, 1)
    blank.session.history.setIndex(0)
    assert not blank.session.map.documents


def test_attaching_leaves_the_notes_of_the_file_as_they_were(path, blank, finish, sample):
    blank.proposals.attach([gistmap.read(sample)])
    finish()
    gistmap.save(blank.session.map, path)
    assert [node.note for node in gistmap.load(path).nodes.values()] == [""] * 3
