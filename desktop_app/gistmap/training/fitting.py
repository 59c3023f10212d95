"""The training loop of every network, with progress and checkpoints."""

import io
import math
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from gistmap.core.errors import GistmapError
from gistmap.core.files.atomic import write_files

CHECKPOINT = "checkpoint.pt"
CHECKPOINT_STEPS = 100

Example = TypeVar("Example")


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    rate: float
    seed: int
    device: str = field(default="cpu", kw_only=True)

    def __post_init__(self) -> None:
        """The device is checked now, since getting the data ready can take longer than the training."""
        if self.device == "cuda" and not torch.cuda.is_available():
            raise GistmapError("torch finds no GPU. Install its CUDA build, or use --device cpu.")


def fit(
    network: nn.Module,
    examples: Sequence[Example],
    loss: Callable[[Sequence[Example], random.Random], Tensor],
    schedule: Schedule,
    *,
    validate: Callable[[], Any],
    checkpoint: Path,
    best_by: str | None = None,
) -> None:
    """AdamW with a rate that falls to zero. It carries on from the checkpoint if there is one.

    The network ends as it was after the last epoch, or after the one with the highest score named `best_by`.
    """
    with _on(schedule.device, network):
        optimizer = torch.optim.AdamW(network.parameters(), schedule.rate)
        per_epoch = math.ceil(len(examples) / schedule.batch)
        steps = per_epoch * schedule.epochs
        run = asdict(schedule) | {"examples": len(examples)}
        del run["device"]  # A run may resume on another device.
        done, best = _resume(checkpoint, run, network, optimizer) if checkpoint.exists() else (0, None)
        for step in tqdm(range(done, steps), "Training", total=steps, initial=done, disable=None):
            # Every random choice is seeded by the step, so a resumed run ends where an unbroken one would.
            epoch, place = divmod(step, per_epoch)
            if place == 0 or step == done:
                order = random.Random(f"{schedule.seed} {epoch}").sample(examples, len(examples))
            chance = random.Random(f"{schedule.seed} step {step}")
            torch.manual_seed(chance.getrandbits(32))
            network.train()
            optimizer.param_groups[0]["lr"] = schedule.rate * (1 - step / steps)
            optimizer.zero_grad()
            loss(order[place * schedule.batch : (place + 1) * schedule.batch], chance).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            network.eval()
            if place + 1 == per_epoch:
                scores = validate()
                tqdm.write(f"Epoch {epoch + 1} of {schedule.epochs}: validation {scores}", file=sys.stderr)
                if best_by and (best is None or scores[best_by] > best[0]):
                    best = scores[best_by], deepcopy(network.state_dict())
            if place + 1 == per_epoch or (step + 1) % CHECKPOINT_STEPS == 0:
                states = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
                _save(checkpoint, {"run": run, "done": step + 1, "best": best, **states})
        if best:
            network.load_state_dict(best[1])
        network.eval()


def batched(examples: Sequence[Example], length: Callable[[Example], int], schedule: Schedule) -> list[list[Example]]:
    """Examples of like length go together, which saves the work of padding."""
    order = sorted(random.Random(schedule.seed).sample(examples, len(examples)), key=length)
    return [order[start : start + schedule.batch] for start in range(0, len(order), schedule.batch)]


@contextmanager
def _on(device: str, network: nn.Module) -> Iterator[None]:
    """Moves the network to the device. Hooks move its inputs and outputs, so no loss has to know of devices."""

    def moved(value: Any, to: str) -> Any:
        return tuple(moved(part, to) for part in value) if isinstance(value, tuple) else value.to(to)

    try:
        with (
            network.register_forward_pre_hook(lambda module, inputs: moved(inputs, device)),
            network.register_forward_hook(lambda module, inputs, outputs: moved(outputs, "cpu")),
        ):
            network.to(device)
            yield
    except torch.OutOfMemoryError as error:
        raise GistmapError(
            "The GPU ran out of memory. Use --device cpu, or a smaller --batch and another folder."
        ) from error
    network.cpu()


def _save(checkpoint: Path, state: dict[str, Any]) -> None:
    file = io.BytesIO()
    torch.save(state, file)
    write_files({checkpoint: file.getvalue()})


def _resume(
    checkpoint: Path, run: dict[str, Any], network: nn.Module, optimizer: torch.optim.Optimizer
) -> tuple[int, Any]:
    try:
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    except Exception as error:  # Unpickling can fail in almost any way.
        raise GistmapError(f"{checkpoint}: this checkpoint is damaged. Delete it, or choose another folder.") from error
    if state.get("run") != run:
        raise GistmapError(f"{checkpoint}: this run had other options or data. Delete it, or choose another folder.")
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["done"]), state.get("best")
