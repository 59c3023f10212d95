import json
import random

import pytest

torch = pytest.importorskip("torch")

from safetensors.torch import save_file

import gistmap
from gistmap.cli import main
from gistmap.inference.cards import read_card, shipped_folder
from gistmap.readers import read_pasted
from gistmap.training.notes.encoder import LAYER_WEIGHTS
from gistmap.training.notes.references import read_references

NOUNS = "valve piston gasket rotor spindle bearing flange nozzle pulley lever turbine boiler".split()
WIDTH = 16


def section(number):
    """The map has the part that turns, and not the one that is defined."""
    defined, turning, other = random.Random(number).sample(NOUNS, 3)
    text = f"A {defined} is a piece of steel. The {turning} turns the heavy wheel. Workers clean the {other}."
    nodes = [("Engines", None, ""), (turning, 0, ""), ("turns heavy wheel", 1, ":")]
    return {
        "id": str(number),
        "book": "AB"[number % 8 == 0],
        "body": {"title": "Engines", "paragraphs": [text], "children": []},
        "map": [dict(zip(("text", "parent", "mark"), node, strict=True)) for node in nodes],
    }


@pytest.fixture
def data(write):
    return write("data.jsonl", "\n".join(json.dumps(section(number)) for number in range(48)))


@pytest.fixture
def bert(tmp_path):
    """A tiny one with random weights, so that nothing is downloaded."""
    torch.manual_seed(0)
    (folder := tmp_path / "bert").mkdir()
    vocabulary = (shipped_folder("tagger") / "vocabulary.txt").read_text("utf-8")
    (folder / "vocab.txt").write_text(vocabulary + "\n", "utf-8")
    config = {"hidden_size": WIDTH, "intermediate_size": WIDTH, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config))
    tables = {"word": vocabulary.count("\n") + 1, "position": 512, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": torch.randn(rows, WIDTH) for name, rows in tables.items()}
    for name in ("embeddings.LayerNorm", *(f"encoder.layer.0.{part}" for part in LAYER_WEIGHTS.values())):
        weights[f"{name}.weight"] = torch.ones(WIDTH) if "Norm" in name else torch.randn(WIDTH, WIDTH) / WIDTH
        weights[f"{name}.bias"] = torch.zeros(WIDTH)
    save_file(weights, folder / "model.safetensors")
    return folder


def test_a_node_is_traced_to_the_words_that_it_came_from(data):
    reference = read_references(data, [data], "B")[1]
    topic, fact = reference.nodes[1:]
    assert (topic.line, topic.kept, fact.line, fact.kept) == (2, [1], 2, [2, 4, 5])


def test_a_trained_model_changes_the_map(data, bert, tmp_path):
    options = f"--texts data.jsonl --hold-out B --encoder {bert} --layers 1 --epochs 6 --rate 0.01 --head-epochs 8"
    assert main(["train", "notes", str(data), "-o", str(tmp_path / "own"), *options.split()]) == 0
    assert read_card(tmp_path / "own").scores["held_out"]["maps"] == 6
    text = "# Engines\n\nA rotor is a piece of steel. The lever turns the heavy wheel. Workers clean the valve."
    shipped, own = (gistmap.generate(read_pasted(text), nodes=3, model=model) for model in (None, tmp_path / "own"))
    assert [node.text for node, _ in shipped.walk()][1:] == ["rotor", "piece of steel"]
    assert [node.text for node, _ in own.walk()][1:] == ["lever", "turns the heavy wheel"]
