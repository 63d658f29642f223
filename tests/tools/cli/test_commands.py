import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile

import signals
from support import run
from voxchip.tools.cli import demo
from voxchip.tools.cli.parameters import parse_share
from voxchip.trainer import load
from voxchip.trainer.recordings import synthetic


@pytest.fixture(scope="module")
def folder(tmp_path_factory, voices, test_voices, trained):
    folder = tmp_path_factory.mktemp("commands")
    synthetic.write_voices(folder / "enroll", voices)
    synthetic.write_voices(folder / "test", test_voices)
    synthetic.write_voices(folder / "strangers", synthetic.voices(2, 1, 3, first_voice=50))
    soundfile.write(folder / "silent.wav", np.zeros(16000), 16000)
    (folder / "broken.wav").write_bytes(b"not audio")
    trained("hybrid").save(folder / "door.vox")
    return folder


@pytest.fixture(autouse=True)
def _in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def lines(*arguments):
    finished = run(*arguments, "--json")
    assert finished.returncode == 0, finished.stderr
    return [json.loads(line) for line in finished.stdout.splitlines()]


def test_train_lists_the_speakers_and_forecasts_the_errors(trained, tmp_path):
    finished = run(
        "train", "enroll", "-o", tmp_path / "new" / "m.vox", "--jobs", 1, "--max-flash", "32K"
    )
    assert finished.returncode == 0
    assert "Speakers found: voice-01, voice-02, voice-03, voice-04" in finished.stderr
    for words in ("FRR", "FAR", "optimistic"):
        assert words in finished.stdout
    assert load(tmp_path / "new" / "m.vox").scorer == trained("hybrid").scorer


def test_info(trained):
    [info] = lines("info", "door.vox")
    assert (info["method"], info["sample_rate"]) == ("hybrid", 16000)
    assert info["speakers"][1]["name"] == "voice-02"
    assert info["speakers"][1]["features"] == [n + 1 for n in trained("hybrid").scorer.masks[1]]


def test_identify(trained, test_voices):
    given = os.path.join(".", "test", "voice-02")  # noqa: PTH118
    first, _, silent = lines("identify", "door.vox", given, "silent.wav")
    assert first["file"] == given + os.sep + "synthetic-01.wav"
    assert (first["outcome"], first["speaker"], first["best"]) == (
        "speaker",
        "voice-02",
        "voice-02",
    )
    assert first["scores"] == trained("hybrid").identify(*test_voices["voice-02"][0]).scores
    assert silent["outcome"] == "no_speech"
    assert silent["speaker"] is silent["best"] is silent["scores"] is None
    assert "silent.wav: too little speech" in run("identify", "door.vox", "silent.wav").stdout


def test_a_long_sound_that_is_not_speech_is_not_called_short(tmp_path):
    soundfile.write(file := tmp_path / "beeps.wav", signals.household(16000)["beeps"], 16000)
    assert "does not sound like speech" in run("identify", "door.vox", file).stdout


def test_verify_exits_with_0_whatever_the_verdict():
    owner, _, other, _ = lines("verify", "door.vox", "voice-01", "test/voice-01", "test/voice-02")
    assert (owner["outcome"], owner["accepted"]) == ("speaker", True)
    assert (other["outcome"], other["accepted"]) == ("unknown", False)
    assert other["score"] < other["threshold"] < owner["score"]


def test_listen():
    [heard] = lines("listen", "door.vox", "test/voice-03/synthetic-01.wav", "silent.wav")
    assert heard["best"] == "voice-03"
    assert 0 < heard["start"] < 0.5 < 2.5 < heard["end"] <= 3


def test_evaluate():
    [figures] = lines("evaluate", "door.vox", "test", "--strangers", "strangers")
    assert (figures["clips"], figures["stranger_clips"], figures["accuracy"]) == (8, 2, 1)
    assert figures["intervals"]["accuracy"] is None
    assert figures["strangers_let_in"] < 1 - figures["owners_rejected"]
    count = figures["counts"]["strangers_let_in"]
    assert count["errors"] / 8 == figures["strangers_let_in"] < count["at_most"]
    assert (count["attempts"], figures["target_far"], figures["training_clips"]) == (8, 0.01, 0)


def test_evaluate_says_what_flatters_or_fails(folder):
    shutil.copytree(folder / "test" / "voice-01", folder / "twins" / "twin")
    finished = run("evaluate", "door.vox", "enroll", "--strangers", "twins", "--level", "lenient")
    assert "FAR of verify misses the target of 5%" in finished.stdout
    assert "enrolled on 24 of these clips" in finished.stdout
    assert "warning: " in finished.stderr


@pytest.mark.parametrize("text", ["0.001", "0.1%", "0,001", "0,1\u202f%", " .1 % ", "0.1\uff05"])
def test_a_rate_may_be_in_per_cent_or_have_a_decimal_comma(text):
    assert parse_share(text) == 0.001


def test_a_bare_1_is_a_closed_set_and_not_one_per_cent():
    assert parse_share("1") == parse_share("100%") == 100 * parse_share("1%")


def test_check_and_profile():
    [report] = lines("check", "door.vox", "test/voice-01", "--target", "cortex-m0")
    assert (report["files"], report["mismatches"]) == (2, 0)
    assert report["frames"] > 150
    [costs] = lines("profile", "door.vox", "silent.wav", "--target", "cortex-m4")
    names = "flash_bytes ram_bytes stack_bytes instructions_per_second worst_frame_instructions"
    assert all(costs[name] > 0 for name in names.split())


def test_a_check_on_silence_says_how_little_it_proves():
    assert "warning: no frame of speech" in run("check", "door.vox", "silent.wav").stderr


def test_split_writes_manifests_that_train(tmp_path):
    finished = run(
        "split", "enroll", "--pattern", "{speaker}/*.wav", "--test", "30%", "-o", tmp_path
    )
    assert finished.returncode == 0
    assert finished.stderr.startswith("warning: ")
    quick = "--method", "voiceprint", "--no-rehearse"
    assert run("train", tmp_path / "enroll.csv", "-o", tmp_path / "m.vox", *quick).returncode == 0
    strangers = "--strangers", tmp_path / "strangers.csv"
    assert (
        lines("evaluate", tmp_path / "m.vox", tmp_path / "test.csv", *strangers)[0]["accuracy"] == 1
    )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train missing -o out", "missing: there is no such file or folder"),
        ("train enroll/voice-01 -o out", "belongs to no speaker"),
        ("train enroll -o test", "test: this is a folder"),
        ("train enroll -o silent.wav", "silent.wav: this file exists, and is not a model"),
        ("train enroll -o silent.wav/out", "is a file, not a folder"),
        ("train enroll -o out --features many", "give a whole number"),
        ("train enroll -o out --max-flash lots", "number of bytes"),
        ("train enroll -o out --false-accept 0.0001", "cannot support"),
        ("train enroll -o out --false-accept 200%", "--false-accept 2"),
        ("new -o out --slots 1 --false-accept 1%%", "not a rate"),
        ("info silent.wav", "not a voxchip model"),
        ("identify door.vox test broken.wav", "broken.wav: "),
        ("identify door.vox missing.wav", "missing.wav: "),
        ("verify door.vox nobody test", "nobody of that name"),
        ("export door.vox -o out --mic-rate 8000", "--mic-rate 8000"),
        ("check door.vox test --target z80", "choose from host"),
        ("check door.vox test --source out.c", "out.c: there is no such file"),
        ("profile door.vox test --target host", "choose from cortex-m0"),
    ],
)
def test_bad_input_gets_one_message_and_no_output(command, cause, folder):
    finished = run(*command.split())
    assert (finished.returncode, finished.stdout) == (2, "")
    assert finished.stderr.count("error: ") == 1
    assert cause in finished.stderr.splitlines()[-1]
    assert not (folder / "out").exists()


def test_any_name_reaches_an_ascii_terminal_as_text():
    command = [sys.executable, "-m", "voxchip.tools.cli", "info", "Jos\xe9\x1b[2J.vox"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    finished = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert finished.returncode == 2
    assert finished.stderr.startswith(r"error: Jos\xe9\x1b[2J.vox: cannot be read")


def test_the_demo_runs_on_recordings(voices, tmp_path, monkeypatch):
    """test_install.py runs it on every target."""
    monkeypatch.setattr(demo, "TARGETS", ["host"])
    synthetic.write_voices(tmp_path / "one", {"voice-01": voices["voice-01"]})
    finished = run("demo", tmp_path / "one", "-o", tmp_path)
    assert finished.returncode == 0
    assert finished.stdout.count(" 0 mismatches") == 1
    assert "optimistic" in finished.stdout
    assert (tmp_path / "door" / "door.c").is_file()
