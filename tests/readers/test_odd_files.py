"""Files that no sound program writes. Each gives its text or a refusal, and gives it at all."""

import io
import zipfile
from itertools import pairwise

import docx
import pptx
import pytest
from docx.oxml.ns import qn

import gistmap
from gistmap.readers import limits, read_pasted
from gistmap.readers.pdf import ocr

PROSE = "A glacier is a slow river of ice that carves a valley as it moves."
PRINTED = f"BT /F 10 Tf 70 680 Td ({PROSE}) Tj ET"
HUGE = "9" * 60 + ".0"


@pytest.fixture
def raw_pdf(write):
    def raw_pdf(content, title="()", bookmark="()", form="", font="Helvetica", notes=""):
        objects = [
            "<</Type/Catalog/Pages 2 0 R/Outlines<</First 5 0 R>>>>",
            "<</Type/Pages/Count 1/Kids[3 0 R]>>",
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
            "/Resources<</XObject<</X 7 0 R>>/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
            f"/G<</Type/Font/Subtype/Type1/BaseFont/{font}/Encoding/WinAnsiEncoding>>>>>>{notes}>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
            f"<</Title {bookmark}/Dest[3 0 R/Fit]>>",
            f"<</Title {title}>>",
            f"<</Subtype/Form/BBox[0 0 1 1]/Length {len(form)}>>stream\n{form}\nendstream",
        ]
        body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
        return write("raw.pdf", f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 6 0 R>>".encode())

    return raw_pdf


def test_titles_cut_inside_a_character_keep_the_rest(raw_pdf, listed):
    cut = "<FEFF004900630065D83D>"  # "Ice" and half of an emoji.
    path = raw_pdf(f"BT /F 10 Tf 70 700 Td (Ice) Tj ET {PRINTED}", title=cut, bookmark=cut)
    assert listed(path) == ["Ice", PROSE]


@pytest.mark.parametrize("matrix", [f"1 0 0 {HUGE}", f"{HUGE} 0 0 1", f"1 {HUGE} 0 1"])
def test_type_too_large_for_a_float_spares_the_page(raw_pdf, listed, matrix):
    assert PROSE in listed(raw_pdf(f"{PRINTED} BT /F 10 Tf {matrix} 70 300 Tm ( ice ) Tj ET"))


def test_a_symbol_font_that_gives_latin_letters(raw_pdf, listed):
    content = "BT /F 10 Tf 70 680 Td (The cells make TNF) Tj /G 10 Tf (a) Tj /F 10 Tf ( all day.) Tj ET"
    assert listed(raw_pdf(content, font="StandardSymbolsPS")) == ["The cells make TNFα all day."]


def test_a_reviewers_strike_out(raw_pdf, listed):
    note = "/Annots[<</Subtype/StrikeOut/Rect[124 678 146 689]/QuadPoints[129 689 151 689 129 678 151 678]>>]"
    assert listed(raw_pdf(PRINTED, notes=note)) == [PROSE.replace("slow ", "")]


def test_a_scan_inside_a_scaled_form_is_a_scan(raw_pdf, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    with pytest.raises(gistmap.GistmapError, match="is a scan"):
        gistmap.read(raw_pdf("600 0 0 800 0 0 cm /X Do", form="BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"))


def test_a_method_of_packing_that_no_document_uses_is_refused(write):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
    with pytest.raises(gistmap.GistmapError, match="damaged"):
        gistmap.read(write("a.odt", file.getvalue().replace(b"BZh", b"???")))


def test_styles_may_be_based_on_each_other_but_not_without_end(tmp_path, listed):
    document = docx.Document()
    styles = [document.styles.add_style(f"Ice{n}", 1) for n in range(limits.NESTING + 1)]
    styles[0].base_style, styles[1].base_style = styles[1], styles[0]
    document.add_paragraph(PROSE, styles[0])
    document.save(path := tmp_path / "a.docx")
    assert listed(path) == [PROSE]
    for style, base in pairwise(styles):
        style.base_style = base
    document.save(path)
    with pytest.raises(gistmap.GistmapError, match="nested past the limit"):
        gistmap.read(path)


def test_a_size_too_large_for_a_float_is_refused(tmp_path):
    document = docx.Document()
    run = document.add_paragraph().add_run(PROSE)
    run.font.size = 127_000
    run.element.rPr.sz.set(qn("w:val"), "9" * 400)
    document.save(path := tmp_path / "a.docx")
    with pytest.raises(gistmap.GistmapError, match="damaged"):
        gistmap.read(path)


def test_a_stated_level_is_held_to_the_limit_of_nesting(tmp_path):
    deck = pptx.Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
    frame.text, frame.paragraphs[0].level = PROSE, 1
    deck.slides[0].element.xpath(".//a:pPr")[0].set("lvl", "9" * 30)
    deck.save(path := tmp_path / "a.pptx")
    with pytest.raises(gistmap.GistmapError, match="nested past the limit"):
        gistmap.read(path)


def test_a_row_of_comments_may_open_a_page_or_a_text(write, listed):
    assert listed(write("page", "<!---->" * 700 + f"<html><p>{PROSE}")) == [PROSE]
    assert PROSE in listed(write("text", "<!---->" * 700 + f"\n\n{PROSE}"))


def test_a_pile_of_accents_is_cut_short():
    text = read_pasted(f"{PROSE} Q" + "\u0301\u0316" * 5000).text
    assert text == f"{PROSE} Q" + "\u0316" * 15 + "\u0301" * 15


@pytest.mark.parametrize("suffix", ["pdf", "docx", "pptx", "odt", "epub", "html", "md", "txt", "srt", "vtt"])
@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b" \n\n", "no text")])
def test_a_file_with_nothing_in_it_is_refused(write, suffix, content, cause):
    with pytest.raises(gistmap.GistmapError, match=cause):
        gistmap.read(write(f"a.{suffix}", content))
