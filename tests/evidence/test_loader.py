"""Whatever a model file holds, it is refused or it works."""

import itertools
import json
import random
import time
from collections import Counter

from building import STRICT, call
from evidence.mutating import mutate
from support import needs
from voxchip.codegen import export
from voxchip.codegen.self_test import probe
from voxchip.tools.cli.info import info
from voxchip.trainer import VoxchipError, load
from voxchip.trainer.model import file as model_file

CHANGES_A_WALK = 60
SELF_TEST = """#include "model.c"
int main(void) { model_state state; return model_self_test(&state) != VOX_OK; }
"""


def describe_and_ask(file, model):
    info(file)
    info(file, json=True)
    sound = probe()[:12000], model.sample_rate
    model.identify(*sound, level="strict")
    for name in model.names[-1:]:
        model.verify(name, *sound)


def run_its_c(model, folder):
    export(model, folder)
    (folder / "main.c").write_text(SELF_TEST)
    traps = ["-DVOX_CHECKED", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
    call("clang", "-std=c99", *STRICT, *traps, "main.c", cwd=folder)
    call(folder / "a.out")


@needs("clang")
def test_a_changed_model_with_a_right_checksum(stored, blank, fuzz_seconds, tmp_path, capsys):
    """A walk keeps each change that loads. At its end, the C must pass its self-test."""
    starts = [stored[method] for method in sorted(stored)] + [blank]
    file, tally, end = tmp_path / "door.vox", Counter(), time.monotonic() + fuzz_seconds
    for seed, model in enumerate(itertools.cycle(starts)):
        if seed >= len(starts) and time.monotonic() > end:
            break
        model.save(file, replace=True)
        body, chance = json.loads(model_file.read(file)[1]), random.Random(seed)
        for _ in range(CHANGES_A_WALK):
            changed, where = mutate(body, chance)
            capsys.readouterr()
            print(f"seed {seed}, {model.method}{where}")
            model_file.write(file, json.dumps(changed).encode())
            try:
                model = load(file)
            except VoxchipError:
                tally["refused"] += 1
            else:
                describe_and_ask(file, model)
                tally["loaded"], body = tally["loaded"] + 1, changed
        run_its_c(model, tmp_path)
        tally["compiled"] += 1
    capsys.readouterr()
    with capsys.disabled():
        print(dict(tally) if fuzz_seconds else "", end="")
    assert min(tally["refused"], tally["loaded"]) > CHANGES_A_WALK
