"""A model that was once stored gives the same answers for ever."""

import ast
import hashlib
import json
from functools import partial

import pytest
from msgspec.structs import replace

from building import call_in_copy, copy_source
from stored import EVERY_FORMAT, FIXTURES, LATEST, answers, recorded
from voxchip.codegen.sources import Sources
from voxchip.tools.targets import start
from voxchip.trainer import load, remove
from voxchip.trainer.training.methods import METHODS

every_format = pytest.mark.parametrize("file", EVERY_FORMAT.values(), ids=EVERY_FORMAT)

RELEASED = {"v2": "b6c4e66e87de809c9f8d4274e9e02c35754326fece04b3806166253c15a47b86"}

# What defines a format or a front end's version, and so is no matter of tuning. Each has its twin
# in the C, or in the layout of a stored file.
STRUCTURE = {
    "codegen/self_test.py": {"_BLOCK", "_PARTS", "_BLOCKS_A_MARGIN", "_MADE_UP_SCORE"},
    "codegen/trees.py": {"_LEAF_EXITS"},
    "trainer/engines/interface.py": {"NOBODY"},
    "trainer/engines/neural/head.py": {
        "MOST_WEIGHT",
        "MIDDLE",
        "INPUTS_A_WORD",
        "OUTPUT_BITS",
        "LEAST_SPREAD_Q7",
    },
    "trainer/engines/neural/layer.py": {
        *("MOST", "ZERO", "INPUTS_A_GROUP", "ROWS_A_GROUP", "MOST_INPUTS")
    },
    "trainer/engines/neural/pooling.py": {"MOST_FRAMES", "VARIANCE_FLOOR_Q16"},
    "trainer/engines/phrase/alignment.py": {
        *("UNREACHED", "WORST_COST_Q8", "_SKIP_COST", "_BYTE_ZERO")
    },
    "trainer/engines/phrase/steps.py": {"SOUNDS", "SLOPES", "UNIT", "_SOFTENING"},
    "trainer/engines/phrase/takes.py": {
        *("TAKES", "_RANGE", "_LEAST_WEIGHT", "_MOST_WEIGHT", "_EDGE_WEIGHT")
    },
    "trainer/engines/prints.py": {"PLAIN", "MEASURED", "PHRASE", "BLOCK_FRAMES", "MOST_MOTION"},
    "trainer/engines/voiceprint/moments.py": {"CONSTANT", "PITCH", "VOICING", "_ONE_Q16"},
    "trainer/frontends/interface.py": {"RATES"},
    "trainer/frontends/logmel/bands.py": {"FRAME", "BINS", "BANDS"},
    "trainer/frontends/logmel/features.py": {"FEATURE_BITS"},
    "trainer/frontends/logmel/gate.py": {"REGIONS"},
    "trainer/frontends/logmel/spectrum.py": {"POINTS", "WINDOW_PEAK_Q14"},
    "trainer/frontends/lpcc/deltas.py": {"DELAY"},
    "trainer/frontends/lpcc/pitch.py": {
        *("RATE", "LENGTH", "SHORTEST", "LONGEST", "_MIDDLE_PERIOD_LOG2_Q8")
    },
    "trainer/frontends/logmel/traits.py": {"TRAITS"},
    "trainer/frontends/sample_faults.py": {"FRAME_SAMPLES"},
    "trainer/frontends/traits.py": {"COMMON_TRAITS", "ENERGY_OFFSET"},
    "trainer/model/checks/classifier.py": {"CONSTANT"},
    "trainer/model/checks/limits.py": {"FRAMES_AN_EXAMINED"},
    "trainer/model/checks/repeats.py": {"CONTOUR_FRAMES"},
    "trainer/model/checks/statistics.py": {"_MOST_FRAMES", "_LONG_FRAMES"},
    "trainer/model/checks/voices.py": {
        *("BLOCK_FRAMES", "KEPT_BLOCKS", "LEAST_BLOCKS", "SUMMARY_SHIFT")
    },
    "trainer/model/decision.py": {"ALWAYS"},
    "trainer/model/file.py": {"VERSION", "OLDEST_VERSION"},
}

ANSWERS_IN_THE_COPY = """
import json, zlib
from stored import EVERY_FORMAT, answers
from voxchip.codegen.sources import Sources
from voxchip.trainer import load
from voxchip.trainer.frontends.lpcc.presets import WIDE

print(json.dumps({
    "margin": WIDE.vad.margin_q8,
    "answers": {name: answers(file, Sources.reference) for name, file in EVERY_FORMAT.items()},
    "c": {name: Sources.of(load(file)).files for name, file in EVERY_FORMAT.items()},
}))
"""


@every_format
@pytest.mark.parametrize("side", ["python", "c"])
def test_it_gives_the_recorded_answers(file, side):
    device = Sources.reference if side == "python" else partial(start, target="host", flags=["-O0"])
    assert answers(file, device) == recorded(file)


@every_format
def test_saving_it_again_loses_nothing(file, tmp_path):
    (model := load(file)).save(tmp_path / "again.vox")
    again = load(tmp_path / "again.vox")
    assert (again, again.identities) == (model, model.identities)
    if file.parent == LATEST:
        assert (tmp_path / "again.vox").read_bytes() == file.read_bytes()


@pytest.mark.parametrize("folder", RELEASED)
def test_released_fixtures_never_change(folder):
    files = sorted((FIXTURES / folder).iterdir())
    assert hashlib.sha256(b"".join(f.read_bytes() for f in files)).hexdigest() == RELEASED[folder]


def test_todays_format_has_a_fixture_of_every_method():
    assert {file.stem for file in LATEST.glob("*.vox")} >= set(METHODS)


def test_a_model_that_is_made_from_a_stored_one_has_its_own_identity():
    model = load(FIXTURES / "v2/voiceprint.vox")
    others = remove(model, "voice-01"), replace(model, speakers=("a", "b", "c", "d"))
    assert len({each.identities for each in (model, *others)}) == 3


class Retune(ast.NodeTransformer):
    def visit_Constant(self, node):
        changes = {int: lambda value: value + 1, float: lambda value: value * 1.1}
        return ast.Constant(changes.get(type(node.value), lambda value: value)(node.value))


def retune(file, kept):
    """Change every number in every constant of a module."""
    module = ast.parse(file.read_text("utf-8"))
    for statement in module.body:
        if isinstance(statement, ast.Assign):
            names = {n.id for n in ast.walk(statement.targets[0]) if isinstance(n, ast.Name)}
            is_number = not any(isinstance(n, ast.Call) for n in ast.walk(statement.value))
            if is_number and all(name.isupper() for name in names) and not names <= kept:
                statement.value = Retune().visit(statement.value)
    file.write_text(ast.unparse(module), "utf-8")


def test_retuning_the_installed_program_changes_no_stored_model(tmp_path):
    source = copy_source(tmp_path)
    for file in (*source.glob("trainer/**/*.py"), *source.glob("codegen/*.py")):
        retune(file, STRUCTURE.get(file.relative_to(source).as_posix(), set()))
    retuned = json.loads(call_in_copy(tmp_path, ANSWERS_IN_THE_COPY))
    assert retuned["margin"] != load(LATEST / "hybrid.vox").front_end.vad.margin_q8
    for name, file in EVERY_FORMAT.items():
        assert retuned["answers"][name] == recorded(file)
        assert retuned["c"][name] == Sources.of(load(file)).files
