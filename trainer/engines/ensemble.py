"""Decision trees and their boosted ensembles."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple, Self

import numpy as np

from voxchip.trainer.arrays import Bools, Frames, Ints
from voxchip.trainer.part import Part

MAX_DECISIONS = 65535
"""The most in one tree. A device skips at most half of them at once, so 16 bits hold a skip."""

MAX_TREES = 65535
MAX_ALPHA_Q8 = 32767
"""With at most MAX_TREES, a weighted sum of votes stays inside an int32."""

ENTRY_BYTES = 4
"""Of a `vox_tree`, and of a `vox_decision`."""

_MOST_COMPARISONS, _LEAST_FRAMES = 1 << 20, 32
"""At once: enough to amortise NumPy's calls, and still in the cache."""


class Decision(NamedTuple):
    """Takes `low` when a frame's `feature` is at most `threshold`, and `high` otherwise.

    An index of 0 or 1 is the tree's vote. Any other steps `index - 1` decisions forward, so leaves
    take no room and every walk ends.
    """

    feature: int
    threshold: int
    low: int
    high: int


class Tree(Part, frozen=True):
    """A two-class tree, whose root is its first decision."""

    decisions: tuple[Decision, ...]

    def __post_init__(self) -> None:
        count = len(self.decisions)
        if not 1 <= count <= MAX_DECISIONS:
            raise ValueError(f"a tree holds 1 to {MAX_DECISIONS} decisions, not {count}")
        reached = []
        for position, (feature, threshold, low, high) in enumerate(self.decisions):
            if not 0 <= feature <= 255:
                raise ValueError(f"a tree's feature must be 0 to 255, not {feature}")
            if not -128 <= threshold <= 127:
                raise ValueError(f"a tree's threshold must be -128 to 127, not {threshold}")
            if min(low, high) < 0:
                raise ValueError("a tree's indices must not be negative")
            reached += [position + index - 1 for index in (low, high) if index > 1]
        if sorted(reached) != list(range(1, count)):
            raise ValueError("a tree's steps must lead to each of its later decisions once")

    @classmethod
    def leaf(cls, vote: bool) -> Self:
        """The tree that always gives `vote`: one decision with two equal answers."""
        return cls((Decision(0, 0, int(vote), int(vote)),))

    @cached_property
    def features(self) -> frozenset[int]:
        """The columns that a walk may read, for the model to check against those it computes."""
        return frozenset(decision.feature for decision in self.decisions)

    def votes(self, frames: Frames) -> Bools:
        """The vote on each frame."""
        return np.hstack([*_Circuit([self]).votes(frames)]).ravel()


class _Circuit:
    """Trees as logic on rows of bits, with a bit for each frame.

    Every decision is made for every frame. That is quicker than to walk, for it needs no indices.
    The first two rows are the votes against and in favour. The decisions follow, from the leaves
    upward, so those of one height can choose between their children together.
    """

    def __init__(self, trees: Sequence[Tree]) -> None:
        numbers = chain.from_iterable(each for tree in trees for each in tree.decisions)
        table = np.fromiter(numbers, np.intp).reshape(-1, len(Decision._fields))
        steps, positions = table[:, 2:], np.arange(len(table))
        children = np.where(steps > 1, positions[:, np.newaxis] + steps + 1, steps)
        heights = [0] * (2 + len(table))
        for row, (low, high) in reversed([*enumerate(children.tolist(), 2)]):
            heights[row] = 1 + max(heights[low], heights[high])
        order = np.argsort(heights, kind="stable")
        rows, decisions = np.argsort(order), order[2:] - 2
        self._features = table[decisions, 0]
        self._thresholds = table[decisions, 1:2].astype(np.int8)
        self._roots = rows[np.cumsum([2] + [len(tree.decisions) for tree in trees[:-1]])]
        ends = np.bincount(heights).cumsum().tolist()
        lows, highs = rows[children[decisions].T]
        self._levels = [
            (start, end, lows[start - 2 : end - 2], highs[start - 2 : end - 2])
            for start, end in pairwise(ends)
        ]

    def votes(self, frames: Frames) -> Iterator[Bools]:
        """For each block of frames, a row for each tree."""
        step = max(_MOST_COMPARISONS // len(self._features), _LEAST_FRAMES)
        return map(self._block_votes, np.split(frames, range(step, len(frames), step)))

    def _block_votes(self, frames: Frames) -> Bools:
        goes_high = np.ascontiguousarray(frames.T).take(self._features, axis=0) > self._thresholds
        votes = np.empty((2 + len(goes_high), (len(frames) + 7) // 8), np.uint8)
        votes[0], votes[1], votes[2:] = 0, 255, np.packbits(goes_high, axis=1)
        for start, end, lows, highs in self._levels:
            level, low = votes[start:end], votes.take(lows, axis=0)
            level &= low ^ votes.take(highs, axis=0)
            level ^= low
        return np.unpackbits(votes[self._roots], axis=1, count=len(frames)).view(np.bool_)


class Ensemble(Part, frozen=True):
    """Trees that vote, each with a weight."""

    trees: tuple[Tree, ...]
    alphas_q8: tuple[int, ...]

    def __post_init__(self) -> None:
        if not 1 <= len(self.trees) <= MAX_TREES:
            raise ValueError(f"an ensemble holds 1 to {MAX_TREES} trees, not {len(self.trees)}")
        if len(self.alphas_q8) != len(self.trees):
            raise ValueError("an ensemble needs one alpha for each tree")
        if not all(1 <= alpha_q8 <= MAX_ALPHA_Q8 for alpha_q8 in self.alphas_q8):
            raise ValueError(f"an ensemble's alphas must be 1 to {MAX_ALPHA_Q8}")

    @property
    def features(self) -> frozenset[int]:
        """The columns that any of the trees may read."""
        return frozenset().union(*(tree.features for tree in self.trees))

    @property
    def suits_code(self) -> bool:
        """Whether as Thumb code it keeps its features in registers, in about its tables' flash."""
        largest = max(len(tree.decisions) for tree in self.trees)
        return len(self.features) <= 7 and len(self.trees) <= 16 and largest <= 7

    def margins_q8(self, frames: Frames) -> Ints:
        """For each frame, the alphas of the trees that vote for it, less those of the rest."""
        return self._forest.margins_q8(frames).ravel()

    @cached_property
    def _forest(self) -> "Forest":
        return Forest([self])

    def votes(self, frames: Frames) -> Bools:
        """Foo and Lim's Equation 11: accept a frame that wins at least half of the weight."""
        return self.margins_q8(frames) >= 0


class Forest:
    """Several ensembles. Small ones are quicker together than one by one."""

    def __init__(self, ensembles: Sequence[Ensemble]) -> None:
        self._circuit = _Circuit([tree for each in ensembles for tree in each.trees])
        self._alphas_q8 = np.hstack([each.alphas_q8 for each in ensembles], dtype=np.int32)
        self._starts = np.cumsum([0] + [len(each.trees) for each in ensembles[:-1]])
        self._weights_q8 = np.array([sum(each.alphas_q8) for each in ensembles])

    def margins_q8(self, frames: Frames) -> Ints:
        """A row for each frame, with each ensemble's margin."""
        in_favour_q8 = [
            np.add.reduceat(votes * self._alphas_q8[:, np.newaxis], self._starts, dtype=np.int32)
            for votes in self._circuit.votes(frames)
        ]
        return np.asarray(2 * np.hstack(in_favour_q8, dtype=np.int64).T - self._weights_q8)


def table_bytes(ensembles: Iterable[Ensemble]) -> int:
    """The flash that a model's `vox_decision` and `vox_tree` tables take."""
    return sum(tree_bytes(len(tree.decisions)) for each in ensembles for tree in each.trees)


def tree_bytes(decisions: int) -> int:
    return ENTRY_BYTES * (1 + decisions)
