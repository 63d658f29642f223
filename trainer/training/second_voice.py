"""Is it one voice? A computer can ask the large encoder, which hears more than a device's check."""

from collections.abc import Iterable, Sequence

import numpy as np

from voxchip.trainer.arrays import Frames
from voxchip.trainer.data.corpus import Recording
from voxchip.trainer.data.resampling import fills
from voxchip.trainer.engines.neural.encoder import EncoderStream
from voxchip.trainer.frontends.logmel.presets import LOG_MEL
from voxchip.trainer.training.encoders import shipped_encoder
from voxchip.trainer.training.feature_cache import thinned

DOUBTFUL_LIKENESS = 0.2
"""Two people's is about 0.1, or 0.3 at one microphone. One person's is seldom under 0.3."""

_LEAST_ACROSS_RECORDINGS = 0.04
"""One person who changed microphones may come as low as 0.1."""

_BLOCK_FRAMES = 32
_LEAST_BLOCKS, _MOST_BLOCKS = 4, 64
"""Of one voice, and of all."""


def suit_encoder(recordings: Iterable[Recording]) -> bool:
    return all(fills(each.rate, LOG_MEL.rate) for each in recordings)


def least_likeness(recordings: Sequence[Recording]) -> float:
    """Under this they are refused, and above it a doubt is only a warning."""
    return DOUBTFUL_LIKENESS if len(recordings) == 1 else _LEAST_ACROSS_RECORDINGS


def likeness(frames: Frames) -> float:
    """The cosine between the two most unlike parts of some log-mel speech, or 1 if it is short."""
    count = len(frames) // _BLOCK_FRAMES
    if count < 2 * _LEAST_BLOCKS:
        return 1
    blocks = frames[: count * _BLOCK_FRAMES].reshape(count, _BLOCK_FRAMES, -1)
    stream = EncoderStream(encoder := shipped_encoder("large"))
    totals = np.array([stream.tally(each) for each in thinned(blocks, _MOST_BLOCKS)])
    embeddings = encoder.embeddings_q14(totals)
    sides = np.linalg.svd(embeddings - embeddings.mean(axis=0), full_matrices=False).U[:, 0] > 0
    if min(sides.sum(), (~sides).sum()) < _LEAST_BLOCKS:
        return 1
    parts = np.array([totals[sides].sum(axis=0), totals[~sides].sum(axis=0)])
    first, second = encoder.embeddings_q14(parts) / 2**14
    return float(first @ second)
