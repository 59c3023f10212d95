"""The layers that several networks share."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Two plain LSTMs. Reversing by index keeps padding last, and trains faster on a CPU than packing does."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, width // 2, batch_first=True)
        self.back = nn.LSTM(inputs, width // 2, batch_first=True)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        steps = torch.ones_like(mask).cumsum(1)
        order = (mask.sum(1, keepdim=True) - steps).clamp(min=0).long().unsqueeze(2)
        back = self.back(words.gather(1, order.expand_as(words)))[0]
        return torch.cat([self.ahead(words)[0], back.gather(1, order.expand_as(back))], 2)


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))
