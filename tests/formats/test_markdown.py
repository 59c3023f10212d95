"""What each kind of edit does to a Markdown file, to the character."""

import json
import re
from dataclasses import replace

import pytest

import gistmap
from gistmap.core import content, edits
from gistmap.core.mindmap import Foreign, blank

LINE = 'Run `ls` on [A](a.html "Ay") and [B](b.html) ![fig](fig.png) &amp; **bold words** \\* <br> 10<sup>-8</sup> teh'


@pytest.fixture
def edit(write):
    """The file's text after a change to the first node that has these words. What `save` reports must be `lack`."""

    def edit(text, words, change, lack=""):
        mindmap = gistmap.load(path := write("a.md", text))
        result = change(mindmap, mindmap.saying(words)[0])
        assert gistmap.save(result, path) == (lack and f"a.md cannot hold {lack}.")
        said = [[(d, n.text, n.note) for n, d in side.walk()] for side in (result, gistmap.load(path))]
        assert said[0] == said[1]
        return path.read_bytes() if isinstance(text, bytes) else path.read_bytes().decode()

    return edit


def replacing(old, new):
    return lambda mindmap, key: content.substitute(mindmap, [key], re.compile(re.escape(old)), new)


@pytest.mark.parametrize("frame", ["# {}\n", "# T\n- {}\n", "# T\n\n> one\n>{}  \n> teh\n"])
@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("teh", "the", "teh", "the"),
        ("ls", "l`s", "`ls`", "``l`s``"),
        ("A", "*A", "[A]", "\\*[A]"),
        ("fig", "f]g", "![fig]", "![f\\]g]"),
        ("old wo", "ald wa", "bold words", "bald wards"),
        ("words", "", "**bold words**", "<b>bold </b>"),
        ("bold words", "", "**bold words**", ""),
        ("⁻⁸", "⁻⁹", "-8", "-9"),
        ("⁻⁸", "9", "<sup>-8</sup>", "9"),
        ("Run", "- Run", "Run", "\\- Run"),
        ("n ", "nn ", None, None),
    ],
)
def test_an_edit_keeps_the_markup_around_it(edit, frame, old, new, before, after):
    text = frame.format(LINE)
    expected = text.replace(before or old, after if before else new)
    assert edit(text, "T" if ">{" in frame else "Run", replacing(old, new)) == expected


@pytest.mark.parametrize(
    ("words", "source", "lack"), [("B", "[B](b.html)", "link"), ("fig", "![fig](fig.png)", "image")]
)
def test_what_goes_with_deleted_words_is_reported(edit, words, source, lack):
    after = edit(f"# {LINE}", "Run", replacing(words, ""), f"1 {lack} of deleted words")
    assert after == f"# {LINE}".replace(source, "")


@pytest.mark.parametrize(
    ("source", "fields", "expected"),
    [
        ("see `a` now", {"bold": True}, "**see `a` now**"),
        ("see `a`", {"italic": True}, "*see `a`*"),
        ("__see [`a`](x)__", {"bold": False}, "see [`a`](x)"),
        ("see <http://a.b> `c`", {"url": "y"}, "see [http://a.b](y) `c`"),
        ('[a](x "T") [b](z)', {"url": "y y"}, '[a](<y y> "T") [b](z)'),
        ("`a` [b](x) ![c](d)", {"url": ""}, "`a` b ![c](d)"),
        ("`a` ![c](d)", {"url": "y"}, "[`a` ![c](d)](y)"),
    ],
)
def test_emphasis_and_the_web_link_change_alone(edit, source, fields, expected):
    change = content.amend if "url" in fields else content.restyle
    after = edit(f"# T\n- {source}", "T", lambda m, key: change(m, m.nodes[key].children, **fields))
    assert after == f"# T\n- {expected}"


def test_raised_and_lowered_text_shows_as_such(write, edit):
    mindmap = gistmap.load(
        write("b.md", text := "# 3 × 10<sup>8</sup>\nH<sub>2</sub>O, x<sup>a+b</sup>, `<sup>1</sup>`")
    )
    assert [(n.text, n.note) for n in mindmap.nodes.values()] == [("3 × 10⁸", "H₂O, x^(a+b), `<sup>1</sup>`")]
    assert edit(text, "10", replacing("a+b", "a+c")) == text.replace("a+b", "a+c")


def test_maths_shows_and_is_edited_as_typed(edit):
    text = "# T\n- at $9.8\\,m*a*$ for $5 or *$6*\n"
    assert edit(text, "at $9.8\\,m*a*$ for $5 or $6", replacing(",m", ",m_1")) == text.replace(",m", ",m_1")
    assert edit("# T\n", "T", replacing("T", "$a_1$ or $5")) == "# \\$a\\_1\\$ or \\$5\n"


def adding(index):
    return lambda mindmap, key: edits.add(mindmap, "new", "N", key, index)


def moving(parent, index=None):
    return lambda mindmap, key: edits.move(mindmap, [key], mindmap.saying(parent)[0], index)


def deleting(mindmap, key):
    return edits.delete(mindmap, [key])


@pytest.mark.parametrize(
    ("before", "words", "change", "after"),
    [
        ("# T\n\n* a\n\n* b", "T", adding(2), "# T\n\n* a\n\n* b\n\n* N"),
        ("# T\r\n1) a\r\n2) b\r\n", "T", adding(2), "# T\r\n1) a\r\n2) b\r\n3) N\r\n"),
        ("# T\n+ a\n\t+ b\n+ c\n", "c", adding(0), "# T\n+ a\n\t+ b\n+ c\n\t+ N\n"),
        ("# T\n### a ###\n", "T", adding(0), "# T\n### N ###\n### a ###\n"),
        ("T\n===\n\na\n---\n", "T", adding(1), "T\n===\n\na\n---\n\nN\n---\n"),
        ("# T\n- a\n\nAfter.\n", "T", adding(1), "# T\n- a\n- N\n\nAfter.\n"),
        ("# T\n\n- a\n- b\n\nAfter.\n", "b", deleting, "# T\n\n- a\n\nAfter.\n"),
        ("# T\nFirst\n\n- a\n  hidden\n- b\n", "a", deleting, "# T\nFirst\n\n- b\n"),
        ("# T\n- a\n  1. b\n  2. c\n", "b", deleting, "# T\n- a\n  1. c\n"),
        ("# T\n1. a\n2. b\n", "b", moving("T", 0), "# T\n1. b\n1. a\n"),
        ("# T\n- a\n- b\n  `x`\n  - c\n", "b", moving("a"), "# T\n- a\n  - b\n    `x`\n    - c\n"),
        ("# T\n## a\n## b\n`x`\n### c\n", "b", moving("a"), "# T\n## a\n\n### b\n`x`\n#### c\n"),
        ("# T\n\n## a\n\n- b\n", "a", edits.reroot, "# a\n\n- b\n\n## T\n"),
        ("# T\n`a`\n\nb\n", "T", replacing("b", "- b"), "# T\n`a`\n\n\\- b\n"),
        ("# T\nx\n- a\n\n[y](z)\n", "T", replacing("x\n\n", ""), "# T\n- a\n\n[y](z)\n"),
    ],
)
def test_a_change_of_shape_follows_the_neighbours(edit, before, words, change, after):
    assert edit(before, words, change) == after


def test_a_fence_that_would_swallow_a_node_is_reported(edit):
    after = edit("# T\n```\nx", "T", adding(0), "1 original of edited Markdown")
    assert "```" not in after


@pytest.mark.parametrize(
    ("mark", "encoding"), [("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("\ufeff", "utf-16-le"), ("", "cp1252")]
)
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_the_encoding_and_the_line_ends_stay(edit, mark, encoding, newline):
    text = f"{mark}# Le café\n\nL'été, les élèves préfèrent déjeuner à côté de la rivière.\n- thé".replace(
        "\n", newline
    )
    expected = text.replace("thé", "thé 茶").encode(encoding, "xmlcharrefreplace")
    assert edit(text.encode(encoding), "thé", replacing("thé", "thé 茶")) == expected


def test_an_encoding_that_cannot_hold_a_note_is_reported(edit):
    text = "# Le café\n\nL'été, les élèves préfèrent déjeuner à côté de la rivière.\n"
    after = edit(text.encode("cp1252"), "café", replacing("déjeuner", "茶"), "1 original encoding")
    assert after == text.replace("déjeuner", "茶").encode()


def test_what_the_first_release_kept_is_saved(tmp_path):
    mindmap = replace(blank("T"), foreign=Foreign("md", "---\na: b\n---\n"))
    kept = [("1.", "$a\\,b$", "$a,b$", "| x |", "| x |"), ("###", "10<sup>8</sup>", "10<sup>8</sup>", "> *q*", "q")]
    for marker, source, text, rest, note in kept:
        mindmap = edits.add(mindmap, marker, text, mindmap.root)
        mindmap = content.amend(mindmap, [marker], note=note, foreign=Foreign("md", json.dumps([marker, source, rest])))
    assert gistmap.save(mindmap, path := tmp_path / "a.md") == ""
    assert path.read_text() == "---\na: b\n---\n\n# T\n\n1. $a\\,b$\n\n   | x |\n\n### 10<sup>8</sup>\n\n> *q*\n"


def test_maths_that_the_first_release_split_into_nodes_is_saved_as_it_was_kept(tmp_path):
    mindmap = blank("T")
    for text, rest in (("a", "$$\nx = y"), ("z", "$$\n\n[r]: https://example.org")):
        mindmap = edits.add(mindmap, text, text, mindmap.root)
        mindmap = content.amend(mindmap, [text], note=rest, foreign=Foreign("md", json.dumps(["-", text, rest])))
    assert gistmap.save(mindmap, path := tmp_path / "a.md") == ""
    assert path.read_text().endswith("  $$\n  x = y\n- z\n\n  $$\n\n  [r]: https://example.org\n")


def test_definitions_that_are_still_used_outlast_their_section(write):
    used = "[^1]: From [b].\n\n    More.\n\n[M]: https://example.org/m\n\n[b]: https://example.org/b\n"
    start = "# T\n\n## A\n\n- see [this][m][^1]\n\n"
    mindmap = gistmap.load(path := write("a.md", f"{start}## Last\n\n[x]: https://secret.org\n\n{used}"))
    gistmap.save(mindmap := edits.delete(mindmap, mindmap.saying("Last")), between := path.with_suffix(".gistmap"))
    assert "secret" not in gistmap.load(between).foreign.markup
    for version in (mindmap, gistmap.load(between)):
        assert (gistmap.save(version, path), path.read_text()) == ("", start + used)


COMMENTED = """# Tides <!-- hush -->

<!-- hush -->
Water <!-- hush --> rises `<!-- code -->`.

<!--
hush

- hush
-->

Twice daily.

<!-- hush -->

## Moon

<!-- hush -->
"""


def test_comments_do_not_show(write):
    said = [(node.text, node.note) for node in gistmap.load(write("a.md", COMMENTED)).nodes.values()]
    assert said == [("Tides", "Water rises `<!-- code -->`.\n\nTwice daily."), ("Moon", "")]


@pytest.mark.parametrize(
    ("old", "new"), [("Tides", "Tides too"), ("Water", "Sea"), ("daily.", "daily. Or so."), ("rises", "")]
)
def test_comments_stay_in_place_through_an_edit(edit, old, new):
    assert edit(COMMENTED, "Tides", replacing(old, new)) == COMMENTED.replace(old, new)


@pytest.mark.parametrize(("words", "note"), [("Tides", ""), ("Moon", "It pulls.")])
def test_comments_outlast_a_new_or_a_cleared_note(edit, words, note):
    assert edit(COMMENTED, words, lambda m, key: content.amend(m, [key], note=note)).count("hush") == 7
