/* Is it one recording, played again? People never repeat the rise and fall of their loudness so
 * closely. An early stretch of the log energy, pauses and all, is sought in what follows it. */
#ifndef VOX_REPEATS_H
#define VOX_REPEATS_H

#include "vox_voices.h"

enum { VOX_CONTOUR_FRAMES = 64 };

/* Takes every frame. */
VOX_NOINLINE void vox_seek_repeat(vox_findings *findings, int32_t log_energy_q8)
{
    uint8_t *const energies = findings->energies;
    if (findings->frames < VOX_REPEAT_FIRST_FRAME || findings->frames >= VOX_REPEAT_LAST_FRAME)
        return;
    const uint32_t age = findings->age++;
    const int32_t energy = log_energy_q8 >> 6;
    energies[vox_kept_at(age, VOX_CONTOUR_FRAMES)] = (uint8_t)energy;
    if (age > 0 && age < VOX_CONTOUR_FRAMES)
        findings->motion += vox_abs(energy - energies[age - 1]);
    /* It counts by the contour's share of speech, since one word before a pause is like another. */
    if (age == VOX_CONTOUR_FRAMES - 1)
        findings->motion *= (int32_t)findings->frames - VOX_REPEAT_FIRST_FRAME + 1; /* below 2^20 */
    if (age < 2 * VOX_CONTOUR_FRAMES - 1)
        return;

    int32_t slack = findings->motion * VOX_REPEAT_MISMATCH_Q8 >> 14;
    const uint8_t *ring = energies + VOX_CONTOUR_FRAMES;
    VOX_SETTLE(ring);
    for (uint32_t n = VOX_CONTOUR_FRAMES; slack > 0; n--) {
        if (n == 0) {
            findings->repeats = 1;
            return;
        }
        slack -= vox_abs(energies[n - 1] - ring[(age + n) % VOX_CONTOUR_FRAMES]);
    }
}

#endif
