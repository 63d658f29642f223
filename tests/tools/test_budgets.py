"""Costs may not grow unnoticed, and training's allowances for flash hold for real builds.

The budgets are exact: stored models, an input made of integers, and the pinned ziglang. After a
change that is worth its cost, or a gain, record them anew:

    python tests/tools/test_budgets.py
"""

import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from voxchip.codegen.sources import Sources
from voxchip.tools.cores import CORES
from voxchip.tools.profiling import profile
from voxchip.tools.targets import exported, link
from voxchip.trainer import load, new
from voxchip.trainer.engines.ensemble import Ensemble, Tree, table_bytes
from voxchip.trainer.engines.gaussian import GaussianScorer
from voxchip.trainer.engines.hybrid import Distances, HybridScorer, Ratio
from voxchip.trainer.engines.quadratic_form import QuadraticForm
from voxchip.trainer.frontends.lpcc.presets import NARROW, WIDE
from voxchip.trainer.model.notes import Notes
from voxchip.trainer.model.utterance import Utterance
from voxchip.trainer.training import flash
from voxchip.trainer.training.gating import with_checks
from voxchip.trainer.training.methods import METHODS
from voxchip.trainer.training.methods.voiceprint import scorer_of
from voxchip.trainer.training.voiceprint.compensation import shipped_prior

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # For a run as a script.

from stored import babble

BUDGETS = Path(__file__).with_name("budgets.json")
FIXTURES = Path(__file__).parent.parent / "fixtures" / "v3"
GCC = ("arm-none-eabi-gcc", "riscv64-unknown-elf-gcc")
MOST_SPARE_BYTES = 800


def stored(method):
    return load(FIXTURES / f"{method}.vox")


def costs(method, core):
    model = stored(method)
    found = profile(model, [(babble()[:16000], 16000)], core)
    assert found.stages["verdict"] > 0, "the input is too short for a verdict"
    return found.compiler, {
        "flash_bytes": found.flash_bytes,
        "ram_bytes": found.ram_bytes,
        "stack_bytes": found.stack_bytes,
        "instructions_per_second": found.instructions_per_second,
        "worst_frame_instructions": found.worst_frame_instructions,
        "silent_frame_instructions": found.silent_frame_instructions,
        "identify_instructions": found.functions["identify"].instructions,
    }


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("method", METHODS)
def test_no_cost_has_grown(method, core, monkeypatch):
    monkeypatch.setenv("VOXCHIP_COMPILER", "zig")
    budgets = json.loads(BUDGETS.read_bytes())
    compiler, found = costs(method, core)
    assert compiler == budgets["compiler"], "install the test extra's version"
    budget = budgets[method][core]
    grown = {name: (budget[name], cost) for name, cost in found.items() if cost > budget[name]}
    assert grown == {}, f"if this is worth its cost, run: python {__file__}"


def forms(sizes, front_end):
    """Their numbers differ, so that no two tables can share their bytes."""
    random = np.random.default_rng(0)

    def numbers(count):
        return tuple(random.integers(-99, 99, count).tolist())

    masks = (random.permutation(front_end.feature_count)[:size].tolist() for size in sizes)
    return tuple(
        QuadraticForm(tuple(mask), 1, numbers(len(mask)), numbers(len(mask) * (len(mask) + 1) // 2))
        for mask in masks
    )


def remade(method, front_end, scorer):
    """A stored model with another scorer. Only its size has any meaning."""
    model, count = stored(method), len(scorer.masks)
    rule = model.rule if len(model.rule.crowds) > 1 else replace(model.rule, crowds=(count,))
    each = tuple(range(1, count + 1))
    levels = tuple(replace(level, floors=level.floors and each) for level in rule.levels)
    rule = replace(rule, levels=levels, speaker_lifts=rule.speaker_lifts and each)
    speakers = tuple(f"voice-{n:02}" for n in range(count))
    changes = {"front_end": front_end, "speakers": speakers, "scorer": scorer, "rule": rule}
    return with_checks(replace(model, notes=Notes(), checks=None, **changes))


def gaussian(front_end, sizes):
    count = len(sizes)
    b_q7 = tuple(tuple(range(n, n + count)) for n in range(count))
    scorer = GaussianScorer(forms(sizes, front_end), tuple(range(1, count + 1)), b_q7)
    return remade("gaussian", front_end, scorer), flash.gaussian_bytes(sizes)


def hybrid(front_end, sizes):
    ratios = tuple(Ratio(form, n % 2) for n, form in enumerate(forms(sizes, front_end)))
    stumps = (
        Tree((Tree.leaf(False).decisions[0]._replace(feature=each.form.features[0], threshold=n),))
        for n, each in enumerate(ratios)
    )
    ensembles = tuple(Ensemble((stump,), (1 + n,)) for n, stump in enumerate(stumps))
    unvoiced = stored("hybrid").scorer.unvoiced
    unvoiced = replace(unvoiced, column=front_end.feature_count - 3) if front_end.prosody else None
    is_few = len(sizes) < 12
    distances = (
        Distances(tuple(replace(x.form, constant=2) for x in ratios), 99) if is_few else None
    )
    scorer = HybridScorer(ratios, ensembles, tuple(range(len(sizes))), 1536, unvoiced, distances)
    allowance = flash.hybrid_bytes(sizes, is_few) + table_bytes(ensembles)
    return remade("hybrid", front_end, scorer), allowance


def trees(front_end):
    scorer = stored("trees").scorer
    allowance = flash.trees_bytes(len(scorer.ensembles)) + table_bytes(scorer.ensembles)
    return remade("trees", front_end, scorer), allowance


def voiceprint(front_end, count):
    prior, random = shipped_prior(front_end), np.random.default_rng(0)
    scorer, made = scorer_of(front_end, prior), []
    for voice in random.integers(-60, 60, (count, 99, front_end.feature_count), np.int8):
        utterance = Utterance(scorer, front_end.gate(1), front_end.feature_count)
        utterance.add(voice)
        made.append(utterance.voiceprint(scorer))
    scorer = replace(scorer, voiceprints=tuple(made))
    return remade("voiceprint", front_end, scorer), flash.voiceprint_bytes(prior, count)


def slots(rate, count):
    model = new(count, rate=rate, method="voiceprint")
    return model, flash.voiceprint_bytes(model.scorer.prior, 0) + flash.slots_bytes(count)


def neural(count):
    blank, random = new(1, max_flash=128 << 10), np.random.default_rng(0)
    weights_q14 = random.integers(-999, 999, (count, blank.scorer.size))
    made = tuple(blank.scorer.layout.encode(each, 100, 150) for each in weights_q14)
    scorer = replace(blank.scorer, voiceprints=made, slot_count=0)
    model = replace(blank, speakers=tuple(f"voice-{n:02}" for n in range(count)), scorer=scorer)
    return model, flash.neural_bytes(scorer.encoder, count)


TWENTY = [5, 5, 6, 7, 8, 10, 5, 6, 7, 6] * 2
BUILDS = {
    "gaussian, decimating": lambda: gaussian(NARROW.plain, TWENTY),
    "gaussian, large forms": lambda: gaussian(WIDE.plain, [12, 40] * 4),
    "trees, decimating": lambda: trees(METHODS["trees"].front_ends[8000]),
    "trees": lambda: trees(WIDE.plain),
    "hybrid, prosody, decimating": lambda: hybrid(NARROW, TWENTY),
    "hybrid, prosody": lambda: hybrid(WIDE, [7, 5]),
    "hybrid": lambda: hybrid(WIDE.plain, TWENTY),
    "voiceprint, decimating": lambda: voiceprint(NARROW, 2),
    "voiceprint": lambda: voiceprint(WIDE, 20),
    "neural": lambda: neural(20),
    "slots, decimating": lambda: slots(8000, 6),
}


@pytest.mark.skipif(not all(map(shutil.which, GCC)), reason=f"needs {', '.join(GCC)}")
@pytest.mark.parametrize("build", BUILDS)
def test_the_allowance_covers_every_core_with_little_to_spare(build, monkeypatch):
    monkeypatch.setenv("VOXCHIP_COMPILER", "gcc")
    model, engine = BUILDS[build]()
    sources = Sources.of(model, mic_rate=16000)
    with exported(sources) as source:
        built = {core: link(sources, source, core, source.parent).flash_bytes for core in CORES}
    allowance = flash.runtime_bytes(model.front_end, model.speakers) + engine
    assert 0 <= allowance - max(built.values()) <= MOST_SPARE_BYTES, built


if __name__ == "__main__":
    os.environ["VOXCHIP_COMPILER"] = "zig"
    recorded = {"compiler": None} | {method: {} for method in METHODS}
    for method in METHODS:
        for core in CORES:
            recorded["compiler"], recorded[method][core] = costs(method, core)
    BUDGETS.write_bytes(json.dumps(recorded, indent=2).encode() + b"\n")
