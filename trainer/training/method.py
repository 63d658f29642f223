"""What a method is: a recipe that turns each speaker's frames into a scorer and a rule."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

import numpy as np
from msgspec.structs import replace

from voxchip.trainer.arrays import Frames
from voxchip.trainer.engines.embedding import EmbeddingScorer
from voxchip.trainer.engines.interface import FrameScorer
from voxchip.trainer.errors import Argument, VoxchipError
from voxchip.trainer.frontends.interface import RATES, FrontEnd
from voxchip.trainer.model.endpointing import Endpointing
from voxchip.trainer.model.model import Model
from voxchip.trainer.model.notes import Notes
from voxchip.trainer.training.background import Background
from voxchip.trainer.training.calibration import closed_rule, with_thresholds
from voxchip.trainer.training.embedding_trials import CROWDS
from voxchip.trainer.training.frame_trials import Measures, shipped_predictors
from voxchip.trainer.training.gating import fit_gate
from voxchip.trainer.workers import Workers

Features: TypeAlias = int | Literal["all"] | None

_PAUSE_SECONDS = 0.6
_LONGEST_SECONDS = 6.0
"""The listener ends an utterance after such a pause, or after this much speech."""


@dataclass(frozen=True)
class Options:
    """What `train` was asked for. None leaves a choice to the method."""

    features: Features = None
    rounds: int | None = None
    max_flash: int | None = None
    false_accept: float = 0.01
    seed: int = 0


@dataclass(frozen=True)
class Job:
    """All that a method works from."""

    front_end: FrontEnd
    speakers: tuple[str, ...]
    frames: Sequence[Frames]
    background: Background
    options: Options
    workers: Workers
    noisy: Sequence[Frames] = ()
    """Each speaker in noise, for a method that asks."""

    earlier: Model | None = None
    """In validation, the model of all the speech. What the background alone decides is the same."""

    @property
    def endpointing(self) -> Endpointing:
        pause, longest = map(self.front_end.frames_in, (_PAUSE_SECONDS, _LONGEST_SECONDS))
        return Endpointing(pause, longest, loudness=None)

    def sizes(self, usual: tuple[int, ...]) -> tuple[int, ...]:
        """The numbers of features that a speaker may be given."""
        if self.options.features == "all":
            return (self.front_end.feature_count,)
        return usual if self.options.features is None else (self.options.features,)

    def random(self, speaker: int) -> np.random.Generator:
        """A speaker's own stream of chance, the same however the work is shared out."""
        return np.random.default_rng([self.options.seed, speaker])


class Method:
    """A subclass in methods/, listed in methods/__init__.py, is a value of `method`."""

    name: ClassVar[str]
    front_ends: ClassVar[Mapping[int, FrontEnd]]
    """By rate. The first is the default, unless the recordings are narrower."""

    least_speakers: ClassVar[int] = 1
    takes: ClassVar[frozenset[str]] = frozenset()
    """Which of the options `features` and `rounds` mean something here."""

    hears_noise: ClassVar[bool] = False
    """Whether its job needs each speaker in noise too."""

    ratio_q8: ClassVar[int] = 0
    """The competitive ratio that a claim must also reach, or 0 for none."""

    gate_slack: ClassVar[float] = 1
    """The better a score refuses other sounds by itself, the steadier a voice may be."""

    def fit(self, job: Job) -> Model:
        raise NotImplementedError

    def front_end_at(self, rate: int) -> FrontEnd:
        if rate not in RATES:
            raise VoxchipError(
                Argument("rate", rate), ": choose 8000 or 16000. Recordings may have any above."
            )
        if rate not in self.front_ends:
            raise VoxchipError(
                Argument("rate", rate),
                f": {self.name} works at {min(self.front_ends)} Hz. Give that, or use ",
                Argument("method", "voiceprint"),
                ".",
            )
        return self.front_ends[rate]

    def calibrated(self, job: Job, scorer: FrameScorer, notes: Notes) -> Model:
        """The model of a scorer of frames, with thresholds for its speakers' own device."""
        front_end = job.front_end.trimmed(scorer.columns)
        gate = fit_gate(front_end, job.background, scorer.columns, self.gate_slack, job.frames)
        rule = closed_rule(front_end, gate, (len(job.speakers),))
        measures = Measures.of(scorer, job.front_end, job.background, job.frames)
        rule = shipped_predictors()[scorer.engine].applied_to(rule, measures)
        rule = with_thresholds(rule, job.options.false_accept, self.ratio_q8)
        return Model(self.name, front_end, job.speakers, scorer, rule, job.endpointing, None, notes)

    def calibrated_blank(self, job: Job, scorer: EmbeddingScorer) -> Model:
        """The model of a scorer with no voiceprints yet, with thresholds that suit any."""
        gate = fit_gate(job.front_end, job.background, scorer.columns, self.gate_slack)
        rule = closed_rule(job.front_end, gate, CROWDS)
        model = Model(self.name, job.front_end, (), scorer, rule, job.endpointing, None)
        rule = job.background.calibration_for(model).applied_to(rule)
        return replace(model, rule=with_thresholds(rule, job.options.false_accept, self.ratio_q8))


def thousandths(curves: Iterable[Iterable[float]]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(round(1000 * value) for value in curve) for curve in curves)
