"""Random edits, proposals, undoing and reloading, through the session's own history."""

from dataclasses import replace
from functools import cache
from importlib.resources import files

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from PySide6.QtCore import QObject

import gistmap
from gistmap import engines
from gistmap.core import content, edits, fragments
from gistmap.core.merging import decided
from gistmap.core.mindmap import ICONS, LAYOUTS, Picture
from gistmap.drawing.layout import Layout
from gistmap.engines import Options
from gistmap.formats import native
from gistmap.ui.session import Session

pytestmark = pytest.mark.usefixtures("qapp")
one = st.integers(0, 60)
some = st.lists(one, min_size=1, max_size=3)
words = st.text(max_size=5)


@cache
def start():
    return gistmap.generate(files("gistmap.resources") / "samples" / "photosynthesis.md", nodes=12)


def edges(mindmap):
    return {frozenset(pair) for pair in mindmap.parents.items() if not mindmap.nodes[pair[0]].at}


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.start = start()
        self.owner = QObject()
        self.session = Session(Options(), self.owner)
        self.session.open(self.start)
        self.maps = [self.start]  # What each place in the history should show.
        self.layout = Layout(self.start)

    @property
    def map(self):
        return self.session.map

    def key(self, n):
        return sorted(self.map.nodes)[n % len(self.map.nodes)]

    def keys(self, ns):
        return [self.key(n) for n in ns]

    def do(self, mindmap, run=None):
        changes = mindmap != self.map
        self.session.apply("Edit", mindmap, run=run)
        if changes:
            self.maps[self.session.history.index() :] = [mindmap]

    def propose(self, proposal, run=None):
        before = self.map
        self.do(proposal, run)
        assert not before.deleted & (proposal.nodes.keys() - before.nodes.keys())
        assert proposal.links == before.links
        for key in decided(before):
            old, new = before.nodes[key], proposal.nodes[key]
            assert (new.note, new.style, new.icons, new.picture) == (old.note, old.style, old.icons, old.picture)
            assert not old.typed or new.text == old.text
            assert proposal.root != before.root or proposal.lineage(key) == before.lineage(key)

    @rule(n=one, text=words, how=st.sampled_from([edits.add, edits.add_beside, edits.add_above]))
    def add(self, n, text, how):
        if how is edits.add or self.key(n) != self.map.root:
            self.do(how(self.map, next(edits.unused_ids(self.map)), text, self.key(n)))

    @rule(n=one, text=words)
    def rename(self, n, text):
        self.do(edits.rename(self.map, self.key(n), text))

    @rule(ns=some, how=st.sampled_from([edits.delete, edits.promote]))
    def delete_or_promote(self, ns, how):
        self.do(how(self.map, self.keys(ns)))

    @rule(ns=some, step=st.sampled_from([-1, 0, 1]), by_side=st.booleans())
    def shift(self, ns, step, by_side):
        keys = self.keys(ns)
        self.do(
            edits.reorder(self.map, keys, step, by_side=by_side)
            if step
            else edits.demote(self.map, keys, by_side=by_side)
        )

    @rule(ns=some, folded=st.booleans())
    def fold(self, ns, folded):
        self.do(edits.fold(self.map, self.keys(ns), folded))

    @rule(ns=some, to=one, index=st.integers(0, 3), side=st.sampled_from([None, "left", "right"]))
    def move(self, ns, to, index, side):
        self.do(edits.move(self.map, self.keys(ns), self.key(to), index, side))

    @rule(n=one, x=st.integers(-400, 400))
    def set_afloat(self, n, x):
        self.do(edits.set_afloat(self.map, self.key(n), (x, 50)))

    @rule(ns=some, to=one)
    def copy(self, ns, to):
        self.do(fragments.paste(self.map, fragments.copy(self.map, self.keys(ns)), self.key(to))[0])

    @rule(ns=some, note=words, icon=st.sampled_from(ICONS), layout=st.sampled_from(list(LAYOUTS)))
    def decorate(self, ns, note, icon, layout):
        first, *rest = self.keys(ns)
        noted = content.amend(self.map, [first], note=note, picture=Picture(b"x", ".png") if rest else None)
        self.do(
            replace(content.restyle(content.toggle_icon(noted, rest, icon), rest, colour="#123456"), layout=layout),
            "run",
        )

    @rule(n=one, to=one)
    def link(self, n, to):
        self.do(content.join(self.map, next(content.unused_link_ids(self.map)), self.key(n), self.key(to)))

    @rule(n=one)
    def make_centre(self, n):
        before = self.map
        self.do(edits.reroot(before, self.key(n)))
        assert (edges(self.map), self.map.nodes.keys()) == (edges(before), before.nodes.keys())

    @rule(
        size=st.integers(3, 30),
        kind=st.sampled_from(["notes", "ksm", "ssm"]),
        how=st.sampled_from(["detail", "regrow", "expand"]),
        n=one,
    )
    def ask_the_engine(self, size, kind, how, n):
        try:
            if how == "detail":
                self.propose(engines.resize(self.map, Options(kind, size)), "run")
            elif how == "regrow":
                sheet = engines.regrow(self.map, self.key(n), self.session.options)
                self.session.apply("Regrow", self.session.workbook.added(sheet))
                self.maps[self.session.history.index() :] = [sheet]
            else:
                self.propose(engines.expand(self.map, self.key(n), self.session.options))
        except gistmap.GistmapError as refusal:
            assert (how, "says nothing" in str(refusal)) == ("regrow", True)

    @rule(steps=st.integers(-3, 3))
    def undo_or_redo(self, steps):
        self.session.history.setIndex(self.session.history.index() + steps)

    @rule()
    def save_and_load(self):
        assert native.read(native.write(self.map)) == self.map

    @invariant()
    def is_the_tree_that_the_history_says(self):
        walked = list(self.map.walk())
        assert sorted(node.id for node, _ in walked) == sorted(self.map.nodes)
        assert all(bool(node.branch) == (depth == 1) and (depth == 1 or not node.at) for node, depth in walked)
        assert self.map == self.maps[self.session.history.index()]

    @invariant()
    def is_laid_out_as_it_would_be_afresh(self):
        self.layout = Layout(self.map, earlier=self.layout)
        assert [(s.node, s.rect) for s in self.layout] == [(s.node, s.rect) for s in Layout(self.map)]
        assert self.layout.get(self.session.selected)

    def teardown(self):
        self.session.history.setIndex(0)
        assert self.map == self.start


TestEditing = Editing.TestCase
TestEditing.settings = settings(derandomize=True, deadline=None, max_examples=80, stateful_step_count=30)
