/* A fully connected layer, with weights and activations of 7 bits. */
#ifndef VOX_NEURAL_LAYER_H
#define VOX_NEURAL_LAYER_H

#include "vox_model.h"
#include "vox_neural_dot.h"

/* What stands for zero in a weight, and in an activation that has a sign. */
enum { VOX_NEURAL_ZERO = 64 };

/* Clamps to 0..127. */
VOX_INLINE uint8_t vox_activation(int32_t value)
{
#if VOX_DUAL
    __asm__("usat %0, #7, %1" : "=r"(value) : "r"(value) : "cc");
    return (uint8_t)value;
#else
    return (uint8_t)(VOX_RARELY(value >> 7) ? 127 & ~(value >> 31) : value);
#endif
}

/* Adds to four outputs what their rows' sums give, if that is above 0, up to 127. The loader has
 * checked from the weights that no row's product and offset can pass 2^31. */
VOX_INLINE void vox_add_rows(const int32_t *sums, const vox_row_scale *scales, uint8_t *outputs)
{
#if VOX_DUAL
    uint32_t added = 0, word;
    VOX_UNROLL(4)
    for (int row = 0; row < 4; row++) {
        int32_t scale, value; /* the gain is the scale's bottom half, and the offset its top */
        __builtin_memcpy(&scale, scales + row, sizeof scale);
        __asm__("smulwb %0, %1, %2\n"
                "smlatb %0, %2, %3, %0\n"
                "usat   %0, #7, %0, asr #8"
                : "=&r"(value) : "r"(sums[row]), "r"(scale), "r"(16) : "cc");
        added |= (uint32_t)value << 8 * row;
        VOX_SETTLE(added);
    }
    __builtin_memcpy(&word, outputs, sizeof word);
    __asm__("qadd8 %0, %0, %1" : "+r"(word) : "r"(added));
    __builtin_memcpy(outputs, &word, sizeof word);
#else
    VOX_UNROLL(4)
    for (int row = 0; row < 4; row++) {
        const int32_t value_q16 = sums[row] * scales[row].gain_q16 + scales[row].offset_q4 * 4096;
        if (value_q16 > 0)
            outputs[row] = vox_activation(outputs[row] + (value_q16 >> 16));
    }
#endif
}

/* Adds each row's output to `outputs`. `sum` is that of the prepared activations. */
VOX_NOINLINE void vox_add_layer(const vox_layer *layer, const uint32_t *prepared, int32_t sum,
                                uint8_t *outputs)
{
    const uint32_t *words = layer->words, *const end = prepared + (layer->inputs >> 1);
    const vox_row_scale *scales = layer->scales;
    const uint8_t *const last = outputs + layer->rows;
    do {
        int32_t sums[4];
        words = vox_dot_rows(words, prepared, end, -VOX_NEURAL_ZERO * sum, sums);
        vox_add_rows(sums, scales, outputs);
        scales += 4;
    } while ((outputs += 4) < last);
}

#endif
