"""MRD's networks as the two graphs that `inference.governing` runs.

    encoder(ids) -> states, mask, views
    scorer(views, states, mask, governors, governed, steps) -> two logits for each governor of each governed sentence

The scorer picks its batch from all the encoded sentences, so that those never leave the device. `governors` has a row
for each of `governed`, and `steps` are the words to read.
"""

import torch
from torch import Tensor, nn

from gistmap.training.exporting import graph
from gistmap.training.mrd.network import GatedRecurrence, MrdNetwork, ProductScorer, RecurrentScorer


@torch.no_grad()
def export(network: MrdNetwork) -> dict[str, bytes]:
    ids = torch.tensor([[1, 2, 3], [3, 2, 0]])
    states, mask, views = network.eval().encoder(ids)
    encoded = {"views": {0: "sentence"}, "states": {0: "sentence", 1: "step"}, "mask": {0: "sentence", 1: "word"}}
    picks = {"governors": {0: "row", 1: "column"}, "governed": {0: "row"}, "steps": {0: "kept"}}
    scorer = _Recurrent(network.scorer) if isinstance(network.scorer, RecurrentScorer) else _Product(network.scorer)
    example = views, states, mask, torch.tensor([[1, 0, 1], [0, 1, 0]]), torch.tensor([0, 1]), torch.arange(3)
    outputs = {name: encoded[name] for name in ("states", "mask", "views")}
    return {
        "encoder.onnx": graph(network.encoder, (ids,), {"ids": encoded["mask"]}, outputs),
        "scorer.onnx": graph(scorer, example, encoded | picks, {"logits": picks["governors"]}, loops=True),
    }


class _Product(nn.Module):
    def __init__(self, scorer: ProductScorer) -> None:
        super().__init__()
        self.scorer = scorer

    def forward(
        self, views: Tensor, states: Tensor, mask: Tensor, governors: Tensor, governed: Tensor, steps: Tensor
    ) -> Tensor:
        each = governed.unsqueeze(1).expand_as(governors).flatten()
        logits = self.scorer(views.index_select(0, governors.flatten()), states, mask, each)
        return logits.view(governors.size(0), governors.size(1), 2)


class _Recurrent(nn.Module):
    def __init__(self, scorer: RecurrentScorer) -> None:
        super().__init__()
        self.ahead, self.back, self.classes = _Folded(scorer.ahead), _Folded(scorer.back), scorer.classes

    def forward(
        self, views: Tensor, states: Tensor, mask: Tensor, governors: Tensor, governed: Tensor, steps: Tensor
    ) -> Tensor:
        states = states.index_select(0, governed).index_select(1, steps).transpose(0, 1).unsqueeze(2)
        mask = mask.index_select(0, governed).index_select(1, steps).transpose(0, 1).unsqueeze(2).unsqueeze(3)
        views = views.index_select(0, governors.flatten()).view(governors.size(0), -1, views.size(2))
        both = [self.ahead(views, states, mask), self.back(views, states.flip(0), mask.flip(0))]
        return self.classes(torch.cat(both, 2).view(governors.size(0), governors.size(1), -1))


class _Folded(nn.Module):
    """`GatedRecurrence` for many governors of one sentence.

    They all read the same word, so each term of z that is a product with it folds into a small matrix for that word,
    and z itself is never built.
    """

    def __init__(self, cell: GatedRecurrence) -> None:
        super().__init__()
        width = cell.w5.in_features
        self.w3_word, self.w4, self.w5 = cell.w3_word, cell.w4, cell.w5
        self.of_view = cell.w3_view.weight.T.clone()
        parts = [part.clone() for part in cell.w3_rest.weight.T.split([width] * 5 + [1, 1])]
        self.of_f, self.of_h_f, self.of_h_view, self.of_gap_f, self.of_gap_view = parts[:5]
        self.of_bilinear_f, self.of_bilinear_view = parts[5:]
        self.enter, self.keep, self.candidate, self.leave = map(torch.clone, cell.lstm_memory.weight.T.chunk(4, 1))
        self.lstm_word = cell.lstm_word

    def forward(self, views: Tensor, states: Tensor, mask: Tensor) -> Tensor:
        """`views` has the axes sentence, view and unit. The others have the word before those, and one view."""
        h, hw5 = states.transpose(2, 3), self.w5(states).transpose(2, 3)
        for_f = self.of_f + h * self.of_h_f + hw5 * self.of_bilinear_f
        for_views = self.of_view + h * self.of_h_view + hw5 * self.of_bilinear_view
        own = self.w3_word(states)
        enter, keep, candidate, leave = self.lstm_word(states).chunk(4, 3)
        f, cell = torch.zeros_like(views), torch.zeros_like(views)
        for k in range(states.size(0)):
            word = states[k]
            hidden = f @ for_f[k] + views @ for_views[k] + own[k]
            hidden = hidden + (f - word).abs() @ self.of_gap_f + (views - word).abs() @ self.of_gap_view
            gate = torch.sigmoid(self.w4(torch.tanh(hidden))) * mask[k]
            entering = torch.sigmoid(f @ self.enter + enter[k]) * torch.tanh(f @ self.candidate + candidate[k])
            next_cell = torch.sigmoid(f @ self.keep + keep[k]) * cell + entering
            f = f + gate * (torch.sigmoid(f @ self.leave + leave[k]) * torch.tanh(next_cell) - f)
            cell = cell + gate * (next_cell - cell)
        return f
