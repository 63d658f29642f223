"""The speech that every method is trained on, and the attempts that all of them face."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from voxchip.trainer.data.audio import Audio
from voxchip.trainer.data.corpus import Corpus, Data, Recording, open_corpus
from voxchip.trainer.errors import Argument, Message
from voxchip.trainer.evaluation.fairness import require_roles, require_unseen
from voxchip.trainer.frontends.lpcc.presets import NARROW
from voxchip.trainer.model.capture import features_of
from voxchip.trainer.recordings.holdout import hold_out

_HELD_OUT = 0.25
_LONGEST_SECONDS = 6
_ATTEMPT_SECONDS = 4
_LEAST_SPEECH_MS = 1000


@dataclass(frozen=True)
class Protocol:
    enroll: Corpus
    targets: Corpus
    impostors: Corpus | None
    optimistic: bool
    """Whether some speaker is known to be tested on a recording session that training used."""

    basis: Message
    """Where the targets' attempts come from, in words."""

    @classmethod
    def of(cls, data: Data, test: Data | None, strangers: Data | None, seed: int) -> Self:
        enroll, impostors = open_corpus(data), None if strangers is None else open_corpus(strangers)
        if test is None:
            held = hold_out(enroll, _HELD_OUT, seed)
            enroll, targets = held.enroll, held.test
            same = [name for name in targets.speakers if not _is_apart(name, enroll, targets)]
            basis = Message("Whole recording sessions were held out of training for the test.")
        else:
            require_unseen(enroll, targets := open_corpus(test))
            same = [name for name in targets.speakers if _overlaps(name, enroll, targets)]
            basis = Message("The figures hold if the test was not recorded on the training's days.")
        require_roles(enroll.speakers, targets, impostors)
        if same:
            basis = Message(
                f"These figures are optimistic: {len(same)} of {len(targets.speakers)} speakers "
                "were tested on a recording session that training used. For truer ones, record on "
                "several days, each into SPEAKER/DAY/, or give another day as ",
                Argument("test"),
                ".",
            )
        attempts = _attempts(targets), impostors and _attempts(impostors)
        return cls(enroll, *attempts, bool(same), basis)

    def sample(self) -> Audio:
        """A few seconds to count instructions on: of some attempts, the one with most speech."""
        step = len(self.targets.recordings) // 8 + 1
        return max((each.read() for each in self.targets.recordings[::step]), key=_speech_ms)


def _sessions(corpus: Corpus, speaker: str) -> set[str | None]:
    return {each.session for each in corpus.of(speaker)}


def _overlaps(speaker: str, enroll: Corpus, test: Corpus) -> bool:
    return bool(_sessions(enroll, speaker) & _sessions(test, speaker) - {None})


def _is_apart(speaker: str, enroll: Corpus, test: Corpus) -> bool:
    """Whether the test holds only named sessions, and training only other named ones."""
    trained, tested = _sessions(enroll, speaker), _sessions(test, speaker)
    return None not in tested and bool(trained - {None}) and trained.isdisjoint(tested)


def _attempts(corpus: Corpus) -> Corpus:
    return Corpus(tuple(part for each in corpus.recordings for part in _cut(each)), corpus.source)


def _cut(recording: Recording) -> Iterator[Recording]:
    """A long recording's pauses are no attempts, but one with no speech at all still counts."""
    if recording.seconds <= _LONGEST_SECONDS:
        yield recording
        return
    audio, count = recording.read(), round(recording.seconds / _ATTEMPT_SECONDS)
    pieces = [
        Audio(
            audio.samples[start:end], audio.rate, f"{audio.source} (at {start / audio.rate:.1f} s)"
        )
        for start, end in pairwise(np.linspace(0, len(audio.samples), count + 1, dtype=int))
    ]
    spoken = [each for each in pieces if _speech_ms(each) >= _LEAST_SPEECH_MS]
    for piece in spoken or [max(pieces, key=_speech_ms)]:
        yield Recording.of_audio(recording.speaker, recording.session, piece)


def _speech_ms(audio: Audio) -> int:
    return NARROW.milliseconds(len(features_of(NARROW.plain, audio)))
