import json
import random

import numpy as np
import pytest

torch = pytest.importorskip("torch")

import gistmap
from gistmap.cli import main
from gistmap.engines.study.features.chunks import chunks_of, tag
from gistmap.engines.study.features.term_features import term_features
from gistmap.inference import devices
from gistmap.inference.tagging import tagger
from gistmap.readers import read_pasted
from gistmap.training.ranker.networks import TermNetwork, export, tensors

NOUNS = "valve piston gasket rotor spindle bearing flange nozzle pulley lever turbine boiler".split()


def section(number):
    """The glossary has the noun that a thing rests on, and not the one that it is called."""
    called, rests, *others = random.Random(number).sample(NOUNS, 6)
    first = f"This part is called the {called}. It rests upon the {rests}. The {others[0]} turns slowly."
    second = f"The {others[1]} is made of steel. Oil reaches the {others[2]}. Workers clean the {others[3]}."
    child = {"title": "Care", "paragraphs": [second, second.replace("steel", "iron")], "children": []}
    return {
        "book": "AB"[number % 8 == 0],
        "body": {"title": "Engines", "paragraphs": [first], "children": [child]},
        "key_terms": [rests],
        "definitions": {rests: "where a part rests"},
        "marked_terms": [],
        "summary": [f"It rests upon the {rests}."],
    }


def jsonl(write, records):
    return str(write("data.jsonl", "\n".join(map(json.dumps, records))))


def test_a_trained_ranker_changes_the_map(write, tmp_path):
    data = jsonl(write, map(section, range(40)))
    assert main(["train", "ranker", data, "-o", str(tmp_path / "own"), "--hold-out", "B", "--epochs", "8"]) == 0
    text = "# Mills\n\nThis part is called the sluice. It rests upon the frame. The wheel turns slowly."
    shipped, own = (
        gistmap.generate(read_pasted(text), kind="ksm", nodes=2, model=model) for model in (None, tmp_path / "own")
    )
    assert [[node.text for node, _ in mindmap.walk()][1] for mindmap in (shipped, own)] == ["sluice", "frame"]


def test_a_trained_story_model_changes_the_map(write, tmp_path):
    def report(number):
        nouns = random.Random(number).sample(NOUNS, 6)
        texts = [f"The {noun} broke, an engineer said." for noun in nouns]
        return {"paragraphs": texts, "map": [{"text": t, "parent": i - 1 if i else None} for i, t in enumerate(texts)]}

    options = ["--freedom", "0.5", "--mrd", "without"]
    assert main(["train", "story", jsonl(write, map(report, range(10))), "-o", str(tmp_path / "own"), *options]) == 0
    chain = gistmap.generate(read_pasted("\n\n".join(report(99)["paragraphs"])), kind="ssm", model=tmp_path / "own")
    assert [depth for _, depth in chain.walk()] == list(range(6))


def test_torch_and_onnx_agree_on_other_sizes(sample):
    device = devices.choose("cpu")
    small, large = (
        term_features(tag(next(chunks_of(document)), tagger(device)), ["the"], tagger(device).rarity)
        for document in (read_pasted("The valve opens the pipe."), gistmap.read(sample))
    )
    network = TermNetwork([large], 1, 8, 0.1).eval()
    found = devices.OnnxSession(export(network, small), device).run(large)
    for ours, theirs in zip(found, network(*tensors(large)), strict=True):
        assert np.abs(ours - theirs.detach().numpy()).max() < 1e-4
