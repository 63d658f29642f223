/* Weighted sums over an utterance's steps, and the statistics that they give.
 *
 * The totals are the weights, then the pooled channels and their squares, then the paired channels
 * and the lower triangle of their products. A step adds less than 2^18 to each.
 */
#ifndef VOX_NEURAL_POOLING_H
#define VOX_NEURAL_POOLING_H

#include "vox_neural_layer.h"

enum { VOX_VARIANCE_FLOOR_Q16 = 1 << 14 };

/* After the paired channels comes one that gives the step its weight, of 1 to 16. */
VOX_NOINLINE void vox_pool(int32_t *totals, const uint8_t *pooled, const uint8_t *paired)
{
    const int32_t weight = (paired[VOX_PAIRED] >> 3) + 1;
    int32_t *const sums = totals + 1, *const squares = sums + VOX_POOLED;
    int32_t *pair = squares + VOX_POOLED, *products = pair + VOX_PAIRED, centred[VOX_PAIRED];
    totals[0] += weight;
    VOX_UNROLL(4)
    for (int n = 0; n < VOX_POOLED; n++) {
        const int32_t value = pooled[n];
        if (value) {
            sums[n] += weight * value;
            squares[n] += weight * value * value;
        }
    }
    for (int32_t *row = centred; row != centred + VOX_PAIRED; row++) {
        *row = *paired++ - VOX_NEURAL_ZERO;
        *pair++ += weight * *row;
        products = vox_add_scaled(products, centred, row, weight * *row);
    }
}

/* One division serves every total. */
typedef struct {
    int32_t lift, reciprocal; /* their product is 2^31 over the total weight */
} vox_divisor;

static inline vox_divisor vox_divisor_of(const int32_t *totals)
{
    const uint32_t weight = (uint32_t)vox_max(totals[0], 1); /* at most 2^16 */
    const int bits = vox_bit_length(weight);
    vox_divisor divisor;
    divisor.lift = 1 << (17 - bits);
    divisor.reciprocal = (int32_t)(((1u << (bits + 14)) - 1) / weight);
    return divisor;
}

VOX_NOINLINE int32_t vox_average_q15(const vox_divisor *divisor, int32_t total)
{
    return vox_multiply_high(total * divisor->lift, divisor->reciprocal);
}

static inline int32_t vox_average_q8(const vox_divisor *divisor, int32_t total)
{
    return vox_shift_round(vox_average_q15(divisor, total), 7);
}

/* From the totals of a product and of its two factors. It is within 2^29. */
VOX_NOINLINE int32_t vox_covariance_q16(const vox_divisor *divisor, int32_t product, int32_t first,
                                        int32_t second)
{
    return 2 * vox_average_q15(divisor, product) -
           vox_average_q8(divisor, first) * vox_average_q8(divisor, second);
}

static inline int32_t vox_deviation_q8(const vox_divisor *divisor, int32_t square, int32_t sum)
{
    const int32_t variance_q16 = vox_max(vox_covariance_q16(divisor, square, sum, sum), 0);
    return vox_narrow_root((uint32_t)(variance_q16 + VOX_VARIANCE_FLOOR_Q16));
}

#endif
