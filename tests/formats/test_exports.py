import json
import shutil
import subprocess
import zipfile

import pytest
from lxml import etree

import gistmap
from gistmap.core.branches import settled
from gistmap.core.mindmap import MindMap, Node

AWKWARD = ["=1+1", "<html>x", "007", "😀", "مرحبا", "two\nlines", '"x" < y & z', "Käse 细胞", "\\latex x", "'=2"]


@pytest.fixture
def awkward():
    nodes = {text: Node(text, text, note=f"{text}\nPage 4") for text in AWKWARD}
    return settled(MindMap({"root": Node("root", "Root", children=tuple(nodes)), **nodes}, "root"))


def saved(mindmap, path):
    gistmap.save(mindmap, path)
    return path


def mm_tree(element):
    rich = {r.get("TYPE"): "\n".join(p.text for p in r.iter("p")) for r in element.findall("richcontent")}
    return element.get("TEXT", rich.get("NODE")), rich.get("NOTE", ""), [mm_tree(n) for n in element.findall("node")]


def xmind_tree(topic):
    note = topic.get("notes", {}).get("plain", {}).get("content", "")
    return topic["title"], note, [xmind_tree(child) for child in topic.get("children", {}).get("attached", [])]


def dumped_tree(node):
    return node["text"], node["note"] or "", [dumped_tree(child) for child in node["children"]]


def tree(mindmap, key=None):
    node = mindmap.nodes[key or mindmap.root]
    return node.text, node.full_note, [tree(mindmap, child) for child in node.children]


def root_topic(path):
    with zipfile.ZipFile(path) as archive:
        assert set(archive.namelist()) >= {"content.json", "metadata.json", "manifest.json", "content.xml"}
        return json.loads(archive.read("content.json"))[0]["rootTopic"]


def test_both_formats_hold_the_tree_text_and_notes(awkward, sample, tmp_path):
    for mindmap in (awkward, gistmap.generate(sample)):
        assert mm_tree(etree.parse(saved(mindmap, tmp_path / "a.mm")).find("node")) == tree(mindmap)
        assert xmind_tree(root_topic(saved(mindmap, tmp_path / "a.xmind"))) == tree(mindmap)


def test_freeplane_is_told_not_to_compute_text(awkward, tmp_path):
    data = saved(awkward, tmp_path / "a.mm").read_bytes()
    assert data.startswith(b'<map version="0.9.0"')
    assert "😀".encode() in data
    assert etree.fromstring(data).xpath("//node[@FORMAT='NO_FORMAT']/@TEXT") == ["=1+1", "\\latex x", "'=2"]


def test_branch_colours_are_written(awkward, tmp_path):
    colours = [awkward.nodes[key].branch.colour for key in AWKWARD]
    assert etree.parse(saved(awkward, tmp_path / "a.mm")).xpath("//edge/@COLOR") == colours
    topics = root_topic(saved(awkward, tmp_path / "a.xmind"))["children"]["attached"]
    assert [topic["style"]["properties"]["line-color"] for topic in topics] == colours


def test_characters_that_xml_forbids_are_dropped(tmp_path):
    mindmap = MindMap({"a": Node("a", "a\x00b\ud800c\ufffe")}, "a")
    assert etree.parse(saved(mindmap, tmp_path / "a.mm")).find("node").get("TEXT") == "abc"


def test_a_very_deep_map_is_written(tmp_path):
    nodes = {str(n): Node(str(n), "x", children=(str(n + 1),) * (n < 999)) for n in range(1000)}
    assert saved(MindMap(nodes, "0"), tmp_path / "a.mm").read_text().count("<node ") == 1000
    with zipfile.ZipFile(saved(MindMap(nodes, "0"), tmp_path / "a.xmind")) as archive:
        assert archive.read("content.json").count(b"]}}") == 999


def test_a_plain_export_is_valid_freemind(shared, sample, tmp_path):
    schema = etree.XMLSchema(etree.parse(shared / "maps" / "freemind.xsd"))
    assert schema.validate(etree.parse(saved(gistmap.generate(sample), tmp_path / "a.mm"))), schema.error_log


@pytest.mark.parametrize(
    ("program", "client", "name"),
    [("freeplane", ["freeplane-dump", "--shown"], "a.mm"), ("npm", ["xmind-dump"], "a.xmind")],
)
def test_other_peoples_software_reads_the_same(shared, awkward, tmp_path, program, client, name):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    command = [shared / "clients" / client[0], *client[1:], saved(awkward, tmp_path / name)]
    dump = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (dump["warnings"], dumped_tree(dump)) == ([], tree(awkward))
