/* The log-mel front end: each band less the mean of the bands, and then how that mean has changed
 * since the last frame of speech. Features are of 7 bits, in steps of 0.75 dB. */
#ifndef VOX_LOGMEL_H
#define VOX_LOGMEL_H

#include "vox_logmel_gate.h"
#include "vox_logmel_state.h"
#include "vox_spectrum.h"
#include "vox_vad.h"

#ifndef VOX_MODEL /* the example's */
typedef VOX_LOGMEL_STATE(VOX_BANDS + 1) vox_front_end_state;
#endif

enum { VOX_DELAY = 0 };

/* Leaves the power of band n, plus 1, in bin n + 1, and returns the greatest. Each bin is shared
 * between the band that rises over it and the one that falls. No corner n lies below bin n + 1. */
VOX_NOINLINE int32_t vox_sum_bands(int32_t *bins)
{
    const int32_t *bin = bins + VOX_FIRST_CORNER;
    const uint16_t *rises_q15 = vox_rises_q15;
    int32_t risen = -(1 << 30), greatest = 0; /* so the slope under the first band is never it */
    for (int32_t *band = bins; band != bins + VOX_BANDS + 1; band++) {
        int32_t whole = risen + 1 + *bin++; /* nothing rises at a corner */
        risen = 0;
        for (; *rises_q15; rises_q15++) {
            const int32_t power = *bin++;
            VOX_SETTLE(bin);
            whole += power;
            VOX_SETTLE(whole);
            risen = vox_add_high(risen, 2 * power, *rises_q15);
        }
        rises_q15++;
        *band = whole - risen;
        greatest = vox_max(greatest, *band);
    }
    return greatest;
}

VOX_NOINLINE void vox_logmel_features(vox_front_end_state *state, int32_t *bins, int shift)
{
    const int32_t least_q8 = vox_log2_q8((uint32_t)vox_sum_bands(bins)) - VOX_BAND_RANGE_Q8;
    uint32_t sum_q8 = 0;
    for (int32_t *band = bins + 1; band != bins + VOX_BANDS + 1; band++) {
        *band = vox_inline_log2_q8((uint32_t)*band) - least_q8;
        if (VOX_RARELY(*band < 0))
            *band = 0;
        sum_q8 += (uint32_t)*band;
    }
    const int32_t mean_q8 = (int32_t)(sum_q8 / VOX_BANDS);
    const int32_t level_q8 = least_q8 + mean_q8 + 512 * shift;
    int32_t offset_q8 = 32 - mean_q8; /* with half a step, to round */
    VOX_SETTLE(offset_q8);
    VOX_UNROLL(3)
    for (int n = 0; n < VOX_BANDS; n++)
        state->features[n] = (int8_t)vox_shift_saturate(bins[n + 1] + offset_q8, 6, 7);
    const int32_t change_q8 = state->level_q8 ? level_q8 - state->level_q8 : 0;
    state->features[VOX_BANDS] = (int8_t)vox_shift_saturate(change_q8 + 32, 6, 7);
    state->level_q8 = vox_narrow(level_q8);
}

VOX_NOINLINE void vox_front_end_analyse(vox_front_end_state *state, const int16_t *frame,
                                        const vox_loudness *loudness)
{
    int32_t bins[VOX_POINTS];
    vox_logmel_features(state, bins, vox_power_spectrum(frame, loudness->squares, bins));
    state->was_speech = 1;
}

static inline void vox_front_end_skip(vox_front_end_state *state)
{
    state->was_speech = 0;
}

static inline void vox_front_end_reset(vox_front_end_state *state)
{
    state->level_q8 = 0;
    state->was_speech = 0;
}

/* The step from each group of three bands to the next, and then the level and the ripple of the
 * lowest and the middle third. Harmonics make a ripple, and a high pitch makes it further up. */
static inline void vox_front_end_traits(const vox_front_end_state *state, int8_t *traits)
{
    const int8_t *band = state->features;
    int8_t *step = traits, *wide = traits + VOX_BANDS / 3 - 1;
    int32_t below = 0;
    VOX_UNROLL(1)
    for (int third = 0; third < 3; third++) {
        int32_t level = 0, ripple = 0;
        VOX_UNROLL(1)
        for (int n = 0; n < VOX_BANDS / 9; n++, band += 3) {
            const int32_t group = band[0] + band[1] + band[2];
            if (band > state->features)
                *step++ = (int8_t)((group - below) >> 2);
            below = group;
            level += group;
            ripple += vox_abs(group - 3 * band[1]);
        }
        if (third < 2) {
            *wide++ = (int8_t)(level >> 4);
            *wide++ = (int8_t)vox_min(ripple >> 3, INT8_MAX);
        }
    }
}

static inline int vox_front_end_features(vox_front_end_state *state, int8_t *features)
{
    if (!state->was_speech)
        return 0;
    VOX_UNROLL(8)
    for (int n = 0; n <= VOX_BANDS; n++)
        features[n] = state->features[n];
    return 1;
}

#endif
