"""`gistmap train story`: the parent of each sentence of a news report, from maps that people drew."""

from collections.abc import Sequence
from dataclasses import dataclass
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
from gistmap.training.exporting import ModelKind, write_model
from gistmap.training.ranker.networks import Standardise, export, tensors

DESCRIPTION = "The chance that one sentence of an English news report hangs from another in a mind map."
SAME_SENTENCE = 0.5  # People shorten a sentence when they put it in a map.

Example = tuple[Features, list[bool]]


@dataclass(frozen=True)
class StorySettings:
    freedom: float
    mrd: str


class StoryNetwork(nn.Module):
    """Logistic regression. With so few maps, hidden layers and boosted trees both did worse in cross-validation."""

    def __init__(self, examples: Sequence[Features]) -> None:
        super().__init__()
        self.links, self.parents, self.own = (Standardise(examples, name) for name in examples[0])
        self.score = nn.Linear(self.columns(*tensors(examples[0])).shape[1], 1)

    def columns(self, links: Tensor, parents: Tensor, children: Tensor) -> Tensor:
        """Links from the lead sentence have columns of their own. Scaling a column up weakens its L2 penalty."""
        link, child, from_lead = self.links(links), self.own(children), links[:, :1]
        shared = [3 * link, self.parents(parents), child]
        return torch.cat([*shared, 3 * from_lead * link[:, 6:], 2 * from_lead * child], 1)

    def forward(self, links: Tensor, parents: Tensor, children: Tensor) -> Tensor:
        return self.score(self.columns(links, parents, children))[:, 0]


@torch.no_grad()
def train(data: Path, out: Path, settings: StorySettings, command: str) -> Card:
    records = tqdm(read_records(data, ("paragraphs", "map")), "Reading", disable=None)
    models = Models(devices.choose("cpu"))
    examples = [example for record in records if (example := _example(record, models, settings))]
    if not any(any(links) and not all(links) for _, links in examples):
        raise GistmapError(f"{data}: none of these is a news report with a map of its sentences. Check the data.")
    network = StoryNetwork([features for features, _ in examples])
    columns = torch.cat([network.columns(*tensors(features)) for features, _ in examples])
    labels = [is_link for _, links in examples for is_link in links]
    fitted = LogisticRegression(C=settings.freedom, max_iter=1000).fit(columns, labels)
    network.score.load_state_dict({"weight": torch.tensor(fitted.coef_), "bias": torch.tensor(fitted.intercept_)})
    credit = f"{data.name}: {len(examples)} reports, with maps drawn by people."
    card = ModelKind("story", "linking", DESCRIPTION).card(
        command, settings, credit, {"links_trained_on": len(columns)}
    )
    return write_model(out, card, {"links.onnx": export(network, examples[0][0])})


def _example(record: dict[str, Any], models: Models, settings: StorySettings) -> Example | None:
    document = assemble(Extract(list(map(Passage, map(tidy, record["paragraphs"])))), "", silent)
    analysis = analyse(document, models)
    if analysis.features is None or analysis.standing.sum() < 2:
        return None
    nodes, count = record["map"], len(document.sentences)
    texts = [*(sentence.text for sentence in document.sentences), *(node["text"] for node in nodes)]
    vectors = tfidf([content_keys(text, "en") for text in texts])
    cosines = (vectors[count:] @ vectors[:count].T).toarray()
    found = [int(row.argmax()) if row.max() > SAME_SENTENCE else -1 for row in cosines]
    links = {(found[n["parent"]], child) for n, child in zip(nodes, found, strict=True) if n["parent"] is not None}
    above, below, features = link_features(analysis, models.mrd if settings.mrd == "with" else None)
    return features, [pair in links for pair in zip(above.tolist(), below.tolist(), strict=True)]
