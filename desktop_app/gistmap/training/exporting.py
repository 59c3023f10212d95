"""A trained network as ONNX, in a folder with its card."""

import io
import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from gistmap.core.files.atomic import write_files
from gistmap.inference.cards import CARD, Card, checksum

OPSET = 17

Axes = Mapping[str, Mapping[int, str]]  # The name of each tensor, and of its axes that vary in length.


def graph(module: nn.Module, example: tuple[Tensor, ...], inputs: Axes, outputs: Axes, *, loops: bool = False) -> bytes:
    file = io.BytesIO()
    with torch.no_grad(), warnings.catch_warnings():
        # Only the TorchScript exporter turns a Python loop into an ONNX Loop, and it warns that it is old.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            torch.jit.script(module.eval()) if loops else module.eval(),
            example,
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={**inputs, **outputs},
            opset_version=OPSET,
            dynamo=False,
        )
    return file.getvalue()


@dataclass(frozen=True)
class ModelKind:
    """The part of a card that is the same in every run."""

    name: str
    task: str
    description: str
    licence: str = "MIT"

    def card(self, command: str, settings: Any, data: str, scores: dict[str, Any]) -> Card:
        return Card(**asdict(self), data=data, command=command, settings=asdict(settings), scores=scores)


def write_model(folder: Path, card: Card, files: Mapping[str, bytes]) -> Card:
    card = replace(card, sha256={name: checksum(content) for name, content in files.items()})
    write_files({folder / name: content for name, content in {**files, CARD: card.to_bytes()}.items()})
    return card
