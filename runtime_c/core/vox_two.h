/* Loading, multiplying and storing two values at a time. */
#ifndef VOX_TWO_H
#define VOX_TWO_H

#include "vox_tuning.h"

#if VOX_DUAL || VOX_THUMB1
typedef int32_t __attribute__((may_alias)) vox_word;

/* Two neighbouring samples in one register, from an address that is a multiple of 4. */
VOX_INLINE int32_t vox_aligned_pair(const int16_t *samples)
{
    return *(const vox_word *)(const void *)samples;
}
#endif

typedef struct {
    int32_t first, second;
} vox_two;

/* The same in two registers. The Cortex-M0's signed loads take no constant offset, so it is quicker
 * to split a word. */
VOX_INLINE vox_two vox_load_two(const int16_t *samples)
{
#if VOX_THUMB1
    vox_two two = {0, vox_aligned_pair(samples)};
    __asm__("sxth %0, %1" : "=l"(two.first) : "l"(two.second)); /* gcc would load it again */
    two.second >>= 16;
#else
    const vox_two two = {samples[0], samples[1]};
    VOX_BOUND((uintptr_t)samples % 4 == 0);
#endif
    return two;
}

/* The bottom and the top half of a word. */
VOX_INLINE vox_two vox_halves(const int32_t *word)
{
#if VOX_TUNED && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    typedef int16_t __attribute__((may_alias)) half;
    const vox_two two = {((const half *)word)[0], ((const half *)word)[1]};
    return two;
#else
    const vox_two two = {((*word & 0xFFFF) ^ 0x8000) - 0x8000, *word >> 16};
    return two;
#endif
}

/* The next two words. Compilers seldom find the one instruction that does this. */
VOX_INLINE vox_two vox_next_two(const int32_t **words)
{
    vox_two two;
#if VOX_DUAL
    __asm__ volatile("ldrd %0, %1, [%2], #8"
                     : "=&r"(two.first), "=&r"(two.second), "+r"(*words) : : "memory");
#elif VOX_THUMB1
    register int32_t r3 __asm__("r3"), r4 __asm__("r4");
    __asm__ volatile("ldmia %2!, {r3, r4}" : "=&l"(r3), "=&l"(r4), "+l"(*words) : : "memory");
    two.first = r3;
    two.second = r4;
#else
    VOX_SETTLE(*words);
    two.first = (*words)[0];
    two.second = (*words)[1];
    *words += 2;
#endif
    return two;
}

VOX_INLINE void vox_put_two(int32_t **words, int32_t first, int32_t second)
{
#if VOX_DUAL
    __asm__ volatile("strd %1, %2, [%0], #8" : "+&r"(*words) : "r"(first), "r"(second) : "memory");
#else
    (*words)[0] = first;
    (*words)[1] = second;
    *words += 2;
#endif
}

/* The two words at an address. */
VOX_INLINE vox_two vox_peek_two(const int32_t *words)
{
    vox_two two;
#if VOX_DUAL
    __asm__ volatile("ldrd %0, %1, [%2]"
                     : "=&r"(two.first), "=r"(two.second) : "r"(words) : "memory");
#else
    two.first = words[0];
    two.second = words[1];
#endif
    return two;
}

VOX_INLINE void vox_add_to_two(int32_t **words, int32_t first, int32_t second)
{
    VOX_SETTLE(*words);
    const vox_two two = vox_peek_two(*words);
    vox_put_two(words, two.first + first, two.second + second);
}

/* Adds `factor` times each value from `x` to `last` to the totals, and returns their end. */
VOX_INLINE int32_t *vox_add_scaled(int32_t *totals, const int32_t *x, const int32_t *last,
                                   int32_t factor)
{
    while (x < last) {
        const vox_two two = vox_next_two(&x);
        vox_add_to_two(&totals, factor * two.first, factor * two.second);
    }
    if (x == last)
        *totals++ += factor * *x;
    return totals;
}

#if VOX_DUAL
/* Two neighbouring samples in one register, from any address. */
VOX_INLINE int32_t vox_pair(const int16_t *samples)
{
    int32_t pair;
    __builtin_memcpy(&pair, samples, sizeof pair);
    return pair;
}

/* The next four pairs, from an address that is a multiple of 4. One instruction loads them, and it
 * needs its registers in order. */
VOX_INLINE void vox_next_four_pairs(const int16_t **samples, int32_t *pairs)
{
    register int32_t r3 __asm__("r3"), r4 __asm__("r4"), r5 __asm__("r5"), r6 __asm__("r6");
    __asm__ volatile("ldmia %4!, {r3, r4, r5, r6}"
                     : "=&r"(r3), "=&r"(r4), "=&r"(r5), "=&r"(r6), "+r"(*samples) : : "memory");
    pairs[0] = r3;
    pairs[1] = r4;
    pairs[2] = r5;
    pairs[3] = r6;
}

VOX_INLINE int32_t vox_pack(int32_t first, int32_t second)
{
    __asm__("pkhbt %0, %1, %2, lsl #16" : "=r"(first) : "r"(first), "r"(second));
    return first;
}

/* The first sample of `pair`, and then the one before it, which is the second of `before`. */
VOX_INLINE int32_t vox_look_back(int32_t pair, int32_t before)
{
    __asm__("pkhbt %0, %1, %2" : "=r"(pair) : "r"(pair), "r"(before));
    return pair;
}

/* The top 32 bits of the product of `wide` and the second of a pair. */
VOX_INLINE int32_t vox_multiply_high_top(int32_t wide, int32_t pair)
{
    __asm__("smulwt %0, %1, %2" : "=r"(wide) : "r"(wide), "r"(pair));
    return wide;
}

VOX_INLINE int32_t vox_smlad(int32_t sum, int32_t pair, int32_t other)
{
    int32_t result;
    __asm__("smlad %0, %1, %2, %3" : "=r"(result) : "r"(pair), "r"(other), "r"(sum));
    return result;
}

/* The same with the halves of `other` exchanged. */
VOX_INLINE int32_t vox_smladx(int32_t sum, int32_t pair, int32_t other)
{
    int32_t result;
    __asm__("smladx %0, %1, %2, %3" : "=r"(result) : "r"(pair), "r"(other), "r"(sum));
    return result;
}

VOX_INLINE int64_t vox_smlald(int64_t sum, int32_t pair, int32_t other)
{
    __asm__("smlald %Q0, %R0, %1, %2" : "+r"(sum) : "r"(pair), "r"(other));
    return sum;
}
#endif

#endif
