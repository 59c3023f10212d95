import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from gistmap.core import concepts, content, edits
from gistmap.core.mindmap import LAYOUTS, Link, MindMap, Node, Style
from gistmap.drawing.layout import Layout
from gistmap.drawing.level_of_detail import paint_cached
from gistmap.drawing.painting import paint
from gistmap.drawing.routing import routes
from gistmap.drawing.style import LIGHT


def random_map(seed, size):
    chance = random.Random(seed)
    mindmap = MindMap({"0": Node("0", "Centre")}, "0")
    for n in range(1, size):
        text = chance.choice(["word ", "細胞", "x", "مرحبا ", "a\n"]) * chance.randint(1, 40)
        mindmap = edits.add(mindmap, str(n), text, str(chance.randrange(n) // 2))
    return mindmap


@pytest.mark.parametrize("layout", [*LAYOUTS, "outline"])
@pytest.mark.parametrize("seed", range(3))
def test_nothing_overlaps_and_all_is_within_the_bounds(qapp, seed, layout):
    mindmap = edits.set_afloat(random_map(seed, 80), "20", (150, 40))
    laid = Layout(mindmap, outline=True) if layout == "outline" else Layout(replace(mindmap, layout=layout))
    shapes = list(laid)
    assert len(shapes) == 80
    assert not any(a.rect.intersects(b.rect) for a, b in combinations(shapes, 2))
    assert all(laid.bounds.adjusted(-1, -1, 1, 1).contains(shape.rect) for shape in shapes)
    assert {shape.arrangement.direction for shape in shapes} == ({1, -1} if layout == "balanced" else {1})
    assert max(shape.rect.width() for shape in shapes) < 700


@pytest.mark.parametrize("layout", [*LAYOUTS, "outline"])
def test_the_arrow_keys_reach_every_node(qapp, layout):
    mindmap = random_map(2, 40)
    laid = Layout(mindmap, outline=True) if layout == "outline" else Layout(replace(mindmap, layout=layout))
    reached = ["0"]
    for key in reached:
        reached += {laid.neighbour(key, step) for step in ((1, 0), (-1, 0), (0, 1), (0, -1))} - set(reached)
    assert set(reached) == set(mindmap.nodes)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_drop_just_before_a_child_takes_its_place_as_the_mark_shows(qapp, layout):
    laid = Layout(replace(random_map(2, 40), layout=layout))
    for parent in (shape for shape in laid if len(shape.children) > 1):
        for child in parent.children:
            target = parent.arrangement.drop_target(parent, parent.children, child.rect.center() - QPointF(1, 1))
            assert target.position() == parent.node.children.index(child.node.id)
            again = parent.arrangement.drop_target(parent, parent.children, target.mark.center())
            assert (again.position(), again.side) == (target.position(), target.side)


def test_a_fold_hides_what_is_below(qapp):
    mindmap = random_map(0, 30)
    hidden = {node.id for node, depth in mindmap.walk("1") if depth}
    assert hidden
    assert {shape.node.id for shape in Layout(edits.fold(mindmap, ["1"], True))} == set(mindmap.nodes) - hidden


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_label_of_a_link_covers_no_node(qapp, layout):
    mindmap = replace(random_map(1, 30), layout=layout)
    for start, end in ("12", "59", "83"):
        mindmap = content.relabel(content.join(mindmap, start, start, end), start, "leads to")
    laid = Layout(mindmap)
    assert [list(laid.within(route.caption)) for route in routes(laid)] == [[], [], []]


def test_links_that_say_the_same_of_the_same_concepts_share_one_label(qapp):
    nodes = [Node(key, key, at=(200 * (n % 3), 100 + 200 * (n // 3))) for n, key in enumerate("abcxyz")]
    links = [Link(start + end, start, end, "feed") for start in "ab" for end in "xyz"]
    found = routes(Layout(concepts.of_graph("Title", nodes, [*links, Link("cx", "c", "x", "feed")])))
    assert (len(found), len({route.caption.getRect() for route in found})) == (7, 2)


def test_cached_branches_look_as_painted_ones_do_after_an_edit(qapp):
    def picture(paint, layout):
        image, seen = QImage(600, 400, QImage.Format.Format_RGB32), QRectF(-600, -400, 1200, 800)
        image.fill("white")
        with QPainter(image) as painter:
            painter.scale(0.5, 0.5)
            painter.translate(-seen.topLeft())
            paint(painter, layout, seen, LIGHT)
        small = image.smoothScaled(60, 40)
        return np.array(small.constBits(), int)

    before = Layout(mindmap := random_map(1, 60))
    stale = picture(paint_cached, before)
    after = Layout(content.amend(mindmap, mindmap.parents, style=Style(fill="#000000")), earlier=before)
    painted = picture(paint, after)
    assert np.abs(picture(paint_cached, after) - painted).max() < 40 < np.abs(stale - painted).max()


def test_a_long_word_is_not_cut_in_two(qapp):
    layout = Layout(concepts.of_graph("Title", [Node("a", "electroencephalogram", at=(0, 90))], []))
    assert layout["a"].subtree.label.lines.lineCount() == 1
