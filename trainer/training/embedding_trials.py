"""Thresholds for any voiceprints: people who share a device enroll, and claim to be one another.

What an enrollment and an utterance share, such as a microphone, a noise or the words, lifts every
score. A quantile regression predicts that lift from measures of the two.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Self

import numpy as np
import scipy
from msgspec.structs import replace

from voxchip.trainer.arrays import Floats, Frames, Ints
from voxchip.trainer.engines import prints
from voxchip.trainer.engines.embedding import similarity_q16
from voxchip.trainer.model.decision import DecisionRule, ImpostorScores, Lift
from voxchip.trainer.model.enroller import embedding_scorer
from voxchip.trainer.model.schema import Schema
from voxchip.trainer.part import Part
from voxchip.trainer.training.calibration import SECONDS, fit_tail, summarise, tail, trial_lengths
from voxchip.trainer.training.population import Device

CROWDS = (1, 2, 3, 4, 6, 8, 12, 20, 32, 64, 128, 256, 512, 1024)

_ENROLL_SECONDS = (6, 11, 45, 45)
"""Speakers enroll on each of these in turn, or on all that they have."""

LEAST_SECONDS = 1.5
"""Of the speech of an impostor who enrolls."""

_ATTEMPTS, _ATTEMPTS_A_SPEAKER = 400, (2, 8)
"""At each length: the aim for all of the speakers, and the bounds for one."""

_RATE = 0.01
"""The lift is that of so high a quantile of the impostors' scores."""

_UNMEASURED_RATE = 0.001
"""Voiceprints without measures have a longer tail, so they are matched to the others far up it."""

_WORST_SHARE, _MANY_DEVICES = 0.08, 100
"""Most simulated devices have no false accept, and a few with a harsh room and noise have most.

The rate is held over the others, so that every device does not pay for those. A population
too small for many devices is also too narrow to be harsher than life, so all of its count.
"""

_SHORT_SECONDS, _FULL_MARGIN_SECONDS, _MARGIN_SPREADS = 12, 7.5, {16000: 1.15, 8000: 2.1}
"""The margin of a shorter enrollment, which is often one phrase said several times.

The population understates what that lifts, since each who repeats a word had another microphone.
A narrow band holds less of the voice, and as much of the words.
"""

_BEYOND_Q4 = 8
"""The weights are trusted for half an octave past the longest enrollment that they have seen."""

_RIDGE = 0.002

_MOTION_SHARE = 0.8
"""Of its fitted weight, for `neural`. The whole leaves too much of the FAR to quiet devices."""


class Calibration(Part, frozen=True):
    """All that the thresholds for any rate are made from."""

    lift: Lift
    impostors: ImpostorScores

    def applied_to(self, rule: DecisionRule) -> DecisionRule:
        return replace(rule, lift=self.lift, impostors=self.impostors)


@dataclass(frozen=True)
class Claims:
    """An entry for each attempt by an impostor under one name."""

    scores: Ints
    lengths: Ints
    """The attempt's, as an index of `trial_lengths`."""

    devices: Ints
    impostors: Ints
    motions: Ints
    measures: Ints
    """A row of the voiceprint's."""

    @classmethod
    def on(
        cls,
        model: Schema,
        devices: Sequence[Device],
        enrolled: Sequence[bytes] = (),
        seconds: Sequence[int] = _ENROLL_SECONDS,
    ) -> Self:
        """Each speaker claims the others of their device, and all who are `enrolled`."""
        scorer, speakers = embedding_scorer(model), sum(map(len, devices))
        attempts = int(np.clip(_ATTEMPTS // speakers, *_ATTEMPTS_A_SPEAKER))
        parts, first = [], 0
        for index, device in enumerate(devices):
            people = dict(enumerate(device, first))
            first += len(device)
            own = {n: _enrollment(model, f, seconds[n % len(seconds)]) for n, f in people.items()}
            claimed = [(n, each) for n, each in own.items() if each] + [(-1, e) for e in enrolled]
            tries = [(n, *t) for n, f in people.items() for t in _attempts(model, f, attempts)]
            if not (claimed and tries):
                continue
            owners, contents = zip(*claimed, strict=True)
            who, lengths, counts, motions, totals = map(np.array, zip(*tries, strict=True))
            weights_q14 = np.array([*map(scorer.layout.decode, contents)])
            scores = similarity_q16(scorer.embeddings_q14(totals, counts), weights_q14)
            measures = np.array([*map(scorer.layout.measures, contents)])
            row, column = np.nonzero(who[:, None] != np.array(owners))
            attempt = lengths[row], np.full(len(row), index), who[row], motions[row]
            parts.append((scores[row, column], *attempt, measures[column]))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def less(self, lift: Lift, *, measured: bool = True) -> Ints:
        """The scores less their lift, or less that of voiceprints which lack their measures."""
        measures = self.measures * [measured, measured, 1]
        return self.scores - lift.of(self.motions, prints.Measures(*measures.T))

    def of_typical_devices(self, lift: Lift) -> Self:
        """Without the few devices that have the most false accepts."""
        rest, counts = self.less(lift), np.bincount(self.devices)
        if len(counts) < _MANY_DEVICES:
            return self
        shares = np.bincount(self.devices, rest > np.quantile(rest, 1 - _RATE)) / counts.clip(1)
        worst = np.argsort(-shares, kind="stable")[: int(_WORST_SHARE * len(counts))]
        kept = ~np.isin(self.devices, worst)
        return type(self)(*(getattr(self, each.name)[kept] for each in fields(self)))


def fit_calibration(model: Schema, claims: Claims, people: int) -> Calibration:
    """`people` is how many there were in all, for each may have used several devices."""
    self_scores, lengths, energies = claims.measures.T
    if lengths.any() and not embedding_scorer(model).keeps_halves:
        return _without_self_scores(model, claims, people)
    most_motion = int(np.quantile(claims.motions, 0.95))
    steps = claims.lengths[:, None] == np.unique(claims.lengths)
    motions = np.minimum(claims.motions, most_motion)
    measures = np.column_stack([motions, self_scores, lengths, self_scores * lengths])
    weights = regress(claims.scores, steps, measures)
    motion_q8, self_score_q8, length_q8, product_q8 = (round(256 * n) for n in weights.tolist())
    lift = Lift(motion_q8, most_motion, self_score_q8, length_q8, product_q8, 0, 0, 0, 0, 0, 0)
    if not lengths.any():
        return Calibration(lift, _impostor_scores(model, claims, lift, people))

    lift = replace(lift, most_length_q4=int(lengths.max()) + _BEYOND_Q4)
    typical = claims.of_typical_devices(lift)
    impostors = _impostor_scores(model, typical, lift, people)
    centre, spread = fit_tail(typical.less(lift), people)
    lift = _with_margin(model, lift, spread)
    rest = claims.scores - weights[0] * motions + lift.margin(lengths)
    lift = replace(lift, energy_q8=round(256 * regress(rest, steps, energies[:, None]).item()))
    plain_centre, plain_spread = fit_tail(typical.less(lift, measured=False), people)
    unmeasured = round(plain_centre - centre + (plain_spread - spread) * tail(_UNMEASURED_RATE))
    return Calibration(replace(lift, unmeasured=unmeasured), impostors)


def _without_self_scores(model: Schema, claims: Claims, people: int) -> Calibration:
    """For voiceprints that hold their enrollment's motion. That shows a room or a noise, but not a
    shared microphone or shared words. So a device that is quieter than most, or an enrollment that
    is longer than a short one, earns no lower threshold, and the rate is held over all the devices.
    """
    enrolled_motions, lengths, _ = claims.measures.T
    most_motion, most_length_q4 = int(np.median(claims.motions)), _length_q4(model, _SHORT_SECONDS)
    measures = (
        claims.motions.clip(0, most_motion),
        enrolled_motions,
        lengths.clip(0, most_length_q4),
    )
    steps = claims.lengths[:, None] == np.unique(claims.lengths)
    weights = regress(claims.scores, steps, np.column_stack(measures))
    weights[:2] *= _MOTION_SHARE
    motion_q8, enrolled_q8, length_q8 = (round(256 * n) for n in weights.tolist())
    lift = Lift(motion_q8, most_motion, enrolled_q8, length_q8, 0, most_length_q4, 0, 0, 0, 0, 0)
    impostors = _impostor_scores(model, claims, lift, people)
    return Calibration(_with_margin(model, lift, fit_tail(claims.less(lift), people)[1]), impostors)


def _length_q4(model: Schema, seconds: float) -> int:
    return round(16 * math.log2(model.front_end.frames_in(seconds)))


def _with_margin(model: Schema, lift: Lift, spread: float) -> Lift:
    short_q4 = _length_q4(model, _SHORT_SECONDS)
    most_q4 = short_q4 - _length_q4(model, _FULL_MARGIN_SECONDS)
    weight = round(_MARGIN_SPREADS[model.front_end.rate] * spread / most_q4)
    return replace(lift, short_length_q4=short_q4, most_shortfall_q4=most_q4, shortfall=weight)


def on_one_device(model: Schema, known: Calibration, speech: Sequence[Frames]) -> Calibration:
    """From some impostors' speech. They claim to be one another, and all who are enrolled.

    A few people show well how high their scores lie, and poorly how the tail falls away. So a
    calibration that is `known` keeps its shape, and only moves.
    """
    enrolled = [each for each in embedding_scorer(model).voiceprints if each]
    claims, people = Claims.on(model, [speech], enrolled, _ENROLL_SECONDS[-1:]), len(speech)
    centres, spreads = np.array([known.impostors.centres, known.impostors.spreads])
    at = np.minimum(claims.lengths, len(centres) - 1)
    heights = (claims.less(replace(known.lift, shortfall=0)) - centres[at]) / spreads[at]
    rate = max(_RATE, 0.5 / people)
    height = np.quantile(heights[at >= SECONDS.index(1)], 1 - rate) + 1 / math.sqrt(people)
    moved = np.rint(centres + spreads * (height - tail(rate))).astype(np.int64).tolist()
    return replace(known, impostors=replace(known.impostors, centres=tuple(moved)))


def _impostor_scores(model: Schema, claims: Claims, lift: Lift, people: int) -> ImpostorScores:
    rest = claims.less(lift)
    at = [claims.lengths == n for n in range(len(trial_lengths(model.rule.lengths)))]
    reach = [len(np.unique(claims.impostors[each])) for each in at]
    return summarise([rest[each] for each in at], [people * n // reach[0] for n in reach])


def _enrollment(model: Schema, frames: Frames, seconds: int) -> bytes | None:
    if len(frames) < model.front_end.frames_in(LEAST_SECONDS):
        return None
    (utterance := model.utterance()).add(frames[: model.front_end.frames_in(seconds)])
    return utterance.voiceprint(embedding_scorer(model))


def _attempts(model: Schema, frames: Frames, most: int) -> Iterator[tuple[int, int, int, Ints]]:
    """Each one's index of its length, its frames, its motion and its totals."""
    lengths = trial_lengths(model.rule.lengths)
    for start in range(0, len(frames), max(len(frames) // most + 1, lengths[-2] // 2)):
        accumulator, speech = model.scorer.accumulator(), frames[start:][: lengths[-1]]
        totals = accumulator.tally(speech[:0])
        gate_totals = np.cumsum(model.gate.terms(speech), axis=0)
        for index, (done, length) in enumerate(pairwise((0, *lengths))):
            if length <= len(speech):
                totals = totals + accumulator.tally(speech[done:length])
                motion = int(model.gate.measures(gate_totals[length - 1], length)[-1])
                yield index, length, motion, totals


def regress(scores: Floats | Ints, steps: Floats, measures: Ints) -> Floats:
    """The measures' weights in the scores' high quantile, beside a constant for each step.

    A measure that hardly varies gets none.
    """
    varies = measures.std(axis=0) > 0.01 * np.abs(measures.mean(axis=0))
    scales = measures[:, varies].std(axis=0)
    design = np.hstack([steps, (measures - measures.mean(axis=0))[:, varies] / scales])
    goal = (scores - scores.mean()) / scores.std()
    ridge = _RIDGE * _RATE * (np.arange(design.shape[1]) >= steps.shape[1])

    def loss(weights: Floats) -> tuple[float, Floats]:
        """The pinball loss, with its corner rounded over a tenth of a deviation."""
        excess = goal - design @ weights
        losses = np.logaddexp(0, 10 * excess) / 10 - _RATE * excess
        slope = design.T @ (_RATE - scipy.special.expit(10 * excess)) / len(goal)
        return float(losses.mean() + ridge @ weights**2 / 2), slope + ridge * weights

    start = np.append(np.full(steps.shape[1], 2.0), np.zeros(len(scales)))
    best = scipy.optimize.minimize(loss, start, jac=True, method="BFGS", tol=1e-6).x
    weights = np.zeros(len(varies))
    weights[varies] = best[steps.shape[1] :] * scores.std() / scales
    return weights
