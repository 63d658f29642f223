import re

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import multivariate_normal

import signals
from voxchip.trainer import VoxchipError, features, train
from voxchip.trainer.engines.ensemble import table_bytes
from voxchip.trainer.frontends.lpcc.presets import WIDE
from voxchip.trainer.training.background import shipped
from voxchip.trainer.training.gaussians import Gaussian
from voxchip.trainer.training.methods.hybrid import Lesson, Pair, ratio_of


def test_it_is_the_default_and_one_speaker_is_enough(voices, test_voices):
    model = train({"only": voices["voice-01"]}, jobs=1)
    assert (model.method, model.sample_rate) == ("hybrid", 16000)
    assert len(model.scorer.masks[0]) <= 6
    assert model.verify("only", *test_voices["voice-01"][0])
    assert not model.verify("only", *test_voices["voice-02"][0])


def test_narrower_recordings_give_an_8_khz_model(voices):
    narrow = {"only": [(samples[::2], 8000) for samples, _ in voices["voice-01"]]}
    assert train(narrow, jobs=1, rehearse=False).sample_rate == 8000


def test_the_starting_ratio_is_that_of_floating_point(voices):
    own = np.vstack([features(*clip, WIDE) for clip in voices["voice-01"]])
    heard, mask = np.vstack([own, *shipped(WIDE).fitting[:5]]), (0, 3, 8, 21, 40, 42)
    pair = Gaussian.of(own), shipped(WIDE).gaussian
    ratio = ratio_of(Lesson(Pair(*pair), Pair(*pair), pair[1], ()).start(mask))
    speaker, others = (multivariate_normal(*each.over(mask)) for each in pair)
    expected = (speaker.logpdf(heard[:, mask]) - others.logpdf(heard[:, mask])).clip(-6, 6)
    assert ratio.nats_q8(heard, 6 << 8) / 256 == pytest.approx(expected, abs=0.05)


def test_a_score_loses_by_the_logarithm_of_the_mean_features_distance(trained, voices):
    scorer = trained("hybrid").scorer
    frames = features(*voices["voice-01"][0], WIDE)
    plain, whole = (
        each.scores(each.tally(frames), len(frames)) / 4096
        for each in (replace(scorer, distances=None), scorer)
    )
    means = np.average(frames, 0, np.where(frames[:, 41] < 7, 1, 4)).round()[None]
    distances = np.hstack([form.values(means) for form in scorer.distances.forms])
    assert plain - whole == pytest.approx(0.6 * np.log(distances), rel=0.01)


def test_a_speaker_is_nearer_to_their_own_mean_than_anyone_else_is(trained, test_voices):
    scorer, count = trained("hybrid").scorer, len(test_voices)
    totals = np.array([scorer.tally(features(*clips[0], WIDE)) for clips in test_voices.values()])
    assert scorer.distances.losses_q12(totals[:, count:]).argmin(axis=0).tolist() == [*range(count)]


def test_the_separation_of_two_gaussians_is_bhattacharyyas():
    one, other = (
        Gaussian.around(np.zeros(2), np.diag([4, 9])),
        Gaussian.around([6, 0], 4 * np.eye(2)),
    )
    expected = 6**2 / 4 / 8, np.log(6.5 / 6) / 2
    assert one.separation(other, np.array([[0], [1]])) == pytest.approx(expected)


def test_speakers_are_still_told_apart_in_noise(trained, test_voices):
    for name, clips in test_voices.items():
        for samples, rate in clips:
            noisy = signals.pcm(samples + signals.hiss(samples.std() / 6, rate, 3)[: len(samples)])
            assert trained("hybrid").identify(noisy, rate).best == name


def test_the_trees_mend_what_the_gaussians_miss(trained):
    model = trained("hybrid")
    assert np.mean([len(mask) for mask in model.scorer.masks]) <= 6.5
    first, last = np.sum([(curve[0], curve[-1]) for curve in model.notes.boosting_milli], axis=0)
    assert last < first


def test_a_budget_too_small_names_the_least_that_works(trained, voices):
    with pytest.raises(VoxchipError, match="needs at least") as refused:
        trained("hybrid", max_flash=4096)
    least = int(re.search(r"at least (\d+)", str(refused.value))[1])
    smallest = train(voices, max_flash=least, jobs=1).scorer.ensembles
    assert table_bytes(smallest) < table_bytes(trained("hybrid").scorer.ensembles) / 4
    with pytest.raises(VoxchipError, match=f"at least {least}"):
        trained("hybrid", max_flash=least - 1)


def test_a_notch_at_the_edge_of_the_band_hardly_moves_a_ratio(trained):
    edge = np.pad(9 * (-1.0) ** np.arange(20) * np.sin(np.arange(1, 21) * np.pi / 17), (0, 24))
    for ratio in trained("hybrid", features="all").scorer.ratios:
        curvature = edge @ ratio.form.triangle @ edge / 2**ratio.shift / 256
        assert abs(curvature) < 0.3


def test_rounds_can_be_asked_for(trained):
    assert {len(each.trees) for each in trained("hybrid", rounds=2).scorer.ensembles} == {2}
