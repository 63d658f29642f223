/* A frame's autocorrelation, where most of its time goes.
 *
 * vox_find_lags takes a windowed frame whose energy is below 2^30, which it may overwrite, and finds
 * lags 0 to VOX_ORDER. It needs room for VOX_LAGS.
 */
#ifndef VOX_LAGS_H
#define VOX_LAGS_H

#include "vox_correlate.h"
#include "vox_kernels.h"

#if VOX_DUAL

enum {
    VOX_LAGS = 1 + VOX_ROUND_UP(VOX_ORDER, VOX_LAGS_AT_ONCE),
    VOX_ZEROS = VOX_ROUNDING + VOX_LAGS_AT_ONCE - 2
};

typedef struct {
    int32_t energy; /* which the window finds */
    int16_t samples[VOX_FRAME + VOX_ZEROS];
} vox_windowed_frame;

static inline void vox_find_lags(vox_windowed_frame *frame, int32_t *lags)
{
    const int16_t *const x = frame->samples;
    vox_clear_operands(frame->samples + VOX_FRAME, VOX_ZEROS);
    lags[0] = frame->energy;
    for (int lag = 1; lag <= VOX_ORDER; lag += VOX_LAGS_AT_ONCE)
        vox_correlate(x, x + lag, VOX_FRAME - lag, lags + lag);
}

#else

/* Without dual multiplies, Karatsuba's identity saves a quarter of the products. Part the frame into
 * its even samples e and its odd samples o, let s = e + o, and write R(x, y, m) for the sum of
 * x[n] y[n + m]. Then three correlations of half the length and half the lags give them all:
 *
 *   r[2m - 1] = R(e, o, m - 1) + R(o, e, m)
 *   r[2m]     = R(s, s, m) - R(e, o, m) - R(o, e, m)
 */
enum {
    VOX_HALF_FRAME = VOX_FRAME / 2,
    VOX_HALF_LAGS = VOX_ROUND_UP((VOX_ORDER + 1) / 2, VOX_LAGS_AT_ONCE),
    VOX_LAGS = 1 + 2 * VOX_HALF_LAGS,
    VOX_HALF_PADDED = VOX_ROUND_UP(VOX_HALF_FRAME, VOX_ROUNDING) + VOX_HALF_LAGS
};

typedef struct {
    int32_t even[VOX_HALF_PADDED], odd[VOX_HALF_PADDED];
} vox_windowed_frame;

/* R(x, y, m) for each m from 1. */
VOX_NOINLINE void vox_half_lags(const int32_t *x, const int32_t *y, int32_t *sums)
{
    for (int m = 1; m <= VOX_HALF_LAGS; m += VOX_LAGS_AT_ONCE)
        vox_correlate(x, y + m, VOX_HALF_FRAME, sums + m);
}

/* Turns e into s. Returns R(e, o, 0), and then R(s, s, 0). */
VOX_NOINLINE vox_two vox_add_halves(vox_windowed_frame *frame)
{
    vox_two sums = {0, 0};
    int32_t *even = frame->even, *odd = frame->odd;
    do {
        VOX_UNROLL(8)
        for (int n = 0; n < VOX_TURN / 2; n++) {
            const int32_t e = *even, o = *odd++, s = e + o;
            *even++ = s;
#if VOX_THUMB1
            VOX_SETTLE(even);
            VOX_SETTLE(odd);
#endif
            sums.first += e * o;
            VOX_SETTLE(sums.first);
            sums.second += s * s;
            VOX_SETTLE(sums.second);
        }
    } while (even != frame->even + VOX_HALF_FRAME);
    return sums;
}

static inline void vox_find_lags(vox_windowed_frame *frame, int32_t *lags)
{
    int32_t even_odd[1 + VOX_HALF_LAGS], odd_even[1 + VOX_HALF_LAGS], both[1 + VOX_HALF_LAGS];
    vox_clear_operands(frame->even + VOX_HALF_FRAME, VOX_HALF_PADDED - VOX_HALF_FRAME);
    vox_clear_operands(frame->odd + VOX_HALF_FRAME, VOX_HALF_PADDED - VOX_HALF_FRAME);
    vox_half_lags(frame->even, frame->odd, even_odd);
    vox_half_lags(frame->odd, frame->even, odd_even);
    const vox_two unlagged = vox_add_halves(frame);
    vox_half_lags(frame->even, frame->even, both);
    even_odd[0] = unlagged.first;
    lags[0] = unlagged.second - 2 * unlagged.first;
    for (int m = 1; m <= VOX_HALF_LAGS; m++) {
        lags[2 * m - 1] = even_odd[m - 1] + odd_even[m];
        lags[2 * m] = both[m] - even_odd[m] - odd_even[m];
    }
}

#endif

#endif
