"""Thresholds for pass phrases, from two kinds of wrong attempt on a shared device.

Other people say the owner's words, and the owner says other words. Each kind's scores are moved
onto one scale, so that a threshold lets in the same share of both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from msgspec.structs import replace

from voxchip.tools.dev.phrases.material import Person
from voxchip.trainer.arrays import Floats, Ints
from voxchip.trainer.engines.embedding import EmbeddingScorer, similarity_q16
from voxchip.trainer.engines.neural.scorer import NeuralScorer
from voxchip.trainer.engines.phrase.alignment import align
from voxchip.trainer.engines.phrase.scorer import Line, PhraseLimits, Scale
from voxchip.trainer.engines.phrase.steps import Projection, directions
from voxchip.trainer.engines.phrase.takes import TAKES, Take, Takes
from voxchip.trainer.fixed import log2_q8
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.frontends.stream import Extracted
from voxchip.trainer.frontends.traits import energies_of
from voxchip.trainer.training.calibration import fit_tail, lengths_of, tail
from voxchip.trainer.training.embedding_trials import regress
from voxchip.trainer.training.phrases import CENTRE_SPREADS, Calibration, limits_of

_RATE = 0.01
_VOICE_MARGIN, _NEURAL_MARGIN, _WORDS_MARGIN = 3, 9, 2
"""So many times fewer of these trials pass than the FAR allows.

One simulated device in ten has over three times the FAR of them all, and a real household is more
alike than these speakers. The listener tries the words all day.
"""

_ALLOWANCE = 0.4
"""An owner's cost rises by about so much of their takes' disagreement, and so the limit does."""

_MOST_TAKE_COST_Q8 = 150
"""About where an enrollment would have asked for the take again."""

_WRONG_TAKES = 0.1
"""The share of an owner's other words that pass for another take of the phrase."""

_LOST_TAKES = 0.01
"""The share of an owner's takes that seem to be of another voice."""

_TWINS = 0.002
"""The share of pairs of people, with one phrase on one device, who are taken for one person."""


class Heard(NamedTuple):
    steps: Ints
    take: Take
    motion: int


class Attempts(NamedTuple):
    """An entry for each."""

    voices_q16: Ints
    motions: Ints
    costs_q8: Ints
    self_scores_q8: Ints
    steps: Ints
    disagreements_q8: Ints

    def voice_scores(self, line: Line) -> Ints:
        """Without the part of their motion."""
        return self.voices_q16 + line.of(self.self_scores_q8, self.steps, self.disagreements_q8)

    def passed(self, scale: Scale, threshold: float) -> tuple[float, float]:
        """The shares whose voices and whose words do."""
        voices = self.voice_scores(scale.voice) + scale.of_motion(self.motions)
        words = scale.words.of(self.costs_q8, self.steps, self.disagreements_q8)
        return (voices >= threshold).mean(), (words >= threshold).mean()


@dataclass(frozen=True)
class Trials:
    targets: Attempts
    impostors: Attempts
    wrong_words: Attempts
    twins: Attempts
    """Of one voiceprint against another person's."""

    takes: Ints
    """The voice of each take, against the earlier ones."""

    people: int
    voice_margin: int

    @classmethod
    def on(
        cls,
        front_end: FrontEnd,
        scorer: EmbeddingScorer,
        projection: Projection,
        devices: Sequence[Sequence[Person[Extracted]]],
    ) -> Self:
        targets, impostors, wrong, twins, voices = [], [], [], [], []
        for device in devices:
            people = _heard(front_end, scorer, projection, device)
            limits = limits_of(front_end)
            owners = [(each, *made) for each in people for made in _enrolled(each, limits)]
            for owner, takes, scores in owners:
                others = [x for each in people if each is not owner for x in each.takes]
                rivals = [each.weights_q14 for who, each, _ in owners if who is not owner]
                targets += [_aligned(takes, each) for each in owner.takes[TAKES:]]
                wrong += [_aligned(takes, each) for each in owner.wrong]
                impostors += [_row(takes, each.take.embedding_q14, each.motion) for each in others]
                twins += [_row(takes, each) for each in rivals]
                voices += scores
        names = {each.name for device in devices for each in device}
        kinds = [Attempts(*np.array(rows).T) for rows in (targets, impostors, wrong, twins)]
        margin = _NEURAL_MARGIN if isinstance(scorer, NeuralScorer) else _VOICE_MARGIN
        return cls(kinds[0], kinds[1], kinds[2], kinds[3], np.array(voices), len(names), margin)

    def calibration(self) -> Calibration:
        """The voice's line leaves out the length, whose weight these trials do not settle."""
        tried = self.impostors
        most_motion = int(np.quantile(tried.motions, 0.95))
        motions = tried.motions.clip(0, most_motion)
        weights = _weights(tried.voices_q16, tried.self_scores_q8, tried.disagreements_q8, motions)
        self_score_q8, disagreement_q8, motion_q8 = (round(-256 * each) for each in weights)
        voice = Line(0, self_score_q8, 0, disagreement_q8)
        scores = tried.voice_scores(voice) + ((motion_q8 * motions) >> 8)
        centre, spread = _tail_of(scores, self.people, self.voice_margin)
        voice = replace(voice, constant=round(CENTRE_SPREADS * spread - centre))

        words, wrong = self._words_line(spread), self.wrong_words
        as_takes = words.of(wrong.costs_q8, wrong.steps, 0)
        scale = Scale(
            voice,
            motion_q8,
            most_motion,
            words,
            least_take_voice=round(np.quantile(self.takes, _LOST_TAKES)),
            least_take_words=round(np.quantile(as_takes, 1 - _WRONG_TAKES)),
            same_voice=round(np.quantile(self.twins.voice_scores(voice), 1 - _TWINS)),
        )
        return Calibration(scale, round(spread))

    def _words_line(self, spread: float) -> Line:
        """It gives wrong words the spread of the impostors' voices."""
        tried, lengths_q4 = self.wrong_words, log2_q8(self.wrong_words.steps) >> 4
        nearness = np.rint(_ALLOWANCE * tried.disagreements_q8 - tried.costs_q8)
        [weight] = _weights(nearness.astype(np.int64), lengths_q4)
        centre, own_spread = _tail_of(nearness - weight * lengths_q4, self.people, _WORDS_MARGIN)
        gain = spread / own_spread
        slopes_q8 = (round(256 * gain * each) for each in (-1, -weight, _ALLOWANCE))
        return Line(round(CENTRE_SPREADS * spread - gain * centre), *slopes_q8)

    def summary(self, calibration: Calibration) -> str:
        """Of the very trials that set the thresholds."""
        limit = calibration.scale, calibration.spread * (CENTRE_SPREADS + tail(_RATE))
        voices, words = self.targets.passed(*limit)
        return (
            f"{self.people} people. Impostors' voices pass {self.impostors.passed(*limit)[0]:.1%}, "
            f"and wrong words {self.wrong_words.passed(*limit)[1]:.1%}. "
            f"Owners' voices fail {1 - voices:.1%}, and their words {1 - words:.1%}."
        )


def _heard(
    front_end: FrontEnd,
    scorer: EmbeddingScorer,
    projection: Projection,
    device: Sequence[Person[Extracted]],
) -> list[Person[Heard]]:
    gate, least = front_end.gate(front_end.gate_size(scorer.columns)), lengths_of(front_end)[0]

    def kept(clips: Sequence[Extracted]) -> list[Extracted]:
        return [each for each in clips if len(each.features) >= least]

    def hear(clip: Extracted) -> Heard:
        steps = projection.steps(clip.features)
        motion = gate.measures(gate.terms(clip.features).sum(axis=0), len(clip.features))[-1]
        return Heard(steps, Take.of(steps, energies_of(clip.traits), next(embeddings_q14)), motion)

    people = [Person(each.name, kept(each.takes), kept(each.wrong)) for each in device]
    clips = [clip.features for each in people for clip in (*each.takes, *each.wrong)]
    embeddings_q14 = iter(scorer.embed(clips))
    return [each.changed(hear) for each in people]


def _enrolled(person: Person[Heard], limits: PhraseLimits) -> Iterator[tuple[Takes, list[int]]]:
    """The first takes, if they agree, and each one's score against the earlier."""
    first = [each.take for each in person.takes[:TAKES]]
    lengths = [len(each.steps) for each in first]
    if len(first) < TAKES or min(lengths) < limits.least_steps:
        return
    if max(lengths) <= min(limits.most_steps, 2 * min(lengths) - 1):
        takes, scores = Takes.of(first[0]), []
        for take in first[1:]:
            cost_q8, voice_q16, takes = takes.compared(take)
            if cost_q8 > _MOST_TAKE_COST_Q8:
                return
            scores.append(voice_q16)
        yield takes, scores


def _row(takes: Takes, embedding_q14: Ints, motion: int = 0, cost_q8: int = 0) -> tuple[int, ...]:
    """In the order of `Attempts`."""
    voice_q16, words = int(similarity_q16(embedding_q14, takes.weights_q14)), takes.template
    return voice_q16, motion, cost_q8, takes.self_score_q8, len(words), words.disagreement_q8


def _aligned(takes: Takes, heard: Heard) -> tuple[int, ...]:
    cost_q8, _ = align(takes.template, directions(heard.steps - takes.template.centre)[0])
    return _row(takes, heard.take.embedding_q14, heard.motion, cost_q8)


def _weights(scores: Ints, *measures: Ints) -> Floats:
    return regress(scores, np.ones((len(scores), 1)), np.column_stack(measures))


def _tail_of(scores: Floats | Ints, people: int, margin: float) -> tuple[float, float]:
    """Their centre and spread, raised so that the usual FAR lets in `margin` times fewer."""
    centre, spread = fit_tail(scores.astype(np.float64), people)
    return centre + spread * (tail(_RATE / margin) - tail(_RATE)), spread
