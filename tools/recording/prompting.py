"""Prompting and recording someone until there is enough speech to enroll them."""

from collections.abc import Callable, Iterator

import numpy as np

from voxchip.tools.recording.takes import Source
from voxchip.trainer.arrays import Bools, Pcm
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.data.stream import Stream
from voxchip.trainer.engines.phrase.takes import TAKES
from voxchip.trainer.engines.prints import Status
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.frontends.stream import FeatureStream
from voxchip.trainer.model.capture import capture, capture_blocks
from voxchip.trainer.model.enroller import embedding_scorer
from voxchip.trainer.model.model import Model
from voxchip.trainer.model.phrase.enroller import PhraseEnroller
from voxchip.trainer.training import phrase_takes
from voxchip.trainer.workers import Progress

_AIM = 2
"""Times the least speech that enrolls. More makes a better voiceprint."""

_FINISHED_SECONDS, _ABSENT_SECONDS = 3, 20
"""A silence that ends the recording, with and without enough speech."""

_MOST_SECONDS = 120
_LEAD_BLOCKS = 3
"""Kept from before a take's speech."""

_CAUSES = phrase_takes.CAUSES | {
    Status.PHRASE_TOO_LONG: "this was too long for a phrase. Say it once, and then pause.",
    Status.TAKES_DIFFER: "this does not match the take before it. Say it in the same way.",
}


class EnrollmentSession:
    """One person at the microphone. The audio stays in `clips`, however the session ends."""

    def __init__(self, model: Model, source: Source) -> None:
        self._model, self._source = model, source
        self._blocks: list[Pcm] = []
        self._quiet = 0
        """The frames since the last speech."""

    @staticmethod
    def of(model: Model, source: Source) -> "EnrollmentSession":
        return (_PhraseEnrollmentSession if model.has_phrase else EnrollmentSession)(model, source)

    @property
    def clips(self) -> list[Audio]:
        return [self._audio()]

    def run(self, say: Callable[[str], object], progress: Progress) -> None:
        """Until there is plenty of speech, or the person or the microphone stops."""
        say("Talk for about 20 s, as you usually do. Describe your day, or read something aloud.")
        say("Ctrl-C stops sooner, and enrolls you if the bar is half full.")
        least, spoken = embedding_scorer(self._model).enrollment.least_frames, 0
        finished = self._model.front_end.frames_in(_FINISHED_SECONDS)
        for speech in self._speech():
            spoken += int(speech.sum())
            progress("Enrolling: speak now", min(spoken, _AIM * least), _AIM * least)
            if spoken >= _AIM * least or (spoken >= least and self._quiet >= finished):
                return

    def _speech(self) -> Iterator[Bools]:
        """The VAD's decisions on each block, until nobody seems to be there."""
        front_end = self._model.front_end
        stream = Stream.of_blocks(self._kept(), self._source.rate, self._source.name)
        vad, frames = FeatureStream(front_end), 0
        absent, most = map(front_end.frames_in, (_ABSENT_SECONDS, _MOST_SECONDS))
        for block in (each for each in capture_blocks(stream, front_end) if each is not None):
            speech, _ = vad.detect(block)
            frames += len(speech)
            self._quiet = int(speech[::-1].argmax()) if speech.any() else self._quiet + len(speech)
            yield speech
            if self._quiet >= absent or frames >= most:
                return

    def _kept(self) -> Iterator[Pcm]:
        for block in (each for each in self._source.blocks() if each is not None):
            self._blocks.append(block)
            yield block

    def _audio(self) -> Audio:
        samples = np.concatenate([np.zeros(0, np.int16), *self._blocks])
        return Audio.of(samples, self._source.rate, self._source.name)


class _PhraseEnrollmentSession(EnrollmentSession):
    """A pause ends each take, which is judged at once and as its file would be."""

    def __init__(self, model: Model, source: Source) -> None:
        super().__init__(model, source)
        self._takes: list[Audio] = []

    @property
    def clips(self) -> list[Audio]:
        return self._takes

    def run(self, say: Callable[[str], object], progress: Progress) -> None:
        say(f"Say your pass phrase {TAKES} times, and pause for a second after each.")
        enroller, front_end = PhraseEnroller(self._model), self._model.front_end
        for clip in self._sounds(progress):
            enroller.start_take()
            enroller.add(FeatureStream(front_end).push(capture(clip, front_end)))
            if enroller.utterance.heard < enroller.scorer.limits.least_take_frames:
                continue
            status = enroller.judge_take() or enroller.add_take(enroller.take())
            if not status:
                self._takes.append(clip)
            elif status == Status.TAKES_DIFFER and len(self._takes) == 1:
                self._takes = [clip]  # Either may be the wrong one, and a device keeps the later.
            say(f"Again: {_CAUSES[status]}" if status else f"Take {len(self._takes)} is good.")
            if len(self._takes) == TAKES:
                return
        raise VoxchipError(
            f"{self._source.name}: only {len(self._takes)} of {TAKES} takes were good, so nobody "
            "was enrolled. Try again, somewhere quiet."
        )

    def _sounds(self, progress: Progress) -> Iterator[Audio]:
        limits, spoken = self._model.endpointing, 0
        for speech in self._speech():
            done = len(self._takes)
            progress(f"Take {done + 1} of {TAKES}: speak now", done, TAKES)
            if not (spoken := spoken + int(speech.sum())):
                del self._blocks[:-_LEAD_BLOCKS]
            elif self._quiet >= limits.pause_frames or spoken >= limits.longest_frames:
                yield self._audio()
                self._blocks, spoken = [], 0
        if spoken:
            yield self._audio()
