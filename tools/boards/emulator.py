"""A firmware running on its board's emulator."""

import itertools
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

from voxchip.tools.boards import supervisor
from voxchip.tools.boards.catalogue import FOLDER, Board, EmulatorProgram
from voxchip.tools.boards.firmware import Firmware
from voxchip.tools.boards.link import Link
from voxchip.trainer.arrays import Pcm
from voxchip.trainer.errors import Argument, VoxchipError
from voxchip.trainer.files import scratch_folder

_PATIENCE = 180.0
"""Seconds. A busy computer can hold an emulator up for long."""

_SILENCE = 2.0
_LOG = "emulator.log"


class SocketWire:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        connection.settimeout(_SILENCE)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, data: bytes) -> None:
        self._connection.sendall(data)

    def receive(self) -> bytes:
        try:
            data = self._connection.recv(4096)
        except TimeoutError:
            return b""
        if not data:
            raise ConnectionError("the emulator stopped")
        return data


class Emulator:
    def __init__(
        self, board: Board, folder: Path, process: "subprocess.Popen[bytes]", wire: SocketWire
    ) -> None:
        self._program, self._folder, self._process = find_emulator(board), folder, process
        self._clips = itertools.count()
        self.wire = wire
        cure = f"Try again, or install {self._program.program} anew: {self._program.install}"
        self.link = Link(wire, f"{board.name} under {self._program.program}", cure, _PATIENCE)

    @property
    def log(self) -> str:
        """What the emulator itself has printed."""
        return _read_log(self._folder)

    def tell(self, line: str) -> None:
        """Give the emulator's own monitor a command."""
        assert self._process.stdin
        with suppress(OSError):  # If it has stopped, the link will say so.
            self._process.stdin.write(line.encode() + b"\n")

    def play(self, samples: Pcm) -> None:
        """Queue samples for the microphone. They arrive at their own level, whatever its gain."""
        if not self._program.play:
            raise VoxchipError(f"{self.link.name}: it has no microphone. Choose another board.")
        file = f"clip-{next(self._clips)}.raw"
        (self._folder / file).write_bytes(samples.astype("<i2").tobytes())
        self.tell(self._program.play.format(file=file))

    def press(self, button: Literal["enroll", "forget"], seconds: float = 0.2) -> None:
        """Hold a button down for so long by the board's clock."""
        if not self._program.press:
            raise VoxchipError(f"{self.link.name}: it has no buttons. Choose another board.")
        self.tell(self._program.press.format(button=button, seconds=seconds))

    def kill(self) -> None:
        _stop(self._process)


def find_emulator(board: Board) -> EmulatorProgram:
    """Refuses a board whose emulator is missing."""
    if board.emulator is None:
        raise VoxchipError(f"{board.name}: it has no emulator. Give its ", Argument("port"), ".")
    board.emulator.locate()
    return board.emulator


@contextmanager
def emulate(firmware: Firmware) -> Iterator[Emulator]:
    """Run a firmware for as long as the context lasts."""
    board = firmware.project.board
    program = find_emulator(board)
    folders = [FOLDER / "emulators" / name for name in program.shared] + [board.folder / "emulator"]
    files = {path.name: path.read_bytes() for each in folders for path in each.glob("*")}
    with scratch_folder(files | firmware.images) as folder, ExitStack() as stack:
        with socket.create_server(("127.0.0.1", 0)) as server, (folder / _LOG).open("wb") as log:
            command = program.command(port=server.getsockname()[1])
            process = subprocess.Popen(
                [sys.executable, "-I", supervisor.__file__, *command],
                cwd=folder,
                env=program.environment() | dict.fromkeys(("TMPDIR", "TMP"), str(folder)),
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
            stack.callback(_stop, process)
            connection = _accept(server, process)
        if connection is None:
            said = _read_log(folder).strip()[-2000:]
            raise VoxchipError(
                f"{program.program}: it did not start. Mend what it reports, or install it anew "
                f"({program.install}):\n{said}"
            )
        yield Emulator(board, folder, process, SocketWire(stack.enter_context(connection)))


def _read_log(folder: Path) -> str:
    return (folder / _LOG).read_text("utf-8", errors="replace")


def _accept(server: socket.socket, process: "subprocess.Popen[bytes]") -> socket.socket | None:
    server.settimeout(0.1)
    deadline = time.monotonic() + _PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(TimeoutError):
            return server.accept()[0]
    return None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    assert process.stdin
    process.stdin.close()
    process.wait()
