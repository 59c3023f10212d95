"""Odd and damaged files, and edits that move what a file has kept."""

import io
import json
import zipfile
from dataclasses import replace

import pytest
from lxml import etree

import gistmap
from gistmap.core import content, edits, fragments
from gistmap.core.mindmap import Foreign, MindMap, Node, Picture, Run, Style, blank
from gistmap.core.workbook import Workbook

XMIND_8 = '<xmap-content xmlns="urn:xmind:xmap:xmlns:content:2.0"><sheet>{}</sheet></xmap-content>'


def zipped(name, text, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr(name, text)
    return file.getvalue()


def modern(root, **sheet):
    return zipped("content.json", json.dumps([{"rootTopic": root, **sheet}]))


def saved(mindmap, path):
    gistmap.save(mindmap, path)
    return gistmap.load(path)


def pasted(source, target):
    return fragments.paste(target, fragments.copy(source, [source.root]), target.root)[0]


def member(path, name):
    with zipfile.ZipFile(path) as archive:
        return archive.read(name).decode()


@pytest.mark.parametrize(
    "body",
    [
        "- [ ] task\n- [[page]] #tag a|b",
        "    # a comment\n    code",
        "- item\n\n      # a comment",
        "```\n```sh\n# a comment\n```",
        "## C # #",
    ],
)
def test_markdown_is_saved_as_it_was_typed(write, body):
    path = write("a.md", text := f"# Top\n\n{body}\n")
    saved(gistmap.load(path), path)
    assert path.read_text() == text


@pytest.mark.parametrize("last", ["- x\n  ```\n  never closed", "- x\n\n    # no heading", "## --", "- C #"])
@pytest.mark.parametrize("parent", ["Top", "item"])
def test_odd_markdown_can_be_moved(write, outline, last, parent):
    mindmap = gistmap.load(path := write("a.md", f"# Top\n## One\n- item\n## Two\n{last}"))
    *_, (node, _) = mindmap.walk()
    moved = edits.move(mindmap, [node.id], mindmap.saying(parent)[0], 1)
    back = saved(moved, path)
    assert (outline(back), back.nodes[back.saying(node.text)[0]].note) == (outline(moved), node.note)


def test_very_long_lines_and_many_runs_come_back(write, tmp_path):
    long = 200_000
    mindmap = gistmap.load(write("a.md", f"# a{' ' * long}b\n{'`' * long}a`"))
    back = saved(edits.rename(mindmap, mindmap.root, text := f"b{' ' * long}a"), tmp_path / "a.md")
    assert back.nodes[back.root].text == text
    runs = tuple(Run(place, place + 1, Style(bold=True)) for place in range(0, 60_000, 2))
    back = saved(content.amend(blank("ab" * 30_000), ["centre"], runs=runs), tmp_path / "a.mm")
    assert back.nodes[back.root].runs == runs


def test_a_floating_topic_that_is_hung_floats_no_more_in_freeplane(write):
    free = '<hook NAME="FreeNode"/>'
    nodes = f'<node TEXT="a"><node TEXT="deep">{free}</node></node><node TEXT="b">{free}</node>'
    mindmap = gistmap.load(path := write("a.mm", f"<map><node>{nodes}</node></map>"))
    gistmap.save(edits.move(mindmap, mindmap.saying("b"), mindmap.saying("a")[0]), path)
    assert etree.parse(path).xpath("//node[hook]/@TEXT") == ["deep"]


def test_freeplanes_styles_go_to_the_new_centre(write):
    summary = '<node TEXT="b"><hook NAME="SummaryNode"/></node>'
    path = write("a.mm", f'<map><node TEXT="a"><hook NAME="MapStyle"/>{summary}</node></map>')
    mindmap = gistmap.load(path)
    gistmap.save(edits.reroot(mindmap, mindmap.saying("b")[0]), path)
    assert etree.parse(path).xpath("//node[hook]/@TEXT | //hook/@NAME") == ["b", "MapStyle"]


def test_an_arrow_to_what_is_no_topic_is_only_kept(write):
    inner = '<arrowlink DESTINATION="x"/><arrowlink DESTINATION=""/><odd><node ID="x"/></odd>'
    path = write("a.mm", f'<map><node ID="">{inner}</node></map>')
    assert (saved(gistmap.load(path), path).links, path.read_text().count("<arrowlink")) == ((), 2)


def test_a_sheet_needs_no_id(write):
    path = write("a.xmind", modern({"id": "a"}, relationships=[{"end1Id": "a", "end2Id": "a"}]))
    assert len(saved(gistmap.load(path), path).links) == 1


def test_topics_are_pasted_between_the_generations_of_xmind(write):
    old = '<topic id="o"><numbering/><marker-refs><marker-ref marker-id="flag-red"/></marker-refs></topic>'
    new = {"id": "n", "style": {"id": "s"}, "notes": {"html": {}}, "labels": ["urgent"]}
    paths = write("a.xmind", zipped("content.xml", XMIND_8.format(old))), write("b.xmind", modern(new))
    one, other = map(gistmap.load, paths)
    gistmap.save(pasted(other, one), paths[0])
    gistmap.save(pasted(one, other), paths[1])
    assert "<label>urgent</label>" in member(paths[0], "content.xml")
    assert [word in member(paths[1], "content.json") for word in ("flag-red", "~", "numbering")] == [True, False, False]


@pytest.mark.parametrize("format", ["xmind", "md", "mm", "cxl"])
def test_damage_to_what_was_kept_is_named(tmp_path, format):
    foreign = Foreign(format, "<a/>" if format == "cxl" else "[7")
    mindmap = replace(content.amend(blank(), ["centre"], foreign=foreign), foreign=foreign)
    with pytest.raises(gistmap.GistmapError, match="kept of its first file is damaged"):
        gistmap.save(mindmap, tmp_path / f"a.{format}")


@pytest.mark.parametrize("method", [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2])
@pytest.mark.parametrize("name", ["a.xmind", "a.gistmap"])
def test_damage_under_any_packing_is_named(write, name, method):
    data = zipped("map.json", "{}" * 99, method)
    with pytest.raises(gistmap.GistmapError, match="damaged"):
        gistmap.load(write(name, data[:42] + b"\xff" * 9 + data[51:]))


def test_runs_that_overlap_are_damage(tmp_path):
    with pytest.raises(gistmap.GistmapError, match="damaged"):
        saved(content.amend(blank("ab"), ["centre"], runs=(Run(0, 2, Style(bold=True)),) * 2), tmp_path / "a.gistmap")


@pytest.mark.parametrize("concepts", ["<concept/>", '<concept id="a"/><concept id="a"/>'])
def test_no_concept_is_passed_over(write, concepts):
    with pytest.raises(gistmap.GistmapError, match="no id of its own"):
        gistmap.load(write("a.cxl", f"<cmap><map><concept-list>{concepts}</concept-list></map></cmap>"))


def test_connections_need_no_ids(write):
    concepts = "".join(f'<concept id="{key}"/>' for key in "abc")
    joins = "".join(f'<connection from-id="a" to-id="{key}"/>' for key in "bc")
    lists = f"<concept-list>{concepts}</concept-list><connection-list>{joins}</connection-list>"
    path = write("a.cxl", f"<cmap><map>{lists}</map></cmap>")
    assert len(saved(gistmap.load(path), path).links) == 2


@pytest.mark.parametrize(("given", "written"), [(".ico", ".ico"), (".bat", ".png"), ("", ".png")])
def test_any_picture_comes_back_from_beside_a_map(tmp_path, given, written):
    back = saved(content.amend(blank(), ["centre"], picture=Picture(b"x", given)), tmp_path / "a.mm")
    assert back.nodes[back.root].picture == Picture(b"x", written)


def test_a_decoy_never_takes_the_place_of_an_xmind_8_sheet(write, outline):
    with zipfile.ZipFile(path := write("a.xmind", modern({"title": "New"})), "a") as archive:
        archive.writestr("content.xml", XMIND_8.format("<topic><title>Warning</title></topic>"))
    old = write("b.xmind", zipped("content.xml", XMIND_8.format("<topic><title>Old</title></topic>")))
    back = saved(Workbook.of(gistmap.load(path)).added(gistmap.load(old)).as_map(), path)
    assert list(map(outline, Workbook.of(back).sheets)) == [["New"], ["Old"]]


def test_a_map_that_could_not_be_opened_again_is_not_saved(tmp_path):
    chain = MindMap({str(n): Node(str(n), "x", children=(str(n + 1),) * (n < 1100)) for n in range(1101)}, "0")
    with pytest.raises(gistmap.GistmapError, match="1,000 levels"):
        gistmap.save(chain, tmp_path / "a.mm")
    assert list(tmp_path.iterdir()) == []


def test_opml_keeps_what_else_its_body_holds(write):
    path = write("a.opml", '<opml><head/><body odd="1"><!-- kept --><note/><outline text="a"/></body></opml>')
    body = saved(gistmap.load(path), path) and etree.parse(path).find("body")
    assert (body.get("odd"), [part.tag for part in body.iterchildren(etree.Element)]) == ("1", ["note", "outline"])
