"""Refining a likelihood ratio, so that its mean over an utterance tells a speaker from others.

Two Gaussians describe single frames. A verdict averages many, and then the errors that matter are
those which the frames share, such as a noise. Logistic regression on stretches of speech sees them.
"""

from dataclasses import dataclass

import numpy as np

from voxchip.trainer.arrays import Bools, Floats, Frames
from voxchip.trainer.training.gaussians import Contrast

_STEPS, _SIZES = 5, (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16)
"""Of Newton's method. A step shrinks until it gains, for voices that are alike can mislead it."""

_SHARPNESS = 4
"""A stretch's log odds are so many times its mean ratio."""

_RESTRAINT = 0.03
"""What it costs to change a stretch's log odds, which keeps the result near the Gaussians'."""


@dataclass(frozen=True)
class Stretches:
    """Runs of equally many frames, a row each."""

    frames: Frames
    says: Floats
    """How much each frame counts."""

    is_target: Bools
    weights: Floats


def refined(
    nats: Contrast, stretches: Stretches, added: Floats, most_nats: float
) -> tuple[Contrast, float]:
    """A ratio near `nats`, and an offset to take from the score.

    A stretch's score is its mean ratio, each held within `most_nats`, and its entry in `added`.
    """
    x = stretches.frames[..., nats.mask].astype(np.float32)
    scaling = np.diag(np.append(1, 1 / (x.std(axis=(0, 1)) + 1)))
    scaling[0, 1:] = -x.mean(axis=(0, 1)) * scaling.diagonal()[1:]
    z = (x @ scaling[1:, 1:] + scaling[0, 1:]).astype(np.float32)
    z = np.concatenate([np.ones_like(z[..., :1]), z], axis=-1)
    unscaling, lower = np.linalg.inv(scaling), np.tril_indices(len(scaling))
    shares = (stretches.says / z.shape[1]).astype(np.float32)
    start = unscaling @ nats.matrix @ unscaling.T

    def products(counted: Bools | bool) -> Floats:
        """Each stretch's mean products, and then -1 for the offset."""
        means = z.transpose(0, 2, 1) * (shares * counted)[:, None] @ z
        return np.column_stack([means[:, *lower], -np.ones(len(z))])

    def form(change: Floats) -> Floats:
        triangle = np.zeros_like(start)
        triangle[lower] = change[:-1]
        return np.asarray(start + (triangle + triangle.T) / 2)

    def judged(change: Floats) -> tuple[float, Floats, Bools]:
        """The loss, each stretch's log odds, and the frames whose ratio is within its limit."""
        ratios = np.einsum("ijk,ijk->ij", z @ form(change).astype(np.float32), z)
        scores = (ratios.clip(-most_nats, most_nats) * shares).sum(axis=1) + added - change[-1]
        odds = _SHARPNESS * scores
        loss = stretches.weights @ (np.logaddexp(0, odds) - odds * stretches.is_target)
        return loss + change @ restraint @ change / 2, odds, np.abs(ratios) < most_nats

    restraint = np.cov(products(True).T)
    restraint = _RESTRAINT * _SHARPNESS**2 * (restraint + 0.01 * np.eye(len(restraint)))
    change = np.zeros(len(restraint))
    loss, odds, counted = judged(change)
    for _ in range(_STEPS):
        chances, slopes = (1 + np.tanh(odds / 2)) / 2, _SHARPNESS * products(counted)
        gradient = slopes.T @ (stretches.weights * (chances - stretches.is_target))
        curvature = (slopes.T * stretches.weights * (chances * (1 - chances) + 0.01)) @ slopes
        step = np.linalg.solve(curvature + restraint, gradient + restraint @ change)
        for size in _SIZES:
            if (tried := judged(change - size * step))[0] < loss:
                change, (loss, odds, counted) = change - size * step, tried
                break
    return Contrast.of_matrix(nats.mask, scaling @ form(change) @ scaling.T), float(change[-1])
