import pytest
from reportlab.pdfgen.canvas import Canvas

import gistmap
from gistmap import engines
from gistmap.classroom.cards import cards_of
from gistmap.core import edits
from gistmap.core.kinds import KINDS
from gistmap.engines import Options
from gistmap.formats import native

ICE = [
    "A glacier is a slow river of ice. The rocks that a glacier leaves are called a moraine.",
    "An iceberg is a block of ice that floats. A crevasse is a deep crack in a glacier.",
]


@pytest.fixture(scope="module")
def documents(sample, tmp_path_factory):
    pdf = Canvas(str(path := tmp_path_factory.mktemp("week") / "ice.pdf"))
    for line in ICE:
        pdf.drawString(40, 500, line)
        pdf.showPage()
    pdf.save()
    return gistmap.read(sample), gistmap.read(path)


def cited(mindmap, document):
    return {key for key, node in mindmap.nodes.items() if node.citation and node.citation.document == document.id}


@pytest.mark.parametrize("kind", KINDS)
def test_each_node_cites_its_own_document_through_detail_and_a_save(documents, kind):
    mindmap = engines.propose(documents, Options(kind, 20), title="Course")
    assert (mindmap.nodes[mindmap.root].text, len(mindmap.nodes) - mindmap.is_graph <= 20) == ("Course", True)
    mine = max(cited(mindmap, documents[1]), key=lambda key: mindmap.nodes[key].citation.start)
    larger = engines.resize(native.read(native.write(edits.rename(mindmap, mine, "Mine"))), Options(kind, 40))
    assert (larger.nodes[mine].text, len(mindmap.nodes) < len(larger.nodes) <= 41) == ("Mine", True)
    for document in documents:
        citations = [larger.nodes[key].citation for key in cited(larger, document)]
        assert {document.text[slice(*c.span)] == c.text for c in citations if c.span} == {True}
    assert "ice.pdf, page 2" in larger.nodes[mine].full_note


@pytest.mark.parametrize("engine", ["study", "lexrank"])
def test_two_first_sentences_both_stay(write, engine):
    texts = {"a.txt": "A glacier is a river of ice.", "b.txt": "A delta is the mouth of a river."}
    mindmap = engines.propose([gistmap.read(write(*item)) for item in texts.items()], Options("ssm", engine=engine))
    assert set(texts.values()) <= {node.text for node in engines.resize(mindmap, Options("ssm", 9)).nodes.values()}


def test_expanding_a_branch_draws_on_its_document_and_leaves_the_other(documents):
    mindmap = engines.propose(documents, Options("ksm", 8))
    larger = engines.expand(mindmap, mindmap.nodes[mindmap.root].children[1], Options("ksm"))
    assert cited(larger, documents[1]) > cited(mindmap, documents[1])
    assert all(larger.nodes[key] is mindmap.nodes[key] for key in cited(larger, documents[0]))


def test_a_card_is_the_same_card_whatever_other_documents_the_map_has(documents):
    alone, both = (cards_of(engines.propose(some, Options("ksm"))) for some in (documents[:1], documents[::-1]))
    assert {card.guid for card in alone} < {card.guid for card in both}
