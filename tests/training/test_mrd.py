import json
import random

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs the [train] extra")

from gistmap import generate
from gistmap.cli import main
from gistmap.inference.cards import Card, read_card
from gistmap.inference.devices import choose
from gistmap.inference.governing import GoverningModel
from gistmap.language.wordpieces import WordPieces, padded
from gistmap.training import fitting, word_vectors
from gistmap.training.exporting import write_model
from gistmap.training.mrd.graphs import export
from gistmap.training.mrd.network import MrdNetwork, Sizes
from gistmap.training.mrd.pairs import highlight_pairs, match_stories

WORDS = "river mayor storm bridge school market tiger engine harvest museum".split()


def story(n):
    lead, second, *rest = random.Random(n).sample(WORDS, 8)
    paragraphs = [f"Officials announced a {lead} plan.", f"The {second} opened. Crowds came."]
    return {
        "id": n,
        "paragraphs": paragraphs + [f'"I like my {word}," she said.' for word in rest],
        "highlights": [f"New {second} opened"],
    }


@pytest.mark.parametrize("variant", ["mrd", "mamg", "dlmg"])
def test_onnx_agrees_with_torch_at_any_batch_size_and_length(variant, tmp_path):
    vocabulary, vectors = word_vectors.word_vectors(12)
    torch.manual_seed(0)
    network = MrdNetwork(vectors, Sizes(10, 3, 6, 0.5), variant)
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    card = Card(variant, "governing", "", "", "", "", {"max_pieces": 120, "variant": variant}, {})
    write_model(tmp_path, card, export(network) | {"vocabulary.txt": "\n".join(vocabulary).encode()})
    model, pieces, chance = GoverningModel(tmp_path, choose("cpu")), WordPieces(vocabulary), random.Random(0)
    for count, longest in ((1, 1), (2, 120), (7, 9), (300, 30)):
        sentences = [" ".join(chance.choices(WORDS, k=chance.randint(1, longest))) for _ in range(count)]
        pairs = np.random.default_rng(0).integers(count, size=(2, count))
        found = model.probabilities(sentences, *pairs)
        for at in chance.sample(range(count), min(count, 10)):  # A pair alone, so that padding can hide nothing.
            ids = torch.from_numpy(padded([pieces.encode(sentences[i], 120) for i in pairs[:, at]]))
            expected = network(ids, torch.tensor([0]), torch.tensor([1])).softmax(1)[0, 1].item()
            assert found[at] == pytest.approx(expected, abs=1e-4)
    assert found.std() > 0.01


def test_a_highlight_governs_the_paragraph_that_it_matches():
    (matched,) = match_stories([story(0)], WordPieces(word_vectors.word_vectors(2)[0]), 40)
    pairs = highlight_pairs(matched, random.Random(0))
    assert [governed for _, governed, label in pairs if label] == [1, 2]
    assert {governor for governor, _, _ in pairs} == {matched.body}
    assert len(pairs) == 4


def test_training_learns_resumes_and_gives_a_usable_model(write, tmp_path, monkeypatch, sample):
    data = write("news.jsonl", "\n".join(json.dumps(story(n)) for n in range(80)))

    def train(folder, *more):
        options = "--embedding 16 --width 8 --gate 4 --epochs 6 --batch 8 --rate 0.03".split()
        return main(["train", "mrd", str(data), "-o", str(tmp_path / folder), *options, *more])

    def interrupt(*args, **kwargs):
        if args[0].startswith("Epoch 3 of 6"):
            raise KeyboardInterrupt

    assert train("whole") == 0
    with monkeypatch.context() as patch:
        patch.setattr(fitting.tqdm, "write", interrupt)
        assert train("broken") == 130
    assert train("broken", "--hops", "2") == 1
    assert train("broken") == 0
    torch.testing.assert_close(*(torch.load(tmp_path / f / "checkpoint.pt")["network"] for f in ("whole", "broken")))
    whole = read_card(tmp_path / "whole")
    assert whole.scores["held_out_pairs"]["accuracy"] > whole.scores["held_out_pairs"]["majority_class"] + 0.1
    assert len(generate(sample, nodes=15, engine="mrd", model=tmp_path / "whole").nodes) == 15
