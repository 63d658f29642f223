"""Growing a C4.5 tree, best leaf first."""

import heapq
import itertools
import math

import numpy as np

from voxchip.trainer.arrays import Floats
from voxchip.trainer.training.trees.cases import LARGE, Cases
from voxchip.trainer.training.trees.cuts import Cut, best_cuts, is_worth_cutting
from voxchip.trainer.training.trees.nodes import Node, Split

_COLLAPSE_SLACK = 0.001
_BATCH = 8  # Of splits: the histograms of more would leave the cache.


def grow(cases: Cases, max_leaves: int | None = None) -> Node:
    """The unpruned tree for `cases`.

    The leaf whose cut saves the most bits is always split next. A limit on the leaves so keeps the
    best of the tree and never pays for the rest; without one, the order changes nothing.
    """
    root = cases.leaf(np.flatnonzero(cases.weights))
    most_splits = (max_leaves or len(root.rows)) - 1
    planner = _Planner(cases, root)
    waiting: list[tuple[float, int, Node]] = []
    arrival = itertools.count()
    fresh, least_bits = [root], math.inf
    for count in range(1, most_splits + 1):
        for node in fresh:
            if node in planner.cuts:
                heapq.heappush(waiting, (-planner.bits(node), next(arrival), node))
        if not waiting:
            break
        *_, node = heapq.heappop(waiting)
        least_bits = min(least_bits, planner.bits(node))
        # The nth split saves about 1/n of what the first does, which foretells the last.
        node.split = planner.split(node, least_bits * count / most_splits)
        fresh = [node.split.low, node.split.high]
    _collapse(root)
    return root


class _Planner:
    """Finds splits and their children's cuts, in batches and so ahead of need."""

    def __init__(self, cases: Cases, root: Node) -> None:
        self.cuts: dict[Node, Cut] = {}
        self._cases = cases
        self._splits: dict[Node, Split] = {}
        self._unsplit: list[tuple[float, int, Node]] = []
        self._histograms: dict[Node, Floats] = {}  # Of the large nodes that are not yet split.
        self._least_weight = float(cases.weights[root.rows].min())
        self._may_subtract = self._least_weight > 1e-12 * root.weight  # Far above any rounding.
        self._cut({root: cases.histogram(root.rows)} if is_worth_cutting(root) else {})

    def bits(self, node: Node) -> float:
        """What its cut saves."""
        return self.cuts[node].gain * node.weight

    def split(self, node: Node, likely_bits: float) -> Split:
        """Those that save so many bits will probably be asked for too."""
        if node not in self._splits:
            histograms, full = self._divide(node), len(self._splits) + _BATCH - 1
            while self._unsplit and len(self._splits) < full and -self._unsplit[0][0] > likely_bits:
                if (other := heapq.heappop(self._unsplit)[2]) not in self._splits:
                    histograms |= self._divide(other)
            self._cut(histograms)
        return self._splits[node]

    def _divide(self, node: Node) -> dict[Node, Floats]:
        """Returns the histograms of the children that are worth cutting."""
        cases, cut = self._cases, self.cuts[node]
        split = self._splits[node] = cases.split(node, cut.feature, cut.threshold)
        smaller, larger = sorted((split.low, split.high), key=lambda child: len(child.rows))
        whole = self._histograms.pop(node, None)
        if whole is None or len(larger.rows) < LARGE or not is_worth_cutting(larger):
            return {n: cases.histogram(n.rows) for n in (smaller, larger) if is_worth_cutting(n)}
        part = cases.histogram(smaller.rows)
        whole -= part
        whole *= whole > self._least_weight / 2  # Rounding must not leave an empty bin occupied.
        return {smaller: part, larger: whole} if is_worth_cutting(smaller) else {larger: whole}

    def _cut(self, histograms: dict[Node, Floats]) -> None:
        for node, cut in best_cuts(histograms, self._cases).items():
            self.cuts[node] = cut
            heapq.heappush(self._unsplit, (-self.bits(node), len(self.cuts), node))
            if self._may_subtract and len(node.rows) > LARGE:
                self._histograms[node] = histograms[node]


def _collapse(root: Node) -> None:
    """Undo each split whose branches, taken together, fit the training cases no better."""
    errors: dict[Node, float] = {}
    for node in reversed(list(root.walk())):
        errors[node] = (
            errors[node.split.low] + errors[node.split.high] if node.split else node.errors
        )
        if errors[node] >= node.errors - _COLLAPSE_SLACK:
            node.split = None
