import numpy as np
import pytest
from msgspec.structs import replace

from voxchip.trainer import features
from voxchip.trainer.evaluation.trial import Trial
from voxchip.trainer.recordings import synthetic
from voxchip.trainer.training import frame_trials
from voxchip.trainer.training.augmentation.moving import as_frames, household, moved, onto_device
from voxchip.trainer.training.background import shipped
from voxchip.trainer.training.calibration import with_thresholds
from voxchip.trainer.training.gaussians import Gaussian

FRAME_METHODS = pytest.mark.parametrize("method", ["hybrid", "gaussian", "trees"])


def far(model, rule, attempts):
    model = replace(model, rule=rule)
    return np.mean([len(Trial.of(model, "", "", each).verified) for each in attempts]) / 4


@FRAME_METHODS
def test_people_who_set_no_threshold_stay_out_on_the_speakers_device(trained, voices, method):
    model = trained(method)
    own = [np.vstack([features(*c, model.front_end) for c in clips]) for clips in voices.values()]
    people = onto_device(shipped(model.front_end).impostors[1::2], own)
    assert far(model, model.rule, [each[: model.rule.lengths[4]] for each in people]) <= 0.02


def test_impostors_as_unlike_the_background_as_the_speakers_would_pass_its_thresholds(trained):
    model = trained("hybrid")
    naive = frame_trials.against(model.rule, model.scorer, shipped(model.front_end).impostors[:60])
    attempts = [features(synthetic.speak(n, 3), 16000, model.front_end) for n in range(50, 80)]
    rules = model.rule, with_thresholds(naive, 0.01, 256)
    ours, theirs = (far(model, rule, attempts) for rule in rules)
    assert ours < 0.7 * theirs


@FRAME_METHODS
def test_recorded_impostors_give_the_rate_for_others_like_them(trained, method):
    model = trained(method)
    people = shipped(model.front_end).impostors
    rule = frame_trials.against(model.rule, model.scorer, people[::3])
    attempts = [each[: rule.lengths[3]] for each in people[1::3]]
    assert 0.01 < far(model, with_thresholds(rule, 0.1, 0), attempts) < 0.13


def test_lost_recordings_cost_a_higher_threshold_than_the_backgrounds(trained):
    model = trained("hybrid")
    background = shipped(model.front_end)
    blind = frame_trials.without_enrollments(model.rule, model.scorer, background)
    naive = frame_trials.against(model.rule, model.scorer, background.impostors)
    assert (np.array(blind.speaker_lifts) > naive.speaker_lifts).all()


def test_moved_people_take_on_the_goal_and_keep_their_order():
    random = np.random.default_rng(0)
    people = [as_frames(random.normal(mean, 20, (3000, 3))) for mean in (-10, 0, 10)]
    goal = household([as_frames(random.normal((30, -20, 0), (5, 10, 15), (3000, 3)))])
    result = moved(people, goal)
    together = Gaussian.of(np.vstack(result))
    assert together.mean == pytest.approx(goal.mean, abs=0.1)
    assert together.covariance == pytest.approx(goal.covariance, abs=2)
    assert (np.diff([each.mean(axis=0) for each in result], axis=0) > 0).all()


def test_more_speakers_who_agree_move_people_further():
    people = [as_frames(np.random.default_rng(0).normal(0, 10, (2000, 2)))]
    means = [onto_device(people, [people[0] + 40] * count)[0].mean() for count in (1, 4, 20)]
    assert 20 < means[0] < means[1] < means[2] < 40
