"""vox_ensemble.h and the layout of its tables against the Python reference, on emulated cores."""

import struct
from itertools import islice, product

import numpy as np
import pytest

from support import needs
from tree_shapes import DEPTH, chain, even_tree
from voxchip.codegen import runtime
from voxchip.codegen.trees import lay_out
from voxchip.tools.cores import CORES, Chip, build_image
from voxchip.trainer.engines.ensemble import Decision, Ensemble, Tree, table_bytes
from voxchip.trainer.training.trees.boosting import boost, ensemble_of
from voxchip.trainer.training.trees.flattening import flatten

PROGRAM = f"""
#define VOX_MODEL
#define VOX_FEATURES {DEPTH}
#include "vox_ensemble.h"

void answer(const vox_ensemble *ensemble, const int8_t *frames, size_t count, int32_t *answers)
{{
    for (vox_tree_inputs inputs; count > 0; count--, frames += VOX_FEATURES) {{
        vox_prepare_for_trees(&inputs, frames);
        *answers++ = vox_ensemble_margin_q8(ensemble, &inputs);
        *answers++ = vox_ensemble_accepts(ensemble, &inputs);
    }}
}}
"""
YES, NO = Tree.leaf(True), Tree.leaf(False)
ZEROS = np.zeros((1, DEPTH), np.int8)


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    source = tmp_path_factory.mktemp("trees") / "program.c"
    source.write_text(PROGRAM, encoding="ascii")
    flags = runtime.include_flags()
    return {
        name: build_image(core, [source], source.parent, keep=["answer"], flags=flags)
        for name, core in CORES.items()
    }


def place(chip, data):
    address = chip.allocate(len(data))
    chip.write(address, data)
    return address


def assert_same_answers(chips, ensemble, frames):
    laid_out = {tree: lay_out(tree) for tree in set(ensemble.trees)}
    tables = [laid_out[tree] for tree in ensemble.trees]
    trees = np.column_stack([list(map(len, tables)), ensemble.alphas_q8]).astype("<u2").tobytes()
    decisions = b"".join(struct.pack("<BBh", *row) for rows in tables for row in rows)
    assert len(trees) + len(decisions) <= table_bytes([ensemble])
    margins_q8 = ensemble.margins_q8(frames)
    for chip in chips:
        fields = place(chip, trees), place(chip, decisions), len(tables), sum(ensemble.alphas_q8)
        header, answers = place(chip, struct.pack("<4I", *fields)), chip.allocate(8 * len(frames))
        chip.call("answer", header, place(chip, frames.tobytes()), len(frames), answers)
        found = np.frombuffer(chip.read(answers, 8 * len(frames)), "<i4").reshape(-1, 2)
        assert np.array_equal(found, np.column_stack([margins_q8, margins_q8 >= 0]))


@pytest.fixture(scope="module")
def chips(images):
    return [Chip(image) for image in images.values()]


@pytest.mark.parametrize("decisions", [0, 1, 2, 255, 256, 65535])
def test_leaves_at_and_beside_thresholds(chips, decisions):
    root, frames, _ = even_tree(decisions)
    frames = frames[:: 1 + decisions // 500]
    one_below = np.maximum(frames, -127) - 1
    ensemble = Ensemble((flatten(root), flatten(even_tree(5)[0])), (32767, 3))
    assert_same_answers(chips, ensemble, np.concatenate([frames, one_below]))


def test_a_branch_too_large_to_skip_comes_second(chips):
    long, short = flatten(chain(40000)).decisions, (Decision(1, 0, 0, 1),)
    tree = Tree((Decision(2, 0, 3, 2), *short, *long))
    frames = np.pad(np.array([*product((0, 1), repeat=3)], np.int8), ((0, 0), (0, DEPTH - 3)))
    assert_same_answers(chips, Ensemble((tree,), (1,)), frames)


@pytest.mark.parametrize("threshold", [-128, 126, 127])
def test_thresholds_at_the_ends_of_a_byte(chips, threshold):
    stump = Decision(1, 0, 0, 1)
    shapes = [(0, 1), (1, 0), (1, 1), (2, 0, stump), (1, 2, stump), (2, 3, stump, stump)]
    trees = [Tree((Decision(0, threshold, low, high), *rest)) for low, high, *rest in shapes]
    frames = np.array([*product((-128, -127, 126, 127), (0, 1))], np.int8)
    ensemble = Ensemble(tuple(trees), (1, 2, 4, 8, 16, 32))
    assert_same_answers(chips, ensemble, np.pad(frames, ((0, 0), (0, DEPTH - 2))))


def test_a_trained_ensemble(chips):
    frames = np.random.default_rng(0).normal(0, 16, (1000, 5)).astype(np.int8)
    ensemble = ensemble_of(islice(boost(frames, np.linalg.norm(frames, axis=1) < 32), 10))
    assert_same_answers(chips, ensemble, np.pad(frames, ((0, 0), (0, DEPTH - 5))))


@pytest.mark.parametrize("tree", [NO, YES])
def test_the_largest_margin_fits(chips, tree):
    assert_same_answers(chips[:1], Ensemble((tree,) * 65535, (32767,) * 65535), ZEROS)


@pytest.mark.parametrize("trees", [(YES, NO), (NO, YES)])
@pytest.mark.parametrize("alpha_q8", [99, 100, 101])
def test_votes_that_are_tied_or_nearly(chips, trees, alpha_q8):
    assert_same_answers(chips, Ensemble(trees, (100, alpha_q8)), ZEROS)


@needs("arm-none-eabi-gcc")
@pytest.mark.parametrize(("core", "instructions"), [("cortex-m0", 6), ("cortex-m4", 5)])
def test_a_decision_is_cheap_and_a_decided_vote_walks_no_further(images, core, instructions):
    """Only the margin may walk the second tree."""
    decisions, calls = 2000, 500
    chip = Chip(images[core], instruction_limit=decisions * instructions + calls)
    assert_same_answers([chip], Ensemble((YES, flatten(chain(decisions))), (2, 1)), ZEROS)
