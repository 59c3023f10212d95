"""Random maps with awkward text, through each format and back."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gistmap
from gistmap.core import content, edits
from gistmap.core.mindmap import ICONS, Picture, Run, Style, blank

AWKWARD = [
    *["=1+1", "<html>x", "<b>", "&amp;", "&nbsp;", "007", "😀", "مرحبا", "细胞", "Käse", '"x"', "'", "\\latex", "]]>"],
    *[
        "[draft]",
        "# ",
        "- ",
        "1. ",
        "> ",
        "```",
        "---",
        "*",
        "_",
        "\\",
        "|",
        "$",
        " ",
        "  ",
        "\t",
        "\n",
        "\xa0",
        "\u2028",
    ],
]
characters = st.characters(exclude_categories=("Cs", "Cc"), exclude_characters="\ufffe\uffff")
texts = st.lists(st.sampled_from(AWKWARD) | characters, max_size=4).map("".join)
colours = st.sampled_from(["", "#12ab34"])
styles = st.builds(Style, st.just(""), colours, colours, st.booleans(), st.booleans(), st.booleans())
FIELDS = {
    ".gistmap": "text note url style runs icons picture folded at sums",
    ".mm": "text note url style runs icons picture folded at",
    ".xmind": "text note url style runs icons picture folded",
    ".opml": "text note url",
    ".md": "text note url",
}


@st.composite
def maps(draw):
    mindmap = blank(draw(texts))
    for number in range(draw(st.integers(0, 7))):
        key, text = str(number), draw(texts)
        mindmap = edits.add(mindmap, key, text, draw(st.sampled_from(sorted(mindmap.nodes))))
        mindmap = content.amend(
            mindmap,
            [key],
            note=draw(texts.filter(lambda note: not note or note.strip())),
            url=draw(st.sampled_from(["", "https://example.org/ü?a=(1)&b=<2>&copy;"])),
            style=draw(styles),
            runs=(Run(0, 1, Style(italic=True)),) if len(text) > 1 and text[0] != "\n" and draw(st.booleans()) else (),
            icons=tuple(draw(st.lists(st.sampled_from(ICONS), max_size=2))),
            picture=draw(st.sampled_from([None, Picture(b"one", ".png"), Picture(b"two", ".jpg")])),
        )
    keys = st.sampled_from(sorted(mindmap.nodes))
    for number, (start, end, label) in enumerate(draw(st.lists(st.tuples(keys, keys, texts), max_size=2))):
        mindmap = content.relabel(content.join(mindmap, str(number), start, end), str(number), label)
    mindmap = edits.fold(mindmap, draw(st.lists(keys, max_size=2)), True)
    return edits.set_afloat(mindmap, draw(keys), (-300, 120))


def through(mindmap, suffix):
    with tempfile.TemporaryDirectory() as folder:
        gistmap.save(mindmap, path := Path(folder, f"a map{suffix}"))
        return gistmap.load(path)


def seen(mindmap, fields):
    def own(node):
        node = replace(node, style=replace(node.style, colour=""))  # A main branch is told the colour that it had.
        return [getattr(node, field) for field in fields.split()]

    return [(depth, *own(node)) for node, depth in mindmap.walk()]


def links(mindmap):
    return sorted((mindmap.nodes[k.start].text, k.label, mindmap.nodes[k.end].text) for k in mindmap.links)


@pytest.mark.parametrize("suffix", FIELDS)
@settings(derandomize=True, deadline=None, max_examples=150)
@given(maps())
def test_a_tree_comes_back(suffix, mindmap):
    once = through(mindmap, suffix)
    for back in (once, through(once, suffix)):
        assert seen(back, FIELDS[suffix]) == seen(mindmap, FIELDS[suffix])
        assert links(back) == (links(mindmap) if "icons" in FIELDS[suffix] else [])


@pytest.mark.parametrize("suffix", FIELDS)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(maps(), maps())
def test_an_opened_map_takes_any_change(suffix, mindmap, other):
    opened = through(mindmap, suffix)
    for key, model in zip(list(opened.nodes)[1:], list(other.nodes.values())[1:], strict=False):
        fields = {name: getattr(model, name) for name in "text note url style runs icons picture".split()}
        opened = content.amend(opened, [key], **fields)
    assert seen(through(opened, suffix), FIELDS[suffix]) == seen(opened, FIELDS[suffix])


@settings(derandomize=True, deadline=None, max_examples=100)
@given(maps())
def test_a_concept_map_comes_back(mindmap):
    once = through(mindmap, ".cxl")
    assert sorted((n.text, n.note) for n, depth in once.walk() if depth) == sorted(
        (n.text, n.note) for n in mindmap.nodes.values()
    )
    assert set(links(mindmap)) <= set(links(once))
    twice = through(once, ".cxl")
    assert (seen(twice, "text note style at"), links(twice)) == (seen(once, "text note style at"), links(once))
