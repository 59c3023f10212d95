import pytest

import gistmap
from gistmap.core import content, edits
from gistmap.engines import Options
from gistmap.engines.draft import grafted
from gistmap.engines.study import suggestions
from gistmap.engines.study.analysis import analyse
from gistmap.engines.study.models import Models


@pytest.fixture(scope="module")
def document(sample):
    return gistmap.read(sample)


@pytest.fixture(scope="module")
def analysis(document):
    return analyse(document, Models.of(Options()))


@pytest.fixture(params=["ksm", "ssm"])
def mindmap(document, request):
    return gistmap.generate(document, nodes=14, kind=request.param)


def mains(mindmap):
    return [key for key in mindmap.nodes[mindmap.root].children if key.startswith("h")]


def leaf(mindmap, branch=0):
    return mindmap.nodes[mains(mindmap)[branch]].children[0]


def test_missing_children_come_from_the_section_and_are_new(analysis, mindmap):
    first, second = (mindmap.nodes[key] for key in mains(mindmap)[:2])
    offered = suggestions.missing_children(analysis, mindmap, first.id, 3)
    assert len(offered) == 3
    assert all(first.source.start < entry.source.start < second.source.start for entry in offered)
    taken = grafted(mindmap, offered)
    assert len({node.text for node in taken.nodes.values()}) == len(mindmap.nodes) + 3


def test_what_was_deleted_is_not_offered(analysis, mindmap):
    gone = leaf(mindmap)
    offered = suggestions.missing_children(analysis, edits.delete(mindmap, [gone]), mindmap.parents[gone], 50)
    assert offered
    assert gone not in [entry.id for entry in offered]


def test_a_typed_node_gets_children_only_if_the_document_speaks_of_it(analysis, mindmap):
    for text, expected in (("Calvin cycle", True), ("my homework", False)):
        typed = edits.add(mindmap, "own", text, mindmap.root)
        assert bool(suggestions.missing_children(analysis, typed, "own")) == expected


def test_a_branch_grows_and_nothing_else_moves(analysis, mindmap):
    main = mains(mindmap)[1]
    larger = suggestions.grown(analysis, mindmap, main, 4)
    new = larger.nodes.keys() - mindmap.nodes.keys()
    assert len(new) == 4
    assert all(main in larger.lineage(key) for key in new)
    assert mindmap.parents.items() <= larger.parents.items()


def test_a_misplaced_node_is_offered_its_way_back(analysis, mindmap):
    key = leaf(mindmap)
    moved = edits.move(mindmap, [key], mains(mindmap)[-1])
    offered = suggestions.better_parents(analysis, moved, key)
    assert mains(mindmap)[0] in offered
    assert not any(key in moved.lineage(other) for other in offered)


def test_other_labels_are_phrases_of_the_same_sentence(analysis, document):
    mindmap = gistmap.generate(document, nodes=14)
    node = mindmap.nodes[leaf(mindmap)]
    offered = suggestions.other_labels(analysis, mindmap, node.id)
    assert offered
    assert all(label.lower() in node.source.sentence.lower() for label in offered)
    assert {other.text for other in mindmap.nodes.values()}.isdisjoint(offered)


def test_regrowing_maps_what_the_document_says_of_one_node(analysis, document):
    whole = gistmap.generate(document, nodes=30)
    (key,) = whole.saying("chlorophyll")
    mindmap = suggestions.regrown(analysis, whole, key)
    texts = {node.text for node in mindmap.nodes.values()}
    assert (mindmap.root, {"pigment", "Carotenoids", "RuBisCO"} & texts) == (key, {"pigment", "Carotenoids"})
    smaller = suggestions.proposed_again(analysis, mindmap, 5)
    assert (smaller.root, len(smaller.nodes), smaller.nodes.keys() <= mindmap.nodes.keys()) == (key, 5, True)
    with pytest.raises(gistmap.GistmapError, match="says nothing about"):
        suggestions.regrown(analysis, edits.add(whole, "own", "volcano", key), "own")


def test_a_kept_term_does_not_show_its_sentence_twice(analysis, document):
    whole = gistmap.generate(document, nodes=50)
    kept = content.restyle(whole, [next(key for key in whole.nodes if key.startswith("t"))], bold=True)
    texts = [node.text for node in suggestions.proposed_again(analysis, kept, 200, "ssm").nodes.values()]
    assert len(set(texts)) == len(texts) > 40


def test_a_new_proposal_respects_the_person(analysis, mindmap):
    gone, moved, renamed = (leaf(mindmap, branch) for branch in range(3))
    edited = edits.rename(edits.move(edits.delete(mindmap, [gone]), [moved], mindmap.root), renamed, "Mine")
    again = suggestions.proposed_again(analysis, edited, 20)
    assert gone not in again.nodes
    assert (again.parents[moved], again.nodes[renamed].text, len(again.nodes)) == (mindmap.root, "Mine", 20)
