/* Two Gaussians, folded into one quadratic form over a few features.
 *
 * Training scales each form so that it stays within 2^31 for any 8-bit features.
 */
#ifndef VOX_QUADRATIC_FORM_H
#define VOX_QUADRATIC_FORM_H

#include "vox_fixed.h"
#include "vox_model.h"

enum { VOX_MOST_UNROLLED = 12 };

#if VOX_THUMB1
/* sum + weight * x[j], in row i. The earlier values stay on the stack, which is quicker than a
 * compiler's shuffling of too few registers. */
VOX_INLINE int32_t vox_add_term(int32_t sum, int32_t weight, const int32_t *x, int j, int i)
{
    int32_t value;
    if (j < i)
        __asm__ volatile(".syntax unified\n"
                         "ldr  %2, %3\n"
                         "muls %1, %2\n"
                         "adds %0, %1"
                         : "+l"(sum), "+l"(weight), "=&l"(value) : "m"(x[j]) : "cc");
    return j == i ? sum + weight * x[i] : sum;
}
#endif

/* Adds x[j] and x[j + 1] times the next pair of weights, in row i. */
VOX_INLINE int32_t vox_add_terms(int32_t sum, const int32_t **terms, const int32_t *x, int j, int i)
{
#if VOX_DUAL
    return vox_smlad(sum, *(*terms)++, j < i ? vox_pack(x[j], x[j + 1]) : x[j]);
#elif VOX_THUMB1
    int32_t pair, first;
    __asm__ volatile("ldmia %2!, {%0}\n"
                     "sxth  %1, %0"
                     : "=&l"(pair), "=l"(first), "+l"(*terms));
    return vox_add_term(vox_add_term(sum, first, x, j, i), pair >> 16, x, j + 1, i);
#else
    const vox_two weights = vox_halves((*terms)++);
    sum += weights.first * x[j] + (j < i ? weights.second * x[j + 1] : 0);
    VOX_SETTLE(sum);
    return sum;
#endif
}

/* Fetches x[i], and returns its row's part of the value. */
VOX_INLINE int32_t vox_form_row(const int32_t **terms, const int8_t *features, int32_t *x, int i,
                                int is_unrolled)
{
    const vox_two head = vox_next_two(terms);
    int32_t sum = head.second;
    int j = 0;
    x[i] = features[head.first];
    if (!is_unrolled) {
        for (; j <= i; j += 2)
            sum = vox_add_terms(sum, terms, x, j, i);
        return sum * x[i];
    }
#if VOX_DUAL
    VOX_UNROLL(3)
    for (; j + 2 <= i; j += 4) {
        const vox_two pairs = vox_next_two(terms);
        sum = vox_smlad(sum, pairs.first, vox_pack(x[j], x[j + 1]));
        sum = vox_smlad(sum, pairs.second, j + 2 < i ? vox_pack(x[j + 2], x[j + 3]) : x[i]);
    }
#endif
    VOX_UNROLL(6)
    for (; j <= i; j += 2)
        sum = vox_add_terms(sum, terms, x, j, i);
    return sum * x[i];
}

VOX_NOINLINE int32_t vox_large_form_value(const int32_t *terms, const int8_t *features)
{
    const vox_two head = vox_next_two(&terms);
    int32_t value = head.second, x[VOX_FEATURES];
    for (int i = 0; i < head.first; i++)
        value += vox_form_row(&terms, features, x, i, 0);
    return value;
}

/* The same loop, unrolled so that x stays in registers. The compiler keeps only the rows and the
 * exits that this model's forms need. */
VOX_CROWDED int32_t vox_form_value(const vox_form *form, const int8_t *features)
{
    const int32_t *terms = *form;
    if (!VOX_TUNED || !VOX_SMALL_FORMS || (VOX_LARGE_FORMS && *terms > VOX_MOST_UNROLLED))
        return vox_large_form_value(terms, features);
    const vox_two head = vox_next_two(&terms);
    int32_t value = head.second, x[VOX_MOST_UNROLLED];
    VOX_UNROLL(12)
    for (int i = 0; i < VOX_MOST_UNROLLED; i++) {
        value += vox_form_row(&terms, features, x, i, 1);
        VOX_SETTLE(value);
        const int sizes = VOX_SMALL_FORMS >> (i + 1);
        if (sizes <= 1 || (sizes & 1 && head.first == i + 1))
            break;
    }
    return value;
}

#endif
