/* What the checks know of an utterance: the means of each frame's traits, and some covariances.
 *
 * Three traits are the same for every front end, and its own follow. A frame's description holds
 * each trait's value and then half of its change since the frame before.
 */
#ifndef VOX_STATISTICS_H
#define VOX_STATISTICS_H

#include "vox_parts.h"
#include "vox_vad.h"

/* The log energy and its height over the noise floor, in steps of 0.75 dB; and a run's start. */
enum { VOX_ENERGY, VOX_SNR, VOX_ONSET, VOX_COMMON_TRAITS };

enum {
    VOX_ENERGY_OFFSET = 64,
    VOX_STATISTICS = VOX_TRAITS + VOX_PAIRS,
    VOX_MOST_DESCRIBED = 1 << 15, /* here the totals and their count halve, so totals stay in 2^29 */
    VOX_LONG_FRAMES = 256,
    VOX_BIAS = 1024 /* follows a row's inputs, so that its last weight is a bias */
};

/* Describes the frame of speech that the front end has just analysed, and adds it to the totals. */
VOX_NOINLINE void vox_describe(vox_state *state, int32_t log_energy_q8)
{
    int8_t traits[VOX_TRAITS], *const description = state->statistics.description;
    int32_t *const totals = state->statistics.totals;
    const int32_t continues = state->statistics.continues;
    traits[VOX_ENERGY] = (int8_t)((log_energy_q8 >> 6) - VOX_ENERGY_OFFSET);
    traits[VOX_SNR] = (int8_t)vox_min((log_energy_q8 - state->noise_floor_q8) >> 6, INT8_MAX);
    traits[VOX_ONSET] = (int8_t)(32 - 32 * continues);
    vox_front_end_traits(&state->front_end, traits + VOX_COMMON_TRAITS);

    VOX_UNROLL(1)
    for (int n = 0; n < VOX_TRAITS; n++) {
        description[2 * n + 1] = (int8_t)((traits[n] - description[2 * n]) >> 1 & -continues);
        description[2 * n] = traits[n];
        totals[n] += traits[n];
    }
    VOX_UNROLL(1)
    for (int n = 0; n < VOX_PAIRS; n++)
        totals[VOX_TRAITS + n] += description[vox_pairs[n][0]] * description[vox_pairs[n][1]];
    if (++state->statistics.count == VOX_MOST_DESCRIBED) {
        vox_halve(totals, VOX_STATISTICS);
        state->statistics.count = VOX_MOST_DESCRIBED / 2;
    }
}

/* Odd, straight within 2^11 of zero, and a logarithm beyond: within 640. */
static inline int32_t vox_soft_log_q5(int32_t value)
{
    const int32_t size_q5 = (vox_log2_q8((uint32_t)vox_abs(value) + (1 << 11)) - (11 << 8)) >> 3;
    return value < 0 ? -size_q5 : size_q5;
}

VOX_COLD int32_t vox_total_mean(const vox_state *state, int total, int bits)
{
    return vox_mean(state->statistics.totals[total], state->statistics.count, bits);
}

/* A column's mean. That of a change is taken to be zero. */
VOX_COLD int32_t vox_column_mean_q4(const vox_state *state, int column)
{
    return column & 1 ? 0 : vox_total_mean(state, column >> 1, 4);
}

/* Each trait's mean in Q2, and each pair's covariance. Loudness must not count, so the logarithm of
 * the length stands in for the mean energy. At least one frame must have been described. */
static inline void vox_statistics(const vox_state *state, int32_t *statistics)
{
    for (int n = 0; n < VOX_TRAITS; n++)
        statistics[n] = vox_total_mean(state, n, 4) >> 2;
    for (int n = 0; n < VOX_PAIRS; n++) {
        const int32_t means_q8 = vox_column_mean_q4(state, vox_pairs[n][0]) *
                                 vox_column_mean_q4(state, vox_pairs[n][1]);
        const int32_t product_q8 = vox_total_mean(state, VOX_TRAITS + n, 8);
        statistics[VOX_TRAITS + n] = vox_soft_log_q5(product_q8 - means_q8);
    }
    const int32_t length = vox_min(state->statistics.count, VOX_LONG_FRAMES);
    statistics[VOX_ENERGY] = vox_log2_q8((uint32_t)length) >> 3;
}

/* Within 2^28, for at most 128 inputs within 2^13. */
VOX_COLD int32_t vox_affine(const int8_t *row, const int32_t *inputs, int count)
{
    int32_t sum = VOX_BIAS * row[count];
    for (int n = 0; n < count; n++)
        sum += row[n] * inputs[n];
    return sum;
}

/* A classifier. Each of its units is one way of departing from the usual, and they add up. */
VOX_COLD int32_t vox_departure(const int8_t *rows, int units, const int32_t *statistics)
{
    int32_t departure = 0; /* below 2^28 */
    for (; units > 0; units--, rows += VOX_STATISTICS + 1)
        departure += vox_max(vox_affine(rows, statistics, VOX_STATISTICS), 0);
    return departure;
}

/* How far the utterance is from speech. */
VOX_COLD int32_t vox_departure_from_speech(const vox_state *state, int32_t *statistics)
{
    vox_statistics(state, statistics);
    return vox_departure(vox_speech_units, VOX_SPEECH_UNITS, statistics);
}

#endif
