import io
import json
import zipfile
from pathlib import Path

import pytest

import gistmap
from gistmap import engines
from gistmap.classroom.cards import cards_of
from gistmap.cli import main
from gistmap.core import edits
from gistmap.core.citations import Citation, Span
from gistmap.core.mindmap import Branch, Foreign, Link, MindMap, Node, Picture, Run, Style
from gistmap.core.workbook import Workbook
from gistmap.formats import native

# Never write these files again.
VERSION_1 = Path(__file__).with_name("version-1.gistmap")
EVERY_FIELD_1 = Path(__file__).with_name("version-1-every-field.gistmap")


def test_a_version_1_file_opens_whole(outline):
    mindmap = gistmap.load(VERSION_1)
    assert outline(mindmap) == ["Ice", "  Glaciers", "    moraine", "  Floes", "  Mine 氷"]
    glaciers, _, mine = (mindmap.nodes[key] for key in mindmap.nodes[mindmap.root].children)
    assert (glaciers.folded, mine.typed, len(mindmap.deleted)) == (True, True, 1)
    sentence = mindmap.documents[0].sentences[0]
    assert (sentence.text, sentence.page, sentence.boxes[0].page) == (
        "The rocks that it leaves are called a moraine.",
        1,
        1,
    )


def test_the_cards_of_a_version_1_file_keep_their_guids_through_a_save():
    guids = ["404b85d7a28184b2baf4", "c0d5d087d3735b265d15", "e25ab736c54fb6e953b9", "d4cb52a7f49919dad5a0"]
    assert [card.guid for card in cards_of(native.read(native.write(gistmap.load(VERSION_1))))] == guids


@pytest.mark.parametrize("name", ["ksm", "ssm", "concept", "mm", "xmind", "cxl"])
def test_a_released_file_opens_whole_and_can_be_drafted_on(shared, name):
    path = shared / "released" / "format-1" / f"{name}.gistmap"
    with zipfile.ZipFile(path) as archive:
        saved = json.loads(archive.read("map.json"))
    mindmap = gistmap.load(path)
    old = [(n["text"], n.get("note", ""), (n.get("source") or {}).get("sentence")) for n in saved["nodes"]]
    assert [(n.text, n.note, n.citation and n.citation.text) for n, _ in mindmap.walk()] == old
    assert native.read(native.write(mindmap)) == mindmap
    if mindmap.documents:  # Most nodes are proposed again under their own ids, and none comes twice.
        larger = engines.resize(mindmap, engines.Options(mindmap.kind, len(mindmap.nodes) + 10))
        assert len(larger.nodes.keys() & mindmap.nodes.keys()) > 0.8 * len(mindmap.nodes)
        assert not larger.nodes.keys() & mindmap.deleted


def with_every_field():
    source, branch = (
        Citation("It is.", "it", Span(3, 9), 2, definition="A gloss.", is_guess=True),
        Branch("left", "#0072b2"),
    )
    style, kept = Style("#111111", "#222222", "#333333", True, True, True), Foreign("mm", "<node/>", ("clouds",))
    nodes = [
        Node("top", "Top", children=("a", "sum", "free")),
        Node("a", "A text", "A note", ("b",), True, branch, (source,), True, True, style, ("star", "mm:bee")),
        Node("b", "B", picture=Picture(b"pixels", ".png"), url="https://example.org", runs=(Run(0, 1, style),)),
        Node("sum", "Sum", branch=branch, sums=1, foreign=kept),
        Node("free", "Free", branch=branch, at=(10, -20.5)),
    ]
    concepts = {"t": Node("t", "Title", children=("c",)), "c": Node("c", "C", branch=branch, at=(0, 90))}
    second = MindMap(
        {node.id: node for node in nodes},
        "top",
        "ssm",
        frozenset({"gone"}),
        ("A notice",),
        links=(Link("k", "b", "free", "leads to", source, 0.5, False, kept),),
        layout="downward",
        subject="a",
        weakest=0.25,
        name="Second",
        foreign=Foreign("xmind", "{}", files=(("a/b.bin", b"kept"),)),
    )
    return Workbook((MindMap(concepts, "t", "concept", name="First"), second), 1).as_map()


def test_every_field_of_version_1_is_read():
    assert gistmap.load(EVERY_FIELD_1) == with_every_field()


def test_a_map_comes_back_with_a_document_that_drafts_the_same(sample, tmp_path):
    mindmap = gistmap.generate(sample)
    gistmap.save(mindmap, tmp_path / "a.gistmap")
    loaded = gistmap.load(tmp_path / "a.gistmap")
    assert (loaded, loaded.documents[0].blocks) == (mindmap, mindmap.documents[0].blocks)
    assert gistmap.generate(loaded.documents[0]) == mindmap


def test_a_chain_a_thousand_deep_is_kept():
    mindmap = MindMap({"0": Node("0", "top")}, "0")
    for depth in range(1, 1000):
        mindmap = edits.add(mindmap, str(depth), "\ud800 half a character", str(depth - 1))
    assert native.read(native.write(mindmap)) == mindmap


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda saved: saved.update(version=3), "newer gistmap"),
        (lambda saved: saved["nodes"].pop(), "damaged"),
        (lambda saved: saved["nodes"][-1]["children"].append(saved["nodes"][0]["id"]), "damaged"),
        (lambda saved: saved["nodes"][0].update(text=7), "damaged"),
        (lambda saved: saved["nodes"][1].update(branch=None), "damaged"),
    ],
)
def test_a_file_that_cannot_be_opened_whole_is_refused(write, change, cause):
    with zipfile.ZipFile(VERSION_1) as original, zipfile.ZipFile(file := io.BytesIO(), "w") as changed:
        change(saved := json.loads(original.read("map.json")))
        changed.writestr("map.json", json.dumps(saved))
    with pytest.raises(gistmap.GistmapError, match=f"a.gistmap: .*{cause}"):
        gistmap.load(write("a.gistmap", file.getvalue()))


def test_a_cut_file_is_refused(write):
    with pytest.raises(gistmap.GistmapError, match="cut short"):
        gistmap.load(write("a.gistmap", VERSION_1.read_bytes()[:-30]))


def test_convert_makes_another_node_the_centre(tmp_path, outline, capsys):
    out = tmp_path / "turned.gistmap"
    assert main(["convert", str(VERSION_1), str(out), "--root", "o"]) == 1
    assert "2 nodes say" in capsys.readouterr().err
    assert main(["convert", str(VERSION_1), str(out), "--root", "MORAINE"]) == 0
    assert outline(gistmap.load(out)) == ["moraine", "  Glaciers", "    Ice", "      Floes", "      Mine 氷"]
