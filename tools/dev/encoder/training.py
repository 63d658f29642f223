"""Teaches networks to give, from a degraded crop, the teacher's embedding of the clean piece.

They learn side by side from the same crops, and the smaller ones also follow the largest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from voxchip.tools.dev.encoder.augmentation import MATES, Augmenter
from voxchip.tools.dev.encoder.material import Material
from voxchip.tools.dev.encoder.student import Size, Student

_WARM_UP_STEPS = 60
_CROP_STEPS = 9, 80
"""From 0.4 to 3.6 s of speech."""

_SAMPLE_LOTS, _CROPS_A_LOT, _SAMPLE_STEPS = 20, 400, 56


@dataclass(frozen=True)
class Recipe:
    sizes: tuple[Size, ...]
    """The largest first."""

    steps: int
    """Over these the learning rate falls linearly to zero."""

    batch: int = 3072
    """A network's steps in a batch, over all of its crops."""

    seed: int = 0


class Trainer:
    """Each step is seeded by its number, so a resumed run ends as an unbroken one does."""

    def __init__(self, recipe: Recipe, material: Material, noises: Sequence[Path]) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self._material, self.step = recipe, material, 0
        self.students = [Student(size, material) for size in recipe.sizes]
        self._augmenter = Augmenter(material, noises)
        self._shares = material.voices.bincount()[material.voices] ** -0.5

    def sample(self) -> Tensor:
        """Crops like a device's speech: of real voices with several pieces, if there are any."""
        torch.manual_seed(self.recipe.seed)
        shares = self._shares * ((self._shares < 1) & (self._material.warps == 0)) + 1e-9
        lots = range(min(len(self._material) // _CROPS_A_LOT + 1, _SAMPLE_LOTS))
        return torch.cat([self._draw(shares, _CROPS_A_LOT, _SAMPLE_STEPS)[1] for _ in lots])

    def advance(self) -> float:
        """Learn from one batch, and give the largest student's mean cosine to the targets."""
        recipe, self.step = self.recipe, self.step + 1
        torch.default_generator.manual_seed(recipe.seed * 1_000_003 + self.step)
        steps = int(torch.randint(*_CROP_STEPS, ()))
        rows, crops = self._draw(self._shares, recipe.batch // (steps + 2), steps)
        share = min(self.step / _WARM_UP_STEPS, 1 - (self.step - 1) / recipe.steps)
        largest, *others = self.students
        guide = largest.learn(rows, crops, None, share, self.step)
        for student in others:
            student.learn(rows, crops, guide, share, self.step)
        return float(largest.cosine(rows, guide))

    def save(self, path: Path) -> None:
        state = self.step, [each.state for each in self.students]
        torch.save(state, unfinished := path.with_suffix(".part"))
        unfinished.replace(path)

    def resume(self, path: Path) -> None:
        self.step, states = torch.load(path)
        for student, state in zip(self.students, states, strict=True):
            student.state = state

    def _draw(self, shares: Tensor, count: int, steps: int) -> tuple[Tensor, Tensor]:
        """Random pieces, and a crop of each. One that is short for its crop comes less often."""
        fill = (self._material.lengths / (3 * steps)).clamp(max=1)
        shares = (shares * fill**3).cumsum(0)
        rows = torch.searchsorted(shares, torch.rand(count // MATES * MATES) * shares[-1])
        return rows, self._augmenter.crops(rows, 2 * steps)
