import random
from itertools import combinations

import pytest

from gistmap.core import edits
from gistmap.core.mindmap import MindMap, Node
from gistmap.drawing.layout import lay_out


def random_map(seed, size):
    chance = random.Random(seed)
    mindmap = MindMap({"0": Node("0", "Centre")}, "0")
    for n in range(1, size):
        text = chance.choice(["word ", "細胞", "x", "مرحبا ", "a\n"]) * chance.randint(1, 40)
        mindmap = edits.add(mindmap, str(n), text, str(chance.randrange(n) // 2))
    return mindmap


@pytest.mark.parametrize("seed", range(5))
def test_nothing_overlaps_and_both_sides_are_used(qapp, seed):
    shapes = lay_out(random_map(seed, 80)).values()
    assert not any(a.rect.intersects(b.rect) for a, b in combinations(shapes, 2))
    assert {shape.direction for shape in shapes if shape.parent} == {1, -1}
    assert max(shape.width for shape in shapes) < 600


def test_a_fold_hides_what_is_below(qapp):
    mindmap = random_map(0, 30)
    hidden = {node.id for node, depth in mindmap.walk("1") if depth}
    assert hidden
    assert set(lay_out(edits.fold(mindmap, "1", True))) == set(mindmap.nodes) - hidden
