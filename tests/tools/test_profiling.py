"""`profile` covers every public function, and its parts add up."""

from functools import cache

import numpy as np
import pytest

from stored import LATEST, signal_of
from voxchip.codegen.host import prototypes
from voxchip.codegen.self_test import probe
from voxchip.codegen.sources import Sources
from voxchip.tools.profiling import STAGES, profile
from voxchip.trainer import load
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.recordings.synthetic import speak
from voxchip.trainer.training.methods import METHODS

SHARED_STAGES = {"framing", "detector", "window", "scoring", "gate", "checks", "verdict", "other"}
LPCC_STAGES = {"autocorrelation", "prediction", "cepstrum", "deltas"}


def stored(method):
    return load(LATEST / f"{method}.vox")


def public_functions(model):
    names = {name.removeprefix("model_") for name in prototypes(Sources.of(model))}
    return names - {"self_test", "refusal_text"}


@cache
def profiled(method):
    """From a 16 kHz microphone, so that the 8 kHz models decimate."""
    return profile(stored(method), [(signal_of(LATEST), 16000)], "cortex-m4", mic_rate=16000)


@pytest.mark.parametrize("method", METHODS)
def test_every_public_function_is_measured(method):
    functions = profiled(method).functions
    assert set(functions) == public_functions(stored(method))
    assert all(call.instructions > 0 for call in functions.values())
    assert profiled(method).stack_bytes == max(call.stack_bytes for call in functions.values())
    assert functions["listen"].instructions > functions["identify"].instructions


@pytest.mark.parametrize("method", METHODS)
def test_the_stages_name_what_a_method_runs_and_add_up(method):
    model, found = stored(method), profiled(method)
    expected = SHARED_STAGES | ({"FFT", "mel bands"} if method == "neural" else LPCC_STAGES)
    expected |= {"pitch"} if getattr(model.front_end, "prosody", False) else set()
    expected |= {"decimation"} if model.sample_rate == 8000 else set()
    assert set(found.stages) == expected
    assert sum(found.stages.values()) == pytest.approx(found.instructions_per_second, abs=10)
    assert found.stages["other"] < 0.01 * found.instructions_per_second
    assert set(found.speech_frame) == expected - {"verdict"}
    speech = sum(found.speech_frame.values())
    assert 0 < found.silent_frame_instructions < speech <= found.worst_frame_instructions + 10


def test_the_verdict_that_the_clock_leaves_out_is_timed_at_that_clock():
    found = profiled("voiceprint")
    cycles = found.estimated_verdict_ms * found.estimated_clock_hz / 1000
    assert 1 < cycles / found.functions["identify"].instructions < 3


def test_every_stage_is_a_function_of_the_c():
    files = (Sources.of(stored(method), mic_rate=16000).files for method in METHODS)
    text = "".join(content for each in files for content in each.values())
    assert [function for function in STAGES if f" {function}(" not in text] == []


def test_silence_has_no_speech_frame():
    found = profile(stored("gaussian"), [(np.zeros(8000, np.int16), 8000)], "cortex-m4")
    assert (found.frames_scored, found.speech_frame) == (0, {})
    assert found.silent_frame_instructions <= found.worst_frame_instructions


def test_silence_costs_little_but_needs_the_stack_and_clock_of_speech():
    model, silence = stored("gaussian"), (np.zeros(8000, np.int16), 8000)
    speech = speak(0, 2, 8000), 8000
    quiet, loud, both = (
        profile(model, clips, "cortex-m4") for clips in (silence, speech, [silence, speech])
    )
    assert quiet.instructions_per_second < loud.instructions_per_second / 4
    for found in (quiet, both):
        assert found.functions == loud.functions
        assert found.stack_bytes == loud.stack_bytes
        assert found.estimated_clock_hz == loud.estimated_clock_hz


def test_enrollment_is_measured_in_silence_too(blank):
    """test_slots.py measures it on speech."""
    functions = profile(blank, (np.zeros(8000, np.int16), 8000), "cortex-m4").functions
    assert set(functions) == public_functions(blank) > {"enroll", "attach", "detach"}
    assert functions["enroll"].instructions > functions["scores"].instructions / 4, "it refused"


def test_less_than_a_frame_is_refused():
    with pytest.raises(VoxchipError, match="under a frame"):
        profile(stored("gaussian"), [(probe()[:100], 8000)], "cortex-m4")
