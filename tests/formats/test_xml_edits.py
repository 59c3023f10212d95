"""An edit of an OPML or a CmapTools file changes nothing else in its XML tree."""

import re
from pathlib import Path
from urllib.parse import quote, unquote

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lxml import etree

import gistmap
from gistmap.core import content, edits

from .editor_files import members

MAPS = Path(__file__).resolve().parents[3] / "shared" / "maps"
MUBU = quote('Sea <span class="bold">salt</span> &amp; <a href="https://example.org">sand</a>')
OPML = f"""<?xml-stylesheet href="a.xsl"?><!-- first --><opml version="1.0" xmlns:x="urn:x">
  <head><ownerName>Class 9</ownerName><!-- in the head --></head>
  <body x:odd="1"><!-- above --><outline text="Coast" x:mark="7" _note="See &lt;a href='b'&gt;this&lt;/a&gt;&#10;too">
    <outline text="Sea salt &amp; sand" _mubu_text="{MUBU}"/><!-- between --><x:extra>words</x:extra>
    <outline title="Feed" type="rss" url="https://example.org/feed">loose words</outline>
    <outline text="&lt;b&gt;Cliffs&lt;/b&gt;"><outline text="Chalk"/></outline><!-- last -->
  </outline></body><x:after/></opml><!-- end -->"""
JOINS = "".join(
    f'<connection id="{a}{b}" from-id="{a}" to-id="{b}" odd="1"/>' for a, b in ("ap", "pb", "pc", "bq", "qc")
)
LOOKS = "".join(f'<concept-appearance id="{key}" x="{n}0" y="90" width="70"/>' for n, key in enumerate("abc", 1))
CXL = f"""<!-- first --><cmap xmlns="http://cmap.ihmc.us/xml/cmap/"><map width="9"><concept-list>
  <concept id="a" label="Coast" short-comment="Short" long-comment="Long&#10;words"/><!-- between -->
  <concept id="b" label="Sea" long-comment="Only long"/><concept id="c" label="Sand" odd="1"/></concept-list>
  <linking-phrase-list><linking-phrase id="p" label="has" short-comment="Why"/><linking-phrase id="q" label="moves"/>
  </linking-phrase-list><connection-list>{JOINS}</connection-list>
  <resource-group-list><resource-group parent-id="b"><resource label="Chart"/></resource-group></resource-group-list>
  <concept-appearance-list>{LOOKS}</concept-appearance-list></map></cmap>"""
OWN = {"own.opml": OPML, "own.cxl": CXL}


def tree(data):
    """Canonical XML with its comments, without indents."""
    text = etree.canonicalize(data.decode().replace("&nbsp;", "\xa0"), with_comments=True, strip_text=True)
    return re.sub(r'(?<=_mubu_text=")[^"]*', lambda copy: unquote(copy[0]).replace("&nbsp;", "\xa0"), text)


def saved(mindmap, path):
    """The same comes of saving it by way of a `.gistmap`."""
    gistmap.save(mindmap, between := path.with_suffix(".gistmap"))
    assert gistmap.save(gistmap.load(between), path) == ""
    indirect = tree(path.read_bytes())
    assert gistmap.save(mindmap, path) == ""
    assert tree(path.read_bytes()) == indirect
    return indirect


@pytest.mark.parametrize("name", [*OWN, *(path.name for path in sorted([*MAPS.glob("*.opml"), *MAPS.glob("*.cxl")]))])
def test_a_random_edit_changes_nothing_else(write, tmp_path, name):
    path = write(name, OWN.get(name) or (MAPS / name).read_bytes())
    before = tree(path.read_bytes())
    gistmap.save(gistmap.load(path), tmp_path / "between.gistmap")
    mindmap = gistmap.load(tmp_path / "between.gistmap")
    assert saved(mindmap, path) == before
    nodes = [node for node, depth in mindmap.walk() if node.text and (depth or name == "own.opml")]

    @settings(derandomize=True, deadline=None, max_examples=25 if name in OWN else 5, phases=[Phase.generate])
    @given(st.randoms(use_true_random=True))
    def check(chance):
        node = chance.choice(nodes)
        field = chance.choice(["text", "note"]) if node.note else "text"
        text = getattr(node, field)
        for place in sorted(chance.choices(range(len(text) + 1), k=2), reverse=True):
            text = text[:place] + "QZ" + text[place:]
        after = saved(content.amend(mindmap, [node.id], **{field: text}), path)
        assert after.replace("QZ", "") == before
        assert text in [getattr(back, field) for back in gistmap.load(path).nodes.values()]

    check()


def test_opmls_comments_stay_in_place_among_new_and_deleted_nodes(write):
    mindmap = gistmap.load(path := write("a.opml", OPML))
    expected = re.sub('<outline text="Sea.*?/>', "", OPML).replace("<!-- last", '<outline text="New"/><!-- last')
    result = edits.add(edits.delete(mindmap, mindmap.saying("salt")), "new", "New", mindmap.root)
    assert saved(result, path) == tree(expected.encode())


def test_mubus_copy_is_edited_with_the_text_or_its_loss_is_reported(write):
    mindmap = gistmap.load(path := write("a.opml", OPML))
    after = saved(content.substitute(mindmap, mindmap.saying("salt"), re.compile("sa"), "<"), path)
    assert 'Sea <span class="bold">&lt;lt</span> &amp; <a href="https://example.org">&lt;nd</a>' in after
    mindmap = gistmap.load(write("a.opml", OPML.replace("Sea salt", "Other salt")))
    lack = gistmap.save(edits.rename(mindmap, mindmap.saying("salt")[0], "x"), path)
    assert (lack, "_mubu" in path.read_text()) == ("a.opml cannot hold 1 style of edited texts.", False)


def test_a_linking_phrase_outlasts_a_new_label_and_the_loss_of_one_link(write):
    mindmap = gistmap.load(path := write("a.cxl", CXL))
    (moves,) = (link for link in mindmap.links if link.label == "moves")
    assert saved(content.relabel(mindmap, moves.id, "shifts"), path) == tree(CXL.replace("moves", "shifts").encode())
    gone = r'<[\w-]+ id="(b|q|pb|bq|qc)".*?/>|<resource-group .*?</resource-group>'
    assert saved(edits.delete(mindmap, mindmap.saying("Sea")), path) == tree(re.sub(gone, "", CXL).encode())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "- [One secret](https://secret.org) *x*\n\n  A secret `note`\n- Gone secret\n- Two\n\n  > secret\n"),
        ("a.opml", '<opml><head><title>A secret</title></head><body><outline text="One secret" _note="A secret" '
         'url="https://secret.org"/><outline text="Gone secret"/><outline text="Two"/></body></opml>'),
        ("a.mm", '<map><node TEXT="A secret"><node LINK="https://secret.org"/><node TEXT="Gone"/></node></map>'),
        ("a.cxl", CXL.replace("Sea", "Gone secret").replace("Long", "Long secret").replace("Coast", "Coast secret")
         .replace("Chart", "secret").replace("moves", "secret").replace('id="b" x', 'background-image="i" id="b" x')
         .replace("</map>", '<image-list><image id="i" bytes="secret"/></image-list></map>')),
    ],
    ids=["md", "opml", "mm", "cxl"],
)  # fmt: skip
def test_a_gistmap_keeps_nothing_that_was_erased(write, name, text):
    mindmap = gistmap.load(path := write(name.replace("a.", "a secret."), text))
    mindmap = edits.delete(mindmap, mindmap.saying("Gone"))
    mindmap = content.substitute(mindmap, mindmap.nodes, re.compile(" ?secret"), "")
    gistmap.save(mindmap := content.amend(mindmap, mindmap.nodes, url=""), between := path.with_suffix(".gistmap"))
    assert b"secret" not in b"".join(members(between).values())
    gistmap.save(mindmap, path)
    direct = path.read_text()
    gistmap.save(gistmap.load(between), path)
    assert path.read_text() == direct
    assert "secret" not in direct
