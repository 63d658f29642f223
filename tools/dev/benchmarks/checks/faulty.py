"""The rows of the tables of faults, which everyone's enrollments and tests share."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from voxchip.tools.dev.benchmarks.checks.subjects import Subject
from voxchip.tools.dev.benchmarks.checks.tables import Rows
from voxchip.tools.dev.checks.faults import Fault, spoiled
from voxchip.tools.dev.conditions import joined, readers
from voxchip.trainer import Audio
from voxchip.trainer.arrays import Pcm
from voxchip.trainer.frontends.lpcc.presets import WIDE
from voxchip.trainer.model.capture import capture

_ENROLLING, _SPEAKERS, _CLIPS = 8, 16, 2
_ATTEMPTS = (_SPEAKERS - 1) * _CLIPS
"""Against each voiceprint."""

_MOST_FAR = 0.05


class Voices(NamedTuple):
    enrollments: list[Pcm]
    tests: list[Pcm]
    """Each speaker's in turn."""


class Tally(NamedTuple):
    enrolled: int
    accepted: int

    @property
    def holds(self) -> bool:
        return self.accepted <= _MOST_FAR * self.enrolled * _ATTEMPTS

    def __str__(self) -> str:
        text = f"{self.enrolled}: {self.accepted} of {self.enrolled * _ATTEMPTS}"
        return "refused" if not self.enrolled else text if self.holds else f"**{text}**"


def faults(speech: Path, family: Mapping[str, Fault]) -> Rows:
    """The last rows sum up those before them."""
    scene, tallies = readers(speech, _SPEAKERS), defaultdict[Subject, list[Tally]](list)
    enrollments = [each for [each] in joined(scene.enroll, 24).values()][:_ENROLLING]
    tests = [each for own in scene.tests.values() for each in own[:: len(own) // _CLIPS]]

    @cache
    def captured(audio: Audio, rate: int) -> Pcm:
        return capture(audio, WIDE, rate)

    def through(fault: Fault, rate: int) -> Voices:
        def heard(audio: Audio) -> Pcm:
            return spoiled(captured(audio, rate), fault, np.random.default_rng(0))

        return Voices([*map(heard, enrollments)], [*map(heard, tests)])

    def cell(voices_at: Callable[[int], Voices], subject: Subject) -> str:
        tallies[subject].append(tally := _tally(voices_at(subject.rate), subject))
        return str(tally)

    for title, fault in family.items():
        yield title, partial(cell, cache(partial(through, fault)))
    yield (
        f"Faults that are refused, or have a FAR of at most {_MOST_FAR:.0%}",
        lambda subject: f"{sum(each.holds for each in tallies[subject])} of {len(family)}",
    )
    yield "All of them", lambda subject: str(Tally(*np.sum(tallies[subject], axis=0)))


def _tally(voices: Voices, subject: Subject) -> Tally:
    admitted = [n for n, speech in enumerate(voices.enrollments) if subject.admits([speech])[0]]
    if not admitted:
        return Tally(0, 0)
    accepts = subject.verifier([voices.enrollments[n] for n in admitted])
    is_impostor = np.arange(len(voices.tests))[:, None] // _CLIPS != admitted
    return Tally(len(admitted), int(([*map(accepts, voices.tests)] & is_impostor).sum()))
