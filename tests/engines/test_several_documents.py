import pytest
from reportlab.pdfgen.canvas import Canvas

import gistmap
from gistmap import engines
from gistmap.classroom.cards import cards_of
from gistmap.core import edits, parts
from gistmap.core.kinds import KINDS
from gistmap.core.workbook import Workbook
from gistmap.engines import Engine, Options, shipped
from gistmap.formats import native
from gistmap.plugins import tree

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


def test_detail_gives_the_room_of_a_deleted_document_to_the_others(documents):
    mindmap = engines.propose(documents[::-1], Options("ksm", 12))
    rest = edits.delete(mindmap, mindmap.nodes[mindmap.root].children[:1])
    larger = engines.resize(rest, Options("ksm", 30))
    assert (len(larger.nodes), cited(larger, documents[1])) == (30, set())


@pytest.mark.parametrize(("kind", "engine"), [("concept", "study"), ("ssm", "lexrank")])
def test_detail_gives_the_size_that_is_asked_for(documents, kind, engine):
    smaller = engines.resize(engines.propose(documents, Options(kind, 30, engine)), Options(kind, 12))
    assert len(smaller.nodes) - smaller.is_graph == 12


def test_attaching_its_own_document_among_others_leaves_detail_working_and_deleted_nodes_gone(documents):
    mindmap = engines.propose(documents[:1], Options("ksm", 10))
    gone = mindmap.nodes[mindmap.root].children[0]
    attached = engines.attach(edits.delete(mindmap, [gone]), documents[::-1], Options("ksm"))
    larger = engines.resize(attached, Options("ksm", 20))
    assert (len(larger.nodes), gone in larger.nodes) == (20, False)


def test_each_sheet_is_saved_with_its_own_part_of_a_document(documents):
    pages = [parts.on_pages(documents[1], parts.parse_pages(page)) for page in "12"]
    book = Workbook(tuple(engines.propose([page], Options("ssm")) for page in pages))
    again = Workbook.of(native.read(native.write(book.as_map())))
    assert [" ".join(s.text for s in sheet.documents[0].sentences) for sheet in again.sheets] == ICE


@pytest.fixture
def plugin(monkeypatch):
    """Options for an engine that cites nothing, and whose larger maps do not begin with its smaller ones."""

    def last_sentences(document, options, progress):
        return tree(document.title, [(1, s.text) for s in document.sentences[::-1][: options.nodes - 1][::-1]])

    monkeypatch.setattr(shipped, "LEXRANK", Engine(last_sentences))
    return lambda nodes: Options("ssm", nodes, "lexrank")


def test_a_plugins_proposal_keeps_what_was_deleted_and_renamed(documents, plugin, outline):
    *_, a, b, c, d = (sentence.text for sentence in documents[0].sentences)
    mindmap = engines.propose(documents[:1], plugin(4))
    edited = edits.rename(edits.delete(mindmap, mindmap.saying(b)), *mindmap.saying(c), "Mine")
    assert {line.strip() for line in outline(engines.resize(edited, plugin(5)))[1:]} == {a, "Mine", d}


def test_a_plugin_expands_a_branch_from_that_branchs_document(documents, plugin):
    mindmap = engines.propose(documents, plugin(6))
    larger = engines.expand(mindmap, mindmap.nodes[mindmap.root].children[1], plugin(None))
    assert {sentence.text for sentence in documents[1].sentences} <= {node.text for node in larger.nodes.values()}


def test_detail_draws_on_each_attached_document(documents):
    attached = engines.attach(tree("Mine", [(1, "An idea")]), documents, Options("ksm"))
    larger = engines.resize(attached, Options("ksm", 30))
    assert (len(larger.nodes), [bool(cited(larger, document)) for document in documents]) == (30, [True, True])


def test_a_document_leaves_the_file_with_its_branch(documents):
    mindmap = engines.propose(documents, Options("ksm"))
    rest = edits.delete(mindmap, mindmap.nodes[mindmap.root].children[1:])
    assert [document.name for document in native.read(native.write(rest)).documents] == ["photosynthesis.md"]
    assert len(engines.resize(rest, Options("ksm", 12)).nodes) == 12
