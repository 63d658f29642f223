"""The project that `voxchip firmware` writes, and its images."""

import io
import subprocess

import msgspec
import pytest
from intelhex import IntelHex

from support import ROOT, needs, run
from voxchip import trainer
from voxchip.codegen.compiler import Compiler
from voxchip.tools.boards import BOARDS, build_firmware
from voxchip.tools.boards import firmware as building
from voxchip.tools.boards.catalogue import Memory, find_board
from voxchip.trainer.errors import VoxchipError


@needs("arm-none-eabi-gcc", "make")
@pytest.mark.parametrize("name", BOARDS)
def test_the_makefile_builds_the_same_image_without_a_warning(
    built, trained, slots_model, name, tmp_path
):
    firmware = built(slots_model if find_board(name).page_bytes else trained("gaussian"), name)
    firmware.write(tmp_path)
    strict = "CFLAGS=-Wpedantic -Wconversion -Wshadow -Werror"
    subprocess.run(["make", "-C", tmp_path, strict], check=True, capture_output=True)
    assert (tmp_path / "build/firmware.bin").read_bytes() == firmware.binary
    if image := firmware.images.get("firmware.uf2"):
        assert (tmp_path / "build/firmware.uf2").read_bytes() == image
    ours = IntelHex(io.StringIO(firmware.images["firmware.hex"].decode()))
    theirs = IntelHex(str(tmp_path / "build/firmware.hex"))
    assert (ours.segments(), ours.tobinstr()) == (theirs.segments(), theirs.tobinstr())


def test_the_command_is_repeatable_and_spares_edited_files(built, trained, tmp_path, monkeypatch):
    monkeypatch.setattr(Compiler, "run", Compiler.run.__wrapped__)
    model, folder = trained("gaussian"), tmp_path / "my project"
    model.save(tmp_path / "model.vox")
    command = ("firmware", tmp_path / "model.vox", "--board", "netduinoplus2", "-o", folder)
    done = run(*command)
    assert done.returncode == 0
    assert "of 131,072 bytes" in done.stdout
    assert {each.stat().st_mode & 0o777 for each in folder.iterdir()} == {0o600}
    assert (folder / "firmware.elf").read_bytes() == built(model, "netduinoplus2").elf
    (folder / "verdict.h").write_text("mine")
    with pytest.raises(VoxchipError, match=r"verdict\.h"):
        built(model, "netduinoplus2").write(folder)
    assert (folder / "verdict.h").read_text() == "mine"


def test_too_many_slots_are_refused_with_both_sizes(tmp_path):
    trainer.new(128, rate=8000).save(tmp_path / "model.vox")
    done = run("firmware", tmp_path / "model.vox", "--board", "nrf52840dk", "-o", tmp_path / "out")
    assert done.returncode == 2
    assert "bytes of flash, and the board has 1,048,576. Use fewer --slots" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("memory", "cure"), [("flash", "fewer `features`"), ("ram", "fewer speakers")]
)
def test_one_byte_too_many_is_refused(built, trained, monkeypatch, memory, cure):
    model, board = trained("gaussian"), find_board("netduinoplus2")
    needed = getattr(built(model, board.name), f"{memory}_bytes")
    smaller = {memory: Memory(getattr(board, memory).origin, needed - 1)}
    monkeypatch.setattr(building, "find_board", lambda _: msgspec.structs.replace(board, **smaller))
    with pytest.raises(VoxchipError, match=f"needs {needed:,} .* has {needed - 1:,}.*{cure}"):
        build_firmware(model, board.name)


@pytest.mark.parametrize(
    ("method", "cure"),
    [
        ("gaussian", "Use fewer `features`, or fewer speakers, or a larger"),
        ("trees", "Use `max_flash=1000`, or fewer speakers, or a larger"),
        ("voiceprint", "Use fewer speakers, or a larger"),
    ],
)
def test_the_cure_is_one_that_shrinks_this_model(method, cure, monkeypatch):
    board = find_board("microbit")
    board = msgspec.structs.replace(board, flash=Memory(board.flash.origin, 9000))
    monkeypatch.setattr(building, "find_board", lambda _: board)
    with pytest.raises(VoxchipError, match=f"has 9,000. {cure}"):
        build_firmware(
            trainer.load(ROOT / "tests" / "fixtures" / "v3" / f"{method}.vox"), board.name
        )
