/* Pitch and voicing: the lag at which a 2 kHz copy of the frame best matches its own past. */
#ifndef VOX_PITCH_H
#define VOX_PITCH_H

#include "vox_correlate.h"
#include "vox_vad.h"

enum {
    VOX_LOW_LENGTH = 45, /* a frame's samples at 2 kHz */
    VOX_LOW_STEP = VOX_FRAME / VOX_LOW_LENGTH,
    VOX_LOW_PADDED = VOX_ROUND_UP(VOX_LOW_LENGTH, VOX_ROUNDING), /* with zeros */
    VOX_SHORTEST = 5, /* 400 Hz */
    VOX_LONGEST = 30, /* 67 Hz */
    VOX_LOW_PAST = VOX_LONGEST + 1,
    VOX_LOW_KEPT = VOX_LOW_PAST + 1, /* in whole words */
    VOX_PERIODS = VOX_LONGEST - VOX_SHORTEST + 3, /* and one beyond each end, to interpolate */
    VOX_MIDDLE_PERIOD_LOG2_Q8 = 2000 /* 142 Hz */
};

/* The sum of the next VOX_LOW_STEP samples: within 2^18. */
VOX_INLINE int32_t vox_next_sum(const int16_t **x)
{
    int32_t sum = 0;
#if VOX_DUAL
    if (VOX_LOW_STEP == 8) {
        int32_t pairs[4];
        vox_next_four_pairs(x, pairs);
        VOX_UNROLL(4)
        for (int n = 0; n < 4; n++)
            sum = vox_smlad(sum, pairs[n], 0x00010001);
        return sum;
    }
#endif
    VOX_UNROLL(4)
    for (int n = 0; n < VOX_LOW_STEP; n += 2, *x += 2) {
#if VOX_DUAL
        sum = vox_smlad(sum, vox_aligned_pair(*x), 0x00010001);
#else
        const vox_two two = vox_load_two(*x);
        sum += two.first;
        VOX_SETTLE(sum);
        sum += two.second;
        VOX_SETTLE(sum);
#endif
    }
    return sum;
}

/* Sums neighbouring samples down to 2 kHz. Returns their energy, which is scaled to about 2^26 at
 * most. */
VOX_NOINLINE int32_t vox_low_band(const int16_t *x, const vox_loudness *loudness, vox_operand *low)
{
    const int shift = (vox_wide_bit_length(loudness->energy * VOX_LOW_STEP) - 5) >> 1;
    const int32_t offset = (1 << (shift - 1)) - 1024 * VOX_LOW_STEP * loudness->mean;
    int32_t energy = 0;
    for (int n = 0; n < VOX_LOW_LENGTH; n++) {
        const int32_t sum = vox_next_sum(&x);
        const int32_t value = (1024 * sum + offset) >> shift;
        low[n] = vox_narrow(value);
        energy += value * value;
    }
    for (int n = VOX_LOW_LENGTH; n < VOX_LOW_PADDED; n++)
        low[n] = 0;
    return energy;
}

/* For each period, from the longest down: the energy of the frame and of its past together (below
 * 2^28), and their correlation. */
typedef struct {
    int32_t energies[VOX_LOW_PAST], products[VOX_ROUND_UP(VOX_PERIODS, VOX_LAGS_AT_ONCE)];
} vox_periods;

/* The energy of their difference: below 2^29. */
VOX_INLINE int32_t vox_mismatch(const vox_periods *periods, int n)
{
    return periods->energies[n] - 2 * periods->products[n];
}

VOX_NOINLINE void vox_measure_periods(const vox_operand *low, int32_t energy, vox_periods *periods)
{
    for (int n = 0; n < VOX_PERIODS; n += VOX_LAGS_AT_ONCE)
        vox_correlate(low, low - VOX_LOW_PAST + n, VOX_LOW_LENGTH, periods->products + n);

    /* A sample more of the past comes in with each period, and the latest one leaves. */
    energy *= 2;
    for (int n = VOX_LOW_PAST - 1; n >= 0; n--) {
        const int32_t comes = low[n - VOX_LOW_PAST], leaves = low[n - VOX_LOW_PAST + VOX_LOW_LENGTH];
        energy += comes * comes;
        VOX_SETTLE(energy);
        energy -= leaves * leaves;
        periods->energies[n] = energy;
    }
}

/* Twice the period matches nearly as well as the period, so longer ones pay a toll. */
static inline int vox_best_period(const vox_periods *periods)
{
    const int32_t toll = periods->energies[VOX_PERIODS - 1] >> 7;
    int32_t least = INT32_MAX;
    int best = 1;
    VOX_UNROLL(2)
    for (int n = VOX_PERIODS - 2; n > 0; n--, least -= toll) {
        if (VOX_RARELY(vox_mismatch(periods, n) < least)) {
            least = vox_mismatch(periods, n);
            best = n;
        }
    }
    return best;
}

/* Brings the frame down to 2 kHz after its past, and keeps its end as the next frame's past. */
static inline void vox_match_periods(const int16_t *x, const vox_loudness *loudness, int continues,
                                     int16_t *past, vox_periods *periods)
{
    struct {
        int32_t energy; /* and it aligns the samples */
        vox_operand samples[VOX_LOW_KEPT + VOX_LOW_PADDED];
    } band;
    vox_operand *const low = band.samples + VOX_LOW_KEPT;
    if (continues)
        vox_load_operands(band.samples, past, VOX_LOW_KEPT);
    else
        vox_clear_operands(band.samples, VOX_LOW_KEPT);
    band.energy = vox_low_band(x, loudness, low);
    vox_measure_periods(low, band.energy, periods);
    vox_store_operands(past, band.samples + VOX_LOW_LENGTH, VOX_LOW_KEPT);
}

/* Returns the voicing, from 0 for noise to 256. If the frame is voiced, it also sets the pitch, in
 * octaves above 142 Hz. `past` carries VOX_LOW_KEPT samples from one frame to the next, and counts
 * if that `continues` a run of speech. */
static inline int32_t vox_find_pitch(const int16_t *x, const vox_loudness *loudness, int continues,
                                     int16_t *past, int16_t *pitch_q8)
{
    vox_periods periods;
    vox_match_periods(x, loudness, continues, past, &periods);
    const int best = vox_best_period(&periods);
    const int32_t left = vox_mismatch(&periods, best + 1), middle = vox_mismatch(&periods, best);
    const int32_t right = vox_mismatch(&periods, best - 1), energy = periods.energies[best];
    const int32_t voicing_q8 = 256 - vox_min(vox_divide(middle, (energy >> 8) + 1), 256);
    if (voicing_q8 >= VOX_VOICED_Q8) {
        const int32_t curvature = vox_max(left + right - 2 * middle, 0);
        const int32_t between_q4 = vox_divide(left - right, (curvature >> 3) + 1);
        const int32_t period_q4 = 16 * (VOX_LOW_PAST - best) + vox_min(vox_max(between_q4, -8), 8);
        *pitch_q8 = vox_narrow(VOX_MIDDLE_PERIOD_LOG2_Q8 - vox_log2_q8((uint32_t)period_q4));
    }
    return voicing_q8;
}

#endif
