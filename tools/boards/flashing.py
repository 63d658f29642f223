"""Putting a model's firmware on a real board."""

import re
import subprocess
import sys
import warnings

from voxchip.tools.boards.catalogue import Board, Programmer, find_board
from voxchip.tools.boards.drives import choose_drive, copy_to_drive, find_drives
from voxchip.tools.boards.firmware import Firmware, build_firmware
from voxchip.trainer.errors import Argument, VoxchipError, VoxchipWarning
from voxchip.trainer.files import StrPath, scratch_folder
from voxchip.trainer.model.model import Model


def flash(
    model: Model,
    board: str,
    *,
    unlock: bool = False,
    drive: StrPath | None = None,
    erase: bool = False,
) -> Firmware:
    """Build the firmware, and copy it to the board's USB drive or run the board's programmer.

    `drive` names that drive, in place of a search. Stored voiceprints stay, unless `unlock` lets
    the programmer open a locked chip or `erase` allows a drive that erases the chip.
    """
    found = find_board(board)
    if unlock and (erase or drive is not None or not found.programmer):
        raise VoxchipError(Argument("unlock", True), ": a USB drive has no use for it. Omit it.")
    drive_erases = bool(found.drive and found.drive.erases)
    if erase and not drive_erases:
        cause = f": the {found.title} has no drive that erases voiceprints. Omit it."
        raise VoxchipError(Argument("erase", True), cause)
    programmer = found.programmer
    if programmer and drive is None and not erase and _prefers(programmer, found, unlock):
        command = programmer.command(unlock=str(unlock).lower())
        firmware = build_firmware(model, board)
        _run(programmer, command, firmware)
        return firmware
    if drive_erases and not erase:
        raise VoxchipError(
            f"{board}: its drive would erase any voiceprints that it holds. If it has none to "
            "keep, give ",
            Argument("erase", True),
            f". To keep them, name no drive and run: {programmer.install}" if programmer else ".",
        )
    folder = choose_drive(found, drive)
    firmware = build_firmware(model, board)
    copy_to_drive(firmware, folder)
    return firmware


def _prefers(programmer: Programmer, board: Board, unlock: bool) -> bool:
    if unlock or not board.drive:
        return True
    return programmer.find() is not None and (board.drive.erases or not find_drives(board.drive))


def _run(programmer: Programmer, command: list[str], firmware: Firmware) -> None:
    board = firmware.project.board.name
    with scratch_folder(firmware.images) as folder:
        try:
            output = subprocess.PIPE if programmer.written else None
            finished = subprocess.run(
                command, cwd=folder, env=programmer.environment(), stdout=output
            )
        except OSError as error:
            raise VoxchipError(
                f"{command[0]}: cannot be run ({error.strerror}). "
                f"Install it anew: {programmer.install}"
            ) from error
    printed = (finished.stdout or b"").decode(errors="replace")
    print(printed, end="", file=sys.stderr)
    if finished.returncode and programmer.written and programmer.written in printed:
        message = f"{board}: it is flashed. If it has not started, plug it in again."
        warnings.warn(message, VoxchipWarning, stacklevel=3)
    elif finished.returncode:
        cause = f"{board}: {programmer.program} could not flash the {firmware.project.board.title}."
        named = {f"{{{name}}}": Argument(name, True) for name in ("unlock", "erase")}
        named["{drive}"] = Argument("drive")
        advice = re.split(r"(\{\w+\})", programmer.advice)
        raise VoxchipError(f"{cause} ", *(named.get(part, part) for part in advice))
