"""Simulated devices, each shared by a few households and their visitors."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from voxchip.tools.dev.background import calibrates
from voxchip.tools.dev.phrases.material import RATE, Vocabulary, vocabularies
from voxchip.trainer.arrays import Pcm
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.data.search import audio_below
from voxchip.trainer.engines.voiceprint.moments import PITCH
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.frontends.lpcc.presets import WIDE
from voxchip.trainer.frontends.stream import extract
from voxchip.trainer.training.augmentation.channels import Channel, levelled

OWNERS = 12
_PEOPLE, _PHRASE_PEOPLE, _A_SOURCE = 24, 40, 60
_LEAST_SECONDS, _MOST_SECONDS = 13, 60
_ENROLL_SECONDS, _TEST_SECONDS = (12, 48), 20
_TAKES, _MOST_TAKES = 3, 6
_AS_RECORDED, _LEVELLED, _ALIKE = 0.25, 0.5, 0.3
"""The shares of devices that add no channel, that first take out the speakers' own, and whose
people are near in pitch, as children are."""


class Person(NamedTuple):
    name: str
    enrollment: Pcm
    """Empty for a visitor."""

    attempts: Pcm


@dataclass(frozen=True)
class Material:
    """The speakers who set thresholds, and nobody else."""

    sources: Sequence[Mapping[str, Pcm]]
    """Each source's speakers, in order of pitch."""

    words: Mapping[str, Vocabulary]
    noises: Sequence[Pcm]

    @classmethod
    def of(cls, speech: Path, noises: Sequence[Pcm]) -> Self:
        words = {name: each for name, each in vocabularies(speech).items() if calibrates(name)}
        folders = defaultdict(list)
        for folder in sorted(speech.iterdir()):
            if folder.is_dir() and calibrates(folder.name):
                folders[folder.name.rpartition("-")[0]].append(folder)
        talkers = [each for each in folders.values() if not {x.name for x in each} & {*words}]
        return cls([each for each in map(_voices, talkers) if len(each) > OWNERS], words, noises)

    def device(self, seed: int) -> list[Person]:
        """The owners come first. The sources take turns, and then everybody says one phrase."""
        random, turn = np.random.default_rng(seed), seed % (len(self.sources) + bool(self.words))
        is_phrase = turn == len(self.sources)
        people = (
            _repeating(self.words, random) if is_phrase else _talking(self.sources[turn], random)
        )
        sounds = [np.append(each.enrollment, each.attempts) for each in people]
        if random.random() < _LEVELLED:
            sounds = levelled(sounds, 0.7)
        if random.random() >= _AS_RECORDED:
            channel = Channel.at_random(RATE, random, self.noises)
            sounds = [channel.carry(each, random) for each in sounds]
        return [
            Person(each.name, *np.split(sound, [len(each.enrollment)]))
            for each, sound in zip(people, sounds, strict=True)
        ]


def _voices(folders: Sequence[Path]) -> dict[str, Pcm]:
    """Of those with the most audio."""
    files = {each.name: audio_below(str(each)) for each in folders}
    sizes = {name: sum(Path(file).stat().st_size for file in each) for name, each in files.items()}
    voices = {}
    for name in sorted(sizes, key=lambda name: -sizes[name])[:_A_SOURCE]:
        samples = np.zeros(0, np.int16)
        for file in files[name]:
            if len(samples) < _MOST_SECONDS * RATE:
                with suppress(VoxchipError):  # Any large corpus has a few broken files.
                    samples = np.append(samples, Audio.read(file).at(RATE))
        if len(samples) >= _LEAST_SECONDS * RATE:
            voices[name] = samples[: _MOST_SECONDS * RATE]
    return dict(sorted(voices.items(), key=lambda each: extract(WIDE, each[1])[:, PITCH].mean()))


def _talking(voices: Mapping[str, Pcm], random: Generator) -> list[Person]:
    names, people = [*voices], []
    if random.random() < _ALIKE:
        names = names[:_PEOPLE] if random.random() < 0.25 else names[-_PEOPLE:]
    most = RATE * random.integers(*_ENROLL_SECONDS)
    for place, name in enumerate(random.permutation(names)[:_PEOPLE].tolist()):
        samples = np.roll(voices[name], random.integers(len(voices[name])))
        cut = min(most, 2 * len(samples) // 3) if place < OWNERS else 0
        people.append(Person(name, samples[:cut], samples[cut:][: _TEST_SECONDS * RATE]))
    return people


def _repeating(words: Mapping[str, Vocabulary], random: Generator) -> list[Person]:
    """Two words, which the owners enroll three times."""
    takes: dict[tuple[str, str], dict[str, list[tuple[Path, Path]]]] = defaultdict(dict)
    for name, said in words.items():
        for first, second in combinations(sorted(said), 2):
            takes[first, second][name] = [*zip(said[first], said[second], strict=False)]
    able = [x for x in takes.values() if sum(len(each) > _TAKES for each in x.values()) >= OWNERS]
    chosen, people = able[random.integers(len(able))], []
    names = sorted(random.permutation([*chosen]).tolist(), key=lambda n: len(chosen[n]) <= _TAKES)
    for place, name in enumerate(names[:_PHRASE_PEOPLE]):
        clips = [Audio.read(file).at(RATE) for take in chosen[name][:_MOST_TAKES] for file in take]
        cut = sum(map(len, clips[: 2 * _TAKES])) if place < OWNERS else 0
        people.append(Person(name, *np.split(np.concatenate(clips), [cut])))
    return people
