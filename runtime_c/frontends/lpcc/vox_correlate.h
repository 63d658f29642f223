/* The sums of x[n] times y[n + lag], for several lags in one pass so that they share the loads.
 *
 * `x` lies at an address that is a multiple of 4, and the energy of each signal is below 2^31.
 * `count` may be rounded up to a multiple of VOX_ROUNDING, so the products that this adds must be
 * zero. The lags are rounded up to a multiple of VOX_LAGS_AT_ONCE.
 */
#ifndef VOX_CORRELATE_H
#define VOX_CORRELATE_H

#include "vox_kernels.h"

#define VOX_ROUND_UP(count, step) (((count) + (step) - 1) / (step) * (step))

/* Dual multiplies take two samples from a word. Any other core is quickest to load whole words. */
#if VOX_DUAL

typedef int16_t vox_operand;
#define vox_load_operands vox_copy
#define vox_store_operands vox_copy

#else

typedef int32_t vox_operand;

static inline void vox_load_operands(int32_t *to, const int16_t *from, int count)
{
    VOX_UNROLL(4)
    for (int n = 0; n < count; n++)
        to[n] = from[n];
}

static inline void vox_store_operands(int16_t *to, const int32_t *from, int count)
{
    VOX_UNROLL(4)
    for (int n = 0; n < count; n++)
        to[n] = vox_narrow(from[n]);
}

#endif

VOX_INLINE void vox_clear_operands(vox_operand *x, int count)
{
#if VOX_DUAL
    vox_word *const words = (vox_word *)(void *)x;
    for (int n = 0; n < count / 2; n++)
        words[n] = 0;
#else
    vox_clear(x, count);
#endif
}

#if VOX_DUAL

/* A pass takes every other lag, so that a pair of y, once loaded, serves each in turn: five lags,
 * or three if that wastes less. Their sums start at r4, and r10 and up take turns to hold y. */
#define VOX_ROUNDING 8
#define VOX_MAC(sum, x, y) "smlad " sum ", " x ", " y ", " sum "\n"
#define VOX_LOAD_Y(y) "ldr   " y ", [r1], #4\n"
#define VOX_LOAD_X "ldrd  r2, r3, [r0], #8\n"

#if VOX_ORDER == 11 || VOX_ORDER == 12
#define VOX_LAGS_AT_ONCE 6
#define VOX_FIRST_PAIRS VOX_LOAD_Y("r10") VOX_LOAD_Y("r11")
#define VOX_DOT_STEP(x, a, b, c, d) \
    VOX_MAC("r4", x, a) VOX_LOAD_Y(a) VOX_MAC("r5", x, b) VOX_MAC("r6", x, a)
#define VOX_THIRD "r10"
#define VOX_FOURTH "r11"
#else
#define VOX_LAGS_AT_ONCE 10
#define VOX_FIRST_PAIRS VOX_LOAD_Y("r10") VOX_LOAD_Y("r11") VOX_LOAD_Y("r12") VOX_LOAD_Y("lr")
#define VOX_DOT_STEP(x, a, b, c, d)                                           \
    VOX_MAC("r4", x, a) VOX_LOAD_Y(a) VOX_MAC("r5", x, b) VOX_MAC("r6", x, c) \
    VOX_MAC("r7", x, d) VOX_MAC("r8", x, a)
#define VOX_THIRD "r12"
#define VOX_FOURTH "lr"
#endif

#define VOX_DOT_EIGHT                                                  \
    VOX_LOAD_X VOX_DOT_STEP("r2", "r10", "r11", VOX_THIRD, VOX_FOURTH) \
    VOX_DOT_STEP("r3", "r11", VOX_THIRD, VOX_FOURTH, "r10")            \
    VOX_LOAD_X VOX_DOT_STEP("r2", VOX_THIRD, VOX_FOURTH, "r10", "r11") \
    VOX_DOT_STEP("r3", VOX_FOURTH, "r10", "r11", VOX_THIRD)

/* 0.7 instructions a product. It needs every register but r9, which position-independent code may
 * own, so it saves r7, which may be the frame pointer, itself. */
VOX_NOINLINE void vox_dot_lanes(const int16_t *x, const int16_t *y, int count, int32_t *sums)
{
    register const int16_t *r0 __asm__("r0") = x;
    register const int16_t *r1 __asm__("r1") = y;
    register const int16_t *r2 __asm__("r2") = x + count;
    register int32_t *r3 __asm__("r3") = sums;
    __asm__ volatile("push  {r2, r3, r7, r11}\n"
                     ".irp  sum, r4, r5, r6, r7, r8\n"
                     "mov   \\sum, #0\n"
                     ".endr\n"
                     VOX_FIRST_PAIRS
                     "subs  r3, r0, r2\n" /* an odd number of eights starts halfway */
                     "lsls  r3, r3, #28\n"
                     "bcs   2f\n"
                     "1:\n" VOX_DOT_EIGHT
                     "2:\n" VOX_DOT_EIGHT
                     "ldr   r2, [sp]\n"
                     "cmp   r0, r2\n"
                     "blo   1b\n"
                     "pop   {r2, r3}\n"
                     "str   r4, [r3]\n"
                     "str   r5, [r3, #8]\n"
                     "str   r6, [r3, #16]\n"
#if VOX_LAGS_AT_ONCE == 10
                     "str   r7, [r3, #24]\n"
                     "str   r8, [r3, #32]\n"
#endif
                     "pop   {r7, r11}\n"
                     : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3)
                     :
                     : "r4", "r5", "r6", "r8", "r10", "r12", "lr", "cc", "memory");
}

VOX_INLINE void vox_correlate(const int16_t *x, const int16_t *y, int count, int32_t *sums)
{
    vox_dot_lanes(x, y, VOX_ROUND_UP(count, VOX_ROUNDING), sums);
    vox_dot_lanes(x, y + 1, VOX_ROUND_UP(count, VOX_ROUNDING), sums + 1);
}

#elif VOX_THUMB1

/* A load of y for every lag leaves its pointer that many samples on. So a sweep takes every fifth
 * sample of x, or every sixth, and the next sweep starts a sample later. The rounding suits the
 * lengths of a half frame, and of the pitch's 45 samples. */
#define VOX_MAC(sum, y) "muls  " y ", r2\nadd   " sum ", " y "\n"
#define VOX_THREE_MACS(a, b, c) VOX_MAC(a, "r3") VOX_MAC(b, "r4") VOX_MAC(c, "r5")

#if VOX_ORDER == 11 || VOX_ORDER == 12
#define VOX_LAGS_AT_ONCE 6
#define VOX_ROUNDING (VOX_PROSODY ? 48 : 30)
#define VOX_LANES "r2-r7"
#define VOX_DOT_STEP                                         \
    "ldmia r0!, {r3-r5}\n" VOX_THREE_MACS("r12", "lr", "r10") \
    "ldmia r0!, {r3-r5}\n" VOX_THREE_MACS("r8", "r11", "r7")
#else
#define VOX_LAGS_AT_ONCE 5
#define VOX_ROUNDING 45
#define VOX_LANES "r2-r6"
#define VOX_DOT_STEP                                         \
    "ldmia r0!, {r3-r7}\n" VOX_THREE_MACS("r12", "lr", "r10") \
    VOX_MAC("r8", "r6") VOX_MAC("r11", "r7")
#endif

/* 2.5 instructions a product, where compilers take 5.7. The sums need high registers, which gcc -Os
 * neither lends nor saves, so this saves them itself. It does the same for r7, which may be the
 * frame pointer, and leaves r9 to position-independent code. */
VOX_NOINLINE void vox_sweep_lags(const int32_t *x, const int32_t *y, int count, int32_t *sums)
{
    register const int32_t *r0 __asm__("r0") = y;
    register uintptr_t r1 __asm__("r1") = (uintptr_t)x - (uintptr_t)y;
    register const int32_t *r2 __asm__("r2") = y + count;
    register int32_t *r3 __asm__("r3") = sums;
    register int r4 __asm__("r4") = 4 * (count - 1);
    __asm__ volatile(".syntax unified\n"
                     "mov   r5, r8\n"
                     "mov   r6, r10\n"
                     "push  {r3, r5, r6, r7}\n"
                     "mov   r5, r11\n"
                     "push  {r2, r4, r5}\n"
                     "movs  r7, #0\n"
                     ".irp  sum, r12, lr, r10, r8, r11\n"
                     "mov   \\sum, r7\n"
                     ".endr\n"
                     "1:\n"
                     ".rept %c5\n"
                     "ldr   r2, [r0, r1]\n" VOX_DOT_STEP
                     ".endr\n"
                     "ldr   r2, [sp]\n"
                     "subs  r2, r0, r2\n" /* at the end, 4 times the sweep's number */
                     "bmi   1b\n"
                     "ldr   r3, [sp, #4]\n"
                     "subs  r0, r0, r3\n"
                     "cmp   r2, %6\n"
                     "bne   1b\n"
                     "mov   r2, r12\n"
                     "mov   r3, lr\n"
                     "mov   r4, r10\n"
                     "mov   r5, r8\n"
                     "mov   r6, r11\n"
                     "ldr   r0, [sp, #12]\n"
                     "stmia r0!, {" VOX_LANES "}\n"
                     "pop   {r0-r5, r7}\n"
                     "mov   r11, r2\n"
                     "mov   r8, r4\n"
                     "mov   r10, r5\n"
                     : "+l"(r0), "+l"(r1), "+l"(r2), "+l"(r3), "+l"(r4)
                     : "i"(VOX_ROUNDING / VOX_LAGS_AT_ONCE), "i"(4 * (VOX_LAGS_AT_ONCE - 1))
                     : "r5", "r6", "r12", "lr", "cc", "memory");
}

VOX_INLINE void vox_correlate(const int32_t *x, const int32_t *y, int count, int32_t *sums)
{
    vox_sweep_lags(x, y, VOX_ROUND_UP(count, VOX_ROUNDING), sums);
}

#else

#define VOX_LAGS_AT_ONCE (VOX_ORDER > 12 ? 10 : VOX_ORDER > 10 ? 6 : 5)
#define VOX_ROUNDING 5

VOX_NOINLINE void vox_correlate(const int32_t *x, const int32_t *y, int count, int32_t *sums)
{
    const int32_t *const end = x + count;
    int32_t lanes[VOX_LAGS_AT_ONCE];
    VOX_UNROLL(10)
    for (int lag = 0; lag < VOX_LAGS_AT_ONCE; lag++)
        lanes[lag] = 0;
    do {
        VOX_UNROLL(10)
        for (int lag = 0; lag < VOX_LAGS_AT_ONCE; lag++) {
            VOX_UNROLL(5)
            for (int n = 0; n < VOX_ROUNDING; n++)
                lanes[lag] += x[n] * y[n + lag];
            VOX_SETTLE(lanes[lag]);
        }
        y += VOX_ROUNDING;
    } while ((x += VOX_ROUNDING) < end);
    VOX_UNROLL(10)
    for (int lag = 0; lag < VOX_LAGS_AT_ONCE; lag++)
        sums[lag] = lanes[lag];
}

#endif

#endif
