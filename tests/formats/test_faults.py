"""Faults that users have reported of other programs, and files that must be refused."""

import io
import json
import subprocess
import sys
import zipfile

import pytest
from lxml import etree

import gistmap
from gistmap.cli import main
from gistmap.core import content, edits
from gistmap.core.mindmap import Picture, Run, Style
from gistmap.core.workbook import Workbook
from gistmap.formats import limits
from gistmap.plugins import tree

CONTENT = "urn:xmind:xmap:xmlns:content:2.0"


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name.replace("_", "."), text if isinstance(text, str) else json.dumps(text))
    return file.getvalue()


def topic(title, **more):
    return {"id": title, "title": title, **more}


def sheet(root):
    return {"id": f"sheet {root['id']}", "title": root["id"], "rootTopic": root}


def root_topic(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("content.json"))[0]["rootTopic"]


@pytest.fixture
def mm(write):
    return lambda nodes: gistmap.load(write("a.mm", f'<map version="1.0.1">{nodes}</map>'))


def test_the_decoy_is_not_read_and_later_sheets_arrive(write, outline):
    decoy = (
        f'<xmap-content xmlns="{CONTENT}"><sheet><topic id="w"><title>Warning</title></topic></sheet></xmap-content>'
    )
    path = write("a.xmind", zipped(content_json=[sheet(topic("A")), sheet(topic("B"))], content_xml=decoy))
    assert list(map(outline, Workbook.of(gistmap.load(path)).sheets)) == [["A"], ["B"]]
    assert gistmap.save(gistmap.load(path), path.with_suffix(".mm")) == "a.mm cannot hold 1 other sheet."


def test_a_summary_and_its_branch_arrive_and_go_on_to_freeplane(write, outline, tmp_path):
    children = {
        "attached": [topic(name) for name in "abcd"],
        "summary": [topic("S", children={"attached": [topic("T")]})],
    }
    root = topic(
        "R", children={"attached": [topic("P", children=children, summaries=[{"range": "(1,2)", "topicId": "S"}])]}
    )
    mindmap = gistmap.load(write("a.xmind", zipped(content_json=[sheet(root)])))
    assert [line.strip() for line in outline(mindmap)] == [*"RPabcSTd"]
    gistmap.save(mindmap, tmp_path / "a.mm")
    gistmap.save(gistmap.load(tmp_path / "a.mm"), tmp_path / "b.xmind")
    (parent,) = root_topic(tmp_path / "b.xmind")["children"]["attached"]
    assert (parent["summaries"][0]["range"], parent["children"]["summary"][0]["title"]) == ("(1,2)", "S")


def test_a_boundary_follows_its_topics(write, tmp_path):
    root = topic(
        "R", children={"attached": [topic(name) for name in "abc"]}, boundaries=[{"id": "x", "range": "(1,2)"}]
    )
    mindmap = gistmap.load(write("a.xmind", zipped(content_json=[sheet(root)])))
    assert mindmap.notices == ("Not shown here, and kept when you save as .xmind: 1 boundary.",)
    gistmap.save(edits.delete(mindmap, mindmap.saying("a")), tmp_path / "b.xmind")
    assert root_topic(tmp_path / "b.xmind")["boundaries"] == [{"id": "x", "range": "(0,1)"}]


def test_an_xmind_8_file_takes_edits_and_stays_one(write, outline):
    old = f'<xmap-content xmlns="{CONTENT}"><sheet id="s"><topic id="r" odd="kept"/></sheet></xmap-content>'
    mindmap = gistmap.load(path := write("a.xmind", zipped(content_xml=old)))
    fields = {"note": "one\ntwo", "url": "https://example.org", "icons": ("idea",), "picture": Picture(b"x", ".png")}
    fields["style"] = Style("#010203", "#040506", bold=True)
    mindmap = content.amend(edits.add(mindmap, "new", "<N>", mindmap.root), ["new"], **fields)
    mindmap = edits.set_afloat(
        content.relabel(content.join(mindmap, "k", "new", mindmap.root), "k", "of"), "new", (5, 9)
    )
    gistmap.save(mindmap, path)
    back = gistmap.load(path)
    node = back.nodes[back.saying("<N>")[0]]
    assert ({name: getattr(node, name) for name in fields}, node.at, back.links[0].label) == (fields, (5, 9), "of")
    with zipfile.ZipFile(path) as archive:
        listed = etree.fromstring(archive.read("META-INF/manifest.xml")).xpath("//@full-path")
        assert (sorted(listed), b'odd="kept"' in archive.read("content.xml")) == (sorted(archive.namelist()), True)


@pytest.mark.parametrize(
    ("node", "text"),
    [
        (
            "<node><richcontent TYPE='NODE'><html><body>\n <p>big <b>cat</b></p></body></html></richcontent></node>",
            "big cat",
        ),
        ('<node TEXT="&lt;html&gt;big&lt;br&gt;cat"/>', "big\ncat"),
        ('<node TEXT="a&nbsp;b"/>', "a\xa0b"),
        ('<node TEXT="K&#xe4;se &amp;#xe4;"/>', "Käse &#xe4;"),
        ('<node TEXT="细胞&#x7ec6;&#32990;"/>', "细胞细胞"),
        ('<node TEXT="&#xd83d;&#xde00;&#x0;&#xd83d;!"/>', "😀!"),
        ('<node LOCALIZED_TEXT="new_mindmap"/>', "new_mindmap"),
    ],
)
def test_a_nodes_text_arrives(mm, outline, node, text):
    assert outline(mm(node)) == [text]


def test_a_note_keeps_its_paragraphs_and_rich_text_its_emphasis(mm):
    note = "<richcontent TYPE='NOTE'><html><head>x</head><body><p>one</p>\n<p>two</p></body></html></richcontent>"
    mindmap = mm(f"<node TEXT='&lt;html>big &lt;b>cat'>{note}</node>")
    node = edits.rename(mindmap, mindmap.root, "a big cat").nodes[mindmap.root]
    assert (node.note, node.runs) == ("one\ntwo", (Run(6, 9, Style(bold=True)),))


def test_a_map_reaches_no_picture_outside_its_folder(tmp_path, write):
    (tmp_path / "maps").mkdir()
    for name in ("outside.png", "maps/inside.png"):
        write(name, b"pixels")
    addresses = ["inside.png", "../outside.png", str(tmp_path / "outside.png")]
    nodes = "".join(f'<node><hook NAME="ExternalObject" URI="{address}"/></node>' for address in addresses)
    mindmap = gistmap.load(write("maps/a.mm", f"<map><node>{nodes}</node></map>"))
    assert [bool(node.picture) for node, _ in mindmap.walk()] == [False, True, False, False]


def test_a_markdown_outline_keeps_what_is_not_a_node(write, outline):
    text = "---\ntags: x\n---\n\n# Cells\n\n## Parts\n\n```\n# no node\n```\n\n"
    text += "1. [draft] Cells\n   * **deep** one\n2. Two\n"
    mindmap = gistmap.load(path := write("a.md", text))
    assert outline(mindmap) == ["Cells", "  Parts", "    [draft] Cells", "      deep one", "    Two"]
    gistmap.save(mindmap, path)
    assert path.read_text() == text


def test_a_shared_linking_phrase_is_split_only_when_one_of_its_links_changes(write):
    concepts = "".join(f'<concept id="{key}" label="{key}"/>' for key in "abc")
    joins = "".join(f'<connection id="{a}{b}" from-id="{a}" to-id="{b}"/>' for a, b in ("ap", "pb", "pc"))
    lists = f'<concept-list>{concepts}</concept-list><linking-phrase-list><linking-phrase id="p" label="has"/>'
    path = write(
        "a.cxl", f"<cmap><map>{lists}</linking-phrase-list><connection-list>{joins}</connection-list></map></cmap>"
    )
    mindmap = gistmap.load(path)
    for changed, labels in ((mindmap, ["has"]), (content.relabel(mindmap, mindmap.links[0].id, "is"), ["has", "is"])):
        gistmap.save(changed, path)
        assert (etree.parse(path).xpath("//linking-phrase/@label"), len(gistmap.load(path).links)) == (labels, 2)


def test_convert_counts_what_is_left_out(write, tmp_path, capsys):
    nodes = '<node ID="a"><icon BUILTIN="idea"/><icon BUILTIN="bee"/><cloud/></node>'
    nodes += '<node><arrowlink DESTINATION="a"/><cloud/></node>'
    assert main(["convert", str(write("a.mm", f"<map><node>{nodes}</node></map>")), str(tmp_path / "b.opml")]) == 0
    told = "gistmap: b.opml cannot hold 2 clouds, 1 cross link, 1 icon, 1 icon of another program.\n"
    assert capsys.readouterr().err == told


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.xmind", zipped(content_json="?", manifest_json='{"encryption-data": {}}'), "password"),
        ("a.xmind", zipped(content_json=[sheet(topic("A"))])[:-9], "cut short"),
        ("a.xmind", zipped(content_json=[{"rootTopic": 7}]), "damaged"),
        ("a.xmind", zipped(content_json="[" * 100_000), "1,000 levels"),
        ("a.mm", '<map><node TEXT="a"><node TEXT="b"/>', "damaged at line 1"),
        ("a.mm", '<map><node TEXT="é"/></map>'.encode("latin-1"), "encoding"),
        ("a.mm", '<!DOCTYPE map [<!ENTITY x "y">]><map><node TEXT="&x;"/></map>', "entities"),
        ("a.mm", "<opml/>", "not a FreeMind"),
        ("a.mm", "<map>" + "<node>" * 1002 + "</node>" * 1002 + "</map>", "1,000 levels"),
        ("a.opml", "<opml><body>" + "<outline>" * 9000, "1,000 levels"),
        ("a.opml", "<opml><body>" + "<outline/>" * (limits.NODES + 2), "250,000 nodes"),
        ("a.md", "Only prose.", "no heading or list"),
        ("a.cxl", "", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_file_that_cannot_be_read_whole_is_refused(write, name, data, cause):
    with pytest.raises(gistmap.GistmapError, match=f"{name}: .*{cause}"):
        gistmap.load(write(name, data))


@pytest.mark.parametrize("suffix", [".mm", ".xmind", ".opml", ".md"])
def test_a_chain_a_thousand_deep_comes_back(tmp_path, suffix):
    gistmap.save(tree("top", ((level, "x") for level in range(1000))), tmp_path / f"a{suffix}")
    assert max(depth for _, depth in gistmap.load(tmp_path / f"a{suffix}").walk()) == 1000


def test_convert_loads_neither_qt_nor_a_model(write, tmp_path):
    script = "import sys, gistmap.cli as c; c.main(sys.argv[1:])\n"
    script += "print(*{'PySide6', 'onnxruntime', 'spacy', 'numpy'} & set(sys.modules))"
    command = [sys.executable, "-c", script, "convert", write("a.mm", "<map><node/></map>"), tmp_path / "a.xmind"]
    assert (subprocess.run(command, capture_output=True).stdout.strip(), (tmp_path / "a.xmind").exists()) == (b"", True)
