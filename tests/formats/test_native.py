import io
import json
import zipfile
from pathlib import Path

import pytest

import gistmap
from gistmap.cli import main
from gistmap.core import edits
from gistmap.core.mindmap import Branch, Foreign, Link, MindMap, Node, Picture, Run, Source, Style
from gistmap.formats import native

# Never write these files again.
VERSION_1 = Path(__file__).with_name("version-1.gistmap")
EVERY_FIELD_1 = Path(__file__).with_name("version-1-every-field.gistmap")


def test_a_version_1_file_opens_whole(outline):
    mindmap = gistmap.load(VERSION_1)
    assert outline(mindmap) == ["Ice", "  Glaciers", "    moraine", "  Floes", "  Mine 氷"]
    glaciers, _, mine = (mindmap.nodes[key] for key in mindmap.nodes[mindmap.root].children)
    assert (glaciers.folded, mine.typed, len(mindmap.deleted)) == (True, True, 1)
    sentence = mindmap.document.sentences[0]
    assert (sentence.text, sentence.page, sentence.boxes[0].page) == (
        "The rocks that it leaves are called a moraine.",
        1,
        1,
    )


def with_every_field():
    source, branch = Source(3, 9, 2, "It is.", "it", "A gloss.", matched=True), Branch("left", "#0072b2")
    style, kept = Style("#111111", "#222222", "#333333", True, True, True), Foreign("mm", "<node/>", ("clouds",))
    nodes = [
        Node("top", "Top", children=("a", "sum", "free")),
        Node("a", "A text", "A note", ("b",), True, branch, source, True, True, style, ("star", "mm:bee")),
        Node("b", "B", picture=Picture(b"pixels", ".png"), url="https://example.org", runs=(Run(0, 1, style),)),
        Node("sum", "Sum", branch=branch, sums=1, foreign=kept),
        Node("free", "Free", branch=branch, at=(10, -20.5)),
    ]
    concepts = {"t": Node("t", "Title", children=("c",)), "c": Node("c", "C", branch=branch, at=(0, 90))}
    return MindMap(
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
        others=(MindMap(concepts, "t", "concept", name="First"),),
        place=1,
        foreign=Foreign("xmind", "{}", files=(("a/b.bin", b"kept"),)),
    )


def test_every_field_of_version_1_is_read():
    assert gistmap.load(EVERY_FIELD_1) == with_every_field()


def test_a_map_comes_back_with_a_document_that_drafts_the_same(sample, tmp_path):
    mindmap = gistmap.generate(sample)
    gistmap.save(mindmap, tmp_path / "a.gistmap")
    loaded = gistmap.load(tmp_path / "a.gistmap")
    assert (loaded, loaded.document.blocks) == (mindmap, mindmap.document.blocks)
    assert gistmap.generate(loaded.document) == mindmap


def test_a_chain_a_thousand_deep_is_kept():
    mindmap = MindMap({"0": Node("0", "top")}, "0")
    for depth in range(1, 1000):
        mindmap = edits.add(mindmap, str(depth), "\ud800 half a character", str(depth - 1))
    assert native.read(native.write(mindmap)) == mindmap


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda saved: saved.update(version=2), "newer gistmap"),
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
