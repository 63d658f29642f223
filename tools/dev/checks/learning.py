"""Learning a classifier in floating point, and rounding it."""

from typing import NamedTuple

import numpy as np
import torch

from voxchip.trainer.arrays import Bools, Floats, Ints
from voxchip.trainer.model.checks.classifier import CONSTANT, Classifier

_BATCH = 256
_RATE = 0.015
_DECAY = 3e-4


class Lesson(NamedTuple):
    """A row for each example."""

    inputs: Ints
    is_bad: Bools
    weights: Floats
    jitter: float
    """Noise on the inputs, in their own deviations. It stands in for what no example has."""

    def columns(self, chosen: Ints) -> "Lesson":
        return self._replace(inputs=self.inputs[:, chosen])


def importances(lesson: Lesson, units: int) -> Floats:
    """How much each input counts, when a group lasso presses on all of them."""
    weights, _ = _descend(lesson, units, steps=400, lasso=1.5e-3)
    sizes: Floats = np.linalg.norm(weights * lesson.inputs.std(axis=0), axis=0)
    return sizes


def learn(lesson: Lesson, units: int) -> Classifier:
    """Its limit is still to be set."""
    weights, biases = _descend(lesson, units, steps=2000, lasso=0)
    scale = 127 / max(np.abs(weights).max(), np.abs(biases).max() / CONSTANT)
    return Classifier(_rounded(weights * scale, biases * scale, lesson.inputs.mean(axis=0)), 0)


def _rounded(weights: Floats, biases: Floats, centre: Floats) -> tuple[tuple[int, ...], ...]:
    """Rows of bytes. Each bias makes up for what the rounding of its weights does at `centre`."""
    whole = np.rint(weights).clip(-128, 127)
    constants = np.rint((biases + (weights - whole) @ centre) / CONSTANT).clip(-128, 127)
    return tuple(map(tuple, np.column_stack([whole, constants]).astype(int).tolist()))


def _descend(lesson: Lesson, units: int, steps: int, lasso: float) -> tuple[Floats, Floats]:
    torch.manual_seed(0)
    centre, spread = lesson.inputs.mean(axis=0), lesson.inputs.std(axis=0) + 1
    inputs = torch.tensor((lesson.inputs - centre) / spread, dtype=torch.float32)
    is_bad = torch.tensor(lesson.is_bad, dtype=torch.float32)
    noise = lesson.jitter * torch.randn(4 * _BATCH, inputs.shape[1])
    layer, offset = torch.nn.Linear(inputs.shape[1], units), torch.zeros(1, requires_grad=True)
    optimiser = torch.optim.Adam([*layer.parameters(), offset])
    batches = torch.multinomial(torch.tensor(lesson.weights), steps * _BATCH, replacement=True)
    for step, batch in enumerate(batches.split(_BATCH)):
        optimiser.param_groups[0]["lr"] = _RATE * min(step / 50, 1 - step / steps)
        jittered = inputs[batch] + noise[step % (3 * _BATCH) :][:_BATCH]
        logits = layer(jittered).relu().sum(dim=1) + offset
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, is_bad[batch])
        squares = layer.weight.square().sum(dim=0)
        optimiser.zero_grad()
        torch.autograd.backward(loss + (_DECAY * squares + lasso * (squares + 1e-6).sqrt()).sum())
        optimiser.step()
    weights = layer.weight.detach().numpy() / spread
    return weights, layer.bias.detach().numpy() - weights @ centre
