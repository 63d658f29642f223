import numpy as np
import pytest

from tree_shapes import DEPTH, chain, even_tree
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.training.trees.flattening import flatten


@pytest.mark.parametrize("decisions", [0, 1, 127, 128, 255, 256, 32768, 65535])
def test_every_leaf_keeps_its_vote(decisions):
    root, frames, votes = even_tree(decisions)
    tree = flatten(root)
    assert len(tree.decisions) == max(decisions, 1)
    table, at = np.array(tree.decisions), np.zeros(len(frames), int)
    for _ in range(DEPTH):
        feature, threshold, low, high = table[at].T
        index = np.where(frames[np.arange(len(frames)), feature] > threshold, high, low)
        at += np.maximum(index - 1, 0)
    assert np.array_equal(index, votes)
    some = slice(None, None, 1 + decisions // 300)
    assert np.array_equal(tree.votes(frames[some]), votes[some])


def test_a_deep_and_lopsided_tree_keeps_its_votes():
    tree = flatten(chain(5000))
    assert tree.votes(np.array([[0], [1]], dtype=np.int8)).tolist() == [True, False]


def test_a_tree_too_large_for_a_table_is_refused():
    with pytest.raises(VoxchipError, match="65536 decisions, and a table holds 65535"):
        flatten(chain(65536))
