"""Fitting the checks of speech and of the microphone to one front end's examples."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from voxchip.tools.dev.checks.acoustics import log_uniform
from voxchip.tools.dev.checks.examples import Example, Label
from voxchip.tools.dev.checks.learning import Lesson, importances, learn
from voxchip.tools.dev.checks.voices import fit_voices
from voxchip.trainer.arrays import Bools, Floats, Frames, Ints
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.frontends.traits import COMMON_TRAITS, ENERGY
from voxchip.trainer.model.checks.bounds import Bounds, with_strays
from voxchip.trainer.model.checks.limits import Checks, EnrollmentChecks
from voxchip.trainer.model.checks.repeats import CONTOUR_FRAMES, RepeatsCheck
from voxchip.trainer.model.checks.statistics import statistics_of, totals_of

_PAIRS = 160, 64
"""The pairs that are left after each round of selection but the last."""

_SPEECH_JITTER, _MICROPHONE_JITTER = 0.25, 0.45

_USUAL_DEVIATIONS = 2.5
"""From the centre of good speech's means to their bounds."""

_ENROLLMENT_LOSS = 0.001
"""The share of good enrollments that are taken for another sound."""

_FRAMES_A_FAULTY = 12
"""A third of the frames that are examined."""

_FIRST_CONTOUR_FRAME = 16
_MISMATCH_Q8 = 160

Stretch = tuple[Label, Frames]


class Enrolling(NamedTuple):
    microphone_units: int
    microphone_loss: float
    """The share of the calibration speakers' enrollments that seem distorted, as some are."""

    voices_loss: float
    """The share that each discriminant takes for two people."""

    match_q8: int
    same_print_q8: int
    """These two depend on the engine, and are not fitted. See `EnrollmentChecks`."""


class Choices(NamedTuple):
    pairs: int
    speech_units: int
    speech_loss: float
    """The share of the calibration speakers' utterances of a second or more that get no verdict."""

    enrolling: Enrolling | None = None
    """Only for a front end from which voiceprints are made."""


@dataclass(frozen=True)
class Table:
    """The statistics of some stretches of sound, for every pair of columns."""

    labels: Sequence[Label]
    counts: Ints
    inputs: Ints

    @classmethod
    def of(cls, stretches: Sequence[Stretch], pairs: Ints) -> "Table":
        counts = np.array([len(traits) for _, traits in stretches])
        rows = [
            statistics_of(totals_of(traits, pairs)[None], counts[n : n + 1], pairs).astype(np.int16)
            for n, (_, traits) in enumerate(stretches)
        ]
        return cls([label for label, _ in stretches], counts, np.vstack(rows))

    def is_of(self, *kinds: str) -> Bools:
        return np.array([label.kind in kinds for label in self.labels])

    @property
    def is_bad(self) -> Bools:
        return self.is_of("sound", "fault")

    @property
    def calibrates(self) -> Bools:
        return np.array([label.calibrates for label in self.labels])

    @property
    def is_synthetic(self) -> Bools:
        return np.array([label.is_synthetic for label in self.labels])

    @property
    def sets_limits(self) -> Bools:
        return self.calibrates & ~self.is_bad

    def lesson(self, rows: Bools, weights: Floats, jitter: float) -> Lesson:
        taught = rows & ~self.calibrates
        return Lesson(self.inputs[taught], self.is_bad[taught], weights[taught], jitter)


def fit_checks(front_end: FrontEnd, examples: Sequence[Example], choices: Choices) -> Checks:
    random, traits = np.random.default_rng(0), examples[0].traits.shape[1] // 2
    pairs, enrolling = np.column_stack(np.triu_indices(2 * traits)), choices.enrolling
    short = Table.of([*_utterances(front_end, examples, random)], pairs)
    of_speech = short.lesson(short.counts > 0, _weights(front_end, short), _SPEECH_JITTER)
    lessons = [(of_speech, choices.speech_units)]
    if enrolling:
        long = Table.of([*_enrollments(front_end, examples, random)], pairs)
        bounds = _bounds(long, traits)
        of_faults = _microphone_lesson(long, bounds, ~long.is_of("sound"))
        lessons.append((of_faults, enrolling.microphone_units))

    columns = np.arange(traits + len(pairs))
    for count in (*_PAIRS, choices.pairs):
        sizes = np.sum([importances(each.columns(columns), units) for each, units in lessons], 0)
        columns = np.append(columns[:traits], columns[traits:][np.argsort(-sizes[traits:])[:count]])
    chosen = tuple((first, second) for first, second in pairs[columns[traits:] - traits].tolist())

    speech = learn(of_speech.columns(columns), choices.speech_units)
    judged = short.sets_limits & (short.counts >= front_end.frames_in(1))
    departures = speech.departures(short.inputs[judged][:, columns])
    speech = replace(speech, limit=_limit(departures, choices.speech_loss))
    if not enrolling:
        return Checks(chosen, speech, None)

    # A quarter of the speakers are too few for so small a loss, so all of them set this limit.
    departures = speech.departures(inputs := long.inputs[:, columns])
    speech_limit = _limit(departures[~long.is_bad], _ENROLLMENT_LOSS)
    lesson = _microphone_lesson(long, bounds, departures <= speech_limit)
    microphone = learn(lesson.columns(columns), enrolling.microphone_units)
    departures = microphone.departures(with_strays(inputs[long.sets_limits], bounds))
    last_frame = front_end.frames_in(6) + CONTOUR_FRAMES
    enrollment = EnrollmentChecks(
        frames_a_faulty=_FRAMES_A_FAULTY,
        speech_limit=speech_limit,
        microphone=replace(microphone, limit=_limit(departures, enrolling.microphone_loss)),
        repeats=RepeatsCheck(_FIRST_CONTOUR_FRAME, last_frame, _MISMATCH_Q8),
        voices=fit_voices(examples, enrolling.voices_loss),
        match_q8=enrolling.match_q8,
        same_print_q8=enrolling.same_print_q8,
        bounds=bounds,
    )
    return Checks(chosen, speech, enrollment)


def _bounds(table: Table, traits: int) -> Bounds:
    is_usual = ~(table.is_bad | table.calibrates | table.is_synthetic)
    means = table.inputs[is_usual, COMMON_TRAITS:traits] / 4
    ends = means.mean(axis=0) + np.outer((-1, 1), _USUAL_DEVIATIONS * means.std(axis=0))
    return tuple(zip(*np.floor(ends).clip(-128, 127).astype(int).tolist(), strict=True))


def _microphone_lesson(table: Table, bounds: Bounds, rows: Bools) -> Lesson:
    """The examples of faults are the shorter, so all are given the greatest length."""
    weights = np.select((table.is_bad, table.is_synthetic), (1.0, 15.0), 3.0)
    lesson = table.lesson(rows, weights, _MICROPHONE_JITTER)
    lesson.inputs[:, ENERGY] = lesson.inputs[:, ENERGY].max()
    return lesson._replace(inputs=with_strays(lesson.inputs, bounds))


def _limit(departures: Ints, loss: float) -> int:
    return int(np.quantile(departures, 1 - loss))


def _weights(front_end: FrontEnd, table: Table) -> Floats:
    """Real sounds count for more: above all as they came, and when they are brief."""
    settings = np.array([label.setting for label in table.labels])
    is_brief = table.counts < front_end.frames_in(1.3)
    cases = table.is_bad & (settings == ""), (settings == "changed") & is_brief, table.is_synthetic
    return np.select(cases, (8.0, 2.0, 6.0), 1.0)


def _stretch(traits: Frames, frames: float, random: Generator) -> Frames:
    return traits[random.integers(max(len(traits) - int(frames), 0) + 1) :][: int(frames)]


def _utterances(
    front_end: FrontEnd, examples: Sequence[Example], random: Generator
) -> Iterator[Stretch]:
    """Stretches of any length, and what a listener would make of each sound."""
    least, pause, most = map(front_end.frames_in, (0.3, 0.6, 7))
    for label, speech, traits in examples:
        if label.kind == "fault" or len(traits) < least:
            continue
        for _ in range(1 if label.kind == "sound" else min(len(traits) // 80 + 2, 5)):
            yield label, _stretch(traits, log_uniform(random, least + 3, most), random)
        if label.kind == "sound":
            parts = np.split(traits, np.flatnonzero(np.diff(np.flatnonzero(speech)) > pause) + 1)
            yield from ((label, part) for part in parts if len(part) >= least)


def _enrollments(
    front_end: FrontEnd, examples: Sequence[Example], random: Generator
) -> Iterator[Stretch]:
    """Speech, sound or faulty, and other sounds looped or joined until they are long enough."""
    least, usual = map(front_end.frames_in, (3, 6))
    alike = defaultdict(list)
    for label, _, traits in examples:
        if label.kind == "sound" and len(traits):
            alike[label.source.split("-")[0]].append(traits)
            if random.random() < 0.25:
                others = alike[label.source.split("-")[0]]
                parts = [traits, *(others[n] for n in random.integers(len(others), size=3))]
                joined = np.vstack(parts[: random.choice([1, 4])])
                yield label, np.resize(joined, (max(usual, len(joined)), joined.shape[1]))
        elif len(traits) >= least:
            yield label, traits
            yield label, _stretch(traits, usual, random)
