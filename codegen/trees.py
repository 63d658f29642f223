"""A tree as the table of `vox_decision`s that the C walks, or as a condition in C.

vox_model.h describes the first, and vox_coded_trees.h the second.
"""

import re
from collections import Counter
from typing import NamedTuple

from voxchip.trainer.engines.ensemble import Decision, Ensemble, Tree

_LEAF_EXITS = (-256, 0)
"""For a vote against and one in favour, whatever the input."""

_LONGEST_SKIP = 2**15 - 1
_NEVER, _ALWAYS = "0", "1"


class Row(NamedTuple):
    limit: int
    input: int
    exit: int


class _Child(NamedTuple):
    """A decision or a leaf, which a frame reaches if that input is under the limit."""

    input: int
    limit: int
    position: int | None
    vote: int


def lay_out(tree: Tree) -> list[Row]:
    """Each decision is followed by its child with more decisions, which frames reach more often."""
    children: dict[int, tuple[_Child, _Child]] = {}
    sizes: dict[int | None, int] = {None: 0}
    for position, decision in reversed([*enumerate(tree.decisions)]):
        low, high = _children(decision, position)
        if decision.threshold < 127:
            children[position] = low, high
        else:  # No frame goes high, and no byte holds the limit that would say so.
            children[position] = (low, low) if low.position is None else children[low.position]
        sizes[position] = 1 + sum(sizes[child.position] for child in children[position])

    rows, pending = [], [0]
    while pending:
        far, near = sorted(children[pending.pop()], key=lambda child: sizes[child.position])
        if far.position is not None and sizes[near.position] > _LONGEST_SKIP:
            far, near = near, far
        if near.position is None:
            rows.append(_last_row(far, near))
        elif far.position is None:
            rows.append(Row(near.limit, near.input, _LEAF_EXITS[far.vote]))
            pending += [near.position]
        else:
            rows.append(Row(near.limit, near.input, sizes[near.position]))
            pending += [far.position, near.position]
    return rows


def _children(decision: Decision, position: int) -> tuple[_Child, _Child]:
    feature, threshold, low, high = decision

    def child(input: int, limit: int, index: int) -> _Child:
        return _Child(input, limit, position + index - 1 if index > 1 else None, index)

    return child(2 * feature, threshold + 129, low), child(2 * feature + 1, 127 - threshold, high)


def _last_row(first: _Child, second: _Child) -> Row:
    if first.vote == second.vote:
        return Row(0, first.input, _LEAF_EXITS[first.vote])
    against = second if first.vote else first
    return Row(0, against.input, -against.limit)


class Coded(NamedTuple):
    """An ensemble as conditions in C. In them, x12 is the distance of feature 12 from -128."""

    features: list[int]
    alphas_q8: dict[str, int]
    """Of the trees that vote in favour on each condition."""


def as_code(ensemble: Ensemble) -> Coded:
    alphas_q8: Counter[str] = Counter()
    for tree, alpha_q8 in zip(ensemble.trees, ensemble.alphas_q8, strict=True):
        alphas_q8[_condition(tree, 0)] += alpha_q8
    del alphas_q8[_NEVER]
    features = {int(each) for each in re.findall(r"&x(\d+)", " ".join(alphas_q8))}
    return Coded(sorted(features), alphas_q8)


def _condition(tree: Tree, position: int) -> str:
    feature, threshold, *indices = tree.decisions[position]
    low, high = (_condition(tree, position + n - 1) if n > 1 else str(n) for n in indices)
    above = f"vox_above(&x{feature}, {threshold + 128})"
    if low == high or threshold == 127:
        return low
    if {low, high} == {_NEVER, _ALWAYS}:
        return above if high == _ALWAYS else f"!{above}"
    shorter = {
        (_NEVER, high): f"({above} && {high})",
        (_ALWAYS, high): f"(!{above} || {high})",
        (low, _NEVER): f"(!{above} && {low})",
        (low, _ALWAYS): f"({above} || {low})",
    }
    return shorter.get((low, high), f"({above} ? {high} : {low})")
