import json
import shutil
import subprocess
from itertools import combinations

import networkx
import pytest

import gistmap
from gistmap import engines
from gistmap.core import concepts, content, edits
from gistmap.drawing.layout import Layout
from gistmap.drawing.routing import routes
from gistmap.engines import Options
from gistmap.engines.concepts.evidence import evidence_of
from gistmap.engines.study.analysis import analyse
from gistmap.engines.study.models import Models
from gistmap.readers import read_pasted


def analysed(document):
    return analyse(document, Models.of(Options()))


def statements(text):
    evidence = evidence_of(analysed(read_pasted(text)))
    found = {said for ties in evidence.propositions.values() for said in ties.values()}
    return {
        f"{evidence.spelling(s.start).text} | {evidence.label(s)} | {evidence.spelling(s.end).text}".lower()
        for s in found
    }


def triples(mindmap):
    return sorted((mindmap.nodes[k.start].text, k.label, mindmap.nodes[k.end].text) for k in mindmap.shown_links)


@pytest.fixture(scope="module")
def mindmap(sample):
    return gistmap.generate(sample, kind="concept", nodes=20)


@pytest.mark.parametrize(
    ("sentence", "said"),
    [
        ("Chlorophyll absorbs light.", "chlorophyll | absorbs | light"),
        ("Light is absorbed by chlorophyll.", "light | is absorbed by | chlorophyll"),
        ("Bacteria do not contain mitochondria.", "bacteria | do not contain | mitochondria"),
        ("Viruses never produce energy.", "viruses | never produce | energy"),
        ("Viruses have no ribosomes.", "viruses | have no | ribosomes"),
        ("The liver removes toxins and produces bile.", "liver | produces | bile"),
        ("Amylase is an enzyme that digests starch.", "amylase | digests | starch"),
        ("The movement of water is called osmosis.", "osmosis | is the movement of | water"),
        ("Some bacteria cause disease.", "bacteria | can cause | disease"),
        ("When a neuron is stimulated, it generates an impulse.", "neuron | can generate an | impulse"),
        ("The vagus is the motor nerve that slows the heart.", "vagus | is a | motor nerve"),
        ("The third layer is the muscularis.", "muscularis | is a | layer"),
        ("The clot is acted upon by proteins.", "clot | is acted upon by | proteins"),
        ("Stereocilia extend from hair cells.", "stereocilia | extend from | hair cells"),
    ],
)
def test_a_link_reads_as_its_sentence_does(sentence, said):
    assert said in statements(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "No virus contains ribosomes.",
        "Neither plants nor viruses contain ribosomes.",
        "Does the virus contain ribosomes?",
        "If a virus contains ribosomes, it lives.",
        "Scientists once believed that a virus contains ribosomes.",
        "It is not true that a virus contains ribosomes.",
        "A virus contains genes but not ribosomes.",
        "A virus contains genes rather than ribosomes.",
    ],
)
def test_what_a_sentence_denies_or_only_supposes_is_no_link(sentence):
    assert not [said for said in statements(sentence) if said.endswith(("contains | ribosomes", "contain | ribosomes"))]


@pytest.mark.parametrize(
    ("sentence", "wrong"),
    [
        ("Paint prevents oxygen from reaching the iron.", "paint | prevents | oxygen"),
        ("Mohists associate benefit with happiness.", "mohists | associate | benefit"),
        ("Campaigns target voters, because they read newspapers.", "campaigns | read | newspapers"),
        ("Plants and fungi contain cellulose and chitin, respectively.", "plants | contain | chitin"),
    ],
)
def test_a_link_is_not_cut_short_or_said_of_the_wrong_thing(sentence, wrong):
    assert wrong not in statements(sentence)


@pytest.mark.parametrize("name", ["study", "doc2graph"])
@pytest.mark.parametrize("size", [1, 8, 25])
def test_a_map_has_its_size_and_is_connected_sparse_and_grounded(sample, name, size):
    made = gistmap.generate(sample, kind="concept", nodes=size, engine=name)
    assert len(made.nodes) - 1 == size
    assert list(concepts.spanning(made).values()).count(None) == 1
    assert size - 1 <= len(made.links) <= 1.5 * size
    assert all(link.citation.text in made.documents[0].text for link in made.links if link.label)
    assert len({node.text.lower().removesuffix("s") for node, depth in made.walk() if depth}) == size
    assert gistmap.generate(sample, kind="concept", nodes=size, engine=name) == made


def test_nothing_overlaps_and_the_subject_is_on_top(qapp, mindmap):
    layout = Layout(mindmap)
    boxes = [shape.rect for shape in layout] + [route.caption for route in routes(layout) if route.link.label]
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    subject = mindmap.nodes[mindmap.nodes[mindmap.root].children[0]]
    below = [
        mindmap.nodes[k.end if k.start == subject.id else k.start]
        for k in mindmap.links
        if subject.id in (k.start, k.end)
    ]
    assert (subject.text.lower(), all(node.at[1] > subject.at[1] for node in below)) == ("photosynthesis", True)


def test_another_language_gets_concepts_and_no_invented_labels():
    text = "La source est le début de la rivière. Le delta est la fin de la rivière. La rivière traverse le delta."
    made = gistmap.generate(read_pasted(text), kind="concept")
    assert (len(made.links) > 1, {link.label for link in made.links}, "no labels" in made.notices[0]) == (
        True,
        {""},
        True,
    )


def test_a_new_proposal_respects_the_person(mindmap):
    first, second, *_ = (link for link in mindmap.links if link.label)
    gone = next(key for key in mindmap.parents if key not in (first.start, first.end, second.start, second.end))
    edited = content.unlink(content.relabel(edits.delete(mindmap, [gone]), first.id, "mine"), second.id)
    edited = edits.set_afloat(edited, first.start, (-900, 700))
    again = engines.resize(edited, Options("concept", 26))
    assert (len(again.nodes), gone in again.nodes, again.link(second.id)) == (27, False, None)
    assert (again.nodes[first.start].at, again.link(first.id).label) == ((-900, 700), "mine")


def test_networkx_and_gistmap_read_the_exports(mindmap, tmp_path):
    for name in ("a.graphml", "a.cxl", "a.mm", "a.xmind", "a.gistmap"):
        gistmap.save(mindmap, tmp_path / name)
        if name != "a.graphml":
            assert triples(gistmap.load(tmp_path / name)) == triples(mindmap)
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    names = dict(graph.nodes(data="label"))
    assert sorted((names[a], label, names[b]) for a, b, label in graph.edges(data="label", default="")) == triples(
        mindmap
    )


@pytest.mark.parametrize(
    ("program", "client", "name"), [("freeplane", "freeplane-dump", "a.mm"), ("npm", "xmind-dump", "a.xmind")]
)
def test_other_peoples_software_reads_every_concept_and_link(shared, mindmap, tmp_path, program, client, name):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    gistmap.save(mindmap, tmp_path / name)
    found = [json.loads(subprocess.run([shared / "clients" / client, tmp_path / name], capture_output=True).stdout)]
    for node in found:
        found += node["children"]
    assert sorted(node["text"] for node in found) == sorted(node.text for node, depth in mindmap.walk() if depth)
    assert (sum(node["links"] for node in found), found[0]["warnings"]) == (len(mindmap.links), [])


def test_initials_are_no_second_concept():
    text = (
        "The ideal mechanical advantage of a lever is the ratio of its arms. A long lever has a large IMA. "
        "The IMA of a ramp depends on its slope. Friction does not change the IMA. "
        "A pulley has an ideal mechanical advantage of one."
    )
    texts = [node.text for node in gistmap.generate(read_pasted(text), kind="concept", nodes=12).nodes.values()]
    assert len({"IMA", "ideal mechanical advantage"}.intersection(texts[1:])) == 1


def test_a_long_word_gets_room_for_one_line():
    _, height = concepts.size_of("Donaudampfschifffahrtsgesellschaft", concepts.CONCEPT_TYPE)
    assert height == concepts.size_of("Donau", concepts.CONCEPT_TYPE)[1]
