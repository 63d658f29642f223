"""The Python reference for the calls that enroll. vox_enroll.h is its twin."""

from typing import NamedTuple

from msgspec.structs import replace

from voxchip.trainer.engines.embedding import EmbeddingScorer
from voxchip.trainer.engines.prints import VERSION, Status
from voxchip.trainer.errors import Argument, VoxchipError
from voxchip.trainer.frontends.stream import Extracted
from voxchip.trainer.model.reference import Reference
from voxchip.trainer.model.result import Outcome
from voxchip.trainer.model.schema import Schema


class EnrollmentReport(NamedTuple):
    """A `vox_enrollment`, field for field."""

    speech_ms: int
    snr_db: int
    match: int


def embedding_scorer(model: Schema) -> EmbeddingScorer:
    if not isinstance(model.scorer, EmbeddingScorer):
        raise VoxchipError(
            f"A {model.method} model must be retrained to add or drop a speaker. "
            "Train it again, or use ",
            Argument("method", "neural"),
            ", which need not be.",
        )
    return model.scorer


class Enroller(Reference):
    """A device with slots, which count from 0. A slot's index comes after the model's speakers."""

    def init(self) -> None:
        super().init()
        self._built_in = embedding_scorer(self.model)
        self._attached: list[bytes | None] = [None] * self._built_in.slots

    def reset(self) -> None:
        super().reset()
        self._heard: list[Extracted] = []

    def add(self, heard: Extracted) -> None:
        super().add(heard)
        self._heard.append(heard)

    def enroll_progress(self) -> int:
        return min(100 * self.utterance.count // self._built_in.enrollment.least_frames, 100)

    def enroll(self) -> tuple[Status, bytes]:
        """A voiceprint of all that was heard since the reset, or the reason and zeros."""
        status = self.judge()
        return status, bytes(self._built_in.layout.size) if status else self.voiceprint()

    def voiceprint(self) -> bytes:
        """That voiceprint, whether or not the speech is fit for one."""
        return self.utterance.voiceprint(self._built_in)

    @property
    def speech_ms(self) -> int:
        """What a voiceprint would be made of."""
        return self.model.front_end.milliseconds(self.utterance.heard)

    def enroll_for(self, slot: int) -> tuple[Status, bytes, EnrollmentReport | None]:
        """The same for the person of that slot, unless their voice has another index."""
        zeros = bytes(self._built_in.layout.size)
        if slot not in range(len(self._attached)):
            return Status.BAD_ARGUMENT, zeros, None
        status, voiceprint = self.enroll()
        report = EnrollmentReport(
            speech_ms=self.speech_ms,
            snr_db=self.statistics.snr_db if self.model.checks else 0,
            match=-1,
        )
        if status or (match := self.match()) in (-1, len(self.model.speakers) + slot):
            return status, voiceprint, report
        return Status.ALREADY_ENROLLED, zeros, report._replace(match=match)

    def enroll_more(self, slot: int) -> tuple[Status, bytes]:
        """That slot's voiceprint with this speech added, if it accepts the speech."""
        zeros = bytes(self._built_in.layout.size)
        if slot not in range(len(self._attached)) or not (earlier := self._attached[slot]):
            return Status.BAD_ARGUMENT, zeros
        status, later = self.enroll()
        if status:
            return status, zeros
        if earlier[VERSION] != later[VERSION]:
            return Status.INCOMPATIBLE, zeros
        if self.verify(len(self.model.speakers) + slot).outcome != Outcome.SPEAKER:
            return Status.OTHER_VOICE, zeros
        return status, self._built_in.blended(earlier, later)

    def match(self) -> int:
        """The index that has this voice already, or -1."""
        limits, result = self.model.checks and self.model.checks.enrollment, self.identify()
        if not limits or result.best < 0:
            return -1
        own_q16 = self._built_in.layout.measures(self.voiceprint()).energy_q16
        least = [(own_q16 >> 8) * limits.same_print_q8]
        if result.outcome == Outcome.SPEAKER and result.threshold > 0:
            least.append((result.threshold >> 8) * limits.match_q8)
        return result.best if result.score >= min(least) else -1

    def attach(self, slot: int, voiceprint: bytes) -> Status:
        if slot not in range(len(self._attached)):
            return Status.BAD_ARGUMENT
        status = self._built_in.layout.check(voiceprint)
        self._fill(slot, voiceprint if status == Status.OK else None)
        return status

    def detach(self, slot: int) -> Status:
        if slot not in range(len(self._attached)):
            return Status.BAD_ARGUMENT
        self._fill(slot, None)
        return Status.OK

    def _fill(self, slot: int, voiceprint: bytes | None) -> None:
        self._attached[slot] = voiceprint
        voiceprints = (*self._built_in.voiceprints, *self._attached)
        self.scorer = replace(self._built_in, voiceprints=voiceprints, slot_count=0)

    def judge(self) -> Status:
        """Whether all that was heard since the reset is fit to enroll, or why not."""
        utterance, checks = self.utterance, self.model.checks
        if self.enroll_progress() < 100:
            return Status.TOO_LITTLE_SPEECH
        heard = Extracted.joined(self._heard)
        if heard.clipped.sum() > utterance.heard // self._built_in.enrollment.frames_a_clipped:
            return Status.CLIPPED
        if checks and checks.enrollment:
            if status := checks.judge(heard):
                return status
        elif not self._built_in.is_voiced(utterance.totals, utterance.count):
            return Status.NOT_SPEECH
        is_speech = self.model.rule.is_speech(utterance.gate_measures, utterance.count)
        return Status.OK if is_speech else Status.NOT_SPEECH
