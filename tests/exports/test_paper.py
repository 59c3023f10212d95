"""Pictures, print and worksheets."""

import ctypes
import os
import re
import subprocess
import sys
from contextlib import closing
from itertools import islice

import pypdfium2 as pdfium
import pytest
from lxml import etree
from PySide6.QtGui import QImage

from gistmap.classroom import blanks
from gistmap.classroom.worksheet import WorksheetOptions, versions_of
from gistmap.cli import main
from gistmap.core import content
from gistmap.drawing.layout import Layout
from gistmap.exports.booklet import Setup, printed
from gistmap.exports.worksheet import worksheet
from gistmap.plugins import tree

pytestmark = pytest.mark.usefixtures("qapp")


def bushy(size):
    return tree("Centre", ((0 if n % 97 == 0 else 1 + bool(n % 7), f"idea{n}x") for n in range(size)))


def pages(data):
    with closing(pdfium.PdfDocument(data)) as pdf:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]


def smallest_type(data):
    sizes, size = [], ctypes.c_float()
    with closing(pdfium.PdfDocument(data)) as pdf:
        for text in (text for page in pdf for text in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_TEXT])):
            pdfium.raw.FPDFTextObj_GetFontSize(text, size)
            sizes.append(size.value * abs(text.get_matrix().a))
    return min(sizes)


def test_labels_are_real_text_in_svg_and_pdf(awkward, awkward_texts, saved):
    assert set(awkward_texts) <= {part.text for part in etree.parse(saved(awkward, "a.svg")).iter("{*}text")}
    (text,) = pages(saved(awkward, "a.pdf").read_bytes())
    assert [word for word in awkward_texts[:4] if word not in text] == []


@pytest.mark.parametrize("setup", [Setup(), Setup("letter", colour=False, poster=True)])
def test_a_large_map_is_printed_whole_at_eight_points_or_more(setup):
    data = printed(bushy(400), setup).pdf()
    assert set(map(str, range(400))) - set(re.findall(r"idea(\d+)x", "".join(pages(data)).replace(" ", ""))) == set()
    assert 8 <= smallest_type(data) < 9.5
    with closing(pdfium.PdfDocument(data)) as pdf:
        assert sorted(pdf.get_page_size(0)) == ([595, 842] if setup.paper == "a4" else [612, 792])
        pixels = pdf[1].render().to_numpy()
        assert (pixels[..., 0] == pixels[..., 2]).all() != setup.colour


def test_a_branch_points_to_its_page_and_a_parted_link_is_listed():
    mindmap = bushy(400)
    first, second = mindmap.nodes[mindmap.root].children[:2]
    linked = content.join(mindmap, "k", mindmap.nodes[first].children[0], mindmap.nodes[second].children[0])
    texts = pages(printed(content.relabel(linked, "k", "feeds"), Setup()).pdf())
    assert "idea98x" in texts[int(re.search(r"idea97x → p\. (\d+)", texts[0])[1]) - 1]
    assert "idea1x — feeds → idea98x" in texts[-1]


def test_five_thousand_nodes_give_a_whole_picture(saved):
    image = QImage(str(saved(mindmap := bushy(5000), "a.png")))
    bounds = Layout(mindmap).bounds
    assert image.height() / image.width() == pytest.approx(bounds.height() / bounds.width(), rel=0.1)
    for y in (40, image.height() - 40):
        assert len({image.pixel(x, y) for x in range(image.width())}) > 2


@pytest.mark.parametrize("kind", ["drafted", "concept_map"])
@pytest.mark.parametrize("level", blanks.LEVELS)
def test_no_answer_is_on_the_sheet_and_all_are_in_the_key(request, kind, level):
    mindmap, wishes = request.getfixturevalue(kind), WorksheetOptions(level, word_bank=False)
    sheet, key = (" ".join(pages(booklet.pdf())) for booklet in worksheet(mindmap, wishes, Setup(), apart=True))
    gaps = next(versions_of(mindmap, wishes))
    assert len(gaps) == round(blanks.LEVELS[level] * (len(mindmap.nodes) - 1))
    assert [gap.answer for gap in gaps if not gap.is_link and re.search(rf"\b{gap.answer}\b", sheet, re.I)] == []
    assert [gap.answer for mark, gap in enumerate(gaps, 1) if f"{mark}. {gap.answer}" not in key] == []
    assert ("Name:" in sheet, "Clues" in sheet, "under “" in key) == (True, level != "hard", True)


def test_blanks_have_one_size_and_no_marks(drafted):
    noted = content.amend(drafted, drafted.parents, note="x", icons=("star",))
    gaps = [blank for blank in blanks.possible(noted) if len(noted.lineage(blank.key)) == 3]
    layout = Layout(blanks.gapped(noted, dict.fromkeys(gaps, "1")))
    assert len({layout[gap.key].rect.size().toTuple() for gap in gaps}) == 1 < len({len(gap.answer) for gap in gaps})


def test_versions_differ_and_a_seed_repeats_them(drafted):
    (first, second), again = (
        islice(versions_of(drafted, WorksheetOptions(seed=3)), 2),
        next(versions_of(drafted, WorksheetOptions(seed=3))),
    )
    assert first == again
    assert len(set(first) & set(second)) <= len(first) // 2


def test_a_worksheet_of_a_document_needs_no_display(sample, tmp_path):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    options = ["-o", tmp_path / "w.pdf", "--versions", "2", "--level", "easy", "--kind", "ssm", "--nodes", "10"]
    subprocess.run([sys.executable, "-m", "gistmap", "worksheet", sample, *options], env=bare, check=True)
    text = " ".join(pages((tmp_path / "w.pdf").read_bytes()))
    assert (text.count("Word bank"), "Answers" in text) == (2, False)
    assert "Answers · version B" in " ".join(pages((tmp_path / "w-key.pdf").read_bytes()))


def test_the_document_is_never_written_over(drafted, saved, capsys):
    path = str(saved(drafted, "a.pdf"))
    assert [main([command, path, "-o", path]) for command in ("map", "print", "worksheet")] == [1, 1, 1]
    assert "the file that is being read" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "answers", "expected"),
    [
        ("The nucleus has 2 membranes", {"nucleus": "(2)", "2": "(7)"}, "The (2) has (7) membranes"),
        ("Rats learn at rates", {"rate": "(1)"}, "Rats learn at (1)"),
        ("Nuclei, cell-walls and a box", {"nucleus": "_", "cell": "c", "cell wall": "_", "boxes": "_"}, "_, _ and a _"),
    ],
)
def test_answers_are_masked_once_and_in_either_number(text, answers, expected):
    assert blanks.masked(text, answers) == expected


def test_a_key_under_the_sheets_own_name_follows_the_sheet(drafted, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["worksheet", str(saved(drafted, "a.gistmap")), "-o", "w.pdf", "--key", str(tmp_path / "w.pdf")])
    text = " ".join(pages((tmp_path / "w.pdf").read_bytes()))
    assert ("Name:" in text, "Answers" in text) == (True, True)
