import pytest

import gistmap
from gistmap import engines
from gistmap.engines import Options
from gistmap.engines.sizes import MOST_NOTES
from gistmap.engines.study import ideas
from gistmap.readers import read_pasted

TEXTS = {
    "one word": "Hello",
    "one sentence": "Plants make sugar from light.",
    "only headings": "# Cells\n\n## Nucleus\n\n## Membrane\n\n### Lipids",
    "empty last section": "# Cells\n\n## Growth\n\nCells grow fast.\n\n## Death",
    "only numbers": "1 2 3\n\n4.5",
    "only small words": "It is. It is not. So it is.",
    "repeats": "The cat sat on the mat.\n\n" * 30,
    "one item": "- one",
    "a lead alone": "(Wire) -- A storm hit, he said.\n\nand then",
    "French headings": "# Le chat et la souris\n\n## Les animaux de la ferme",
    "Japanese": "猫は動物です。",
    "Greek": "Το κύτταρο είναι η μονάδα της ζωής. Ο πυρήνας.",
}
KINDS = {"study": "ksm ssm concept", "mrd": "ksm ssm", "lexrank": "ksm ssm", "doc2graph": "concept"}


@pytest.fixture(params=TEXTS.values(), ids=TEXTS)
def document(request):
    return read_pasted(request.param)


@pytest.mark.parametrize("engine", KINDS)
def test_every_engine_gives_a_whole_map_of_the_size_asked_for(document, engine):
    for kind in KINDS[engine].split():
        for size in (1, 2, None):
            mindmap = gistmap.generate(document, kind=kind, engine=engine, nodes=size)
            texts = [node.text for node, _ in mindmap.walk()]
            assert len(texts) == len(mindmap.nodes)
            assert all(texts)
            counted = texts[1:] if mindmap.is_graph else texts
            assert size is None or len(counted) <= size


@pytest.mark.parametrize("kind", ["ksm", "ssm"])
def test_any_node_can_be_asked_for_suggestions(document, kind):
    mindmap, options = gistmap.generate(document, kind=kind), Options(kind)
    for key in mindmap.nodes:
        assert mindmap.nodes.keys() <= engines.expand(mindmap, key, options).nodes.keys()
        assert all(suggestion.result != mindmap for suggestion in engines.suggest(mindmap, key, options))
        try:
            assert engines.regrow(mindmap, key, options).root == key
        except gistmap.GistmapError as refusal:
            assert "says nothing about" in str(refusal)
            assert mindmap.nodes[key].role == "heading" or not document.sentences


@pytest.mark.parametrize("engine", ["study", "doc2graph"])
def test_an_empty_concept_map_says_why(engine):
    (notice,) = gistmap.generate(read_pasted(TEXTS["only headings"]), kind="concept", engine=engine).notices
    assert notice.startswith("No concepts were found")


def test_a_short_sheet_of_nothing_but_exercises_is_mapped():
    sheet = read_pasted("# Week 3\n\n## Exercises\n\nName the parts of a leaf. Explain how roots take up water.")
    assert "Name the parts of a leaf." in [node.text for node in gistmap.generate(sheet, kind="ssm").nodes.values()]


def test_a_long_outline_labels_only_the_lines_that_it_shows(monkeypatch):
    lines = (f"{'  ' * (n % 2)}- The wall of cell {n} is made of many long fibres." for n in range(3 * MOST_NOTES))
    notes, labelled, asked = read_pasted("\n".join(lines)), ideas.labelled, []
    monkeypatch.setattr(ideas, "labelled", lambda *args: asked.append(args) or labelled(*args))
    small = gistmap.generate(notes, kind="ksm")
    assert len(small.nodes) == len(asked) == MOST_NOTES
    large = gistmap.generate(notes, kind="ksm", nodes=2 * MOST_NOTES)
    assert all(large.nodes[key].text == node.text for key, node in small.nodes.items())
