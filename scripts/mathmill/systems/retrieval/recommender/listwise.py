"""A learnt correction to the scores of a shortlist, which lifts its true premises."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

_EPOCHS, _BATCH_SIZE, _RATE, _WEIGHT_DECAY = 8, 32, 1e-2, 0.1
_ABSENT = -1e4


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units over a candidate's features."""

    weights: np.ndarray
    biases: np.ndarray
    outputs: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """It reads the first columns, as many as it was trained on."""
        known = features[..., : len(self.weights)]
        return np.maximum(known @ self.weights + self.biases, 0) @ self.outputs

    def save(self, path: Path) -> None:
        np.savez(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(**stored)


@dataclass(frozen=True)
class Lists:
    """Shortlists of one length, by query and candidate."""

    features: np.ndarray
    scores: np.ndarray  # before the correction
    labels: np.ndarray


def train_network(lists: Lists, width: int, members: int, seed: int) -> Network:
    """The mean of several networks, as one wider network that takes unscaled features."""
    mean = lists.features.mean(axis=(0, 1), dtype=np.float64).astype(np.float32)
    scaled = lists.features - mean
    # A feature that never varied in training must stay harmless when it does.
    spread = np.sqrt(np.square(scaled).mean(axis=(0, 1), dtype=np.float64)).astype(np.float32)
    spread[spread < 1e-4] = 1
    scaled /= spread
    tensors = [
        torch.as_tensor(a, dtype=torch.float32) for a in (scaled, lists.scores, lists.labels)
    ]
    trained = [_train(tensors, width, seed + member) for member in range(members)]
    weights, biases, outputs = (np.concatenate(part) for part in zip(*trained, strict=True))
    weights = (weights / spread).T
    return Network(weights, biases - mean @ weights, outputs / members)


def _train(tensors: list[Tensor], width: int, seed: int) -> list[np.ndarray]:
    features, scores, labels = tensors
    torch.manual_seed(seed)
    hidden, output = nn.Linear(features.shape[-1], width), nn.Parameter(torch.zeros(width))
    parameters = [hidden.weight, hidden.bias, output]
    batches = [b for _ in range(_EPOCHS) for b in torch.randperm(len(labels)).split(_BATCH_SIZE)]
    optimizer = torch.optim.AdamW(parameters, _RATE, weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, len(batches))
    for batch in batches:
        optimizer.zero_grad()
        _loss(scores[batch] + hidden(features[batch]).relu() @ output, labels[batch]).backward()
        optimizer.step()
        schedule.step()
    return [parameter.detach().numpy() for parameter in parameters]


def _loss(scores: Tensor, labels: Tensor) -> Tensor:
    """Each premise competes with the wrong candidates alone. As in MAP, queries weigh the same."""
    wrong = (scores + _ABSENT * labels).logsumexp(1, keepdim=True)
    losses = nn.functional.softplus(wrong - scores) * labels
    return (losses.sum(1) / labels.sum(1).clamp(min=1)).mean()
