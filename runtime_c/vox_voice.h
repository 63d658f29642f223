/* A voice as a vector, with the microphone, the room and the noise mostly taken out.
 *
 * The model supplies its blocks, centre_q14, emphasis_q8 and directions_q7. VOX_TOTALS < 2^10.
 */
#ifndef VOX_VOICE_H
#define VOX_VOICE_H

#include "vox_moments.h"

static inline void vox_tally_blocks(int32_t *totals, const int8_t *features)
{
    for (const vox_block *block = blocks; block < blocks + VOX_BLOCKS; block++) {
        vox_add_products(totals, block, features);
        totals += vox_triangle(block->side);
    }
}

/* How each block's shape differs from an average voice's. Every element stays within 2^13. */
static inline void vox_contrast(int16_t *voice, const int32_t *totals)
{
    int32_t shape_q16[VOX_WIDEST_SIDE * (VOX_WIDEST_SIDE + 1) / 2];
    int n = 0;
    for (const vox_block *block = blocks; block < blocks + VOX_BLOCKS; block++) {
        vox_shape(shape_q16, block, totals + n);
        for (int element = 0; element < vox_triangle(block->side); element++, n++) {
            const int32_t offset_q14 = vox_saturate(shape_q16[element] >> 2, 16) - centre_q14[n];
            voice[n] = vox_narrow(vox_saturate((offset_q14 * emphasis_q8[n]) >> 8, 14));
        }
    }
}

/* Shrinks a voice along a direction in which channels move it. */
static inline void vox_shrink(int16_t *voice, const int8_t *direction_q7)
{
    int32_t along_q7 = 0; /* within 2^30 */
    for (int n = 0; n < VOX_TOTALS; n++)
        along_q7 += voice[n] * direction_q7[n];
    const int32_t along = vox_shift_round(along_q7, 7);
    for (int n = 0; n < VOX_TOTALS; n++) {
        const int32_t shrunk = voice[n] - vox_shift_round(along * direction_q7[n], 7);
        voice[n] = vox_narrow(vox_saturate(shrunk, 14));
    }
}

/* The squared length: below 2^36. */
VOX_APART int64_t vox_square(const int16_t *voice)
{
    int64_t square = 0;
    for (int n = 0; n < VOX_TOTALS; n++)
        /* NOLINTNEXTLINE(clang-analyzer-core.*): the blocks have filled the whole voice */
        square += voice[n] * voice[n];
    return square;
}

/* The root of a value below 2^36, rounded down. */
static inline int32_t vox_root(int64_t square)
{
    int32_t root = 0;
    for (int32_t bit = 1 << 17; bit; bit >>= 1) {
        if ((int64_t)(root + bit) * (root + bit) <= square)
            root += bit;
    }
    return root;
}

/* More speech makes a purer voice, which strangers too match better. A length of 8 / (5 + log2 of
 * the frames) keeps their scores level, so that one threshold serves any amount of speech. */
static inline void vox_normalise(int16_t *voice, int64_t square, int32_t frames)
{
    const int32_t octaves_q8 = vox_log2_q8((uint32_t)vox_min(vox_max(frames, 8), 2048));
    const int32_t length_q30 = (1 << 30) / (5 * 256 + octaves_q8) * (8 * 256); /* at most 2^30 */
    const int32_t scale_q30 = length_q30 / (vox_root(square) + 1);
    for (int n = 0; n < VOX_TOTALS; n++) /* no element's square exceeds twice `square` */
        voice[n] = vox_narrow(vox_shift_round(voice[n] * scale_q30, 16));
}

/* Its length is taken both before and after shrinking, so a voice ends short if a channel explains
 * much of it. Two people at one unusual microphone are then less alike. */
VOX_APART void vox_voice(int16_t *voice_q14, const vox_state *state)
{
    vox_contrast(voice_q14, state->totals);
    const int64_t unshrunk = vox_square(voice_q14);
    for (int n = 0; n < VOX_DIRECTIONS; n++)
        vox_shrink(voice_q14, directions_q7[n]);
    vox_normalise(voice_q14, (unshrunk + vox_square(voice_q14)) >> 1, state->count);
}

#endif
