"""AdaBoost over pruned C4.5 trees, after Foo and Lim's Equations 4 to 10."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from voxchip.trainer.arrays import Bools, Floats, Frames
from voxchip.trainer.engines.ensemble import Ensemble, Tree
from voxchip.trainer.training.trees.cases import Cases
from voxchip.trainer.training.trees.flattening import flatten
from voxchip.trainer.training.trees.growing import grow
from voxchip.trainer.training.trees.pruning import prune

_ONE_Q8 = 256


@dataclass(frozen=True)
class Round:
    """A tree, its say in the vote, and the share of the round's weight that it misclassified."""

    tree: Tree
    alpha_q8: int
    error: float


def boost(
    frames: Frames, labels: Bools, weights: Floats | None = None, max_leaves: int | None = None
) -> Iterator[Round]:
    """Yield rounds, at least one, for as long as a tree does better than chance.

    `weights`, on any scale, replace the paper's equal start. Alpha is ln((1 - error) / error), so
    an ensemble's margin estimates log odds in nats; to boost onward from other log odds s, weigh
    positives by exp(-s / 2) and negatives by exp(s / 2). Cases are reweighted by the rounded
    alpha, which is the one that a device uses.

    The paper leaves two cases open. A tree without error is the last, and its alpha is finite
    because an error counts as at least half an average case. If even the first tree is no better
    than chance, the only round is a leaf that rejects every frame, with the least alpha.
    """
    weights = np.ones(len(labels)) if weights is None else weights
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("boosting needs finite, non-negative weights, not all of them zero")
    rounds = _rounds(Cases.of(frames, labels), weights, max_leaves)
    yield next(rounds, Round(Tree.leaf(False), 1, float(np.average(labels, weights=weights))))
    yield from rounds


def balanced_weights(labels: Bools) -> Floats:
    """Weights that give each class the same total."""
    return 1.0 / np.bincount(labels)[labels.astype(np.intp)]


def ensemble_of(rounds: Iterable[Round]) -> Ensemble:
    """The ensemble that these rounds make."""
    taken = list(rounds)
    return Ensemble(tuple(each.tree for each in taken), tuple(each.alpha_q8 for each in taken))


def _rounds(cases: Cases, weights: Floats, max_leaves: int | None) -> Iterator[Round]:
    while True:
        cases = replace(cases, weights=weights / weights.mean())  # C4.5 counts weights as cases
        root = grow(cases, max_leaves)
        prune(root, cases)
        tree = flatten(root)
        wrong = cases.labels.copy()
        for leaf in (node for node in root.walk() if node.vote and not node.split):
            wrong[leaf.rows] ^= True
        error = float(np.average(wrong, weights=cases.weights))
        odds = (1 - error) / max(error, 0.5 / len(wrong))
        alpha_q8 = round(_ONE_Q8 * math.log(odds))
        if alpha_q8 < 1:
            return
        yield Round(tree, alpha_q8, error)
        if not error:
            return
        weights = np.where(wrong, cases.weights, cases.weights * math.exp(-alpha_q8 / _ONE_Q8))
