import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCharFormat
from reportlab.pdfgen.canvas import Canvas

import gistmap
from gistmap.core.document import Box
from gistmap.drawing.style import LIGHT
from gistmap.readers.pdf import rendering
from gistmap.ui.panes.source_pages import SourcePages
from gistmap.ui.panes.source_text import SourceText

LINES = ["Glaciers are rivers of ice. The rocks that they leave are", "called a moraine. Floes drift on the sea."]


@pytest.fixture
def pdf(tmp_path):
    canvas = Canvas(str(tmp_path / "ice.pdf"), (500, 700))
    for lines in (["Snow falls on the mountains in the winter."], LINES):
        for number, line in enumerate(lines):
            canvas.drawString(50, 600 - 15 * number, line)
        canvas.showPage()
    canvas.save()
    return tmp_path / "ice.pdf"


def tinted(window):
    window.source.refresh()
    return {mark.cursor.selectedText(): QTextCharFormat(mark.format) for mark in window.source.text.extraSelections()}


def test_the_selected_nodes_sentence_is_marked_in_its_branchs_colour(window, person):
    person.click(person.children("Calvin cycle")[0])
    marks = tinted(window)
    assert [text for text in marks if marks[text].fontUnderline()] == [window.session.node.citation.text]
    hue = pytest.approx(marks["Calvin cycle"].background().color().hue(), abs=12)
    assert marks[window.session.node.citation.text].background().color().hue() == hue
    assert set(marks) <= {node.citation.text for node in window.session.map.nodes.values()}


def test_words_selected_after_an_emoji_become_a_node_tied_to_their_sentence(blank, person, finish):
    blank.opening.open_text("# Tea\n\n🍵🍵 Green tea is steamed. Black tea is left to darken in the air.")
    finish()
    blank.source.refresh()
    person.press("F7")
    assert blank.source.text.find("left to darken")
    person.press("Return")
    source = person.shape("left to darken").node.citation
    assert blank.session.map.documents[0].text[slice(*source.span)] == "Black tea is left to darken in the air."


def test_a_click_on_a_mapped_sentence_selects_its_node(window, person, qtbot):
    window.source.refresh()
    text = window.source.text
    cursor = text.document().find("stomata")
    text.setTextCursor(cursor)
    at = text.cursorRect(cursor).center() - QPoint(15, 0)
    text.moveCursor(cursor.MoveOperation.Left)
    qtbot.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert person.selected == ["stomata"]


def test_each_word_of_a_shared_line_goes_to_its_own_sentence(pdf):
    document = gistmap.read(pdf)
    _, words = rendering.find(document.original, None).page(2, 500, document.sentences[2:3])
    assert " ".join(document.text[w.start : w.end] for w in words) == "The rocks that they leave are called a moraine"
    assert words[0].box.left > 0.3 > words[-1].box.left


def test_the_pdf_is_found_beside_the_map_but_not_once_it_has_changed(pdf, tmp_path):
    original = gistmap.read(pdf).original
    (tmp_path / "moved").mkdir()
    moved = pdf.rename(tmp_path / "moved" / pdf.name)
    assert (rendering.find(original, None), len(rendering.find(original, moved.parent).sizes)) == (None, 2)
    moved.write_bytes(moved.read_bytes() + b"\n")
    assert rendering.find(original, moved.parent) is None


def test_words_are_taken_from_the_real_page(blank, person, finish, qtbot, pdf):
    blank.opening.open_files([pdf])
    finish()
    qtbot.waitUntil(lambda: isinstance(blank.source.view, SourcePages), timeout=30_000)
    person.click("moraine")
    blank.source.refresh()
    pages = blank.source.pages
    qtbot.waitUntil(lambda: (pages.viewport().repaint(), 2 in pages._pages)[1], timeout=30_000)
    start, end = (pages._rect(Box(2, x, 0.158, x, 0.158)).topLeft().toPoint() for x in (0.31, 0.37))
    assert pages.viewport().rect().contains(start)
    person.drag(start, end, widget=pages.viewport())
    person.press("Return")
    assert (person.parent("Floes drift"), person.shape("Floes drift").node.citation.page) == ("moraine", 2)


def test_the_text_follows_long_jumps(blank, finish, shared):
    blank.opening.open_files([shared / "documents" / "parallel-computing-ja.md"])
    finish()
    for key in reversed(blank.session.map.parents):
        blank.session.select(key)
        assert blank.session.node.citation.text in tinted(blank)


def test_a_second_document_is_not_all_bold(qtbot, write):
    qtbot.addWidget(pane := SourceText(LIGHT))
    for name in "ab":
        pane.load(gistmap.read(write(f"{name}.md", "## Ice\n\nA glacier is a river.\n\n## Rock\n\nIt is hard.")))
        weights = [pane.document().find(word).charFormat().fontWeight() for word in ("Ice", "glacier")]
        assert weights == [700, 400]
        pane.setTextCursor(pane.document().find("Ice"))


def test_enter_on_the_map_adds_a_sibling_and_no_passage(window, person):
    person.click("Pigments")
    before = person.texts
    person.press("Return X Return")
    assert sorted(person.texts) == sorted([*before, "x"])
