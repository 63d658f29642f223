"""C4.5's choice of where to cut a node: by gain within a feature, by gain ratio among them."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from voxchip.trainer.arrays import Bools, Floats, Ints
from voxchip.trainer.training.trees.cases import Cases
from voxchip.trainer.training.trees.nodes import TOLERANCE, Node

_LEAST_SIDE = 2.0
_MOST_ASKED_OF_A_SIDE = 25.0
_AVERAGE_GAIN_SLACK = 0.001
_ROUGH_SLACK = 1e-4
"""In nats a case: over ten times the tolerance, and the error of a sum in single precision."""

_Classes: TypeAlias = NDArray[np.complex128]
"""The weight of the negative class, plus i times that of the positive."""


class Cut(NamedTuple):
    feature: int
    threshold: int
    gain: float
    """In bits a case, after the charge for choosing among the feature's cuts."""


def is_worth_cutting(node: Node) -> bool:
    return node.errors >= TOLERANCE and node.weight >= 2 * _LEAST_SIDE - TOLERANCE


def best_cuts(histograms: Mapping[Node, Floats], cases: Cases) -> dict[Node, Cut]:
    """The cut that C4.5 makes at each of some nodes that are worth it, unless it leaves a leaf.

    Most nodes are so small that NumPy's calls cost more than their work, so they share them.
    """
    if not histograms:
        return {}
    totals = np.array([complex(node.negative, node.positive) for node in histograms])
    weight = (totals.real + totals.imag)[:, np.newaxis]
    cells = np.array([*histograms.values()]).reshape(-1, *cases.shape)
    occupied = (cells > 0).view(np.uint16)[..., 0] > 0
    low = cells.view(np.complex128)[..., 0]  # The classes are its parts, so one sum serves both.
    low.cumsum(axis=2, out=low)
    low_weight = low.real + low.imag

    # A cut follows an occupied bin and leaves enough weight on each side.
    side = np.minimum(np.maximum(0.1 * weight / 2, _LEAST_SIDE), _MOST_ASKED_OF_A_SIDE) - TOLERANCE
    admissible = occupied & (low_weight >= side[..., np.newaxis])
    admissible &= low_weight <= (weight - side)[..., np.newaxis]
    places = admissible.ravel().nonzero()[0]
    if not places.size:
        return {}
    ends = places.searchsorted(np.arange(0, low.size + 1, low.shape[2]))
    counts = (ends[1:] - ends[:-1]).reshape(low.shape[:2])
    places, gains = _best_gains(totals, low, _contenders(totals, low, places, counts))
    gain = gains - np.log2(np.maximum(counts, 1)) / weight
    features = _best_features(gain, weight, low_weight.take(places))
    cuts = {}
    for n, (node, feature) in enumerate(zip(histograms, features, strict=True)):
        if gain.item(n, feature) > TOLERANCE:
            last_low = places.item(n, feature) % low.shape[2]
            threshold = _threshold(cases.values[feature], occupied[n, feature], last_low)
            cuts[node] = Cut(feature, threshold, gain.item(n, feature))
    return cuts


def _near_best(scores: NDArray[np.floating], counts: Ints, slack: float) -> Bools:
    """Which scores are that near the highest of their run. `counts` are the runs' lengths."""
    counts = counts[counts > 0]
    highest = np.maximum.reduceat(scores, counts.cumsum() - counts)
    return np.asarray(scores >= (highest - slack).repeat(counts))


def _contenders(totals: _Classes, low: _Classes, places: Ints, counts: Ints) -> Ints:
    """The few places that could be their feature's best, found in single precision."""
    weight = totals.real + totals.imag
    nodes = np.array([totals.real / weight, totals.imag / weight, 1 / weight], np.float32)
    sent, parts = low.take(places), np.empty((2, 3, len(places)), np.float32)
    parts[1] = nodes.repeat(counts.sum(axis=1), axis=1)
    parts[0, 0], parts[0, 1] = sent.real, sent.imag
    parts[0, :2] *= parts[1, 2]
    parts[1, :2] -= parts[0, :2]
    np.add(parts[:, 0], parts[:, 1], out=parts[:, 2])
    parts += np.float32(2e-7)  # More than rounding can have taken from an empty part.
    parts *= np.log(parts)
    sums = parts[0] + parts[1]
    return places.compress(_near_best(sums[0] + sums[1] - sums[2], counts, _ROUGH_SLACK))


def _best_gains(totals: _Classes, low: _Classes, places: Ints) -> tuple[Ints, Floats]:
    """For each node and feature, the first place of its greatest gain, and that in bits a case."""
    sent, whole = low.take(places), totals.take(places // low[0].size)
    sides = np.array([whole, sent, whole - sent])
    before, lows, highs = _information(sides.real, sides.imag)
    gains = (before - lows - highs) / (whole.real + whole.imag)
    runs = places // low.shape[2]
    best = _near_best(gains, np.bincount(runs), TOLERANCE).nonzero()[0]
    best = best[np.append(True, runs[best[1:]] != runs[best[:-1]])]
    best_places, best_gains = np.zeros(low.shape[:2], np.int64), np.zeros(low.shape[:2])
    best_places.put(runs[best], places[best])
    best_gains.put(runs[best], gains[best])
    return best_places, best_gains


def _best_features(gain: Floats, weight: Floats, sent_low: Floats) -> list[int]:
    """For each row, the best gain ratio among the features of at least average gain."""
    useful = gain > TOLERANCE
    mean = (gain * useful).sum(axis=1) / np.maximum(useful.sum(axis=1), 1)
    rivals = useful & (gain >= mean[:, np.newaxis] - _AVERAGE_GAIN_SLACK)
    information = _information(sent_low, weight - sent_low)
    ratios = np.divide(gain * weight, information, out=np.full_like(gain, -1), where=rivals)
    return list(_first_best(ratios).tolist())


def _threshold(values: Ints, occupied: Bools, last_low: int) -> int:
    """The largest value of the whole training set not above the midpoint of the gap."""
    if occupied.item(last_low + 1):
        return values.item(last_low)
    first_high = last_low + 1 + occupied[last_low + 1 :].argmax()
    midpoint = (values[last_low] + values[first_high]) // 2
    return int(values[values.searchsorted(midpoint, side="right") - 1])


def _information(first: Floats, second: Floats) -> Floats:
    """The bits needed to say of every case which of two parts it is in."""
    return _x_log_x(first + second) - _x_log_x(first) - _x_log_x(second)


def _x_log_x(x: Floats) -> Floats:
    logarithm: Floats = np.log2(np.maximum(x, 1e-300))
    return x * logarithm


def _first_best(scores: Floats) -> np.ndarray:
    """Along the last axis, the place of the first score that ties with the highest."""
    return np.asarray((scores >= scores.max(axis=-1, keepdims=True) - TOLERANCE).argmax(axis=-1))
