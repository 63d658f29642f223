"""The voiceprints' store, with the power cut at every step."""

import ctypes
import itertools

import numpy as np
import pytest

CUT, SLOT, NEIGHBOUR = -1, 1, 2
FIRST, SECOND, THIRD = (
    (f"voice-0{n}".encode(), np.random.default_rng(n).bytes(1018)) for n in (1, 2, 3)
)


def store(board, slot, record, cut=-1, tears=False):
    """Save a record, or erase the slot if it is None."""
    board.number("steps_to_cut").value, board.number("cut_tears").value = cut, tears
    return board.store(slot, *record or (None,))


def find(board, slot):
    board.c.store_find.restype = ctypes.c_void_p
    if (address := board.c.store_find(slot)) is None:
        return None
    size = ctypes.c_uint32.from_address(address + 8).value
    return ctypes.string_at(address + 12), ctypes.string_at(address + 60, size)


def cuts(board, record, tears):
    """Leaves flash as each cut would, up to and with the run that no cut stops."""
    before = board.flash.raw
    for step in itertools.count():
        board.flash.raw = before
        outcome = store(board, SLOT, record, step, tears)
        yield step
        if outcome != CUT:
            return


def leave_two_whole_records(board):
    store(board, SLOT, FIRST)
    next(step for step in cuts(board, SECOND, tears=False) if find(board, SLOT) == SECOND)
    assert FIRST[1] in board.flash.raw


HISTORIES = {
    "erased flash": lambda board: None,
    "zeroed flash": lambda board: setattr(board.flash, "raw", bytes(len(board.flash))),
    "one record": lambda board: store(board, SLOT, FIRST),
    "a replaced record": lambda board: [store(board, SLOT, each) for each in (FIRST, SECOND)],
    "a torn record": lambda board: [
        store(board, SLOT, FIRST),
        store(board, SLOT, SECOND, 99, True),
    ],
    "two whole records": leave_two_whole_records,
    "two the other way": lambda board: [store(board, SLOT, FIRST), leave_two_whole_records(board)],
}


@pytest.mark.parametrize("tears", [False, True])
@pytest.mark.parametrize("record", [THIRD, None], ids=["save", "erase"])
@pytest.mark.parametrize("history", HISTORIES)
def test_a_cut_at_any_step_leaves_the_old_record_or_the_new(board, history, record, tears):
    HISTORIES[history](board)
    store(board, NEIGHBOUR, FIRST)
    old, found = find(board, SLOT), []
    for _ in cuts(board, record, tears):
        found.append(find(board, SLOT))
        assert find(board, NEIGHBOUR) == FIRST
        assert store(board, SLOT, SECOND) == 1
        assert find(board, SLOT) == SECOND
    assert len(found) > (250 if record else 2)
    assert [each for each, _ in itertools.groupby(found)] == list(dict.fromkeys([old, record]))


def test_no_copy_outlasts_a_replacement_or_an_erasure(board):
    store(board, SLOT, FIRST)
    store(board, SLOT, SECOND)
    assert FIRST[1][:16] not in board.flash.raw
    store(board, SLOT, None)
    assert set(board.flash.raw) == {0xFF}


def test_worn_flash_is_noticed_and_the_old_record_stands(board):
    store(board, SLOT, FIRST)
    board.number("stuck_bits").value = 1 << 30
    assert store(board, SLOT, SECOND) == 0
    assert find(board, SLOT) == FIRST
