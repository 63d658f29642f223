"""Enrolling the same speech in the Python reference and in C, and noting where they differ."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Protocol

import numpy as np

from voxchip.codegen.sources import Sources
from voxchip.tools.equivalence import phrases
from voxchip.tools.equivalence.recognition import Mismatch
from voxchip.trainer.arrays import Pcm
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.model.decision import LEVELS
from voxchip.trainer.model.device import Device
from voxchip.trainer.model.phrase.enroller import PhraseEnroller
from voxchip.trainer.model.references import enroller_of

_MOST_SECONDS = 60
_SPEEDS = (1, 1.06, 0.94, 1.12, 0.88)


class Enrolling(Protocol):
    """The calls that a model with slots has beside those of a `Device`."""

    def enroll_progress(self) -> int: ...

    def enroll(self) -> tuple[int, bytes]: ...

    def attach(self, slot: int, voiceprint: bytes) -> int: ...


def lengthened(samples: Pcm, count: int) -> Pcm:
    """Played over and over, each time at another speed, since an exact repeat would not enroll."""
    turns = np.arange(count) // len(samples)
    steps = np.resize(_SPEEDS, turns[-1] + 1)[turns]
    places = (np.cumsum(steps) - 1) % len(samples)
    played: Pcm = np.rint(np.interp(places, np.arange(len(samples)), samples)).astype(np.int16)
    return played


def compare_enrollments(
    sources: Sources, device: Device, enrolling: Enrolling, clips: Iterable[Audio], most: int = 8
) -> Iterator[Mismatch]:
    """The first clips with speech enroll, each into another slot and played until it is enough.

    It yields the first difference of each stage.
    """
    model, rate = sources.model, sources.mic_rate
    enroller = enroller_of(model, sources.decimates)
    device.init()
    spoken = (audio for audio in clips if len(sources.reference().push(sources.capture(audio))))
    for number, audio in enumerate(islice(spoken, most), start=1):
        enroller.reset()
        device.reset()
        samples, slot = sources.capture(audio), -number % model.scorer.slots
        sides = (enroller, enroller), (device, enrolling)
        if isinstance(enroller, PhraseEnroller):
            phrase = phrases.phrase_in(sources, samples)
            python, c = (_of_phrase(sources, *side, slot, phrase) for side in sides)
        else:
            for second in lengthened(samples, _MOST_SECONDS * rate).reshape(-1, rate):
                if enroller.enroll_progress() < 100:
                    enroller.push(second)
                    device.push(second)
            python, c = (_answers(*side, slot, len(model.speakers) + slot) for side in sides)
        for stage in python:
            pairs = zip_longest(map(int, python[stage]), map(int, c[stage]), fillvalue="nothing")
            for index, (ours, theirs) in enumerate(pairs):
                if ours != theirs:
                    frame = enroller.utterance.heard
                    yield Mismatch(audio.source, frame, f"{stage} [{index}]", ours, theirs)
                    break


def _of_phrase(
    sources: Sources, device: Device, enrolling: Enrolling, slot: int, phrase: Pcm
) -> dict[str, Sequence[int]]:
    """Take a phrase three times, attach it, listen for it, and ask about it."""
    assert isinstance(enrolling, phrases.Taking)
    speaker = len(sources.model.speakers) + slot
    answers = phrases.take_answers(enrolling, phrase, sources.mic_rate)
    answers |= _answers(device, enrolling, slot, speaker)
    answers["listen after attach"] = [*phrases.listener_answers(device, phrase, sources.mic_rate)]
    answers["scores of the phrase"] = device.scores() or ()
    return answers | {"verify of the phrase": device.verify(speaker)}


def _answers(
    device: Device, enrolling: Enrolling, slot: int, speaker: int
) -> dict[str, Sequence[int]]:
    """Enroll what was heard, attach it, and ask about it at every level."""
    status, voiceprint = enrolling.enroll()
    answers: dict[str, Sequence[int]] = {
        "enroll": (enrolling.enroll_progress(), status),
        "voiceprint": voiceprint,
        "attach": (enrolling.attach(slot, voiceprint),),
        "scores after attach": device.scores() or (),
    }
    for level, name in reversed([*enumerate(LEVELS)]):
        device.set_level(level)
        answers[f"{name} identify after attach"] = device.identify()
        answers[f"{name} verify after attach"] = device.verify(speaker)
    return answers
