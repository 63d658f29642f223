"""The decision rule: a gate, thresholds over the length of speech, their lift, and a ratio."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, TypeAlias, get_args

import numpy as np

from voxchip.trainer.arrays import Ints
from voxchip.trainer.engines.prints import Measures
from voxchip.trainer.errors import Argument, VoxchipError
from voxchip.trainer.fixed import divide
from voxchip.trainer.part import Part, require

LevelName: TypeAlias = Literal["standard", "strict", "lenient"]
LEVELS: tuple[LevelName, ...] = get_args(LevelName)

ALWAYS = -(2**29)
"""The threshold of a closed set, which accepts any sound."""

MILLION = 1_000_000


def level_index(name: LevelName) -> int:
    if name not in LEVELS:
        raise VoxchipError(Argument("level", name), f": choose from {', '.join(LEVELS)}.")
    return LEVELS.index(name)


class GateLimits(Part, frozen=True):
    size: int
    """Which of the front end's speech gates this is."""

    least: tuple[tuple[int, ...], ...]
    """A row for each of its measures, with the least value at each of the rule's lengths."""


class Level(Part, frozen=True):
    """An operating point: the thresholds for one FAR, at each length of speech."""

    false_accept_ppm: int
    verify: tuple[int, ...]
    identify: tuple[tuple[int, ...], ...]
    """A row for each of the rule's crowds."""

    floors: tuple[int, ...] = ()
    """If given, each speaker's minimum threshold. Only format 2 set them."""

    @property
    def target_far(self) -> float:
        return self.false_accept_ppm / MILLION


class Lift(Part, frozen=True):
    """What a claim's threshold gains where a shared channel lifts the impostors' scores too.

    Each weight is in score units for one unit of its measure.
    """

    motion_q8: int
    """Of the utterance's motion, the gate's last measure. Rooms and noise lower it."""

    most_motion: int
    self_score_q8: int
    length_q8: int
    product_q8: int
    """Of the voiceprint's self-score times its length."""

    most_length_q4: int
    short_length_q4: int
    most_shortfall_q4: int
    shortfall: int
    """Of how far its length falls short of that. A short enrollment is often of one phrase."""

    energy_q8: int
    unmeasured: int
    """These two stand in for the seven before, in a voiceprint that lacks their measures."""

    def __post_init__(self) -> None:
        small = self.motion_q8, self.most_motion // 2, 4 * self.product_q8, 4 * self.energy_q8
        large = self.self_score_q8, self.length_q8, 16 * self.shortfall, self.unmeasured
        fits = max(map(abs, small)) < 2**15 and max(map(abs, large)) < 2**20
        require(fits and self.most_motion >= 0, "a weight of the lift is out of range")
        lengths = self.most_length_q4, self.short_length_q4, self.most_shortfall_q4
        require(all(0 <= each < 256 for each in lengths), "a length of the lift is out of range")

    def margin(self, length_q4: Ints) -> Ints:
        return self.shortfall * np.clip(self.short_length_q4 - length_q4, 0, self.most_shortfall_q4)

    def of(self, motion: int | Ints, measures: Measures[int] | Measures[Ints]) -> Ints:
        self_score_q8, length_q4, energy_q16 = measures
        held_q4 = np.minimum(length_q4, self.most_length_q4)
        slope_q8 = self.self_score_q8 + self.product_q8 * held_q4
        measured = (slope_q8 * self_score_q8 + self.length_q8 * held_q4) >> 8
        measured += self.margin(held_q4)
        unmeasured = self.unmeasured + ((self.energy_q8 * energy_q16) >> 8)
        of_motion = (self.motion_q8 * np.clip(motion, 0, self.most_motion)) >> 8
        return np.asarray(of_motion + np.where(length_q4, measured, unmeasured))


class ImpostorScores(Part, frozen=True):
    """Where their tail lies at each length of speech, less any lift. The levels are made of it."""

    centres: tuple[int, ...]
    spreads: tuple[int, ...]

    def __post_init__(self) -> None:
        require(all(abs(each) < 2**24 for each in self.centres), "a centre is out of range")
        require(all(0 < each < 2**24 for each in self.spreads), "a spread is out of range")


class DecisionRule(Part, frozen=True):
    lengths: tuple[int, ...]
    """The frames of speech at which limits are given. Fewer than the first are `no_speech`."""

    gate: GateLimits
    crowds: tuple[int, ...]
    """Numbers of speakers. `identify` uses the first that is no less than the number enrolled."""

    levels: tuple[Level, Level, Level]
    """In the order of LEVELS."""

    ratio_q8: int
    """How many times the best rival's score a claimed speaker needs, or 0 for no such test."""

    lift: Lift | None
    """For voiceprints."""

    speaker_lifts: tuple[int, ...]
    """If given, what each speaker's threshold gains. It is for engines without voiceprints."""

    impostors: ImpostorScores | None
    """None if the thresholds are those of format 2, which assumed no shared microphone."""

    def __post_init__(self) -> None:
        for steps in (self.lengths, self.crowds):
            rising = all(low < high for low, high in pairwise((0, *steps, 2**15)))
            require(rising and 0 < len(steps) <= 32, "lengths and crowds must rise")
        rows = [*self.gate.least]
        for level in self.levels:
            require(0 < level.false_accept_ppm <= MILLION, "a level's rate is out of range")
            require(len(level.identify) == len(self.crowds), "a level needs a row for each crowd")
            require(len(level.floors) == len(self.levels[0].floors), "levels differ in floors")
            require(all(abs(floor) <= -ALWAYS for floor in level.floors), "a floor is out of range")
            rows += [level.verify, *level.identify]
        if self.impostors:
            rows += [self.impostors.centres, self.impostors.spreads]
        require(all(abs(each) < 2**24 for each in self.speaker_lifts), "a lift is out of range")
        for row in rows:
            require(len(row) == len(self.lengths), "a row needs a limit for each length")
            require(max(map(abs, row)) <= -ALWAYS, "a limit is out of range")
        require(0 <= self.ratio_q8 < 2**15, "the competitive ratio is out of range")

    @property
    def target_far(self) -> float:
        """That of the standard level. It is 1 for a closed set."""
        return self.levels[0].target_far

    def limit(self, row: Sequence[int], count: int) -> int:
        """A row's value for `count` frames: on a line between two lengths, and flat past them."""
        above = bisect_right(self.lengths, count)
        if above == len(row):
            return row[-1]
        rise, run = row[above] - row[above - 1], self.lengths[above] - self.lengths[above - 1]
        slope = int(divide(np.array(rise), run))
        return row[above - 1] + slope * (count - self.lengths[above - 1])

    def floor(self, level: int, speaker: int) -> int:
        floors = self.levels[level].floors
        return floors[speaker] if floors else ALWAYS

    def identify_row(self, level: int, enrolled: int) -> tuple[int, ...]:
        return self.levels[level].identify[bisect_left(self.crowds, enrolled)]

    def is_speech(self, measures: Sequence[int], count: int) -> bool:
        rows = zip(measures, self.gate.least, strict=True)
        return all(measure >= self.limit(least, count) for measure, least in rows)


def beats_rivals(scores: Sequence[int], speaker: int, ratio_q8: int) -> bool:
    """The competitive test, cross-multiplied so that a runner-up of 0 needs no special case."""
    rivals = (score for index, score in enumerate(scores) if index != speaker)
    return ratio_q8 == 0 or all(256 * scores[speaker] >= ratio_q8 * rival for rival in rivals)
