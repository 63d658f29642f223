"""Whole families of faults, so that the checks learn what is sound rather than a list."""

from collections.abc import Mapping

import numpy as np
import soxr
from numpy.random import Generator

from voxchip.tools.dev.checks.acoustics import (
    amplitude,
    log_uniform,
    response,
    ripple_db,
    through,
    unit,
)
from voxchip.tools.dev.checks.faults import FITTED, Fault
from voxchip.trainer.arrays import Floats, Ints

_LIKE_NOISE = "A stuck bit", "A buzz from the mains"
"""These let in no more than noise does, and to refuse them would be to refuse noisy rooms."""

_LEAST_DISTORTION = 0.1
"""The share of a curve's output, by power, that no gain explains."""


def _period(random: Generator) -> int:
    """Of a word, a block or a timer, in samples."""
    choices = random.integers(3, 9), 2 ** random.integers(2, 9), log_uniform(random, 3, 400)
    return int(choices[random.integers(3)])


def _run(random: Generator, period: int) -> int:
    return max(int(period * random.uniform(0.1, 0.55)), 1)


def _by_blocks(sound: Floats, period: int, order: Ints) -> Floats:
    return sound[: len(sound) // period * period].reshape(-1, period)[:, order].ravel()


def _lost(sound: Floats, random: Generator) -> Floats:
    period = _period(random)
    return _by_blocks(sound, period, np.arange(_run(random, period), period))


def _repeated(sound: Floats, random: Generator) -> Floats:
    """The end of each block is a copy of what came before, in its place or after it."""
    run = _run(random, period := _period(random))
    kept = np.arange(period - run * random.integers(2))
    copy = np.resize(kept[-random.choice([1, run]) :], run)
    return _by_blocks(sound, period, np.append(kept, copy))


def _disordered(sound: Floats, random: Generator) -> Floats:
    order = np.arange(period := _period(random))
    pieces = np.array_split(order, min(int(random.integers(2, 7)), period))
    first, *others = pieces[::-1] if random.random() < 0.5 else (*pieces[1:], pieces[0])
    return _by_blocks(sound, period, np.concatenate([first[:: random.choice([1, -1])], *others]))


def _misclocked(sound: Floats, random: Generator) -> Floats:
    ratio = 1.3 * 2 ** random.random() ** 2
    return np.asarray(soxr.resample(sound, ratio ** random.choice([-1, 1]), 1, "LQ"))


def _bent(sound: Floats, random: Generator) -> Floats:
    """Through a curve of a few straight pieces, which may turn back."""
    sound = unit(sound)
    while True:
        knots = np.sinh(np.sort(random.uniform(-4, 4, random.integers(2, 12)))) / 6
        knots = np.concatenate([[-50], knots, [50]])
        slopes = amplitude(random.normal(0, 14, len(knots) - 1)) / (1 + np.diff(knots) / 4)
        slopes *= np.where(random.random(len(slopes)) < 0.1, -1, 1)
        values = np.append(0, np.cumsum(slopes * np.diff(knots)))
        tried = np.interp(sound[::97], knots, values)
        if 1 - np.corrcoef(sound[::97], tried)[0, 1] ** 2 > _LEAST_DISTORTION:
            return np.asarray(np.interp(sound, knots, values - np.interp(0, knots, values)))


def _coloured(sound: Floats, random: Generator) -> Floats:
    if random.random() < 0.5:
        curve_db = ripple_db(random, 1, random.normal(0, 0.5))
    else:
        knots = random.standard_normal(random.integers(6, 40))
        curve_db = np.interp(np.linspace(0, len(knots) - 1, 257), np.arange(len(knots)), knots)
    return through(sound, response(unit(curve_db - curve_db.mean()) * random.uniform(10, 17)))


def _cycling(random: Generator, length: int) -> Floats:
    """A few levels in turn, with steps or slopes between them."""
    period, levels = _period(random), random.standard_normal(random.integers(2, 7))
    places = np.arange(period) * len(levels) / period
    places = np.floor(places) if random.random() < 0.6 else places
    cycle = np.interp(places, np.arange(len(levels)), levels, period=len(levels))
    return np.resize(unit(cycle - cycle.mean()), length)


def _modulated(sound: Floats, random: Generator) -> Floats:
    return sound * (random.uniform(0, 1.6) + _cycling(random, len(sound)))


def _named(sound: Floats, random: Generator) -> Floats:
    harmful = [fault for name, fault in FITTED.items() if name not in _LIKE_NOISE]
    return harmful[random.integers(len(harmful))](sound, random)


_FAMILIES: Mapping[Fault, int] = {
    _named: 10,
    _lost: 3,
    _repeated: 2,
    _disordered: 1,
    _misclocked: 1,
    _bent: 2,
    _coloured: 2,
    _modulated: 1,
}
"""Each with its share of the examples."""


def any_fault(sound: Floats, random: Generator) -> Floats:
    families = [each for each, share in _FAMILIES.items() for _ in range(share)]
    return families[random.integers(len(families))](sound, random)
