/* Decision trees and their boosted ensembles, walked in place from const tables.
 *
 * A tree is laid out in runs of decisions, each followed by its likelier child, so that most steps
 * need no index. vox_model.h describes the tables, and vox_coded_trees.h what may replace them.
 */
#ifndef VOX_ENSEMBLE_H
#define VOX_ENSEMBLE_H

#include "vox_fixed.h"
#include "vox_model.h"

#ifdef VOX_CODED_TREES

typedef struct {
    uint8_t distances[VOX_FEATURES];
} vox_tree_inputs;

static inline void vox_prepare_for_trees(vox_tree_inputs *inputs, const int8_t *features)
{
    int n = 0;
#if VOX_DUAL
    VOX_UNROLL(11)
    for (; n + 4 <= VOX_FEATURES; n += 4) {
        uint32_t four;
        __builtin_memcpy(&four, features + n, sizeof four);
        four ^= 0x80808080u;
        __builtin_memcpy(inputs->distances + n, &four, sizeof four);
    }
#endif
    VOX_UNROLL(4)
    for (; n < VOX_FEATURES; n++)
        inputs->distances[n] = (uint8_t)((uint8_t)features[n] ^ 128);
}

VOX_INLINE int32_t vox_ensemble_margin_q8(const vox_coded_ensemble *ensemble,
                                          const vox_tree_inputs *inputs)
{
    return (*ensemble)(inputs->distances);
}

#else

/* Each feature, as its distance from -128 and from 127. A decision that reads the second is the
 * opposite of one that reads the first, so either child may come next. */
typedef struct {
    uint8_t distances[2 * VOX_FEATURES];
} vox_tree_inputs;

static inline void vox_prepare_for_trees(vox_tree_inputs *inputs, const int8_t *features)
{
    VOX_UNROLL(4)
    for (int n = 0; n < VOX_FEATURES; n++) {
        const int distance = (uint8_t)features[n] ^ 128;
        inputs->distances[2 * n] = (uint8_t)distance;
        inputs->distances[2 * n + 1] = (uint8_t)~distance;
    }
}

/* Negative if the tree whose root is `decision` votes against the frame. */
VOX_INLINE int32_t vox_tree_vote(const vox_decision *decision, const vox_tree_inputs *inputs)
{
    for (;;) {
        int32_t distance, limit;
        do {
            distance = inputs->distances[decision->input];
            limit = decision->limit;
            VOX_SETTLE(limit);
            decision++;
            VOX_SETTLE(decision);
        } while (distance < limit);
        const int32_t exit = decision[-1].exit;
        if (exit <= 0)
            return distance + exit;
        decision += exit;
    }
}

/* The alphas of the trees that vote for a frame, less those of the rest. */
VOX_NOINLINE int32_t vox_ensemble_margin_q8(const vox_ensemble *ensemble,
                                            const vox_tree_inputs *inputs)
{
    const vox_tree *tree = ensemble->trees, *const end = tree + ensemble->tree_count;
    const vox_decision *root = ensemble->decisions;
    int32_t against_q8 = 0; /* at most 65535 trees of 32767 */
    do {
        const int32_t is_against = vox_tree_vote(root, inputs) >> 31; /* as a mask */
        against_q8 += tree->alpha_q8 & is_against;
        root += tree->decision_count;
    } while (++tree != end);
    return ensemble->weight_q8 - against_q8 - against_q8;
}

/* Whether that margin is at least 0. It walks no more trees once a side has its majority. */
VOX_NOINLINE int vox_ensemble_accepts(const vox_ensemble *ensemble, const vox_tree_inputs *inputs)
{
    const vox_decision *root = ensemble->decisions;
    int32_t spare_q8 = ensemble->weight_q8 >> 1, lacking_q8 = ensemble->weight_q8 - spare_q8;
    for (const vox_tree *tree = ensemble->trees;; root += tree++->decision_count) {
        if (vox_tree_vote(root, inputs) < 0) {
            if ((spare_q8 -= tree->alpha_q8) < 0)
                return 0;
        } else if ((lacking_q8 -= tree->alpha_q8) <= 0) {
            return 1;
        }
    }
}

#endif

#endif
