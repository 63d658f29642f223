/* Fixed-point primitives. */
#ifndef VOX_FIXED_H
#define VOX_FIXED_H

#include "vox_tuning.h"
#include "vox_two.h"

static inline int32_t vox_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t vox_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t vox_abs(int32_t value)
{
    return value < 0 ? -value : value;
}

/* Shifts right, and clamps to the range of a signed integer of so many bits. */
VOX_INLINE int32_t vox_shift_saturate(int32_t value, int shift, int bits)
{
#if VOX_DUAL && defined(__OPTIMIZE__)
    if (__builtin_constant_p(shift + bits)) {
        if (shift)
            __asm__("ssat %0, %1, %2, asr %3"
                    : "=r"(value) : "i"(bits), "r"(value), "i"(shift) : "cc");
        else
            __asm__("ssat %0, %1, %2" : "=r"(value) : "i"(bits), "r"(value) : "cc");
        return value;
    }
#endif
    const int32_t sign = value >> 31, most = (1 << (bits - 1)) - 1;
    return VOX_RARELY(value >> (shift + bits - 1) != sign) ? most ^ sign : value >> shift;
}

VOX_INLINE int32_t vox_saturate(int32_t value, int bits)
{
    return vox_shift_saturate(value, 0, bits);
}

/* For a value that is known to fit. */
static inline int16_t vox_narrow(int32_t value)
{
    VOX_BOUND(value >= INT16_MIN && value <= INT16_MAX);
    return (int16_t)value;
}

/* Divides by 2^shift, with halves rounded up. `shift` is at least 1. */
VOX_INLINE int32_t vox_shift_round(int32_t value, int shift)
{
    return (value + (1 << (shift - 1))) >> shift;
}

/* value / divisor, for a divisor above 0. On the Cortex-M0 it spares a routine of 460 bytes. */
#if VOX_THUMB1
VOX_NOINLINE int32_t vox_divide(int32_t value, int32_t divisor)
{
    const uint32_t size = value < 0 ? 0 - (uint32_t)value : (uint32_t)value;
    const uint32_t quotient = size / (uint32_t)divisor;
    return (int32_t)(value < 0 ? 0 - quotient : quotient);
}
#else
static inline int32_t vox_divide(int32_t value, int32_t divisor)
{
    return value / divisor;
}
#endif

/* total / count with so many fractional bits, rounded toward zero. count * 2^bits < 2^31. */
static inline int32_t vox_mean(int32_t total, int32_t count, int bits)
{
    const int32_t whole = vox_divide(total, count);
    return whole * (1 << bits) + vox_divide((total - whole * count) * (1 << bits), count);
}

/* The top 32 bits of a 32 by 16-bit product. */
VOX_INLINE int32_t vox_multiply_high(int32_t wide, int32_t narrow)
{
#if VOX_DUAL
    int32_t product;
    __asm__("smulwb %0, %1, %2" : "=r"(product) : "r"(wide), "r"(narrow));
    return product;
#elif VOX_TUNED && (defined(__riscv_mul) || defined(__thumb2__))
    return (int32_t)(((int64_t)wide * (narrow * 65536)) >> 32);
#else
    int32_t low = wide & 0xFFFF;
#if VOX_THUMB1
    __asm__("uxth %0, %1" : "=l"(low) : "l"(wide)); /* gcc would shift twice */
#endif
    VOX_BOUND(narrow >= INT16_MIN && narrow <= INT16_MAX);
    return (wide >> 16) * narrow + ((low * narrow) >> 16);
#endif
}

/* sum + the top 32 bits of a 32 by 16-bit product. */
VOX_INLINE int32_t vox_add_high(int32_t sum, int32_t wide, int32_t narrow)
{
#if VOX_DUAL
    __asm__("smlawb %0, %1, %2, %3" : "=r"(sum) : "r"(wide), "r"(narrow), "r"(sum));
    return sum;
#else
    return sum + vox_multiply_high(wide, narrow);
#endif
}

/* All 48 bits of a 32 by 16-bit product. */
VOX_INLINE int64_t vox_multiply_wide(int32_t wide, int32_t narrow)
{
#if VOX_THUMB1
    const uint32_t top = (uint32_t)(vox_multiply_high(wide, narrow) >> 16);
    return (int64_t)((uint64_t)top << 32 | (uint32_t)wide * (uint32_t)narrow);
#else
    return (int64_t)wide * narrow;
#endif
}

/* The product, rounded down, for one that fits 32 bits. */
VOX_INLINE int32_t vox_multiply_q16(int32_t value, int32_t factor_q16)
{
#if VOX_THUMB1
    const uint32_t fraction_q16 = (uint16_t)factor_q16;
    uint32_t product = (uint16_t)value * fraction_q16 >> 16;
    VOX_SETTLE(product);
    product += (uint32_t)(value >> 16) * fraction_q16;
    VOX_SETTLE(product);
    return (int32_t)(product + (uint32_t)value * (uint32_t)(factor_q16 >> 16));
#else
    const int64_t product = ((int64_t)value * factor_q16) >> 16;
    VOX_BOUND(product >= INT32_MIN && product <= INT32_MAX);
    return (int32_t)product;
#endif
}

/* sum + value. Compilers for the Cortex-M0 would clear a register for the carry each time. */
VOX_INLINE uint64_t vox_add_wide(uint64_t sum, uint32_t value)
{
#if VOX_THUMB1
    __asm__(".syntax unified\n"
            "adds %Q0, %1\n"
            "adcs %R0, %2"
            : "+&l"(sum) : "l"(value), "l"(0) : "cc");
    return sum;
#else
    return sum + value;
#endif
}

/* The bits needed to write a value of at least 1. */
static inline int vox_bit_length(uint32_t value)
{
#if VOX_TUNED && defined(__ARM_FEATURE_CLZ)
    return 32 - __builtin_clz(value);
#else
    int length = 1;
    VOX_BOUND(value > 0);
    VOX_UNROLL(4)
    for (int half = 16; half > 1; half >>= 1) {
        if (value >> half) {
            value >>= half;
            length += half;
        }
    }
    return length + (int)(value >> 1);
#endif
}

/* The logarithm of a value of at least 1, within 0.02: a parabola through each octave. */
VOX_INLINE int32_t vox_inline_log2_q8(uint32_t value)
{
#if VOX_TUNED && defined(__ARM_FEATURE_CLZ)
    const int zeros = __builtin_clz(value), octave = 31 - zeros;
    value <<= zeros;
#else
    int octave = 31;
    VOX_SETTLE(octave);
    VOX_BOUND(value > 0);
    VOX_UNROLL(5)
    for (int half = 16; half > 0; half >>= 1) {
        if (!(value >> (32 - half))) {
            value <<= half;
            octave -= half;
        }
    }
#endif
    const int32_t fraction_q8 = (int32_t)(value << 1 >> 24);
    return 256 * octave + fraction_q8 + ((fraction_q8 * (256 - fraction_q8) * 89) >> 16);
}

VOX_NOINLINE int32_t vox_log2_q8(uint32_t value)
{
    return vox_inline_log2_q8(value);
}

/* The same for a value below 2^54. */
static inline int32_t vox_wide_log2_q8(uint64_t value)
{
    return value >> 32 ? vox_log2_q8((uint32_t)(value >> 22)) + 22 * 256
                       : vox_log2_q8((uint32_t)value);
}

static inline int vox_wide_bit_length(uint64_t value)
{
    return (vox_wide_log2_q8(value) >> 8) + 1;
}

/* The square root of a value of at most 2^30, rounded down. */
VOX_NOINLINE int32_t vox_narrow_root(uint32_t square)
{
    uint32_t root = 0;
    for (uint32_t bit = 1u << 15; bit; bit >>= 1) {
        if ((root + bit) * (root + bit) <= square)
            root += bit;
    }
    return (int32_t)root;
}

static inline void vox_clear(int32_t *totals, int count)
{
    for (int n = 0; n < count; n++)
        totals[n] = 0;
}

static inline void vox_halve(int32_t *totals, int count)
{
    for (int n = 0; n < count; n++)
        totals[n] >>= 1;
}

#endif
