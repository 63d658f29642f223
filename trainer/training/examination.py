"""The checks of an enrollment, for each speaker of a training.

Whatever the method, the sound is judged through the voiceprint's front end, which tells most of a
microphone. The voices are compared by an encoder, if the recordings are wide enough for it.
"""

import math
import warnings
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from voxchip.trainer.arrays import Frames
from voxchip.trainer.data.corpus import Corpus
from voxchip.trainer.engines.embedding import EmbeddingScorer
from voxchip.trainer.engines.prints import Status
from voxchip.trainer.errors import VoxchipError, VoxchipWarning
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.frontends.logmel.presets import LOG_MEL
from voxchip.trainer.frontends.stream import Extracted
from voxchip.trainer.model.checks.limits import Checks
from voxchip.trainer.model.checks.statistics import Statistics
from voxchip.trainer.model.notes import Quality
from voxchip.trainer.training import refusals, second_voice
from voxchip.trainer.training.encoders import shipped_encoder
from voxchip.trainer.training.feature_cache import FeatureCache
from voxchip.trainer.training.gating import shipped_checks
from voxchip.trainer.training.methods import neural, voiceprint
from voxchip.trainer.training.voiceprint.compensation import shipped_prior

_SLACK_A_NAT = 0.2
"""Among more speakers, a good one is likelier to pass a limit by chance. So the limits for refusing
widen with the logarithm of their number, and what lies between gets a warning."""

_MOST_COMPARED = 2000
"""Frames of each speaker: 45 s."""


def examine(corpus: Corpus, cache: FeatureCache, insist: bool) -> tuple[Quality, ...]:
    """Refuse speech that is not fit to enroll, and give the quality of each speaker's."""
    for number, name in enumerate(corpus.speakers):
        refusals.refuse_like_names(name, corpus.speakers[:number], insist)
    slack = 1 + _SLACK_A_NAT * math.log(len(corpus.speakers))
    sound = cache.through(voiceprint.VoiceprintMethod.front_ends[cache.front_end.rate])
    voices = cache.through(LOG_MEL) if second_voice.suit_encoder(corpus.recordings) else sound
    sound.heard(corpus.recordings)
    speech, qualities = voices.by_speaker(corpus), []
    checks, eased = (_checks(sound.front_end, each) for each in (1, slack))
    for name, frames in zip(corpus.speakers, speech, strict=True):
        recordings = corpus.of(name)
        heard = Extracted.joined(refusals.levelled(sound.heard(recordings)))
        likeness = 1 if voices is sound else second_voice.likeness(frames)
        if doubt := _judge(checks, heard, likeness < second_voice.DOUBTFUL_LIKENESS):
            is_two = likeness * slack < second_voice.least_likeness(recordings)
            _object(refusals.source_of(recordings), _judge(eased, heard, is_two), doubt, insist)
        (statistics := Statistics(heard.traits.shape[1] // 2, ())).add(heard.traits)
        speech_ms = sound.front_end.milliseconds(len(heard.features))
        qualities.append(Quality(speech_ms, statistics.snr_db))
    _refuse_twins(corpus.speakers, speech, voices.front_end, slack, insist)
    return tuple(qualities)


def _judge(checks: Checks, heard: Extracted, is_two: bool) -> Status:
    return checks.judge(heard) or (Status.TWO_VOICES if is_two else Status.OK)


def _object(source: str, status: Status, doubt: Status, insist: bool) -> None:
    if status in (Status.SWAPPED_SAMPLES, Status.DOUBLED_SAMPLES):
        raise VoxchipError(f"{source}: {refusals.CAUSES[status]}")
    if status:
        refusals.refuse(f"{source}: {refusals.CAUSES[status]}", insist)
    else:
        refusals.suspect(source, doubt)


def _refuse_twins(
    names: Sequence[str], speech: Sequence[Frames], front_end: FrontEnd, slack: float, insist: bool
) -> None:
    scorer: EmbeddingScorer
    if front_end == LOG_MEL:
        scorer = neural.scorer_of(front_end, shipped_encoder("small"))
    else:
        scorer = voiceprint.scorer_of(front_end, shipped_prior(front_end))
    embeddings_q14 = scorer.embed([each[:_MOST_COMPARED] for each in speech])
    usual, eased = (_checks(front_end, each).enrollment for each in (1, slack))
    assert usual
    assert eased
    for number, (name, own_q14) in enumerate(zip(names, embeddings_q14, strict=True)):
        for other in np.flatnonzero(usual.are_twins(own_q14, embeddings_q14[:number])).tolist():
            if eased.are_twins(own_q14, embeddings_q14[other]):
                refusals.refuse_same_voice(name, names[other], insist)
            else:
                message = f"{name}: it may be that this is {names[other]}'s voice. Listen to both."
                warnings.warn(message, VoxchipWarning, stacklevel=4)


def _checks(front_end: FrontEnd, slack: float) -> Checks:
    """The shipped ones, with their limits widened."""
    checks = shipped_checks(front_end)
    assert checks
    limits = checks.enrollment
    assert limits
    peak, *spreads = limits.voices.most_spreads
    enrollment = replace(
        limits,
        speech_limit=int(slack * limits.speech_limit),
        microphone=replace(limits.microphone, limit=int(slack * limits.microphone.limit)),
        voices=replace(limits.voices, most_spreads=(peak, *(int(slack * x) for x in spreads))),
        same_print_q8=256 - int((256 - limits.same_print_q8) / slack),
    )
    return replace(checks, enrollment=enrollment)
