"""C4.5's pessimistic pruning at 25% confidence, with subtree raising."""

import math
from collections.abc import Iterator
from statistics import NormalDist

from voxchip.trainer.arrays import Ints
from voxchip.trainer.training.trees.cases import Cases
from voxchip.trainer.training.trees.nodes import TOLERANCE, Node

_CONFIDENCE = 0.25
_Z = NormalDist().inv_cdf(1 - _CONFIDENCE)
_SLACK = 0.1 + TOLERANCE  # in favour of the smaller tree


def added_errors(weight: float, errors: float) -> float:
    """How far the upper confidence limit on a leaf's errors lies above those seen."""
    if errors < 1:
        # The normal approximation fails here: go from the exact limit at none to that at one.
        at_none = weight * (1 - math.pow(_CONFIDENCE, 1 / weight))
        return at_none + errors * (added_errors(weight, 1) - at_none)
    if errors + 0.5 >= weight:
        return max(weight - errors, 0)
    seen = errors + 0.5  # Wilson's interval, corrected for continuity
    spread = _Z * math.sqrt(seen * (1 - seen / weight) + _Z**2 / 4)
    return weight * (seen + _Z**2 / 2 + spread) / (weight + _Z**2) - errors


def prune(root: Node, cases: Cases) -> None:
    """From the bottom up, put a leaf or its heavier branch in place of a subtree no better."""
    estimates: dict[Node, float] = {}
    pending = list(root.walk())
    while pending:
        node = pending.pop()
        estimates[node] = as_leaf = _estimate(node.negative, node.positive)
        if not node.split:
            continue
        low, high = node.split.low, node.split.high
        heavier, lighter = (low, high) if low.weight > high.weight + TOLERANCE else (high, low)
        as_subtree = estimates[low] + estimates[high]
        as_branch = estimates[heavier]
        for added in _added_estimates(heavier, lighter.rows, cases, estimates):
            as_branch += added
            if as_branch > as_subtree + _SLACK:  # It can only rise, and already loses.
                break
        if as_leaf <= min(as_subtree, as_branch) + _SLACK:
            node.split = None
        elif as_branch <= as_subtree + _SLACK:
            pending += _raise(heavier, node, cases, estimates)
        else:
            estimates[node] = as_subtree


def _estimate(negative: float, positive: float) -> float:
    """The errors to expect of a leaf with these class weights."""
    errors = min(negative, positive)
    return errors + added_errors(negative + positive, errors)


def _added_estimates(
    branch: Node, more: Ints, cases: Cases, estimates: dict[Node, float]
) -> Iterator[float]:
    """What each leaf of `branch` would add to the errors to expect, if it also took `more`.

    Those that take most come first.
    """
    pending = [(branch, more)]
    while pending:
        node, rows = pending.pop()
        if split := node.split:
            low, high = cases.divide(rows, split.feature, split.threshold)
            fewer, most = (split.low, low), (split.high, high)
            if len(low) > len(high):
                fewer, most = most, fewer
            pending += [fewer, most] if len(fewer[1]) else [most]
        else:
            negative, positive = cases.weigh(rows)
            yield _estimate(node.negative + negative, node.positive + positive) - estimates[node]


def _raise(branch: Node, parent: Node, cases: Cases, estimates: dict[Node, float]) -> list[Node]:
    """Rebuild `parent` in the shape of `branch`, keeping all of its cases.

    Returns the nodes that gained cases, parents first. The rest are pruned already.
    """
    pending, changed = [(branch, parent)], []
    while pending:
        pattern, node = pending.pop()
        node.split = split = pattern.split
        if len(node.rows) == len(pattern.rows):
            estimates[node] = estimates[pattern]
            continue
        changed.append(node)
        if split:
            node.split = cases.split(node, split.feature, split.threshold)
            pending += [(split.low, node.split.low), (split.high, node.split.high)]
    return changed
