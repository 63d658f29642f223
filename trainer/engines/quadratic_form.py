"""Two Gaussians, folded into one quadratic form over a few features."""

from functools import cached_property

import numpy as np

from voxchip.trainer.arrays import Frames, Ints
from voxchip.trainer.part import Part, require


class QuadraticForm(Part, frozen=True):
    """constant + the sum over i of x[i] * (linear[i] + the sum over j <= i of weight[i, j] * x[j]).

    `weights` is the lower triangle, row by row, of the difference of two inverse covariances.
    """

    features: tuple[int, ...]
    constant: int
    linear: tuple[int, ...]
    weights: tuple[int, ...]

    def __post_init__(self) -> None:
        size = len(self.features)
        require(0 < size == len(set(self.features)), "a form needs distinct features")
        require(len(self.linear) == size, "a form needs a linear term for each feature")
        require(len(self.weights) == size * (size + 1) // 2, "a form's triangle is the wrong size")
        require(max(map(abs, self.weights)) < 2**15, "a form's weights must fit 16 bits")
        quadratic, linear = sum(map(abs, self.weights)), sum(map(abs, self.linear))
        bound = (quadratic << 14) + (linear << 7) + abs(self.constant)
        require(bound < 2**31, "a form must fit 32 bits for every frame")

    @cached_property
    def triangle(self) -> Ints:
        triangle = np.zeros((len(self.features),) * 2, dtype=np.int64)
        triangle[np.tril_indices_from(triangle)] = self.weights
        return triangle

    def values(self, frames: Frames) -> Ints:
        """Floats hold every sum exactly, and give them sooner."""
        x = frames[:, self.features].astype(np.float64)
        rows = x @ self.triangle.T.astype(np.float64) + self.linear
        values: Ints = self.constant + np.einsum("ij,ij->i", x, rows).astype(np.int64)
        return values
