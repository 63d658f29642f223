"""Commands for a board: firmware and flash."""

from pathlib import Path
from typing import Annotated

from typer import Option

from voxchip import trainer
from voxchip.tools import boards
from voxchip.tools.cli import terminal
from voxchip.tools.cli.parameters import ModelFile

BoardName = Annotated[str, Option("--board", metavar="B", help=", ".join(boards.BOARDS))]


def firmware(
    model_file: ModelFile,
    board: BoardName,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
) -> None:
    """Write a board's firmware project around a model, and build its images."""
    built = boards.build_firmware(trainer.load(model_file), board)
    written = built.write(output)
    _say_firmware(built)
    drive = built.project.board.drive
    step = f"Copy {drive.image} to the drive {drive.label}" if drive else "Flash firmware.hex"
    if drive and drive.erases:
        step += ", which erases any voiceprints on the board"
    terminal.say(f"Wrote {len(written)} files to {output}. {step}, or read main.c")


def flash(
    model_file: ModelFile,
    board: BoardName,
    unlock: Annotated[
        bool, Option("--unlock", help="Open a locked chip, which erases all that is on it.")
    ] = False,
    drive: Annotated[
        Path | None,
        Option(metavar="DIR", help="The board's USB drive.", show_default="search for it"),
    ] = None,
    erase: Annotated[
        bool, Option("--erase", help="Use a micro:bit V2's drive, which erases its voiceprints.")
    ] = False,
) -> None:
    """Build a board's firmware around a model, and put it on the board."""
    built = boards.flash(trainer.load(model_file), board, unlock=unlock, drive=drive, erase=erase)
    _say_firmware(built)
    terminal.say(f"Flashed. Its serial port runs at {built.project.board.baud} baud.")
    terminal.say(f"Prove it with: voxchip check MODEL --board {board} --port PORT")


def _say_firmware(built: boards.Firmware) -> None:
    project = built.project
    board = project.board
    store = f", {project.store_bytes:,} of them for voiceprints" if project.store_bytes else ""
    stack = f", {built.stack_bytes:,} of them stack"
    terminal.say(f"{board.title}, model {project.sources.model_id:08X}; {built.compiler} -O2")
    terminal.say_table(
        [
            ("Flash", f"{built.flash_bytes:,} of {board.flash.size:,} bytes{store}"),
            ("RAM", f"{built.ram_bytes:,} of {board.ram.size:,} bytes{stack}"),
        ]
    )
