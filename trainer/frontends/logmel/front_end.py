"""The log-mel front end's settings."""

from collections.abc import Collection
from itertools import pairwise
from typing import ClassVar

import numpy as np

from voxchip.trainer.arrays import Ints
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.frontends.logmel import features, spectrum
from voxchip.trainer.frontends.logmel.bands import BANDS, FRAME
from voxchip.trainer.frontends.logmel.gate import REGIONS, RegionGate
from voxchip.trainer.frontends.logmel.traits import TRAITS
from voxchip.trainer.part import require


class LogMel(FrontEnd, frozen=True, tag="logmel"):
    """A frame has 63 bands, each less the mean of them all, and then the change in that mean."""

    corners: tuple[int, ...]
    """Band n rises from the FFT's bin at corner n to the next corner, and falls to the next."""

    range_q8: int
    """No band is counted as more octaves than this under the frame's strongest."""

    stages: ClassVar[dict[str, str]] = {
        "vox_spectrum_shift": "window",
        "vox_first_pass": "FFT",
        "vox_later_passes": "FFT",
        "vox_real_powers": "FFT",
        "vox_logmel_features": "mel bands",
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.version == 1, "the front end must be of version 1")
        require(self.frame == FRAME, f"the frame must be of {FRAME} samples")
        require(len(self.corners) == BANDS + 2, f"the bands need {BANDS + 2} corners")
        bins = (0, *self.corners, spectrum.POINTS)
        require(all(low < high for low, high in pairwise(bins)), "the corners must rise")
        require(0 <= self.range_q8 <= 32 << 8, "the range of the bands is out of range")

    def __repr__(self) -> str:
        return f"<Front end: {self.name}, {self.feature_count} features>"

    @property
    def feature_groups(self) -> tuple[tuple[str, ...], ...]:
        return tuple(f"mel{n}" for n in range(1, BANDS + 1)), ("level change",)

    @property
    def flash_bytes(self) -> int:
        return 6900

    @property
    def trait_count(self) -> int:
        return TRAITS

    @property
    def first_pass_rows(self) -> Ints:
        """For each butterfly of the C's first pass: its eight samples' weights, and its bin."""
        weights_q14 = spectrum.WINDOW_Q14.reshape(4, -1, 2).transpose(1, 0, 2).reshape(-1, 8)
        digits_reversed = np.arange(len(weights_q14)).reshape(4, 4, 4).T.ravel()
        return np.column_stack([weights_q14, 4 * digits_reversed])

    @property
    def pass_turns_q15(self) -> Ints:
        """For each butterfly of the last pass, what turns its second, third and fourth points."""
        turns = np.outer(np.arange(0, FRAME // 4, 2), (1, 2, 3))
        return np.asarray(spectrum.TWIDDLES_Q15.T[turns].reshape(-1, 6))

    @property
    def real_turns_q15(self) -> Ints:
        """The cosine and sine of each 512th of a turn, from the first to a quarter."""
        return np.abs(spectrum.TWIDDLES_Q15.T[1 : FRAME // 4 + 1])

    @property
    def rises_q15(self) -> Ints:
        """Each bin's weight in the band that rises, after the first corner and up to the last."""
        return np.append(features.rises_q15(self.corners)[1:], 0)

    def analyser(self) -> features.LogMelAnalyser:
        return features.LogMelAnalyser(self.corners, self.range_q8)

    def gate(self, size: int) -> RegionGate:
        require(size == REGIONS, "the gate's size is out of range")
        return RegionGate()

    def gate_size(self, columns: Collection[int]) -> int:
        return REGIONS
