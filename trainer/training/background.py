"""A broad population of voices: "the others" for training, and impostors for calibration."""

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from voxchip.trainer.arrays import Frames
from voxchip.trainer.data.corpus import Corpus
from voxchip.trainer.errors import Argument, VoxchipError
from voxchip.trainer.files import write_file
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.frontends.stream import extract
from voxchip.trainer.model.enroller import embedding_scorer
from voxchip.trainer.model.schema import Schema
from voxchip.trainer.training.augmentation.channels import in_changing_noise
from voxchip.trainer.training.calibration import SECONDS, percent, require_rate
from voxchip.trainer.training.embedding_trials import Calibration, Claims, fit_calibration
from voxchip.trainer.training.gaussians import Gaussian
from voxchip.trainer.training.population import Device, Population
from voxchip.trainer.workers import Workers

SHIPPED = Path(__file__).resolve().with_name("shipped")
_CALIBRATIONS = SHIPPED / "calibrations.json"

_GROUP = 8
"""Frames are shuffled within groups of this many, which leaves a voice and loses its words."""

_FITTING, _IMPOSTORS = (280, 128), (270, 270)
"""The most people of whom an excerpt is kept, and its frames. Fewer people have longer ones."""

_LEAST_EXPECTED = 3
"""If none of n attempts gets in, all that is known is that the rate is below about 3 / n."""


@dataclass(frozen=True, eq=False)
class Background:
    gaussian: Gaussian
    """Of all the fitting speakers' frames."""

    fitting: tuple[Frames, ...]
    """An excerpt of each fitting speaker."""

    noisy: tuple[Frames, ...]
    """The same speakers in noise."""

    impostors: tuple[Frames, ...]
    """The calibration speakers, from whom nothing is learned but limits."""

    devices: tuple[Device, ...] = ()
    """Some of those again, sharing channels. They serve voiceprints that `calibrations` lacks."""

    calibrations: Mapping[int, Calibration] = field(default_factory=dict)
    """By the fingerprint of the voiceprints, each made on many more devices."""

    population: Population | None = None
    """The speech behind it, if it is the user's own."""

    @classmethod
    def of(cls, population: Population) -> Self:
        front_end, random = population.front_end, np.random.default_rng(0)
        fitting = [each.frames for each in population.fitting]
        kept = [population.fitting[n] for n in _longest(fitting, *_FITTING)]
        noisy = (in_changing_noise(each.samples, front_end.rate, random) for each in kept)
        return cls(
            Gaussian(np.sum([Gaussian.of(each).moments for each in fitting], axis=0)),
            excerpts([each.frames for each in kept], *_FITTING),
            excerpts([extract(front_end, each) for each in noisy], *_FITTING),
            excerpts([each.frames for each in population.calibration], *_IMPOSTORS),
            population=population,
        )

    def calibration_for(self, model: Schema) -> Calibration:
        """That of a model with voiceprints."""
        if known := self.calibrations.get(embedding_scorer(model).fingerprint):
            return known
        devices = self.population.devices if self.population else self.devices
        if not devices:
            raise VoxchipError(
                f"This voxchip has no thresholds for that {model.method} model. "
                "Use the voxchip that made it."
            )
        people = min(len(self.impostors), sum(map(len, devices)))
        return fit_calibration(model, Claims.on(model, devices), people)

    def ship(self, front_end: FrontEnd) -> Path:
        """Make this the background that `shipped` gives for that front end."""
        groups = self.fitting, self.noisy, self.impostors, *self.devices
        content = io.BytesIO()
        np.savez_compressed(
            content,
            moments=self.gaussian.moments.astype(np.int64),
            frames=np.vstack([each for group in groups for each in group]).T.copy(),
            counts=[len(each) for group in groups for each in group],
            speakers=[*map(len, groups)],
        )
        write_file(_path(front_end), content.getvalue())
        return _path(front_end)


@cache
def shipped(front_end: FrontEnd) -> Background:
    """The background that comes with voxchip. shipped/CREDITS.md names its sources."""
    width = front_end.feature_count  # A trimmed front end has the first columns of its file.
    with np.load(_path(front_end)) as stored:
        frames = stored["frames"][:width].T.copy()
        speakers = iter(np.split(frames, np.cumsum(stored["counts"])[:-1]))
        groups = [tuple(islice(speakers, count)) for count in stored["speakers"].tolist()]
        gaussian = Gaussian(stored["moments"][: width + 1, : width + 1].astype(np.float64))
    fitting, noisy, impostors, *devices = groups
    return Background(gaussian, fitting, noisy, impostors, tuple(devices), shipped_calibrations())


def shipped_calibrations() -> dict[int, Calibration]:
    return msgspec.json.decode(_CALIBRATIONS.read_bytes(), type=dict[int, Calibration])


def ship_calibrations(calibrations: Mapping[int, Calibration]) -> Path:
    content = msgspec.json.encode(dict(sorted(calibrations.items())))
    write_file(_CALIBRATIONS, msgspec.json.format(content, indent=1) + b"\n")
    return _CALIBRATIONS


def background_of(
    corpus: Corpus | None, front_end: FrontEnd, workers: Workers, rate: float
) -> Background:
    """The user's own, or without one that which ships. It must support that false accept rate."""
    require_rate(rate)
    if corpus is None:
        return shipped(front_end)
    population = Population.of(corpus, front_end, workers)
    length = front_end.frames_in(SECONDS[-1])
    attempts = sum(len(each.frames) // length for each in population.calibration)
    if rate < (least := min(math.ceil(1e4 * _LEAST_EXPECTED / max(attempts, 1)) / 1e4, 1)):
        minutes = math.ceil(2 * _LEAST_EXPECTED * SECONDS[-1] / (60 * rate))  # Half calibrates.
        raise VoxchipError(
            Argument("false_accept", rate),
            f": the background's {attempts} attempts cannot support a rate below {least:g}, or "
            f"{percent(least)}. Give at least that, or a ",
            Argument("background"),
            f" with {minutes} minutes of speech, pauses aside, shared evenly among at least "
            f"{math.ceil(minutes / 1.5)} people.",
        )
    return Background.of(population)


def excerpts(speakers: Sequence[Frames], people: int, frames: int) -> tuple[Frames, ...]:
    """The middle of the speech of at most so many people, without its words.

    Each has so many frames, and a share of those of any people who are lacking.
    """
    speakers = [speakers[n] for n in _longest(speakers, people, frames)]
    most, random = people * frames // len(speakers), np.random.default_rng(0)
    middles = [each[max(len(each) - most, 0) // 2 :][:most] for each in speakers]
    return tuple(
        each[np.argsort(np.arange(len(each)) // _GROUP + random.random(len(each)))]
        for each in middles
    )


def _longest(speakers: Sequence[Frames], people: int, frames: int) -> list[int]:
    """So many of them, in their order: by chance among those with enough frames."""
    order = np.random.default_rng(0).permutation(len(speakers)).tolist()
    return sorted(sorted(order, key=lambda n: -min(len(speakers[n]), frames))[:people])


def _path(front_end: FrontEnd) -> Path:
    return SHIPPED / f"{front_end.name}.npz"
