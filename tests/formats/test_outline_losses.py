"""Markdown, OPML, CXL and GraphML report a loss exactly when a feature is missing from what they write."""

import pytest
from lxml import etree

import gistmap
from gistmap.core import concepts, content, edits
from gistmap.core.mindmap import Picture, Run, Style, blank
from gistmap.core.workbook import Workbook

FEATURES = {
    "note": {"note": "A note"},
    "web link": {"url": "https://example.org/a"},
    "picture": {"picture": Picture(b"pixels", ".png")},
    "icon": {"icons": ("star",)},
    "fold": {"folded": True},
    "summary": {"sums": 1},
    **{name: {"style": Style(**{name: "#123456"})} for name in ("fill", "ink")},
    **{name: {"style": Style(**{name: True})} for name in ("bold", "italic", "struck")},
    "bold word": {"runs": (Run(0, 2, Style(bold=True)),)},
    "red word": {"runs": (Run(0, 2, Style(ink="#ff0000")),)},
}
TREE = edits.add(edits.add(edits.add(blank("Top"), "a", "One", "centre"), "b", "Two", "centre"), "c", "Leaf", "b")
each_suffix = pytest.mark.parametrize("suffix", [".md", ".opml", ".cxl", ".graphml"])


def holds(path, text, fields):
    if path.suffix == ".graphml":
        data = etree.parse(path).xpath("//*[*[@key='node-label'] = $text]/*", text=text)
        found = {part.get("key").removeprefix("node-"): part.text for part in data}
        return fields.items() <= found.items()
    nodes = [node for node in gistmap.load(path).nodes.values() if node.text == text]
    return any(all(getattr(node, name) == value for name, value in fields.items()) for node in nodes)


@each_suffix
@pytest.mark.parametrize("feature", FEATURES)
def test_a_nodes_feature_is_written_or_reported(tmp_path, suffix, feature):
    lack = gistmap.save(content.amend(TREE, ["b"], **FEATURES[feature]), path := tmp_path / f"a{suffix}")
    assert holds(path, "Two", FEATURES[feature]) == (not lack)


@pytest.mark.parametrize("suffix", [".cxl", ".graphml"])
@pytest.mark.parametrize("feature", ["note", "web link", "bold", "fill"])
def test_what_the_title_of_a_concept_map_has_is_reported(tmp_path, suffix, feature):
    graph = concepts.as_graph(TREE)
    assert gistmap.save(graph, tmp_path / f"a{suffix}") == ""
    lack = gistmap.save(content.amend(graph, [graph.root], **FEATURES[feature]), path := tmp_path / f"a{suffix}")
    assert (holds(path, "Top", FEATURES[feature]), lack.count(" 1 ")) == (False, 1)


@each_suffix
@pytest.mark.parametrize(
    ("mindmap", "trace"),
    [
        (content.relabel(content.join(TREE, "k", "a", "c"), "k", "leads to"), "leads to"),
        (Workbook((TREE, blank("Second sheet"))).as_map(), "Second sheet"),
        (content.restyle(TREE, ["b"], colour="#010203"), "1,2,3"),
    ],
)
def test_a_link_a_sheet_and_a_branchs_colour_are_written_or_reported(tmp_path, suffix, mindmap, trace):
    lack = gistmap.save(mindmap, path := tmp_path / f"a{suffix}")
    assert (trace in path.read_text()) == (not lack)


@each_suffix
def test_a_floating_topic_stays_apart_or_is_reported(tmp_path, suffix):
    lack = gistmap.save(edits.set_afloat(TREE, "a", (300, 90)), path := tmp_path / f"a{suffix}")
    if suffix == ".graphml":
        lines = path.read_text().count("<edge ")
    else:
        back = gistmap.load(path)
        lines = len(back.links) if back.is_graph else len(back.parents)
    assert (lines == 2) == (not lack)


@pytest.mark.parametrize("suffix", [".md", ".opml", ".mm", ".xmind"])
def test_a_tree_reports_the_title_of_a_concept_map(tmp_path, suffix):
    graph, path = concepts.as_graph(TREE), tmp_path / f"a{suffix}"
    assert "title" not in gistmap.save(graph, path)  # Its first concept says the same.
    lack = gistmap.save(content.amend(graph, [graph.root], text="Week 3", note="For Monday"), path)
    assert "1 title of the concept map, 1 note of the title" in lack


def test_a_lines_second_link_outlasts_the_removal_of_its_first(write):
    mindmap = gistmap.load(path := write("a.md", "# See [one](https://a.org) and [two](https://b.org)\n"))
    gistmap.save(mindmap := content.amend(mindmap, [mindmap.root], url=""), between := path.with_suffix(".gistmap"))
    for version in (mindmap, gistmap.load(between)):
        assert (gistmap.save(version, path), path.read_text()) == ("", "# See one and [two](https://b.org)\n")
