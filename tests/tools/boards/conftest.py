from functools import cache

import pytest
from msgspec.structs import replace

from mock_board import MockBoard, MockFirmware
from voxchip import trainer
from voxchip.tools.boards import build_firmware
from voxchip.trainer.recordings.synthetic import speak


@pytest.fixture(scope="session")
def slots_model():
    """Two slots, and nobody enrolled. At 8 kHz, a board's microphone needs the decimator.

    Its limits were set on people, so they are set anew to tell synthetic voice 0 from voice 3.
    """
    model = trainer.new(2, rate=8000)
    rule, lengths = model.rule, len(model.rule.lengths)
    gate = replace(rule.gate, least=((0,) * lengths,) * len(rule.gate.least))

    def with_threshold(threshold):
        row = (threshold,) * lengths
        level = replace(rule.levels[0], verify=row, identify=(row,) * len(rule.crowds))
        return replace(model, rule=replace(rule, gate=gate, levels=(level, *rule.levels[1:])))

    # A verdict's threshold is the table's and a lift, so the table gets what is left of the score.
    enrolled = trainer.enroll(with_threshold(0), "voice-01", [(speak(0, 13), 16000)])
    results = [enrolled.identify(speak(voice, 3, take=100), 16000) for voice in (0, 3)]
    return with_threshold(sum(each.score - each.threshold for each in results) // 2)


@pytest.fixture(scope="session")
def built():
    """`built(model, board)` builds each firmware once."""
    return cache(build_firmware)


@pytest.fixture(scope="session")
def mock_firmware(slots_model, tmp_path_factory):
    return MockFirmware(slots_model, tmp_path_factory.mktemp("mock"))


@pytest.fixture
def board(mock_firmware):
    return MockBoard(mock_firmware)


@pytest.fixture(scope="session")
def clip(test_voices):
    """A second of speech."""
    samples, rate = test_voices["voice-01"][0]
    return samples[:rate], rate


@pytest.fixture(scope="session")
def brief_clip(clip):
    """Just enough for a verdict, since an emulator's serial line is slow."""
    return clip[0][:9000], clip[1]


@pytest.fixture
def hurry(request):
    """`hurry(emulator)` lets Renode's clock run ahead of the real one, until the test ends."""

    def start(emulator):
        emulator.tell("emulation SetGlobalAdvanceImmediately true")
        request.addfinalizer(lambda: emulator.tell("emulation SetGlobalAdvanceImmediately false"))

    return start
