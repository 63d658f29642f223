"""The two ways in: a device, whose exported C answers, and `train`."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Protocol, TypeAlias

import numpy as np

from voxchip.codegen.slots import Slots
from voxchip.codegen.sources import Sources
from voxchip.tools.dev.checks.acoustics import RATE
from voxchip.tools.targets import start
from voxchip.trainer import Audio, Model, VoxchipError, VoxchipWarning, train
from voxchip.trainer.arrays import Pcm
from voxchip.trainer.data.corpus import Corpus, Recording
from voxchip.trainer.frontends.lpcc.presets import WIDE
from voxchip.trainer.model.capture import capture
from voxchip.trainer.model.reference import Reference
from voxchip.trainer.model.result import Outcome
from voxchip.trainer.training.data_checks import require_speech
from voxchip.trainer.training.examination import examine
from voxchip.trainer.training.feature_cache import FeatureCache
from voxchip.trainer.workers import Workers

Verifier: TypeAlias = Callable[[Pcm], list[bool]]
"""Whether `verify` accepts a clip as each of those enrolled."""


class Subject(Protocol):
    rate: int
    """That of the samples which its calls take."""

    def admits(self, people: Sequence[Pcm]) -> list[bool]:
        """Whether each may enroll, beside those before them who did."""

    def verifier(self, people: Sequence[Pcm]) -> Verifier:
        """For people who would each be admitted alone."""


class Device:
    def __init__(self, model: Model) -> None:
        self._model, self._driver = model, start(Sources.of(model), "host")
        self.rate = model.sample_rate

    @cached_property
    def _slots(self) -> Slots:
        return Slots(self._driver, self._model)

    def admits(self, people: Sequence[Pcm]) -> list[bool]:
        voiceprints: list[bytes] = []
        for slot, speech in enumerate(people):
            self._hear(speech, voiceprints)
            voiceprints.append(self._slots.enroll_for(slot)[1])
        return [any(each) for each in voiceprints]

    def verifier(self, people: Sequence[Pcm]) -> Verifier:
        voiceprints = []
        for speech in people:
            self._hear(speech)
            voiceprints.append(self._slots.enroll()[1])

        def accepts(clip: Pcm) -> list[bool]:
            self._hear(clip, voiceprints)
            return [self._driver.verify(n).outcome == Outcome.SPEAKER for n in range(len(people))]

        return accepts

    def verdicts(self, clip: Pcm) -> tuple[bool, bool]:
        """Whether `identify` gives a verdict on the clip, and whether the listener gives any."""
        self._hear(clip)
        whole = self._driver.identify().outcome
        self._driver.init()
        return bool(whole), bool(self._driver.listen(np.pad(clip, (0, RATE)))[1].outcome)

    def _hear(self, samples: Pcm, attached: Sequence[bytes] = ()) -> None:
        """From a cold start."""
        self._driver.init()
        for slot, voiceprint in enumerate(attached):
            self._slots.attach(slot, voiceprint)
        self._driver.push(samples)


class Training:
    """Every method refuses the same, and the default one verifies."""

    rate = RATE

    def admits(self, people: Sequence[Pcm]) -> list[bool]:
        warnings.simplefilter("ignore", VoxchipWarning)
        cache, recordings = FeatureCache(WIDE, Workers(1)), _recordings(people)
        admitted: tuple[Recording, ...] = ()
        for each in recordings:
            with suppress(VoxchipError):
                require_speech(corpus := Corpus((*admitted, each), ""), cache)
                examine(corpus, cache, insist=False)
                admitted += (each,)
        return [each in admitted for each in recordings]

    def verifier(self, people: Sequence[Pcm]) -> Verifier:
        model = train(Corpus(_recordings(people), ""), jobs=1, rehearse=False, insist=True)

        def accepts(clip: Pcm) -> list[bool]:
            (reference := Reference(model)).push(clip)
            results = reference.verify_each(range(len(people)))
            return [each.outcome == Outcome.SPEAKER for each in results]

        return accepts


def captured(subject: Subject, samples: Pcm) -> Pcm:
    """What it receives of a sound at 16 kHz."""
    return capture(Audio.of(samples, RATE), WIDE, subject.rate)


def _recordings(people: Sequence[Pcm]) -> tuple[Recording, ...]:
    clips = (Audio.of(speech, RATE) for speech in people)
    return tuple(Recording.of_audio(str(n), None, each) for n, each in enumerate(clips))
