"""A look at the recordings before training: what must stop it, and what will cost accuracy."""

import warnings
from collections.abc import Iterator

import numpy as np

from voxchip.trainer.arrays import Floats
from voxchip.trainer.data.bandwidth import warn_of_losses
from voxchip.trainer.data.corpus import Corpus, Recording
from voxchip.trainer.errors import VoxchipError, VoxchipWarning, told_apart
from voxchip.trainer.training.background import Background
from voxchip.trainer.training.feature_cache import FeatureCache
from voxchip.trainer.training.gaussians import Gaussian

LEAST_SECONDS = 3
GOOD_SECONDS = 10
_MOST_CLIPPED = 0.01
_PRIOR_FRAMES = 50
_CLEAR_LEAD = 1.0
"""Nats a frame by which another speaker must lead before a file is called suspect."""


def require_speech(corpus: Corpus, cache: FeatureCache) -> None:
    """Refuse a silent file, and a speaker with too little speech."""
    for recording, frames in zip(corpus.recordings, cache.of(corpus.recordings), strict=True):
        if len(frames) == 0:
            raise VoxchipError(
                f"{recording.source}: no speech was found in it; it is silent or a steady sound. "
                "Remove it, or record it again."
            )
    for speaker in corpus.speakers:
        if (seconds := _seconds(corpus, speaker, cache)) < LEAST_SECONDS:
            shown = told_apart(seconds, LEAST_SECONDS)
            raise VoxchipError(
                f"{corpus.of(speaker)[0].source}: {speaker} has only {shown} s of speech, "
                f"pauses aside, and needs {LEAST_SECONDS}. Record more; a minute is good."
            )


def warn_of_faults(corpus: Corpus, cache: FeatureCache, background: Background) -> None:
    warn_of_losses(cache.bandwidths, cache.front_end.rate)
    for message in (*_poor_recordings(corpus, cache), *_strays(corpus, cache, background)):
        warnings.warn(message, VoxchipWarning, stacklevel=3)


def _seconds(corpus: Corpus, speaker: str, cache: FeatureCache) -> float:
    return cache.front_end.milliseconds(sum(map(len, cache.of(corpus.of(speaker))))) / 1000


def _poor_recordings(corpus: Corpus, cache: FeatureCache) -> Iterator[str]:
    for recording in corpus.recordings:
        if (share := cache.clipped_share[recording]) > _MOST_CLIPPED:
            yield f"{recording.source}: {share:.0%} of it is clipped. Record it with less gain."
    for speaker in corpus.speakers:
        if (seconds := _seconds(corpus, speaker, cache)) < GOOD_SECONDS:
            yield f"{speaker}: only {seconds:.1f} s of speech. Record more; a minute is good."


def _strays(corpus: Corpus, cache: FeatureCache, background: Background) -> Iterator[str]:
    """Files that another speaker's Gaussian explains better than that of their speaker's others."""
    prior = background.gaussian.moments * _PRIOR_FRAMES / background.gaussian.moments[0, 0]

    def moments(recording: Recording) -> Floats:
        return Gaussian.of(cache.of([recording])[0]).moments

    totals = [sum(map(moments, corpus.of(speaker)), prior) for speaker in corpus.speakers]
    judges = np.array([Gaussian(each).log_density.ravel() for each in totals])
    for index, speaker in enumerate(corpus.speakers):
        for recording in corpus.of(speaker):
            own = moments(recording)
            rest = totals[index] - own
            if min(own[0, 0], rest[0, 0] / 4) < cache.front_end.frames_in(1):
                continue
            leads = (judges - Gaussian(rest).log_density.ravel()) @ own.ravel() / own[0, 0]
            leads[index] = 0
            if leads.max() > _CLEAR_LEAD:
                yield (
                    f"{recording.source}: it sounds more like {corpus.speakers[leads.argmax()]} "
                    f"than like {speaker}. Listen to it, and move it if it is misfiled."
                )
