"""Is it one recording, played again? People never repeat the rise and fall of their loudness so
closely. vox_repeats.h is the twin of this.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voxchip.trainer.arrays import Bools, Ints
from voxchip.trainer.part import Part, require

CONTOUR_FRAMES = 64


class RepeatsCheck(Part, frozen=True):
    """An early stretch of the log energy, pauses and all, is sought in what follows it."""

    first_frame: int
    """The frame of speech at which that contour begins."""

    last_frame: int
    """The frame of speech at which the search ends, because enough that is new has been heard."""

    mismatch_q8: int
    """A match differs from the contour by less than this share of its own ups and downs.

    Those count by the share of it that is speech, since one word before a pause is like another.
    """

    def __post_init__(self) -> None:
        require(0 < self.first_frame < self.last_frame < 2**15, "a repeat's frames must rise")
        require(0 <= self.mismatch_q8 <= 256, "a repeat's mismatch is out of range")

    def finds(self, speech: Bools, log_energy_q8: Ints) -> bool:
        heard = np.cumsum(speech)
        is_sought = (heard >= self.first_frame) & (heard < self.last_frame)
        contour, rest = np.split(log_energy_q8[is_sought] >> 6, [CONTOUR_FRAMES])
        if len(rest) < CONTOUR_FRAMES:
            return False
        mismatches = np.abs(sliding_window_view(rest, CONTOUR_FRAMES) - contour).sum(axis=1)
        motion_q6 = np.abs(np.diff(contour)).sum() * speech[is_sought][:CONTOUR_FRAMES].sum()
        return bool(mismatches.min() < motion_q6 * self.mismatch_q8 >> 14)
