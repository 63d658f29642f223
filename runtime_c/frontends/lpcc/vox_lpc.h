/* Linear prediction and its cepstrum, in 32 bits and with one division an order. */
#ifndef VOX_LPC_H
#define VOX_LPC_H

#include "vox_window.h"

/* No lag exceeds lag 0, which is below 2^30. White noise keeps a tone's predictors small. */
VOX_NOINLINE void vox_autocorrelate(const int16_t *x, const vox_loudness *loudness, int32_t *lags)
{
    vox_windowed_frame frame;
    const int shift = vox_window_shift(x, loudness);
    vox_window(x, loudness->mean, shift, &frame);
    vox_find_lags(&frame, lags);

    lags[0] += (lags[0] >> VOX_WHITE_NOISE_SHIFT) + 1;
#if VOX_HISS_SHIFT
    /* Pre-emphasised noise. It is below 2^24, and the shift leaves room for it. */
    const int32_t hiss = (int32_t)(loudness->energy << (28 - VOX_HISS_SHIFT) >> (2 * shift));
    lags[0] += 2 * hiss;
    lags[1] -= hiss;
#endif
}

#if VOX_THUMB1
/* size / divisor, for a size below 2^31 and a divisor of exactly 16 bits. */
static inline uint32_t vox_divide_by_16_bits(uint32_t size, uint32_t divisor)
{
    /* A tangent and two of Newton's steps stay under the reciprocal, so no guess is too high. */
    uint32_t inverse_q31 = (3 * 32768 - divisor) * 7 >> 3, quotient = 0;
    VOX_UNROLL(2)
    for (int step = 0; step < 2; step++)
        inverse_q31 += ((0x80000000u - divisor * inverse_q31) >> 15) * inverse_q31 >> 16;
    VOX_UNROLL(2)
    for (int step = 0; step < 2; step++)
        quotient += ((size - quotient * divisor) >> 15) * inverse_q31 >> 16;
    for (size -= quotient * divisor; size >= divisor; size -= divisor)
        quotient++;
    return quotient;
}
#endif

/* -forward / error in Q15, for |forward| < error. The shift leaves the error with 31 bits. */
VOX_CROWDED int32_t vox_reflection_q15(int32_t forward, int32_t error, int shift)
{
    const int32_t divisor = error << shift >> 15;
#if VOX_THUMB1
    const uint32_t size =
        vox_divide_by_16_bits((uint32_t)vox_abs(forward) << shift, (uint32_t)divisor);
    const int32_t size_q15 = VOX_RARELY(size >> 15 != 0) ? INT16_MAX : (int32_t)size;
    return forward < 0 ? size_q15 : -size_q15;
#else
    return vox_saturate(-vox_saturate(forward * (1 << shift) / divisor, 16), 16);
#endif
}

/* One stage of the lattice filter. Returns what it holds back. */
VOX_INLINE int32_t vox_stage(int32_t *forward, int32_t backward, int32_t reflection_q15)
{
    int32_t held = backward + 2 * vox_multiply_high(*forward, reflection_q15);
    VOX_SETTLE(held);
    *forward += 2 * vox_multiply_high(backward, reflection_q15);
    VOX_SETTLE(*forward);
    return held;
}

/* Passes a lag through a stage for each value from `backward` to `end`. What a stage leaves there is
 * for the stage after it, at the next lag. Dual multiplies take two stages at a time, and so perhaps
 * one more, whose reflection must be zero. */
VOX_CROWDED int32_t vox_lattice(int32_t forward, int32_t *backward, const int32_t *end,
                                const int32_t *reflections_q15)
{
    while (backward < end) {
#if VOX_DUAL
        const vox_two two_q15 = vox_next_two(&reflections_q15), was = vox_peek_two(backward);
        const int32_t first = vox_stage(&forward, was.first, two_q15.first);
        vox_put_two(&backward, first, vox_stage(&forward, was.second, two_q15.second));
#else
        const int32_t reflection_q15 = *reflections_q15++;
        VOX_SETTLE(reflections_q15);
        const int32_t held = vox_stage(&forward, *backward, reflection_q15);
        VOX_SETTLE(backward);
        *backward++ = held;
#endif
    }
    return forward;
}

/* The shift that leaves the error with 31 bits. It never falls, as the error never rises. */
VOX_INLINE int vox_error_shift(int32_t error, int before)
{
#if VOX_TUNED && defined(__ARM_FEATURE_CLZ)
    before = __builtin_clz((uint32_t)error) - 1;
#else
    while (error << before < 1 << 30)
        before++;
#endif
    return before;
}

/* Schur's recursion, as a lattice that gains a stage with each lag. The lags are scaled to bring
 * lag 0 into 2^29..2^30. Its terms stay near or below that, which leaves a bit of headroom. From the
 * stage at which rounding makes a frame unstable, the reflections are zero. Returns the energy that
 * prediction leaves. */
static inline int32_t vox_schur(const int32_t *lags, int32_t scale, int32_t *reflections_q15)
{
    int32_t held[VOX_ORDER + 1], *const end = held + VOX_ORDER, error = lags[0] * scale;
    int shift = 0;
    *end = 0;
    VOX_UNROLL(20)
    for (int n = 0; n < VOX_ORDER; n++)
        reflections_q15[n] = 0;
    for (int order = 0; order < VOX_ORDER; order++) {
        VOX_SETTLE(order);
        int32_t *const backward = end - order;
        backward[-1] = lags[order + 1] * scale;
        const int32_t forward = vox_lattice(backward[-1], backward, end, reflections_q15);
        if (VOX_RARELY(vox_abs(forward) >= error))
            break;
        shift = vox_error_shift(error, shift);
        reflections_q15[order] = vox_reflection_q15(forward, error, shift);
        error += 2 * vox_multiply_high(forward, reflections_q15[order]);
    }
    return error;
}

/* Adds to each predictor before `past` its mirror image, times the reflection, and appends that. */
VOX_INLINE void vox_step_up(int32_t *low, int32_t *past, int32_t reflection_q15, int may_saturate)
{
    *past = 32 * reflection_q15;
    for (; low < past; low++) {
        const int32_t low_q20 = *low, high_q20 = *--past;
        const int32_t first_q20 = low_q20 + 2 * vox_multiply_high(high_q20, reflection_q15);
        *low = may_saturate ? vox_saturate(first_q20, 28) : first_q20;
        const int32_t second_q20 = high_q20 + 2 * vox_multiply_high(low_q20, reflection_q15);
        *past = may_saturate ? vox_saturate(second_q20, 28) : second_q20;
    }
}

/* Steps up to a1..ap of 1 + a1/z + ..., each held within 128. The sum of their magnitudes is at most
 * the product of each 1 + |reflection|, so most frames need no look at that limit. */
VOX_NOINLINE void vox_reflections_to_lpc(const int32_t *reflections_q15, int32_t *predictors_q20)
{
    int32_t bound_q8 = 256;
    int step = 0;
    for (; !VOX_DUAL && step < VOX_ORDER; step++) {
        const int32_t reflection_q15 = reflections_q15[step];
        bound_q8 += (bound_q8 * vox_abs(reflection_q15) >> 15) + 1;
        if (bound_q8 >> 15)
            break;
        vox_step_up(predictors_q20, predictors_q20 + step, reflection_q15, 0);
    }
    for (; step < VOX_ORDER; step++)
        vox_step_up(predictors_q20, predictors_q20 + step, reflections_q15[step], 1);
}

/* The cepstrum weighted by its index, n * c[n], as far as the model reads it. This form needs no
 * division, and gives every coefficient about the same spread. */
VOX_NOINLINE void vox_cepstrum(const int32_t *predictors_q20, int16_t *cepstra_q10)
{
    int32_t latest_q10[VOX_CEPSTRA + 1]; /* the cepstra backward, and a zero to fill a pair */
    int32_t *end = latest_q10 + VOX_CEPSTRA, *newest = end;
    *end = 0;
    VOX_SETTLE(end);
    for (int n = 0; n < VOX_CEPSTRA; n++) {
        int32_t sum_q14 = (n + 1) * (predictors_q20[n] >> 6); /* 20 terms, each within 2^26 */
        for (const int32_t *a = predictors_q20, *c = newest; c < end;) {
#if VOX_THUMB1
            sum_q14 = vox_add_high(sum_q14, *a++, *c++);
            VOX_SETTLE(a);
            VOX_SETTLE(c);
#else
            const vox_two a_q20 = vox_next_two(&a), c_q10 = vox_next_two(&c);
            sum_q14 = vox_add_high(sum_q14, a_q20.first, c_q10.first);
            sum_q14 = vox_add_high(sum_q14, a_q20.second, c_q10.second);
#endif
        }
        *--newest = vox_shift_saturate(8 - sum_q14, 4, 16);
        cepstra_q10[n] = (int16_t)*newest;
    }
}

/* From the lags, which become the predictors. Returns log2 of the prediction gain in Q8, if the
 * model has prosody. */
VOX_NOINLINE int32_t vox_predict(int32_t *terms)
{
    int32_t reflections_q15[VOX_ORDER];
    const int32_t scale = 1 << (30 - vox_bit_length((uint32_t)terms[0])), power = terms[0] * scale;
    const int32_t residual = vox_max(vox_schur(terms, scale, reflections_q15), 1);
    vox_reflections_to_lpc(reflections_q15, terms);
    return VOX_PROSODY ? vox_log2_q8((uint32_t)power) - vox_log2_q8((uint32_t)residual) : 0;
}

/* A frame's cepstra. Returns what vox_predict does. */
static inline int32_t vox_lpc_cepstra(const int16_t *x, const vox_loudness *loudness,
                                      int16_t *cepstra_q10)
{
    int32_t terms[VOX_LAGS]; /* the lags, and later the predictors */
    vox_autocorrelate(x, loudness, terms);
    const int32_t gain_q8 = vox_predict(terms);
    vox_cepstrum(terms, cepstra_q10);
    return gain_q8;
}

#endif
