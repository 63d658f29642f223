"""The listener and its console, on mock hardware."""

import re

import numpy as np
import phrases
import pytest

from mock_board import BLOCK, RATE, MockBoard, MockFirmware, link_to
from voxchip import trainer
from voxchip.tools.boards.equivalence import check_link
from voxchip.trainer.recordings.synthetic import speak

OWNER, STRANGER = speak(0, 3, take=100), speak(3, 3, take=100)
ENROLLMENT = np.pad(speak(0, 13), (0, 10 * RATE))


def enroll(board, name, speech=ENROLLMENT):
    assert board.type(f"enroll {name}") == [f"speak now, {name}"]
    return next(line for line in board.say(speech) if "enrolled" in line)


def named(board, speech):
    (line,) = board.say(speech)
    return line.rpartition(" (")[0]


def test_the_owner_is_named_after_a_power_cycle_and_a_stranger_is_not(board):
    assert board.banner[0].endswith("self-test passed")
    assert named(board, OWNER) == "unknown"
    assert enroll(board, "voice 01 é") == "enrolled voice 01 é"
    board.power_up(board.flash.raw)
    assert board.banner[1:] == ["  voice 01 é", "1 enrolled"]
    assert (named(board, OWNER), named(board, STRANGER)) == ("speaker voice 01 é", "unknown")


def test_forgetting_takes_effect_at_once_and_for_good(board):
    enroll(board, "voice-01")
    assert board.type("forget voice-02")[0].startswith("not forgotten")
    assert board.type("forget voice-01") == ["forgot voice-01"]
    assert named(board, OWNER) == "unknown"
    assert set(board.flash.raw) == {0xFF}


def test_a_name_keeps_its_slot_and_a_full_store_refuses_another(board):
    assert enroll(board, "voice-01") == "enrolled voice-01"
    assert "enrolled already" in enroll(board, "voice-02")
    assert enroll(board, "voice-02", np.pad(speak(3, 13), (0, 10 * RATE))) == "enrolled voice-02"
    assert enroll(board, "voice-01") == "enrolled voice-01"
    assert "every slot is taken" in board.type("enroll voice-03")[0]
    assert board.type("list") == ["  voice-01", "  voice-02", "2 enrolled"]


def test_an_enrollment_that_fails_keeps_the_old_voiceprint(board):
    enroll(board, "voice-01")
    stored = board.flash.raw
    clipped = np.clip(ENROLLMENT.astype(int) * 300, -32768, 32767)
    assert "too loud" in enroll(board, "voice-01", clipped)
    assert "too little speech" in enroll(board, "voice-01", np.zeros(121 * RATE))
    board.type("enroll voice-01")
    assert board.type("cancel") == ["not enrolled: cancelled"]
    assert board.flash.raw == stored
    board.number("stuck_bits").value = 1
    assert "worn out" in enroll(board, "voice-01")
    assert named(board, OWNER) == "speaker voice-01"


def test_a_check_leaves_the_stored_voiceprints_alone(board, clip):
    enroll(board, "voice-01")
    stored, link = board.flash.raw, link_to(board)
    assert check_link(board.firmware.project, link, link.greet(), [clip]).mismatches == 0
    assert board.flash.raw == stored
    assert named(board, OWNER) == "speaker voice-01"


def test_voiceprints_of_another_model_are_kept_and_accept_nobody(board, tmp_path):
    def of_another_background(name, text):
        text = text.replace("model_self_test(&state)", "VOX_OK")  # which would notice the edit
        return re.sub(r"(#define VOX_FINGERPRINT) .*", r"\1 1u", text)

    enroll(board, "voice-01")
    model = trainer.enroll(board.firmware.model, "voice-04", [(speak(3, 9), RATE)])
    other = MockBoard(MockFirmware(model, tmp_path, of_another_background), board.flash.raw)
    assert other.banner[1:3] == ["  voice-04", "  voice-01 (of another model: enroll again)"]
    assert named(other, OWNER) != "speaker voice-01"
    assert named(other, speak(3, 9)[: 4 * RATE]) == "speaker voice-04"
    assert "the model itself" in other.type("enroll voice-04")[0]
    assert enroll(other, "voice-01") == "enrolled voice-01"
    assert named(other, OWNER) == "speaker voice-01"


def test_voiceprints_beyond_the_slots_are_listed_forgotten_and_replaced(board):
    for slot, name in ((2, "voice-01"), (3, "voice-02"), (7, "voice-03")):
        board.store(slot, name.encode())
    assert board.type("list")[0] == "  voice-01 (in a slot that this model lacks)"
    assert enroll(board, "voice-01") == "enrolled voice-01"
    assert board.type("forget voice-02") == ["forgot voice-02"]
    assert [board.flash.raw.count(b"voice-0%d" % n) for n in (1, 2, 3)] == [1, 0, 1]


@pytest.fixture(scope="module")
def without_slots(trained, tmp_path_factory):
    return MockFirmware(trained("gaussian"), tmp_path_factory.mktemp("gaussian"))


def test_a_model_without_slots_forgets_what_another_stored(board, without_slots):
    board.store(0, b"owner")
    board = MockBoard(without_slots, board.flash.raw)
    assert board.banner[-2].startswith("  owner (")
    assert board.type("forget owner") == ["forgot owner"]
    assert board.type("forget voice-01")[0].startswith("not forgotten")
    assert set(board.flash.raw) == {0xFF}


def test_the_printed_verdict_is_pythons(without_slots):
    board, model = MockBoard(without_slots), without_slots.model
    _, result = board.firmware.project.sources.reference().listen(np.pad(OWNER, (0, RATE)))
    numbers = f"score {result.score}, threshold {result.threshold}, {result.speech_ms} ms of speech"
    verdict = {1: "unknown", 2: f"speaker {model.speakers[result.best]}"}[result.outcome]
    assert board.say(OWNER) == [f"{verdict} ({numbers})"]
    assert "voxchip new --slots" in board.type("enroll voice-05")[0]


def test_a_backlog_loses_nothing_and_an_overrun_is_told(board):
    expected = MockBoard(board.firmware).say(OWNER)
    for burst in np.split(np.pad(OWNER, (BLOCK, RATE + 9 * BLOCK)), 6):
        board.hear(burst, keeping_up=False)
        board.c.mock_work()
    assert board.lines() == expected
    board.hear(OWNER, keeping_up=False)
    board.c.mock_work()
    assert board.lines() == ["overrun: some audio was lost"]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("  enroll   voice-01  ", "speak now, voice-01"),
        ("enroll voice-0é\x7f1", "speak now, voice-01"),
        ("enroll " + "x" * 47, "speak now, " + "x" * 47),
        ("enroll " + "x" * 48, "not enrolled: a name has at most 47 bytes"),
        ("enroll " + "x" * 500, "that line was too long, or was not plain text"),
        ("enroll \x1b[2J", "that line was too long, or was not plain text"),
        ("forget", "commands: enroll NAME, cancel, forget NAME, list, reset"),
    ],
)
def test_lines_as_people_type_them(board, typed, answer):
    assert board.type(typed) == [answer]


def test_enter_recovers_from_a_stray_start_of_frame(board):
    board.send(b"\xc0\r")
    board.receive()
    assert board.type("list") == ["0 enrolled"]


def test_a_pass_phrase_is_asked_for_until_three_takes_agree(tmp_path):
    board = MockBoard(MockFirmware(phrases.blank(), tmp_path))
    assert board.type("enroll voice-01") == ["say your phrase, voice-01"]
    first, second, third = (phrases.said(0, take=take) for take in range(3))
    wrong = phrases.said(0, words=7)
    lines = board.say(phrases.with_pauses(first, second, wrong, third))
    assert lines[:2] == ["33%: say it again", "66%: say it again"]
    assert "differs" in lines[2]
    assert lines[-1] == "enrolled voice-01"
    board.power_up(board.flash.raw)
    assert (named(board, phrases.said(0)), named(board, wrong)) == ("speaker voice-01", "unknown")
    link, clips = link_to(board), [(phrases.said(0), RATE)]
    assert check_link(board.firmware.project, link, link.greet(), clips).mismatches == 0
