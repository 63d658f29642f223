"""Gaussians over the features, and the integer form that compares two of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from voxchip.trainer.arrays import Floats, Frames, Ints
from voxchip.trainer.engines.quadratic_form import QuadraticForm

Mask: TypeAlias = tuple[int, ...]
"""Columns of the features, in rising order."""

_RIDGE = 1.0
"""One step of a feature, squared: it keeps a covariance invertible however little varies."""


@dataclass(frozen=True)
class Gaussian:
    """Held as the sum of z zT, for z = (1, x). So Gaussians of frames add and subtract exactly."""

    moments: Floats

    @classmethod
    def of(cls, frames: Frames, weights: Floats | float = 1) -> Self:
        z = np.column_stack([np.ones(len(frames)), frames])
        return cls(z.T * weights @ z)

    @classmethod
    def around(cls, mean: Floats, covariance: Floats) -> Self:
        z = np.append(1, mean)
        return cls(np.outer(z, z) + np.pad(covariance - _RIDGE * np.eye(len(mean)), (1, 0)))

    @classmethod
    def blend(cls, gaussians: Sequence["Gaussian"], shares: Sequence[float]) -> Self:
        """That of their frames together, in those proportions."""
        means = [each.moments / each.moments[0, 0] for each in gaussians]
        return cls(np.average(means, axis=0, weights=shares))

    @cached_property
    def mean(self) -> Floats:
        mean: Floats = self.moments[0, 1:] / self.moments[0, 0]
        return mean

    @cached_property
    def covariance(self) -> Floats:
        spread = self.moments[1:, 1:] / self.moments[0, 0] - np.outer(self.mean, self.mean)
        covariance: Floats = spread + _RIDGE * np.eye(len(spread))
        return covariance

    @property
    def log_density(self) -> Floats:
        """The matrix D for which zT D z is a frame's log density, but for a shared constant."""
        density = -self.distance(np.arange(len(self.mean))) / 2
        density[0, 0] -= np.linalg.slogdet(self.covariance).logabsdet / 2
        return density

    def over(self, mask: Mask | Ints) -> tuple[Floats, Floats]:
        """The mean and covariance of some features alone, or those of each row of them."""
        columns = np.array(mask)
        return self.mean[columns], self.covariance[columns[..., None], columns[..., None, :]]

    def distance(self, mask: Mask | Ints) -> Floats:
        """The matrix M for which zT M z is a frame's squared Mahalanobis distance, or one a row."""
        mean, covariance = self.over(mask)
        unit = np.broadcast_to(np.eye(mean.shape[-1]), covariance.shape)
        centring = np.concatenate([-mean[..., None], unit], axis=-1)
        return np.asarray(centring.swapaxes(-1, -2) @ np.linalg.solve(covariance, centring))

    def log_volume(self, mask: Mask) -> float:
        """The logarithm of the covariance's determinant."""
        return float(np.linalg.slogdet(self.over(mask)[1]).logabsdet)

    def divergence(self, other: "Gaussian", masks: Ints) -> Floats:
        """Jeffreys's, for each row: how far the mean log-likelihood ratios of their frames part."""
        (mean, covariance), (their_mean, their_covariance) = self.over(masks), other.over(masks)
        inverse, their_inverse = np.linalg.inv([covariance, their_covariance])
        spread = np.einsum("nij,nij->n", covariance - their_covariance, their_inverse - inverse)
        offset = mean - their_mean
        apart = np.einsum("ni,nij,nj->n", offset, inverse + their_inverse, offset)
        return np.asarray((spread + apart) / 2)

    def separation(self, other: "Gaussian", masks: Ints) -> Floats:
        """Bhattacharyya's distance, for each row. It bounds the errors in telling the two apart."""
        (mean, covariance), (their_mean, their_covariance) = self.over(masks), other.over(masks)
        offset, between = mean - their_mean, (covariance + their_covariance) / 2
        apart = np.einsum("ni,ni->n", offset, np.linalg.solve(between, offset[..., None])[..., 0])
        volumes = np.linalg.slogdet([between, covariance, their_covariance]).logabsdet
        return np.asarray(apart / 8 + (2, -1, -1) @ volumes / 4)


@dataclass(frozen=True)
class Contrast:
    """xT quadratic x + linear x + constant: the others' squared distance, less the speaker's."""

    mask: Mask
    quadratic: Floats
    linear: Floats
    constant: float

    @classmethod
    def between(cls, own: Gaussian, others: Gaussian, mask: Mask) -> Self:
        return cls.of_matrix(mask, others.distance(mask) - own.distance(mask))

    @classmethod
    def of_matrix(cls, mask: Mask, matrix: Floats) -> Self:
        return cls(mask, matrix[1:, 1:], 2 * matrix[0, 1:], float(matrix[0, 0]))

    @property
    def matrix(self) -> Floats:
        """The symmetric M for which this is zT M z."""
        half = self.linear[None] / 2
        return np.block([[np.array([[self.constant]]), half], [half.T, self.quadratic]])

    @property
    def _triangle(self) -> Floats:
        doubled: Floats = 2 * self.quadratic - np.diag(np.diag(self.quadratic))
        return doubled[np.tril_indices(len(self.mask))]

    @property
    def largest_scale(self) -> float:
        """The most that this can be multiplied by and still fit 32 bits, with room to round."""
        weights = np.abs(self._triangle)
        bound = 2**14 * weights.sum() + 2**7 * np.abs(self.linear).sum() + abs(self.constant)
        return float(1 / max(weights.max() / 32000, bound / 2.1e9, 2.0**-30))

    def quantised(self, scale: float) -> QuadraticForm:
        def integers(values: Floats) -> tuple[int, ...]:
            return tuple(round(scale * value) for value in values.tolist())

        constant = round(scale * self.constant)
        return QuadraticForm(self.mask, constant, integers(self.linear), integers(self._triangle))
