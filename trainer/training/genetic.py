"""Demirekler and Haydar's search for a speaker's features, which uses mutation alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from voxchip.trainer.arrays import Floats, Ints
from voxchip.trainer.training.allocation import allocate
from voxchip.trainer.training.gaussians import Mask

MUTANTS = 25
GENERATIONS = 24
SIZES = (5, 6, 7, 8, 10)
MEAN_SIZE = 6.5

Fitness: TypeAlias = Callable[[Ints], Floats]
"""Of a generation's masks, a row each. It need be exact only for the fittest."""


@dataclass(frozen=True)
class Found:
    mask: Mask
    history: tuple[float, ...]
    """The best fitness so far: at the start, and after each generation."""

    @property
    def fitness(self) -> float:
        return self.history[-1]


def search(
    fitness: Fitness, pool: int, size: int, random: np.random.Generator, brood: int = MUTANTS
) -> Found:
    """Pick `size` of `pool` features.

    Each generation moves to the best of a `brood` of mutants, even one that is worse than its
    parent, and the best mask ever seen is kept.
    """
    best = parent = np.sort(random.choice(pool, size, replace=False))
    history = [float(fitness(best[None])[0])]
    for _ in range(GENERATIONS if size < pool else 0):
        unused = np.delete(np.arange(pool), parent)
        old, new = (each[random.integers(len(each), size=(brood, 1))] for each in (parent, unused))
        mutants = np.sort(np.where(parent == old, new, parent))
        values = fitness(mutants)
        parent = mutants[values.argmax()]
        best = parent if values.max() > history[-1] else best
        history.append(max(history[-1], float(values.max())))
    return Found(tuple(best.tolist()), tuple(history))


def share_features(candidates: Sequence[Sequence[Found]], mean: float = MEAN_SIZE) -> list[Found]:
    """One of each speaker's masks, spending a mean size on the speakers who gain most."""
    if all(len(each) == 1 for each in candidates):
        return [each[0] for each in candidates]
    offers = [[(len(found.mask), found.fitness) for found in each] for each in candidates]
    chosen = allocate(offers, int(mean * len(candidates)))
    return [each[index] for each, index in zip(candidates, chosen, strict=True)]
