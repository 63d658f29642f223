"""Exported trees against the Python reference, with ensembles built around a clip's features."""

import numpy as np
import pytest
from msgspec.structs import replace

from stored import LATEST
from voxchip.codegen.sources import Sources
from voxchip.tools.checking import check_device
from voxchip.tools.targets import HOST, TARGETS, exported, link, start
from voxchip.trainer import load
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.engines.ensemble import Decision, Ensemble, Tree, table_bytes
from voxchip.trainer.engines.trees import TreesScorer
from voxchip.trainer.model.capture import features_of
from voxchip.trainer.training.flash import runtime_bytes, trees_bytes
from voxchip.trainer.training.trees.flattening import flatten
from voxchip.trainer.training.trees.nodes import Node, Split

YES, NO = Tree.leaf(True), Tree.leaf(False)


@pytest.fixture(scope="module")
def clip(test_voices):
    samples, rate = test_voices["voice-01"][0]
    return samples[: 3 * rate // 2], rate


@pytest.fixture(scope="module")
def frames(trained, clip):
    return features_of(trained("trees").front_end, Audio.of(*clip))


@pytest.fixture(scope="module")
def model_of(trained):
    """A model of four ensembles, with limits that leave the verdict to the scores."""
    model = trained("trees")
    rows = (1,) * len(model.rule.lengths)
    level = replace(model.rule.levels[0], verify=rows, identify=(rows,))
    gate = replace(model.rule.gate, least=(rows,) * len(model.rule.gate.least))
    rule = replace(model.rule, gate=gate, levels=(level,) * 3)
    return lambda ensembles: replace(model, scorer=TreesScorer(tuple(ensembles)), rule=rule)


def tree_through(frames, decisions):
    """An even tree, whose thresholds are one below, on or one above a frame that reaches them."""
    random = np.random.default_rng(decisions)
    leaves = [Node(None, 1.0, 0.0), Node(None, 0.0, 1.0)]

    def build(count, rows, vote):
        if not count:
            return leaves[vote]
        feature, threshold = count % frames.shape[1], 0
        if rows:
            middle = sorted(row[feature] for row in rows)[len(rows) // 2]
            threshold = int(np.clip(middle + random.integers(-1, 2), -128, 127))
        low = build(count // 2, [row for row in rows if row[feature] <= threshold], 0)
        high = build((count - 1) // 2, [row for row in rows if row[feature] > threshold], 1)
        return Node(None, 1.0, 1.0, Split(feature, threshold, low, high))

    return flatten(build(decisions, frames.tolist(), 0))


def assert_same(model, clip, target):
    sources = Sources.of(model)
    device = start(sources, target)
    result = check_device(sources, device, [clip])
    assert result.frames > 30
    assert result.details == ()


@pytest.mark.parametrize("target", TARGETS)
def test_features_beside_thresholds_tied_votes_and_tied_scores(model_of, frames, clip, target):
    value = int(np.sort(frames[:, 0])[len(frames) // 2])
    assert {value, value + 1} <= set(frames[:, 0].tolist())
    below, on, above = (Tree((Decision(0, value + step, 1, 0),)) for step in (-1, 0, 1))
    model = model_of(
        [
            Ensemble((below, YES, NO), (1, 100, 100)),
            Ensemble((above, NO), (100, 100)),  # Wins a frame only by a tied vote.
            Ensemble((above,), (1,)),
            Ensemble((on, NO), (101, 100)),
        ]
    )
    shares = [4096 * np.sum(frames[:, 0] <= value + step) // len(frames) for step in (-1, 1, 1, 0)]
    verdict = model.identify(*clip)
    assert list(verdict.scores.values()) == shares
    assert shares[0] < shares[3] < shares[1]
    assert verdict.speaker == model.speakers[1]
    assert [model.verify(n, *clip).accepted for n in model.speakers] == [False, True, True, False]
    assert_same(model, clip, target)


def test_small_trees_of_every_shape_as_code(clip):
    model = load(LATEST / "hybrid.vox")
    heard = features_of(model.front_end, Audio.of(*clip))
    first, second = model.scorer.masks[0][:2]
    stump = Decision(second, int(np.median(heard[:, second])), 0, 1)
    opposite = stump._replace(low=1, high=0)
    shapes = [(0, 1), (1, 0), (1, 1), (2, 0, stump), (2, 1, stump), (0, 2, stump), (1, 2, stump)]
    middle = int(np.sort(heard[:, first])[len(heard) // 2])
    trees = [
        Tree((Decision(first, threshold, low, high), *rest))
        for threshold in (middle, -128, 127)
        for low, high, *rest in [*shapes, (2, 3, stump, opposite)]
        if threshold == middle or high > 1
    ]
    never = Tree((stump._replace(high=0),))
    shaped = Ensemble((*trees, trees[0], never), tuple(range(250, 266)))
    leaves = [Tree((Decision(mask[0], 0, 1, 1),)) for mask in model.scorer.masks[1:]]
    ensembles = shaped, *(Ensemble((leaf,), (7,)) for leaf in leaves)
    model = replace(model, scorer=replace(model.scorer, ensembles=ensembles))
    assert "vox_coded_trees.h" in Sources.of(model).files
    assert_same(model, clip, "cortex-m0")


@pytest.fixture(scope="module")
def large(model_of, frames):
    """The largest tree has 65535 decisions, and a second makes its ensemble's 65536."""
    ensembles = [
        Ensemble(tuple(tree_through(frames, n) for n in sizes), (1,) * len(sizes))
        for sizes in ([255], [256], [509], [65535, 1])
    ]
    assert all(0 < each.votes(frames).mean() < 1 for each in ensembles)
    return model_of(ensembles)


@pytest.mark.parametrize("target", TARGETS)
def test_sizes_on_each_side_of_an_integers_limit(large, clip, target):
    assert_same(large, clip, target)
    if target != HOST:
        with exported(sources := Sources.of(large)) as source:  # Without the self-test.
            built = link(sources, source, target, source.parent).flash_bytes
        allowance = runtime_bytes(large.front_end, large.speakers) + trees_bytes(4)
        tables = table_bytes(large.scorer.ensembles)
        assert tables < built <= tables + allowance
