"""A trained network as the two ONNX graphs that `inference.governing` runs."""

import io
import warnings
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from gistmap.training.mrd_network import Network

OPSET = 17


def export(network: Network) -> dict[str, bytes]:
    network.eval()
    ids = torch.tensor([[1, 2, 3], [3, 2, 0]])
    with torch.no_grad(), warnings.catch_warnings():
        # Only the TorchScript exporter turns the gated loop into an ONNX Loop, and it warns that it is old.
        warnings.simplefilter("ignore")
        states, mask, views = network.encoder(ids)
        encoded = {"states": {0: "sentence", 1: "step"}, "mask": {0: "sentence", 1: "word"}}
        return {
            "encoder.onnx": _graph(
                network.encoder, (ids,), {"ids": {0: "sentence", 1: "word"}}, {**encoded, "views": {0: "sentence"}}
            ),
            "scorer.onnx": _graph(
                torch.jit.script(network.scorer),
                (views, states, mask, torch.tensor([1, 0])),
                {"views": {0: "pair"}, **encoded, "governed": {0: "pair"}},
                {"logits": {0: "pair"}},
            ),
        }


def _graph(
    module: nn.Module,
    example: tuple[Tensor, ...],
    inputs: Mapping[str, Mapping[int, str]],
    outputs: Mapping[str, Mapping[int, str]],
) -> bytes:
    file = io.BytesIO()
    torch.onnx.export(
        module,
        example,
        file,  # type: ignore[arg-type]
        input_names=list(inputs),
        output_names=list(outputs),
        dynamic_axes={**inputs, **outputs},
        opset_version=OPSET,
        dynamo=False,
    )
    return file.getvalue()
