import numpy as np
import pytest

from voxchip.trainer.training.trees.cases import Cases
from voxchip.trainer.training.trees.pruning import added_errors, prune


def two_level_tree(kinds):
    """Splits on feature 0, then on 1 at the low side. A kind is two features, a label, a count."""
    table = np.array(kinds)
    table = table[:, :3].repeat(table[:, 3], axis=0)
    cases = Cases.of(table[:, :2], table[:, 2] == 1)
    root = cases.leaf(np.arange(len(table)))
    root.split = cases.split(root, 0, 0)
    root.split.low.split = cases.split(root.split.low, 1, 0)
    prune(root, cases)
    return [
        node.split.feature if node.split else (node.negative, node.positive) for node in root.walk()
    ]


@pytest.mark.parametrize(
    ("weight", "errors", "added"), [(6, 0, 1.23780), (16, 1, 1.47571), (100, 10, 2.74961)]
)
def test_added_errors_are_those_of_j48(weight, errors, added):
    assert added_errors(weight, errors) == pytest.approx(added, abs=5e-6)


def test_part_of_an_error_is_interpolated():
    assert added_errors(16, 0.25) == pytest.approx(0.75 * 16 * (1 - 0.25 ** (1 / 16)) + 1.47571 / 4)


@pytest.mark.parametrize("weight", [1, 1.4, 2])
def test_a_light_leaf_cannot_err_by_more_than_its_weight(weight):
    assert 0 <= added_errors(weight, weight / 2) <= weight / 2


def test_splits_that_earn_their_place_stay():
    kinds = [(0, 0, 0, 30), (0, 1, 1, 30), (1, 0, 1, 30)]
    assert two_level_tree(kinds) == [0, 1, (30, 0), (0, 30), (0, 30)]


def test_a_subtree_that_fits_noise_becomes_a_leaf():
    kinds = [(0, 0, 0, 12), (0, 0, 1, 9), (0, 1, 0, 4), (0, 1, 1, 5), (1, 0, 1, 30)]
    assert two_level_tree(kinds) == [0, (16, 14), (0, 30)]


def test_a_branch_that_serves_all_the_cases_is_raised():
    kinds = [(0, 0, 0, 30), (0, 1, 1, 30), (1, 1, 1, 3)]
    assert two_level_tree(kinds) == [1, (30, 0), (0, 33)]
