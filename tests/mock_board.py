"""The firmware of a board with a microphone, running in this process on mock hardware."""

import ctypes
import os
import secrets
import select
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from voxchip.codegen.compiler import build_library
from voxchip.tools.boards.catalogue import find_board
from voxchip.tools.boards.link import Link
from voxchip.tools.boards.project import Project

BOARD, RATE, BLOCK = "nrf52840dk", 16000, 800
_HARDWARE = {
    "board.c",
    "main.c",
    "matrix.c",
    "microphone.c",
    "nrf.c",
    "nrf52.c",
    "ring.c",
    "startup.c",
}


class MockFirmware:
    """`edit` may change the text of the project's files."""

    def __init__(self, model, folder, edit=lambda name, text: text, board=BOARD):
        self.model, self.project = model, Project.of(model, find_board(board))
        for name, text in self.project.code.items():
            (folder / name).write_text(edit(name, text))
        units = [folder / unit for unit in self.project.units if unit not in _HARDWARE]
        mock = Path(__file__).with_suffix(".c")
        self.library = build_library([mock, *units], folder, ["-O1", f"-I{folder}"])


class MockBoard:
    """A `Wire`, on which silence takes no time."""

    def __init__(self, firmware, flash=b""):
        self.firmware = firmware
        self.power_up(flash)

    def power_up(self, flash=b""):
        """A fresh copy of the library has fresh variables."""
        library = self.firmware.library
        self.c = ctypes.CDLL(shutil.copy(library, library.with_stem(secrets.token_hex(8))))
        self.flash = (ctypes.c_char * (16 * 4096)).in_dll(self.c, "flash")
        self.flash.raw = flash.ljust(len(self.flash), b"\xff")
        self.c.mock_start()
        self.banner = self.lines()

    def number(self, name):
        return ctypes.c_int.in_dll(self.c, name)

    def store(self, slot, name, data=b"print"):
        """Save a record, or erase the slot if there is no name. It gives -1 if the power failed."""
        return self.c.mock_store(slot, name and name.ljust(48, b"\0"), data, len(data))

    def send(self, data):
        self.c.mock_receive(data, len(data))

    def receive(self):
        count = ctypes.c_size_t.in_dll(self.c, "sent_bytes")
        data = ctypes.string_at(ctypes.byref(ctypes.c_char.in_dll(self.c, "sent")), count.value)
        count.value = 0
        return data

    def lines(self):
        return [line for line in self.receive().decode(errors="replace").splitlines() if line]

    def type(self, text):
        self.send(text.encode() + b"\r\n")
        return self.lines()

    def hear(self, samples, *, keeping_up=True):
        for block in np.pad(samples, (0, -len(samples) % BLOCK)).reshape(-1, BLOCK):
            self.c.mock_hear(block.astype(np.int16).tobytes())
            if keeping_up:
                self.c.mock_work()

    def say(self, samples):
        """The lines printed for an utterance between pauses."""
        self.hear(np.pad(samples, (BLOCK, RATE)))
        return self.lines()


def link_to(wire, patience=60):
    return Link(wire, "mock", "Mend the mock.", patience)


@contextmanager
def serial_port(answer):
    """The name of a pseudo-terminal. `answer` maps bytes to a reply, or to None to unplug it."""
    ours, theirs = os.openpty()
    stop = threading.Event()

    def serve():
        while not stop.is_set():
            if select.select([ours], [], [], 0.05)[0]:
                if (reply := answer(os.read(ours, 4096))) is None:
                    break
                os.write(ours, reply)
        os.close(ours)

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield os.ttyname(theirs)
    finally:
        stop.set()
        thread.join()
        os.close(theirs)
