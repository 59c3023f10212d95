import pytest
from PySide6.QtCore import Qt
from reportlab.pdfgen.canvas import Canvas

from gistmap.ui import dialogs, parts

BOOK = "# Rivers\n\n## Source\n\nA spring feeds the river.\n\n## Mouth\n\nA delta ends it.\n\n# Seas\n\nTides turn."


@pytest.fixture
def pick(blank, finish, write, monkeypatch):
    def pick(choose):
        monkeypatch.setattr("gistmap.core.parts.LONG", 10)
        monkeypatch.setattr(
            parts.PartPicker, "exec", lambda picker: (choose(picker), picker.accept(), picker.result())[2]
        )
        blank.drafting.open_files([write("book.md", BOOK)])
        finish()
        return blank.session.map.document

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
    window.drafting.open_files([write("rivers.md", BOOK)])
    for name in ("ssm", "more", "expand", "regrow"):
        window.commands[name].trigger()
    assert not window.detail.slider.isEnabled()
    finish()
    assert window.session.map.document.name == "rivers.md"
    assert window.commands["ssm"].isEnabled() and window.detail.slider.isEnabled()


def test_a_password_is_asked_for_until_it_is_right(blank, finish, tmp_path, monkeypatch):
    canvas = Canvas(str(tmp_path / "locked.pdf"), encrypt="right")
    canvas.drawString(70, 500, "A spring feeds the river.")
    canvas.save()
    answers = ["right", "wrong"]
    monkeypatch.setattr(dialogs, "ask_password", lambda parent, reason: answers.pop())
    blank.drafting.open_files([tmp_path / "locked.pdf"])
    finish()
    assert (answers, len(blank.session.map.document.sentences)) == ([], 1)


def test_another_language_gets_one_notice(blank, finish):
    blank.drafting.open_text("La source est le début de la rivière. Le delta est la fin de son cours.")
    finish()
    assert blank.notice.isVisible()
    assert blank.notice.label.text().count("French") == 1
