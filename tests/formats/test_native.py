import io
import json
import zipfile
from pathlib import Path

import pytest

import gistmap
from gistmap.cli import main
from gistmap.core import edits
from gistmap.core.mindmap import MindMap, Node
from gistmap.formats import native

VERSION_1 = Path(__file__).with_name("version-1.gistmap")  # Never write this file again.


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
