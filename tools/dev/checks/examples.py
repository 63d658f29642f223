"""The recordings that the checks are fitted on, and their traits for each front end."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import soxr
from numpy.random import Generator

from voxchip.tools.dev.checks import sounds
from voxchip.tools.dev.checks.acoustics import (
    RATE,
    amplitude,
    device,
    recorded,
    response,
    ripple_db,
    through,
    unit,
    wavering,
)
from voxchip.tools.dev.checks.faults import spoiled
from voxchip.tools.dev.checks.random_faults import any_fault
from voxchip.trainer.arrays import Bools, Floats, Frames, Pcm
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.frontends.decimator import Decimator, HalfBand
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.frontends.stream import FeatureStream
from voxchip.trainer.recordings.synthetic import speak

_ENROLLMENT_SECONDS = 12
_MOST_SECONDS = 30
_SPEAKERS_A_SET = 170
"""A set is the folders whose names agree up to a hyphen. The unverified set has the most
microphones, so it gives five times as many."""

_FAULTS_A_SPEAKER = 3
_SYNTHETIC_VOICES = range(1000, 1120)
_ONE_DEVICE = 4
"""So many speakers in a row share a device, so that their speech can be joined."""


class Label(NamedTuple):
    kind: Literal["voice", "speech", "fault", "sound"]
    """A voice is known to be one person's. Other speech is short, or may be of several."""

    source: str
    """The speaker, or the sound."""

    setting: str
    """Empty for a voice or a sound as it came."""

    @property
    def is_synthetic(self) -> bool:
        return self.source.startswith("synthetic")

    @property
    def calibrates(self) -> bool:
        """A quarter of the real speakers only set limits."""
        is_person = self.kind != "sound" and not self.is_synthetic
        return is_person and zlib.crc32(self.source.encode()) % 4 == 0


class Example(NamedTuple):
    label: Label
    speech: Bools
    traits: Frames


class Sources(NamedTuple):
    speech: Path
    sounds: Sequence[Path]
    unverified: str
    """How the folders begin that may hold several people."""


def examples(sources: Sources, seconds: Mapping[FrontEnd, float]) -> dict[str, list[Example]]:
    """By the front end's name, of at most so many seconds of each recording.

    Where that is too little to enroll, there are no faults.
    """
    made = defaultdict(list)
    for label, samples in _recordings(sources):
        at = cache(partial(_captured, label, samples))
        for front_end, most in seconds.items():
            if label.kind != "fault" or most >= _ENROLLMENT_SECONDS:
                captured = at(front_end.half_band if front_end.rate < RATE else None)
                heard = FeatureStream(front_end).push(captured[: int(most * front_end.rate)])
                made[front_end.name].append(Example(label, heard.speech, heard.traits))
    return made


def _captured(label: Label, samples: Pcm, half_band: HalfBand | None) -> Pcm:
    samples = Decimator(half_band).push(samples) if half_band else samples
    if label.kind != "fault":
        return samples
    random = np.random.default_rng(zlib.crc32(repr(label).encode()))
    return spoiled(samples, any_fault, random)[: len(samples)]


def _recordings(sources: Sources) -> Iterator[tuple[Label, Pcm]]:
    random = np.random.default_rng(0)
    real = {
        f"{path.stem} {n}": piece
        for path in sources.sounds
        for n, piece in enumerate(_pieces(_read(path)))
    }
    noises = [each for each in real.values() if _is_steady(each)] + _made_up_noises(random)
    yield from _sounds(real, noises, random)
    for number, (name, clips) in enumerate(_speakers(sources, random)):
        talker = _Talker(name, clips, noises, random)
        if name.startswith(sources.unverified) or talker.seconds < _ENROLLMENT_SECONDS:
            yield talker.speech()
        else:
            yield from talker.voice(number // _ONE_DEVICE)
        yield from talker.to_spoil()


def _read(path: Path) -> Floats:
    return Audio.read(path).resampled(RATE).astype(np.float64)


def _pieces(sound: Floats) -> list[Floats]:
    return np.array_split(sound[: 20 * RATE], min(max(len(sound) // (5 * RATE), 1), 4))


def _is_steady(sound: Floats) -> bool:
    levels = [each.std() for each in np.array_split(sound, 100)]
    return bool(np.quantile(levels, 0.2) > 0.3 * sound.std())


def _made_up_noises(random: Generator) -> list[Floats]:
    length = 6 * RATE
    steady = [unit(sounds.hiss(random, length)) for _ in range(65)]
    busy = [
        each * random.uniform(0.1, 1) + unit(sounds.clatter(random, length)) for each in steady[:15]
    ]
    return [
        *busy,
        *(each * wavering(random, length, 0.03, 3) for each in steady[15:25]),
        *steady[25:],
    ]


def _sounds(
    real: dict[str, Floats], noises: Sequence[Floats], random: Generator
) -> Iterator[tuple[Label, Pcm]]:
    def heard(sound: Floats) -> Pcm:
        sound = np.pad(sound, (int(random.choice([0, RATE // 3])), 0))
        sound = through(sound, device(random)) if random.random() < 0.5 else sound
        snr_db = random.choice([random.uniform(20, 60), 100])
        return recorded(random, sound, noises[int(random.integers(len(noises)))], snr_db)

    for name, sound in real.items():
        yield Label("sound", name, ""), sound.astype(np.int16)
        for _ in range(16 if _is_steady(sound) else 40):
            boldness = random.random()
            speed = 2 ** random.normal(0, 0.15 + 0.25 * boldness)
            changed = soxr.resample(np.trim_zeros(sound), speed, 1, "LQ")[: 5 * RATE]
            changed = changed[::-1] if random.random() < 0.15 else changed
            colour = response(ripple_db(random, 5 * boldness, random.normal(0, 1.5 * boldness)))
            changed = through(changed, colour) * wavering(random, len(changed), 0.2, 3 * boldness)
            yield Label("sound", name, "changed"), heard(changed)
    for make in (sounds.tune, sounds.cries, sounds.machine) * 300 + (sounds.clatter,) * 100:
        yield Label("sound", make.__name__, "made up"), heard(make(random, 3 * RATE))


def _speakers(sources: Sources, random: Generator) -> Iterator[tuple[str, list[Floats]]]:
    """Of each set, so many who have enough speech to enroll, and a third of the others met."""
    speech, _, unverified = sources
    for name, own in groupby(sorted(speech.iterdir()), lambda each: each.name.split("-")[0]):
        folders, wanted = [*own], _SPEAKERS_A_SET * (5 if f"{name}-" == unverified else 1)
        for folder in (folders[n] for n in random.permutation(len(folders)) if wanted):
            clips = _first_clips(sorted(folder.iterdir()), random)
            is_enough = sum(map(len, clips)) >= _ENROLLMENT_SECONDS * RATE
            wanted -= is_enough
            if is_enough or random.random() < 1 / 3:
                yield folder.name, clips
    for voice in _SYNTHETIC_VOICES:  # The demonstration and the tests enroll these.
        yield f"synthetic-{voice}", [speak(voice, 4, RATE, n).astype(float) for n in range(4)]


def _first_clips(files: Sequence[Path], random: Generator) -> list[Floats]:
    clips: list[Floats] = []
    for n in random.permutation(len(files)):
        if sum(map(len, clips)) < _MOST_SECONDS * RATE:
            clips.append(_read(files[n]))
    return clips


@dataclass(frozen=True)
class _Talker:
    name: str
    clips: Sequence[Floats]
    noises: Sequence[Floats]
    random: Generator

    @property
    def seconds(self) -> float:
        return sum(map(len, self.clips)) / RATE

    def speech(self) -> tuple[Label, Pcm]:
        return Label("speech", self.name, ""), self._anywhere(self._talk(14), 8)

    def voice(self, setting: int) -> Iterator[tuple[Label, Pcm]]:
        label = partial(Label, "voice", self.name)
        yield label(""), self._talk(25).astype(np.int16)
        yield label(str(setting)), self._heard(self._talk(20), np.random.default_rng(setting), 8)
        if self.seconds > 25:
            days = _sessions(self._talk(30), self.random)
            yield label("sessions"), self._heard(days, self.random, 8)

    def to_spoil(self) -> Iterator[tuple[Label, Pcm]]:
        """The label will seed the fault."""
        for turn in range(_FAULTS_A_SPEAKER if self.seconds >= _ENROLLMENT_SECONDS else 0):
            yield Label("fault", self.name, str(turn)), self._anywhere(self._talk(11), 15)

    def _talk(self, seconds: float) -> Floats:
        joined = np.concatenate([self.clips[n] for n in self.random.permutation(len(self.clips))])
        return joined[: int(seconds * RATE)]

    def _anywhere(self, sound: Floats, least_snr_db: float) -> Pcm:
        if self.random.random() < 0.45:
            return sound.astype(np.int16)
        return self._heard(sound, self.random, least_snr_db)

    def _heard(self, sound: Floats, setting: Generator, least_snr_db: float) -> Pcm:
        taps, noise = device(setting), self.noises[int(setting.integers(len(self.noises)))]
        snr_db = setting.uniform(least_snr_db, 32) if setting.random() < 0.6 else 100
        return recorded(self.random, through(sound, taps), noise, snr_db)


def _sessions(sound: Floats, random: Generator) -> Floats:
    """Pieces from two days in turn, each day with its own distance and angle."""
    days = [response(ripple_db(random, 2, random.normal(0, 0.5))) for _ in range(2)]
    gains = [amplitude(random.normal(0, 2.5)) / through(sound, day).std() for day in days]
    pieces = np.array_split(sound, random.integers(2, 6))
    return np.concatenate([through(p, days[n % 2]) * gains[n % 2] for n, p in enumerate(pieces)])
