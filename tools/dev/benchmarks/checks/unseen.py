"""Faults that were written before the checks were last fitted, and had no part in that.

Whoever tunes the checks on one of these must move it to tools/dev/checks/faults.py.
"""

from collections.abc import Mapping

import numpy as np
import scipy.signal
from numpy.random import Generator

from voxchip.tools.dev.checks.acoustics import unit, wavering
from voxchip.tools.dev.checks.faults import Fault
from voxchip.trainer.arrays import Floats


def _smoothed(values: Floats, samples: int) -> Floats:
    return np.asarray(scipy.signal.lfilter([1 / samples], [1, 1 / samples - 1], values))


def _interleaved(sound: Floats, _: Generator) -> Floats:
    return np.column_stack([sound, 0.8 * np.roll(sound, 2)]).ravel()


def _shaped_noise(sound: Floats, random: Generator) -> Floats:
    return unit(sound) + unit(np.diff(random.standard_normal(len(sound) + 2), 2)) / 4


def _stretched(sound: Floats, _: Generator) -> Floats:
    index = np.arange(len(sound))
    return np.asarray(np.interp(index, index[::3], sound[::3]))


def _pumping(sound: Floats, _: Generator) -> Floats:
    return np.asarray(sound / (_smoothed(np.abs(sound), 160) + sound.std() / 10))


def _loose(sound: Floats, random: Generator) -> Floats:
    return np.where(wavering(random, len(sound), 0.003, 6) < 0.6, 0, sound)


def _jittering(sound: Floats, random: Generator) -> Floats:
    index = np.arange(len(sound))
    return np.asarray(np.interp(index + random.uniform(-1, 1, len(sound)), index, sound))


def _torn(sound: Floats, _: Generator) -> Floats:
    return np.where(np.arange(len(sound)) % 320 < 100, np.roll(sound, -640), sound)


def _in_a_tube(sound: Floats, _: Generator) -> Floats:
    return np.asarray(scipy.signal.lfilter([1], [1, *[0] * 10, 0.8], sound))


def _floats_as_integers(sound: Floats, _: Generator) -> Floats:
    return ((sound / 32768).astype(np.float32).view(np.int32) >> 16).astype(np.float64)


def _suppressed(sound: Floats, _: Generator) -> Floats:
    spectra = scipy.signal.stft(sound)[2]
    return np.asarray(scipy.signal.istft(spectra * (np.abs(spectra) > spectra.std() / 4))[1])


def _centred_by_blocks(sound: Floats, _: Generator) -> Floats:
    blocks = sound[: len(sound) // 16 * 16].reshape(-1, 16)
    return np.asarray(blocks - blocks.mean(axis=1, keepdims=True)).ravel()


def _rattling(sound: Floats, random: Generator) -> Floats:
    knocks = np.maximum(unit(sound) - 0.5, 0) * random.standard_normal(len(sound))
    return unit(sound) + unit(scipy.signal.lfilter([1], [1, -0.5, 0.8], knocks)) / 2


UNSEEN: Mapping[str, Fault] = {
    "Two microphones read as one": _interleaved,
    "A PDM filter that leaves its noise": _shaped_noise,
    "Two samples in three interpolated": _stretched,
    "A gain control that pumps": _pumping,
    "A loose contact": _loose,
    "A clock that jitters": _jittering,
    "A buffer overwritten while it is read": _torn,
    "A tube before the port": _in_a_tube,
    "Floats read as integers": _floats_as_integers,
    "An eager noise suppressor": _suppressed,
    "The mean taken from each 16 samples": _centred_by_blocks,
    "A cover that rattles": _rattling,
}
