"""What a recording lost before it came here: to a codec, a lower rate, or too few bits."""

import warnings
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voxchip.trainer.arrays import Floats, Samples
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.data.resampling import ENOUGH
from voxchip.trainer.errors import Argument, VoxchipWarning

Cure: TypeAlias = tuple[str | Argument, ...]

_BIN_HERTZ = 50
_BELOW, _SLOPE = 20, 8
"""In bins: a cliff is a fall from the kilohertz below it, within 400 Hz."""

_CLIFF_HERTZ, _CLIFF_DB = (1500, 3000), (np.inf, 45, 25)
"""The fall that makes a cliff below, between and above those. A voice itself falls at first."""

_MOST_PIECES = 500
_MOST_SAMPLES = 100_000


class BandwidthWarning(VoxchipWarning):
    """Of such a loss. Whoever asks about many files may want one warning for all."""


class Bandwidth(NamedTuple):
    hertz: int
    """The frequency above which there is nothing, or half the rate."""

    eight_bit: bool
    """Judged by the samples, so it shows in a wider file too, unless scaled or resampled."""

    @staticmethod
    def of(audio: Audio) -> "Bandwidth":
        meter = BandwidthMeter(audio.rate, audio.length)
        meter.add(audio.samples)
        return meter.bandwidth

    def losses(self, rate: int) -> list[tuple[str, Cure]]:
        """What a model of that rate will miss, each with its cure."""
        losses: list[tuple[str, Cure]] = []
        top = rate // 2
        if self.hertz < ENOUGH * top:
            loss = f"it holds nothing above {self.hertz} Hz, and the model listens up to {top}"
            narrower = (", or a model with ", Argument("rate", 8000)) if rate > 8000 else ()
            losses.append((loss, ("Use the original recordings", *narrower, ".")))
        if self.eight_bit:
            loss = "its samples have only 8 bits, and their noise buries the top of the band"
            losses.append((loss, ("Use recordings that were made with 12 bits or more.",)))
        return losses


class BandwidthMeter:
    """Keeps evenly spaced pieces and samples of a recording of about that length, as it passes."""

    def __init__(self, rate: int, length: int) -> None:
        self._rate, self._piece = rate, max(rate // _BIN_HERTZ, 1)
        self._piece_step = length // self._piece // _MOST_PIECES + 1
        self._sample_step = length // _MOST_SAMPLES + 1
        self._unfinished: Samples = np.zeros(0, np.float32)
        self._pieces = [self._unfinished.reshape(0, self._piece)]
        self._samples, self._count = [self._unfinished], 0

    def add(self, block: Samples) -> None:
        step, passed = self._piece_step, self._count // self._piece
        self._samples.append(block[-self._count % self._sample_step :: self._sample_step].copy())
        self._count += len(block)
        if len(self._unfinished):
            block = np.concatenate([self._unfinished, block])
        whole, self._unfinished = np.split(block, [len(block) // self._piece * self._piece])
        self._pieces.append(whole.reshape(-1, self._piece)[-passed % step :: step].copy())

    @property
    def bandwidth(self) -> Bandwidth:
        some = np.concatenate(self._samples)
        eight_bit = bool(np.diff(some).any() and np.array_equal(np.rint(some / 256), some / 256))
        windowed = np.vstack(self._pieces) * np.blackman(self._piece)
        return Bandwidth(_highest_hertz(windowed, self._rate), eight_bit)


def _highest_hertz(windowed: Floats, rate: int) -> int:
    decibels = 10 * np.log10((np.abs(np.fft.rfft(windowed)) ** 2).sum(axis=0) + 1e-9)
    ranked = np.sort(sliding_window_view(decibels, _BELOW))  # np.median is slow to load.
    below = ranked[:-_SLOPE, _BELOW // 2 - 1 : _BELOW // 2 + 1].mean(axis=1)
    above = np.maximum.accumulate(decibels[::-1])[::-1][_BELOW - 1 + _SLOPE :]
    edges = _BIN_HERTZ * (np.arange(len(above)) + _BELOW - 1 + _SLOPE)
    cliffs = below - above > np.take(_CLIFF_DB, np.searchsorted(_CLIFF_HERTZ, edges))
    return int(min(edges[cliffs], default=rate // 2))


def warn_of_losses(recordings: Mapping[str, Bandwidth], rate: int) -> None:
    """For a model of that rate: one warning for each cure, naming the first file that needs it."""
    faults: defaultdict[Cure, list[str]] = defaultdict(list)
    for name in sorted(recordings):
        for loss, cure in recordings[name].losses(rate):
            faults[cure].append(f"{name}: {loss}")
    for cure, (first, *more) in faults.items():
        others = f" (and so with {len(more)} more)" * bool(more)
        warning = BandwidthWarning(f"{first}{others}. That causes errors. ", *cure)
        warnings.warn(warning, stacklevel=2)
