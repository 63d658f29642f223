"""Enrolling the same pass phrase in the Python reference and in C, and then listening for it."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from voxchip.codegen.sources import Sources
from voxchip.trainer.arrays import Pcm
from voxchip.trainer.model.device import Device

_SPEEDS = (1, 1.06, 0.94)
_PHRASE_SECONDS, _PAUSE_SECONDS, _TALK_SPEED = 1.5, 1.1, 0.8


@runtime_checkable
class Taking(Protocol):
    def push_take(self, samples: Pcm) -> int: ...

    def enroll_progress(self) -> int: ...


def phrase_in(sources: Sources, samples: Pcm) -> Pcm:
    """The first of a clip's speech, to stand for a phrase."""
    reference = sources.reference()
    reference.push(samples)
    start = max(len(samples) - (reference.endpointer.age + 8) * sources.hop, 0)
    return samples[start:][: round(_PHRASE_SECONDS * sources.mic_rate)]


def takes_of(phrase: Pcm, rate: int) -> list[Pcm]:
    """At three speeds, each with a pause after it."""
    return [np.pad(_at(speed, phrase), (0, round(_PAUSE_SECONDS * rate))) for speed in _SPEEDS]


def take_answers(taking: Taking, phrase: Pcm, rate: int) -> dict[str, Sequence[int]]:
    return {
        f"take {number}": (taking.push_take(take), taking.enroll_progress())
        for number, take in enumerate(takes_of(phrase, rate), start=1)
    }


def listener_answers(device: Device, phrase: Pcm, rate: int) -> Iterator[int]:
    """On the phrase inside other sounds. It leaves the device with the phrase alone pushed."""
    talk = _at(_TALK_SPEED, phrase[::-1])[:rate]
    samples = np.concatenate([talk, phrase, talk[: rate // 2]])
    device.reset()
    while len(samples):
        consumed, result = device.listen(samples)
        yield from (consumed, *result)
        samples = samples[consumed:]
    device.reset()
    device.push(phrase)


def _at(speed: float, samples: Pcm) -> Pcm:
    places = np.arange(0, len(samples) - 1, speed)
    return np.asarray(np.rint(np.interp(places, np.arange(len(samples)), samples)), np.int16)
