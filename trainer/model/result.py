"""Answers: as the C gives them, and with names for people."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple


class Outcome(IntEnum):
    NO_SPEECH = 0
    UNKNOWN = 1
    SPEAKER = 2


class Result(NamedTuple):
    """A `vox_result`, field for field."""

    outcome: int
    best: int
    score: int
    threshold: int
    speech_ms: int


@dataclass(frozen=True)
class Verdict:
    """The answer about one utterance. All that is optional is None for `no_speech`."""

    outcome: Literal["speaker", "unknown", "no_speech"]
    speech_ms: int
    best: str | None = None
    """The closed-set winner, before any threshold; after `verify`, the speaker claimed. Where
    `identify` or `listen` refuses a pass phrase, it is None."""

    score: int | None = None
    threshold: int | None = None
    scores: Mapping[str, int] | None = None

    @property
    def accepted(self) -> bool:
        return self.outcome == "speaker"

    @property
    def speaker(self) -> str | None:
        """Who was accepted, if anyone."""
        return self.best if self.accepted else None

    def __bool__(self) -> bool:
        """So that `if model.verify(...)` is true only for an acceptance."""
        return self.accepted


class Spoken(NamedTuple):
    """An utterance, with the seconds at which its speech starts and ends."""

    start: float
    end: float
    verdict: Verdict
