/* Complex numbers of 16-bit parts, and the FFT's butterfly. The caller sees to it that every result
 * fits.
 *
 * A bin holds one in a word. A butterfly comes in two halves, so that the Cortex-M0 need never hold
 * more than two of its points.
 */
#ifndef VOX_COMPLEX_H
#define VOX_COMPLEX_H

#include "vox_fixed.h"

/* What a butterfly's first half makes of its second and fourth points. */
typedef struct {
    int32_t sum, difference;
} vox_odd_points;

/* A butterfly's points were each rounded down, by a half on average, and only their plain sum shows
 * that. This is 2 + 2i, as a bin. */
#define VOX_BUTTERFLY_BIAS 0x20002

/* VOX_SETTLE for the Cortex-M0 alone, which also holds back the loads that come after it. */
#if VOX_THUMB1
#define VOX_FENCE(value) __asm__ volatile("" : "+l"(value) : : "memory")
#else
#define VOX_FENCE(value) ((void)0)
#endif

#if VOX_DUAL

/* Each part is a half of the word, in a register as in a bin. */
typedef int32_t vox_complex;

#define VOX_DUAL_OPERATION(name, instruction)                 \
    VOX_INLINE vox_complex name(vox_complex a, vox_complex b) \
    {                                                         \
        vox_complex result;                                   \
        __asm__(instruction : "=r"(result) : "r"(a), "r"(b)); \
        return result;                                        \
    }

VOX_DUAL_OPERATION(vox_complex_of, "pkhbt %0, %1, %2, lsl #16")
VOX_DUAL_OPERATION(vox_plus, "sadd16 %0, %1, %2")
VOX_DUAL_OPERATION(vox_minus, "ssub16 %0, %1, %2")
VOX_DUAL_OPERATION(vox_plus_i, "sasx %0, %1, %2")
VOX_DUAL_OPERATION(vox_minus_i, "ssax %0, %1, %2")
VOX_DUAL_OPERATION(vox_half_plus, "shadd16 %0, %1, %2")
VOX_DUAL_OPERATION(vox_half_minus, "shsub16 %0, %1, %2")
VOX_DUAL_OPERATION(vox_real_and_imaginary, "pkhbt %0, %1, %2")
VOX_DUAL_OPERATION(vox_real_product, "smusd %0, %1, %2")
VOX_DUAL_OPERATION(vox_imaginary_product, "smuadx %0, %1, %2")
VOX_DUAL_OPERATION(vox_inner_product, "smuad %0, %1, %2")
VOX_DUAL_OPERATION(vox_cross_product, "smusdx %0, %1, %2")
VOX_DUAL_OPERATION(vox_top_halves, "pkhtb %0, %2, %1, asr #16")
VOX_DUAL_OPERATION(vox_halves_q15, "pkhtb %0, %2, %1, asr #15") /* the first is doubled */

VOX_INLINE vox_complex vox_of_bin(int32_t bin)
{
    return bin;
}

VOX_INLINE int32_t vox_as_bin(vox_complex z)
{
    return z;
}

VOX_INLINE vox_complex vox_of_parts(const int16_t *parts)
{
    return vox_pair(parts);
}

VOX_INLINE vox_complex vox_turn_and_halve(vox_complex z, vox_complex turn_q15)
{
    return vox_top_halves(vox_real_product(z, turn_q15), vox_imaginary_product(z, turn_q15));
}

VOX_INLINE vox_complex vox_turn_back(vox_complex z, const uint16_t *parts_q15)
{
    const vox_complex turn_q15 = vox_pair((const int16_t *)parts_q15);
    return vox_halves_q15(vox_inner_product(turn_q15, z), 2 * vox_cross_product(turn_q15, z));
}

VOX_INLINE int32_t vox_power(vox_complex z)
{
    return vox_inner_product(z, z);
}

VOX_INLINE int32_t vox_halved(int32_t bin)
{
    return vox_half_plus(bin, 0);
}

VOX_INLINE vox_odd_points vox_begin_butterfly(vox_complex b, vox_complex d)
{
    vox_odd_points odd;
    odd.sum = vox_plus(b, d);
    odd.difference = vox_minus(b, d);
    return odd;
}

VOX_INLINE void vox_end_butterfly(int32_t *out, int span, int32_t a, int32_t c, vox_odd_points odd)
{
    const vox_complex sum = vox_plus(a, c), difference = vox_minus(a, c);
    out[0] = vox_plus(vox_plus(sum, odd.sum), VOX_BUTTERFLY_BIAS);
    out[span] = vox_minus_i(difference, odd.difference);
    out[2 * span] = vox_minus(sum, odd.sum);
    out[3 * span] = vox_plus_i(difference, odd.difference);
}

#else

/* A bin is re + 2^16 im, so that one addition serves both parts. */
typedef struct {
    int32_t re, im;
} vox_complex;

VOX_INLINE vox_complex vox_complex_of(int32_t re, int32_t im)
{
    vox_complex z;
    VOX_BOUND(vox_abs(re) <= INT16_MAX && vox_abs(im) <= INT16_MAX);
    z.re = re;
    z.im = im;
    return z;
}

/* a + ib */
VOX_INLINE vox_complex vox_plus_i(vox_complex a, vox_complex b)
{
    return vox_complex_of(a.re - b.im, a.im + b.re);
}

/* a - ib */
VOX_INLINE vox_complex vox_minus_i(vox_complex a, vox_complex b)
{
    return vox_complex_of(a.re + b.im, a.im - b.re);
}

VOX_INLINE vox_complex vox_half_plus(vox_complex a, vox_complex b)
{
    return vox_complex_of((a.re + b.re) >> 1, (a.im + b.im) >> 1);
}

VOX_INLINE vox_complex vox_half_minus(vox_complex a, vox_complex b)
{
    return vox_complex_of((a.re - b.re) >> 1, (a.im - b.im) >> 1);
}

VOX_INLINE vox_complex vox_real_and_imaginary(vox_complex a, vox_complex b)
{
    return vox_complex_of(a.re, b.im);
}

VOX_INLINE vox_complex vox_of_bin(int32_t bin)
{
    const int32_t re = (int16_t)bin;
    return vox_complex_of(re, (bin - re) >> 16);
}

VOX_INLINE vox_complex vox_of_parts(const int16_t *parts)
{
    return vox_complex_of(parts[0], parts[1]);
}

VOX_INLINE vox_complex vox_shifted_product(vox_complex a, vox_complex b, int shift)
{
#if VOX_THUMB1
    int32_t re, im = b.im;
    __asm__ volatile(".syntax unified\n"
                     "mov  %0, %4\n"
                     "muls %0, %2\n"
                     "muls %2, %1\n"
                     "muls %1, %3\n"
                     "subs %0, %0, %1\n"
                     "mov  %1, %4\n"
                     "muls %1, %3\n"
                     "adds %1, %1, %2\n"
                     : "=&l"(re), "+&l"(im), "+&l"(a.re)
                     : "l"(a.im), "r"(b.re)
                     : "cc");
#else
    const int32_t re = a.re * b.re - a.im * b.im, im = a.re * b.im + a.im * b.re;
#endif
    return vox_complex_of(re >> shift, im >> shift);
}

VOX_INLINE vox_complex vox_turn_and_halve(vox_complex z, vox_complex turn_q15)
{
    return vox_shifted_product(z, turn_q15, 16);
}

/* The product with a turn's conjugate. Its parts have no sign, which the Cortex-M0 loads sooner. */
VOX_INLINE vox_complex vox_turn_back(vox_complex z, const uint16_t *parts_q15)
{
    const vox_complex turn_q15 = vox_complex_of(parts_q15[0], parts_q15[1]);
    const vox_complex mirrored = vox_shifted_product(vox_complex_of(z.im, z.re), turn_q15, 15);
    return vox_complex_of(mirrored.im, mirrored.re);
}

VOX_INLINE int32_t vox_power(vox_complex z)
{
    return z.re * z.re + z.im * z.im;
}

/* Once each part has lost its lowest bit, one shift serves both. */
VOX_INLINE int32_t vox_halved(int32_t bin)
{
    return (bin - ((bin + 0x8000) & 0x10001)) >> 1;
}

VOX_INLINE int32_t vox_bin_of(int32_t re, int32_t im)
{
    int32_t bin = re + im * 65536;
    VOX_BOUND(vox_abs(re) <= INT16_MAX && vox_abs(im) <= INT16_MAX);
    VOX_FENCE(bin);
    return bin;
}

VOX_INLINE int32_t vox_as_bin(vox_complex z)
{
    return vox_bin_of(z.re, z.im);
}

/* The difference is multiplied by i while its parts are apart. */
VOX_INLINE vox_odd_points vox_begin_butterfly(vox_complex b, vox_complex d)
{
    vox_odd_points odd;
    odd.sum = vox_bin_of(b.re + d.re, b.im + d.im);
    odd.difference = vox_bin_of(d.im - b.im, b.re - d.re);
    return odd;
}

VOX_INLINE void vox_end_butterfly(int32_t *out, int span, int32_t a, int32_t c, vox_odd_points odd)
{
    const int32_t sum = a + c, difference = a - c;
    out[0] = sum + odd.sum + VOX_BUTTERFLY_BIAS;
    out[span] = difference - odd.difference;
    out[2 * span] = sum - odd.sum;
    out[3 * span] = difference + odd.difference;
}

#endif

#endif
