"""What every engine has in common: frames add to totals, and totals give scores."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Protocol

import numpy as np

from voxchip.trainer.arrays import Frames, Ints
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.part import Part, require

NOBODY = -(2**31)
"""The score of an empty slot. Every other score lies within 2**29 of zero."""

_BATCH = 24


class Accumulator(Protocol):
    """An engine's state, from one reset to the next."""

    def tally(self, frames: Frames) -> Ints:
        """What the next frames add to the totals."""


class Scorer(Part, frozen=True, tag_field="engine"):
    """An engine's tables. A subclass's tag names its template and its C header."""

    most_frames: ClassVar[int] = 1 << 15
    """At this count the totals and the count halve, before any total passes 2**30."""

    @property
    def engine(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def masks(self) -> tuple[tuple[int, ...], ...]:
        """For each speaker, the columns of the features that its score depends on."""
        raise NotImplementedError

    @property
    def columns(self) -> frozenset[int]:
        """The columns that any score depends on."""
        return frozenset().union(*self.masks)

    @property
    def slots(self) -> int:
        """The indices, after the speakers', for voiceprints that are attached on the device."""
        return 0

    @property
    def removed(self) -> frozenset[int]:
        """The indices that no longer hold a speaker."""
        return frozenset()

    def check(self, front_end: FrontEnd) -> None:
        """Raise ValueError unless this can score that front end's features."""
        known = set(range(front_end.feature_count))
        require(self.columns <= known, "a score reads a feature that the front end lacks")

    def accumulator(self) -> Accumulator:
        """A fresh state. An engine that has one overrides this, and any other `tally`."""
        return self

    def tally(self, frames: Frames) -> Ints:
        """What some frames add to the totals."""
        raise NotImplementedError

    def scores(self, totals: Ints, count: int) -> Ints:
        """A score for each speaker and slot, from the totals of `count` frames."""
        raise NotImplementedError

    def margins(self, frames: Frames) -> Ints:
        """If this counts votes, what each is drawn from: a row a frame, and a column a speaker."""
        return np.zeros((len(frames), 0), np.int64)

    def choose(self, scores: Ints) -> Ints:
        """Each row's closed-set winner, or -1 if nobody is enrolled. Ties go to the lower index."""
        return np.where(scores.max(axis=1) > NOBODY, scores.argmax(axis=1), -1)


class FrameScorer(Scorer, frozen=True):
    """Rates every frame for every speaker, and keeps one total a speaker."""

    @property
    def total_count(self) -> int:
        """Any totals of the engine's own follow the speakers'."""
        return len(self.masks)

    def only(self, speaker: int) -> "FrameScorer":
        """One that gives that speaker's score alone."""
        raise NotImplementedError

    def rate(self, frames: Frames) -> Ints:
        """A row for each frame, and a column for each total."""
        raise NotImplementedError

    def rate_each(self, clips: Sequence[Frames]) -> Iterator[Ints]:
        """The same for many clips, in batches: quicker than one by one, and smaller than all."""
        for start in range(0, len(clips), _BATCH):
            batch = clips[start : start + _BATCH]
            yield from np.split(self.rate(np.vstack(batch)), np.cumsum([*map(len, batch)])[:-1])

    def tally(self, frames: Frames) -> Ints:
        if not len(frames):  # As each utterance begins; rating even none is slow.
            return np.zeros(self.total_count, np.int64)
        totals: Ints = self.rate(frames).sum(axis=0)
        return totals
