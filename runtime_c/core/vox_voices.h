/* Is it one voice? Blocks of speech are summarised, and one person's summaries lie close together. */
#ifndef VOX_VOICES_H
#define VOX_VOICES_H

#include "vox_statistics.h"

enum {
    VOX_SUMMARY_FRAMES = 32,
    VOX_KEPT_BLOCKS = 16, /* of the first, and as many of the latest */
    VOX_LEAST_BLOCKS = 8,
    VOX_LOW_SIXTEENTHS = 3, /* a spread leaves out so many of the lowest values, and of the highest */
    VOX_HIGH_SIXTEENTHS = 5
};

/* Where item n goes, if so many of the first are kept and as many of the latest. */
static inline uint32_t vox_kept_at(uint32_t n, uint32_t kept)
{
    return n < kept ? n : kept + n % kept;
}

/* A block holds each trait's sum, but the energy's is that of its peak. */
static inline void vox_add_to_block(int32_t *block, const int8_t *description)
{
    const int32_t energy = description[2 * VOX_ENERGY] + VOX_ENERGY_OFFSET;
    block[VOX_ENERGY] = vox_max(block[VOX_ENERGY], VOX_SUMMARY_FRAMES * energy);
    VOX_UNROLL(1)
    for (int n = VOX_ENERGY + 1; n < VOX_TRAITS; n++)
        block[n] += description[2 * n];
}

/* Empties the block that ends at so many frames of speech, and keeps its summary. */
VOX_COLD void vox_summarise(int32_t *block, uint32_t frames, int16_t *summaries)
{
    summaries += vox_kept_at(frames / VOX_SUMMARY_FRAMES - 1, VOX_KEPT_BLOCKS);
    for (int n = 0; n < VOX_SUMMARY; n++) {
        const int32_t value = vox_affine(vox_projection[n], block, VOX_TRAITS) >> 8;
        summaries[2 * VOX_KEPT_BLOCKS * n] = (int16_t)vox_saturate(value, 16);
    }
    vox_clear(block, VOX_TRAITS);
}

/* How many values are at most `bound`. */
VOX_COLD int vox_count_under(const int16_t *values, int count, int32_t bound)
{
    int under = 0;
    while (count--)
        under += values[count] <= bound;
    return under;
}

/* Whether, in any of the summaries, many values lie too far above many others. */
VOX_COLD int vox_has_two_voices(const int16_t *values, uint32_t frames)
{
    const int count = vox_min((int32_t)(frames / VOX_SUMMARY_FRAMES), 2 * VOX_KEPT_BLOCKS);
    if (count < VOX_LEAST_BLOCKS)
        return 0;
    for (int n = 0; n < VOX_SUMMARY; n++, values += 2 * VOX_KEPT_BLOCKS) {
        for (int low = 0; low < count; low++) {
            if (16 * vox_count_under(values, count, values[low]) > VOX_LOW_SIXTEENTHS * count &&
                16 * vox_count_under(values, count, values[low] + vox_most_spreads[n]) <
                    (16 - VOX_HIGH_SIXTEENTHS) * count)
                return 1;
        }
    }
    return 0;
}

#endif
