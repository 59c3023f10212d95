"""What an author did not mean readers to see stays out of the document."""

import docx
import pptx
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import gistmap
from gistmap.cli import main

SHOWN = "A glacier is a slow river of ice that carves a valley as it moves."
PRIVATE = "Reminder: the back row failed the last test on glaciers."


@pytest.fixture
def deck(tmp_path):
    deck = pptx.Presentation()
    for title, item in (("Sea ice", "Floes drift with the wind."), ("Glaciers", SHOWN)):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, item
    slide.notes_slide.notes_text_frame.text = PRIVATE
    deck.save(tmp_path / "ice.pptx")
    return tmp_path / "ice.pptx"


def test_speaker_notes_are_read_only_on_request(deck, listed):
    document = gistmap.read(deck)
    assert "failed" not in document.text
    assert document.has_unread_speaker_notes
    assert not gistmap.read(deck, pages="1").has_unread_speaker_notes
    assert not gistmap.read(deck, speaker_notes=True).notices
    assert listed(deck, speaker_notes=True)[-1] == f"[Speaker note] {PRIVATE}"
    assert PRIVATE in gistmap.generate(deck, speaker_notes=True).documents[0].text


def test_the_read_command_shows_notes_marked(deck, capsys):
    main(["read", str(deck)])
    assert f"[Speaker note] {PRIVATE}" in capsys.readouterr().out
    main(["read", str(deck), "--no-speaker-notes"])
    assert PRIVATE not in capsys.readouterr().out


@pytest.mark.parametrize("asked", [False, True])
@pytest.mark.parametrize("command", ["map", "course"])
def test_the_command_line_names_the_option(deck, capsys, command, asked):
    out = deck.parent / "maps" / "ice.md"
    out.parent.mkdir()
    arguments = [deck, "-o", out] if command == "map" else [deck.parent, "--format", "md"]
    main([command, *map(str, arguments), "--kind", "ssm", *["--speaker-notes"] * asked])
    assert ("failed" in out.read_text(encoding="utf-8")) == asked
    assert ("--speaker-notes includes them" in capsys.readouterr().err) != asked


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", '<style>aside {{ display: none }}</style><div class="slides"><section hidden><p>{}</p>'
         '<aside class="notes">{}</aside></section></div>'),
        ("a.html", '<div class="slides"><section data-markdown>\n\t\t{}\n\t\tNote: {}\n</section></div>'),
        ("a.html", "<section data-markdown><textarea data-template>{}\nNotes:\n{}</textarea></section>"),
        ("a.md", "{}\n\n::: notes\n{}\n:::\n"),
        ("a.md", "{}\n\n::: {{.notes}}\n\n{}\n\n:::\n"),
        ("a.md", "{}\n\n  :::: {{#a .notes}} \n::: incremental\n:::\n{}\n::::\n"),
        ("a.md", "{}\n\nNote: {}\n\n---\n"),
        ("a.md", "---\ntheme: sky\n---\n\n\n---\n{}\nnotes:\n\n{}\n"),
        ("a.md", "---\nmarp: true\n---\n<!-- _class: lead -->\n{} <!--\n\n{}\n-->\n"),
        ("a.md", "{}\n\n???\n{}\n\n---\n"),
    ],
)  # fmt: skip
def test_the_notes_of_slides_on_the_web(write, listed, name, content):
    path = write(name, content.format(SHOWN, PRIVATE))
    assert listed(path) == [SHOWN]
    assert gistmap.read(path).has_unread_speaker_notes
    assert listed(path, speaker_notes=True) == [SHOWN, f"[Speaker note] {PRIVATE}"]


@pytest.mark.parametrize(
    ("name", "private"),
    [
        ("a.md", "%%{}\n\nAnd more.%%"),
        ("a.md", "<!-- {} -->"),
        ("a.md", ". <!--\n\n{}\n\n-->"),
        ("a.md", "{{>>{}<<}}"),
        ("a.html", "<!-- {} -->"),
        *(("a.html", f'<p style="{rule}">{{}}</p>') for rule in ("opacity: 0.0", "font-size:0", "font-size: 0em")),
        ("a.html", "<p hidden>{}</p>"),
        ("a.html", '<style>#a p {{ display: none !important }}</style><div id="a"><p style="display: block">{}</div>'),
        ("a.html", '<section data-visibility="hidden">{}</section>'),
    ],
)
def test_comments_and_hidden_text(write, listed, name, private):
    path = write(name, f"<p>{SHOWN}</p>\n\n{private.format(PRIVATE)}")
    assert listed(path, speaker_notes=True) == [SHOWN]


@pytest.mark.parametrize("rule", ["opacity: 0; transition: opacity 1s", "font-size: 0", "opacity: 0.5"])
def test_text_that_only_seems_hidden(write, listed, rule):
    assert listed(write("a.html", f'<div style="{rule}"><p style="font-size: 12px">{SHOWN}</p></div>')) == [SHOWN]


def test_question_marks_open_no_notes_outside_slides(write, listed):
    assert listed(write("a.md", f"???\n\n???\n\n{SHOWN}")) == [SHOWN]


@pytest.mark.parametrize("before", ["", "Ice\n---\n\n", f"{SHOWN * 20}\n\n---\n\n"])
def test_a_note_to_the_reader_of_a_text_is_read(write, before):
    document = gistmap.read(write("a.md", f"{before}{SHOWN}\n\nNote: ice is slippery."))
    assert "slippery" in document.text


def test_every_slide_of_a_deck_on_the_web_is_read(write, listed):
    slides = f"<section><p>{SHOWN}</p></section><section><h2>Ice</h2><p>It is cold.</p></section>"
    assert len(listed(write("a.html", f'<div class="reveal"><div class="slides">{slides}</div></div>'))) == 3


def test_percent_signs_in_code_open_no_comment(write, listed):
    assert listed(write("a.md", f"```\n%%time\n```\n\n{SHOWN}\n\n```\n%%time\n```\n")) == [SHOWN]


@pytest.mark.parametrize("is_highlighted", [False, True])
def test_white_type_on_white_paper(tmp_path, is_highlighted):
    document = docx.Document()
    font = document.add_paragraph(f"{SHOWN} ").add_run(PRIVATE).font
    font.color.rgb = docx.shared.RGBColor(255, 255, 255)
    font.highlight_color = docx.enum.text.WD_COLOR_INDEX.BLACK if is_highlighted else None
    document.save(path := tmp_path / "a.docx")
    assert (PRIVATE in gistmap.read(path).text) == is_highlighted


def test_shapes_that_no_audience_sees(deck):
    slides = pptx.Presentation(deck)
    parked, hidden = (slides.slides[0].shapes.add_textbox(left, 0, 1000, 1000) for left in (slides.slide_width, 0))
    parked.text = hidden.text = PRIVATE
    hidden.element.nvSpPr.cNvPr.set("hidden", "1")
    slides.save(deck)
    assert "failed" not in gistmap.read(deck).text


@pytest.mark.parametrize("beside", [False, True])
def test_beamers_notes(pdf, beside):
    def slide(title):
        return [(20, 30, title, 14), (20, 120, SHOWN)]

    edge = 360 * beside
    notes = [(edge + 275, 8, "Glaciers", 3.5), (edge + 20, 100, PRIVATE)]
    pages = [slide("Glaciers") + notes] if beside else [slide("Glaciers"), notes]
    path = pdf(slide("Ice"), *pages, slide("Valleys"), size=(360 + edge, 270))
    document = gistmap.read(path)
    assert SHOWN in document.text
    assert "failed" not in document.text
    assert document.has_unread_speaker_notes
    assert PRIVATE in gistmap.read(path, speaker_notes=True).text


@pytest.mark.parametrize("is_handout", [False, True])
def test_printed_notes_pages(tmp_path, is_handout):
    canvas = Canvas(str(path := tmp_path / "a.pdf"), pagesize=(540, 720))
    for title, shown, below in (("Sea ice", "Floes drift with the wind.", ""), ("Glaciers", SHOWN, PRIVATE)):
        for bottom in (396, 80)[: 1 + is_handout]:
            canvas.rect(90, bottom, 360, 270)
        for y, text, size in ((630, title, 20), (560, shown, 11), (300, below, 11)):
            canvas.setFontSize(size)
            canvas.drawString(100, y, text)
        canvas.showPage()
    canvas.save()
    document = gistmap.read(path)
    assert SHOWN in document.text
    assert (PRIVATE in document.text, document.has_unread_speaker_notes) == (is_handout, not is_handout)


@pytest.mark.parametrize("creator", ["Microsoft® PowerPoint® 2019", "Impress", "Writer"])
def test_a_single_notes_page_is_told_by_its_maker(tmp_path, creator):
    canvas = Canvas(str(path := tmp_path / "a.pdf"), pagesize=(540, 720))
    canvas.setCreator(creator)
    canvas.rect(90, 396, 360, 270)
    canvas.drawString(100, 560, SHOWN)
    canvas.drawString(100, 300, PRIVATE)
    canvas.save()
    assert (PRIVATE in gistmap.read(path).text) == (creator == "Writer")


def test_notes_under_slides_that_are_pictures(tmp_path):
    canvas = Canvas(str(path := tmp_path / "a.pdf"), pagesize=(540, 720))
    canvas.setTitle("Microsoft PowerPoint - ice.pptx")
    for _ in range(2):
        canvas.drawInlineImage(Image.new("RGB", (4, 3)), 90, 396, 360, 270)
        canvas.drawString(100, 300, PRIVATE)
        canvas.showPage()
    canvas.save()
    with pytest.raises(gistmap.GistmapError, match="notes"):
        gistmap.read(path)
    assert PRIVATE in gistmap.read(path, speaker_notes=True).text


def test_one_slide_and_then_its_notes_page(tmp_path):
    canvas = Canvas(str(path := tmp_path / "a.pdf"), pagesize=(720, 540))
    canvas.setCreator("Impress")
    for y, text, size in ((450, "Glaciers", 44), (350, SHOWN, 18)):
        canvas.setFontSize(size)
        canvas.drawString(50, y, text)
    canvas.showPage()
    canvas.setPageSize((540, 720))
    canvas.rect(90, 396, 360, 270)
    canvas.drawString(100, 300, PRIVATE)
    canvas.save()
    assert gistmap.read(path).text == SHOWN
