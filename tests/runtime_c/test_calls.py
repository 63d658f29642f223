"""The C API's own promises, beyond giving Python's numbers."""

import struct

import numpy as np
import pytest

import signals
from building import STRICT, call
from support import ROOT, needs
from voxchip.codegen import export
from voxchip.codegen.sources import Sources
from voxchip.tools.targets import start
from voxchip.trainer.model.result import Outcome
from voxchip.trainer.recordings.synthetic import speak


@pytest.fixture(scope="module")
def door(model):
    return start(Sources.of(model), "host")


def state_of(door):
    return door.machine.read(door.state, door.state_size)


@needs("gcc")
def test_bad_arguments_and_sample_helpers_under_sanitizers(model, tmp_path):
    export(model, tmp_path, "door")
    (tmp_path / "speech.pcm").write_bytes(speak(0, 3, model.sample_rate).tobytes())
    sources = [ROOT / "tests/runtime_c/calls.c", tmp_path / "door.c"]
    flags = ["-std=c99", "-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    call("gcc", *flags, *STRICT, "-I", tmp_path, *sources, "-o", tmp_path / "calls")
    assert call(tmp_path / "calls", tmp_path / "speech.pcm") == "voice-01\n"


def test_asking_changes_no_state(model, door):
    door.init()
    door.push(speak(0, 2, model.sample_rate))
    before = state_of(door)
    door.identify(), door.verify(1), door.scores(), door.features()
    assert state_of(door) == before


def test_a_byte_copy_resumes_after_deep_sleep(model, door):
    samples, woken = speak(1, 3, model.sample_rate), start(Sources.of(model), "host")
    door.init()
    door.push(samples[:12345])
    woken.machine.write(woken.state, state_of(door))
    door.machine.write(door.state, b"\xff" * door.state_size)
    woken.push(samples[12345:])
    assert woken.identify().score == model.identify(samples, model.sample_rate).score


def test_init_needs_no_zeroed_memory(model, door):
    samples = speak(1, 2, model.sample_rate)
    door.machine.write(door.state, b"\xa5" * door.state_size)
    door.init()
    door.push(samples)
    assert door.scores() == list(model.identify(samples, model.sample_rate).scores.values())


def test_reset_keeps_the_noise_floor(model, door):
    fan = signals.hiss(2000, model.sample_rate, 4)
    door.init()
    door.push(fan)
    assert door.features()[0] > 0
    door.reset()
    door.push(fan)
    assert door.features()[0] == 0


def test_totals_halve_as_pythons_do(model, door):
    speech, reference = speak(2, 10, model.sample_rate), Sources.of(model).reference()
    door.init()
    while reference.utterance.heard < model.scorer.most_frames + 500:
        door.push(speech)
        reference.push(speech)
    assert reference.utterance.count < model.scorer.most_frames
    assert (door.identify(), door.scores()) == (reference.identify(), reference.scores())


def test_the_listener_leaves_the_utterance_to_be_verified(model, door):
    rate = model.sample_rate
    samples = np.pad(speak(3, 3, rate), (0, 2 * rate))
    door.init()
    consumed, result = door.listen(samples)
    assert 3 * rate < consumed < 4 * rate
    assert (result.best, door.verify(3).score) == (3, result.score)
    assert door.listen(samples[consumed:]) == (
        len(samples) - consumed,
        (Outcome.NO_SPEECH, -1, 0, 0, 0),
    )


def test_the_microphones_levels(model, door):
    door.init()
    door.push(signals.hiss(32.768, model.sample_rate))
    samples = np.array([-32768, 32000, 31999, -32000, 100, 67], np.int16)
    memory = door.machine.allocate(64)
    door.machine.write(memory + 16, samples.tobytes())
    assert door.call("measure", memory + 16, len(samples), memory) == 0
    peak, offset, floor, clipped = struct.unpack("<3iI", door.machine.read(memory, 16))
    assert (peak, offset, clipped) == (32768, -100, 3)
    assert floor == pytest.approx(-60, abs=1)
