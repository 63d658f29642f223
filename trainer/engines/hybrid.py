"""Both papers at once: a likelihood ratio, and boosted trees that correct it, on one mask."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from voxchip.trainer.arrays import Frames, Ints
from voxchip.trainer.engines.ensemble import Ensemble, Forest
from voxchip.trainer.engines.interface import FrameScorer
from voxchip.trainer.engines.quadratic_form import QuadraticForm
from voxchip.trainer.fixed import log2_q8, mean
from voxchip.trainer.part import Part, require


class Ratio(Part, frozen=True):
    """A frame's log-likelihood ratio of the speaker to the background."""

    form: QuadraticForm
    shift: int
    """From the form's own scale down to nats in Q8."""

    def __post_init__(self) -> None:
        require(0 <= self.shift < 31, "a ratio's shift is out of range")

    def nats_q8(self, frames: Frames, most_q8: int) -> Ints:
        nats_q8: Ints = self.form.values(frames) >> self.shift
        return nats_q8.clip(-most_q8, most_q8)


class Unvoiced(Part, frozen=True):
    """Noise covers unvoiced frames first, so their evidence counts for less."""

    column: int
    least_voicing: int
    """A frame is unvoiced if that feature is under this."""

    shift: int

    def __post_init__(self) -> None:
        require(-128 < self.least_voicing < 128, "the least voicing is out of range")
        require(0 <= self.shift < 7, "the shift of unvoiced frames is out of range")

    def shifts(self, frames: Frames) -> Ints:
        return np.where(frames[..., self.column] < self.least_voicing, self.shift, 0)


class Distances(Part, frozen=True):
    """How far an utterance's mean features lie from each speaker's.

    A mean of the frames' evidence grows without end in the direction in which a speaker differs
    from the others, so an impostor who differs still more would outscore them.
    """

    forms: tuple[QuadraticForm, ...]
    """Of the mean features: a squared Mahalanobis distance and a constant, on any scale."""

    weight_q8: int
    """The nats that a score loses for each doubling of that."""

    def __post_init__(self) -> None:
        require(0 < self.weight_q8 < 2**12, "the weight of a distance is out of range")

    @cached_property
    def columns(self) -> list[int]:
        return sorted({column for form in self.forms for column in form.features})

    def terms(self, frames: Frames, says: Ints) -> Ints:
        """Each column's value plus 128, as often as its frame counts, and then how often."""
        return np.hstack([frames[:, self.columns] * says + 128 * says, says])

    def losses_q12(self, totals: Ints) -> Ints:
        """From the totals of those terms, or from each row of them."""
        sums, says = np.split(np.atleast_2d(totals), [-1], axis=1)
        means = np.zeros((len(sums), self.columns[-1] + 1), np.int8)
        means[:, self.columns] = (sums + says // 2) // np.maximum(says, 1) - 128
        values = np.column_stack([form.values(means) for form in self.forms])
        losses_q12: Ints = (self.weight_q8 * log2_q8(np.maximum(values, 1))) >> 4
        return losses_q12.reshape(*totals.shape[:-1], len(self.forms))


class HybridScorer(FrameScorer, frozen=True, tag="hybrid"):
    """A score is the mean of the ratio and the trees' margin, in nats in Q12.

    It loses an offset, and so much for any distance.
    """

    ratios: tuple[Ratio, ...]
    ensembles: tuple[Ensemble, ...]
    offsets_q12: tuple[int, ...]
    """Taken from each score, so that the speakers' scores compare."""

    most_ratio_q8: int
    """No frame's Gaussians say more either way, so that a thump cannot decide a clip."""

    unvoiced: Unvoiced | None
    distances: Distances | None

    def __post_init__(self) -> None:
        sizes = {len(self.ratios), len(self.ensembles), len(self.offsets_q12)}
        require(len(sizes) == 1, "each speaker needs a ratio, trees and an offset")
        require(all(abs(offset) < 2**20 for offset in self.offsets_q12), "an offset is too large")
        require(self.most_ratio_q8 >= 0, "the limit of a ratio is negative")
        for ratio, ensemble in zip(self.ratios, self.ensembles, strict=True):
            require(ensemble.features <= set(ratio.form.features), "a tree leaves its mask")
            most_q8 = self.most_ratio_q8 + sum(ensemble.alphas_q8)
            require(most_q8 < 2**15, "the trees' weights are too large")
        if self.distances:
            masks = tuple(form.features for form in self.distances.forms)
            require(masks == self.masks, "a distance needs its speaker's mask")

    @property
    def masks(self) -> tuple[tuple[int, ...], ...]:
        return tuple(ratio.form.features for ratio in self.ratios)

    @property
    def columns(self) -> frozenset[int]:
        return super().columns | ({self.unvoiced.column} if self.unvoiced else set())

    def only(self, speaker: int) -> "HybridScorer":
        own = slice(speaker, speaker + 1)
        parts = self.ratios[own], self.ensembles[own], self.offsets_q12[own]
        distances = self.distances and replace(self.distances, forms=self.distances.forms[own])
        return HybridScorer(*parts, self.most_ratio_q8, self.unvoiced, distances)

    @property
    def total_count(self) -> int:
        return len(self.ratios) + (len(self.distances.columns) + 1 if self.distances else 0)

    @cached_property
    def _forest(self) -> Forest:
        return Forest(self.ensembles)

    def rate(self, frames: Frames) -> Ints:
        ratios_q8 = [ratio.nats_q8(frames, self.most_ratio_q8) for ratio in self.ratios]
        evidence_q8 = np.column_stack(ratios_q8) + self._forest.margins_q8(frames)
        unvoiced = self.unvoiced or Unvoiced(0, 0, 0)
        shifts = unvoiced.shifts(frames)[:, None]
        if not self.distances:
            return evidence_q8 >> shifts
        terms = self.distances.terms(frames, 1 << (unvoiced.shift - shifts))
        return np.hstack([evidence_q8 >> shifts, terms])

    def scores(self, totals: Ints, count: int) -> Ints:
        evidence_q8, rest = np.split(totals, [len(self.ratios)], axis=-1)
        scores_q12 = mean(evidence_q8, count, 4) - np.array(self.offsets_q12, dtype=np.int64)
        return scores_q12 - self.distances.losses_q12(rest) if self.distances else scores_q12
