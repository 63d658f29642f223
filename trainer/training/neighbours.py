"""Demirekler and Haydar's fitness: how well a mask parts a speaker from their two closest."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from voxchip.trainer.arrays import Bools, Floats, Frames, Ints
from voxchip.trainer.training.gaussians import Gaussian

_NEIGHBOURS = 2


class NeighbourFitness:
    """Equation 3: b[i][i], less the mean of the two largest other entries of row i of B.

    Each rival that is heard can only lower it. So a generation hears them one by one, the likeliest
    first, and a mask drops out once it is behind one that has heard them all. Most need but two.
    """

    def __init__(self, own: Gaussian, others: Gaussian, frames: Sequence[Frames]) -> None:
        """`frames` holds the speaker's own first, then each rival's."""
        self._moments = np.array([_moments(others), _moments(own)])
        self._counts = np.array([*map(len, frames)])
        self._starts = self._counts.cumsum() - self._counts
        self._all = np.ones((1 + len(own.mean), self._counts.sum()), np.float32)
        self._all[1:] = np.vstack(frames).T
        self._each = [self._all[:, a:b].copy() for a, b in pairwise([*self._starts, None])]
        self._rivals = np.arange(1, len(frames))
        self._neighbours = min(_NEIGHBOURS, len(self._rivals))
        self._known: dict[bytes, tuple[float, bool]] = {}  # A ceiling, and whether it is exact.

    def __call__(self, masks: Ints) -> Floats:
        keys = [each.tobytes() for each in masks]
        known = {key: self._known.get(key, (1, False)) for key in keys}
        best = max((value for value, is_exact in known.values() if is_exact), default=-1)
        unsure = [key for key, (value, is_exact) in known.items() if value >= best and not is_exact]
        if unsure:
            ceilings, are_exact = self._race(masks[[*map(keys.index, unsure)]], best)
            found = zip(ceilings.tolist(), are_exact.tolist(), strict=True)
            self._known.update(zip(unsure, found, strict=True))
        return np.array([self._known[key][0] for key in keys])

    def _race(self, masks: Ints, best: float) -> tuple[Floats, Bools]:
        """The most that each mask's fitness can be. It is exact for any that reach the `best`."""
        rows = np.zeros((len(masks), 1 + masks.shape[1]), np.intp)
        rows[:, 1:] = masks + 1
        others, own = np.linalg.inv(self._moments[:, rows[:, :, None], rows[:, None, :]])
        forms = (others - own).astype(np.float32)
        shares, are_exact = np.zeros((len(masks), len(self._each))), np.zeros(len(masks), np.bool_)
        running = np.arange(len(masks))
        for heard, speaker in enumerate([0, *self._rivals.tolist()]):
            accepted = _accepted(forms[running], self._each[speaker].take(rows[running], axis=0))
            shares[running, speaker] = accepted.sum(axis=1, dtype=np.uint32) / accepted.shape[1]
            ceilings = self._ceilings(shares)
            leader = running[ceilings[running].argmax()]
            if heard >= self._neighbours and ceilings[leader] >= best:
                accepted = _accepted(forms[leader], self._all.take(rows[leader], axis=0))
                shares[leader] = np.add.reduceat(accepted, self._starts, dtype="u4") / self._counts
                ceilings[leader], are_exact[leader] = self._ceilings(shares[leader]), True
                if ceilings[leader] > best:
                    best, self._rivals = ceilings[leader], 1 + np.argsort(-shares[leader, 1:])
            running = ((ceilings >= best) & ~are_exact).nonzero()[0]
            if not running.size:
                break
        are_exact[running] = True
        return ceilings, are_exact

    def _ceilings(self, shares: Floats) -> Floats:
        """From rows of B, with zeros for the rivals that are not yet heard."""
        closest = np.sort(shares[..., 1:])[..., -self._neighbours :]
        return np.asarray(shares[..., 0] - closest.sum(axis=-1) / self._neighbours)


def _moments(gaussian: Gaussian) -> Floats:
    """The inverse of a part of this is the `distance` over those features, plus 1."""
    z = np.append(1, gaussian.mean)
    return np.asarray(np.outer(z, z) + np.pad(gaussian.covariance, (1, 0)))


def _accepted(forms: NDArray[np.float32], z: NDArray[np.float32]) -> Bools:
    """For each column of z."""
    return np.asarray(np.einsum("...ij,...ij->...j", forms @ z, z) > 0)
