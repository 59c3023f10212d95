"""A random small edit of a Markdown file changes nothing else. The judges are the bytes and markdown-it's rendering."""

import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import gistmap
from gistmap import formats
from gistmap.core import content, edits, fragments

SHARED = Path(__file__).resolve().parents[3] / "shared"
REAL = sorted(p for folder in ("documents", "courses", "edits", "cases") for p in (SHARED / folder).rglob("*.md"))
LESSON = """---
title: Tides
---

Tides and the *Moon*
====================

The sea rises twice a day,  \nas [the tables][t] show.

## Causes ##

* Gravity of `6.7e-11` pulls, see [one](https://example.org/1 "First") and [two](https://example.org/2)
  on the near side
    * the **far side** lags by 3 × 10<sup>8</sup> ![a bulge](bulge.png) &amp; \\*more\\*
    * <https://example.org/auto> and <kbd>Ctrl</kbd> keys

  Both bulges travel west.
* Wind
lazily continued

This belongs to the section.

| Port | Range |
|---|---|
| Hull | 7 m |

1) first
2) second

   > Quoted **words** and [a link](https://example.org/q)\\
   > on ~~three~~ two lines

#### Code

```sh
# no heading
- no item   \n```

<!--
- hidden
-->

[t]: https://example.org/tables
"""
OUTLINE = (
    "Loose words\n\n- Plants\n\t- roots\n\t\t- hairs\n\t  id:: 7\n\t- leaves\n\n- Animals\n\n\tmove about\n- Fungi"
)
OWN = {
    "lesson": LESSON.encode(),
    "windows": ("\ufeff" + LESSON.replace("\n", "\r\n")).encode(),
    "mixed": LESSON.replace("\n", "\r\n", 20).encode(),
    "outline": OUTLINE.encode(),
}
TYPED = ["*", "**", "_", "`", "[", "](x)", "<b>", "&amp;", "\\", "!", "# ", "- ", "1. ", "> ", " ", "\n", "é", "$"]
render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def each_file(test):
    """Hypothesis seeds the edits. It does not shrink them, so that a few examples are all that a file costs."""

    @pytest.mark.parametrize("name", [*OWN, *REAL], ids=lambda name: getattr(name, "name", name))
    def run(name, tmp_path):
        (path := tmp_path / "a.md").write_bytes(data := OWN.get(name) or name.read_bytes())
        mindmap = gistmap.load(path)

        @settings(derandomize=True, deadline=None, max_examples=12 if name in OWN else 3, phases=[Phase.generate])
        @given(st.randoms(use_true_random=True))
        def check(chance):
            test(chance, mindmap, data.decode(), path)

        check()

    return run


def saved(mindmap, path, *, may_lose=False):
    """The file's text, which reads back as the map, also by way of a `.gistmap`."""
    (path.parent / "indirect").mkdir(exist_ok=True)
    gistmap.save(mindmap, between := path.with_suffix(".gistmap"))
    gistmap.save(gistmap.load(between), indirect := path.parent / "indirect" / path.name)
    assert not gistmap.save(mindmap, path) or may_lose
    assert indirect.read_bytes() == path.read_bytes() or may_lose
    sides = (mindmap, gistmap.load(path), gistmap.load(indirect))
    said = [[(d, n.text, n.note.split()) for n, d in side.walk()] for side in sides]
    assert said[0] == said[1] == said[2]
    return path.read_bytes().decode()


def pick(chance, mindmap, is_wanted=bool):
    """Any node but a centre that is only the file's name."""
    nodes = [node for node, depth in mindmap.walk() if (depth or node.text != "a") and is_wanted(node)]
    return chance.choice(nodes) if nodes else None


def changed(mindmap, node, field, text):
    return edits.rename(mindmap, node.id, text) if field == "text" else content.amend(mindmap, [node.id], note=text)


def lines(text):
    """Those that are not blank, without the number that the first item of a list may have to take."""
    return [re.sub(r"^(\s*)\d+(?=[.)] )", r"\1", line) for line in text.lstrip("\ufeff").split("\n") if line.strip()]


def is_within(few, many):
    rest = iter(many)
    return all(line in rest for line in few)


@each_file
def test_no_edit_changes_no_byte(chance, mindmap, before, path):
    gistmap.save(mindmap, between := path.with_suffix(".gistmap"))
    assert saved(gistmap.load(between), path) == before


@each_file
def test_letters_typed_into_words_change_nothing_else(chance, mindmap, before, path):
    field, inside = chance.choice(["text", "note"]), re.compile(r"(?<=[^\W\d_]{2})(?=[^\W\d_]{2})")
    node = pick(chance, mindmap, lambda node: inside.search(getattr(node, field)))
    text = getattr(node, field, "")
    places = [match.start() for match in inside.finditer(text) if "<" not in text[: match.start()].split(" ")[-1]]
    if not places or "example.org/auto" in text:  # The words of a link in angle brackets are also its address.
        return
    for place in sorted(set(chance.choices(places, k=3)), reverse=True):
        text = text[:place] + "QZ" + text[place:]
    after = saved(changed(mindmap, node, field, text), path)
    assert after.replace("QZ", "") == before
    assert field == "note" or render(after).replace("QZ", "") == render(before)


@each_file
def test_any_typing_stays_text_and_changes_only_its_own_lines(chance, mindmap, before, path):
    field, typed = chance.choice(["text", "note"]), "".join(chance.choices(TYPED, k=chance.randint(0, 2)))
    text = getattr(node := pick(chance, mindmap), field)
    start = chance.randint(0, len(text))
    end = start + chance.randint(0, 2)
    result = changed(mindmap, node, field, text[:start] + typed + text[end:])
    after = saved(result, path, may_lose=True)
    if "original" in formats.left_out(result, path):
        assert field == "note"  # An edit of a fence may leave it open, and then the note is quoted.
        return
    # Code that has lost its fence takes backslashes, so as not to become nodes.
    old, new = (Counter(line.lstrip("\\") for line in lines(side)) for side in (before, after))
    assert (old - new).total() <= 2 + text[start:end].count("\n")
    if field == "text" and start == end:
        tags = [Counter(re.findall(r'(?:href|src)="[^"]*"|<code>|<h\d|<li|<table', render(t))) for t in (before, after)]
        assert tags[0] == tags[1] or "][" in text or "\n" in typed


@each_file
def test_a_new_node_adds_its_lines_and_changes_none(chance, mindmap, before, path):
    parent = pick(chance, mindmap)
    after = saved(edits.add(mindmap, "new", "QZ", parent.id, chance.randint(0, len(parent.children))), path)
    assert is_within(lines(before), lines(after))
    assert len(lines(after)) - len(lines(before)) == 1 + bool(re.search(r"QZ\s*\n[-=]{3}", after))
    assert re.search(r"<(li|h\d)>\s*(<p>)?QZ", render(after)) or "<div" in before  # Its neighbours may be raw HTML.


@each_file
def test_a_deleted_node_takes_its_words_and_no_others(chance, mindmap, before, path):
    node = pick(chance, mindmap, lambda node: node.id != mindmap.root)
    centre = mindmap.nodes[mindmap.root]
    if not node or (centre.text == "a" and len(centre.children) == 2 and node.id in centre.children):
        return  # With one branch left, a centre that was only the file's name needs a line.
    if any(re.search(r"(?m)^\[.+\]:", below.note) for below, _ in mindmap.walk(node.id)):
        return  # Definitions that are still used move to the end.
    rest = edits.delete(mindmap, [node.id])
    after = saved(rest, path)
    assert is_within(lines(after), lines(before))
    words = [
        Counter(re.findall(r"[A-Za-z]+", " ".join(f"{n.text} {n.note}" for n in m.nodes.values())))
        for m in (mindmap, rest)
    ]
    gone = Counter(re.findall(r"[A-Za-z]+", before)) - Counter(re.findall(r"[A-Za-z]+", after))
    assert not (words[0] - words[1]) - gone


@each_file
def test_moved_and_copied_nodes_keep_their_words_and_markup(chance, mindmap, before, path):
    node, parent = pick(chance, mindmap), pick(chance, mindmap)
    place, way = chance.randint(0, len(parent.children)), chance.choice(["move", "copy", "centre"])
    if way == "copy":
        result = fragments.paste(mindmap, fragments.copy(mindmap, [node.id]), parent.id, place)[0]
    else:
        result = edits.move(mindmap, [node.id], parent.id, place) if way == "move" else edits.reroot(mindmap, node.id)
    words = [
        Counter(re.sub(r"(?m)^\s*([-+*]|\d+[.)]) |[#\\\ufeff]|^[-=]+\s*$", "", t).split())
        for t in (before, saved(result, path))
    ]
    assert not words[0] - words[1]
    assert way == "copy" or words[1] - words[0] <= Counter("a")
