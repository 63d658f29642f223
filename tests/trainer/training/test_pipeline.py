import numpy as np
import pytest

import signals
from voxchip.trainer import VoxchipError, VoxchipWarning, train
from voxchip.trainer.recordings import synthetic

QUICK = {"method": "gaussian", "features": 5, "jobs": 1, "rehearse": False}


def test_the_seed_alone_decides_the_model(trained, voices):
    assert train(voices, jobs=2, rehearse=False) == trained("hybrid")
    assert trained("hybrid", seed=1) != trained("hybrid")


def test_a_pdm_clocks_rate_trains_a_wide_model(voices):
    clips = [(samples, 15625) for samples, _ in voices["voice-01"]]
    assert train({"only": clips}, "voiceprint", jobs=1, rehearse=False).sample_rate == 16000


def test_progress_reaches_the_end_of_each_stage(voices):
    told = []
    train(voices, **QUICK, progress=lambda *step: told.append(step))
    assert {("Reading recordings", 24, 24), ("Selecting features", 4, 4)} <= set(told)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "psychic"}, "choose from gaussian"),
        ({"rate": 44100}, "choose 8000 or 16000"),
        ({"features": 0}, "give 1 to 44"),
        ({"features": 25, "method": "gaussian"}, "give 1 to 24"),
        ({"features": 5, "method": "trees"}, "no use for it"),
        ({"rounds": 0}, "give 1 to"),
        ({"seed": -1}, "from 0 up"),
        ({"jobs": 0}, "at least 1"),
        ({"max_flash": 0}, "needs at least"),
    ],
)
def test_a_bad_option_names_its_cure(voices, options, cause):
    with pytest.raises(VoxchipError, match=cause):
        train(voices, **{"jobs": 1} | options)


def test_bad_recordings_are_refused(voices):
    silent, short = (np.zeros(16000, np.int16), 16000), (synthetic.speak(9, 2), 16000)
    with pytest.raises(VoxchipError, match="only speaker"):
        train({"one": voices["voice-01"]}, "gaussian")
    with pytest.raises(VoxchipError, match="voice-01, clip 7: no speech"):
        train(voices | {"voice-01": [*voices["voice-01"], silent]})
    with pytest.raises(VoxchipError, match=r"brief has only 1\.\d s of speech"):
        train(voices | {"brief": short})
    beeps = signals.bursts(signals.tone(1000, 16000, 15, 8000), 16000), 16000
    with pytest.raises(VoxchipError, match="not a voice"):
        train({"alarm": beeps}, "voiceprint")
    with pytest.raises(VoxchipError, match="voice-01 is also enrolled"):
        train(voices, background=voices)


def test_poor_recordings_are_warned_of(voices):
    loud = signals.pcm(7.0 * synthetic.speak(9, 6)), 16000
    with pytest.warns(VoxchipWarning) as caught:
        train(voices | {"loud": loud}, **QUICK)
    clipped, little = (str(each.message) for each in caught)
    assert "loud, clip 1" in clipped
    assert "clipped" in clipped
    assert little.startswith("loud: only")


def test_a_misfiled_recording_is_warned_of(voices, test_voices):
    misfiled = voices | {"voice-01": [*voices["voice-01"], test_voices["voice-03"][0]]}
    with pytest.warns(VoxchipWarning) as caught:  # The clip also makes the two voices more alike.
        train(misfiled, **QUICK)
    assert any("voice-01, clip 7: it sounds more like voice-03" in str(x.message) for x in caught)


def test_8_khz_files_among_wider_ones_are_warned_of(voices):
    mixed = {"wide": voices["voice-01"], "narrow": (synthetic.speak(1, 20, 8000), 8000)}
    with pytest.warns(VoxchipWarning, match="narrow, clip 1: .* 8000 Hz"):
        assert train(mixed, jobs=1, rehearse=False).sample_rate == 8000
    with pytest.raises(VoxchipError, match=r"narrow, clip 1: .*narrower"):
        train(mixed, rate=16000)


def test_one_long_file_and_ten_times_the_audio_work(voices, test_voices):
    uneven = voices | {"voice-02": (synthetic.speak(1, 180), 16000)}
    model = train(uneven, **QUICK)
    assert [model.identify(*clips[0]).best for clips in test_voices.values()] == list(voices)


def test_the_forecast_says_when_it_is_optimistic(voices):
    forecast = train(voices, **QUICK | {"rehearse": True}).notes.forecast
    assert (forecast.by_session, forecast.strangers_held_out) == (False, 0)
    assert forecast.attempts >= 4


def test_the_forecast_holds_out_sessions_and_strangers(tmp_path):
    """Each speaker's second session is really another voice, which only an honest test notices."""
    for speaker in range(5):
        for day in range(2):
            clips = synthetic.voices(1, 3, 3, first_voice=speaker + 20 * day)
            synthetic.write_voices(tmp_path / f"speaker-{speaker}", clips)
    with pytest.warns(VoxchipWarning, match="second voice|sounds more like"):
        forecast = train(tmp_path, "voiceprint", insist=True).notes.forecast
    assert (forecast.by_session, forecast.strangers_held_out) == (True, 1)
    assert forecast.misnamed > forecast.attempts / 3
