"""The tables' rows. Each has a title, and a function that fills one subject's cell."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TypeAlias

import numpy as np

from voxchip.tools.dev.benchmarks.checks.subjects import Device, Subject, captured
from voxchip.tools.dev.checks.acoustics import RATE, amplitude, pcm, unit
from voxchip.tools.dev.conditions import HOUSEHOLD, Scene, distorted, noises, scenes
from voxchip.trainer import Audio
from voxchip.trainer.arrays import Pcm

_GOOD = ("clean", "onemic", "children", "device", "tap")

Rows: TypeAlias = Iterator[tuple[str, Callable[[Subject], str]]]


class Tables:
    def __init__(self, speech: Path) -> None:
        self._speech = speech

    @cached_property
    def _scenes(self) -> dict[str, list[Scene]]:
        return {name: [*scenes(self._speech, name)] for name in _GOOD}

    @cached_property
    def _sounds(self) -> dict[str, list[Audio]]:
        """By kind. Those of the first fold are left out, because the checks were fitted on them."""
        kinds = defaultdict(list)
        for file in sorted((self._speech / "sounds").glob("*-2-*")):
            kinds[file.name.split("-2-")[0]].append(Audio.read(file))
        return kinds

    def verdicts(self) -> Iterator[tuple[str, Callable[[Device], str]]]:
        def row(clips: Mapping[str, Sequence[Audio]], wanted: bool) -> Callable[[Device], str]:
            heard = [each.at(RATE) for some in clips.values() for each in some]
            return partial(_wrong_verdicts, heard, wanted)

        def few(condition: str) -> Scene:
            [scene] = self._scenes[condition]
            return Scene({}, {name: clips[::3] for name, clips in scene.tests.items()})

        yield "Other sounds that get one", row(self._sounds, False)
        starts = [each for noise in noises(self._speech).values() for each in _starts(noise)]
        yield "A tap or the like that starts", partial(_wrong_verdicts, starts, False)
        noisy = distorted(self._speech, few("clean"), "noise-10")
        for title, scene in (("Clean speech", few("clean")), ("Speech at 10 dB", noisy)):
            yield f"{title} that gets none", row(scene.tests, True)
            yield f"{title}, its first 1.5 s", row(scene.shortened().tests, True)
        yield "Children's speech that gets none", row(few("children").tests, True)

    def enrollments(self) -> Rows:
        people = {
            name: [_joined(clips) for scene in some for clips in scene.enroll.values()]
            for name, some in self._scenes.items()
        }
        for name, own in people.items():
            yield f"Good: {name}", partial(_refused, own, HOUSEHOLD)
        for name in ("clean", "onemic"):
            own = [each[: 12 * RATE] for each in people[name]]
            pairs = [*zip(own, own[1:] + own[:1], strict=True)][::2]
            yield f"Two people: {name}", partial(_refused, [_in_turns(*p, 1, 0) for p in pairs], 1)
            faint = [_in_turns(first, second[: 8 * RATE], 4, 12) for first, second in pairs]
            yield f"A voice 12 dB down in the pauses: {name}", partial(_refused, faint, 1)
            [scene] = self._scenes[name]
            twice = [
                [_joined(s[n])[: 24 * RATE] for s in (scene.enroll, scene.tests)]
                for n in scene.enroll
            ][::2]
            yield f"One voice under a second name: {name}", partial(_known, twice)
        copies = [np.tile(each[: 3 * RATE], 5) for each in people["clean"][::2]]
        yield "Five copies of 3 s", partial(_refused, copies, 1)
        loops = [np.tile(each.at(RATE), 6) for some in self._sounds.values() for each in some[::2]]
        yield "Another sound, looped", partial(_refused, loops, 1)
        yield (
            "Eight sounds of one kind",
            partial(_refused, [*map(_joined, self._sounds.values())], 1),
        )


def _count(events: Iterable[bool]) -> str:
    happened = [*events]
    return f"{sum(happened)} of {len(happened)}"


def _joined(clips: Iterable[Audio]) -> Pcm:
    return np.concatenate([each.at(RATE) for each in clips])


def _starts(noise: Pcm) -> Iterator[Pcm]:
    """Six stretches, each after a second of the same at 40 dB less."""
    for each in np.array_split(noise, 6):
        yield pcm(3000 * unit(np.append(each[-RATE:] / 100, each)))


def _in_turns(first: Pcm, second: Pcm, turns: int, drop_db: float) -> Pcm:
    voices = unit(first.astype(float)), unit(second.astype(float)) / amplitude(drop_db)
    rounds = zip(*(np.array_split(1500 * each, turns) for each in voices), strict=True)
    return pcm(np.concatenate([part for each in rounds for part in each]))


def _wrong_verdicts(clips: Sequence[Pcm], wanted: bool, device: Device) -> str:
    wrong = np.array([device.verdicts(captured(device, each)) for each in clips]) != wanted
    return " / ".join(f"{100 * share:.1f}" for share in wrong.mean(axis=0))


def _refused(people: Sequence[Pcm], size: int, subject: Subject) -> str:
    """In households of that size."""
    heard = [captured(subject, each) for each in people]
    homes = (heard[first : first + size] for first in range(0, len(heard), size))
    return _count(not admitted for home in homes for admitted in subject.admits(home))


def _known(twice: Iterable[Sequence[Pcm]], subject: Subject) -> str:
    """Of those whose two recordings could each enroll, how many are refused the second time."""
    pairs = ([captured(subject, each) for each in both] for both in twice)
    answers = (subject.admits(pair) for pair in pairs if subject.admits(pair[1:])[0])
    return _count(not second for first, second in answers if first)
