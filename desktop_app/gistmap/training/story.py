"""`gistmap train story`: which sentence of a news report hangs from which, from maps that people drew."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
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
from gistmap.training.ranker_networks import Standardise, export, tensors

SAME_SENTENCE = 0.5  # People shorten a sentence when they put it in a map.

Example = tuple[Features, list[bool]]


@dataclass(frozen=True)
class Settings:
    freedom: float
    mrd: str


class Network(nn.Module):
    """Logistic regression. With so few maps, hidden layers and boosted trees both did worse in cross-validation."""

    def __init__(self, examples: Sequence[Features]) -> None:
        super().__init__()
        self.links, self.parents, self.own = (Standardise(examples, name) for name in examples[0])
        self.score = nn.Linear(self.columns(*tensors(examples[0])).shape[1], 1)

    def columns(self, links: Tensor, parents: Tensor, children: Tensor) -> Tensor:
        """What suits a child of the lead differs from what suits any other. A wider column is held back less."""
        link, child, from_lead = self.links(links), self.own(children), links[:, :1]
        return torch.cat(
            [3 * link, self.parents(parents), child, 3 * from_lead * link[:, 6:], 2 * from_lead * child], 1
        )

    def forward(self, links: Tensor, parents: Tensor, children: Tensor) -> Tensor:
        return self.score(self.columns(links, parents, children))[:, 0]


@torch.no_grad()
def train(data: Path, out: Path, settings: Settings, command: str) -> Card:
    records = tqdm(read_records(data, ("paragraphs", "map")), "Reading", disable=None)
    models = Models(devices.choose("cpu"))
    examples = [example for record in records if (example := _example(record, models, settings))]
    if not any(any(links) and not all(links) for _, links in examples):
        raise GistmapError(f"{data}: none of these is a news report with a map of its sentences. Check the data.")
    network = Network([features for features, _ in examples])
    columns = torch.cat([network.columns(*tensors(features)) for features, _ in examples])
    fitted = LogisticRegression(C=settings.freedom, max_iter=1000).fit(
        columns, [x for _, links in examples for x in links]
    )
    network.score.load_state_dict({"weight": torch.tensor(fitted.coef_), "bias": torch.tensor(fitted.intercept_)})
    card = Card(
        name="story",
        task="linking",
        description="The chance that one sentence of an English news report hangs from another in a mind map.",
        data=f"{data.name}: {len(examples)} reports, with maps drawn by people.",
        licence="MIT",
        command=command,
        settings=asdict(settings),
        scores={"links_trained_on": len(columns)},
    )
    return write_model(out, card, {"links.onnx": export(network, examples[0][0])})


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
    return features, [pair in links for pair in zip(above.tolist(), below.tolist(), strict=True)]
