/* The power spectrum of 512 samples, by an FFT in 16 bits.
 *
 * The frame is scaled until its energy is just under 2^30, and every pass keeps that energy. So no
 * value can overflow, and the rounding noise in a bin stays about 76 dB under the frame. Even
 * samples are the real parts of the FFT's input, and odd samples the imaginary.
 */
#ifndef VOX_SPECTRUM_H
#define VOX_SPECTRUM_H

#include "vox_complex.h"
#include "vox_kernels.h"

enum { VOX_POINTS = 256, VOX_QUARTER = VOX_POINTS / 4 };

/* Half the bits in the energy of the samples' first difference: 1 to 21. `squares` is the sum of
 * their own squares. */
VOX_NOINLINE int vox_spectrum_shift(const int16_t *x, uint64_t squares)
{
    return (vox_wide_bit_length(vox_sum_squared_steps(x, squares) | 1) + 1) >> 1;
}

/* The two samples at x, each less the one before it, under the window. */
VOX_INLINE vox_complex vox_windowed(const int16_t *x, const int16_t *before,
                                    const uint16_t *window_q14, int shift)
{
#if VOX_DUAL
    /* Each difference comes times 2^15, so that its product loses only one bit of the shift. */
    const int32_t scale = vox_pack(INT16_MIN, INT16_MIN);
    const int32_t re = vox_real_product(vox_pair(before), scale);
    const int32_t im = vox_real_product(vox_pair(x), scale);
    const int32_t weights_q14 = vox_pair((const int16_t *)window_q14);
    return vox_complex_of(vox_multiply_high(re, weights_q14) >> (shift - 1),
                          vox_multiply_high_top(im, weights_q14) >> (shift - 1));
#else
    const vox_two two = vox_load_two(x);
    int32_t im = two.second - two.first, re = two.first - *before;
    VOX_FENCE(im);
    VOX_FENCE(re);
    re = (re * window_q14[0]) >> shift;
    VOX_FENCE(re);
    im = (im * window_q14[1]) >> shift;
    VOX_FENCE(im);
    return vox_complex_of(re, im);
#endif
}

/* The same for those that come so many quarters of a frame later: 1 to 3. */
VOX_INLINE vox_complex vox_windowed_later(const int16_t *x, const uint16_t *row, int quarters,
                                          int shift)
{
    x += 2 * VOX_QUARTER * quarters - 2;
    VOX_FENCE(x);
    return vox_windowed(x + 2, x + 1, row + 2 * quarters, shift);
}

/* Windows the frame and makes the first pass, which leaves its results in digit-reversed order. */
VOX_NOINLINE void vox_first_pass(const int16_t *x, int shift, int32_t *bins)
{
    const int16_t *before = x; /* the window starts at 0, so any sample will do */
    const uint16_t(*row)[9] = vox_first_pass_rows;
    do {
        const vox_complex b = vox_windowed_later(x, *row, 1, shift);
        const vox_complex d = vox_windowed_later(x, *row, 3, shift);
        const vox_odd_points odd = vox_begin_butterfly(b, d);
        const int32_t a = vox_as_bin(vox_windowed(x, before, *row, shift));
        const int32_t c = vox_as_bin(vox_windowed_later(x, *row, 2, shift));
        vox_end_butterfly(bins + (*row)[8], 1, a, c, odd);
        before = x + 1;
        x += 2;
    } while (++row != vox_first_pass_rows + VOX_QUARTER);
}

/* Joins transforms of `span` points, four at a time, and halves them. */
VOX_INLINE void vox_pass(int32_t *bins, int span)
{
    const int16_t(*turns_q15)[6] = vox_pass_turns_q15;
    for (; turns_q15 != vox_pass_turns_q15 + VOX_QUARTER; turns_q15 += VOX_QUARTER / span, bins++) {
        const vox_complex once = vox_of_parts(*turns_q15), twice = vox_of_parts(*turns_q15 + 2);
        const vox_complex thrice = vox_of_parts(*turns_q15 + 4);
        for (int first = 0; first < VOX_POINTS; first += 4 * span) {
            int32_t *const z = bins + first;
            const vox_complex b = vox_turn_and_halve(vox_of_bin(z[span]), once);
            const vox_complex d = vox_turn_and_halve(vox_of_bin(z[3 * span]), thrice);
            const vox_odd_points odd = vox_begin_butterfly(b, d);
            const int32_t c = vox_as_bin(vox_turn_and_halve(vox_of_bin(z[2 * span]), twice));
            vox_end_butterfly(z, span, vox_halved(z[0]), c, odd);
        }
    }
}

/* Radix 4, by decimation in time. Each pass has its own code, so that its offsets are constants. */
VOX_NOINLINE void vox_later_passes(int32_t *bins)
{
    vox_pass(bins, 4);
    vox_pass(bins, 16);
    vox_pass(bins, 64);
}

/* Untangles the even samples' spectrum from the odd samples', and joins them. */
VOX_NOINLINE void vox_real_powers(int32_t *bins)
{
    const uint16_t *turns_q15 = vox_real_turns_q15;
    VOX_SETTLE(turns_q15);
    int32_t *low = bins, *high = bins + VOX_POINTS;
    do {
        VOX_UNROLL(2)
        for (int n = 1; n <= 2; n++, turns_q15 += 2) {
            const vox_complex a = vox_of_bin(low[n]), b = vox_of_bin(*--high);
            const vox_complex sum = vox_half_plus(a, b), difference = vox_half_minus(a, b);
            const vox_complex even = vox_real_and_imaginary(sum, difference);
            const vox_complex unturned = vox_real_and_imaginary(difference, sum);
            const vox_complex odd = vox_turn_back(unturned, turns_q15);
            low[n] = vox_power(vox_minus_i(even, odd));
            *high = vox_power(vox_plus_i(even, odd));
        }
    } while ((low += 2) != high);
}

/* Leaves the powers, whose sum is below 2^30, in bins 1 to 255. Each unit of the shift that it
 * returns has divided them by four. The first difference stands for pre-emphasis. */
static inline int vox_power_spectrum(const int16_t *frame, uint64_t squares, int32_t *bins)
{
    const int shift = vox_spectrum_shift(frame, squares);
    vox_first_pass(frame, shift, bins);
    vox_later_passes(bins);
    vox_real_powers(bins);
    return shift;
}

#endif
