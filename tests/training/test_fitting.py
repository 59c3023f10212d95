import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs the [train] extra")

from gistmap import GistmapError
from gistmap.cli import main
from gistmap.training import parser, tagger
from gistmap.training.command import RIVALS
from gistmap.training.doc2graph import network as doc2graph_network
from gistmap.training.fitting import Schedule, fit
from gistmap.training.mrd.network import MrdNetwork, Sizes
from gistmap.training.ranker import networks as ranker_networks

VECTORS = np.ones((9, 4), np.float16)
TOKENS, IDS, PICKS = (torch.ones(shape, dtype=torch.long) for shape in ((2, 3, 4), (2, 3), (2,)))
ROWS = {"contexts": np.ones((2, 3), np.int64), "values": np.ones((2, 5), np.float32)}
TERMS = {
    "contexts": ROWS["contexts"],
    "places": ROWS["values"],
    "mentions": ROWS["contexts"],
    "uses": ROWS["values"],
    "vectors": ROWS["values"],
}


def networks():
    for variant in ("mrd", "mamg", "dlmg"):
        yield MrdNetwork(VECTORS, Sizes(4, 2, 3, 0.1), variant), (IDS, PICKS, PICKS)
    for variant in RIVALS:
        network = doc2graph_network.Classifier(doc2graph_network.Generator(VECTORS, 4, 3, 0.1), variant, 4, 2)
        yield network, (TOKENS, torch.ones(2, 3, 3)) if variant == "textrank" else (TOKENS,)
    yield tagger.TaggerNetwork(VECTORS), (TOKENS,)
    yield parser.ParserNetwork(4), (IDS, torch.ones(2, 3, 4), IDS)
    yield ranker_networks.RowNetwork([ROWS], 1, 4, 0.1), ranker_networks.tensors(ROWS)
    yield ranker_networks.TermNetwork([TERMS], 1, 4, 0.1), ranker_networks.tensors(TERMS)


def test_no_network_leaves_a_tensor_on_the_cpu():
    """torch's meta device stands in for a GPU: it too refuses to mix with the CPU."""
    for network, inputs in networks():
        outputs = network.to("meta")(*(tensor.to("meta") for tensor in inputs))
        first = outputs[0] if isinstance(outputs, tuple) else outputs
        first.sum().backward()
        assert first.is_meta


def test_a_missing_gpu_is_reported_before_the_data_is_read(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert (
        main(["train", "tagger", str(tmp_path / "absent.jsonl"), "-o", str(tmp_path / "out"), "--device", "cuda"]) == 1
    )
    assert "no GPU" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def fit_with(loss, checkpoint):
    fit(torch.nn.Linear(1, 1), [0], loss, Schedule(1, 1, 0.1, 0), validate=dict, checkpoint=checkpoint)


def test_a_full_gpu_is_a_message(tmp_path):
    def loss(batch, chance):
        raise torch.OutOfMemoryError

    with pytest.raises(GistmapError, match="out of memory"):
        fit_with(loss, tmp_path / "checkpoint.pt")


def test_a_damaged_checkpoint_is_named(write):
    with pytest.raises(GistmapError, match=r"checkpoint\.pt.*damaged"):
        fit_with(None, write("checkpoint.pt", "cut short"))
