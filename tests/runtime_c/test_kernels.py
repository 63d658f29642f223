"""The front end's tuned loops, on emulated cores, at the extremes that speech never reaches."""

import numpy as np
import pytest

from voxchip.codegen import runtime
from voxchip.tools.cores import CORES, Chip, build_image

FRAME, ORDER = 180, 12  # Those of the example model.
LAGS = """
#include "vox_lags.h"

void lags(const int16_t *frame, int32_t *found)
{
    vox_windowed_frame windowed;
    for (int n = 0; n < VOX_FRAME; n++) {
#if VOX_DUAL
        windowed.energy = found[0];
        windowed.samples[n] = frame[n];
#else
        (n % 2 ? windowed.odd : windowed.even)[n / 2] = frame[n];
#endif
    }
    vox_find_lags(&windowed, found);
}
"""
PROGRAM = """
#include "vox_lpc.h"

void sums(const int16_t *frame, int64_t *found)
{
    int32_t plain;
    found[0] = (int64_t)vox_sum_squares(frame, &plain);
    found[1] = plain;
    found[2] = (int64_t)vox_sum_squared_steps(frame, (uint64_t)found[0]);
}

/* Each divisor, with sizes on and just under its multiples, and the greatest. */
int wrong_reflections(void)
{
    int wrong = 0;
    for (int32_t divisor = 1 << 15; divisor < 1 << 16; divisor++) {
        const int32_t error = divisor << 15 | 0x7FFF;
        const int32_t some = 1 + (int32_t)((uint32_t)divisor * 40503 % 32767);
        wrong += vox_reflection_q15(some * divisor, error, 0) != -some;
        wrong += vox_reflection_q15(1 - some * divisor, error, 0) != some - 1;
        wrong += vox_reflection_q15(error - 1, error, 0) != -32767;
        wrong += vox_reflection_q15(1 - error, error, 0) != 32767;
    }
    return wrong;
}

void predictors(const int16_t *reflections, int32_t *found)
{
    int32_t reflections_q15[VOX_ORDER];
    for (int n = 0; n < VOX_ORDER; n++)
        reflections_q15[n] = reflections[n];
    vox_reflections_to_lpc(reflections_q15, found);
}
"""


@pytest.fixture(scope="module", params=CORES)
def chip(request, tmp_path_factory):
    source = tmp_path_factory.mktemp("kernels") / "program.c"
    source.write_text(LAGS + PROGRAM, encoding="ascii")
    keep, flags = ["lags", "sums", "wrong_reflections", "predictors"], runtime.include_flags()
    return Chip(build_image(CORES[request.param], [source], source.parent, keep=keep, flags=flags))


def run(chip, function, frame, answer):
    """`answer` holds what the function is given, and is of the type of what it leaves."""
    samples, found = chip.allocate(2 * len(frame)), chip.allocate(256)
    chip.write(samples, frame.astype("<i2").tobytes())
    chip.write(found, answer.tobytes())
    chip.call(function, samples, found)
    return np.frombuffer(chip.read(found, answer.nbytes), answer.dtype).tolist()


def assert_exact_lags(chip, frame, order):
    lags = np.correlate(frame, frame, "full")[len(frame) - 1 :][: order + 1]
    assert lags[0] < 2**30
    assert run(chip, "lags", frame, np.array([lags[0]] + [-1] * order, "<i4")) == lags.tolist()


@pytest.mark.parametrize(
    "click", [(), (16384, 16384), (-16385, -16384), (18000, 18000, 18000), (30000, 9000)]
)
def test_the_lags_are_exact_where_neighbours_sum_past_16_bits(chip, click):
    for start in (0, 1, 90, 91, FRAME - len(click)):
        frame = np.random.default_rng(start).integers(-900, 900, FRAME)
        frame[start : start + len(click)] = click
        assert_exact_lags(chip, frame, ORDER)


@pytest.mark.parametrize(
    "pattern", [(-32768,), (32767,), (-32768, 32767), (32767, -32768), (3454, -3454), (3500, -3500)]
)
def test_the_sums_are_exact_at_full_scale_and_about_32_bits(chip, pattern):
    frame = np.resize(pattern, FRAME).astype(np.int64)
    sums = [frame @ frame, frame.sum(), np.diff(frame) @ np.diff(frame)]
    assert run(chip, "sums", frame, np.zeros(3, "<i8")) == sums


def test_division_by_reciprocal_is_exact(chip):
    assert chip.call("wrong_reflections") == 0


@pytest.mark.parametrize("size", [3000, 16000, 20000, 26000, 32767])
def test_the_predictors_saturate_only_where_they_must(chip, size):
    expected = np.zeros(0, np.int64)
    for _ in range(ORDER):
        stepped = expected + 2 * (expected[::-1] * size >> 16)
        expected = np.append(stepped.clip(-(2**27), 2**27 - 1), 32 * size)
    found = run(chip, "predictors", np.full(ORDER, size), np.zeros(ORDER, "<i4"))
    assert found == expected.tolist()


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize(("length", "order"), [(68, 5), (256, 11), (200, 12), (500, 19)])
def test_the_lags_of_frames_and_orders_that_no_preset_has(core, length, order, tmp_path):
    (source := tmp_path / "program.c").write_text(LAGS, encoding="ascii")
    flags = [*runtime.include_flags(), "-DVOX_MODEL", f"-DVOX_FRAME={length}"]
    flags += [f"-DVOX_ORDER={order}", f"-DVOX_PROSODY={length % 3 == 1:d}"]
    chip = Chip(build_image(CORES[core], [source], tmp_path, keep=["lags"], flags=flags))
    assert_exact_lags(chip, np.random.default_rng(0).integers(-2000, 2000, length), order)
