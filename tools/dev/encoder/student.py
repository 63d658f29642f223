"""One network in training, and what it learns from a batch."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from voxchip.tools.dev.encoder.augmentation import MATES
from voxchip.tools.dev.encoder.material import Material, voice_means, whiten
from voxchip.tools.dev.encoder.network import Network, Shape
from voxchip.tools.dev.encoder.optimiser import Soap

_WHITENING, _TOWARD_VOICE = 0.6, 0.8
"""A target is whitened by this power of the variances, and moved so far to its voice's mean."""

_RIVALS = 1024
_COSINE_WEIGHT, _CONTRAST_WEIGHT, _LIFT_WEIGHT = 5, 2, 10
_STUDENT_SCALE, _TEACHER_SCALE, _CONTRAST_SCALE = 18, 12, 20
_MARGIN = 0.1
_ALIKE = 0.65
"""A rival whose target is this near may be the same speaker, and is not pushed away."""

_PLACE_RATE = 0.25
_GUIDE_WEIGHT, _OWN_SHARE = 30, 0.2
"""A guide heard the very same crop, so it is a far steadier target than the teacher."""


@dataclass(frozen=True)
class Size:
    name: str
    shape: Shape
    rate: float
    """The highest learning rate."""

    decay: float


class Student:
    def __init__(self, size: Size, material: Material) -> None:
        self.size, self.network, self._voices = size, Network(size.shape), material.voices
        self._optimiser = Soap(self.network.parameters(), size.decay)
        points = whiten(material.embeddings, size.shape.size, _WHITENING)
        self._targets = normalize(points.lerp(voice_means(points, self._voices), _TOWARD_VOICE))
        places = torch.zeros(int(self._voices.max()) + 1, size.shape.size)
        self._places = normalize(places.index_add_(0, self._voices, self._targets))

    @property
    def state(self) -> tuple[Any, ...]:
        return self.network.state_dict(), self._optimiser.state, self._places

    @state.setter
    def state(self, state: tuple[Any, ...]) -> None:
        weights, self._optimiser.state, self._places = state
        self.network.load_state_dict(weights)

    def cosine(self, rows: Tensor, embeddings: Tensor) -> Tensor:
        """The mean cosine of some pieces' embeddings to their targets."""
        return (embeddings * self._targets[rows]).sum(1).mean()

    def learn(
        self, rows: Tensor, crops: Tensor, guide: Tensor | None, share: float, step: int
    ) -> Tensor:
        """Take a step at a share of the rate, and give the crops' embeddings.

        `guide` holds a larger student's. Its last elements are the teacher's leading components.
        """
        embeddings = normalize(self.network.train()(crops))
        loss = self._ranking_loss(rows, embeddings) - _COSINE_WEIGHT * self.cosine(rows, embeddings)
        if guide is not None:
            leading = normalize(guide[:, -embeddings.shape[1] :])
            loss = _OWN_SHARE * loss - _GUIDE_WEIGHT * (embeddings * leading).sum(1).mean()
        torch.autograd.backward(loss + _LIFT_WEIGHT * _lift(embeddings))
        self._optimiser.step(self.size.rate * share, step)
        voices, embeddings = self._voices[rows], embeddings.detach()
        self._places[voices] = normalize(self._places[voices].lerp(embeddings, _PLACE_RATE))
        return embeddings

    def _ranking_loss(self, rows: Tensor, embeddings: Tensor) -> Tensor:
        """Rank rivals as the teacher does, and put a crop's own voice before all of theirs.

        The second needs no more than the voices' numbers, and so helps where the teacher is weak.
        """
        rivals = torch.cat([rows, torch.randint(len(self._voices), (_RIVALS,))])
        targets = self._targets[rivals]
        likeness = targets[: len(rows)] @ targets.T
        taught = (_TEACHER_SCALE * likeness).softmax(1)
        imitation = cross_entropy(_STUDENT_SCALE * embeddings @ targets.T, taught)

        voices, own = self._voices[rivals], torch.eye(*likeness.shape)
        scores = embeddings @ self._places[voices].T - _MARGIN * own
        alike = (likeness > _ALIKE) | (voices[: len(rows), None] == voices)
        scores = scores.masked_fill(alike & (own == 0), -1)
        contrast = cross_entropy(_CONTRAST_SCALE * scores, torch.arange(len(rows)))
        return imitation + _CONTRAST_WEIGHT * contrast


def _lift(embeddings: Tensor) -> Tensor:
    """The mean score between strangers who share a device."""
    sums = embeddings.view(-1, MATES, embeddings.shape[1]).sum(1)
    return (sums.square().sum(1).mean() - MATES) / (MATES * (MATES - 1))
