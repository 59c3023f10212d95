"""Word, PowerPoint, Anki and the browser, each asked in person where it is installed."""

import csv
import html
import re
import shutil
import subprocess
import time
from contextlib import closing
from dataclasses import replace

import docx
import pptx
import pypdfium2 as pdfium
import pytest

from gistmap.classroom.cards import cards_of
from gistmap.cli import main
from gistmap.core import content, edits
from gistmap.core.citations import cite
from gistmap.core.mindmap import MindMap, Node, blank
from gistmap.readers import read_pasted

pytestmark = pytest.mark.usefixtures("qapp")


def test_the_handout_has_the_map_real_headings_and_a_glossary(awkward, awkward_texts, saved):
    document = docx.Document(saved(awkward, "a.docx"))
    styles = {paragraph.text: paragraph.style.name for paragraph in document.paragraphs}
    assert (len(document.inline_shapes), styles["Calvin cycle"], styles["Glossary"]) == (1, "Heading 1", "Heading 1")
    assert set(awkward_texts) <= styles.keys()
    assert any(text.startswith("photorespiration: RuBisCO") for text in styles)


def test_the_deck_has_an_overview_and_a_slide_a_branch_with_its_source(awkward, awkward_texts, saved):
    slides = list(pptx.Presentation(saved(awkward, "a.pptx")).slides)
    mains = [awkward.nodes[key] for key in awkward.nodes[awkward.root].children]
    assert [slide.shapes.title.text for slide in slides] == ["Photosynthesis", *(node.text for node in mains)]
    assert set(awkward_texts) <= {line for slide in slides[1:] for line in slide.placeholders[1].text.split("\n")}
    assert awkward.nodes[mains[0].children[0]].citation.text in slides[1].notes_slide.notes_text_frame.text


def test_a_deck_past_the_limit_is_refused(write, tmp_path, capsys):
    outline = write("wide.md", "# Centre\n" + "- branch\n  - leaf\n" * 1000)
    assert main(["convert", str(outline), str(tmp_path / "a.pptx")]) == 1
    assert "1,001 slides, and the limit is 1,000" in capsys.readouterr().err
    assert not (tmp_path / "a.pptx").exists()


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_renders_them(awkward, concept_map, saved, tmp_path):
    paths = [
        saved(mindmap, f"{kind}{n}.{kind}")
        for n, mindmap in enumerate((awkward, concept_map))
        for kind in ("docx", "pptx")
    ]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", *paths], cwd=tmp_path, capture_output=True)
    for path, wanted in zip(paths, ["</script><b>x"] * 2 + ["RuBisCO"] * 2, strict=True):
        with closing(pdfium.PdfDocument(path.with_suffix(".pdf"))) as pdf:
            assert wanted in " ".join(page.get_textpage().get_text_range() for page in pdf)


@pytest.fixture
def anki(tmp_path):
    module = pytest.importorskip("anki.collection")
    with closing(module.Collection(str(tmp_path / "collection.anki2"))) as collection:

        def take(path):
            if path.suffix == ".apkg":
                collection.import_anki_package(module.ImportAnkiPackageRequest(package_path=str(path)))
            else:
                collection.import_csv(
                    module.ImportCsvRequest(path=str(path), metadata=collection.get_csv_metadata(str(path), None))
                )
            return [collection.get_card(number) for number in collection.find_cards("")]

        yield take


@pytest.mark.parametrize("name", ["a.apkg", "a.tsv"])
def test_anki_updates_its_cards_and_shows_labels_as_text(anki, awkward, awkward_texts, saved, name, monkeypatch):
    first = anki(saved(awkward, name))
    fronts = {html.unescape(re.sub("<style>.*?</style>|<[^>]*>", "", card.question(), flags=re.S)) for card in first}
    assert (set(awkward_texts) <= fronts, any("[...]" in front for front in fronts)) == (True, True)
    assert "Photosynthesis::Calvin_cycle" in {tag for card in first for tag in card.note().tags}
    later = time.time() + 60  # Anki takes a note only if it is newer.
    monkeypatch.setattr(time, "time", lambda: later)
    second = anki(saved(content.amend(awkward, awkward.saying("photorespiration"), note="Mine"), name))
    assert (len(second), any("Mine" in card.answer() for card in second)) == (len(first), True)


def test_no_cell_of_the_cards_is_a_formula(awkward, saved):
    rows = [row for row in csv.reader(saved(awkward, "a.tsv").read_text("utf-8").splitlines(), "excel-tab") if row[1:]]
    assert ({len(row) for row in rows}, [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]) == (
        {5},
        [],
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_folds_and_zooms_and_asks_for_nothing(awkward, awkward_texts, concept_map, saved):
    awkward = edits.rename(awkward, awkward.root, "</title>@@DATA@@")
    paths, seen = [saved(awkward, "a.html"), saved(concept_map, "b.html")], []
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(has_touch=True)
        page.on("request", lambda request: seen.append(request.url))
        page.on("console", lambda message: seen.append(message.text))
        page.on("pageerror", lambda error: seen.append(error))
        page.goto(paths[0].as_uri())
        assert page.title() == "</title>@@DATA@@"
        leaf, branch = (
            page.locator(".node", has_text=awkward_texts[0]),
            page.get_by_role("treeitem").filter(has_text="The leaf"),
        )
        leaf.tap()
        assert "stomata" in page.locator("#note").inner_text()
        branch.locator(".fold").tap()
        assert not leaf.is_visible()
        width = branch.bounding_box()["width"]
        branch.tap()
        for key in ("Enter", "+"):
            page.keyboard.press(key)
        assert (leaf.is_visible(), branch.bounding_box()["width"]) == (True, pytest.approx(1.25 * width, abs=0.1))
        page.goto(paths[1].as_uri())
        assert page.locator(".concept:visible").count() == len(concept_map.nodes) - 1
    assert seen == [path.as_uri() for path in paths]


def test_a_course_goes_on_past_a_bad_file_and_replaces_nothing(tmp_path, write, capsys):
    (tmp_path / "week 2").mkdir()
    for name in ("a.md", "a.txt", "week 2/z.txt"):
        write(name, "A glacier is a river of ice. It leaves a moraine.")
    write("bad.pdf", b"%PDF-1.4 and no more")
    for made in (3, 0):
        assert main(["course", str(tmp_path), "--format", "md"]) == 1
        told = capsys.readouterr()
        assert (f"{made} made" in told.out, told.err.count("\n"), "bad.pdf" in told.err) == (True, 1, True)
    assert {str(p.relative_to(tmp_path / "maps")) for p in tmp_path.glob("maps/**/*.md")} == {
        "a.md.md",
        "a.txt.md",
        "week 2/z.md",
    }


@pytest.mark.parametrize(
    ("sentence", "fronts"),
    [
        ("This is called a lookup.", ["lookup", "Keys find values. This is called a [lookup]."]),
        ("Every lookup takes the same time.", ["Every [lookup] takes the same time."]),
        ("search: A lookup that goes backwards.", ["search", "[search]: A lookup that goes backwards."]),
    ],
)
def test_a_card_asks_only_what_its_passage_can_answer(sentence, fronts):
    document = read_pasted(f"Keys find values.\n\n{sentence}")
    node = Node("a", "lookup", citations=(replace(cite(document.sentences[1], "lookup"), document=document.id),))
    mindmap = MindMap({"top": Node("top", "Top", children=("a",)), "a": node}, "top", documents=(document,))
    _, *asked = (card.front for card in cards_of(mindmap))
    assert ["".join(f"[{text}]" if role == "hidden" else text for role, text in front) for front in asked] == fronts


def test_cards_of_two_maps_with_one_title_stay_apart():
    maps = (content.amend(edits.add(blank("Unit 1"), "own0", text, "centre"), ["own0"], note="x") for text in "ab")
    one, other = ({card.guid for card in cards_of(mindmap)} for mindmap in maps)
    assert (len(one), one & other) == (2, set())
