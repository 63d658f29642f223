"""The checks that a model holds, and their judgement. vox_enroll.h is the twin of this."""

import numpy as np

from voxchip.trainer.arrays import Bools, Frames, Ints
from voxchip.trainer.engines.embedding import similarity_q16
from voxchip.trainer.engines.prints import Status
from voxchip.trainer.frontends.sample_faults import SampleFault
from voxchip.trainer.frontends.stream import Extracted
from voxchip.trainer.model.checks.bounds import Bounds, require_bounds, with_strays
from voxchip.trainer.model.checks.classifier import Classifier, require_rows
from voxchip.trainer.model.checks.repeats import RepeatsCheck
from voxchip.trainer.model.checks.statistics import Statistics
from voxchip.trainer.model.checks.voices import VoicesCheck
from voxchip.trainer.part import Part, require

FRAMES_AN_EXAMINED = 4
"""The order of samples is examined in one frame of speech in so many."""

_MOST_PAIRS = 64


class EnrollmentChecks(Part, frozen=True):
    frames_a_faulty: int
    """One frame of speech in so many may be examined and show a `SampleFault`, as by chance."""

    speech_limit: int
    """It replaces the limit of the classifier of speech, which turns away more than this may."""

    microphone: Classifier
    """It passes speech through a sound microphone, in any ordinary room."""

    repeats: RepeatsCheck
    voices: VoicesCheck
    match_q8: int
    """Speech is of a known voice if it is accepted with so many times the threshold."""

    same_print_q8: int
    """So it is if another voiceprint gives it this share of what its own would."""

    bounds: Bounds
    """The classifier of the microphone also hears how far the means stray from these."""

    def __post_init__(self) -> None:
        require(0 < self.frames_a_faulty < 256, "the share of faulty frames is out of range")
        require(0 <= self.speech_limit < 2**31, "a check's limit is out of range")
        require(256 <= self.match_q8 < 1024, "a match's margin is out of range")
        require(0 < self.same_print_q8 <= 256, "the likeness of twin voiceprints is out of range")

    def are_twins(self, new_q14: Ints, others_q14: Ints) -> Bools:
        """Whether each of some embeddings is of the same voice as a new one."""
        least_q16 = (similarity_q16(new_q14, new_q14) >> 8) * self.same_print_q8
        twins: Bools = similarity_q16(new_q14, others_q14) >= least_q16
        return twins

    def sample_fault(self, heard: Extracted) -> Status:
        examined = heard.faults[::FRAMES_AN_EXAMINED]
        found = np.bincount(examined, minlength=len(SampleFault)) * self.frames_a_faulty
        if found[SampleFault.DOUBLED] > len(heard.faults):
            return Status.DOUBLED_SAMPLES
        if found[SampleFault.SWAPPED] > len(heard.faults):
            return Status.SWAPPED_SAMPLES
        return Status.OK


class Checks(Part, frozen=True):
    pairs: tuple[tuple[int, int], ...]
    """The columns of a frame's description whose covariances are among the statistics."""

    speech: Classifier
    """An utterance that it does not pass is `no_speech`."""

    enrollment: EnrollmentChecks | None
    """Only a model with voiceprints has these, and only one with slots takes them to a device."""

    def check(self, traits: int) -> None:
        """Raise ValueError unless these suit a description of so many traits."""
        require(0 < len(self.pairs) <= _MOST_PAIRS, "the checks have too few or too many pairs")
        columns = {column for pair in self.pairs for column in pair}
        require(columns <= set(range(2 * traits)), "a check reads a trait that the front end lacks")
        require_rows(self.speech.units, traits + len(self.pairs))
        if self.enrollment:
            require_rows(self.enrollment.microphone.units, traits + len(self.pairs))
            require_bounds(self.enrollment.bounds, traits)
            self.enrollment.voices.check(traits)

    def statistics(self, traits: Frames) -> Ints:
        statistics = Statistics(traits.shape[1] // 2, self.pairs)
        statistics.add(traits)
        return statistics.values

    def judge(self, heard: Extracted) -> Status:
        """Whether some speech is fit to enroll, or the first reason why not."""
        if not (limits := self.enrollment):
            return Status.OK
        if status := limits.sample_fault(heard):
            return status
        statistics = self.statistics(heard.traits)
        if self.speech.departures(statistics) > limits.speech_limit:
            return Status.NOT_SPEECH
        if not limits.microphone.passes(with_strays(statistics, limits.bounds)):
            return Status.DISTORTED
        if limits.repeats.finds(heard.speech, heard.log_energy_q8):
            return Status.REPEATED
        if limits.voices.finds_two(heard.traits):
            return Status.TWO_VOICES
        return Status.OK
