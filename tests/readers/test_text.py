import textwrap

import pytest

import gistmap
from gistmap.cli.listing import as_text
from gistmap.readers import limits, read_pasted

PROSE = (
    "The café sells crème brûlée and “déjà vu” éclairs to Dr. Müller, who is naïve about their price. "
    "It opens at 7.30 every day of the week, and it closes when the last of them has been sold."
)


def sentences(document):
    return [sentence.text for sentence in document.sentences]


def test_spans_point_into_the_text(sample):
    document = gistmap.read(sample)
    assert len(document.sentences) > 20
    assert all(document.text[s.start : s.end] == s.text for s in document.sentences)


@pytest.mark.parametrize("width", [45, 60, 72, 100])
def test_hard_wraps_are_joined(width):
    assert sentences(read_pasted(textwrap.fill(PROSE, width))) == sentences(read_pasted(PROSE))


def test_a_paragraph_on_each_line_is_not_joined():
    assert len(read_pasted(f"{PROSE}\n{PROSE}\n{PROSE}").blocks) == 3


def test_typed_headings_and_lists():
    notes = f"Cells\n=====\n\nPLANT CELLS\n\n{PROSE}\n\nParts\n\n- wall\n    - cellulose\n- vacuole\n"
    lines = [line for line in as_text(read_pasted(notes)).split("\n") if line]
    assert lines[:2] + lines[4:] == ["Cells", "# PLANT CELLS", "## Parts", "- wall", "  - cellulose", "- vacuole"]


def test_a_gutenberg_book_loses_its_catalogue_entry_and_licence():
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK TEA ***"
    book = f"Title: Tea\n\n{marker.format('START')}\n\nProduced by a volunteer\n\nIt is _very_ hot.\n\n"
    document = read_pasted(f"{book}{marker.format('END')}\n\nThe licence.")
    assert (document.title, sentences(document)) == ("Tea", ["It is very hot."])


def test_markdown_keeps_prose_and_marks_and_leaves_code(write):
    text = "---\ntitle: Git\nminutes: 5\n---\n::: tip\nA **commit** is\n[saved](http://a.b).[^1]\n:::\n```\nls\n```\n"
    document = gistmap.read(write("a.md", text))
    assert (document.title, sentences(document)) == ("Git", ["A commit is saved."])
    assert document.sentences[0].marked == ("commit",)


@pytest.mark.parametrize("suffix", [".md", ".txt"])
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8-sig", "\n"), ("utf-8", "\r")]
)
def test_a_file_as_people_save_it_gives_the_same_map(write, suffix, encoding, newline):
    text = f"Café\n====\n\n{textwrap.fill(PROSE, 70)}\n\n- thé\n  - vert\n"
    saved = write(f"SAVED{suffix.upper()}", text.replace("\n", newline).encode(encoding))
    assert gistmap.generate(saved) == gistmap.generate(write(f"clean{suffix}", text))


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.md", "> " * 5000 + "deep"), ("a.txt", "".join(f"{' ' * n}- item\n" for n in range(300)))],
    ids=["quotes", "list"],
)
def test_deep_nesting_is_refused(write, name, text):
    with pytest.raises(gistmap.GistmapError, match="nested past the limit"):
        gistmap.read(write(name, text))


def test_too_much_text_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 100)
    with pytest.raises(gistmap.GistmapError, match="past the limit"):
        gistmap.read(write("a.txt", PROSE))


@pytest.mark.parametrize("opening", ["", "# Cells\n", "It has these.\n", "It has these.\n\n", "- cell\n\n# Parts\n\n"])
def test_a_markdown_list_may_start_with_a_tab(write, listed, opening):
    path = write("a.md", f"{opening}\t- wall\n\t\t- cellulose\n\n\t- vacuole\n\nRun this.\n\n\tls the cell\n")
    assert listed(path)[-4:] == ["- wall", "  - cellulose", "- vacuole", "Run this."]


def test_a_tab_under_a_markdown_item_nests(write, listed):
    assert listed(write("a.md", "- wall\n\t- cellulose\n")) == ["- wall", "  - cellulose"]


def test_a_terminals_colour_codes_are_left_out(write, listed):
    text = "The cell is \x1b[1;32malive\x1b[0m and it has these parts.\n\n\x1b[32m- wall\x1b(B\x1b[m\n- vacuole\n"
    assert listed(write("a.txt", text)) == ["The cell is alive and it has these parts.", "- wall", "- vacuole"]
    assert sentences(read_pasted(text)) == ["The cell is alive and it has these parts.", "wall", "vacuole"]


def test_a_wrapped_item_runs_on_at_a_capital_but_not_into_a_topic():
    item = "The wall of a cell was first seen in a slice of cork by\nRobert Hooke."
    assert sentences(read_pasted(f"(a) {item}")) == [item.replace("\n", " ")]
    notes = "- the wall of a cell was first seen in a slice of cork\nVacuoles\n- hold water"
    assert sentences(read_pasted(notes))[0].endswith("cork")


def test_a_dash_of_dialogue_is_no_bullet():
    assert [block.depth for block in read_pasted("— Il pleut.\n\n— Oui, il pleut.").blocks] == [0, 0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "cp1252") for text in ("Add ½ a cup", "It costs £5.", "The cell is 40 µm wide.", "It’s 100 °C.")),
        *((text, "cp1252") for text in ("See § 3", "café", "Use ¼ of it", "5 × 3", "± 2 mm")),
        *(("Клетка есть основная единица жизни.", encoding) for encoding in ("cp1251", "koi8-r", "cp866")),
        *(("Komórka jest jednostką życia. Ściana chroni ją.", encoding) for encoding in ("cp1250", "iso8859-2")),
        ("細胞は生命の基本単位です。", "shift_jis"),
        ("细胞是生命的基本单位。", "gbk"),
        ("Add ½ a cup", "utf-16-le"),
    ],
)
def test_a_short_file_in_an_old_encoding(write, text, encoding):
    assert gistmap.read(write("a.txt", text.encode(encoding))).text == text


def test_a_no_break_space_after_a_marker(write, listed):
    assert listed(write("a.md", "#\xa0Ice\n\n-\xa0Till")) == ["Ice", "- Till"]


def test_a_stray_nul_leaves_no_mark_in_markdown(write):
    text = "Ice is frozen water, and it floats on the lakes and the rivers in winter. " * 3
    assert gistmap.read(write("a.md", f"{text}\0")).text == text.strip()
