"""The log-mel front end, against a floating-point form of it."""

import zlib

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import get_window

from signals import bursts, extremes, hiss, tone
from voxchip.trainer.frontends.logmel.bands import triangles
from voxchip.trainer.frontends.logmel.presets import LOG_MEL
from voxchip.trainer.frontends.logmel.spectrum import (
    RISING_WINDOW_Q14,
    TWIDDLES_Q15,
    power_spectrum,
)
from voxchip.trainer.frontends.stream import FeatureStream, extract
from voxchip.trainer.recordings.synthetic import speak

SPEECH = speak(3, 3)


def frames_of(samples):
    return sliding_window_view(samples, 512)[::360].astype(np.int64)


def exact_powers(frames):
    changes = np.diff(frames, prepend=frames[:, :1])
    return np.abs(np.fft.rfft(changes * get_window("hann", 512))) ** 2


def test_the_features_follow_their_floating_point_form():
    extracted = FeatureStream(LOG_MEL).push(SPEECH)
    logs = np.log2(exact_powers(frames_of(SPEECH)[extracted.speech]) @ triangles(LOG_MEL.corners))
    logs = np.maximum(logs, logs.max(axis=1, keepdims=True) - 22)
    levels = logs.mean(axis=1)
    exact = 4 * np.column_stack([logs - levels[:, None], np.diff(levels, prepend=levels[0])])
    errors = np.abs(extracted.features - exact.clip(-64, 63))
    assert len(errors) > 60
    assert np.mean(errors < 1) > 0.97
    assert errors[:, -1].max() < 1


@pytest.mark.parametrize(("name", "samples"), [("speech", SPEECH), *extremes(16000).items()])
def test_the_fft_keeps_its_range_and_its_noise_stays_far_down(name, samples):
    frames = frames_of(samples)
    powers, shifts = power_spectrum(frames)
    exact = exact_powers(frames)[:, :256] * (2000 / 2.0 ** shifts[:, None]) ** 2
    assert powers.sum(axis=1).max() < 2**30
    errors = (np.sqrt(powers) - np.sqrt(exact))[:, 1:]
    assert 10 * np.log10(np.mean(errors**2) / 2**30) < -83


def test_a_tone_is_strongest_in_its_own_band():
    for band in (3, 20, 40, 62):
        hertz = LOG_MEL.corners[band + 1] * 16000 / 512
        features = extract(LOG_MEL, bursts(tone(hertz, 16000, peak=9000) + hiss(100, 16000), 16000))
        assert np.median(features[:, :63].argmax(axis=1)) == band


def test_neither_loudness_nor_an_offset_changes_the_features():
    quiet = speak(3, 3) // 8
    features = [extract(LOG_MEL, each)[-40:] for each in (quiet, 4 * quiet, quiet + 5000)]
    assert np.array_equal(features[0], features[1])
    assert np.array_equal(features[0], features[2])


def test_any_chunking_gives_the_same_features():
    stream, cuts = FeatureStream(LOG_MEL), np.random.default_rng(0).integers(len(SPEECH), size=150)
    parts = [stream.push(part).features for part in np.split(SPEECH, np.sort(cuts))]
    assert np.array_equal(np.vstack(parts), extract(LOG_MEL, SPEECH))


def test_the_tables_of_version_1_are_the_same_on_every_computer():
    tables = RISING_WINDOW_Q14, TWIDDLES_Q15.T[:384].ravel()
    assert zlib.crc32(np.concatenate(tables).astype("<i2").tobytes()) == 0x8E2B2153


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"frame": 400},
        {"range_q8": -1},
        {"corners": LOG_MEL.corners[1:]},
        {"corners": (0, *LOG_MEL.corners[1:])},
        {"corners": (3, *LOG_MEL.corners[1:])},
        {"corners": (*LOG_MEL.corners[:-1], 256)},
    ],
)
def test_settings_that_the_c_cannot_take_are_refused(change):
    with pytest.raises(ValueError, match=r"must|need|range"):
        replace(LOG_MEL, **change)
