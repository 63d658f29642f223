import json
import re

import numpy as np
import pytest

import signals
from support import run
from voxchip.codegen import compile_model, export
from voxchip.codegen.driver import Driver
from voxchip.codegen.sources import Sources
from voxchip.tools.checking import built_in_clips, check, check_device
from voxchip.tools.cores import Chip
from voxchip.tools.targets import TARGETS, start
from voxchip.trainer import new, train
from voxchip.trainer.engines.prints import Status
from voxchip.trainer.model.enroller import Enroller
from voxchip.trainer.recordings.synthetic import speak, write_voices


@pytest.mark.parametrize("target", TARGETS)
def test_speech_and_extreme_signals_give_the_same_bits(model, target):
    extremes = np.concatenate(
        [each[:4000] for each in signals.extremes(model.sample_rate).values()]
    )
    clips = [(speak(0, 2), 16000), (speak(7, 1), 16000), (extremes, model.sample_rate)]
    report = check(model, clips, target)
    assert report.details == ()
    assert report.frames > 150


@pytest.mark.parametrize("target", TARGETS)
def test_the_decimator_gives_the_same_bits(trained, target):
    clips = [(each[:6000], 16000) for each in [speak(0, 1), *signals.extremes(16000).values()]]
    assert check(trained("gaussian"), clips, target, mic_rate=16000).details == ()


@pytest.mark.parametrize("features", [1, "all"])
@pytest.mark.parametrize("method", ["gaussian", "hybrid"])
def test_the_smallest_and_largest_forms_give_the_same_bits(voices, method, features):
    two = {name: voices[name] for name in ("voice-01", "voice-02")}
    model = train(two, method, features=features, jobs=1, rehearse=False)
    assert check(model, [(speak(0, 2), 16000)], "cortex-m4").details == ()


def test_a_long_recording_is_heard_alike_in_any_chunks(model):
    pauses = [np.pad(speak(n % 5, 1 + 2 * n), (0, 12000)) for n in range(5)]
    assert check(model, [(np.concatenate(pauses), 16000)] * 2).details == ()


def test_pip_alone_is_enough(trained, monkeypatch):
    monkeypatch.setenv("VOXCHIP_COMPILER", "zig")
    for target in TARGETS:
        assert check(trained("hybrid"), [(speak(0, 1), 16000)], target).details == ()


def test_the_checked_build_traps_nothing(model):
    sources = Sources.of(model)
    flags = ["-DVOX_CHECKED", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
    rate = model.sample_rate
    clips = [(each[: rate // 2], rate) for each in signals.extremes(rate).values()]
    image = start(sources, "rv32imc", flags=flags).machine.image
    driver = Driver(Chip(image, instruction_limit=0), sources)  # To count would be slow.
    assert check_device(sources, driver, clips).details == ()


def test_compiled_c_answers_as_the_model_does(model, test_voices):
    compiled = compile_model(model)
    for clip, _ in test_voices.values():
        assert compiled.identify(*clip) == model.identify(*clip)
        assert compiled.verify("voice-02", *clip, "strict") == model.verify(
            "voice-02", *clip, "strict"
        )


@pytest.mark.parametrize(
    ("table", "stage", "target"),
    [
        ("window_q10", "feature", "cortex-m0"),
        ("offsets_q12", "score of voice-01", "host"),
        ("speaker_lifts", "(verify voice-01|identify), threshold", "host"),
    ],
)
def test_a_corrupted_table_is_caught(trained, test_voices, table, stage, target, tmp_path):
    model, source, tables = trained("hybrid"), tmp_path / "door.c", tmp_path / "door_tables.h"
    export(model, tmp_path, "door")
    model.save(tmp_path / "door.vox")
    write_voices(tmp_path, {"speech": test_voices["voice-01"][:1]})
    first_row = rf"( vox_{table}\[.*= \{{[\s{{]*)([^}}\n]+)"
    tables.write_text(
        re.sub(first_row, lambda m: m[1] + re.sub(r"\d+", "900", m[2]), tables.read_text(), count=1)
    )
    finished = run("check", tmp_path / "door.vox", tmp_path, "--source", source, "--target", target)
    assert finished.returncode == 1
    assert re.search(
        rf"synthetic-01\.wav: frame \d+, {stage}.*: Python -?\d+, C -?\d+", finished.stdout
    )


def test_no_audio_is_needed_and_a_model_with_slots_enrolls(tmp_path):
    (blank := new(1)).save(tmp_path / "blank.vox")
    finished = run("check", tmp_path / "blank.vox", "--json")
    report = json.loads(finished.stdout)
    assert (finished.returncode, report["mismatches"]) == (0, 0)
    assert report["frames"] > 300
    enroller = Enroller(blank)
    enroller.push(built_in_clips(blank)[0].at(16000))
    assert enroller.enroll()[0] == Status.OK


def test_a_scorer_that_gives_a_constant_fails_the_self_test_of_empty_slots(blank, tmp_path):
    export(blank, tmp_path, "door")
    header = tmp_path / "vox_prints.h"
    header.write_text(
        re.sub(r"(vox_similarity_q16\(.*\)\n\{)", r"\1 return 0;", header.read_text())
    )
    report = check(blank, [(speak(0, 1), 16000)], source=tmp_path / "door.c")
    assert "status of the self-test" in [mismatch.stage for mismatch in report.details]
