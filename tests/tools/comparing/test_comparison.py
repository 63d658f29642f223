"""Choosing a method, and the command that does it."""

import json
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from support import run
from voxchip.tools import comparing
from voxchip.tools.boards import firmware
from voxchip.tools.boards.catalogue import Memory, find_board
from voxchip.tools.comparing import Comparison, Entry, compare
from voxchip.tools.comparing.advice import recommend
from voxchip.tools.comparing.fitting import fit
from voxchip.trainer import VoxchipError
from voxchip.trainer.errors import Argument, Message
from voxchip.trainer.evaluation.metrics import Rate
from voxchip.trainer.recordings import synthetic
from voxchip.trainer.training.encoders import shipped_encoder
from voxchip.trainer.training.methods import METHODS


def entry(method, flash, rejected, let_in=None, misfit=None):
    let_in = None if let_in is None else Rate(let_in, 0, 1)
    rates = Rate(0.02, 0.01, 0.04), Rate(rejected, 0, 1), let_in
    return Entry(method, 8000, *rates, flash, 1000, 500, 2_000_000, 2_600_000, misfit=misfit)


@pytest.mark.parametrize(
    ("entries", "method", "reason"),
    [
        ([entry("small", 10, 0.2), entry("big", 90, 0.1)], "big", "12.0 points, against 22.0"),
        ([entry("big", 90, 0.1), entry("small", 10, 0.105)], "small", "least flash"),
        ([entry("lax", 10, 0, 0.05), entry("firm", 90, 0.2, 0.01)], "firm", "10 times FAR"),
        ([entry("big", 90, 0, misfit="no room"), entry("small", 10, 0.5)], "small", "only one"),
        ([entry("big", 90, 0, misfit="no room")], None, "No method suits"),
    ],
)
def test_the_recommendation(entries, method, reason):
    chosen, why = recommend(entries, find_board("microbit"))
    assert chosen == method
    assert reason in why


def test_one_speaker_on_a_small_board(tmp_path, monkeypatch):
    board = msgspec.structs.replace(find_board("nrf52840dk"), flash=Memory(0, 18_000))
    monkeypatch.setattr(firmware, "find_board", lambda _: board)
    synthetic.write_voices(tmp_path / "owner", synthetic.voices(1, clips=4, seconds=2.5, rate=8000))
    synthetic.write_voices(tmp_path / "other", synthetic.voices(1, 1, 2, 8000, first_voice=5))
    options = "--strangers", tmp_path / "other", "--board", board.name, "--jobs", 1, "--json"
    done = run("compare", tmp_path / "owner", *options)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("warning: voice-01: only") == 1

    comparison = json.loads(done.stdout)
    entries = {each["method"]: each for each in comparison["methods"]}
    assert entries.keys() == {"hybrid", "voiceprint"}
    assert comparison["skipped"].keys() == METHODS.keys() - entries.keys()
    assert "needs 16000 Hz" in comparison["skipped"]["neural"]
    assert "the only speaker" in comparison["skipped"]["gaussian"]
    assert (comparison["target"], comparison["optimistic"]) == ("cortex-m4", True)
    assert (comparison["attempts"], comparison["stranger_attempts"]) == (1, 1)

    hybrid = entries["hybrid"]
    assert hybrid["closed_set_errors"] == 0
    assert hybrid["intervals"]["strangers_let_in"] is None, "one stranger gives no interval"
    assert 5000 < hybrid["flash_bytes"] < hybrid["firmware_flash_bytes"] <= 18_000
    assert (
        500
        < hybrid["ram_bytes"]
        < hybrid["ram_bytes"] + hybrid["stack_bytes"]
        < hybrid["firmware_ram_bytes"]
    )
    assert 100_000 < hybrid["instructions_per_second"] < hybrid["estimated_clock_hz"]
    assert "the board has 18,000" in entries["voiceprint"]["misfit"]
    assert comparison["recommended"] == "hybrid"


def test_the_small_encoder_is_tried_where_the_large_does_not_fit(trained):
    found = fit(trained("neural"), "microbit", lambda budget: trained("neural", max_flash=budget))
    assert (found.misfit, found.model.scorer.encoder) == (None, shipped_encoder("small"))
    assert found.firmware.flash_bytes < found.max_flash


def test_the_table_has_a_column_for_each_method(monkeypatch):
    sizes = {"firmware_flash_bytes": 12000, "firmware_ram_bytes": 3000, "max_flash": 9000}
    small = replace(entry("small", 9000, 0.25), **sizes)
    entries = (
        small,
        entry("big", 400_000, 0.5, misfit=Message("tiny: use ", Argument("max_flash", 9))),
    )
    comparison = Comparison(
        entries, {"odd": "no use."}, "small", "It fits.", "cortex-m0", "tiny", 40, 0, True, "Hm."
    )
    monkeypatch.setattr(comparing, "compare", lambda *_, **__: comparison)
    lines = {" ".join(line.split()) for line in run("compare", "data").stdout.splitlines()}
    assert lines >= {
        "small big",
        "FRR of verify 25.0% 50.0%",
        "95% interval 1.0 to 4.0 1.0 to 4.0",
        "FAR of verify not tested not tested",
        "Flash, bytes 9,000 400,000",
        "RAM with stack, bytes 1,500 1,500",
        "Firmware's flash 12,000 no fit",
        "odd was skipped: no use.",
        "big does not suit tiny: use --max-flash 9",
        "Hm.",
        "Recommended: --method small --max-flash 9000. It fits.",
    }


def test_bad_input_is_an_error_and_no_empty_table():
    with pytest.raises(VoxchipError, match="board='uno'"):
        compare("unread", board="uno")
    with pytest.raises(VoxchipError, match="no speech was found"):
        compare({"voice-01": (np.zeros(8000, np.int16), 8000)}, jobs=1)
