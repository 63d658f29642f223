"""Validation: train once more without some of the speech, and test on that."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from voxchip.trainer.arrays import Frames
from voxchip.trainer.data.corpus import Corpus
from voxchip.trainer.evaluation.trial import Trial
from voxchip.trainer.model.model import Model
from voxchip.trainer.model.notes import Validation
from voxchip.trainer.recordings.holdout import hold_out, hold_out_files, shuffled
from voxchip.trainer.training.augmentation.moving import onto_device
from voxchip.trainer.training.feature_cache import FeatureCache
from voxchip.trainer.training.flash import TooLittleFlash, runtime_bytes
from voxchip.trainer.training.method import Job, Method

_HELD_OUT = 0.25
_SPEAKERS_AN_IMPOSTOR = 5
_MOST_SPEAKERS = 40
_MOST_ATTEMPTS = 40
_STAND_INS = 90


def validate(method: Method, job: Job, corpus: Corpus, cache: FeatureCache) -> Validation | None:
    """None if there is too little speech to spare.

    Targets are tested on held-out sessions if anyone has several. Given five speakers or more, a
    fifth of them are left out as impostors; otherwise the calibration's own impostors stand in,
    moved onto the speakers' device.
    """
    seed, count = job.options.seed, len(job.speakers)
    order = shuffled(count, seed)[:_MOST_SPEAKERS]
    left_out, kept = np.split(order, [len(order) // _SPEAKERS_AN_IMPOSTOR])
    names = tuple(job.speakers[index] for index in sorted(kept))
    recordings = tuple(each for each in corpus.recordings if each.speaker in names)
    held = hold_out(Corpus(recordings, corpus.source), _HELD_OUT, seed)
    frames = cache.by_speaker(held.enroll)
    if min(map(len, frames)) < job.front_end.frames_in(1):
        return None

    workers = replace(job.workers, prefix="Validation: ")
    noisy = cache.noisy_by_speaker(held.enroll) if method.hears_noise else ()
    part = replace(job, speakers=names, frames=frames, noisy=noisy, workers=workers)
    model = _fit_part(method, part, count)

    by_session = [n for n in names if hold_out_files(corpus.of(n), _HELD_OUT, seed).by_session]
    targets = [
        trial
        for name in by_session or names
        for trial in _trials(model, name, cache.of(held.test.of(name)))
    ]
    voices = [job.frames[index] for index in left_out]
    if not voices:
        people = job.background.impostors
        voices = onto_device(people[:: math.ceil(len(people) / _STAND_INS)], frames)
    impostors = [trial for voice in voices for trial in _trials(model, "", [voice])]
    if not (targets and impostors):
        return None
    return Validation(
        by_session=bool(by_session),
        attempts=len(targets),
        misnamed=sum(each.verdict.best != each.speaker for each in targets),
        rejected=sum(each.speaker not in each.verified for each in targets),
        strangers_held_out=len(left_out),
        stranger_attempts=len(impostors) * len(names),
        strangers_let_in=sum(len(each.verified) for each in impostors),
    )


def _fit_part(method: Method, job: Job, all_speakers: int) -> Model:
    """Train with these speakers' share of the flash, or the least that their masks allow."""

    def within(max_flash: int | None) -> Model:
        return method.fit(replace(job, options=replace(job.options, max_flash=max_flash)))

    asked, fixed = job.options.max_flash, runtime_bytes(job.front_end, job.speakers)
    try:
        return within(asked and fixed + (asked - fixed) * len(job.speakers) // all_speakers)
    except TooLittleFlash as refusal:
        return within(refusal.least)


def _trials(model: Model, speaker: str, clips: Sequence[Frames]) -> list[Trial]:
    """One for each clip, or for about three seconds of a longer one."""
    shortest, longest = model.rule.lengths[0], model.rule.lengths[-1]
    pieces = [
        piece
        for clip in clips
        if len(clip) >= shortest
        for piece in np.array_split(clip, max(len(clip) // longest, 1))
    ]
    step = len(pieces) // _MOST_ATTEMPTS + 1
    return [Trial.of(model, "", speaker, piece) for piece in pieces[::step]]
