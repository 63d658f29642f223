"""Faults of a microphone or its driver. Each takes an even number of samples, at any rate."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
import soxr
from numpy.random import Generator

from voxchip.tools.dev.checks.acoustics import HERTZ, amplitude, pcm, peak, response, through, unit
from voxchip.trainer.arrays import Floats, Pcm

Fault: TypeAlias = Callable[[Floats, Generator], Floats]


def spoiled(samples: Pcm, fault: Fault, random: Generator) -> Pcm:
    """At the loudness that it had, unless that would clip."""
    sound = samples[: len(samples) // 2 * 2].astype(np.float64)
    faulty = fault(sound, random)
    return pcm(faulty * min(sound.std() / faulty.std(), 32767 / np.abs(faulty).max()))


def _resonant(sound: Floats, random: Generator) -> Floats:
    peaks = random.uniform((22, 300, 100), (40, 7000, 500), (random.integers(1, 4), 3))
    curves_db = [height * peak(centre, width) for height, centre, width in peaks]
    return through(sound, response(np.sum(curves_db, axis=0)))


def _muffled(sound: Floats, random: Generator) -> Floats:
    loss = 1 + (HERTZ / random.uniform(500, 2500)) ** random.uniform(6, 16)
    return through(sound, response(-np.minimum(10 * np.log10(loss), 80)))


def _whining(sound: Floats, random: Generator) -> Floats:
    turns = np.outer(random.uniform(0.06, 0.47, random.integers(1, 4)), np.arange(len(sound)))
    whine = unit(np.sin(2 * np.pi * turns).sum(axis=0))
    return unit(sound) + whine * amplitude(random.uniform(-20, -8))


def _coarse(sound: Floats, random: Generator) -> Floats:
    return np.asarray(np.floor(unit(sound) * random.uniform(0.5, 2) + random.choice([0, 0.5])))


def _wrapped(sound: Floats, random: Generator) -> Floats:
    return (unit(sound) / random.uniform(0.5, 2) + 1) % 2 - 1


def _echoing(sound: Floats, random: Generator) -> Floats:
    strength = float(random.choice([-1, 1]) * random.uniform(0.85, 1))
    return sound + strength * np.roll(sound, random.integers(3, 20))


def _byte_swapped(sound: Floats, _: Generator) -> Floats:
    return pcm(sound).byteswap().astype(np.float64)


def _thin(sound: Floats, random: Generator) -> Floats:
    loss = 1 + (random.uniform(900, 2000) / (HERTZ + 150)) ** random.uniform(6, 10)
    return through(sound, response(-10 * np.log10(loss)))


def _one_sided(sound: Floats, random: Generator) -> Floats:
    return np.asarray(np.maximum(sound, sound * random.choice([0, 0, -1])))


def _held(sound: Floats, random: Generator) -> Floats:
    return np.repeat(sound[:: (times := random.integers(3, 5))], times)[: len(sound)]


def _rippling(sound: Floats, random: Generator) -> Floats:
    return np.asarray(sound * (1 + np.sin(2 * np.pi * _index(sound) / random.uniform(50, 200))))


def _gapped(sound: Floats, random: Generator) -> Floats:
    along = _index(sound) / random.choice([64, 128, 256]) % 1
    return np.where(along < random.uniform(0.2, 0.5), 0, sound)


def _dead_zone(sound: Floats, random: Generator) -> Floats:
    width = sound.std() * random.uniform(0.3, 1)
    return np.asarray(sound - sound.clip(-width, width))


def _humming(sound: Floats, _: Generator) -> Floats:
    return np.asarray(np.add(unit(sound), unit(np.where(_index(sound) % 320 < 40, 1.0, 0)) / 5))


def _narrow(sound: Floats, _: Generator) -> Floats:
    return through(sound, response(np.where((HERTZ < 600) | (HERTZ > 3400), -60.0, 0)))


def _index(sound: Floats) -> np.ndarray[tuple[int, ...], np.dtype[np.int64]]:
    return np.arange(len(sound))


FITTED: Mapping[str, Fault] = {
    "Samples swapped in pairs": lambda sound, _: sound[_index(sound) ^ 1],
    "Every sample twice": lambda sound, _: sound[_index(sound) & ~1],
    "Every other sample zero": lambda sound, _: sound * (_index(sound) % 2),
    "Resonances of 22 to 40 dB": _resonant,
    "Muffled": _muffled,
    "A whine": _whining,
    "Only a few bits": _coarse,
    "Overflow that wraps": _wrapped,
    "An echo within 20 samples": _echoing,
    "Half or twice the clock": lambda sound, random: soxr.resample(sound, 2, random.choice([1, 4])),
    "Bytes swapped": _byte_swapped,
    "The negative half lost or folded": _one_sided,
    "Every other sign flipped": lambda sound, _: sound * (-1.0) ** _index(sound),
    "Blocks of 8 reversed": lambda sound, _: sound.take(_index(sound) ^ 7, mode="clip"),
    "Every sample three or four times": _held,
    "Ripple on the supply": _rippling,
    "Part of each block lost": _gapped,
    "No low frequencies": _thin,
    "A dead zone": _dead_zone,
    "A stuck bit": lambda sound, _: 1.0 * (pcm(1500 * unit(sound)) | 512),
    "Signed samples read as unsigned": lambda sound, _: sound - 32768 * np.sign(sound + 0.5),
    "Mu-law read as linear": lambda sound, _: np.sign(sound) * np.log1p(np.abs(sound) / 128),
    "Overdriven before the ADC": lambda sound, _: np.tanh(2 * unit(sound)),
    "A buzz from the mains": _humming,
    "A click in each block": lambda sound, _: unit(sound) + 4 * (_index(sound) % 256 == 0),
    "Every other block repeats": lambda sound, _: sound[_index(sound) & ~128],
    "Halves of each block exchanged": lambda sound, _: sound.take(_index(sound) ^ 64, mode="clip"),
    "Every fourth sample lost": lambda sound, _: sound[_index(sound) % 4 > 0],
    "Only a third of the band": _narrow,
    "A clock a third too fast": lambda sound, _: soxr.resample(sound, 3, 4),
    "A clock a quarter too slow": lambda sound, _: soxr.resample(sound, 4, 3),
}
