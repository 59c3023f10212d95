import docx
import pptx
import pytest
from docx.shared import Pt

import gistmap
from gistmap import engines
from gistmap.readers import limits

PROSE = "A glacier is a slow river of ice that carves a valley as it moves."
MORE = "The rocks that it leaves behind when it melts are called a moraine."


@pytest.fixture
def word(tmp_path):
    document = docx.Document()
    document.add_heading("Ice", 0)
    document.sections[0].header.paragraphs[0].text = "Geography for the ninth year of school."
    document.add_heading("Glaciers", 1)
    paragraph = document.add_paragraph("A ")
    paragraph.add_run("glacier").bold = True
    paragraph.add_run(PROSE.removeprefix("A glacier"))
    document.add_paragraph().add_run("melt(ice) and go").font.name = "Courier New"
    faked = document.add_paragraph().add_run("Deposits")
    faked.bold, faked.font.size = True, Pt(12)
    table = document.add_table(1, 2)
    table.cell(0, 0).text, table.cell(0, 1).text = "3 km", MORE
    document.add_paragraph("Till", "List Bullet")
    document.add_paragraph("Clay", "List Bullet 2")
    document.save(tmp_path / "ice.docx")
    return tmp_path / "ice.docx"


def test_word(word, listed):
    assert listed(word) == ["Ice", "# Glaciers", PROSE, "## Deposits", MORE, "- Till", "  - Clay"]
    assert gistmap.read(word).sentences[0].marked == ("glacier",)


def test_slides_keep_titles_and_levels(tmp_path, listed):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Ice"
    for title, item in (("Glaciers", "Valley"), ("Glaciers (cont.)", "Polar"), ("Secret", "Hidden"), ("Sea", "Floes")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, item
        if title == "Secret":
            slide.element.set("show", "0")
    inner = slide.placeholders[1].text_frame.add_paragraph()
    inner.text, inner.level = "Pancake\vice", 1
    deck.save(path := tmp_path / "ice.pptx")
    assert listed(path) == ["Ice", "# Glaciers", "- Valley", "- Polar", "# Sea", "- Floes", "  - Pancake ice"]
    assert listed(path, pages="5") == ["Sea", "- Floes", "  - Pancake ice"]


@pytest.fixture
def odt(packed):
    def odt(body, prologue="", manifest="<manifest/>"):
        spaces = " ".join(
            f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
            for prefix, name in (
                ("office", "office"),
                ("text", "text"),
                ("style", "style"),
                ("fo", "xsl-fo-compatible"),
            )
        )
        bold = '<style:style style:name="B"><style:text-properties fo:font-weight="bold"/></style:style>'
        content = f"{prologue}<office:document-content {spaces}>{bold}{body}</office:document-content>"
        kind = "application/vnd.oasis.opendocument.text"
        return packed("ice.odt", {"mimetype": kind, "META-INF/manifest.xml": manifest, "content.xml": content})

    return odt


def test_open_document(odt, listed):
    path = odt(
        "<text:table-of-content><text:p>Glaciers and all that they do to the land 3</text:p></text:table-of-content>"
        f'<text:h text:outline-level="1">Ice</text:h><text:p>{PROSE}<text:note><text:p>See it.</text:p></text:note>'
        '</text:p><text:p text:style-name="B">Deposits</text:p><text:list><text:list-item><text:p>Boulder<text:s/>clay'
        "</text:p><text:list><text:list-item><text:p>Till</text:p></text:list-item></text:list></text:list-item></text:list>"
    )
    assert listed(path) == ["Ice", PROSE, "# Deposits", "- Boulder clay", "  - Till"]


def test_an_entity_is_not_expanded(odt, write, listed):
    secret = write("secret.txt", "Secret")
    prologue = f'<!DOCTYPE x [<!ENTITY inner "Inner"><!ENTITY outer SYSTEM "{secret.as_uri()}">]>'
    assert listed(odt(f"<text:p>&inner;&outer;{PROSE}</text:p>", prologue)) == [PROSE]


@pytest.fixture
def epub(packed):
    def epub(**extra):
        items = (
            "".join(f'<item id="{n}" href="{n}%20.xhtml"/>' for n in "ab") + '<item id="n" href="n" properties="nav"/>'
        )
        spine = "".join(f'<itemref idref="{n}"/>' for n in "nba")
        title = '<title xmlns="http://purl.org/dc/elements/1.1/">Ice</title>'
        members = {
            "META-INF/container.xml": '<container><rootfile full-path="book/p.opf"/></container>',
            "book/p.opf": f"<package>{title}{items}{spine}</package>",
            "book/n": "<p>Go to the first chapter now.</p>",
            "book/a .xhtml": f'<h1>Deposits</h1><p>{MORE}<a epub:type="noteref">1</a></p>',
            "book/b .xhtml": f"<html><head><title/></head><body><h1>Glaciers</h1><p>{PROSE}</p></body></html>",
        }
        return packed("ice.epub", members | {f"META-INF/{name}.xml": text for name, text in extra.items()})

    return epub


def test_an_e_book_is_read_in_the_order_of_its_spine(epub, listed):
    assert listed(epub()) == ["Ice", "# Glaciers", PROSE, "# Deposits", MORE]


def test_a_web_page_is_its_article(write, listed):
    page = (
        "<!doctype html><title>Ice | Earth site</title><nav><p>Skip to the content.</p></nav><main><h1>Ice</h1>"
        f'<p>12 languages</p><p>{PROSE}<sup><a href="#1">[1]</a></sup></p><pre>melt it now.</pre><h2>Deposits</h2>'
        f'<p>{MORE}</p><ul><li><a href="/">Home</a></li></ul></main><footer><p>We use cookies here.</p></footer>'
    )
    assert listed(write("ice.html", page)) == ["Ice", PROSE, "# Deposits", MORE]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n(wind)\n\n2\n00:00:02,000 --> 00:00:03,000\n- Ice is\n\n\n"
         "3\n00:00:03,000 --> 00:00:04,000\n<i>slow.</i> It is\n1912\nyears old.\n"),
        ("a.vtt", "WEBVTT\n\nNOTE made by hand\n\n00:01.000 --> 00:02.000 align:start\n<v Guide>Ice is\n\nsecond cue\n"
         "00:02.000 --> 00:03.000\nIce is\nslow. [Music]\n\n"
         "00:03.000 --> 00:04.000\nIt is 1912 years old.\n\nNOTE x"),
    ],
)  # fmt: skip
def test_subtitles_are_what_was_said(write, listed, name, content):
    assert listed(write(name, content)) == ["Ice is slow.", "It is 1912 years old."]


def test_a_topic_called_references_is_kept(write, listed):
    assert listed(write("a.md", f"# Pointers\n\n{PROSE}\n\n# References\n\n{MORE}"))[-2:] == ["# References", MORE]


def test_several_files_go_under_their_titles(word, write):
    mindmap = engines.propose([gistmap.read(word), gistmap.read(write("Week 2.txt", PROSE))], engines.Options())
    assert [mindmap.nodes[key].text for key in mindmap.nodes[mindmap.root].children] == ["Ice", "Week 2"]


@pytest.mark.parametrize("name", ["ice.pdf", "ice.doc", "ice.txt", "ICE.DOCX", "ice"])
def test_a_misnamed_file_is_read_by_its_contents(word, write, listed, name):
    assert listed(write(name, word.read_bytes())) == listed(word)


def test_bad_files_name_their_cause(word, write, packed, odt, epub, pdf):
    old_office = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
    cases = [
        (write("cut.docx", word.read_bytes()[:9000]), "Word document is damaged or cut short"),
        (write("cut.pdf", pdf([(70, 70, PROSE)]).read_bytes()[:500]), "PDF is damaged or cut short"),
        (write("login.pdf", "<!DOCTYPE html><p>Sign in first.</p>"), "web page, not a .pdf"),
        (write("old.doc", old_office), "old format.*Save it as .docx"),
        (write("locked.docx", old_office + "EncryptedPackage".encode("utf-16-le")), "encrypted"),
        (packed("parts.docx", {"word/document.xml": "<"}), "damaged"),
        (packed("sheet.xlsx", {"xl/workbook.xml": "<a/>"}), "cannot read"),
        *((write(f"old.{end}", "{}"), "gistmap convert") for end in ("MM", "xmind", "opml", "cxl", "gistmap")),
        (write("map.xml", '<?xml version="1.0"?>\n<map version="1.0.1"><node TEXT="Ice"/></map>'), "gistmap convert"),
        (odt("", manifest="<encryption-data/>"), "encrypted"),
        (epub(encryption='<e><CipherReference URI="book/b%20.xhtml"/></e>'), "DRM"),
    ]
    for path, cause in cases:
        with pytest.raises(gistmap.GistmapError, match=f"{path.name}: .*{cause}"):
            gistmap.read(path)


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 5000])
def test_deep_nesting_is_refused(odt, write, depth):
    for path in (odt("<text:span>" * depth + "</text:span>" * depth), write("a.html", "<div>" * depth + PROSE)):
        with pytest.raises(gistmap.GistmapError, match="nested past the limit"):
            gistmap.read(path)


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "MARKUP_BYTES", "MEMBERS"])
def test_a_large_archive_is_refused(word, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(gistmap.GistmapError, match="past the limit of 5"):
        gistmap.read(word)


def test_too_many_pages_are_refused(pdf, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 1)
    with pytest.raises(gistmap.GistmapError, match="limit of 1 pages"):
        gistmap.read(pdf([(70, 70, PROSE)], [(70, 70, MORE)]))


def test_layout_that_was_typed_by_hand_in_word(tmp_path, listed):
    document = docx.Document()
    paragraph = document.add_paragraph()
    paragraph.add_run("Deposits").bold = True
    paragraph.add_run(f"\n{MORE}")
    for line in ("• Till", "\t- Clay", "• Sand"):
        document.add_paragraph(line)
    row = document.add_table(1, 2).rows[0]
    row.cells[0].text, row.cells[1].text = "Esker", "A long ridge of gravel"
    document.add_heading("Sources", 1)
    document.add_paragraph("Glaciers have shrunk since 1950", "List Bullet")
    document.save(path := tmp_path / "notes.docx")
    items = ["- Till", "  - Clay", "- Sand", "- Esker: A long ridge of gravel"]
    assert listed(path) == ["# Deposits", MORE, *items, "# Sources", "- Glaciers have shrunk since 1950"]


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Images from the Hubble telescope showed that the universe expands.", True),
        ("Credit: money that a bank lends.", True),
        ("Mitosis = cell division", True),
        ("# of trials was five.", True),
        ("Image courtesy of the ice museum", False),
        ("depth = probe.measure(ice)", False),
    ],
)
def test_prose_is_told_from_credits_and_code(write, listed, line, kept):
    assert (line in listed(write("a.txt", f"{PROSE}\n\n{line}\n\n{MORE}"))) == kept


def test_a_page_cut_inside_its_first_comment_has_no_text(write):
    with pytest.raises(gistmap.GistmapError, match="no text"):
        gistmap.read(write("a.html", "<!-- saved from"))


def test_a_paragraph_inside_another_is_read_once(odt, listed):
    assert listed(odt(f"<text:p>{PROSE}<text:p>{MORE}</text:p></text:p>")) == [PROSE, MORE]


def test_a_chapter_that_is_listed_twice_is_read_once(packed, listed):
    package = "".join(f'<item id="{key}" href="a"/><itemref idref="{key}"/>' for key in "ab")
    members = {"META-INF/container.xml": '<c><rootfile full-path="p"/></c>', "p": f"<p>{package}</p>", "a": PROSE}
    assert listed(packed("a.epub", members)) == [PROSE]


@pytest.mark.parametrize("bullet", ["-", "•", "➢", "(1)", "a.", "b)"])
def test_a_bullet_is_one_in_every_format(write, pdf, listed, bullet):
    lines = [f"{bullet} Till", f"{bullet} Sand"]
    paths = [write("a.txt", "\n".join(lines)), write("a.html", "".join(f"<p>{line}</p>" for line in lines))]
    if bullet.isascii():
        paths.append(pdf([(70, 200 + 12 * row, line) for row, line in enumerate(lines)]))
    assert [listed(path) for path in paths] == [["- Till", "- Sand"]] * len(paths)
