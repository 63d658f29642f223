"""A tree under construction. Nothing here recurses, because C4.5 can grow very deep trees."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from voxchip.trainer.arrays import Ints

TOLERANCE = 1e-6
"""Weights and gains this close are equal, so that rounding decides no tie."""


@dataclass(frozen=True, slots=True)
class Split:
    """Cases whose `feature` is at most `threshold` go to `low`."""

    feature: int
    threshold: int
    low: "Node"
    high: "Node"


@dataclass(eq=False, slots=True)
class Node:
    """The training cases that reach a place in the tree, and the weight of each class there."""

    rows: Ints
    negative: float
    positive: float
    split: Split | None = None
    weight: float = field(init=False)
    errors: float = field(init=False)
    """The weight that this node would misclassify as a leaf."""

    def __post_init__(self) -> None:
        self.weight, self.errors = self.negative + self.positive, min(self.negative, self.positive)

    @property
    def vote(self) -> bool:
        """The heavier class. A tie rejects."""
        return self.positive > self.negative + TOLERANCE

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, parents first and low before high."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.split:
                pending += [node.split.high, node.split.low]
