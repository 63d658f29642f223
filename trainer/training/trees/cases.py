"""Weighted training cases, binned once so that no node and no round of boosting sorts them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from voxchip.trainer.arrays import Bools, Floats, Ints
from voxchip.trainer.training.trees.nodes import Node, Split

LARGE = 300
"""From so many cases, a node's weights are found sooner as its parent's less its sibling's."""


@dataclass(frozen=True, eq=False)
class Cases:
    """A training set. A weight counts as that many copies of its case."""

    labels: Bools
    weights: Floats
    columns: NDArray[np.integer]
    """A row for each feature."""
    values: tuple[Ints, ...]
    """Each feature's distinct values in rising order: its bins."""
    cells: NDArray[np.integer]
    """For each case and feature, its place in a flattened histogram."""
    shape: tuple[int, int, int]
    """Of a histogram: features, bins, classes."""

    @classmethod
    def of(cls, features: NDArray[np.integer], labels: Bools) -> Self:
        """Bin `features`, which has a row for each case, and give every case a weight of 1."""
        columns = np.ascontiguousarray(features.T)
        values = tuple(np.unique(column).astype(np.int64) for column in columns)
        bins = np.column_stack([*map(_bins, values, columns)])
        shape = (len(columns), max(map(len, values)), 2)
        cells = np.ravel_multi_index((np.arange(len(columns)), bins, labels[:, np.newaxis]), shape)
        narrow_cells = cells.astype(np.min_scalar_type(cells.max()))
        return cls(labels, np.ones(len(labels)), columns, values, narrow_cells, shape)

    def histogram(self, rows: Ints) -> Floats:
        """The weight of `rows` by feature, bin and class, flattened."""
        weights = self.weights.take(rows).repeat(self.shape[0])
        totals = np.bincount(self.cells.take(rows, axis=0).ravel(), weights, math.prod(self.shape))
        return np.asarray(totals, np.float64)

    def weigh(self, rows: Ints) -> list[float]:
        """The weight of each class among `rows`."""
        totals = np.bincount(self.labels.take(rows), self.weights.take(rows), 2)
        return list(totals.tolist())

    def leaf(self, rows: Ints) -> Node:
        """The leaf that holds `rows`."""
        negative, positive = self.weigh(rows)
        return Node(rows, negative, positive)

    def divide(self, rows: Ints, feature: int, threshold: int) -> tuple[Ints, Ints]:
        """Those of `rows` that go low, and those that go high."""
        is_low = self.columns[feature].take(rows) <= threshold
        return rows[is_low], rows[~is_low]

    def split(self, node: Node, feature: int, threshold: int) -> Split:
        """Divide its cases between two new leaves."""
        low, high = self.divide(node.rows, feature, threshold)
        smaller, larger = self.leaf(min(low, high, key=len)), max(high, low, key=len)
        if len(larger) < LARGE:
            rest = self.leaf(larger)
        else:
            rest = Node(larger, node.negative - smaller.negative, node.positive - smaller.positive)
        return Split(feature, threshold, *((rest, smaller) if larger is low else (smaller, rest)))


def _bins(values: Ints, column: NDArray[np.integer]) -> Ints:
    """The place of each of a column's values among the distinct ones."""
    places = np.zeros(values[-1] - values[0] + 1, np.int64)
    places[values - values[0]] = np.arange(len(values))
    return np.asarray(places.take(column - values[0]))
