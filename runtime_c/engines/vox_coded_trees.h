/* Small trees as code, which a model's tables may offer in place of their vox_decisions.
 *
 * In Thumb, a comparison and its branch take 4 bytes, as a decision does, and a speaker's features
 * stay in registers. That is four times as quick as the walk. On other cores it would be larger.
 */
#ifndef VOX_CODED_TREES_H
#define VOX_CODED_TREES_H

#include "vox_tuning.h"

#if VOX_TUNED && defined(__thumb__)
#define VOX_CODED_TREES

/* An ensemble's margin, from each feature's distance from -128. */
typedef int32_t (*vox_coded_ensemble)(const uint8_t *distances);

/* The empty statement hides what earlier comparisons have shown. A compiler would use that to make
 * a copy of each later tree for each outcome, in up to four times the flash. */
VOX_INLINE int vox_above(uint32_t *distance, uint32_t limit)
{
    __asm__ volatile("" : "+r"(*distance));
    return *distance > limit;
}
#endif

#endif
