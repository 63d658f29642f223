/* Dot products of 7-bit weights and activations, where most of the neural engine's time goes.
 *
 * A word holds four weights, each from 0 to 127, with the first in its low byte. Unpacking them
 * would cost more than multiplying them. So the activations are prepared once for a layer, in a
 * form that lets a word be multiplied as it is, and a second product takes out what was unwanted.
 */
#ifndef VOX_NEURAL_DOT_H
#define VOX_NEURAL_DOT_H

#include "vox_fixed.h"

#define VOX_EVEN_BYTES 0x00FF00FFu

/* Writes two words for each four activations, and returns the sum of them all. `count` is a
 * multiple of 16, and at most 512. */
VOX_NOINLINE int32_t vox_prepare(const uint8_t *a, int count, uint32_t *prepared)
{
    const uint8_t *const end = a + count;
    uint32_t sums = 0;
    do {
        VOX_UNROLL(4)
        for (int n = 0; n < 16; n += 4, prepared += 2) {
#if VOX_DUAL
            uint32_t word, odd, second;
            __builtin_memcpy(&word, a + n, sizeof word);
            __asm__("usada8 %0, %1, %2, %0" : "+r"(sums) : "r"(word), "r"(0));
            __asm__("uxtb16 %0, %1, ror #8" : "=r"(odd) : "r"(word));
            __asm__("and    %0, %2, %1, lsl #8\n"
                    "ssub16 %0, %0, %3"
                    : "=&r"(second) : "r"(word), "r"(~VOX_EVEN_BYTES), "r"(odd));
            prepared[0] = odd;
            prepared[1] = second;
#else
            const uint32_t even = (uint32_t)a[n] << 16 | a[n + 2];
            const uint32_t odd = (uint32_t)a[n + 1] << 16 | a[n + 3];
            prepared[0] = even;
            prepared[1] = odd - (even << 8);
            sums += even + odd; /* one in each half */
#endif
        }
    } while ((a += 16) < end);
    return (int32_t)((sums >> 16) + (sums & 0xFFFF));
}

/* vox_dot_rows gives `start` plus the dot product of each of four rows, whose words come in turn,
 * with the activations from `prepared` to `end`. Those are a multiple of 16, and at most 512. It
 * returns the words of the next four rows.
 *
 * The tuned forms need nearly every register, and which ones a compiler will lend depends on its
 * options. So they save those themselves. */

#if VOX_DUAL

/* With halves (w0 + 256 w1, w2 + 256 w3), the word times (a1, a3), plus (w0, w2) times
 * (256 a0 - a1, 256 a2 - a3), is 256 times the dot product. */
#define VOX_DOT_WORD(sum, word)                \
    "smlad  " sum ", " word ", r12, " sum "\n" \
    "uxtb16 " word ", " word "\n"              \
    "smlad  " sum ", " word ", lr, " sum "\n"

#define VOX_DOT_WORDS                                 \
    "ldmia  r0!, {r7, r8, r10, r11}\n"                \
    "ldmia  r1!, {r12, lr}\n"                         \
    VOX_DOT_WORD("r3", "r7") VOX_DOT_WORD("r4", "r8") \
    VOX_DOT_WORD("r5", "r10") VOX_DOT_WORD("r6", "r11")

#define VOX_DOT_SIXTEEN ".rept 4\n" VOX_DOT_WORDS ".endr\n"

/* 0.9 instructions a product, and 24 bytes of stack. The sums are in Q8. The loop takes 64
 * activations, and is entered part of the way through if they do not come out even. */
VOX_INLINE const uint32_t *vox_dot_rows(const uint32_t *words, const uint32_t *prepared,
                                        const uint32_t *end, int32_t start, int32_t *sums)
{
    register const uint32_t *r0 __asm__("r0") = words;
    register const uint32_t *r1 __asm__("r1") = prepared;
    register const uint32_t *r2 __asm__("r2") = end;
    register int32_t r3 __asm__("r3") = 256 * start, r4 __asm__("r4") = r3;
    register int32_t r5 __asm__("r5") = r3, r6 __asm__("r6") = r3;
    __asm__ volatile("push  {r7, r8, r10, r11, r12, lr}\n"
                     "subs  r7, r1, r2\n"
                     "lsls  r7, r7, #26\n"
                     "bcc   5f\n"
                     "bpl   3f\n"
                     "b     4f\n"
                     "5:    bmi 2f\n"
                     "1:\n" VOX_DOT_SIXTEEN
                     "2:\n" VOX_DOT_SIXTEEN
                     "3:\n" VOX_DOT_SIXTEEN
                     "4:\n" VOX_DOT_SIXTEEN
                     "cmp   r1, r2\n"
                     "bne   1b\n"
                     "pop   {r7, r8, r10, r11, r12, lr}\n"
                     : "+r"(r0), "+r"(r1), "+r"(r3), "+r"(r4), "+r"(r5), "+r"(r6)
                     : "r"(r2)
                     : "cc", "memory");
    sums[0] = r3;
    sums[1] = r4;
    sums[2] = r5;
    sums[3] = r6;
    return r0;
}

#elif VOX_THUMB1

/* The portable form's arithmetic, with the prepared words in r2 and r3, and the mask in r7. */
#define VOX_DOT_WORD(sum, word)         \
    "lsrs  r6, " word ", #8\n"          \
    "ands  r6, r7\n"                    \
    "muls  r6, r3\n"                    \
    "muls  " word ", r2\n"              \
    "adds  r6, r6, " word "\n"          \
    "lsrs  r6, r6, #16\n"               \
    "add   " sum ", r6\n"

#define VOX_DOT_WORDS                                  \
    "ldmia r1!, {r2, r3}\n"                            \
    "ldmia r0!, {r4, r5}\n"                            \
    VOX_DOT_WORD("r8", "r4") VOX_DOT_WORD("r10", "r5") \
    "ldmia r0!, {r4, r5}\n"                            \
    VOX_DOT_WORD("r11", "r4") VOX_DOT_WORD("r12", "r5")

/* 2.0 instructions a product, and 36 bytes of stack. */
VOX_INLINE const uint32_t *vox_dot_rows(const uint32_t *words, const uint32_t *prepared,
                                        const uint32_t *end, int32_t start, int32_t *sums)
{
    register const uint32_t *r0 __asm__("r0") = words;
    register const uint32_t *r1 __asm__("r1") = prepared;
    register const uint32_t *r2 __asm__("r2") = end;
    register int32_t *r3 __asm__("r3") = sums;
    register int32_t r12 __asm__("r12") = start;
    __asm__ volatile(".syntax unified\n"
                     "push  {r4, r5, r6, r7, lr}\n"
                     "mov   r4, r8\n"
                     "mov   r5, r10\n"
                     "mov   r6, r11\n"
                     "push  {r3, r4, r5, r6}\n"
                     "mov   lr, r2\n"
                     "mov   r8, r12\n"
                     "mov   r10, r12\n"
                     "mov   r11, r12\n"
                     "movs  r7, #255\n"
                     "lsls  r7, r7, #16\n"
                     "adds  r7, #255\n"
                     "1:\n" VOX_DOT_WORDS VOX_DOT_WORDS
                     "cmp   r1, lr\n"
                     "bne   1b\n"
                     "pop   {r3, r4, r5, r6}\n"
                     "mov   r1, r8\n"
                     "mov   r2, r10\n"
                     "mov   r8, r4\n"
                     "mov   r10, r5\n"
                     "mov   r4, r11\n"
                     "mov   r5, r12\n"
                     "stmia r3!, {r1, r2, r4, r5}\n"
                     "mov   r11, r6\n"
                     "pop   {r4, r5, r6, r7}\n"
                     "pop   {r1}\n"
                     "mov   lr, r1\n"
                     : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3), "+r"(r12)
                     :
                     : "cc", "memory");
    return r0;
}

#else

VOX_INLINE const uint32_t *vox_dot_rows(const uint32_t *words, const uint32_t *prepared,
                                        const uint32_t *end, int32_t start, int32_t *sums)
{
    /* (w0 + 2^16 w2) (a2 + 2^16 a0) has w0 a0 + w2 a2 in its top half, and likewise for the odd
     * ones. The two halves of their sum stay below 2^16, so neither carries. */
    uint32_t row_sums[4] = {0, 0, 0, 0};
    do {
        VOX_UNROLL(4)
        for (int row = 0; row < 4; row++) {
            const uint32_t word = words[row], odd = word >> 8 & VOX_EVEN_BYTES;
            row_sums[row] += (word * prepared[0] + odd * prepared[1]) >> 16;
        }
        words += 4;
    } while ((prepared += 2) < end);
    for (int row = 0; row < 4; row++)
        sums[row] = start + (int32_t)row_sums[row];
    return words;
}

#endif

#endif
