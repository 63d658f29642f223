"""From the floating-point network to the integer encoder.

Layers are rounded in turn, each on the integer outputs of those before it. Within a layer, each
weight's rounding error is made up by the weights still to come (GPTQ: Frantar and others, 2023).
"""

from collections.abc import Sequence

import numpy as np
import scipy.linalg
import torch
from torch import Tensor

from voxchip.tools.dev.encoder.network import INPUT_SCALE, Dense, Network
from voxchip.trainer.arrays import Floats, Frames, Ints
from voxchip.trainer.engines.neural import head, pooling
from voxchip.trainer.engines.neural.encoder import Block, Encoder, step_inputs
from voxchip.trainer.engines.neural.layer import MOST, ZERO, Layer

_RANGE_QUANTILE = 0.9998
"""Of each channel's activations, this share is left unclipped."""

_STATISTIC_SPREAD = 16
"""The usual standard deviation of a statistic in 8 bits, which leaves room for long tails."""

_HEAD_SPREAD, _EMBEDDING_SPREAD = 2.9, 256
"""The root mean squares of the head's 4-bit weights, and of its outputs."""

_DAMPING = 0.003


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().double().numpy()


def _round(weights: Floats, inputs: Ints, least: int, most: int) -> Ints:
    """Whole weights whose outputs on these inputs stay near those of the given ones."""
    covariance = np.cov(inputs.T)
    order = np.argsort(-covariance.diagonal(), kind="stable")
    covariance = covariance[order][:, order]
    covariance += np.eye(len(order)) * (_DAMPING * covariance.diagonal().mean() + 1e-6)
    factor = scipy.linalg.cholesky(np.linalg.inv(covariance))
    columns, rounded = weights.T[order], np.zeros(weights.shape, np.int64)
    for index, column in enumerate(order):
        rounded[:, column] = np.rint(columns[index]).clip(least, most)
        error = (columns[index] - rounded[:, column]) / factor[index, index]
        columns[index:] -= np.outer(factor[index, index:], error)
    return rounded


def _layer(weights: Floats, biases: Floats, clips: Sequence[Ints]) -> Layer:
    """The layer that is nearest to these weights and biases, both in units of activations."""
    inputs = np.vstack(clips)
    gains_q16 = np.ceil(np.abs(weights).max(axis=1) / (ZERO - 1) * 2**16).clip(1, 2**15 - 1)
    gains = gains_q16[:, None] / 2**16
    rounded = _round(weights / gains, inputs, -ZERO, ZERO - 1)
    offsets = biases + (weights - rounded * gains) @ inputs.mean(axis=0) + 0.5
    stored = (rounded + ZERO).astype(np.uint8).tobytes()
    return Layer(stored, _integers(gains_q16), _integers(16 * offsets))


def _integers(values: Floats | Ints) -> tuple[int, ...]:
    return tuple(np.rint(values).astype(np.int64).tolist())


def _steps(activations: Tensor, levels: int) -> Floats:
    """What one unit stands for in each channel. A channel that is seldom on gets no finer one."""
    tops = np.quantile(_array(activations.flatten(0, 1)), _RANGE_QUANTILE, axis=0)
    steps: Floats = np.maximum(tops, np.median(tops) / 4 + 1e-6) / levels
    return steps


def _scaled(dense: Dense, steps: Floats) -> tuple[Floats, Floats]:
    """A layer's weights and biases, for inputs in these steps."""
    return _array(dense.weight) * steps, _array(dense.offset)


def _of_features(dense: Dense) -> tuple[Floats, Floats]:
    """The same for a layer that takes the features, which stand `ZERO` high.

    A frame's bands sum to nothing, so what all their weights share drifts freely, and is taken out.
    """
    weights = _array(dense.weight) * INPUT_SCALE
    bands = weights.reshape(len(weights), 2, -1)[:, :, :-1]
    bands -= bands.mean(axis=2, keepdims=True)
    return weights, _array(dense.offset) - ZERO * weights.sum(axis=1)


def _head(network: Network, statistics: Ints, exact: Floats) -> head.Head:
    """`exact` holds the network's own standardised statistics of the same clips."""
    centres = np.rint(statistics.mean(axis=0)).astype(np.int64)
    weights = _array(torch.hstack(list(network.head)))
    wanted = exact @ weights.T + _array(network.bias)
    padding = (0, 0), (0, len(centres) - weights.shape[1])
    weights, exact = np.pad(weights, padding), np.pad(exact, padding)

    # A statistic that counts for more gets a wider range, so that all the weights are of a size.
    sizes = np.sqrt(((weights / np.linalg.norm(weights, axis=1, keepdims=True)) ** 2).mean(axis=0))
    ranges = _STATISTIC_SPREAD * (sizes / np.median(sizes)).clip(0.5, 1.6)
    scales_q12 = np.rint(2**12 * ranges / statistics.std(axis=0).clip(min=4)).astype(np.int64)
    inputs = head.standardise(statistics, centres, scales_q12)

    # Start from the network's weights, and let a ridge regression mend what the integers changed.
    centred = inputs - inputs.mean(axis=0)
    weights = weights * (centred * exact).mean(axis=0) / (centred.var(axis=0) + 1)
    missed = wanted - wanted.mean(axis=0) - centred @ weights.T
    ridge = np.eye(len(centres)) * len(inputs) * _DAMPING * _STATISTIC_SPREAD**2
    weights += np.linalg.solve(centred.T @ centred + ridge, centred.T @ missed).T

    usual = np.sqrt((wanted**2).mean())
    steps = np.sqrt((weights**2).mean(axis=1)) / _HEAD_SPREAD
    steps = steps.clip(max=0.99 * usual / _EMBEDDING_SPREAD)  # A gain must be under a half.
    stored = _round(weights / steps[:, None] + head.MOST_WEIGHT / 2, inputs, 0, head.MOST_WEIGHT)
    biases = 2 * wanted.mean(axis=0) / steps - (2 * stored - head.MOST_WEIGHT) @ inputs.mean(axis=0)
    gains = steps / 2 * _EMBEDDING_SPREAD / usual
    return head.Head(
        _integers(centres),
        _integers(scales_q12),
        (stored[:, 0::2] | stored[:, 1::2] << 4).astype(np.uint8).tobytes(),
        _integers(biases),
        _integers(2**16 * gains),
        _integers((2**7 * wanted.std(axis=0) / usual).clip(head.LEAST_SPREAD_Q7, 255)),
    )


@torch.no_grad()
def quantise(network: Network, crops: Tensor, sample: int = 400) -> Encoder:
    """`crops` are [clips, frames, features]. The head sees them all, and the layers a sample."""
    network.eval()
    crops = crops.round()
    frames: Frames = crops.numpy().astype(np.int8)
    inputs = [step_inputs(clip) for clip in frames]
    x, *_, last = network.trunk(crops[:sample])
    steps = _steps(last, MOST)

    weights, biases = _of_features(network.first)
    first = _layer(weights / steps[:, None], biases / steps, inputs[:sample])
    channels = [first.apply(clip) for clip in inputs]

    blocks = []
    for dense, delay in network.residuals:
        silence = np.zeros((delay, len(steps)), np.int64)
        both = [np.hstack([now, np.vstack([silence, now])[:-delay]]) for now in channels[:sample]]
        weights, biases = _scaled(dense, np.tile(steps, 2))
        blocks.append(Block(delay, _layer(weights / steps[:, None], biases / steps, both)))
        channels = [blocks[-1].apply(clip, silence)[0] for clip in channels]

    pooled_steps = _steps(network.pooled(last), MOST)
    weights, biases = _scaled(network.pooled, steps)
    pooled = _layer(weights / pooled_steps[:, None], biases / pooled_steps, channels[:sample])

    # A covariance does not change with its channels' means, so each is centred on ZERO.
    outputs = network.paired(last) + network.direct(x)
    means = outputs.mean((0, 1))
    paired_steps = _steps((outputs - means).abs(), ZERO)
    zeros = ZERO - _array(means) / paired_steps
    paired_steps[-1], zeros[-1] = 1 / 8, ZERO - 4.5  # the weight is 1 + an eighth of the last
    halves = _scaled(network.paired, steps), _of_features(network.direct)
    weights, biases = np.hstack([halves[0][0], halves[1][0]]), halves[0][1] + halves[1][1]
    both = [np.hstack(clip) for clip in zip(channels[:sample], inputs, strict=False)]
    paired = _layer(weights / paired_steps[:, None], biases / paired_steps + zeros, both)

    totals = [
        pooling.pool(pooled.apply(clip[0]), paired.apply(np.hstack(clip)))
        for clip in zip(channels, inputs, strict=True)
    ]
    statistics = pooling.statistics(np.array(totals), pooled.rows, paired.rows - 1)
    exact = torch.vstack([network.norm(network.statistics(part)) for part in crops.split(128)])
    return Encoder(first, tuple(blocks), pooled, paired, _head(network, statistics, _array(exact)))
