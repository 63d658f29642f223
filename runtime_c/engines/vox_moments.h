/* Sums of products of features, and the shape that a verdict draws from them.
 *
 * A symmetric matrix is kept as its lower triangle, row by row.
 */
#ifndef VOX_MOMENTS_H
#define VOX_MOMENTS_H

#include "vox_fixed.h"
#include "vox_model.h"

enum {
    VOX_CONSTANT = 64, /* stands before the features, so that products hold count and sums too */
    VOX_ONE_Q16 = 1 << 16
};

static inline int vox_triangle(int side)
{
    return side * (side + 1) / 2;
}

static inline int vox_position(int row, int column)
{
    return row > column ? vox_triangle(row) + column : vox_triangle(column) + row;
}

/* The frames that a block's totals hold. */
static inline int32_t vox_frames_in(const int32_t *totals)
{
    return totals[0] / (VOX_CONSTANT * VOX_CONSTANT);
}

/* A voice stays far from these limits. A pure tone may not. */
VOX_STATIC int32_t vox_saturate_wide(int64_t value)
{
    const int32_t low = (int32_t)value, high = (int32_t)(value >> 32);
    return VOX_RARELY(high != low >> 31) ? INT32_MAX ^ (high >> 31) : low;
}

/* Adds at most 2^14 to each of the block's totals. */
VOX_NOINLINE void vox_add_products(int32_t *totals, const vox_block *block, const int8_t *features)
{
    const int32_t voicing = features[VOX_FEATURES - 3];
    const int side = block->side;
    int32_t x[VOX_WIDEST_SIDE];
    if (voicing < block->least_voicing || voicing > block->most_voicing)
        return;
    x[0] = VOX_CONSTANT;
    for (int row = 1; row < side; row++)
        x[row] = features[block->columns[row - 1]];
    for (const int32_t *row = x; row != x + side; row++)
        totals = vox_add_scaled(totals, x, row, *row);
}

/* A sum of up to 32 products of 32 and 16 bits. The Cortex-M0 has no registers for a 64-bit sum, so
 * there `low` wraps, and `rough` falls short of the sum over 2^22 by less than 32. */
#if VOX_THUMB1
typedef struct {
    uint32_t low;
    int32_t rough;
} vox_long_sum;
#define VOX_ZERO_SUM {0, 0}

VOX_INLINE void vox_add_long(vox_long_sum *sum, int32_t wide, int32_t narrow)
{
    sum->rough += vox_multiply_high(wide, narrow) >> 6;
    sum->low += (uint32_t)wide * (uint32_t)narrow;
}

VOX_INLINE int64_t vox_long_total(vox_long_sum sum)
{
    return (int64_t)sum.rough * (1 << 22) + (sum.low - ((uint32_t)sum.rough << 22));
}
#else
typedef int64_t vox_long_sum;
#define VOX_ZERO_SUM 0

VOX_INLINE void vox_add_long(vox_long_sum *sum, int32_t wide, int32_t narrow)
{
    *sum += (int64_t)wide * narrow;
}

VOX_INLINE int64_t vox_long_total(vox_long_sum sum)
{
    return sum;
}
#endif

/* Weights times a row of a symmetric matrix, which goes on down a column once it has reached the
 * diagonal after `across` elements. */
VOX_NOINLINE int32_t vox_weigh(const int16_t *weights_q15, int count, const int32_t *row, int across)
{
    const int16_t *const end = weights_q15 + count;
    const int32_t *const diagonal = row + across - 1;
    vox_long_sum sum_q15 = VOX_ZERO_SUM;
    while (row != diagonal) {
        vox_add_long(&sum_q15, *row++, *weights_q15++);
        VOX_SETTLE(row);
    }
    for (;;) {
        vox_add_long(&sum_q15, *row, *weights_q15++);
        if (weights_q15 == end)
            return vox_saturate_wide(vox_long_total(sum_q15) >> 15);
        row += across++;
    }
}

/* M becomes W M W'. A new row needs no old one below it, so the work goes upward in place. */
static inline void vox_whiten(int32_t *matrix, const vox_block *block)
{
    const int16_t *const whitening_q15 = block->whitening_q15;
    int32_t halfway[VOX_WIDEST_SIDE];
    for (int row = block->side - 1; row >= 0; row--) {
        const int start = vox_triangle(row);
        for (int n = 0, at = 0; n <= row; at += ++n)
            halfway[n] = vox_weigh(whitening_q15 + start, row + 1, matrix + at, n + 1);
        for (int n = 0, at = 0; n <= row; at += ++n)
            matrix[start + n] = vox_weigh(whitening_q15 + at, n + 1, halfway, n + 1);
    }
}

/* No less than the magnitude of any of the values, less 1. */
VOX_NOINLINE int32_t vox_reach(const int32_t *values, int count)
{
    int32_t reach = 0;
    for (int n = 0; n < count; n++)
        reach |= values[n] ^ (values[n] >> 31);
    return reach;
}

/* Takes a multiple of the line from a row, where neither that nor the result can pass 32 bits. */
VOX_CROWDED void vox_subtract_line(int32_t *row_q16, const int32_t *line_q16, const int32_t *last,
                                   int32_t ratio_q16)
{
    while (!VOX_THUMB1 && line_q16 < last) {
        const vox_two two_q16 = vox_next_two(&line_q16);
        vox_add_to_two(&row_q16, -vox_multiply_q16(two_q16.first, ratio_q16),
                       -vox_multiply_q16(two_q16.second, ratio_q16));
    }
    while (line_q16 <= last)
        *row_q16++ -= vox_multiply_q16(*line_q16++, ratio_q16);
}

/* One step of Gauss and Jordan's elimination, in the form that keeps the symmetry. `room` is how far
 * any element may still move without saturating, or negative. Returns what is left of it. */
VOX_NOINLINE int32_t vox_sweep(int32_t *matrix_q16, int side, int pivot, int32_t room)
{
    /* The ridge keeps a pivot above 1, unless something saturated. */
    const int32_t pivot_q12 = vox_max(matrix_q16[vox_position(pivot, pivot)] >> 4, 1 << 11);
    int32_t inverse_q20 = (int32_t)(UINT32_MAX / (uint32_t)pivot_q12); /* 2^5 to 2^21 */
    int32_t line_q16[VOX_WIDEST_SIDE];
    for (int n = 0, at = vox_triangle(pivot); n < side; n++, at += n > pivot ? n : 1) {
        line_q16[n] = matrix_q16[at];
        matrix_q16[at] = 0;
    }
    line_q16[pivot] = -VOX_ONE_Q16;
    const int line_bits = vox_bit_length((uint32_t)vox_reach(line_q16, side));
    const int move_bits = 2 * line_bits + vox_bit_length((uint32_t)inverse_q20) - 36; /* from 2 */
    room = room < 0 || move_bits > 30 ? -1 : room - (1 << move_bits);

    VOX_SETTLE(inverse_q20); /* gcc's multiply is slower for a factor that it knows to be positive */
    for (int row = 0; row < side; matrix_q16 += ++row) {
        const int64_t ratio_q16 = ((int64_t)line_q16[row] * inverse_q20) >> 20;
        if (room >= 0) {
            vox_subtract_line(matrix_q16, line_q16, line_q16 + row, (int32_t)ratio_q16);
            continue;
        }
        const int64_t held_q16 = vox_saturate_wide(ratio_q16);
        for (int n = 0; n <= row; n++)
            matrix_q16[n] = vox_saturate_wide(matrix_q16[n] - ((held_q16 * line_q16[n]) >> 16));
    }
    return room;
}

/* Minus the inverse of I + M, where M is the whitened mean products. Like the logarithm of M, this
 * treats a doubled and a halved variance alike. Unlike it, it is bounded, and needs no
 * eigenvectors. */
VOX_NOINLINE void vox_shape(int32_t *shape_q16, const vox_block *block, const int32_t *totals)
{
    const int32_t share_q30 = (1 << 30) / (vox_frames_in(totals) + block->background_frames);
    for (int n = 0; n < vox_triangle(block->side); n++)
        shape_q16[n] = (int32_t)(((int64_t)totals[n] * share_q30) >> 14); /* within 2^30 */
    vox_whiten(shape_q16, block);
    for (int n = 0; n < block->side; n++) {
        int32_t *diagonal_q16 = &shape_q16[vox_position(n, n)];
        const int32_t ridge_q16 = (n ? (int32_t)VOX_ONE_Q16 : block->constant_ridge_q16) +
                                  ((block->background_frames * share_q30) >> 14);
        *diagonal_q16 = vox_saturate_wide((int64_t)*diagonal_q16 + ridge_q16);
    }
    int32_t room = INT32_MAX - 1 - vox_reach(shape_q16, vox_triangle(block->side));
    for (int pivot = 0; pivot < block->side; pivot++)
        room = vox_sweep(shape_q16, block->side, pivot, room);
}

#endif
