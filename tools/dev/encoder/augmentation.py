"""Rooms, noise, microphones and the VAD, simulated on band powers, where they cost little."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from voxchip.tools.dev.encoder.material import Material
from voxchip.tools.dev.encoder.spectra import HOP, RATE, WARPS, band_powers
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.frontends.logmel.bands import BANDS, FRAME
from voxchip.trainer.frontends.logmel.presets import LOG_MEL

MATES = 3
"""So many crops in a row share a device: its room, its noise and its microphone."""

_ROOM_SHARE, _NOISE_SHARE, _FAULT_SHARE = 0.35, 0.55, 0.03
"""Of the devices. The last is for each kind of fault."""

_SNR_DB = 3, 25
_COLOUR_DB = 1.7
_DB_A_UNIT = 10 * math.log10(2) / 256
_VAD_MARGIN_DB, _VAD_RISE_DB = LOG_MEL.vad.margin_q8 * _DB_A_UNIT, LOG_MEL.vad.rise_q8 * _DB_A_UNIT
_RANGE_OCTAVES = LOG_MEL.range_q8 / 256

_CORNERS = torch.tensor(LOG_MEL.corners)
_WIDTHS = (_CORNERS[2:] - _CORNERS[:-2]) / 2
_ROUNDING_NOISE = 10**-7.6 * _WIDTHS
"""What the integer FFT adds to each band, as a share of the frame's power."""

_DEEMPHASIS = (2 * torch.sin(math.pi * _CORNERS[1:-1] / FRAME)) ** -2
_PLACES = torch.linspace(0, 1, BANDS)
_ORDERS = torch.arange(1, 13)
_RIPPLES = torch.cos(math.pi * _ORDERS[:, None] * _PLACES) / _ORDERS[:, None] ** 0.7


def _uniform(low: float, high: float, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(low, high)


def _gain(decibels: Tensor) -> Tensor:
    return torch.exp(decibels * (math.log(10) / 10))


def _smooth_db(count: int, spread_db: float) -> Tensor:
    """Random smooth responses: [count, 1, bands]."""
    return torch.randn(count, 1, len(_ORDERS)) @ _RIPPLES * spread_db


def _peaks_db(count: int) -> Tensor:
    """Responses with up to three resonances of any width: [count, 1, bands]."""
    distances = (_PLACES - _uniform(0, 1, count, 3, 1)) / _uniform(0.1, 0.35, count, 3, 1) ** 2
    heights_db = _uniform(-25, 40, count, 3, 1).clamp(min=0)
    return (heights_db / (1 + distances**2)).sum(1, keepdim=True)


def _some(share: float, count: int, *shape: int) -> Tensor:
    return torch.rand(count, *shape) < share


def _level(powers: Tensor) -> Tensor:
    """The mean energy of each window's frames: [windows, 1, 1]."""
    return (powers @ _DEEMPHASIS).mean(1)[:, None, None] + 1e-6


def features(powers: Tensor) -> Tensor:
    """The log-mel front end in floating point: [..., frames, bands] to [..., frames, bands + 1]."""
    logs = (powers + 1e-9).log2_()
    logs = torch.maximum(logs, logs.amax(-1, keepdim=True) - _RANGE_OCTAVES)
    level = logs.mean(-1, keepdim=True)
    change = level.diff(dim=-2, prepend=level[..., :1, :])
    return torch.cat([logs.sub_(level), change], -1).mul_(4).clamp_(-64, 63)


class Augmenter:
    def __init__(self, material: Material, noises: Sequence[Path]) -> None:
        self._material = material
        hiss = (3000 * torch.randn(30 * RATE)).numpy().astype(np.int16)
        self._hiss = torch.from_numpy(band_powers(hiss)[0])
        self._flutter = self._hiss / self._hiss.mean(0)
        recordings = [Audio.read(path).resampled(RATE) for path in noises] or [hiss]
        powers = [band_powers(samples, len(WARPS)).reshape(-1, BANDS) for samples in recordings]
        self._recorded = torch.from_numpy(np.vstack([each / each.mean() for each in powers]))

    def crops(self, rows: Tensor, frames: int) -> Tensor:
        """The features of so many frames of speech from each piece: [pieces, frames, features]."""
        count, windows = len(rows) // MATES, self._material.windows(rows, frames * 3 // 2)
        powers = windows.div_(_level(windows)).view(count, -1, BANDS)
        for share, change in (
            (_ROOM_SHARE, self._reverberate),
            (_NOISE_SHARE, self._add_noise),
            (_FAULT_SHARE, self._distort),
        ):
            chosen = _some(share, count)
            powers[chosen] = change(powers[chosen])
        powers = _speech(windows, frames).view(count, -1, BANDS).mul_(_microphones(count))
        powers.addcmul_(powers.sum(2, keepdim=True), _ROUNDING_NOISE)
        return features(powers.view(-1, frames, BANDS))

    def _reverberate(self, powers: Tensor) -> Tensor:
        """A room's tail beats against the direct sound, most of all in the narrow bands."""
        count, frames, _ = powers.shape
        decay_db = 60 * HOP / RATE / _uniform(0.15, 0.7, count, 1, 1)
        tails = _tails(powers, decay_db) * _gain(
            _uniform(-14, 3, count, 1, 1) + _smooth_db(count, 2)
        )
        depths = (powers * tails).sqrt_()
        beats = _excerpts(self._flutter, count, frames).sub_(1)
        return powers.add_(tails).addcmul_(depths, beats, value=2**0.5)

    def _distort(self, powers: Tensor) -> Tensor:
        """An overdriven or coarse converter squeezes the level, and adds a floor under it."""
        count, frames, _ = powers.shape
        levels = (powers @ _DEEMPHASIS)[..., None] + 1e-6
        tilt_db = _uniform(-40, 0, count, 1, 1) * _PLACES
        floors = _excerpts(self._hiss, count, frames) * _gain(_smooth_db(count, 3) + tilt_db)
        heights = _gain(_uniform(-30, -6, count, 1, 1)) * levels / _level(floors)
        return powers.addcmul_(floors, heights).mul_(levels ** _uniform(-0.6, 0, count, 1, 1))

    def _add_noise(self, powers: Tensor) -> Tensor:
        count, frames, _ = powers.shape
        kinds = torch.rand(count)
        noise = _excerpts(self._hiss, count, frames)
        recorded, babble, clatter = kinds < 0.4, kinds > 0.88, (kinds > 0.4) & (kinds < 0.58)
        noise[recorded] = _excerpts(self._recorded, int(recorded.sum()), frames)
        noise[clatter] *= _knocks(int(clatter.sum()), frames)
        if babble.any():
            talkers = torch.randint(len(self._material), (4 * int(babble.sum()),))
            talk = self._material.windows(talkers, frames)
            noise[babble] = (talk / _level(talk)).view(-1, 4, frames, BANDS).sum(1)
        tilt_db = _uniform(-35, 8, count, 1, 1) * ~(recorded | babble)[:, None, None]
        whine_db = _peaks_db(count) * _some(2 * _FAULT_SHARE, count, 1, 1)
        noise *= _gain(_smooth_db(count, 5) + tilt_db * _PLACES + whine_db)
        snr_db = _uniform(*_SNR_DB, count, 1, 1)
        return powers.addcmul_(noise, _level(powers) / _level(noise) * _gain(-snr_db))


def _microphones(count: int) -> Tensor:
    """A smooth response, a room's finer ripple, and at times a cut at an end of the band.

    A few ring, and a few lose much of the band.
    """
    bins = _CORNERS[1:-1]
    rings, thin, muffled = _some(_FAULT_SHARE, 3, count, 1, 1)
    ripple_db = torch.randn(count, 1, BANDS) * _uniform(0, 2, count, 1, 1) / _WIDTHS.sqrt()
    low_cut = 1 + (_uniform(0, 3, count, 1, 1) ** 2 * (1 + 4 * thin) / bins) ** 4
    high_cut = 1 + (bins / _uniform(130, 700, count, 1, 1) * (1 + 3 * muffled)) ** 16
    curve_db = _smooth_db(count, _COLOUR_DB) + ripple_db + _peaks_db(count) * rings
    return _gain(curve_db).div_(low_cut * high_cut)


def _excerpts(powers: Tensor, count: int, frames: int) -> Tensor:
    at = (torch.randint(len(powers), (count, 1)) + torch.arange(frames)) % len(powers)
    return powers.index_select(0, at.ravel()).view(count, frames, BANDS)


def _tails(powers: Tensor, decay_db: Tensor) -> Tensor:
    """What lingers of the earlier frames, when it falls by `decay_db` a frame."""
    decay, tails = _gain(-decay_db), torch.zeros_like(powers)
    tails[:, 1:] = powers[:, :-1] * (1 - decay)
    for span in (1, 2, 4, 8, 16):
        tails[:, span:] += tails[:, :-span] * decay**span
    return tails


def _knocks(count: int, frames: int) -> Tensor:
    """Gains that turn a steady noise into a clatter."""
    knocks = (torch.rand(count, frames, 1) < 0.08) * _gain(_uniform(5, 25, count, frames, 1))
    return 1 + knocks + 2 * _tails(knocks, _uniform(2, 8, count, 1, 1))


def _speech(powers: Tensor, frames: int) -> Tensor:
    """The first so many frames that the VAD passes. When there are too few, they repeat."""
    count, length, _ = powers.shape
    levels_db = 10 * (powers @ _DEEMPHASIS + 1e-6).log10()
    rise_db = _VAD_RISE_DB * torch.arange(length)
    first_db = levels_db.amin(1, keepdim=True) + _uniform(0, 6, count, 1)
    floors_db = torch.minimum((levels_db - rise_db).cummin(1).values, first_db) + rise_db
    speech = levels_db > floors_db + _VAD_MARGIN_DB
    order = (~speech).byte().argsort(dim=1, stable=True)
    at = order.gather(1, torch.arange(frames) % speech.sum(1, keepdim=True).clamp(min=frames // 3))
    at += length * torch.arange(count)[:, None]
    return powers.view(-1, BANDS).index_select(0, at.ravel()).view(count, frames, BANDS)
