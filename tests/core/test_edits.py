from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from gistmap.core import edits
from gistmap.core.merging import merge
from gistmap.core.mindmap import Source
from gistmap.engines.draft import ROOT, Entry, centre, to_map
from gistmap.formats import native


def proposal(parents, kind="ksm"):
    """Node n + 1 hangs from node `parents[n]`, and node 0 is the centre."""
    entries = [
        Entry(
            f"s{n}", f"s{parent % n}" if parent % n else ROOT, Source(n, n + 1, None, f"Sentence {n}.", f"phrase {n}")
        )
        for n, parent in enumerate(parents, 1)
    ]
    return to_map([centre("Title"), *entries], kind)


def edges(mindmap):
    return {frozenset(pair) for pair in mindmap.parents.items()}


def test_reroot_turns_the_path_round(outline):
    turned = edits.reroot(proposal([0, 1, 1, 0]), "s2")
    assert outline(turned) == ["phrase 2", "  phrase 1", "    phrase 3", "    Title", "      phrase 4"]


def test_a_node_cannot_move_into_its_own_branch():
    mindmap = proposal([0, 1])
    assert edits.move(mindmap, "s1", "s2") is mindmap


def test_other_branches_keep_their_side_and_colour():
    before = proposal([0, 0, 0, 0])
    after = edits.add(edits.delete(before, "s1"), "new", "New", ROOT)
    assert [before.nodes[key].branch.side for key in ("s1", "s2", "s3", "s4")] == ["right", "right", "left", "left"]
    assert all(after.nodes[key].branch == before.nodes[key].branch for key in ("s2", "s3", "s4"))
    assert after.nodes["new"].branch == before.nodes["s1"].branch


def test_a_new_proposal_changes_only_what_the_person_left_alone(outline):
    mine = edits.rename(edits.move(edits.delete(proposal([0, 0, 0, 3]), "s1"), "s4", "s2"), "s3", "Mine")
    merged = merge(mine, proposal([0, 0, 0, 3, 1, 3], "ssm"))
    assert outline(merged) == ["Title", "  Sentence 2.", "    Sentence 4.", "  Mine", "    Sentence 6."]


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.map = proposal([0, 0, 1, 1, 2, 5])

    def node(self, n):
        return sorted(self.map.nodes)[n % len(self.map.nodes)]

    any_node = st.integers(0, 50)

    @rule(n=any_node, text=st.text(max_size=5))
    def add(self, n, text):
        self.map = edits.add(self.map, edits.unused_id(self.map), text, self.node(n))

    @rule(n=any_node, text=st.text(max_size=5))
    def rename(self, n, text):
        self.map = edits.rename(self.map, self.node(n), text)

    @rule(n=any_node)
    def delete(self, n):
        self.map = edits.delete(self.map, self.node(n))

    @rule(n=any_node, folded=st.booleans())
    def fold(self, n, folded):
        self.map = edits.fold(self.map, self.node(n), folded)

    @rule(n=any_node, to=any_node, index=st.integers(0, 3), side=st.sampled_from([None, "left", "right"]))
    def move(self, n, to, index, side):
        self.map = edits.move(self.map, self.node(n), self.node(to), index, side)

    @rule(n=any_node)
    def reroot(self, n):
        before, self.map = self.map, edits.reroot(self.map, self.node(n))
        assert edges(self.map) == edges(before)

    @rule(parents=st.lists(any_node, max_size=10), kind=st.sampled_from(["ksm", "ssm"]))
    def propose(self, parents, kind):
        before, self.map = self.map, merge(self.map, proposal(parents, kind))
        assert self.map.root == before.root
        assert not before.deleted & self.map.nodes.keys()
        for key, node in before.nodes.items():
            if node.typed:
                assert self.map.nodes[key].text == node.text
            if node.pinned:
                assert self.map.lineage(key) == before.lineage(key)

    @rule()
    def save_and_load(self):
        before, self.map = self.map, native.read(native.write(self.map))
        assert self.map == before

    @invariant()
    def is_a_tree_with_coloured_main_branches(self):
        walked = list(self.map.walk())
        assert sorted(node.id for node, _ in walked) == sorted(self.map.nodes)
        assert all(bool(node.branch) == (depth == 1) for node, depth in walked)


TestEditing = Editing.TestCase
TestEditing.settings = settings(derandomize=True, deadline=None, max_examples=150)
