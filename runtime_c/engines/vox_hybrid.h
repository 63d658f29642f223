/* The hybrid engine: a likelihood ratio, and boosted trees that correct it. */
#ifndef VOX_HYBRID_H
#define VOX_HYBRID_H

#include "vox_choose.h"
#include "vox_ensemble.h"
#include "vox_quadratic_form.h"
#include "vox_totals.h"

#if VOX_MEANS
/* After the speakers' totals come those of the features, each plus 128, and then how often their
 * frames counted: at most 64 times each, so all stay within 2^29. */
static inline void vox_tally_means(int32_t *totals, const int8_t *features, int shift)
{
    for (int n = 0; n < VOX_MEANS; n++)
        totals[n] += (features[vox_mean_columns[n]] + 128) << shift;
    totals[VOX_MEANS] += 1 << shift;
}

/* A score falls with the logarithm of how far the mean features lie from the speaker's. */
static inline void vox_subtract_distances(const int32_t *totals, int32_t *scores_q12)
{
    const int32_t count = vox_max(totals[VOX_MEANS], 1);
    int8_t means[VOX_FEATURES] = {0};
    for (int n = 0; n < VOX_MEANS; n++)
        means[vox_mean_columns[n]] = (int8_t)(vox_divide(totals[n] + count / 2, count) - 128);
    for (int n = 0; n < VOX_SPEAKERS; n++) {
        const int32_t distance = vox_max(vox_large_form_value(vox_distances[n], means), 1);
        scores_q12[n] -= (VOX_DISTANCE_WEIGHT_Q8 * vox_log2_q8((uint32_t)distance)) >> 4;
    }
}
#endif

/* A frame's evidence: the Gaussians' log-likelihood ratio, clipped so that a thump cannot decide a
 * clip, and the trees' margin. Training keeps the sum within 2^15. An unvoiced frame counts less. */
static inline void vox_engine_tally(vox_engine_state *state, const int8_t *features)
{
    const int shift = (features[VOX_VOICING_COLUMN] < VOX_LEAST_VOICED) * VOX_UNVOICED_SHIFT;
    vox_tree_inputs inputs;
    vox_prepare_for_trees(&inputs, features);
    for (int n = 0; n < VOX_SPEAKERS; n++) {
        const int32_t ratio_q8 = vox_form_value(&vox_forms[n], features) >> vox_shifts[n];
        const int32_t held_q8 = vox_min(vox_max(ratio_q8, -VOX_MOST_RATIO_Q8), VOX_MOST_RATIO_Q8);
        const int32_t margin_q8 = vox_ensemble_margin_q8(&vox_ensembles[n], &inputs);
        state->totals[n] += (held_q8 + margin_q8) >> shift;
    }
#if VOX_MEANS
    vox_tally_means(state->totals + VOX_SPEAKERS, features, VOX_UNVOICED_SHIFT - shift);
#endif
}

VOX_STATIC void vox_engine_scores(const vox_engine_state *state, int32_t count, int32_t *scores_q12)
{
    for (int n = 0; n < VOX_SPEAKERS; n++)
        scores_q12[n] = vox_mean(state->totals[n], count, 4) - vox_offsets_q12[n];
#if VOX_MEANS
    vox_subtract_distances(state->totals + VOX_SPEAKERS, scores_q12);
#endif
}

static inline int vox_engine_choose(const int32_t *scores_q12)
{
    return vox_choose_top(scores_q12, VOX_SPEAKERS);
}

#endif
