"""What an edit, a paste or a deletion does to the markup of a `.mm` or an `.xmind` that gistmap does not show."""

import json
import re
from dataclasses import replace

import pytest
from lxml import etree

import gistmap
from gistmap.cli import main
from gistmap.core import content, edits, fragments
from gistmap.core.mindmap import Foreign, Picture, Run, Style, blank
from gistmap.core.workbook import Workbook
from gistmap.formats import format_of, markup, native, rich_edits, rich_text
from gistmap.formats.losses import NODE_FEATURES

from .editor_files import FILES, members, zipped


@pytest.fixture
def opened(write):
    return lambda name: (gistmap.load(path := write(name, FILES[name])), path)


def pasted(source, key, target):
    return fragments.paste(target, fragments.copy(source, [key]), target.root)[0]


def shown(mindmap):
    return [(depth, node.text, node.note, node.icons, node.sums) for node, depth in mindmap.walk()]


def topics(path):
    return json.loads(members(path)["content.json"])[0]["rootTopic"]["children"]["attached"]


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("<p>10<sup>8</sup> m</p>", "10⁹ m", "<p>10<sup>9</sup> m</p>"),
        ("<p>10<sup>8</sup></p>", "108", "<p>108</p>"),
        ("<p>10<sup>8</sup></p>", "10⁸0", "<p>10<sup>8</sup>0</p>"),
        ("<p>x<sup>2.5</sup></p>", "x^(2.75)", "<p>x<sup>2.75</sup></p>"),
        ("<p>V<sub>max</sub></p>", "Vmax", "<p>Vmax</p>"),
        ('<p><a href="x">one</a></p>', "one more", '<p><a href="x">one</a> more</p>'),
        ('<p>see <a href="x">one</a></p>', "see two", '<p>see <a href="x">two</a></p>'),
        ('<p>see <a href="x">one</a></p>', "see", "<p>see</p>"),
        ("<ul><li>a<u>bc</u></li></ul>", "ab\nc", "<ul><li>a<u>b</u></li><li><u>c</u></li></ul>"),
        ("<ul><li>a</li><li><u>b</u></li></ul>", "ab", "<ul><li>a<u>b</u></li></ul>"),
        ("<p>a</p><p><img/></p><p>b</p>", "ab", "<p>ab</p><p><img/></p>"),
        ("<p><img/></p>", "a", "<p><img/></p><p>a</p>"),
        ("<table><tr><td>a</td></tr><tr><td>b</td></tr></table>", "b", "<table><tr><td>b</td></tr></table>"),
        ("<table><tr><td>a</td><td>b</td></tr></table>", "a ", "<table><tr><td>a</td><td/></tr></table>"),
    ],
)
def test_an_edit_is_made_in_the_markup(before, text, after):
    assert (
        markup.text_of(rich_edits.edited(etree.fromstring(f"<body>{before}</body>"), text)) == f"<body>{after}</body>"
    )


def test_words_change_style_inside_a_link():
    html = etree.fromstring('<body><a href="x"><b>ab</b><font size="5" color="#ff0000">cd</font></a></body>')
    runs = (Run(1, 2, Style(bold=True)), Run(3, 4, Style(ink="#00ff00", italic=True)))
    result = rich_edits.edited(html, "abcd", runs)
    assert rich_text.from_html(result) == ("abcd", runs)
    assert [result.xpath(f"string({path})") for path in ("a", "a/font[@size]")] == ["abcd", "c"]


def test_raised_and_lowered_text_is_shown_so(opened):
    node = opened("own.mm")[0].nodes["#rich"]
    assert [text.split("\n")[1] for text in (node.text, node.note)] == ["Light: 3 × 10⁸, H₂O, x^(2.5)"] * 2
    assert opened("modern.xmind")[0].nodes["#real"].note == "A cat\n10⁸ m"


def test_an_exponent_that_an_earlier_release_read_flat_is_saved_raised(tmp_path):
    kept = Foreign("mm", '<node><richcontent TYPE="NODE"><html><body>10<sup>8</sup></body></html></richcontent></node>')
    gistmap.save(content.amend(blank("108 m"), ["centre"], foreign=kept), tmp_path / "a.mm")
    assert "10<sup>8</sup> m" in (tmp_path / "a.mm").read_text()


@pytest.mark.parametrize("name", FILES)
def test_replace_all_changes_those_words_alone(opened, name):
    mindmap, path = opened(name)

    def saved(mindmap):
        assert gistmap.save(mindmap, path) == ""
        files = members(path) if path.suffix == ".xmind" else {"content.xml": path.read_bytes()}
        return files.get("content.json", files["content.xml"]).decode().replace("<body>", "").replace("</body>", "")

    before = saved(mindmap).replace("&lt;body&gt;", "")
    after = saved(content.substitute(mindmap, mindmap.nodes, re.compile("cat"), "lion"))
    assert re.sub("&lt;/?(body|html)&gt;", "", after.replace("lion", "cat")) == re.sub("&lt;html&gt;", "", before)
    assert not any("cat" in node.text + node.note for node in gistmap.load(path).nodes.values())


def test_a_formula_stays_one(opened):
    mindmap, path = opened("own.mm")
    gistmap.save(edits.rename(mindmap, "#formula", "=1+3"), path)
    assert "NO_FORMAT" not in path.read_text()


def test_what_cannot_be_kept_is_reported(opened):
    (mm, path), (modern, new), (legacy, old) = map(opened, FILES)
    joined = edits.rename(mm, "#rich", mm.nodes["#rich"].text.replace("9\n", "9 "))
    assert gistmap.save(joined, path) == "own.mm cannot hold 1 layout of edited texts."
    assert shown(gistmap.load(path)) == shown(joined)
    assert "1 attached file" in gistmap.save(content.amend(modern, ["#private"], url="https://example.org"), new)
    assert "1 style of single words, 1 formatted note" in gistmap.save(pasted(modern, "#rich", legacy), old)
    assert "1 formatted note" in gistmap.save(pasted(legacy, "#rich", modern), new)
    overlapping = content.amend(edits.add(mm, "last", "Last", "#cells"), ["last"], sums=2)
    overlapping = edits.add_beside(overlapping, "fungus", "Fungus", "last", before=True)
    assert "1 overlap of summaries" in gistmap.save(overlapping, path)


def test_a_pasted_branch_has_its_boundaries_and_files(opened):
    mindmap, path = opened("modern.xmind")
    gistmap.save(pasted(mindmap, "#group", mindmap), path)
    (one,), (other,) = (topic["boundaries"] for topic in topics(path)[-2:])
    assert (one["range"], other["range"], one["id"] != other["id"]) == ("(1,2)", "(1,2)", True)
    gistmap.save(pasted(mindmap, "#private", blank()), path)
    assert members(path)["resources/secret.pdf"] == b"Secret file"


def test_clones_show_their_content_and_stay_clones(opened):
    mindmap, path = opened("own.mm")
    texts = [mindmap.nodes[f"#{key}"].text for key in ("twin", "twin_nucleus", "echo")]
    assert (texts, mindmap.nodes["#echo"].icons) == (["Cell", "Nucleus", "Cell"], ("idea",))
    assert gistmap.save(mindmap, path) == ""
    clones = "//node[@TREE_ID or @CONTENT_ID][not(@TEXT or icon)]/@ID"
    assert etree.parse(path).xpath(clones) == ["twin", "twin_nucleus", "echo"]


@pytest.mark.parametrize(
    ("change", "references", "is_parted"),
    [
        (lambda m: edits.delete(m, ["#cell"]), {"echo CONTENT_ID twin"}, False),
        (lambda m: edits.delete(m, ["#twin"]), {"echo CONTENT_ID cell"}, False),
        (
            lambda m: edits.move(m, ["#cell"], "#wall"),
            {"echo CONTENT_ID twin", "cell TREE_ID twin", "nucleus TREE_ID twin_nucleus"},
            False,
        ),
        (lambda m: edits.rename(m, "#cell", "Unit"), {"twin_nucleus TREE_ID nucleus", "echo CONTENT_ID twin"}, True),
        (lambda m: edits.delete(m, ["#nucleus"]), {"twin CONTENT_ID cell", "echo CONTENT_ID cell"}, True),
    ],
)
def test_no_change_to_a_clone_or_its_original_loses_content(opened, change, references, is_parted):
    mindmap, path = opened("own.mm")
    assert ("clones" in gistmap.save(changed := change(mindmap), path)) == is_parted
    assert shown(gistmap.load(path)) == shown(changed)
    found = etree.parse(path).xpath("//@TREE_ID | //@CONTENT_ID")
    assert {f"{value.getparent().get('ID')} {value.attrname} {value}" for value in found} == references
    assert "gistmap" not in path.read_text()


def test_a_clone_of_nothing_is_blank(write, outline):
    path = write("a.mm", '<map><node TEXT="a"><node ID="b" TREE_ID="b"/><node CONTENT_ID="c"/></node></map>')
    gistmap.save(gistmap.load(path), path)
    assert (len(outline(gistmap.load(path))), "_ID=" in path.read_text()) == (3, False)


def test_a_summary_has_no_blank_topics_and_goes_back_as_it_was(opened):
    mindmap, path = opened("own.mm")

    def saved(mindmap):
        gistmap.save(mindmap, path)
        assert shown(gistmap.load(path)) == shown(mindmap)
        return " ".join(etree.parse(path).xpath("//node[@ID = 'cells']//node/@ID"))

    children = [(node.text, node.sums) for node in map(mindmap.nodes.get, mindmap.nodes["#cells"].children)]
    assert children == [("Virus", 0), ("Plant", 0), ("Animal", 0), ("Eukaryotes", 2)]
    assert saved(mindmap) == "virus start plant animal holder sum"
    assert saved(edits.move(mindmap, ["#plant"], "#cells", 0)) == "plant virus start animal holder sum"
    assert saved(edits.delete(mindmap, ["#sum"])) == "virus plant animal"


@pytest.mark.parametrize("name", ["modern.xmind", "legacy.xmind"])
@pytest.mark.parametrize("suffix", [".xmind", ".gistmap"])
def test_nothing_of_a_deleted_topic_stays(opened, name, suffix):
    mindmap, path = opened(name)
    gistmap.save(edits.delete(mindmap, ["#private"]), path := path.with_suffix(suffix))
    assert [name for name, data in members(path).items() if b"secret" in data.lower() + name.encode()] == []
    assert b"note" in members(path).values()


@pytest.mark.parametrize("name", FILES)
def test_a_gistmap_keeps_no_erased_words(opened, name):
    mindmap, path = opened(name)
    changed = content.substitute(mindmap, ["#rich"], re.compile("cat food|cat book"), "")
    changed = edits.delete(changed, ["#real"] * (name == "modern.xmind"))
    gistmap.save(changed, between := path.with_suffix(".gistmap"))
    assert b"".join(members(between).values()).count(b"food") == 0
    assert b"".join(members(between).values()).count(b"book<") == (name == "own.mm")  # Its details are not edited.
    gistmap.save(gistmap.load(between), path)
    assert shown(gistmap.load(path)) == shown(changed)


def test_a_removed_picture_leaves_the_archive_and_another_keeps_its_size(opened):
    mindmap, path = opened("modern.xmind")
    gistmap.save(mindmap, path)
    assert topics(path)[2]["image"] == {"src": "xap:resources/secret.png", "width": 9}
    gistmap.save(content.amend(mindmap, ["#private"], picture=None), path)
    assert ("image" in topics(path)[2], "resources/secret.png" in members(path)) == (False, False)


def test_a_picture_leaves_the_folder_with_the_last_map_that_shows_it(tmp_path):
    gistmap.save(content.amend(blank(), ["centre"], picture=Picture(b"x", ".png")), path := tmp_path / "a.mm")
    (picture,) = (tmp_path / "a_files").iterdir()
    (own := picture.with_name("mine.png")).write_bytes(b"x")
    gistmap.save(gistmap.load(path), tmp_path / "copy.mm")
    gistmap.save(blank(), path)
    assert picture.exists()
    (tmp_path / "copy.mm").unlink()
    gistmap.save(blank(), path)
    assert list(picture.parent.iterdir()) == [own]


def test_a_kept_copy_and_the_undo_history_keep_their_pictures(tmp_path, write):
    pictured = content.amend(blank(), ["centre"], picture=Picture(b"x", ".png"))
    gistmap.save(pictured, path := tmp_path / "a.mm")
    for word in ("One", "Two"):
        main(["convert", str(write("b.md", f"# {word}")), str(path)])
    gistmap.save(blank(), path)
    before = gistmap.load(copy := tmp_path / "a.old.mm")
    assert before.nodes[before.root].picture.data == b"x"
    for name, encoding in (("a copy.MM", "utf-16"), ("a.md", "utf-8")):
        text = copy.read_text("utf-16" if name == "a.md" else "utf-8")
        copy.unlink()
        (copy := tmp_path / name).write_text(text, encoding)
        gistmap.save(blank(), path)
        assert any((tmp_path / "a_files").iterdir())
    copy.unlink()
    for version in (blank(), before):
        gistmap.save(version, path)
    assert [picture.read_bytes() for picture in (tmp_path / "a_files").iterdir()] == [b"x"]


def test_the_pictures_in_a_text_and_a_note_go_with_the_map(tmp_path, write):
    def rich(kind, *names):
        images = "".join(f'<p>{name}<img src="{name}.png"/></p>' for name in names)
        return f'<richcontent TYPE="{kind}"><html><body>{images}</body></html></richcontent>'

    for name in "abc":
        write(f"{name}.png", name)
    mindmap = gistmap.load(write("a.mm", f"<map><node>{rich('NODE', 'a', 'b')}{rich('NOTE', 'c')}</node></map>"))
    (other := tmp_path / "other").mkdir()
    (other / "c.png").write_text("another")
    gistmap.save(mindmap, between := other / "a.gistmap")
    assert gistmap.save(gistmap.load(between), other / "a.mm") == ""
    assert [(other / name).read_text() for name in etree.parse(other / "a.mm").xpath("//@src")] == [*"abc"]
    assert (other / "c.png").read_text() == "another"


@pytest.mark.parametrize("before", ['<node ID="b" TEXT="b"/>', ""])
def test_a_group_marker_with_nothing_after_it_stays(write, before):
    marker = '<node ID="end"><hook NAME="FirstGroupNode"/></node>'
    path = write("a.mm", f'<map><node TEXT="top"><node TEXT="a">{before}{marker}</node></node></map>')
    gistmap.save(mindmap := gistmap.load(path), path)
    assert len(mindmap.nodes) == 3
    assert etree.parse(path).xpath("//node[@TEXT = 'a']/node[last()][hook/@NAME = 'FirstGroupNode']/@ID") == ["end"]


@pytest.mark.parametrize("is_legacy", [False, True])
def test_a_gistmap_keeps_no_removed_link_and_no_emptied_boundary(write, is_legacy):
    sheet = """<xmap-content xmlns="urn:xmind:xmap:xmlns:content:2.0" xmlns:xlink="http://www.w3.org/1999/xlink"><sheet>
    <topic id="a" xlink:href="https://secret.org"><title>A</title><children><topics type="attached"><topic id="b"/>
    <topic id="c"/></topics></children><boundaries><boundary id="x" range="(0,0)"><title>secret</title></boundary>
    <boundary id="y" range="(0,1)"><title>Fence</title></boundary></boundaries></topic></sheet></xmap-content>"""
    fences = [{"id": "x", "range": "(0,0)", "title": "secret"}, {"id": "y", "range": "(0,1)", "title": "Fence"}]
    top = {
        "id": "a",
        "href": "https://secret.org",
        "boundaries": fences,
        "children": {"attached": [{"id": "b"}, {"id": "c"}]},
    }
    files = {"content.xml": sheet} if is_legacy else {"content.json": json.dumps([{"rootTopic": top}])}
    mindmap = gistmap.load(path := write("a.xmind", zipped(files)))
    gistmap.save(content.amend(edits.delete(mindmap, ["#b"]), ["#a"], url=""), between := path.with_suffix(".gistmap"))
    assert b"secret" not in b"".join(members(between).values())
    gistmap.save(gistmap.load(between), path)
    assert b"Fence" in members(path)["content.xml"]


def test_a_gistmap_forgets_the_words_of_a_table_that_cannot_be_kept(opened):
    mindmap, path = opened("own.mm")
    joined = edits.rename(mindmap, "#rich", mindmap.nodes["#rich"].text.replace("9\n", "9 ").replace("cat food", ""))
    gistmap.save(content.amend(joined, ["#rich"], note=""), between := path.with_suffix(".gistmap"))
    assert b"food" not in b"".join(members(between).values())
    assert "1 layout of edited texts" in gistmap.save(gistmap.load(between), path)


@pytest.mark.parametrize(("saved", "opened"), [("108", "10⁸"), ("108 m", "10⁸ m"), ("Light", "Light")])
def test_an_exponent_that_the_first_release_read_flat_opens_raised(write, saved, opened):
    kept = '<node><richcontent TYPE="NODE"><html><body>10<sup>8</sup></body></html></richcontent></node>'
    path = write("a.gistmap", native.write(content.amend(blank(saved), ["centre"], foreign=Foreign("mm", kept))))
    (sheet,) = json.loads(members(path)["map.json"])["sheets"]
    path.write_bytes(zipped({"map.json": json.dumps(sheet | {"version": 1, "deleted": []})}))
    assert gistmap.load(path).nodes["centre"].text == opened


def everything():
    mindmap = blank("Centre")
    for key in "abcd":
        mindmap = edits.add(mindmap, key, f"{key} text", "centre", side="left" if key == "d" else "right")
    mindmap = edits.fold(edits.add(edits.add(mindmap, "e", "e", "a"), "f", "f", "a"), ["a"], True)
    style = Style("#010203", "#040506", "#070809", True, True, True)
    fields = {"note": "Note", "url": "https://example.org", "icons": ("idea",), "picture": Picture(b"x", ".png")}
    mindmap = content.amend(content.amend(mindmap, ["b"], style=style, **fields), ["f"], sums=1)
    return edits.set_afloat(content.relabel(content.join(mindmap, "k", "b", "e"), "k", "of"), "c", (90, -40))


SEEN = {
    "notes": lambda m: [n.note for n, _ in m.walk() if n.note],
    "web links": lambda m: [n.url for n, _ in m.walk() if n.url],
    "pictures": lambda m: [n.picture for n, _ in m.walk() if n.picture],
    "icons": lambda m: [n.icons for n, _ in m.walk() if n.icons],
    "colours": lambda m: [(n.style.colour, n.style.fill, n.style.ink) for n, _ in m.walk() if n.style.fill],
    "emphasis": lambda m: [(n.style.bold, n.style.italic, n.style.struck) for n, _ in m.walk() if n.style.bold],
    "folds": lambda m: [n.text for n, _ in m.walk() if n.folded],
    "floating topics": lambda m: [(n.text, n.at) for n, _ in m.walk() if n.at],
    "summaries": lambda m: [(n.text, n.sums) for n, _ in m.walk() if n.sums],
    "cross links": lambda m: [(m.nodes[k.start].text, k.label, m.nodes[k.end].text) for k in m.links],
    "other sheets": lambda m: [other.nodes[other.root].text for other in Workbook.of(m).sheets[1:]],
    "sides in order": lambda m: [(n.text, n.branch.side) for n, _ in m.walk() if n.branch and not n.at],
}


@pytest.mark.parametrize("name", ["a.mm", "a.xmind", "as XMind 8 sees it.xmind"])
def test_a_format_writes_all_that_it_claims_to_hold(tmp_path, name):
    mindmap = Workbook((everything(), blank("Second"))).as_map()
    lost = gistmap.save(mindmap, path := tmp_path / name)
    if "8" in name:
        files = members(path)
        listed = etree.fromstring(files["META-INF/manifest.xml"]).xpath("//@full-path")
        assert "content.json" not in listed
        path.write_bytes(zipped({name: files[name] for name in listed}))
    holds, back = format_of(path).holds, gistmap.load(path)
    assert set(NODE_FEATURES) <= set(holds)
    assert {feature: SEEN[feature](back) for feature in holds} == {feature: SEEN[feature](mindmap) for feature in holds}
    assert all(SEEN[feature](mindmap) for feature in holds)
    assert lost == ("a.mm cannot hold 1 other sheet." if name == "a.mm" else "")


def test_a_later_save_keeps_both_forms_of_an_xmind_in_step(tmp_path):
    gistmap.save(blank("Before"), path := tmp_path / "a.xmind")
    mindmap = gistmap.load(path)
    gistmap.save(replace(edits.rename(mindmap, mindmap.root, "After"), name="Sheet"), path)
    assert [name for name, data in members(path).items() if b"After" in data] == ["content.json", "content.xml"]
    assert not any(b"Before" in data for data in members(path).values())
