"""Halving the rate, for a 16 kHz microphone in front of an 8 kHz model."""

import numpy as np

from voxchip.trainer.arrays import Pcm
from voxchip.trainer.fixed import saturate, shift_round
from voxchip.trainer.part import Part, require


class HalfBand(Part, frozen=True):
    taps_q14: tuple[int, ...]
    """Outward from the filter's centre, which is one half. Every other tap is zero."""

    def __post_init__(self) -> None:
        require(1 <= len(self.taps_q14) <= 32, "the decimator has too few or too many taps")
        require(sum(map(abs, self.taps_q14)) <= 3 << 12, "the decimator's gain is too high")


class Decimator:
    """Gives a sample for every second one. The first fills the past, so an offset is no step."""

    def __init__(self, half_band: HalfBand) -> None:
        self._span = 4 * len(half_band.taps_q14) - 1
        self._taps_q14 = np.array(half_band.taps_q14[::-1] + half_band.taps_q14, np.int64)
        self._past: Pcm | None = None

    def push(self, samples: Pcm) -> Pcm:
        if len(samples) == 0:
            return samples
        if self._past is None:
            self._past = np.full(self._span - 2, samples[0])
        stream = np.concatenate([self._past, samples])
        count = (len(stream) - self._span + 2) // 2
        self._past = stream[2 * count :]
        # Every second tap is zero, but for a half at the centre.
        filtered_q14 = stream[self._span // 2 :: 2][:count].astype(np.int64) << 13
        filtered_q14 += np.convolve(stream[::2], self._taps_q14, "valid")[:count]
        return saturate(shift_round(filtered_q14, 14), 16).astype(np.int16)

    @property
    def is_halfway(self) -> bool:
        """Whether the next sample completes a pair."""
        return self._past is not None and len(self._past) == self._span - 1
