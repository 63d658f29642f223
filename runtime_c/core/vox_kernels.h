/* The loops that touch every sample. Each has a portable form, after any that is tuned.
 *
 * A frame lies at an address that is a multiple of 4.
 */
#ifndef VOX_KERNELS_H
#define VOX_KERNELS_H

#include "vox_fixed.h"
#include "vox_model.h"

/* The samples of a frame that a loop takes in one turn. */
#define VOX_TURN (VOX_FRAME % 12 == 0 ? 12 : VOX_FRAME % 16 == 0 ? 16 : 4)

/* Copies forward, so `to` may overlap `from` if it lies before it. */
VOX_NOINLINE void vox_copy(int16_t *to, const int16_t *from, size_t count)
{
    const int16_t *const end = from + count / 8 * 8;
#if VOX_DUAL || VOX_THUMB1
    if (((uintptr_t)to | (uintptr_t)from) % 4 == 0) {
        while (from != end)
            __asm__ volatile("ldmia %1!, {r3, r4, r5, r6}\n"
                             "stmia %0!, {r3, r4, r5, r6}"
                             : "+l"(to), "+l"(from) : : "r3", "r4", "r5", "r6", "memory");
    }
#endif
    for (; from != end; to += 8, from += 8) {
#if VOX_DUAL
        VOX_UNROLL(4)
        for (int n = 0; n < 8; n += 2) {
            const int32_t pair = vox_pair(from + n);
            __builtin_memcpy(to + n, &pair, sizeof pair);
        }
#else
        VOX_UNROLL(8)
        for (int n = 0; n < 8; n++) /* the Cortex-M0 is quicker to load a value without a sign */
            ((uint16_t *)to)[n] = ((const uint16_t *)from)[n];
#endif
    }
    for (size_t n = 0; n < count % 8; n++)
        to[n] = from[n];
}

/* vox_sum_squares returns the sum of the squares of a frame's samples, which is below 2^40, and
 * also gives their plain sum, within 2^24. vox_sum_neighbours returns the sum of the products of
 * neighbours, within 2^39. */

#if VOX_DUAL

VOX_NOINLINE uint64_t vox_sum_squares(const int16_t *x, int32_t *sum)
{
    int32_t plain = 0, pairs[4];
    int64_t squares = 0;
    VOX_UNROLL(2)
    for (int eights = VOX_FRAME / 8; eights; eights--) {
        vox_next_four_pairs(&x, pairs);
        VOX_UNROLL(4)
        for (int n = 0; n < 4; n++) {
            plain = vox_smlad(plain, pairs[n], 0x00010001);
            squares = vox_smlald(squares, pairs[n], pairs[n]);
        }
    }
    for (int n = 0; n < VOX_FRAME % 8; n += 2) {
        plain = vox_smlad(plain, vox_pair(x + n), 0x00010001);
        squares = vox_smlald(squares, vox_pair(x + n), vox_pair(x + n));
    }
    *sum = plain;
    return (uint64_t)squares;
}

/* The first of a pair, times the sample on each side of it. */
VOX_INLINE int64_t vox_add_sides(int64_t sum, int32_t before, int32_t pair)
{
    __asm__ volatile("smlalbt %Q0, %R0, %1, %2\n"
                     "smlalbt %Q0, %R0, %1, %1"
                     : "+&r"(sum) : "r"(pair), "r"(before));
    return sum;
}

VOX_NOINLINE int64_t vox_sum_neighbours(const int16_t *x)
{
    int32_t before = 0, pairs[4];
    int64_t sum = 0;
    VOX_UNROLL(2)
    for (int eights = VOX_FRAME / 8; eights; eights--) {
        vox_next_four_pairs(&x, pairs);
        VOX_UNROLL(4)
        for (int n = 0; n < 4; before = pairs[n++])
            sum = vox_add_sides(sum, before, pairs[n]);
        VOX_SETTLE(before);
    }
    for (int n = 0; n < VOX_FRAME % 8; before = vox_pair(x + n), n += 2)
        sum = vox_add_sides(sum, before, vox_pair(x + n));
    return sum;
}

#else

VOX_NOINLINE uint64_t vox_sum_squares(const int16_t *x, int32_t *sum)
{
    int32_t plain = 0;
    uint64_t squares = 0;
    for (int turns = VOX_FRAME / VOX_TURN; turns; turns--, x += VOX_TURN) {
        VOX_UNROLL(8)
        for (int n = 0; n < VOX_TURN; n += 2) {
            const vox_two two = vox_load_two(x + n);
            plain += two.first;
            VOX_SETTLE(plain);
            plain += two.second;
            VOX_SETTLE(plain);
            uint32_t first = (uint32_t)(two.first * two.first);
            VOX_SETTLE(first);
            squares = vox_add_wide(squares, first + (uint32_t)(two.second * two.second));
        }
    }
    *sum = plain;
    return squares;
}

/* One multiply serves both neighbours. Adding INT32_MAX lifts it into 0..2^32 - 1. */
VOX_NOINLINE int64_t vox_sum_neighbours(const int16_t *x)
{
    int32_t before = 0;
    uint64_t lifted = 0;
    for (int turns = VOX_FRAME / VOX_TURN; turns; turns--, x += VOX_TURN) {
        VOX_UNROLL(8)
        for (int n = 0; n < VOX_TURN; n += 2) {
            const vox_two two = vox_load_two(x + n);
            const uint32_t products = (uint32_t)two.first * (uint32_t)(before + two.second);
            lifted = vox_add_wide(lifted, products + INT32_MAX);
            before = two.second;
        }
    }
    return (int64_t)lifted - (int64_t)INT32_MAX * (VOX_FRAME / 2);
}

/* The same in 32 bits, for a frame whose squares sum to less than 2^31, as most do. */
VOX_NOINLINE int32_t vox_sum_quiet_neighbours(const int16_t *x)
{
    int32_t before = 0, sum = 0;
    for (int turns = VOX_FRAME / VOX_TURN; turns; turns--, x += VOX_TURN) {
        VOX_UNROLL(8)
        for (int n = 0; n < VOX_TURN; n += 2) {
            const vox_two two = vox_load_two(x + n);
            sum += (before + two.second) * two.first;
            VOX_SETTLE(sum);
            before = two.second;
        }
    }
    return sum;
}

#endif

/* The sum of the squares of the steps between neighbours, from that of the samples: below 2^42. */
static inline uint64_t vox_sum_squared_steps(const int16_t *x, uint64_t squares)
{
    const int32_t first = x[0], last = x[VOX_FRAME - 1];
#if VOX_DUAL
    const int64_t neighbours = vox_sum_neighbours(x);
#else
    const int64_t neighbours = squares >> 31 ? vox_sum_neighbours(x) : vox_sum_quiet_neighbours(x);
#endif
    const uint32_t ends = (uint32_t)(first * first) + (uint32_t)(last * last);
    return 2 * (squares - (uint64_t)neighbours) - ends;
}

#endif
