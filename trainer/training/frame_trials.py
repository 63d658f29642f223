"""Thresholds for engines that score frames, on a device that impostors share with the speakers.

A model of a speaker is also a model of their microphone, room, noise and words, which lift the
score of anyone who shares them. That lift is measured where such impostors were recorded, and
otherwise predicted from the enrollments, with weights that tools/dev/lifts fits.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
import numpy as np
from msgspec.structs import replace

from voxchip.trainer.arrays import Bools, Floats, Frames, Ints
from voxchip.trainer.engines.interface import FrameScorer
from voxchip.trainer.files import write_file
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.model.decision import DecisionRule, ImpostorScores
from voxchip.trainer.training.augmentation.moving import as_frames, household, moved, onto_device
from voxchip.trainer.training.background import SHIPPED, Background
from voxchip.trainer.training.calibration import SECONDS, summarise, trial_lengths
from voxchip.trainer.training.feature_cache import stretches, thinned
from voxchip.trainer.training.gaussians import Gaussian

REACH_Q12 = 4096
"""A predictor's impostors score so much for one reach."""

_PREDICTORS = SHIPPED / "lifts.json"

_PEOPLE, _ATTEMPT_SECONDS = 135, 1.5
_OWN_FRAMES = 2000
_PHRASE_SECONDS, _USUAL_SECONDS = 5, 20
"""Of one speaker's enrollment, pauses aside."""

_OWN_MICROPHONE = 0.5
"""The share of how the background's people differ, pitch aside, that one device would remove."""

_LEAST_REACH = 256
"""Where nearly all impostors score alike, they show nothing of the tail."""

_HALF_OCTAVE = 32

_LIKE_THEM = 0.1
"""The share of the background's frames, those rated highest, that stands in for an enrollment."""

_RECORDED_QUANTILE = 0.75
"""Of recorded impostors' scores, which gives a speaker's lift. A few people can show so much."""


class Measures(NamedTuple):
    """What predicts each speaker's lift. The impostors are the background's, on their device."""

    nearest: Floats
    """What the best tenth of the impostors score, averaged with the household's figure."""

    reach: float
    """How far that lies above their median. It gives the scale of any engine's scores."""

    lead: Floats
    """How far above it the enrollment itself scores."""

    brevity: Floats
    """1 for an enrollment that may be one phrase, learned by heart, and 0 for a usual one."""

    pitch: Floats
    """In half octaves, if the front end has it. High voices are more alike."""

    steadiness: float
    """How much less the features vary than the background's."""

    @classmethod
    def of(
        cls,
        scorer: FrameScorer,
        front_end: FrontEnd,
        background: Background,
        frames: Sequence[Frames],
    ) -> Self:
        is_pitch = np.array(front_end.feature_names) == "pitch"
        scores = _moved_scores(scorer, front_end, background, frames, is_pitch)
        best = np.sort(scores, axis=0)[9 * len(scores) // 10 :].mean(axis=0)
        nearest = (best + best.mean()) / 2
        samples = [(scorer.only(n), thinned(each, _OWN_FRAMES)) for n, each in enumerate(frames)]
        own = np.hstack([one.scores(one.tally(each), len(each)) for one, each in samples])
        lengths = np.log([*map(front_end.frames_in, (_PHRASE_SECONDS, _USUAL_SECONDS))])
        return cls(
            nearest,
            max(float(np.mean(best - np.median(scores, axis=0))), _LEAST_REACH),
            own - nearest,
            np.interp(np.log([*map(len, frames)]), lengths, (1, 0)),
            np.array([each.mean(axis=0) @ is_pitch for each in frames]) / _HALF_OCTAVE,
            _log_variance(background.gaussian) - _log_variance(household(frames)),
        )

    @property
    def terms(self) -> dict[str, Floats]:
        """In units of the score. The fewer the speakers, the less they show of their device."""
        alone = np.full(len(self.nearest), 1 / len(self.nearest))
        return {
            "nearest": self.nearest,
            "alone": self.reach * alone,
            "pitch": self.reach * self.pitch,
            "brevity": self.reach * self.brevity,
            "steadiness_alone": self.reach * self.steadiness * alone,
            "lead_brevity": self.lead * self.brevity,
            "lead_alone": self.lead * alone**2,
        }


class Predictor(msgspec.Struct, frozen=True):
    """What tools/dev/lifts fits for one engine."""

    weights: dict[str, float]
    """Of each of the measures' terms."""

    impostors: ImpostorScores
    """Their tail, less the lift, where the reach is `REACH_Q12`."""

    def lifts(self, measures: Measures) -> Floats:
        terms = measures.terms
        lifts: Floats = np.sum([each * terms[name] for name, each in self.weights.items()], axis=0)
        return lifts

    def applied_to(self, rule: DecisionRule, measures: Measures) -> DecisionRule:
        """For the device on which the enrollments were made."""
        tail = np.array([self.impostors.centres, self.impostors.spreads])
        impostors = ImpostorScores(*map(_integers, tail * measures.reach / REACH_Q12))
        return replace(rule, impostors=impostors, speaker_lifts=_integers(self.lifts(measures)))


def shipped_predictors() -> dict[str, Predictor]:
    """By engine."""
    return msgspec.json.decode(_PREDICTORS.read_bytes(), type=dict[str, Predictor])


def ship_predictors(predictors: Mapping[str, Predictor]) -> Path:
    content = msgspec.json.encode(predictors, order="sorted")
    write_file(_PREDICTORS, msgspec.json.format(content, indent=1) + b"\n")
    return _PREDICTORS


def without_enrollments(
    rule: DecisionRule, scorer: FrameScorer, background: Background
) -> DecisionRule:
    """For a model whose recordings are gone. The frames that it rates highest resemble them."""
    voices = [*background.fitting, *background.noisy] or background.impostors
    frames, ratings = np.vstack(voices), np.vstack([*scorer.rate_each(voices)])
    columns = ratings.T[: len(scorer.masks)]
    likes = [frames[each >= max(np.quantile(each, 1 - _LIKE_THEM), 1)] for each in columns]
    goal = household([each if len(each) else frames for each in likes])
    return against(rule, scorer, moved(background.impostors, goal))


def against(rule: DecisionRule, scorer: FrameScorer, speech: Sequence[Frames]) -> DecisionRule:
    """From the speech of impostors, as the device hears it."""
    totals = [np.pad(each.cumsum(axis=0), ((1, 0), (0, 0))) for each in scorer.rate_each(speech)]

    def attempts(length: int) -> Ints:
        step = max(length // 3, 16)
        return scorer.scores(
            np.vstack([(t[length:] - t[:-length])[::step] for t in totals]), length
        )

    lengths = trial_lengths(rule.lengths)
    lifts = np.quantile(attempts(lengths[SECONDS.index(1)]), _RECORDED_QUANTILE, axis=0).round()
    people = [sum(len(each) >= length for each in speech) for length in lengths]
    impostors = summarise([(attempts(length) - lifts).ravel() for length in lengths], people)
    return replace(rule, impostors=impostors, speaker_lifts=_integers(lifts))


def _moved_scores(
    scorer: FrameScorer,
    front_end: FrontEnd,
    background: Background,
    frames: Sequence[Frames],
    is_pitch: Bools,
) -> Ints:
    """A row for each attempt of the background's impostors, moved onto the speakers' device."""
    people = background.impostors[:: math.ceil(len(background.impostors) / _PEOPLE)]
    length, count = front_end.frames_in(_ATTEMPT_SECONDS), _PEOPLE // len(people)
    means = np.array([each.mean(axis=0) for each in people])
    microphones = _OWN_MICROPHONE * (means - means.mean(axis=0)) * ~is_pitch
    attempts = np.array([stretches(each, count, length) for each in people])
    levelled = as_frames(attempts - microphones[:, None, None]).reshape(-1, len(is_pitch))
    ratings = scorer.rate(*onto_device([levelled], frames))
    return scorer.scores(ratings.reshape(-1, length, scorer.total_count).sum(axis=1), length)


def _log_variance(gaussian: Gaussian) -> float:
    return float(np.log(gaussian.covariance.diagonal()).mean())


def _integers(values: Floats) -> tuple[int, ...]:
    return tuple(map(round, values.tolist()))
