/* The last layer, from an utterance's statistics to its embedding, with weights of 4 bits. */
#ifndef VOX_NEURAL_HEAD_H
#define VOX_NEURAL_HEAD_H

#include "vox_fixed.h"
#include "vox_model.h"

/* Brings a statistic to 0..255, with its centre at 128. */
VOX_NOINLINE uint8_t vox_standardise(int32_t statistic, const vox_standard *standard)
{
    const int32_t offset = vox_saturate(statistic, 16) - standard->centre;
    return (uint8_t)(vox_saturate((offset * standard->scale_q12) >> 12, 8) + 128);
}

/* Adds the products of eight inputs to each of `size` sums. A word holds a row's eight weights, and
 * (w0 + 2^16 w4) (x4 + 2^16 x0) has w0 x0 + w4 x4 in its top half. Neither half can carry. */
VOX_NOINLINE void vox_add_eight(const uint32_t *words, const uint8_t *x, int32_t *sums, int size)
{
    uint32_t mask = 0x000F000Fu;
    const int32_t *const end = sums + size;
    VOX_SETTLE(mask); /* in a register, it lets a Cortex-M4 shift the word for nothing */
#if VOX_DUAL
    const int32_t x0 = vox_pack(x[0], x[4]), x1 = vox_pack(x[1], x[5]);
    const int32_t x2 = vox_pack(x[2], x[6]), x3 = vox_pack(x[3], x[7]);
    VOX_UNROLL(4)
    do {
        const uint32_t word = *words++;
        int32_t sum = vox_smlad(*sums, (int32_t)(word & mask), x0);
        sum = vox_smlad(sum, (int32_t)(word >> 4 & mask), x1);
        sum = vox_smlad(sum, (int32_t)(word >> 8 & mask), x2);
        *sums++ = vox_smlad(sum, (int32_t)(word >> 12 & mask), x3);
    } while (sums != end);
#else
    const uint32_t x0 = (uint32_t)x[0] << 16 | x[4], x1 = (uint32_t)x[1] << 16 | x[5];
    const uint32_t x2 = (uint32_t)x[2] << 16 | x[6], x3 = (uint32_t)x[3] << 16 | x[7];
    do {
        const uint32_t word = *words++;
        const uint32_t halves = (word & mask) * x0 + (word >> 4 & mask) * x1 +
                                (word >> 8 & mask) * x2 + (word >> 12 & mask) * x3;
        *sums++ += (int32_t)(halves >> 16);
    } while (sums < end);
#endif
}

/* Brings values of 12 bits, times 2^shift, to about unit length in Q14. That is measured with each
 * weighted by its spread, so that products with other voices vary alike whoever it is (a Z-norm). */
VOX_NOINLINE void vox_normalise(const vox_head *head, int16_t *vector, int shift)
{
    uint32_t square = 0;
    for (int n = 0; n < head->size; n++) {
        const int32_t half = ((vector[n] >> shift) * head->spreads_q7[n]) >> 8;
        square += (uint32_t)(half * half); /* at most 2^30 */
    }
    const int32_t scale_q30 = vox_divide(1 << 29, vox_narrow_root(square) + 1);
    for (int n = 0; n < head->size; n++)
        vector[n] = vox_narrow(vox_shift_round((vector[n] >> shift) * scale_q30, 16));
}

/* `sums` is scratch memory of the embedding's size. */
static inline void vox_apply_head(const vox_head *head, const uint8_t *inputs, int32_t *sums,
                                  int16_t *embedding_q14)
{
    int32_t all = 0; /* a weight w stands for 2 w - 15, and every sum stays within 2^24 */
    vox_clear(sums, head->size);
    for (int n = 0; n < head->inputs; n += 8)
        vox_add_eight(head->words + n / 8 * head->size, inputs + n, sums, head->size);
    for (int n = 0; n < head->inputs; n++)
        all += inputs[n];
    for (int n = 0; n < head->size; n++) {
        const int32_t sum = 2 * sums[n] - 15 * all + head->biases[n];
        embedding_q14[n] = (int16_t)vox_saturate(vox_multiply_high(sum, head->gains_q16[n]), 12);
    }
    vox_normalise(head, embedding_q14, 0);
}

#endif
