import numpy as np
import pytest

import gistmap
from gistmap.engines.salient_tree import pagerank, row_sums, salient_tree
from gistmap.inference.governing import GoverningModel
from gistmap.language.words import phrase_key
from gistmap.readers import read_pasted

engines = pytest.mark.parametrize("engine", ["mrd", "lexrank"])


def two_topics():
    """0 governs all; 1 governs 2 and 3; 4 governs 5 and 6. Each topic's rows are alike."""
    matrix = np.zeros((7, 7))
    matrix[1:4, 1:4] = matrix[4:, 4:] = 0.5
    matrix[0] = matrix[1, 2:4] = matrix[4, 5:] = 0.9
    np.fill_diagonal(matrix, 0)
    return matrix


def test_algorithm_1_finds_the_governors():
    assert salient_tree(two_topics(), row_sums, 7, rooted=True) == {0: None, 1: 0, 2: 1, 3: 1, 4: 0, 5: 4, 6: 4}


def test_shrinking_drops_the_least_salient():
    assert salient_tree(two_topics(), row_sums, 3, rooted=True) == {0: None, 1: 0, 4: 0}


@pytest.mark.parametrize("salience", [row_sums, pagerank])
def test_a_matrix_that_says_nothing_still_ends_with_a_root(salience):
    assert salient_tree(np.zeros((9, 9)), salience, 9, rooted=True) == {0: None} | dict.fromkeys(range(1, 9), 0)


@engines
def test_headings_form_the_upper_levels(sample, engine):
    mindmap = gistmap.generate(sample, kind="ssm", nodes=20, engine=engine)
    branches = {mindmap.nodes[key].text: key for key in mindmap.nodes[mindmap.root].children}
    assert {"The leaf", "Pigments", "Light reactions", "Calvin cycle", "Limiting factors"} <= set(branches)
    text = gistmap.read(sample).text
    section = text[text.index("\nPigments\n") : text.index("\nLight reactions\n")]
    assert [node.text in section for node, _ in mindmap.walk(branches["Pigments"])][:2] == [True, True]


@engines
@pytest.mark.parametrize("nodes", [1, 2, 3, 8, 30])
def test_the_size_is_as_asked(sample, engine, nodes):
    assert len(list(gistmap.generate(sample, nodes=nodes, engine=engine).walk())) == nodes


@pytest.mark.parametrize("labels", ["rake", "yake"])
def test_phrases_are_the_documents_words_and_never_repeat(sample, labels):
    nodes = gistmap.generate(sample, nodes=40, engine="mrd", labels=labels).nodes.values()
    assert len({phrase_key(node.text) for node in nodes}) == len(nodes)
    noted = [node for node in nodes if node.full_note]
    assert len(noted) > 25
    assert all(node.text in node.full_note for node in noted)


@engines
@pytest.mark.parametrize("count", [1, 50])
def test_one_sentence_however_often_is_one_node(engine, count, outline):
    document = read_pasted("Cells divide by mitosis. " * count)
    assert outline(gistmap.generate(document, kind="ssm", engine=engine)) == ["Cells divide by mitosis."]


def test_the_pairs_scored_grow_with_the_map_and_not_with_the_square_of_the_text(monkeypatch):
    sizes = []
    monkeypatch.setattr(GoverningModel, "matrix", lambda self, texts: sizes.append(len(texts)) or np.eye(len(texts)))
    document = read_pasted(" ".join(f"Fact {n} is about topic t{n % 40}." for n in range(3000)))
    assert len(gistmap.generate(document, nodes=200, engine="mrd").nodes) == 200
    assert sum(size**2 for size in sizes) <= 200 * 150


def test_an_unknown_engine_lists_the_real_ones(sample):
    with pytest.raises(gistmap.GistmapError, match="lexrank, mrd or study"):
        gistmap.generate(sample, engine="magic")
