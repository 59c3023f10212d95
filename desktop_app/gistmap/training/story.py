"""`gistmap train story`: which sentence of a news report hangs from which, from maps that people drew."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from tqdm import tqdm

from gistmap.core.errors import GistmapError
from gistmap.core.progress import silent
from gistmap.engines.study.analysis import analyse
from gistmap.engines.study.models import Models
from gistmap.engines.study.story import link_features
from gistmap.inference import devices
from gistmap.inference.cards import Card
from gistmap.inference.rankers import Features
from gistmap.language.tfidf import content_keys, tfidf
from gistmap.readers.assembly import assemble, tidy
from gistmap.readers.passages import Extract, Passage
from gistmap.training.corpus import read_records
from gistmap.training.exporting import write_model
from gistmap.training.fitting import Schedule, fit
from gistmap.training.ranker_networks import RowNetwork, export, tensors

SAME_SENTENCE = 0.5  # People shorten a sentence when they put it in a map.

Example = tuple[Features, Tensor]


@dataclass(frozen=True)
class Settings(Schedule):
    width: int
    dropout: float
    sparsity: float
    mrd: str


def train(data: Path, out: Path, settings: Settings, command: str) -> Card:
    records = read_records(data, ("paragraphs", "map"))
    models = Models(devices.choose("cpu"))
    examples = [
        example for record in tqdm(records, "Reading", disable=None) if (example := _example(record, models, settings))
    ]
    if not examples:
        raise GistmapError(f"{data}: none of these texts reads as a news report. Check the data.")
    torch.manual_seed(settings.seed)
    network = RowNetwork(
        [features for features, _ in examples], len(models.rankers.cues), settings.width, settings.dropout
    )

    def loss(batch: Sequence[Example], chance: random.Random) -> Tensor:
        scores = torch.cat([network(*tensors(features)) for features, _ in batch])
        error = torch.nn.functional.binary_cross_entropy_with_logits(scores, torch.cat([links for _, links in batch]))
        return error + settings.sparsity * network.hidden[0].weight.norm(dim=0).sum()

    fit(network, examples, loss, settings)
    card = Card(
        name="story",
        task="linking",
        description="The chance that one sentence of an English news report hangs from another in a mind map.",
        data=f"{data.name}: {len(examples)} reports, with maps drawn by people.",
        licence="MIT",
        command=command,
        settings=asdict(settings),
        scores={},
    )
    files = {"links.onnx": export(network, examples[0][0]), "cues.txt": "\n".join(models.rankers.cues).encode()}
    return write_model(out, card, files)


def _example(record: dict[str, Any], models: Models, settings: Settings) -> Example | None:
    document = assemble(Extract(list(map(Passage, map(tidy, record["paragraphs"])))), "", silent)
    analysis = analyse(document, models)
    if analysis.features is None or analysis.standing.sum() < 2:
        return None
    nodes, count = record["map"], len(document.sentences)
    vectors = tfidf(
        [content_keys(text, "en") for text in (*(s.text for s in document.sentences), *(n["text"] for n in nodes))]
    )
    cosines = (vectors[count:] @ vectors[:count].T).toarray()
    found = [int(row.argmax()) if row.max() > SAME_SENTENCE else -1 for row in cosines]
    links = {
        (found[node["parent"]], child) for node, child in zip(nodes, found, strict=True) if node["parent"] is not None
    }
    above, below, features = link_features(analysis, models.mrd if settings.mrd == "with" else None)
    return features, torch.tensor([float(pair in links) for pair in zip(above.tolist(), below.tolist(), strict=True)])
