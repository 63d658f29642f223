"""The micro:bit V2 and the Pico, whole and emulated: microphone, buttons, lights and flash."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soundfile
from scipy.signal import correlate, lfilter

from support import needs
from voxchip.tools.boards import emulate
from voxchip.tools.boards.equivalence import check_link
from voxchip.tools.boards.recording import record_link
from voxchip.trainer.recordings.synthetic import speak
from voxchip.trainer.training.methods import METHODS

RATE = 16000


def has_rp2040js():
    if not shutil.which("npm"):
        return False
    root = subprocess.run(["npm", "root", "--global"], capture_output=True, text=True).stdout
    return Path(root.strip(), "rp2040js").is_dir()


MICROBIT = pytest.param("microbit-v2", marks=needs("renode"))
PICO = pytest.param("pico", marks=pytest.mark.skipif(not has_rp2040js(), reason="needs rp2040js"))


@pytest.fixture(scope="module", params=[MICROBIT, PICO])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def firmware(built, slots_model, name):
    return built(slots_model, name)


@pytest.fixture(scope="module")
def running(firmware):
    """Renode is slow to start, so the tests share one."""
    with emulate(firmware) as emulator:
        emulator.link.await_line("enrolled")
        if firmware.project.board.name == "microbit-v2":
            emulator.tell(f"include @{Path(__file__).with_name('watch_display.resc')}")
        yield emulator


@pytest.fixture
def emulator(running):
    """Just restarted, with nothing queued for the microphone."""
    restart(running)
    return running


def restart(emulator):
    emulator.link.type("reset")
    return emulator.link.await_line("enrolled")


def verdict(emulator, voice):
    emulator.play(np.pad(speak(voice, 3, take=100), (0, RATE)))
    return emulator.link.await_line("speaker", "unknown").rpartition(" (")[0]


def showed_speaker_1(name, log):
    if name == "pico":
        changes = re.findall(r"LED on at (\S+) ms\nLED off at (\S+) ms", log)
        return any(abs(float(off) - float(on) - 2000) < 100 for on, off in changes)
    return "0 ..#..\n1 .##..\n2 ..#..\n3 ..#..\n4 .###.\n" in log


def test_enroll_at_the_button_reset_and_only_the_owner_is_named(
    emulator, firmware, name, clip, hurry
):
    link = emulator.link
    if name == "microbit-v2":
        hurry(emulator)
    emulator.press("enroll")
    assert link.await_line("speak now") == "speak now, 1"
    emulator.play(np.pad(speak(0, 13), (0, 7 * RATE)))
    assert link.await_line("enrolled") == "enrolled 1"
    assert restart(emulator) == "1 enrolled"

    assert verdict(emulator, 3) == "unknown"
    assert not showed_speaker_1(name, emulator.log)
    assert verdict(emulator, 0) == "speaker 1"
    emulator.press("forget", 3.5)
    assert link.await_line("forgot") == "forgot 1"
    assert showed_speaker_1(name, emulator.log)

    check = check_link(firmware.project, link, link.greet(), [clip])
    assert (check.frames > 10, check.details) == (True, ())
    assert link.greet().stack_used <= firmware.stack_bytes
    assert restart(emulator) == "0 enrolled"


@pytest.mark.filterwarnings("ignore:.*were lost")  # On a busy machine.
def test_a_recording_is_what_was_played_less_its_offset(emulator, tmp_path):
    speech = speak(0, 2)
    emulator.play(np.pad(speech, (0, RATE)))
    emulator.play(np.tile(speech, 30))
    emulator.link.await_line("speaker", "unknown")
    emulator.link.greet()
    take = record_link(tmp_path, emulator.link, RATE, seconds=1.5)
    expected = lfilter([1, -1], [1, -255 / 256], np.tile(speech, 3))[len(speech) :]
    heard = soundfile.read(take.file, dtype="int16")[0][RATE:].astype(float)
    for piece in np.split(heard, 10 if take.lost_seconds else 1):
        energies = correlate(expected**2, np.ones(len(piece)), "valid")
        start = np.argmin(energies - 2 * correlate(expected, piece, "valid"))
        assert np.abs(piece - expected[start : start + len(piece)]).max() < 16  # the ADC's step
    assert heard.std() > 100


@contextmanager
def in_place_of(emulator, before, firmware, folder):
    """Flash a running Renode, which is far quicker than to start another."""

    def load(each):
        (folder / "firmware.elf").write_bytes(each.elf)
        emulator.tell(f"pause; sysbus LoadELF @{folder / 'firmware.elf'}; machine Reset; start")
        emulator.link.await_line(f"{each.project.sources.model_id:08X}")
        emulator.link.await_line("enrolled")

    load(firmware)
    try:
        yield emulator
    finally:
        load(before)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_pythons_numbers(
    running, firmware, built, trained, method, name, brief_clip, tmp_path
):
    tried = built(trained(method), name)
    start = emulate(tried) if name == "pico" else in_place_of(running, firmware, tried, tmp_path)
    with start as emulator:
        link = emulator.link
        check = check_link(tried.project, link, link.greet(), [brief_clip])
        assert (check.frames > 10, check.details) == (True, ())
        assert link.greet().stack_used <= tried.stack_bytes
