"""The thresholds that voiceprints' measures give, in Python and in C."""

import numpy as np
import pytest
from msgspec.structs import replace

from voxchip.codegen.slots import Slots
from voxchip.codegen.sources import Sources
from voxchip.tools.targets import start
from voxchip.trainer.engines import prints
from voxchip.trainer.model.decision import Lift
from voxchip.trainer.model.enroller import Enroller
from voxchip.trainer.recordings.synthetic import speak

TRAPPING = ("-O0", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error")


def largest(sign):
    weights = [sign * (2**bits - 1) for bits in (15, 20, 20, 13, 16, 13, 20)]
    return Lift(weights[0], 2**16 - 1, *weights[1:4], 255, 255, 255, *weights[4:])


@pytest.mark.parametrize("lift", [None, largest(1), largest(-1)], ids=["shipped", "most", "least"])
def test_every_kind_of_voiceprint_gets_pythons_threshold(blank, lift):
    scorer = replace(blank.scorer, print_versions=(prints.PLAIN, prints.MEASURED))
    model = replace(blank, scorer=scorer, rule=replace(blank.rule, lift=lift or blank.rule.lift))
    python, c = Enroller(model), start(Sources.of(model), "host", flags=TRAPPING)
    plain, random = replace(scorer, print_versions=(prints.PLAIN,)), np.random.default_rng(0)
    weights = [random.integers(-most, most, scorer.size) for most in (1, 400, 2**15)]
    voiceprints = [plain.layout.encode(each) for each in weights] + [
        scorer.layout.encode(weights[1], self_score, length)
        for self_score in (0, 45, 255)
        for length in (1, 129, 144, 145, 160, 176, 255)
    ]
    found = []
    for device, slots in ((python, python), (c, Slots(c, model))):
        device.push(speak(0, 2, 8000))
        found.append([(slots.attach(0, each), device.verify(0)) for each in voiceprints])
    assert found[0] == found[1]
    assert len({result.threshold for _, result in found[1]}) > 18
