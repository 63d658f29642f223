"""The buttons and the micro:bit V2's display, on mock hardware."""

import ctypes
import itertools

import numpy as np
import phrases
import pytest

from mock_board import BLOCK, RATE, MockBoard, MockFirmware
from voxchip.trainer.recordings.synthetic import speak

A, B = 1, 2
OWNER, STRANGER = speak(0, 3, take=100), speak(3, 3, take=100)
ENROLLMENT = np.pad(speak(0, 13), (0, 7 * RATE))
DARK = "..... ..... ..... ..... ....."
TICK = "..... ....# ...#. #.#.. .#..."
CROSS = "#...# .#.#. ..#.. .#.#. #...#"
QUESTION = ".###. #...# ..##. ..... ..#.."
ONE = "..#.. .##.. ..#.. ..#.. .###."


@pytest.fixture(scope="module")
def firmware(slots_model, tmp_path_factory):
    return MockFirmware(slots_model, tmp_path_factory.mktemp("panel"), board="microbit-v2")


@pytest.fixture
def board(firmware):
    """Past its greeting."""
    board = MockBoard(firmware)
    board.hear(np.zeros(2 * RATE))
    return board


def shown(board):
    rows = (ctypes.c_uint8 * 5).in_dll(board.c, "display")
    return " ".join(f"{row:05b}" for row in rows).replace("0", ".").replace("1", "#")


def watch(board, samples):
    """Each picture that the display shows, during these samples and three seconds after."""
    blocks = np.pad(samples, (0, -len(samples) % BLOCK + 3 * RATE)).reshape(-1, BLOCK)
    return [each for each, _ in itertools.groupby(board.hear(b) or shown(board) for b in blocks)]


def press(board, button, seconds=0.2):
    board.number("buttons").value = button
    board.hear(np.zeros(round(seconds * RATE)))
    board.number("buttons").value = 0
    board.hear(np.zeros(BLOCK))
    return board.lines()


def test_a_press_enrolls_with_a_steady_bar_and_the_display_then_tells_who_speaks(board):
    assert press(board, A) == ["speak now, 1"]
    bars = [f"..... ..... {'#' * lit:.<5} ..... ....." for lit in range(1, 6)]
    assert watch(board, ENROLLMENT) == [*bars, TICK, ONE, DARK]
    assert watch(board, OWNER) == [DARK, ONE, DARK]
    assert watch(board, STRANGER) == [DARK, QUESTION, DARK]


def test_a_long_name_scrolls_by_with_a_glyph_for_each_character(board):
    board.type("enroll Hé 7")
    watch(board, ENROLLMENT)
    pictures = watch(board, OWNER)[1:]
    last_columns = ["".join(each.split()[row][-1] for each in pictures) for row in (0, 2, 4)]
    assert [row.rstrip(".") for row in last_columns] == [
        "#.........###",
        "#.###.......#",
        "#..........#",
    ]
    assert (pictures[0], pictures[-1]) == ("..#.# ..#.# ..### ..#.# ..#.#", DARK)


def test_the_bar_comes_back_after_a_take_of_a_phrase_is_refused(tmp_path):
    board = MockBoard(MockFirmware(phrases.blank(), tmp_path, board="microbit-v2"))
    assert press(board, A) == ["say your phrase, 1"]
    takes = phrases.said(0), phrases.said(0, take=1), phrases.said(0, words=7)
    bar = "..... ..... ###.. ..... ....."
    assert watch(board, phrases.with_pauses(*takes))[-3:] == [bar, QUESTION, bar]


def test_a_second_press_cancels_and_a_long_one_is_one_press(board):
    assert press(board, A, seconds=5) == ["speak now, 1"]
    assert press(board, A) == ["not enrolled: cancelled"]
    assert shown(board) == CROSS


def test_a_newcomer_takes_a_free_number_and_nobody_is_replaced(board):
    for number, voice in ((1, 0), (2, 3)):
        assert press(board, A) == [f"speak now, {number}"]
        assert board.say(np.pad(speak(voice, 13), (0, 7 * RATE)))[-1] == f"enrolled {number}"
    assert "every slot is taken" in press(board, A)[0]
    assert shown(board) == CROSS
    board.type("forget 1")
    assert press(board, A) == ["speak now, 1"]


def test_only_a_long_press_forgets(board):
    press(board, A)
    board.say(ENROLLMENT)
    assert press(board, B, seconds=2.9) == press(board, B, seconds=2.9) == []
    assert press(board, B, seconds=3) == ["forgot 1"]
    assert (shown(board), set(board.flash.raw)) == (TICK, {0xFF})


def test_the_buttons_reach_voiceprints_beyond_the_slots(board):
    board.store(5, b"1")
    assert press(board, A) == ["speak now, 2"]
    assert press(board, B, seconds=3)[-1] == "forgot 1"
    assert (shown(board), set(board.flash.raw)) == (TICK, {0xFF})


def test_a_button_that_is_stuck_down_from_the_start_does_nothing(board):
    press(board, A)
    board.say(ENROLLMENT)
    board.number("buttons").value = A | B
    board.c.mock_start()
    board.lines()
    assert press(board, A | B, seconds=10) == []
    assert board.type("list") == ["  1", "1 enrolled"]
