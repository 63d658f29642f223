"""What `train` and `enroll` refuse, and what a user may insist on."""

import warnings

import numpy as np
import pytest
import soundfile

import signals
from stored import FIXTURES
from support import SHARED, needs_shared, run
from voxchip.tools.dev.checks.faults import FITTED, spoiled
from voxchip.trainer import (
    VoxchipError,
    VoxchipWarning,
    enroll,
    enrollment,
    evaluate,
    load,
    new,
    train,
    voiceprint,
)
from voxchip.trainer.recordings.synthetic import speak
from voxchip.trainer.training.gating import with_checks

RATE = 16000
OWNER, AGAIN, OTHER = speak(4, 24), speak(4, 24, take=1), speak(3, 24)
SWAPPED = OWNER.reshape(-1, 2)[:, ::-1].ravel()


def clips(*each):
    return [(samples, RATE) for samples in each]


@pytest.fixture(scope="module")
def door():
    return enroll(new(1), "alice", clips(OWNER))


def trained_on(speakers, **options):
    return train(speakers, "voiceprint", rehearse=False, jobs=1, **options)


@pytest.fixture(params=["enroll", "train"])
def add(request, door):
    """Makes a model of alice and one more, in either way."""
    if request.param == "enroll":
        return lambda name, speech, **options: enroll(door, name, speech, **options)
    return lambda name, speech, **options: trained_on(
        {"alice": clips(OWNER), name: speech}, **options
    )


@pytest.mark.parametrize(
    ("speech", "cause"),
    [(clips(SWAPPED), "swapped"), (clips(np.repeat(OTHER[::2], 2)), "doubled")],
)
def test_a_fault_of_the_samples_is_named_and_final(add, speech, cause):
    with pytest.raises(VoxchipError, match=cause):
        add("bob", speech, insist=True)


@pytest.mark.parametrize(
    ("name", "speech", "cause"),
    [
        ("bob", clips(np.concatenate([speak(2, 10), speak(3, 10)])), "second voice"),
        ("bob", clips(speak(2, 10), speak(3, 10)), "second voice"),
        ("bob", clips(np.tile(OTHER[: 3 * RATE], 5)), "repeated"),
        ("bob", clips(AGAIN), "enrolled as alice"),
        ("Alice", clips(OTHER), "only in case"),
    ],
)
def test_a_doubt_is_refused_unless_the_user_insists(add, name, speech, cause):
    with pytest.raises(VoxchipError, match=f"{cause}.*insist"):
        add(name, speech)
    with pytest.warns(VoxchipWarning) as warned:
        assert name in add(name, speech, insist=True).names
    assert any(cause in str(each.message) for each in warned)


def test_copies_of_one_file_do_not_enroll(door):
    with pytest.raises(VoxchipError, match="repeated"):
        enroll(door, "bob", clips(*[OTHER[: 3 * RATE]] * 4))


def test_two_sessions_of_one_person_enroll(door):
    duller = signals.pcm(np.convolve(speak(3, 10, take=2), [0.5, 0.15], "same"))
    for speech in (clips(OTHER[: 10 * RATE], duller), clips(np.append(OTHER[: 10 * RATE], duller))):
        assert enroll(door, "bob", speech).names == ("alice", "bob")


def test_a_faint_recording_among_several_is_no_second_voice(door):
    faint = speak(3, 10, take=2) // 5
    assert enroll(door, "bob", clips(OTHER[: 10 * RATE], faint)).names == ("alice", "bob")
    with pytest.raises(VoxchipError, match="second voice"):
        enroll(door, "bob", clips(np.append(OTHER[: 10 * RATE], faint)))


@needs_shared
def test_real_sessions_enroll_and_two_real_people_do_not(add):
    """The first changed microphones between them."""
    readers = SHARED / "speech/readers/a"
    with warnings.catch_warnings(action="ignore", category=VoxchipWarning):
        assert "bob" in add("bob", readers / "enroll/1988").names
    files = [sorted((readers / "test" / name).iterdir())[:3] for name in ("174", "84")]
    both = np.concatenate([soundfile.read(each)[0] for own in files for each in own])
    with pytest.raises(VoxchipError, match="second voice"):
        add("bob", clips(both))


@needs_shared
@pytest.mark.parametrize("fault", ["Every fourth sample lost", "Resonances of 22 to 40 dB"])
def test_real_speech_with_a_fault_that_lets_impostors_in_is_refused(add, fault):
    files = sorted((SHARED / "speech/readers/a/test/174").iterdir())[:3]
    speech = np.concatenate([soundfile.read(each, dtype="int16")[0] for each in files])
    with pytest.raises(VoxchipError, match="microphone"):
        add("bob", clips(spoiled(speech, FITTED[fault], np.random.default_rng(0))))


def test_evaluate_gives_another_sound_no_verdict(door):
    tests = {"alice": clips(AGAIN[: 4 * RATE], signals.household(RATE)["splashing"])}
    assert [each.verdict.best for each in evaluate(door, tests).targets] == ["alice", None]


def test_a_known_voice_is_noticed_in_its_bytes_and_may_replace_itself(door):
    with pytest.raises(VoxchipError, match="enrolled as alice"):
        enroll(door, "bob", voiceprint(door, clips(OWNER[RATE:])))
    assert enroll(door, "alice", clips(AGAIN), replace=True).names == ("alice",)


def test_training_and_enrolling_report_the_same_quality():
    quality = enrollment(new(1, method="voiceprint"), clips(OTHER)).quality
    assert trained_on({"bob": clips(OTHER)}).notes.qualities == (quality,)
    assert 15_000 < quality.speech_ms < 24_000


def test_the_command_reports_the_quality_and_takes_insist(door, tmp_path):
    door.save(model := tmp_path / "door.vox")
    soundfile.write(speech := tmp_path / "speech.wav", AGAIN, RATE)
    refused = run("enroll", model, "bob", speech)
    assert (refused.returncode, "--insist" in refused.stderr) == (2, True)
    assert str(enrollment(door, speech).quality) in run(*refused.args, "--insist").stdout
    assert load(model).names == ("alice", "bob")


def test_a_format_2_model_has_no_checks_until_it_is_given_them():
    old = load(FIXTURES / "v2/voiceprint.vox")
    speech, noise = clips(np.tile(OTHER[: 3 * RATE], 5)), signals.household(RATE)["splashing"]
    assert (old.identify(noise, RATE).outcome, len(voiceprint(old, speech)) > 0) == (
        "unknown",
        True,
    )
    upgraded = with_checks(old)
    assert (upgraded.scorer, upgraded.identify(noise, RATE).outcome) == (old.scorer, "no_speech")
    with pytest.raises(VoxchipError, match="repeated"):
        voiceprint(upgraded, speech)


def test_a_closed_set_still_takes_any_sound(trained):
    noise = signals.household(RATE)["splashing"]
    assert trained("gaussian", false_accept=1).identify(noise, RATE).outcome == "speaker"
