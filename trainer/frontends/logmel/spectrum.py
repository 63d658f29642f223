"""A frame's power spectrum, by an FFT in 16 bits.

The frame is scaled until its energy is just under 2**30, and every pass keeps that energy. So no
value can overflow, and the rounding noise in a bin stays about 76 dB under the frame.

Complex values are pairs of arrays here: the real parts, then the imaginary.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from voxchip.trainer.arrays import Ints
from voxchip.trainer.fixed import bit_length
from voxchip.trainer.frontends.logmel.bands import FRAME

Complex: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32]]

POINTS = FRAME // 2
"""Even samples are the real parts of the FFT's input, and odd samples the imaginary."""

WINDOW_PEAK_Q14 = 16000
"""A little under 1, which leaves room for the rounding errors."""

_ANGLES = 2 * np.pi * np.arange(FRAME) / FRAME
RISING_WINDOW_Q14: Ints = np.rint(WINDOW_PEAK_Q14 * np.sin(_ANGLES[:POINTS] / 2) ** 2).astype("i8")
"""The first half of Hann's window. The second is the peak less the first."""

TWIDDLES_Q15: Ints = np.rint(32767 * np.array([np.cos(_ANGLES), -np.sin(_ANGLES)])).astype(np.int64)
WINDOW_Q14 = np.append(RISING_WINDOW_Q14, WINDOW_PEAK_Q14 - RISING_WINDOW_Q14)


def power_spectrum(frames: Ints) -> tuple[Ints, Ints]:
    """The power in bins 1 to 255 (bin 0 is left at zero), and each frame's shift.

    The first difference of the samples stands for pre-emphasis, and removes any offset. Each unit
    of the shift has divided the powers by four.
    """
    changes = np.diff(frames, prepend=frames[:, :1])
    shifts = (bit_length(np.einsum("ij,ij->i", changes, changes) | 1) + 1) >> 1
    windowed = ((changes * WINDOW_Q14) >> shifts[:, None]).astype(np.int32)
    return _real_powers(_fft((windowed[:, 0::2].T, windowed[:, 1::2].T))).T, shifts


def _rotate(z: Complex, turns: Ints, shift: int) -> Complex:
    cosine, sine = TWIDDLES_Q15[:, turns].astype(np.int32)
    return (z[0] * cosine - z[1] * sine) >> shift, (z[0] * sine + z[1] * cosine) >> shift


def _butterfly(a: Complex, b: Complex, c: Complex, d: Complex) -> Complex:
    """A DFT of four points, joined along the first axis.

    Its inputs were each rounded down, by a half on average, and only their plain sum shows that.
    """
    even, odd = (a[0] + c[0], a[1] + c[1]), (b[0] + d[0], b[1] + d[1])
    near, far = (a[0] - c[0], a[1] - c[1]), (b[0] - d[0], b[1] - d[1])
    real = even[0] + odd[0] + 2, near[0] + far[1], even[0] - odd[0], near[0] - far[1]
    imaginary = even[1] + odd[1] + 2, near[1] - far[0], even[1] - odd[1], near[1] + far[0]
    return np.concatenate(real), np.concatenate(imaginary)


def _fft(z: Complex) -> Complex:
    """Radix 4, by decimation in time, on [points, frames]. Each pass but the first halves."""
    z = z[0][None], z[1][None]  # [bins, interleaved transforms, frames]
    for span in (1, 4, 16, 64):
        a, b, c, d = zip(np.split(z[0], 4, axis=1), np.split(z[1], 4, axis=1), strict=True)
        if span > 1:
            turns = np.arange(span)[:, None, None] * (FRAME // (4 * span))
            a = a[0] >> 1, a[1] >> 1
            b, c, d = (_rotate(each, n * turns, 16) for n, each in enumerate((b, c, d), 1))
        z = _butterfly(a, b, c, d)
    return z[0][:, 0], z[1][:, 0]


def _real_powers(z: Complex) -> Ints:
    """Untangle the even samples' spectrum from the odd samples', and join them."""
    low = np.arange(1, POINTS // 2 + 1)
    high = POINTS - low
    even = (z[0][low] + z[0][high]) >> 1, (z[1][low] - z[1][high]) >> 1
    odd = (z[0][low] - z[0][high]) >> 1, (z[1][low] + z[1][high]) >> 1
    odd = _rotate(odd, low[:, None], 15)
    powers = np.zeros(z[0].shape, np.int64)
    powers[low] = (even[0] + odd[1]) ** 2 + (even[1] - odd[0]) ** 2
    powers[high] = (even[0] - odd[1]) ** 2 + (even[1] + odd[0]) ** 2
    return powers
