"""inject.py is too slow for every run. This keeps its faults in step with the source."""

from evidence.faults import FAULTS
from support import ROOT


def test_every_fault_still_finds_its_text():
    assert len({fault.name for fault in FAULTS}) == 32
    for fault in FAULTS:
        for file, old, _ in fault.edits:
            assert old in (ROOT / file).read_text("utf-8"), fault.name


def test_every_fault_still_finds_its_tests():
    for test in {test for fault in FAULTS for test in fault.tests}:
        file, _, name = test.partition("[")[0].partition("::")
        assert (ROOT / file).exists(), test
        assert not name or f"def {name}(" in (ROOT / file).read_text("utf-8"), test
