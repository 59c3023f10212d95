import random

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs the [train] extra")

from gistmap import generate
from gistmap.cli import main
from gistmap.inference.cards import Card, read_card
from gistmap.inference.devices import OnnxSession, choose
from gistmap.inference.graphing import Doc2Graph
from gistmap.inference.tagging import TokenFeatures
from gistmap.training import doc2graph, parser, word_vectors
from gistmap.training.command import RIVALS
from gistmap.training.doc2graph.network import Generator, repetition
from gistmap.training.doc2graph.textrank import textrank
from gistmap.training.exporting import write_model

WORDS = {"rivers": "river delta spring valley flood bank", "stars": "star planet comet orbit moon galaxy"}


@pytest.fixture
def course(tmp_path):
    for subject, words in WORDS.items():
        (tmp_path / "course" / subject).mkdir(parents=True)
        chance = random.Random(0)
        text = " ".join("The {} lies near the {}.".format(*chance.sample(words.split(), 2)) for _ in range(200))
        (tmp_path / "course" / subject / "notes.txt").write_text(text)
    (tmp_path / "course" / "stars" / "empty.txt").touch()
    return tmp_path / "course"


def train(course, out, *more):
    return main(["train", "doc2graph", str(course), "-o", str(out), *"--window 30 --width 16 --batch 8".split(), *more])


@pytest.mark.parametrize("length", [1, 7, 130])
def test_onnx_agrees_with_torch(tmp_path, length):
    vocabulary, vectors = word_vectors.word_vectors(12)
    torch.manual_seed(0)
    generator = Generator(vectors, 10, 4, 0.5)
    for weights in generator.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    files = {"doc2graph.onnx": doc2graph.export(generator), "vocabulary.txt": "\n".join(vocabulary).encode()}
    write_model(tmp_path, Card("", "graphing", "", "", "", "", {"window": 50}, {}), files)
    tokens = random.Random(0).choices(WORDS["stars"].split(), k=length)
    graphs = list(Doc2Graph(tmp_path, choose("cpu"))(tokens))
    assert [graph.start for graph in graphs] == ([0, 50, 80] if length == 130 else [0])
    for graph in graphs:
        spelt = torch.from_numpy(TokenFeatures(vocabulary).batch([tokens[graph.start : graph.start + 50]]))
        attention, links = (tensor[0].detach().numpy() for tensor in generator(spelt))
        assert max(np.abs(attention - graph.attention).max(), np.abs(links - graph.links).max()) < 1e-4
        assert (np.array_equal(graph.links, graph.links.T), graph.links.trace()) == (True, 0)


def test_the_parsers_onnx_agrees_with_torch_on_a_padded_batch():
    torch.manual_seed(0)
    network = parser.ParserNetwork(6)
    session = OnnxSession(parser.export(network, 6), choose("cpu"))
    tags, vectors = torch.tensor([[1, 2, 3, 4, 5], [3, 2, 0, 0, 0], [1, 1, 1, 1, 0]]), torch.randn(3, 5, 6)
    found = session.run({"tags": tags.numpy(), "vectors": vectors.numpy()})
    assert np.abs(found[2] - network(tags, vectors)[2].detach().numpy()).max() < 1e-4
    assert found[0][1].max() <= 1


def test_coverage_penalises_only_looking_twice():
    assert (repetition(torch.eye(3)[None]).item(), repetition(torch.eye(3)[[0, 0]][None]).item()) == (0, 0.5)


def test_textrank_prefers_the_word_with_most_neighbours():
    assert textrank("ice hub snow hub rain the hub wind".split(), 2)[0][0] == "hub"


def test_a_teacher_fits_it_to_a_folder_and_maps_with_it(course, tmp_path, sample, capsys):
    assert train(course, tmp_path / "mine") == 0
    assert (read_card(tmp_path / "mine").scores["test"]["accuracy"], "empty.txt" in capsys.readouterr().err) == (
        1,
        True,
    )
    mine, shipped = (
        generate(sample, kind="concept", engine="doc2graph", model=model) for model in (tmp_path / "mine", None)
    )
    assert mine.nodes.keys() != shipped.nodes.keys()


@pytest.mark.parametrize("variant", RIVALS[:-1])
def test_a_rival_gives_scores_and_no_model(course, tmp_path, variant):
    assert train(course, tmp_path / "rival", "--variant", variant, "--epochs", "1") == 0
    card = read_card(tmp_path / "rival")
    assert (card.sha256, card.scores["test"]["texts"]) == ({}, 8)
