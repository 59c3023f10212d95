"""Each export writes what it says it holds, and reports the rest."""

import io
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import docx
import pypdfium2
import pytest
from PIL import Image

import gistmap
from gistmap.core import content, edits
from gistmap.core.mindmap import Picture, Run, Style
from gistmap.core.workbook import Workbook
from gistmap.formats import left_out
from gistmap.plugins import tree


def plain():
    return tree("Cycle", [(1, "Interphase"), (2, "G1"), (2, "S phase"), (3, "copies DNA"), (2, "G2"), (1, "Mitosis")])


def picture():
    Image.new("RGB", (30, 30), "red").save(file := io.BytesIO(), "PNG")
    return Picture(file.getvalue(), ".png")


def amended(text, **fields):
    return lambda mindmap: content.amend(mindmap, mindmap.saying(text), **fields)


def linked(mindmap):
    return content.relabel(content.join(mindmap, "k", *mindmap.saying("G1"), *mindmap.saying("G2")), "k", "precedes")


STRUCK = amended("S phase", runs=(Run(0, 1, Style(struck=True)),))
FEATURES = {
    "note": amended("G2", note="The cell checks its DNA."),
    "web link": amended("G2", url="https://example.org/g2"),
    "picture": amended("G2", picture=picture()),
    "icon": amended("G2", icons=("star",)),
    "emphasised text": amended("S phase", runs=(Run(0, 1, Style(bold=True)),)),
    "summary": amended("G2", sums=2),
    "cross link": linked,
    "other sheet": lambda mindmap: Workbook((mindmap, tree("Meiosis", [(1, "gametes")]))).as_map(),
}


def substance(path):
    """The file without its dates."""
    if path.suffix == ".pdf":
        with pypdfium2.PdfDocument(path) as pdf:
            return [page.render().to_pil().tobytes() for page in pdf]
    if path.suffix in (".docx", ".pptx"):
        with zipfile.ZipFile(path) as archive:
            return [archive.read(name) for name in archive.namelist() if not name.startswith("docProps")]
    return path.read_bytes()


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf", ".docx", ".pptx", ".tsv", ".html"])
def test_a_feature_either_changes_the_file_or_is_reported(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    assert gistmap.save(plain(), path) == ""
    before = substance(path)
    for name, add in FEATURES.items():
        report = gistmap.save(add(plain()), path)
        is_only_marked = suffix in (".png", ".svg", ".pdf") and name in ("note", "web link")  # By a small icon.
        is_written = substance(path) != before and not is_only_marked
        assert report == ("" if is_written else f"a{suffix} cannot hold 1 {name}."), name


def test_a_picture_reports_what_is_folded_away_and_not_the_passages(drafted, tmp_path):
    assert gistmap.save(drafted, tmp_path / "a.svg") == ""
    folded = edits.fold(plain(), plain().saying("Interphase"), True)
    assert gistmap.save(folded, tmp_path / "a.svg") == "a.svg cannot hold 4 folded-away nodes."


def test_a_handout_reports_a_picture_that_its_overview_has_no_room_for(tmp_path):
    large = tree("Top", [line for n in range(12) for line in [(1, f"Part {n}"), *[(2, f"{n}.{m}") for m in range(30)]]])
    assert (
        gistmap.save(amended("3.7", picture=picture())(large), tmp_path / "a.docx") == "a.docx cannot hold 1 picture."
    )


def test_a_png_that_shrinks_past_reading_says_so():
    long = replace(tree("Top", [(1, f"Node {n}") for n in range(2500)]), layout="rightward")
    assert "too small to read" in left_out(long, Path("a.png"))


def test_the_word_outline_keeps_the_order_and_no_heading_owns_a_sibling(saved):
    paragraphs = docx.Document(saved(plain(), "a.docx")).paragraphs[2:]
    assert [(paragraph.text, paragraph.style.name) for paragraph in paragraphs] == [
        ("Interphase", "Heading 1"),
        ("G1", "List Bullet"),
        ("S phase", "List Bullet"),
        ("copies DNA", "List Bullet 2"),
        ("G2", "List Bullet"),
        ("Mitosis", "Heading 1"),
    ]


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_shows_each_sheet(saved):
    path = saved(STRUCK(FEATURES["other sheet"](plain())), "a.html")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(path.as_uri())
        assert page.locator(".struck").inner_text() == "S"
        page.get_by_label("Sheet").select_option(label="Meiosis")
        page.get_by_text("gametes").wait_for()
        assert page.locator(".node").all_inner_texts() == ["Meiosis", "gametes"]


def test_what_is_struck_out_is_on_no_card(saved):
    mindmap = amended("G2", style=Style(struck=True))(STRUCK(plain()))
    cards = saved(mindmap, "a.tsv").read_text()
    assert ("G1<br>phase\t" in cards, "G2" in cards) == (True, False)
