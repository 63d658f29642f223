"""Rebuild the predictors of the speakers' lifts, which set the thresholds of the trained methods.

    python -m voxchip.tools.dev.lifts SPEECH NOISE...

Run it in a checkout after any change to `hybrid`, `gaussian` or `trees`, or to the background.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from voxchip.tools.dev.background import pieces_of
from voxchip.tools.dev.lifts.fitting import Household, cautious, fit_predictor
from voxchip.tools.dev.lifts.material import Material, Person
from voxchip.tools.dev.phrases.material import RATE
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.data.corpus import open_corpus
from voxchip.trainer.data.search import find_audio
from voxchip.trainer.engines.interface import FrameScorer
from voxchip.trainer.frontends.lpcc.presets import WIDE
from voxchip.trainer.model.capture import features_of
from voxchip.trainer.training.background import shipped
from voxchip.trainer.training.calibration import trial_lengths
from voxchip.trainer.training.feature_cache import FeatureCache
from voxchip.trainer.training.frame_trials import Measures, ship_predictors, shipped_predictors
from voxchip.trainer.training.method import Job, Method, Options
from voxchip.trainer.training.methods import METHODS
from voxchip.trainer.workers import Workers

_SIZES = ((4, 4, 1), (4, 4, 2), (12, 1), (4, 4, 1), (8, 2, 1))
"""The households of each device in turn."""

_LEAST_SECONDS = 2

_MARGINS = {"hybrid": (0, 0.12), "gaussian": (0.5, 0.15), "trees": (0.2, 0.4)}
"""Set by hand. Real people who repeat a phrase are more alike than simulated ones, and the
papers' methods are fitted on few households."""


def households_on(
    people: Sequence[Person], sizes: Sequence[int], method: Method
) -> Iterator[Household]:
    """Everyone else on the device is a household's impostor."""
    front_end, workers = next(iter(method.front_ends.values())), Workers(1)
    background, cache = shipped(front_end), FeatureCache(front_end, workers)
    attempts = {x.name: features_of(front_end, Audio.of(x.attempts, RATE)) for x in people}
    owners = [each for each in people if len(each.enrollment)] * 2
    for size, end in zip(sizes, np.cumsum(sizes), strict=True):
        corpus = open_corpus({x.name: [(x.enrollment, RATE)] for x in owners[end - size : end]})
        frames = cache.by_speaker(corpus)
        is_enough = min(map(len, frames)) >= front_end.frames_in(_LEAST_SECONDS)
        if size < method.least_speakers or not is_enough:
            continue
        noisy = cache.noisy_by_speaker(corpus) if method.hears_noise else ()
        job = Job(front_end, corpus.speakers, frames, background, Options(), workers, noisy)
        model = method.fit(job)
        assert isinstance(model.scorer, FrameScorer)
        measures = Measures.of(model.scorer, front_end, background, frames)
        impostors = [x for name, x in attempts.items() if name not in corpus.speakers and len(x)]
        yield Household.tried(model.scorer, measures, impostors, trial_lengths(model.rule.lengths))


def rebuild(
    speech: Annotated[Path, typer.Argument(help="A folder of SOURCE-SPEAKER/**/audio.")],
    noise: Annotated[list[str], typer.Argument(help="Recordings of noise, or folders of them.")],
    only: Annotated[list[str] | None, typer.Option(help="A method.")] = None,
    devices: int = 40,
) -> None:
    """Write trainer/training/shipped/lifts.json."""
    material = Material.of(speech, pieces_of([*map(Audio.read, find_audio(noise))], WIDE))
    predictors = shipped_predictors()
    households: dict[str, list[Household]] = {name: [] for name in only or predictors}
    names = set()
    for seed in range(devices):
        people = material.device(seed)
        names |= {each.name for each in people}
        for name, found in households.items():
            found += households_on(people, _SIZES[seed % len(_SIZES)], METHODS[name])
    for name, found in households.items():
        predictors[name] = cautious(fit_predictor(found, len(names)), *_MARGINS[name])
        print(f"{name}: {len(found)} households, of {len(names)} people")
    print(ship_predictors(predictors))


if __name__ == "__main__":
    typer.run(rebuild)
