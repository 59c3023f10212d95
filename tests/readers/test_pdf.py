import textwrap

import pypdfium2
import pytest

import gistmap
from gistmap.cli import main
from gistmap.readers.pdf import ocr

SENTENCES = [
    f"The {animal} spends most of the long winter asleep in a burrow that it digs under the roots of a tree."
    for animal in "badger marmot dormouse hedgehog tortoise chipmunk hamster toad lemur skunk".split()
]


def column(lines, left=70, top=120):
    return [(left, top + 12 * row, line) for row, line in enumerate(lines)]


def texts(path, **options):
    return [sentence.text for sentence in gistmap.read(path, **options).sentences]


@pytest.fixture
def book(pdf):
    """Five pages that each end inside a sentence, with a header that changes and a page number."""
    lines = textwrap.wrap(" ".join(SENTENCES), 44)
    step = -(-len(lines) // 5)
    headers = ["Winter", "Winter", "Winter", "Burrows", "Roots"]
    return pdf(
        *(
            [(70, 50, header), (500, 50, str(n + 11)), *column(lines[n * step : (n + 1) * step])]
            for n, header in enumerate(headers)
        )
    )


def test_sentences_run_across_pages_and_furniture_is_left_out(book):
    assert texts(book) == SENTENCES


def test_columns_are_read_in_turn_even_if_printed_row_by_row(pdf):
    lines = textwrap.wrap(" ".join(SENTENCES), 44)
    half = len(lines) // 2 + 1
    rows = sorted(column(lines[:half]) + column(lines[half:], left=320), key=lambda line: line[1])
    document = gistmap.read(pdf([(70, 70, "How the animals of the forest get through it", 22), *rows]))
    assert document.title == "How the animals of the forest get through it"
    assert [sentence.text for sentence in document.sentences] == SENTENCES


def test_a_sentence_knows_its_page_and_place(pdf):
    path = pdf(column([SENTENCES[0]]), column([SENTENCES[1]], left=60, top=400))
    (box,) = gistmap.read(path).sentences[1].boxes
    assert (box.page, box.left) == (2, 0.1)
    assert box.top < 0.5 < box.bottom < 0.51


def test_a_place_is_on_the_page_as_a_viewer_turns_it(pdf, tmp_path):
    with pypdfium2.PdfDocument(pdf(column([SENTENCES[0]], left=60, top=200))) as turned:
        turned[0].set_rotation(90)
        turned.save(tmp_path / "turned.pdf")
    (box,) = gistmap.read(tmp_path / "turned.pdf").sentences[0].boxes
    assert box.top == 0.1
    assert box.left < 0.75 < box.right


def test_a_hyphen_goes_unless_the_word_has_one(pdf):
    lines = [
        "Warm-blooded animals save their fat by hiber-",
        "nation, and all of these sleepers are warm-",
        "blooded too.",
    ]
    assert texts(pdf(column(lines))) == [
        "Warm-blooded animals save their fat by hibernation, and all of these sleepers are warm-blooded too."
    ]


def test_headings_come_from_bookmarks_and_type_and_apparatus_is_left_out(pdf, listed):
    page = [
        (70, 100, "Sleep", 10, "bookmark"),
        *column(SENTENCES[:1]),
        (70, 150, "Burrows", 10, "bold"),
        *column(SENTENCES[1:2], top=170),
        (70, 200, "while asleep: wait(1)", 10, "code"),
        (70, 230, "Figure 1: A burrow as it looks when it is seen from the side."),
        (70, 260, "References", 10, "bookmark"),
        (70, 280, "Lyman, C. (1982). Hibernation and torpor in mammals and birds."),
    ]
    assert listed(pdf(page)) == ["Sleep", SENTENCES[0], "# Burrows", SENTENCES[1]]


def test_bullets_keep_their_nesting_and_terms_their_marks(pdf, listed):
    page = [(70, 100, "- Sleepers"), (90, 112, "- Bats"), (70, 124, "- Travellers")]
    page += [(70, 160, "A short sleep in the cold is called"), (219, 160, "torpor", 10, "bold"), (252, 160, "by most.")]
    path = pdf(page)
    assert listed(path)[:3] == ["- Sleepers", "  - Bats", "- Travellers"]
    assert gistmap.read(path).sentences[-1].marked == ("torpor",)


def test_slides_give_a_heading_for_each_title(pdf, listed):
    def slide(title, *bullets):
        return [(60, 60, title, 36), *((60, 150 + 50 * i, f"- {text}", 22) for i, text in enumerate(bullets))]

    slides = [
        slide("Winter"),
        slide("Sleep", "Bats", "Bears"),
        slide("Sleep (2)", "Bears", "Toads"),
        slide("Flight", "Geese"),
    ]
    assert listed(pdf(*slides, size=(800, 450))) == [
        "Winter",
        "# Sleep",
        "- Bats",
        "- Bears",
        "- Toads",
        "# Flight",
        "- Geese",
    ]


def test_pages_choose_the_sentences_that_start_on_them(book):
    whole = gistmap.read(book)
    assert texts(book, pages="2-3,5") == [s.text for s in whole.sentences if s.page in (2, 3, 5)] != SENTENCES
    with pytest.raises(gistmap.GistmapError, match="last page is 5"):
        gistmap.read(book, pages="9-")


def test_a_password_is_asked_for_and_taken(pdf, capsys, monkeypatch):
    path = str(pdf(column(SENTENCES[:1]), encrypt="sésame"))
    assert main(["read", path]) == 1
    assert "--password" in capsys.readouterr().err
    assert main(["read", path, "--password", "wrong"]) == 1
    assert "does not open it" in capsys.readouterr().err
    monkeypatch.setenv("GISTMAP_PASSWORD", "sésame")
    assert main(["read", path]) == 0
    assert SENTENCES[0] in capsys.readouterr().out


@pytest.fixture
def scan(pdf, tmp_path):
    with pypdfium2.PdfDocument(pdf(column(textwrap.wrap(SENTENCES[0], 60), top=50), size=(400, 120))) as printed:
        printed[0].render(scale=3).to_pil().save(tmp_path / "scan.pdf", resolution=216)
    return tmp_path / "scan.pdf"


def test_a_scan_without_ocr_says_how_to_add_it(scan, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    with pytest.raises(gistmap.GistmapError, match=r"is a scan.*gistmap\[ocr\]"):
        gistmap.read(scan)


def test_scanned_pages_among_others_are_reported(scan, pdf, tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    with pypdfium2.PdfDocument(pdf(column(SENTENCES[1:2]))) as mixed, pypdfium2.PdfDocument(scan) as scanned:
        mixed.import_pages(scanned)
        mixed.save(tmp_path / "mixed.pdf")
    (notice,) = gistmap.generate(tmp_path / "mixed.pdf").notices
    assert "Scanned pages were left out" in notice


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the [ocr] extra")
def test_ocr_reads_a_scan(scan):
    assert texts(scan) == SENTENCES[:1]


def test_a_narrow_gutter_parts_columns_and_a_wide_space_does_not(pdf):
    from reportlab.pdfbase.pdfmetrics import stringWidth

    lines = textwrap.wrap(" ".join(SENTENCES), 34)
    half = len(lines) // 2 + 1
    page = []
    for row, line in enumerate(lines):  # Each line is justified to 170 points, and the gutter is 10.
        left, words = 70 + 180 * (row >= half), line.split()
        widths = [stringWidth(word, "Helvetica", 10) for word in words]
        space = 3 if row == len(lines) - 1 else (170 - sum(widths)) / (len(words) - 1)
        page += [(left + sum(widths[:i]) + i * space, 200 + 12 * (row % half), word) for i, word in enumerate(words)]
    assert texts(pdf(sorted(page, key=lambda word: word[1]))) == SENTENCES


@pytest.mark.parametrize(
    ("end", "start", "count"),
    [("im 19.", "Jahrhundert", 1), ("im", "19. Jahrhundert", 1), ("um 19.", "Damals", 2)],
)
def test_an_ordinal_at_a_columns_end_closes_no_sentence(pdf, end, start, count):
    left = ["Die Städte an den großen Flüssen wuchsen", f"mit der Eisenbahn und den Fabriken {end}"]
    right = [f"{start} so schnell wie nie zuvor und", "zogen die Menschen vom Land zu sich."]
    found = texts(pdf(column(left, top=200) + column(right, left=320, top=200)))
    assert (" ".join(found), len(found)) == (" ".join(left + right), count)
