import pytest
from pptx import Presentation
from PySide6.QtCore import Qt
from reportlab.pdfgen.canvas import Canvas

from gistmap.ui.dialogs import parts
from gistmap.ui.dialogs.prompts import Dialogs

BOOK = "# Rivers\n\n## Source\n\nA spring feeds the river.\n\n## Mouth\n\nA delta ends it.\n\n# Seas\n\nTides turn."


@pytest.fixture
def pick(blank, finish, write, monkeypatch):
    def pick(choose):
        monkeypatch.setattr("gistmap.core.parts.LONG", 10)
        monkeypatch.setattr(
            parts.PartPicker, "exec", lambda picker: (choose(picker), picker.accept(), picker.result())[2]
        )
        blank.opening.open_files([write("book.md", BOOK)])
        finish()
        return next(iter(blank.session.map.documents), None)

    return pick


def test_a_ticked_chapter_becomes_the_map(blank, pick):
    document = pick(lambda picker: picker.tree.topLevelItem(0).setCheckState(0, Qt.CheckState.Checked))
    assert [sentence.text for sentence in document.sentences] == ["A spring feeds the river.", "A delta ends it."]
    assert blank.session.map.nodes[blank.session.map.root].text == "Rivers"
    assert blank.commands["part"].isEnabled()


def test_with_nothing_ticked_the_whole_is_mapped(pick):
    assert len(pick(lambda picker: None).sentences) == 3


def test_wrong_pages_keep_the_picker_open(pick):
    assert pick(lambda picker: picker.pages.setText("9-2")) is None


def test_asking_the_old_map_for_more_does_not_cancel_the_opening_of_a_new_one(window, finish, write):
    window.opening.open_files([write("rivers.md", BOOK)])
    for name in ("ssm", "more", "expand", "regrow"):
        window.commands[name].trigger()
    finish()
    assert window.session.map.documents[0].name == "rivers.md"
    assert window.commands["ssm"].isEnabled() and window.detail.slider.isEnabled()


def test_a_password_is_asked_for_until_it_is_right(blank, finish, tmp_path, monkeypatch):
    canvas = Canvas(str(tmp_path / "locked.pdf"), encrypt="right")
    canvas.drawString(70, 500, "A spring feeds the river.")
    canvas.save()
    answers = ["right", "wrong"]
    monkeypatch.setattr(Dialogs, "ask_text", lambda *_, **__: answers.pop())
    blank.opening.open_files([tmp_path / "locked.pdf"])
    finish()
    assert (answers, len(blank.session.map.documents[0].sentences)) == ([], 1)


def test_another_language_gets_one_notice(blank, finish):
    blank.opening.open_text("La source est le début de la rivière. Le delta est la fin de son cours.")
    finish()
    assert blank.notice.isVisible()
    assert blank.notice.label.text().count("French") == 1


def test_speaker_notes_come_in_only_by_a_click_on_the_notice(blank, finish, tmp_path, qtbot):
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Rivers", "A spring feeds the river."
    slide.notes_slide.notes_text_frame.text = "Sam failed the last test."
    deck.save(tmp_path / "a.pptx")
    blank.opening.open_files([tmp_path / "a.pptx"])
    for is_included in (False, True):
        finish()
        assert ("Sam" in blank.session.map.documents[0].text) == is_included != blank.notice.offer.isVisible()
        qtbot.mouseClick(blank.notice.offer, Qt.MouseButton.LeftButton)


def test_the_source_pane_shows_the_document_that_the_node_cites(blank, finish, write, person):
    blank.opening.open_files([write("a.md", BOOK), write("b.md", "# Ice\n\nA glacier leaves a moraine behind.")])
    finish()
    for text, shown in (("Ice", "glacier"), ("Rivers", "delta")):
        person.click(text)
        blank.source.refresh()
        assert [word for word in ("glacier", "delta") if word in blank.source.text.toPlainText()] == [shown]
