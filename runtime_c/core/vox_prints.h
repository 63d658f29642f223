/* A voiceprint's bytes. They are little-endian, and may lie at any address.
 *
 *    0  "VOXP"
 *    4  the format's version, in 16 bits: 2 is plain, 3 is measured, and 4 is a pass phrase
 *    6  plain: the count of weights, in 16 bits
 *       measured: the enrollment's self-score in Q8 (for the neural engine, its motion over 16),
 *       and then log2 of its frames in Q4
 *       phrase: the takes' self-score in Q8, and then the steps of its template
 *    8  the fingerprint of the front end and background that made it
 *   12  CRC-32 of the above, so that damage is told from another model's print of another size
 *   16  the weights, in 16 bits each
 *       phrase: and then the template that vox_state.h describes, with zeros for unused rows
 *  end  CRC-32 of all from the weights on
 */
#ifndef VOX_PRINTS_H
#define VOX_PRINTS_H

#include "vox_fixed.h"
#include "vox_model.h"
#include "vox_state.h"

enum {
    VOX_PRINT_MAGIC = 0x50584F56,
    VOX_PRINT_PLAIN = 2 | VOX_WEIGHTS << 16,
    VOX_PRINT_VERSION = 4,
    VOX_PRINT_SELF_SCORE = 6,
    VOX_PRINT_MOST_MOTION = 144, /* a typical room's: a quieter one lowers no threshold */
    VOX_PRINT_LENGTH = 7,
    VOX_PRINT_HEADER = 12,
    VOX_PRINT_WEIGHTS = 16,
    VOX_PRINT_WORDS = VOX_PRINT_WEIGHTS + 2 * VOX_WEIGHTS,
#ifdef VOX_PHRASE
    VOX_PRINT_MEASURED = 4,
    VOX_PRINT_END = VOX_PRINT_WORDS + VOX_FIRST_ROW + VOX_PHRASE_STEPS * VOX_ROW_BYTES,
#else
    VOX_PRINT_MEASURED = 3,
    VOX_PRINT_END = VOX_PRINT_WORDS,
#endif
    VOX_PRINT_BODY = VOX_PRINT_END - VOX_PRINT_WEIGHTS,
    VOX_PRINT_BYTES = VOX_PRINT_END + 4
};

VOX_NOINLINE uint32_t vox_load(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

VOX_NOINLINE void vox_store(uint8_t *bytes, uint32_t value, int count)
{
    for (int n = 0; n < count; n++, value >>= 8)
        bytes[n] = (uint8_t)value;
}

/* That of zlib and Ethernet, a bit at a time to spare a table. */
VOX_NOINLINE uint32_t vox_crc32(const uint8_t *bytes, int count)
{
    uint32_t crc = UINT32_MAX;
    for (int n = 0; n < count; n++) {
        crc ^= bytes[n];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
    }
    return ~crc;
}

/* FNV-1a, which is ten times quicker than the CRC, and so can be checked at every verdict. */
VOX_NOINLINE uint32_t vox_hash_print(const uint8_t *print)
{
    uint32_t hash = 2166136261u;
    for (int n = 0; n < VOX_PRINT_BYTES; n++)
        hash = (hash ^ print[n]) * 16777619u;
    return hash;
}

/* `measures` is the self-score, and the length shifted by 8. A plain print has no use for it. */
VOX_NOINLINE void vox_write_print(uint8_t *print, const int16_t *weights_q14, uint32_t measures)
{
    vox_store(print, VOX_PRINT_MAGIC, 4);
    vox_store(print + 4,
              VOX_MEASURED_PRINTS ? VOX_PRINT_MEASURED | measures << 16 : (uint32_t)VOX_PRINT_PLAIN,
              4);
    vox_store(print + 8, VOX_FINGERPRINT, 4);
    vox_store(print + VOX_PRINT_HEADER, vox_crc32(print, VOX_PRINT_HEADER), 4);
    for (int n = 0; n < VOX_WEIGHTS; n++)
        vox_store(print + VOX_PRINT_WEIGHTS + 2 * n, (uint16_t)weights_q14[n], 2);
    vox_store(print + VOX_PRINT_END, vox_crc32(print + VOX_PRINT_WEIGHTS, VOX_PRINT_BODY), 4);
}

static inline vox_status vox_check_print(const uint8_t *print)
{
    if (vox_load(print) != VOX_PRINT_MAGIC ||
        vox_load(print + VOX_PRINT_HEADER) != vox_crc32(print, VOX_PRINT_HEADER))
        return VOX_DAMAGED;
    const uint32_t format = vox_load(print + 4);
    const int is_known = (VOX_PLAIN_PRINTS && format == VOX_PRINT_PLAIN) ||
                         (VOX_MEASURED_PRINTS && (format & 0xFFFF) == VOX_PRINT_MEASURED &&
                          print[VOX_PRINT_LENGTH]);
    if (!is_known || vox_load(print + 8) != VOX_FINGERPRINT)
        return VOX_INCOMPATIBLE;
    if (vox_load(print + VOX_PRINT_END) != vox_crc32(print + VOX_PRINT_WEIGHTS, VOX_PRINT_BODY))
        return VOX_DAMAGED;
    return VOX_OK;
}

static inline int32_t vox_weight_q14(const uint8_t *bytes)
{
    return ((bytes[0] | bytes[1] << 8) ^ 0x8000) - 0x8000;
}

/* A print's score against itself, up to 2. */
VOX_NOINLINE int32_t vox_energy_q16(const uint8_t *print)
{
    int32_t energy_q16 = 0; /* below 2^28 */
    for (int n = VOX_PRINT_WEIGHTS; n < VOX_PRINT_END; n += 2)
        energy_q16 += (vox_weight_q14(print + n) * vox_weight_q14(print + n)) >> 12;
    return vox_min(energy_q16, 2 << 16);
}

/* The product of an embedding and a print. It is within 2^23, whatever the print's bytes. */
VOX_NOINLINE int32_t vox_similarity_q16(const int16_t *embedding_q14, const uint8_t *print)
{
    const uint8_t *bytes = print + VOX_PRINT_WEIGHTS;
#if VOX_DUAL
    int64_t sum_q28 = 0;
    VOX_UNROLL(5)
    for (int n = 0; n < VOX_WEIGHTS / 2; n++) {
        int32_t weights_q14;
        __builtin_memcpy(&weights_q14, bytes + 4 * n, sizeof weights_q14);
        sum_q28 = vox_smlald(sum_q28, vox_pair(embedding_q14 + 2 * n), weights_q14);
    }
    if (VOX_WEIGHTS % 2)
        sum_q28 += embedding_q14[VOX_WEIGHTS - 1] * vox_weight_q14(bytes + 2 * (VOX_WEIGHTS - 1));
    return (int32_t)(sum_q28 >> 12);
#else
    int32_t low_q28 = 0, high_q20 = 0; /* of the weights' two bytes: each within 2^28 */
    for (int n = 0; n < VOX_WEIGHTS; n++, bytes += 2) {
        low_q28 += embedding_q14[n] * bytes[0];
        high_q20 += embedding_q14[n] * (int8_t)bytes[1];
    }
    return (high_q20 + (low_q28 >> 8)) >> 4;
#endif
}

#endif
