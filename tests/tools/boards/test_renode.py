"""The nRF52840 DK's whole firmware under Renode, with speech played into its microphone."""

import numpy as np
import pytest
import soundfile

from support import needs
from voxchip.tools.boards import emulate
from voxchip.tools.boards.equivalence import check_link
from voxchip.tools.boards.executable import Executable
from voxchip.tools.boards.recording import record_link
from voxchip.trainer.recordings.synthetic import speak

pytestmark = needs("renode")
RATE = 16000


def say(emulator, samples):
    emulator.play(np.pad(samples, (0, RATE)))


def restart(emulator):
    emulator.link.type("reset")
    return emulator.link.await_line("enrolled")


def begin_enrolling(emulator, name, voice):
    emulator.link.type(f"enroll {name}")
    emulator.link.await_line("speak now")
    say(emulator, speak(voice, 13))


def verdict(emulator, voice):
    say(emulator, speak(voice, 3, take=100))
    return emulator.link.await_line("speaker", "unknown").rpartition(" (")[0]


def cut_power_in_mid_write(emulator, firmware):
    """Restart the chip instead of writing the 128th word of any page."""
    executable = Executable(firmware.elf, 0)
    write, reset = (executable.address(name) & ~1 for name in ("flash_write", "core_restart"))
    jump = f"self.PC = type(self.PC).Create({reset}, 32)"
    emulator.tell(f'cpu AddHook {write} "if self.GetRegister(0).RawValue % 4096 == 512: {jump}"')


@pytest.fixture(scope="module")
def firmware(built, slots_model):
    return built(slots_model, "nrf52840dk")


@pytest.fixture(scope="module")
def running(firmware):
    """Renode is slow to start, so the tests share one."""
    with emulate(firmware) as emulator:
        emulator.link.await_line("enrolled")
        yield emulator


@pytest.fixture
def emulator(running):
    """Just restarted, with nothing queued for the microphone."""
    restart(running)
    return running


def test_a_voiceprint_survives_a_reset_a_power_cut_and_a_check(emulator, firmware, clip, hurry):
    link = emulator.link
    hurry(emulator)
    begin_enrolling(emulator, "voice-01", voice=0)
    assert emulator.link.await_line("enrolled") == "enrolled voice-01"
    assert restart(emulator) == "1 enrolled"

    cut_power_in_mid_write(emulator, firmware)
    begin_enrolling(emulator, "voice-01", voice=3)
    assert emulator.link.await_line("enrolled") == "1 enrolled"

    check = check_link(firmware.project, link, link.greet(), [clip])
    assert (check.frames > 10, check.details) == (True, ())
    assert (verdict(emulator, 0), verdict(emulator, 3)) == ("speaker voice-01", "unknown")
    assert link.greet().stack_used <= firmware.stack_bytes


@pytest.mark.filterwarnings("ignore:.*were lost")  # On a busy machine.
def test_a_recording_is_what_was_played(emulator, tmp_path):
    speech = np.tile(speak(0, 2), 60)
    say(emulator, speech[:RATE])
    emulator.play(speech)
    emulator.link.await_line("speaker", "unknown")
    emulator.link.greet()
    take = record_link(tmp_path, emulator.link, RATE, seconds=2)
    last_second = soundfile.read(take.file, dtype="int16")[0][RATE:]
    pieces = np.split(last_second, 20 if take.lost_seconds else 1)
    assert all(piece.tobytes() in speech.tobytes() for piece in pieces)
