"""A bound on a Cortex-M firmware's stack, from its call graph and the compiler's frame sizes.

The firmware has no recursion, and its interrupts share one priority, so the worst case is the
deepest chain of calls with one handler's on top. The only calls that it cannot follow are a Pico's
into RAM and its boot ROM, which take far less than the enrollment that comes before them, and
those to `hybrid`'s trees, which take far less than the front end.
"""

import struct
from collections.abc import Iterator
from itertools import pairwise

from voxchip.tools.boards.executable import Executable

_EXCEPTION_FRAME = 36
"""Eight registers, and a word for alignment."""

_UNRECORDED_FRAME = 64
"""Allowed for assembly, which records no frame: a whole function of it, or a passage in any."""


def deepest_stack(executable: Executable) -> int:
    sizes, frames = executable.functions(), executable.frames()
    depths: dict[int, int] = {}

    def depth(function: int) -> int:
        if function not in depths:
            depths[function] = 0  # A branch back to the start is a loop.
            targets = _branch_targets(function, executable.read(function, sizes[function]))
            deepest = max([_UNRECORDED_FRAME, *(depth(each) for each in targets if each in sizes)])
            depths[function] = (frames.get(function) or _UNRECORDED_FRAME) + deepest
        return depths[function]

    start = executable.address("vectors_start")
    table = executable.read(start, executable.address("vectors_end") - start)
    _, reset, *handlers = (word & ~1 for (word,) in struct.iter_unpack("<I", table))
    return depth(reset) + _EXCEPTION_FRAME + max(depth(each) for each in handlers if each)


def _branch_targets(address: int, code: bytes) -> Iterator[int]:
    """Of each BL and B.W: calls and tail calls. Data that looks like one only adds to the bound."""
    halves = struct.unpack_from(f"<{len(code) // 2}H", code)
    for index, (first, second) in enumerate(pairwise(halves)):
        if first >> 11 == 0b11110 and second & 0x9000 == 0x9000:
            sign = first >> 10 & 1
            high, next_high = (1 ^ sign ^ second >> bit & 1 for bit in (13, 11))
            offset = high << 23 | next_high << 22 | (first & 0x3FF) << 12 | (second & 0x7FF) << 1
            yield address + 2 * index + 4 + offset - (sign << 24)
