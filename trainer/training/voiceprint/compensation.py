"""Learning a voiceprint's prior: how voices differ, and how channels and words move one."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from voxchip.trainer.arrays import Floats, Frames, Ints
from voxchip.trainer.engines.voiceprint.moments import CONSTANT, Block, positions, products
from voxchip.trainer.engines.voiceprint.prior import Prior, shapes_q14
from voxchip.trainer.files import write_file
from voxchip.trainer.frontends.lpcc.front_end import Lpcc
from voxchip.trainer.frontends.stream import extract
from voxchip.trainer.training.background import SHIPPED
from voxchip.trainer.training.population import Population

_CHANNELS = 4
_VOICED = 7
"""The voicing feature from which the pitch tracker believes a pitch."""

_BROAD_CEPSTRA = 12
"""Finer detail tells voices apart only in the steady part of voiced frames."""

_BACKGROUND_FRAMES = 8
_CONSTANT_RIDGE_Q16 = 1 << 14

_BLOCK_EMPHASIS = (1.0, 0.9, 1.0)
_MEAN_EMPHASIS = 0.5
_CONTRAST_POWER = 0.3
_HALVES_SHARE, _WORDS_SHARE = 0.1, 0.05
"""What is said moves a voice too, but counts for less: impostors always share the channel."""

_VOICES_SHARE = {16000: 0, 8000: 0.04}
"""In a narrow band, the few ways in which voices differ most, such as by age, drown the others."""

_TOTALS_A_DIRECTION = 11
_SHRINKING_POWER = 1.3


def _through_channels(population: Population) -> list[list[Frames]]:
    """Each fitting speaker: as recorded, and then through several channels."""

    def versions(speaker: int) -> list[Frames]:
        voice, random = population.fitting[speaker], np.random.default_rng([1, speaker])
        sounds = (population.channel(random).carry(voice.samples, random) for _ in range(_CHANNELS))
        return [voice.frames, *(extract(population.front_end, each) for each in sounds)]

    speakers = range(len(population.fitting))
    return population.workers.map("Simulating channels", versions, speakers, threads=True)


def _fit_prior(
    front_end: Lpcc, speakers: Sequence[Sequence[Frames]], words: Sequence[Sequence[Frames]]
) -> Prior:
    """Learn from what `_through_channels` gave, and from some speakers' separate words."""
    blocks = _blocks(front_end, np.vstack([versions[0] for versions in speakers]))

    def shapes_of(clips: Sequence[Frames]) -> Floats:
        totals = [np.hstack([each.tally(frames) for each in blocks]) for frames in clips]
        return shapes_q14(blocks, np.array(totals)).astype(np.float64)

    shapes = np.array([*map(shapes_of, speakers)])
    halves = [shapes_of(np.array_split(frames, 2)) for each in speakers for frames in each[:2]]
    nuisance = _within([*shapes]) + _HALVES_SHARE * _within(halves)
    if words:
        nuisance += _WORDS_SHARE * _within([*map(shapes_of, words)])
    voices = _within([shapes.mean(axis=1)])

    contrast = ((voices.diagonal() + 1) / (nuisance.diagonal() + 1)) ** _CONTRAST_POWER
    emphasis = contrast * np.hstack([*map(_emphasis, blocks, _BLOCK_EMPHASIS)])
    emphasis /= emphasis.max()
    scatter = nuisance + _VOICES_SHARE[front_end.rate] * voices
    directions = _directions(scatter * np.outer(emphasis, emphasis))
    return Prior(
        blocks,
        _rounded(shapes.mean(axis=(0, 1))),
        _rounded(255 * emphasis),
        tuple(_rounded(np.minimum(128 * each, 127)) for each in directions),
    )


def learn_prior(population: Population) -> Prior:
    front_end = population.front_end
    assert isinstance(front_end, Lpcc)
    words = [
        [extract(front_end, np.concatenate(takes)) for takes in voice.takes.values()]
        for voice in population.fitting
        if len(voice.takes) > 1
    ]
    return _fit_prior(front_end, _through_channels(population), words)


@cache
def shipped_prior(front_end: Lpcc) -> Prior:
    """The prior that comes with voxchip. shipped/CREDITS.md names its sources."""
    return msgspec.json.decode(_path(front_end).read_bytes(), type=Prior)


def ship_prior(prior: Prior, front_end: Lpcc) -> Path:
    """Make this the prior that `shipped_prior` gives for that front end."""
    write_file(_path(front_end), msgspec.json.encode(prior) + b"\n")
    return _path(front_end)


def _path(front_end: Lpcc) -> Path:
    return SHIPPED / f"voiceprint-{front_end.rate}.json"


def _within(groups: Sequence[Floats]) -> Floats:
    """The covariance of the rows about the mean of their own group."""
    moves = np.vstack([each - each.mean(axis=0) for each in groups])
    covariance: Floats = moves.T @ moves / len(moves)
    return covariance


def _blocks(front_end: Lpcc, frames: Frames) -> tuple[Block, ...]:
    """The spectrum of voiced frames, that of unvoiced ones, and the motion of both."""
    order, broad = front_end.order, min(front_end.order, _BROAD_CEPSTRA)
    pitch, voicing, gain, level_change = range(2 * order, 2 * order + 4)
    layout = [
        ((*range(order), pitch, voicing, gain), (_VOICED, 127)),
        ((*range(broad), gain), (-128, _VOICED - 1)),
        ((*range(order, order + broad), level_change), (-128, 127)),
    ]
    return tuple(
        Block(
            *each,
            _whitening_q15(products(frames, *each), len(each[0])),
            _BACKGROUND_FRAMES,
            _CONSTANT_RIDGE_Q16,
        )
        for each in layout
    )


def _whitening_q15(totals: Ints, columns: int) -> tuple[int, ...]:
    means = totals[positions(1 + columns)] / max(totals[0] / CONSTANT**2, 1)
    means += 2 * np.eye(1 + columns)  # A feature that never varies still gets a gain under 1.
    means[0, 0] = CONSTANT**2
    whitening = np.linalg.inv(np.linalg.cholesky(means))[np.tril_indices(1 + columns)]
    return _rounded(np.clip(2**15 * whitening, -32767, 32767))


def _emphasis(block: Block, whole: float) -> Floats:
    """An element off the diagonal stands for two. Means, in column 0, suffer most from channels."""
    rows, columns = np.tril_indices(block.side)
    mean = np.where(columns == 0, _MEAN_EMPHASIS, 1)
    return whole * mean * np.where(rows == columns, np.sqrt(0.5), 1)


def _directions(scatter: Floats) -> Floats:
    """The leading eigenvectors, each of a length that shrinks its spread toward the rest's."""
    count = len(scatter) // _TOTALS_A_DIRECTION
    variances, vectors = np.linalg.eigh(scatter + np.eye(len(scatter)))
    kept = (variances[-count - 1] / variances[-count:]) ** _SHRINKING_POWER
    directions: Floats = (vectors[:, -count:] * np.sqrt(1 - kept)).T
    return directions


def _rounded(values: Floats) -> tuple[int, ...]:
    return tuple(np.rint(values).astype(np.int64).tolist())
