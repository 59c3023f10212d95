import pytest

import gistmap
from gistmap import engines
from gistmap.core import content, edits
from gistmap.engines import Options


@pytest.fixture(scope="module")
def document(sample):
    return gistmap.read(sample)


def offered(mindmap, key, group="Missing children"):
    return [s for s in engines.suggest(mindmap, key, Options(mindmap.kind)) if s.group == group]


def new_nodes(after, before):
    return [after.nodes[key] for key in after.nodes.keys() - before.nodes.keys()]


@pytest.fixture(params=["ksm", "ssm"])
def mindmap(document, request):
    return gistmap.generate(document, nodes=14, kind=request.param)


def mains(mindmap):
    return [key for key in mindmap.nodes[mindmap.root].children if mindmap.nodes[key].role == "heading"]


def leaf(mindmap, branch=0):
    return mindmap.nodes[mains(mindmap)[branch]].children[0]


def test_missing_children_come_from_the_section_and_are_new(mindmap):
    first, second = (mindmap.nodes[key] for key in mains(mindmap)[:2])
    new = [node for suggestion in offered(mindmap, first.id) for node in new_nodes(suggestion.result, mindmap)]
    assert len({node.text for node in new} - {node.text for node in mindmap.nodes.values()}) == len(new) >= 3
    assert all(first.citation.start < node.citation.start < second.citation.start for node in new)


def test_what_was_deleted_is_not_offered(mindmap):
    gone = leaf(mindmap)
    found = offered(edits.delete(mindmap, [gone]), mindmap.parents[gone])
    assert {gone in suggestion.result.nodes for suggestion in found} == {False}


def test_a_typed_node_gets_children_only_if_the_document_speaks_of_it(mindmap):
    for text, expected in (("Calvin cycle", True), ("my homework", False)):
        assert bool(offered(edits.add(mindmap, "own", text, mindmap.root), "own")) == expected


def test_a_branch_grows_and_nothing_else_moves(mindmap):
    main = mains(mindmap)[1]
    larger = engines.expand(mindmap, main, Options(mindmap.kind))
    assert {main in larger.lineage(node.id) for node in new_nodes(larger, mindmap)} == {True}
    assert 4 <= len(new_nodes(larger, mindmap)) <= engines.EXPANSION
    assert mindmap.parents.items() <= larger.parents.items()


def test_a_misplaced_node_is_offered_its_way_back(mindmap):
    key = leaf(mindmap)
    moved = edits.move(mindmap, [key], mains(mindmap)[-1])
    assert mains(mindmap)[0] in [s.result.parents[key] for s in offered(moved, key, "Better parents")]


def test_other_labels_are_phrases_of_the_same_sentence(document):
    mindmap = gistmap.generate(document, nodes=14, kind="ksm")
    node = mindmap.nodes[leaf(mindmap)]
    labels = [suggestion.text for suggestion in offered(mindmap, node.id, "Other labels")]
    assert {label.lower() in node.citation.text.lower() for label in labels} == {True}
    assert {other.text for other in mindmap.nodes.values()}.isdisjoint(labels)


def test_regrowing_maps_what_the_document_says_of_one_node(document):
    whole = gistmap.generate(document, nodes=30, kind="ksm")
    (key,) = whole.saying("chlorophyll")
    mindmap = engines.regrow(whole, key, Options("ksm"))
    texts = {node.text for node in mindmap.nodes.values()}
    assert (mindmap.root, {"pigment", "Carotenoids", "RuBisCO"} & texts) == (key, {"pigment", "Carotenoids"})
    smaller = engines.resize(mindmap, Options("ksm", 5))
    assert (smaller.root, len(smaller.nodes), smaller.nodes.keys() <= mindmap.nodes.keys()) == (key, 5, True)
    with pytest.raises(gistmap.GistmapError, match="says nothing about"):
        engines.regrow(edits.add(whole, "own", "volcano", key), "own", Options("ksm"))


def test_a_kept_term_does_not_show_its_sentence_twice(document):
    whole = gistmap.generate(document, nodes=50, kind="ksm")
    kept = content.restyle(whole, [next(key for key in whole.nodes if ":t" in key)], bold=True)
    texts = [node.text for node in engines.resize(kept, Options("ssm", 200)).nodes.values()]
    assert len(set(texts)) == len(texts) > 40


@pytest.mark.parametrize("engine", [None, "lexrank"])
def test_a_new_proposal_respects_the_person(document, engine):
    mindmap = gistmap.generate(document, nodes=24, kind="ssm", engine=engine)
    gone, moved, renamed = (leaf(mindmap, branch) for branch in range(3))
    edited = edits.rename(edits.move(edits.delete(mindmap, [gone]), [moved], mindmap.root), renamed, "Mine")
    again = engines.resize(edited, Options("ssm", 30))
    assert (gone in again.nodes, again.parents[moved], again.nodes[renamed].text) == (False, mindmap.root, "Mine")
    assert 30 - 4 * bool(engine) <= len(again.nodes) <= 30


@pytest.mark.parametrize(("engine", "kind"), [("lexrank", "ksm"), ("mrd", "ssm"), ("doc2graph", "concept")])
def test_detail_asks_the_engine_that_drafted_the_map_even_after_a_save(document, engine, kind, tmp_path):
    gistmap.save(gistmap.generate(document, nodes=8, kind=kind, engine=engine), tmp_path / "a.gistmap")
    larger = engines.resize(gistmap.load(tmp_path / "a.gistmap"), Options(kind, 18))
    own, study = (gistmap.generate(document, nodes=18, kind=kind, engine=name).nodes.keys() for name in (engine, None))
    assert own == larger.nodes.keys() != study


def test_an_engine_that_only_proposes_can_expand_and_suggest(document):
    mindmap = gistmap.generate(document, nodes=14, kind="ssm", engine="lexrank")
    main, every = mains(mindmap)[1], gistmap.generate(document, nodes=76, kind="ssm", engine="lexrank")
    larger = engines.expand(mindmap, main, Options("ssm"))
    assert {larger.parents[n.id] == every.parents[n.id] for n in new_nodes(larger, mindmap)} == {True}
    assert {s.result.parents[n.id] for s in offered(mindmap, main) for n in new_nodes(s.result, mindmap)} == {main}
