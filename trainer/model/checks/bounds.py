"""How far is the long-term spectrum from a sound microphone's? See vox_evidence.h.

A resonance, an echo or a lost band moves a few of the traits' means far, in more directions than a
classifier has units. One number sums them all up.
"""

from typing import TypeAlias

import numpy as np

from voxchip.trainer.arrays import Ints
from voxchip.trainer.frontends.traits import COMMON_TRAITS, ENERGY
from voxchip.trainer.part import require

Bounds: TypeAlias = tuple[tuple[int, int], ...]
"""The least and the greatest usual mean of each of the front end's own traits, from the first."""


def require_bounds(bounds: Bounds, traits: int) -> None:
    require(0 < len(bounds) <= traits - COMMON_TRAITS, "a check has too few or too many bounds")
    require(all(-128 <= least <= most < 128 for least, most in bounds), "a bound is out of range")


def with_strays(statistics: Ints, bounds: Bounds) -> Ints:
    """Each row's first value gains how far its means lie outside their bounds.

    That value is the length, which every full enrollment has at its greatest.
    """
    means = statistics[..., COMMON_TRAITS : COMMON_TRAITS + len(bounds)] >> 2
    inputs = statistics.copy()
    inputs[..., ENERGY] += np.abs(means - means.clip(*np.transpose(bounds))).sum(axis=-1)
    return inputs
