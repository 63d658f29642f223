import numpy as np
import pytest

from voxchip.tools.dev.lifts.__main__ import households_on
from voxchip.tools.dev.lifts.fitting import Household, fit_predictor
from voxchip.tools.dev.lifts.material import OWNERS, Material
from voxchip.trainer.recordings import synthetic
from voxchip.trainer.training.calibration import tail
from voxchip.trainer.training.frame_trials import REACH_Q12, Measures, shipped_predictors
from voxchip.trainer.training.methods import METHODS


def household(random):
    size, reach = random.choice([1, 2, 4]), random.uniform(1000, 4000)
    nearest, lead, brevity, pitch = random.random((4, size)) * [[4000], [4000], [1], [1]]
    lifts = 1.2 * nearest + 0.3 * reach * pitch
    scores = [lifts + random.normal(0, reach / 4, (100, size)) for _ in range(8)]
    return Household(Measures(nearest, reach, lead, brevity, pitch, random.random()), scores)


def test_a_planted_lift_is_found_and_holds_the_rate_in_other_households():
    random = np.random.default_rng(0)
    predictor = fit_predictor([household(random) for _ in range(60)], 1000)
    assert predictor.weights["nearest"] == pytest.approx(1.2, abs=0.1)
    assert predictor.weights["pitch"] == pytest.approx(0.3, abs=0.1)
    assert all(
        each.weights.keys() == predictor.weights.keys() for each in shipped_predictors().values()
    )
    limit = predictor.impostors.centres[3] + predictor.impostors.spreads[3] * tail(0.01)
    passes = [
        x.scores[3] > predictor.lifts(x.measures) + limit * x.measures.reach / REACH_Q12
        for x in (household(random) for _ in range(60))
    ]
    assert 0.005 < np.mean([each.mean() for each in passes]) < 0.015


def test_a_households_impostors_are_the_other_people_on_its_device():
    voices = {f"voice-{n}": synthetic.speak(n, 9) for n in range(OWNERS + 1)}
    people = Material([voices], {}, []).device(0)
    assert sum(len(each.enrollment) > 0 for each in people) == OWNERS
    [found] = households_on(people[:3], (2, 1), METHODS["gaussian"])
    assert found.scores[0].shape == (4, 2)
