import msgspec
import numpy as np
import pytest

import oracle
from voxchip.trainer.engines.gaussian import GaussianScorer
from voxchip.trainer.engines.prints import Measures
from voxchip.trainer.engines.quadratic_form import QuadraticForm
from voxchip.trainer.frontends.lpcc.gate import CepstralGate
from voxchip.trainer.model.decision import (
    ALWAYS,
    DecisionRule,
    GateLimits,
    Level,
    Lift,
    beats_rivals,
)
from voxchip.trainer.model.utterance import Utterance

LEVEL = Level(10_000, (900, 500, 400), ((1, 1, 1), (2, 2, 2), (3, 3, 3)))
RULE = DecisionRule((10, 20, 50), GateLimits(1, ()), (1, 4, 20), (LEVEL,) * 3, 0, None, (), None)


def eliminating(b_q7):
    forms = (QuadraticForm((0,), 0, (1,), (0,)),) * len(b_q7)
    return GaussianScorer(forms, (4096,) * len(b_q7), tuple(map(tuple, b_q7)))


@pytest.mark.parametrize(
    ("count", "limit"), [(10, 900), (15, 700), (20, 500), (49, 413), (50, 400), (5000, 400)]
)
def test_limits_follow_a_line_between_lengths(count, limit):
    assert RULE.limit(LEVEL.verify, count) == limit


def test_identify_takes_the_next_larger_crowd():
    assert [RULE.identify_row(0, n)[0] for n in (1, 2, 4, 5, 20)] == [1, 2, 2, 3, 3]


def test_each_level_has_its_own_floors():
    levels = tuple(msgspec.structs.replace(LEVEL, floors=(0, floor)) for floor in (8, 9, 5))
    floored = msgspec.structs.replace(RULE, levels=levels)
    assert [floored.floor(level, 1) for level in range(3)] == [8, 9, 5]
    assert RULE.floor(0, 1) == ALWAYS


@pytest.mark.parametrize(
    ("motion", "measures", "lift"),
    [
        (100, (40, 150, 999), -50 + 400 - 300 + 3000),
        (9000, (40, 176, 999), -500 + 400 - 320 + 3200),
        (-5, (40, 130, 999), 400 - 260 + 2600 + 70),
        (-5, (40, 100, 999), 400 - 200 + 2000 + 84),
        (100, (0, 0, 1000), -50 + 250 + 9),
    ],
    ids=["usual", "past both limits", "short", "very short", "plain"],
)
def test_the_lift(motion, measures, lift):
    weights = Lift(-128, 1000, 2560, -512, 128, 160, 140, 12, 7, 64, 9)
    assert weights.of(motion, Measures(*measures)) == lift


def test_the_competitive_ratio():
    assert beats_rivals([300, 200, 0], 0, 384)
    assert not beats_rivals([299, 200, 0], 0, 384)
    assert beats_rivals([0, 0], 0, 384), "a runner-up of 0 leaves it to the threshold"
    assert beats_rivals([-5], 0, 256)
    assert beats_rivals([-5, 7], 0, 0)


def test_elimination_is_the_papers():
    random = np.random.default_rng(0)
    b_q7, scores_q12 = random.integers(0, 160, (7, 7)), random.integers(0, 5000, (300, 7))
    winners = eliminating(b_q7.tolist()).choose(scores_q12)
    assert winners.tolist() == [oracle.eliminate(b_q7 / 128, c / 4096) for c in scores_q12]
    assert (winners != scores_q12.argmax(axis=1)).any()


def test_a_tie_goes_to_the_lower_index():
    assert eliminating([[128, 0], [0, 128]]).choose(np.array([[2000, 2000]])).tolist() == [0]


def test_totals_and_their_count_halve_together():
    utterance = Utterance(eliminating([[128]]), CepstralGate(1, 1), features=2)
    utterance.add(np.full((3 * GaussianScorer.most_frames + 5, 2), 127, np.int8))
    assert utterance.heard == 3 * GaussianScorer.most_frames + 5
    assert utterance.count == utterance.totals[0] == GaussianScorer.most_frames // 2 + 5
    assert utterance.gate_totals[1] == 127**2 * utterance.count
