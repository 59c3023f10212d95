import gc
import weakref
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gistmap
from gistmap.engines import Options
from gistmap.engines.study.analysis import analyse
from gistmap.engines.study.models import Models
from gistmap.readers import read_pasted

TOPICS = {
    "volcano": "lava magma crater eruption ash",
    "orchestra": "violin conductor melody concert trumpet",
    "bakery": "dough oven yeast flour loaf",
}
REPORT = """(Wire) -- A storm closed the harbour of Port Alden on Monday, officials said.

The harbour master said that two ferries were damaged.

Both ferries will be repaired by Friday, she said.

Schools in the town stayed open.

Forecasters said that a second storm would arrive on Thursday."""


@pytest.fixture(scope="module")
def document(sample):
    return gistmap.read(sample)


def labels(mindmap):
    return [node.text for node in mindmap.nodes.values()]


@pytest.mark.parametrize("kind", ["ksm", "ssm"])
def test_a_smaller_map_is_part_of_a_larger_one(document, kind):
    for source in (document, read_pasted(REPORT), read_pasted(" ".join(s.text for s in document.sentences))):
        maps = [gistmap.generate(source, kind=kind, nodes=size) for size in range(1, 30)]
        assert all(len(mindmap.nodes) <= size for size, mindmap in enumerate(maps, 1))
        assert len(maps[4].nodes) == 5
        for smaller, larger in pairwise(maps):
            assert smaller.parents.items() <= larger.parents.items()
            assert all(larger.nodes[key].text == node.text for key, node in smaller.nodes.items())


def test_terms_are_labels_and_their_notes_define_them(document):
    mindmap = gistmap.generate(document, kind="ksm", nodes=30)
    notes = {node.text: node.full_note for node in mindmap.nodes.values()}
    assert {"stomata", "stroma", "chlorophyll"} <= notes.keys()
    assert "called stomata" in notes["stomata"]
    assert all(text in document.text or text == document.title for text in notes)
    assert len({text.casefold().removesuffix("s") for text in notes}) == 30


def test_a_name_has_its_usual_capitals():
    text = "The highest court is called the supreme Court. " + "Judges of the Supreme Court hear appeals. " * 3
    assert analyse(read_pasted(text), Models.of(Options())).glossary.terms["suprem court"].label == "Supreme Court"


def test_a_term_and_its_abbreviation_or_plural_are_one_node():
    text = (
        "Cells burn a fuel called adenosine triphosphate (ATP). ATP is made in a mitochondrion. Mitochondria store ATP."
    )
    found = [label.lower() for label in labels(gistmap.generate(read_pasted(text), kind="ksm", nodes=30))]
    assert found.count("adenosine triphosphate") == 1
    assert "atp" not in found
    assert sum(label.startswith("mitochondri") for label in found) == 1


def test_the_authors_bold_brings_a_term_in(write):
    text = (
        "# Rivers\n\nA bend is called a meander. The mouth is called a delta. Farmers grow {} on the {} by the river."
    )
    plain, marked = (write(f"{i}.md", text.format(word, "land")) for i, word in enumerate(["barley", "**barley**"]))
    scores = [
        analyse(gistmap.read(path), Models.of(Options())).glossary.terms["barley"].score for path in (plain, marked)
    ]
    assert scores[1] > scores[0] + 2


def test_topics_are_found_where_there_are_no_headings():
    paragraphs = [
        " ".join(
            f"The {a} of the {topic} is near the {b} in year {n + i}."
            for i, (a, b) in enumerate(pairwise(words.split()))
        )
        for topic, words in TOPICS.items()
        for n in (1900, 1950)
    ]
    mindmap = gistmap.generate(read_pasted("\n\n".join(paragraphs)), kind="ssm", nodes=12)
    branches = [[node.text for node, _ in mindmap.walk(main)] for main in mindmap.nodes[mindmap.root].children]
    assert [{topic for topic in TOPICS for text in texts if topic in text} for texts in branches] == [
        {t} for t in TOPICS
    ]


def test_with_no_title_the_centre_names_the_subject():
    text = (
        "A glacier is a river of ice. Snow feeds the glacier. The glacier carves a valley. Rocks ride on the glacier."
    )
    mindmap = gistmap.generate(read_pasted(text), kind="ksm")
    assert mindmap.nodes[mindmap.root].text == "glacier"


def test_a_report_hangs_from_its_lead():
    mindmap = gistmap.generate(read_pasted(REPORT), kind="ssm")
    assert "A storm closed" in mindmap.nodes[mindmap.root].text
    assert len(mindmap.nodes) == 5


def test_thanks_and_licences_are_no_branches(write, outline):
    path = write(
        "a.md", "# Ice\n\n## Glaciers\n\nIce flows.\n\n## Floes\n\nIce floats.\n\n## Acknowledgements\n\nWe thank all."
    )
    assert outline(gistmap.generate(path, kind="ssm")) == [
        "Ice",
        "  Glaciers",
        "    Ice flows.",
        "  Floes",
        "    Ice floats.",
    ]


@pytest.mark.parametrize(("engine", "way"), [("study", "rake"), ("study", "yake"), ("mrd", "study")])
def test_any_engine_takes_any_labels(document, engine, way):
    found = labels(gistmap.generate(document, engine=engine, labels=way, nodes=15))
    assert len(set(found)) == 15
    assert max(len(label.split()) for label in found) <= 6


def test_an_analysis_is_made_once_and_dies_with_its_document():
    document, models = read_pasted(REPORT), Models.of(Options())
    analysis = weakref.ref(analyse(document, models))
    assert analyse(document, models) is analysis()
    del document
    gc.collect()
    assert analysis() is None


PIECES = [
    "\n\n# ",
    "\n\n## ",
    "\n\n- ",
    "\n  - ",
    "\n\n",
    ". ",
    " ",
    "**",
    "Cell",
    "the cell",
    "is called",
    " said ",
    "7",
    "(ATP)",
    "é",
    "Summary",
    "License",
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(PIECES), max_size=60),
    st.sampled_from(["ksm", "ssm"]),
    st.sampled_from(["study", "lexrank"]),
)
def test_any_text_gives_a_tree(pieces, kind, engine):
    mindmap = gistmap.generate(read_pasted("".join(pieces) + " end"), kind=kind, nodes=9, engine=engine)
    assert len(list(mindmap.walk())) == len(mindmap.nodes) <= 9
    assert all(labels(mindmap))
