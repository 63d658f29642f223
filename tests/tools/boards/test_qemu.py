"""Whole firmwares on the boards that QEMU emulates."""

import itertools
import json
import os
import pickle
import socket
import subprocess
import sys
from pathlib import Path

import msgspec
import numpy as np
import pytest
import soundfile

from building import call
from stored import LATEST
from support import needs, run
from voxchip.tools.boards import build_firmware, emulate, programs
from voxchip.tools.boards import emulator as emulators
from voxchip.tools.boards import firmware as building
from voxchip.tools.boards.catalogue import Memory, find_board
from voxchip.tools.boards.equivalence import check_link
from voxchip.tools.boards.remote import Remote
from voxchip.tools.cores import CORES
from voxchip.trainer import load
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.recordings.synthetic import speak
from voxchip.trainer.training.methods import METHODS

pytestmark = needs("qemu-system-arm")


def prove(firmware, clip):
    with emulate(firmware) as emulator:
        link = emulator.link
        check = check_link(firmware.project, link, link.greet(), [clip])
        assert link.read_line().endswith(
            f"{firmware.project.sources.model_id:08X}, self-test passed"
        )
        assert (check.frames > 10, check.details) == (True, ())
        assert firmware.stack_bytes / 2 < link.greet().stack_used <= firmware.stack_bytes


@pytest.mark.parametrize(
    ("name", "method"), [*(("microbit", each) for each in METHODS), ("netduinoplus2", "hybrid")]
)
def test_every_method_gives_pythons_numbers_within_the_stack_bound(
    built, trained, brief_clip, name, method
):
    """test_panel_boards.py has every method on a Cortex-M4."""
    options = {"max_flash": 128 * 1024} if method == "neural" else {}
    prove(built(trained(method, **options), name), brief_clip)


def test_enrollment_on_the_smallest_board(built, slots_model, clip):
    prove(built(slots_model, "microbit"), clip)


def test_ziglang_alone_builds_a_working_firmware(trained, brief_clip, monkeypatch):
    monkeypatch.setenv("VOXCHIP_COMPILER", "zig")
    firmware = build_firmware(trained("gaussian"), "microbit")
    assert firmware.compiler.startswith("ziglang")
    prove(firmware, brief_clip)


@needs("arm-none-eabi-gcc")
def test_it_runs_after_a_bootloader_that_leaves_the_core_in_disorder(
    brief_clip, tmp_path, monkeypatch
):
    board, start = find_board("netduinoplus2"), 0x0801_0000
    loader, source = tmp_path / "loader.elf", Path(__file__).with_name("untidy_bootloader.c")
    options = ["-O1", "-nostdlib", "-Wl,-Ttext=0x08000000,-e,boot", f"-DAPPLICATION={start}"]
    call("arm-none-eabi-gcc", *CORES[board.core].gcc_flags, *options, source, "-o", loader)
    images = f"-kernel {loader} -device loader,file={tmp_path / 'firmware.bin'},addr={start}"
    arguments = board.emulator.arguments.replace("-kernel firmware.elf", images)
    emulator = msgspec.structs.replace(board.emulator, arguments=arguments)
    board = msgspec.structs.replace(board, flash=Memory(start, 1 << 19), emulator=emulator)
    monkeypatch.setattr(building, "find_board", lambda _: board)
    firmware = build_firmware(load(LATEST / "gaussian.vox"), board.name)
    (tmp_path / "firmware.bin").write_bytes(firmware.binary)
    prove(firmware, brief_clip)


def test_the_board_prints_its_verdict(built, trained):
    model = trained("gaussian")
    with emulate(built(model, "microbit")) as emulator:
        emulator.link.greet()
        _, result = Remote(emulator.link).listen(np.pad(speak(1, 2, 8000), (0, 8000)))
        emulator.link.read_line()
        verdict = {1: "unknown", 2: f"speaker {model.speakers[result.best]}"}[result.outcome]
        assert emulator.link.read_line().startswith(f"{verdict} (score {result.score}, ")


def test_the_command(trained, brief_clip, tmp_path, monkeypatch):
    trained("gaussian").save(tmp_path / "model.vox")
    soundfile.write(tmp_path / "clip.wav", *brief_clip)
    command = ("check", tmp_path / "model.vox", tmp_path / "clip.wav", "--board", "netduinoplus2")
    done = run(*command, "--json")
    assert (done.returncode, json.loads(done.stdout)["mismatches"]) == (0, 0)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs.sysconfig, "get_path", lambda _: str(tmp_path))
    assert "apt install qemu-system-arm" in run(*command).stderr


def test_an_emulator_killed_in_mid_check_is_reported(built, trained, clip):
    firmware, calls = built(trained("gaussian"), "microbit"), itertools.count()
    with emulate(firmware) as emulator:
        greeting, send = emulator.link.greet(), emulator.wire.send
        emulator.wire.send = lambda data: (next(calls) == 30 and emulator.kill()) or send(data)
        with pytest.raises(VoxchipError, match="connection was lost"):
            check_link(firmware.project, emulator.link, greeting, [clip])


def test_an_emulator_that_cannot_start_is_quoted(built, trained, monkeypatch):
    firmware = built(trained("gaussian"), "microbit")
    broken = msgspec.structs.replace(firmware.project.board.emulator, arguments="-machine absent")
    monkeypatch.setattr(emulators, "find_emulator", lambda _: broken)
    with pytest.raises(VoxchipError, match=r"(?s)did not start.*machine"), emulate(firmware):
        pass


def test_no_emulator_outlives_a_killed_voxchip(built, trained, tmp_path):
    """The test holds the other end of the UART, which closes only when QEMU has gone."""
    ours, theirs = socket.socketpair()
    script = """if True:
        import pickle, socket, sys, time
        from voxchip.tools.boards import emulate
        with emulate(pickle.load(sys.stdin.buffer)) as emulator:
            emulator.link.greet()
            uart = emulator.wire._connection.fileno()
            socket.send_fds(socket.socket(fileno=int(sys.argv[1])), [b"!"], [uart])
            time.sleep(600)
    """
    command = [sys.executable, "-c", script, str(theirs.fileno())]
    options = {"env": os.environ | {"TMPDIR": str(tmp_path)}, "pass_fds": [theirs.fileno()]}
    with ours, theirs, subprocess.Popen(command, stdin=subprocess.PIPE, **options) as voxchip:
        pickle.dump(built(trained("gaussian"), "microbit"), voxchip.stdin)
        voxchip.stdin.flush()
        theirs.close()
        _, descriptors, _, _ = socket.recv_fds(ours, 1, 1)
        voxchip.kill()
    with socket.socket(fileno=descriptors[0]) as uart:
        uart.settimeout(120)
        while uart.recv(4096):
            pass
