"""Comparing the features, scores and verdicts of the Python reference and of C."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from voxchip.codegen.driver import Driver
from voxchip.codegen.sources import Sources
from voxchip.trainer.arrays import Pcm
from voxchip.trainer.model.decision import LEVELS
from voxchip.trainer.model.device import Device
from voxchip.trainer.model.result import Result

_FRAMES_A_VERDICT = 50
_CLAIMS_AT_OTHER_LEVELS = 3
_CHUNKS = (0, 1, 7, 160, 1001, 4096, 4096, 9999)


@dataclass(frozen=True)
class Mismatch:
    file: str
    frame: int
    """Counted from the start of the file, silence included."""

    stage: str
    python: int | str
    c: int | str

    def __str__(self) -> str:
        return f"{self.file}: frame {self.frame}, {self.stage}: Python {self.python}, C {self.c}"


def compare_names(sources: Sources, driver: Driver) -> Iterator[Mismatch]:
    """The name at every index. A slot has none, and nor has a speaker who was removed."""
    model = sources.model
    for index, name in enumerate((*model.speakers, *[None] * model.scorer.slots)):
        if (ours := name or "") != (theirs := driver.speaker_name(index)):
            yield Mismatch(f"{sources.name}.c", 0, f"name {index}", repr(ours), repr(theirs))


class Lockstep:
    """One clip on one device. Each method starts cold."""

    def __init__(self, sources: Sources, device: Device, file: str, samples: Pcm) -> None:
        self._model, self._reference, self._device = sources.model, sources.reference(), device
        self._file, self._samples, self._hop = file, samples, sources.hop
        self._position = 0
        self.frames = 0
        """The frames of speech whose features were compared."""

    def frame_by_frame(self) -> Iterator[Mismatch]:
        """Every frame's features, the scores now and then, and every decision at the end."""
        self._start()
        for block in self._pieces(self._samples, _FRAMES_A_VERDICT * self._hop):
            before = self._reference.utterance.heard
            expected = self._reference.push(block) * self._model.computed
            for piece in self._pieces(block, self._hop):
                self._device.push(piece)
                self._position += len(piece)
                count, features = self._device.features()
                if before < count <= before + len(expected):
                    self.frames += 1
                    yield from self._features(expected[count - before - 1].tolist(), features)
                    expected, before = expected[count - before :], count
            yield from self._standing()
        for level in reversed(range(len(LEVELS))):
            yield from self._decisions(level)

    def in_random_chunks(self, random: np.random.Generator) -> Iterator[Mismatch]:
        """Pushes and listens of every size, with a gap or a reset among them now and then."""
        self._start()
        listening = random.random() < 0.5
        while self._position < len(self._samples):
            chunk = self._samples[self._position :][: random.choice(_CHUNKS)]
            if listening:
                (consumed, ours), theirs = self._reference.listen(chunk), self._device.listen(chunk)
                self._position += consumed
                yield from self._differ({"samples consumed": (consumed, theirs[0])})
                yield from self._results("listen", ours, theirs[1])
            else:
                self._reference.push(chunk)
                self._device.push(chunk)
                self._position += len(chunk)
            event = random.choice(["gap", "reset", ""], p=[0.06, 0.02, 0.92])
            if event:
                yield from self._standing()
                getattr(self._reference, event)()
                getattr(self._device, event)()
        yield from self._standing()

    def _start(self) -> None:
        self._reference.init()
        self._device.init()
        self._position = 0

    @staticmethod
    def _pieces(samples: Pcm, size: int) -> Iterator[Pcm]:
        return (samples[start : start + size] for start in range(0, len(samples), size))

    def _decisions(self, level: int) -> Iterator[Mismatch]:
        """A level's thresholds serve every name, so only the standard one needs all the claims."""
        self._reference.set_level(level)
        self._device.set_level(level)
        at = f" at the {LEVELS[level]} level" if level else ""
        yield from self._results(
            f"identify{at}", self._reference.identify(), self._device.identify()
        )
        few = self._model.names[:_CLAIMS_AT_OTHER_LEVELS]
        for index, name in enumerate(self._model.speakers):
            if not level or name in few:
                pair = self._reference.verify(index), self._device.verify(index)
                yield from self._results(f"verify {name}{at}", *pair)

    def _standing(self) -> Iterator[Mismatch]:
        """All that can be asked without changing the state."""
        (count, ours), (their_count, theirs) = self._reference.features(), self._device.features()
        yield from self._differ({"frames of speech": (count, their_count)})
        yield from self._features(ours, theirs)
        scores, their_scores = self._reference.scores() or [], self._device.scores() or []
        yield from self._differ({"number of scores": (len(scores), len(their_scores))})
        names = [*self._model.speakers, *(f"slot {n}" for n in range(self._model.scorer.slots))]
        pairs = zip(names, scores, their_scores, strict=False)
        yield from self._differ({f"score of {name}": (a, b) for name, a, b in pairs})
        yield from self._results("identify", self._reference.identify(), self._device.identify())

    def _features(self, python: list[int], c: list[int]) -> Iterator[Mismatch]:
        if python != c:
            pairs = zip(self._model.front_end.feature_names, python, c, strict=True)
            yield from self._differ({f"feature {name}": (a, b) for name, a, b in pairs})

    def _results(self, stage: str, python: Result, c: Result) -> Iterator[Mismatch]:
        pairs = zip(Result._fields, python, c, strict=True)
        return self._differ({f"{stage}, {field}": (a, b) for field, a, b in pairs})

    def _differ(self, values: Mapping[str, tuple[int, int]]) -> Iterator[Mismatch]:
        for stage, (python, c) in values.items():
            if python != c:
                yield Mismatch(self._file, self._position // self._hop, stage, python, c)
