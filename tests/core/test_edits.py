from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistmap.core import content, edits, fragments
from gistmap.core.citations import Citation, Span
from gistmap.core.document import Document
from gistmap.core.merging import merge
from gistmap.core.mindmap import CENTRE, blank
from gistmap.engines.draft import Entry, centre, to_map
from gistmap.formats import native


def proposal(parents, kind="ksm"):
    """Node n + 1 hangs from node `parents[n]`, and node 0 is the centre."""
    entries = [
        Entry(
            f"s{n}",
            f"s{parent % n}" if parent % n else CENTRE,
            Citation(f"Sentence {n}.", f"phrase {n}", Span(n, n + 1), document="a"),
        )
        for n, parent in enumerate(parents, 1)
    ]
    return to_map([centre("Title"), *entries], kind)


def test_reroot_turns_the_path_round(outline):
    turned = edits.reroot(proposal([0, 1, 1, 0]), "s2")
    assert outline(turned) == ["phrase 2", "  phrase 1", "    phrase 3", "    Title", "      phrase 4"]


@given(st.lists(st.integers(0, 99), min_size=4, max_size=14), st.lists(st.integers(0, 99), max_size=4), st.booleans())
def test_making_other_nodes_the_centre_and_going_back_restores_the_map(parents, centres, floats):
    first = edits.reorder(proposal(parents), ["s2"], -1, by_side=False)
    first = edits.move(edits.set_afloat(first, "s3", (300, 200)) if floats else first, ["s1"], CENTRE, side="left")
    first = mindmap = content.amend(first, ["s4"], sums=1)
    for number in centres:
        mindmap = native.read(native.write(edits.reroot(mindmap, f"s{1 + number % len(parents)}")))
    back = edits.reroot(mindmap, CENTRE)
    assert [replace(n, pinned=False) for n, _ in back.walk()] == [replace(n, pinned=False) for n, _ in first.walk()]


def test_a_node_cannot_move_into_its_own_branch():
    mindmap = proposal([0, 1])
    assert edits.move(mindmap, ["s1"], "s2") is mindmap


def test_other_branches_keep_their_side_and_colour():
    before = proposal([0, 0, 0, 0])
    after = edits.add(edits.delete(before, ["s1"]), "new", "New", CENTRE)
    assert [before.nodes[key].branch.side for key in ("s1", "s2", "s3", "s4")] == ["right", "right", "left", "left"]
    assert all(after.nodes[key].branch == before.nodes[key].branch for key in ("s2", "s3", "s4"))
    assert after.nodes["new"].branch == before.nodes["s1"].branch


def test_a_new_proposal_changes_only_what_the_person_left_alone(outline):
    mine = edits.rename(edits.move(edits.delete(proposal([0, 0, 0, 3]), ["s1"]), ["s4"], "s2"), "s3", "Mine")
    merged = merge(mine, proposal([0, 0, 0, 3, 1, 3], "ssm"))
    assert outline(merged) == ["Title", "  Sentence 2.", "    Sentence 4.", "  Mine", "    Sentence 6."]


def test_floating_topics_go_on_floating_when_the_map_is_turned():
    mindmap = edits.set_afloat(proposal([0, 1, 0, 3]), "s3", (300, 200))
    assert edits.reroot(mindmap, "s2").nodes["s3"].at == (300, 200)
    inside = edits.reroot(mindmap, "s4")
    assert (inside.nodes[CENTRE].at, inside.nodes[CENTRE].children, inside.parents["s3"]) == (
        (-300, -200),
        ("s1",),
        "s4",
    )


def test_reordering_passes_over_the_other_side():
    mindmap = edits.move(proposal([0, 0, 0, 0]), ["s4"], CENTRE, side="right")
    assert edits.reorder(mindmap, ["s4"], -1, by_side=True).nodes[CENTRE].children == ("s1", "s4", "s3", "s2")
    assert edits.reorder(mindmap, ["s1", "s2"], 1, by_side=False).nodes[CENTRE].children == ("s3", "s1", "s2", "s4")


def test_a_fragment_keeps_its_passages_only_in_its_own_document():
    mindmap = replace(content.join(proposal([0, 1, 0]), "link", "s1", "s2"), documents=(Document("", "", (), id="a"),))
    piece = fragments.copy(mindmap, ["s2", "s1"])
    back, ids = fragments.paste(edits.delete(mindmap, ["s1"]), piece, "s3")
    assert (list(ids.values()), back.deleted, back.nodes["s2"].citation) == (
        ["s1", "s2"],
        set(),
        mindmap.nodes["s2"].citation,
    )
    other, _ = fragments.paste(replace(mindmap, documents=()), piece, "s3")
    (top,) = other.nodes["s3"].children
    assert (other.nodes[top].citation, other.nodes[top].note) == (None, "Sentence 1.")
    assert (other.links[1].start, other.links[1].end) == (top, *other.nodes[top].children)


def zoo(is_main):
    """Shark, then Dog and Cat in the bracket of Mammals, then Frog. Each node's id is its text."""
    mindmap = edits.add(blank("Zoo"), "Pond", "Pond", CENTRE, side="left")
    for name in ("Shark", "Dog", "Cat", "Mammals", "Frog"):
        mindmap = edits.add(mindmap, name, name, CENTRE if is_main else "Pond", side="right")
    return content.amend(mindmap, ["Mammals"], sums=2)


@pytest.mark.parametrize("is_main", [False, True])
@pytest.mark.parametrize(
    ("edit", "bracketed"),
    [
        (lambda m: edits.delete(m, ["Dog"]), "Cat"),
        (lambda m: edits.delete(m, ["Dog", "Cat"]), ""),
        (lambda m: edits.delete(m, ["Shark"]), "Dog Cat"),
        (lambda m: edits.add_beside(m, "Horse", "Horse", "Dog"), "Dog Horse Cat"),
        (lambda m: edits.add_beside(m, "Eel", "Eel", "Shark"), "Dog Cat"),
        (lambda m: edits.add_above(m, "Pets", "Pets", "Dog"), "Pets Cat"),
        (lambda m: edits.move(m, ["Cat"], "Frog"), "Dog"),
        (lambda m: edits.move(m, ["Mammals"], "Frog"), ""),
        (lambda m: edits.move(m, ["Dog", "Cat", "Mammals"], "Frog"), "Dog Cat"),
        (lambda m: edits.set_afloat(m, "Cat", (90, 90)), "Dog"),
        (lambda m: edits.reorder(m, ["Cat"], -1, by_side=True), "Cat Dog"),
        (lambda m: edits.reorder(m, ["Dog"], -1, by_side=True), "Cat"),
        (lambda m: fragments.copy(m, ["Shark", "Mammals"]), ""),
    ],
)
def test_a_summary_keeps_its_members(is_main, edit, bracketed):
    after = edit(zoo(is_main))
    assert (edits.members(after, "Mammals") if after.nodes["Mammals"].sums else []) == bracketed.split()
