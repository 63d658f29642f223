import re
from itertools import islice

import numpy as np
import pytest

from support import needs
from voxchip.codegen.sources import Sources
from voxchip.tools.cores import CORES
from voxchip.tools.targets import exported, link
from voxchip.trainer import train
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.model.capture import features_of
from voxchip.trainer.recordings import synthetic
from voxchip.trainer.training.methods import trees
from voxchip.trainer.training.trees.boosting import boost
from voxchip.trainer.training.trees.budget import Budget
from voxchip.trainer.workers import Workers


def clouds(speakers, frames):
    random = np.random.default_rng(0)
    centres = random.normal(0, 12, (speakers, 4))
    return [random.normal(centre, 12, (frames, 4)).astype(np.int8) for centre in centres]


def least_flash(voices, **options):
    with pytest.raises(VoxchipError, match=r"max_flash=0.* needs at least") as refusal:
        train(voices, "trees", max_flash=0, jobs=1, **options)
    return int(re.search(r"at least (\d+) bytes", str(refusal.value))[1])


def test_it_names_its_speakers_with_the_papers_front_end(trained, test_voices):
    model = trained("trees")
    assert (model.sample_rate, model.front_end.frame, model.front_end.hop) == (8000, 256, 128)
    for name, clips in test_voices.items():
        assert [model.identify(*clip).best for clip in clips] == [name] * len(clips)


def test_the_notes_hold_the_training_error_after_each_round(trained, voices):
    model = trained("trees")
    frames = [
        np.vstack([features_of(model.front_end, Audio.of(*clip)) for clip in clips])
        for clips in voices.values()
    ]
    speakers = np.repeat(range(len(frames)), [len(each) for each in frames])
    for speaker, curve in enumerate(model.notes.boosting_milli):
        ensemble = model.scorer.ensembles[speaker]
        assert len(curve) == len(ensemble.trees)
        for judge, noted in ((ensemble.trees[0], curve[0]), (ensemble, curve[-1])):
            wrong = judge.votes(np.vstack(frames)) != (speakers == speaker)
            assert noted == round(1000 * wrong.mean())


def test_the_default_budget_for_twenty():
    assert trees.default_flash(20) == 192 * 1024


@needs("arm-none-eabi-gcc")
@pytest.mark.parametrize(("rate", "spare"), [(8000, 0), (16000, 1500)])
def test_real_builds_stay_in_the_budget(voices, trained, rate, spare):
    budget = least_flash(voices, rate=rate) + spare
    model = trained("trees", rate=rate, max_flash=budget)
    with exported(sources := Sources.of(model, mic_rate=16000)) as source:
        built = [link(sources, source, core, source.parent).flash_bytes for core in CORES]
    assert 0.85 * budget < max(built) <= budget


def test_a_byte_under_the_least_is_refused(voices):
    least = least_flash(voices)
    with pytest.raises(VoxchipError, match=f"at least {least} bytes"):
        train(voices, "trees", max_flash=least - 1, jobs=1)


@pytest.mark.filterwarnings("ignore::voxchip.trainer.errors.VoxchipWarning")
def test_the_least_also_serves_the_rehearsal_of_a_crowd():
    crowd = synthetic.voices(44, clips=1, seconds=5, rate=8000)
    model = train(crowd, "trees", max_flash=least_flash(crowd), jobs=1)
    assert model.notes.forecast.attempts > 0


def test_rounds_is_the_most_for_any_speaker(trained):
    assert {len(each.trees) for each in trained("trees", rounds=2).scorer.ensembles} == {2}


def test_as_published_it_gives_the_papers_trees():
    frames = clouds(3, 200)
    first, *_ = trees.boost_speakers(frames, Budget(10**9, 3, 4), Workers(1), as_published=True)
    assert first.rounds == list(islice(boost(np.vstack(frames), np.arange(600) < 200), 4))


def test_small_trees_still_accept_their_speaker_among_many():
    frames = clouds(20, 100)
    boosted = trees.boost_speakers(frames, Budget(20 * 20, 20, 1), Workers(1))
    for each, own in zip(boosted, frames, strict=True):
        assert each.rounds[0].tree.votes(own).mean() > 0.5


def test_a_speaker_costs_no_more_in_a_larger_crowd(monkeypatch):
    sizes = []

    def counting(frames, *others):
        sizes.append(len(frames))
        return boost(frames, *others)

    monkeypatch.setattr(trees, "boost", counting)
    for speakers in (11, 41):
        trees.boost_speakers(clouds(speakers, 2500), Budget(8 * speakers, speakers, 1), Workers(1))
    assert set(sizes) == {22_500}
