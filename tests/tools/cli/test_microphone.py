"""`--mic`: through real PortAudio on ALSA devices that play files, and a stand-in for faults."""

import builtins
import json
import os
import re
import select
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from ctypes.util import find_library
from functools import reduce
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import phrases
import pytest
import soundfile

from stored import FIXTURES
from support import run
from voxchip.tools.cli import live
from voxchip.tools.recording import microphone
from voxchip.trainer import edit, load, remove, voiceprint
from voxchip.trainer.recordings.synthetic import speak

RATE = 16000
PAUSE = np.zeros(RATE, np.int16)
OWNER, IMPOSTOR = 10, 11
ENROLLMENT = speak(OWNER, 20)
TALK = np.concatenate([speak(OWNER, 4, take=7), PAUSE, speak(IMPOSTOR, 4), PAUSE])
COMMAND = [sys.executable, "-m", "voxchip.tools.cli"]

needs_portaudio = pytest.mark.skipif(
    sys.platform != "linux" or not find_library("portaudio"), reason="needs PortAudio on ALSA"
)


@pytest.fixture
def door(tmp_path):
    return shutil.copy(FIXTURES / "v2" / "voiceprint.vox", tmp_path / "door.vox")


@pytest.fixture
def alsa(tmp_path, monkeypatch):
    """The only devices that a new process finds."""
    config = "pcm.default { type empty slave.pcm absent }\n"
    for name, samples in {"enrollment": ENROLLMENT, "talk": TALK}.items():
        np.pad(samples, (0, RATE)).tofile(file := tmp_path / f"{name}.raw")
        config += f'pcm.{name} {{ type file file "/dev/null" infile "{file}" slave.pcm null }}\n'
    config += "pcm.null { type null }\ndefaults.pcm.card 0\n"
    (tmp_path / "alsa.conf").write_text(config)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))


def command(*arguments):
    finished = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, timeout=300)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


@needs_portaudio
@pytest.mark.usefixtures("alsa")
def test_the_owner_enrolls_and_is_named_and_an_impostor_is_not(door, tmp_path):
    edit(door, lambda model: reduce(remove, model.names, model))
    command("enroll", door, "owner", "--mic", "--device", "enroll", "--keep", tmp_path / "kept")
    kept, _ = soundfile.read(tmp_path / "kept" / "take-001.wav", dtype="int16")
    assert np.array_equal(kept, ENROLLMENT[: len(kept)])
    model = load(door)
    assert model.scorer.voiceprints[-1] == voiceprint(model, (kept, RATE))

    heard = command("listen", door, "--mic", "--device", "talk", "--seconds", "10", "--json")
    lines = [json.loads(line) for line in heard.splitlines()]
    assert [line["speaker"] for line in lines] == ["owner", None]
    from_file = [spoken.verdict.scores for spoken in model.listen(TALK, RATE)]
    assert [line["scores"] for line in lines] == from_file


@needs_portaudio
@pytest.mark.usefixtures("alsa")
def test_the_meter_is_drawn_on_a_terminal_and_stays_out_of_the_results(tmp_path):
    screen, terminal = os.openpty()
    arguments = "record", tmp_path, "--mic", "--device", "talk", "--seconds", "2", "--json"
    streams = {"stdout": subprocess.PIPE, "stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen([*COMMAND, *arguments], **streams) as process:
        os.close(terminal)
        drawn = b""
        with suppress(OSError):
            while select.select([screen], [], [], 300)[0]:
                drawn += os.read(screen, 4096)
        os.close(screen)
        take = json.load(process.stdout)
    assert b"dBFS" in drawn
    assert np.array_equal(soundfile.read(take["file"], dtype="int16")[0], TALK[: 2 * RATE])


@needs_portaudio
def test_alsa_without_a_default_device_is_explained(tmp_path, monkeypatch):
    """PortAudio 19.6 aborts there. A later one finds no microphone."""
    (tmp_path / "alsa.conf").touch()
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    finished = subprocess.run([*COMMAND, "record", tmp_path, "--mic"], capture_output=True)
    assert finished.returncode == 2
    assert re.search(rb"no (default device|microphone)", finished.stderr)


class PortAudioError(Exception):
    pass


@pytest.fixture
def plug(monkeypatch):
    """`plug(samples)` stands in for sounddevice, with one device that gives those and stalls."""
    monkeypatch.setattr(microphone, "_STALLED_SECONDS", 0.1)

    def plug(samples, rate=RATE, overrun_at=None, is_refused=False):
        device = {"index": 0, "name": "Headset", "hostapi": 0, "max_input_channels": 1}
        device["default_samplerate"] = float(rate)

        def query_devices(name=None, kind=None):
            if name not in (None, 0):
                raise ValueError(name)
            return device if kind else [device]

        def stream(samplerate, blocksize, callback, **_):
            if is_refused or samplerate != rate:
                raise PortAudioError("Device unavailable")

            def start():
                for number, block in enumerate(samples.reshape(-1, blocksize)):
                    status = SimpleNamespace(input_overflow=number == overrun_at)
                    callback(block.tobytes(), blocksize, None, status)

            return Mock(start=start)

        module = SimpleNamespace(
            PortAudioError=PortAudioError,
            RawInputStream=stream,
            query_devices=query_devices,
            query_hostapis=lambda _: {"name": "ALSA"},
            default=SimpleNamespace(device={"input": 0}),
        )
        monkeypatch.setitem(sys.modules, "sounddevice", module)

    return plug


@pytest.fixture
def _ctrl_c(monkeypatch):
    """It comes with the first block, while all the others wait."""
    signals = [signal.SIGINT]
    monkeypatch.setattr(
        live._Meter, "watch", lambda *_: signals and signal.raise_signal(signals.pop())
    )
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # Background jobs ignore it.
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(params=["enroll", "listen", "record"])
def any_command(request, door, tmp_path):
    arguments = {"enroll": (door, "owner"), "listen": (door,), "record": (tmp_path,)}
    return request.param, *arguments[request.param], "--mic"


def refusal(*arguments):
    finished = run(*arguments)
    assert (finished.returncode, finished.stdout) == (2, "")
    return finished.stderr.splitlines()[-1]


def test_a_silent_refused_or_unknown_microphone_changes_nothing(any_command, plug, door):
    before = door.read_bytes()
    plug(np.tile(PAUSE, 11))
    assert "Headset: this microphone is silent" in refusal(*any_command)
    assert "0 for Headset" in refusal(*any_command, "--device", "webcam")
    plug(TALK, is_refused=True)
    assert "cannot be opened (Device unavailable)" in refusal(*any_command)
    assert door.read_bytes() == before
    assert not [*door.parent.glob("*.wav")]


@pytest.mark.parametrize(
    ("fault", "cure"),
    [(ImportError, "pip"), (OSError, "libportaudio2"), (PortAudioError, "sound settings")],
)
def test_a_library_that_is_missing_or_fails_is_named(any_command, fault, cure, monkeypatch):
    def without_sounddevice(name, *rest, usual=builtins.__import__, **more):
        if name == "sounddevice":
            raise fault
        return usual(name, *rest, **more)

    monkeypatch.setattr(microphone, "_require_safe_start", lambda: None)
    monkeypatch.setattr(builtins, "__import__", without_sounddevice)
    assert cure in refusal(*any_command)


def test_an_overrun_is_told_and_the_rest_is_used(any_command, plug):
    plug(ENROLLMENT, overrun_at=10)
    finished = run(*any_command, *("--seconds", 2) * (any_command[0] != "enroll"))
    assert finished.returncode == 0
    assert finished.stdout
    assert finished.stderr.count("were lost while the computer was busy") == 1


def test_an_unplugged_microphone_loses_nothing(plug, door, tmp_path):
    plug(TALK[: 2 * RATE])
    finished = run("listen", door, "--mic")
    assert (finished.returncode, finished.stdout.count("\n")) == (2, 1)
    assert "plugged in" in finished.stderr
    assert "take-001.wav" in refusal("record", tmp_path, "--mic")
    assert "plugged in" in refusal("enroll", door, "owner", "--mic", "--keep", tmp_path)
    assert [soundfile.info(file).duration for file in tmp_path.glob("*.wav")] == [2, 2]


@pytest.mark.usefixtures("_ctrl_c")
def test_ctrl_c_finishes_with_all_that_was_recorded(any_command, plug):
    plug(ENROLLMENT[: 11 * RATE])
    finished = run(*any_command)
    words = {"enroll": "Enrolled owner", "listen": "\nmic: ", "record": "Wrote 11.0 s"}
    assert (finished.returncode, words[any_command[0]] in finished.stdout) == (0, True)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.usefixtures("_ctrl_c")
def test_an_early_ctrl_c_replaces_nobody(plug, door):
    before = door.read_bytes()
    plug(ENROLLMENT[: 2 * RATE])
    assert "there is only" in refusal("enroll", door, "voice-01", "--mic", "--replace")
    assert door.read_bytes() == before


def test_enrolling_ends_when_the_person_does(plug, door):
    plug(np.concatenate([ENROLLMENT[: 11 * RATE], *4 * [PAUSE]]))
    assert run("enroll", door, "owner", "--mic").returncode == 0


def spoken(*sounds):
    samples = phrases.with_pauses(*sounds)
    return samples[: len(samples) // 800 * 800]


def test_a_phrase_is_asked_for_until_three_takes_agree(plug, tmp_path):
    phrases.blank().save(door := tmp_path / "phrase.vox")
    first, second, third = (take for take, _ in phrases.takes(0))
    knock, other_words = first[4000:4800], phrases.said(0, words=2)
    plug(spoken(other_words, first, knock, second, speak(0, 5), other_words, third))
    finished = run("enroll", door, "owner", "--mic", "--keep", tmp_path / "kept")
    assert finished.returncode == 0, finished.stderr
    told = [line for line in finished.stderr.splitlines() if "good" in line or "Again" in line]
    expected = ["Take 1", "not match", "Take 2", "too long", "not match", "Take 3"]
    assert all(words in line for words, line in zip(expected, told, strict=True))
    model = load(door)
    assert model.scorer.voiceprints[0] == voiceprint(model, tmp_path / "kept")

    plug(spoken(phrases.said(0), other_words, phrases.said(1)))
    heard = run("listen", door, "--mic", "--seconds", 8.5, "--json").stdout.splitlines()
    assert [json.loads(line)["speaker"] for line in heard] == ["owner", None, None]


@pytest.mark.usefixtures("_ctrl_c")
def test_two_takes_enroll_nobody_and_are_kept(plug, tmp_path):
    phrases.blank().save(door := tmp_path / "phrase.vox")
    plug(spoken(*(take for take, _ in phrases.takes(0)[:2])))
    assert "only 2 of 3 takes" in refusal("enroll", door, "owner", "--mic", "--keep", tmp_path)
    assert (load(door).names, len([*tmp_path.glob("*.wav")])) == ((), 2)


def test_a_device_without_16_khz_is_resampled(plug, door):
    plug(samples := speak(1, 2, 48000), 48000)
    heard = json.loads(run("listen", door, "--mic", "--seconds", 2, "--json").stdout)
    assert heard["scores"] == load(door).identify(samples, 48000).scores


def test_what_can_be_refused_is_refused_before_anyone_speaks(plug, door, tmp_path):
    plug(TALK, is_refused=True)
    for arguments, words in [
        (("enroll", door, "voice-01", "--mic"), "--replace"),
        (("enroll", door, "Voice-01", "--mic"), "only in case"),
        (("enroll", FIXTURES / "v2" / "hybrid.vox", "owner", "--mic"), "retrained"),
        (("enroll", door, "owner", "--mic", "--keep", door), "no file can be written"),
        (("enroll", door, "owner", "a.wav", "--mic"), "either"),
        (("listen", door, "a.wav", "--device", 0), "Add --mic"),
        (("listen", door, "--mic", "--seconds", "nan"), "more than 0"),
        (("listen", door), "one of these"),
        (("listen", door, "-", "a.wav"), "one of these"),
        (("record", tmp_path), "either"),
    ]:
        assert words in refusal(*arguments)


def test_microphones_are_listed(plug):
    plug(TALK)
    assert run("microphones").stdout.split() == ["0", "Headset", "ALSA", "the", "default"]
