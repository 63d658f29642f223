/* Pre-emphasis and the window, scaled so that the autocorrelation fits 32 bits. */
#ifndef VOX_WINDOW_H
#define VOX_WINDOW_H

#include "vox_lags.h"
#include "vox_vad.h"

/* The shift that leaves a windowed frame's energy below 2^30: from 1 to 20. For centred samples u,
 * the sum of (16 u[n] - 15 u[n-1])^2 is at most 240 times that of the squared steps between
 * neighbours, plus 16 times the energy. */
static inline int vox_window_shift(const int16_t *x, const vox_loudness *loudness)
{
    const uint64_t steps = vox_sum_squared_steps(x, loudness->squares);
    return (vox_wide_bit_length(15 * steps + loudness->energy) - 5) >> 1;
}

/* vox_window pre-emphasises by 15/16 and removes the mean, which leaves a value within 2^20, and
 * windows. */

#if VOX_DUAL

typedef struct {
    int32_t taps, offset, half;
    int shift;
} vox_emphasis;

/* Under a shift of 16, the results are the top halves of the products, and need only be packed. */
VOX_INLINE int32_t vox_window_pair(vox_emphasis by, int32_t before, int32_t pair,
                                   const uint16_t *window_q10)
{
    const int32_t earlier = vox_look_back(pair, before);
    int32_t first = vox_smladx(by.offset, earlier, by.taps) * window_q10[0] + by.half;
    const int32_t second = vox_smlad(by.offset, pair, by.taps) * window_q10[1] + by.half;
    if (by.shift != 16)
        return vox_pack(first >> by.shift, second >> by.shift);
    __asm__("pkhtb %0, %1, %0, asr #16" : "+r"(first) : "r"(second));
    return first;
}

/* The pre-emphasis is multiplied by `gain`, and a turn takes so many samples. */
VOX_INLINE void vox_window_turns(const int16_t *x, int32_t mean, int32_t gain, int shift, int turn,
                                 vox_windowed_frame *frame)
{
    const int32_t *pairs = (const int32_t *)(const void *)x;
    int32_t *results = (int32_t *)(void *)frame->samples;
    const uint16_t *window_q10 = vox_window_q10;
    vox_emphasis by = {vox_pack(-15 * gain, 16 * gain), -mean * gain, 1 << (shift - 1), shift};
    int32_t before = vox_pack(0, x[0]), energy = 0;
    VOX_SETTLE(by.half); /* in a register, the multiply adds it for nothing */
    do {
        VOX_UNROLL(4)
        for (int n = 0; n < turn; n += 4, window_q10 += 4) {
            const vox_two two = vox_next_two(&pairs);
            int32_t first = vox_window_pair(by, before, two.first, window_q10);
            VOX_SETTLE(first);
            const int32_t second = vox_window_pair(by, two.first, two.second, window_q10 + 2);
            vox_put_two(&results, first, second);
            energy = vox_smlad(vox_smlad(energy, first, first), second, second);
            VOX_SETTLE(energy);
            before = two.second;
        }
    } while (window_q10 != vox_window_q10 + VOX_FRAME);
    frame->energy = energy;
}

/* A gain brings the shift to 16, for all but the faintest and the loudest frames. */
VOX_NOINLINE void vox_window(const int16_t *x, int32_t mean, int shift, vox_windowed_frame *frame)
{
    if (VOX_RARELY(shift < 6 || shift > 16))
        vox_window_turns(x, mean, 1, shift, 4, frame);
    else
        vox_window_turns(x, mean, 1 << (16 - shift), 16, VOX_TURN, frame);
}

#elif VOX_THUMB1

/* The portable form's step. `sample` then holds what is carried to the next. */
#define VOX_WINDOW_STEP(carried, sample, offset) \
    "lsls  r7, " sample ", #4\n"                 \
    "adds  " carried ", r7\n"                    \
    "subs  " sample ", r7\n"                     \
    "add   " sample ", r12\n"                    \
    "ldrh  r7, [r1, #" offset "]\n"              \
    "muls  " carried ", r7\n"                    \
    "add   " carried ", lr\n"                    \
    "asrs  " carried ", r2\n"

#define VOX_WINDOW_PAIR(carried, second, offset)  \
    "ldmia r0!, {" second "}\n"                   \
    "sxth  r6, " second "\n"                      \
    "asrs  " second ", #16\n"                     \
    VOX_WINDOW_STEP(carried, "r6", offset)        \
    VOX_WINDOW_STEP("r6", second, offset " + 2")  \
    "mov   r7, r8\n"                              \
    "str   r6, [r3, r7]\n"                        \
    "stmia r3!, {" carried "}\n"

/* 12 instructions a sample, where gcc takes 15. It saves r7, r8 and r10 itself, since a compiler's
 * options decide whether it will. */
VOX_NOINLINE void vox_window(const int16_t *x, int32_t mean, int shift, vox_windowed_frame *frame)
{
    const int32_t first = x[0];
    register const int16_t *r0 __asm__("r0") = x;
    register const uint16_t *r1 __asm__("r1") = vox_window_q10;
    register int r2 __asm__("r2") = shift;
    register int32_t *r3 __asm__("r3") = frame->even;
    register int32_t r4 __asm__("r4") = -15 * first - mean;
    register int32_t r5 __asm__("r5") = -mean;
    register const int16_t *r6 __asm__("r6") = x + VOX_FRAME;
    __asm__ volatile(".syntax unified\n"
                     "mov   r12, r5\n"
                     "mov   lr, r6\n"
                     "mov   r5, r10\n"
                     "mov   r6, r8\n"
                     "push  {r5, r6, r7}\n"
                     "mov   r10, lr\n" /* the end */
                     "movs  r7, %7\n"
                     "lsls  r7, #4\n"
                     "adds  r7, %8\n"
                     "mov   r8, r7\n" /* from an even sample to its odd one */
                     "movs  r7, #1\n"
                     "lsls  r7, r2\n"
                     "lsrs  r7, #1\n"
                     "mov   lr, r7\n" /* a half */
                     "1:\n"
                     VOX_WINDOW_PAIR("r4", "r5", "0")
                     VOX_WINDOW_PAIR("r5", "r4", "4")
                     "adds  r1, #8\n"
                     "cmp   r0, r10\n"
                     "bne   1b\n"
                     "pop   {r5, r6, r7}\n"
                     "mov   r10, r5\n"
                     "mov   r8, r6\n"
                     : "+l"(r0), "+l"(r1), "+l"(r2), "+l"(r3), "+l"(r4), "+l"(r5), "+l"(r6)
                     : "i"(sizeof frame->even / 16), "i"(sizeof frame->even % 16)
                     : "r12", "lr", "cc", "memory");
}

#else

VOX_NOINLINE void vox_window(const int16_t *x, int32_t mean, int shift, vox_windowed_frame *frame)
{
    int32_t carried_q4 = -15 * x[0] - mean;
    const uint16_t *window_q10 = vox_window_q10;
    VOX_UNROLL(2)
    for (int n = 0; n < VOX_HALF_FRAME; n++, x += 2, window_q10 += 2) {
        frame->even[n] = vox_shift_round((16 * x[0] + carried_q4) * window_q10[0], shift);
        frame->odd[n] = vox_shift_round((16 * x[1] - 15 * x[0] - mean) * window_q10[1], shift);
        carried_q4 = -15 * x[1] - mean;
    }
}

#endif

#endif
