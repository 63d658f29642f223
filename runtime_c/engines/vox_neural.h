/* The neural engine: a causal network takes one step for every two frames of speech, and the
 * statistics of its last layers over the utterance give the embedding.
 *
 * A step's second frame runs about half of its layers, and the next frame runs the rest.
 */
#ifndef VOX_NEURAL_H
#define VOX_NEURAL_H

#include "vox_neural_head.h"
#include "vox_neural_pooling.h"
#include "vox_neural_state.h"

#ifndef VOX_MODEL /* the example's */
typedef VOX_NEURAL_STATE(VOX_TOTALS, VOX_FEATURES, VOX_CHANNELS, VOX_RESIDUALS, VOX_DELAYS)
    vox_engine_state;
#endif

enum {
    VOX_STEP_INPUTS = 2 * VOX_FEATURES,
    VOX_WIDEST_INPUTS =
        VOX_CHANNELS + (VOX_CHANNELS > VOX_STEP_INPUTS ? VOX_CHANNELS : VOX_STEP_INPUTS),
    VOX_HEAD_INPUTS = (2 * VOX_POOLED + VOX_PAIRED * (VOX_PAIRED + 1) / 2 + 7) / 8 * 8
};

/* `count` is a multiple of 4. */
VOX_NOINLINE void vox_clear_activations(uint8_t *activations, int count)
{
    for (const uint8_t *const end = activations + count; activations < end; activations += 4) {
#if VOX_DUAL
        const uint32_t zeros = 0;
        __builtin_memcpy(activations, &zeros, sizeof zeros);
#else
        activations[0] = activations[1] = activations[2] = activations[3] = 0;
#endif
    }
}

static inline void vox_copy_channels(uint8_t *to, const uint8_t *from)
{
    VOX_UNROLL(4)
#if VOX_DUAL
    for (int n = 0; n < VOX_CHANNELS; n += 4)
        __builtin_memcpy(to + n, from + n, 4);
#else
    for (int n = 0; n < VOX_CHANNELS; n++)
        to[n] = from[n];
#endif
}

static inline void vox_engine_reset(vox_engine_state *state)
{
    vox_clear(state->totals, VOX_TOTALS);
    for (int n = 0; n < VOX_DELAYS; n++)
        vox_clear_activations(state->past[n], VOX_CHANNELS);
    for (int n = 0; n < VOX_RESIDUALS; n++)
        state->oldest[n] = 0;
    state->frames_held = 0;
}

/* Adds to the channels what a block's layer makes of them, now and its delay before. */
VOX_NOINLINE void vox_run_residual(vox_engine_state *state, int index, uint32_t *prepared)
{
    const vox_residual *const block = vox_residuals + index;
    const int oldest = state->oldest[index];
    uint8_t *const past = state->past[block->first_past + oldest];
    const int32_t sum = vox_prepare(state->channels, VOX_CHANNELS, prepared) +
                        vox_prepare(past, VOX_CHANNELS, prepared + VOX_CHANNELS / 2);
    vox_copy_channels(past, state->channels);
    state->oldest[index] = (uint8_t)(oldest + 1 < block->delay ? oldest + 1 : 0);
    vox_add_layer(&block->layer, prepared, sum, state->channels);
}

static inline void vox_begin_step(vox_engine_state *state, uint32_t *prepared)
{
    const int32_t sum = vox_prepare(state->inputs, VOX_STEP_INPUTS, prepared);
    vox_clear_activations(state->channels, VOX_CHANNELS);
    vox_add_layer(&vox_first_layer, prepared, sum, state->channels);
    for (int index = 0; index < VOX_EARLY_RESIDUALS; index++)
        vox_run_residual(state, index, prepared);
}

static inline void vox_finish_step(vox_engine_state *state, uint32_t *prepared)
{
    uint8_t outputs[VOX_POOLED + VOX_PAIRED + 1];
    for (int index = VOX_EARLY_RESIDUALS; index < VOX_RESIDUALS; index++)
        vox_run_residual(state, index, prepared);
    int32_t sum = vox_prepare(state->channels, VOX_CHANNELS, prepared);
    vox_clear_activations(outputs, VOX_POOLED + VOX_PAIRED + 1);
    vox_add_layer(&vox_pooled_layer, prepared, sum, outputs);
    sum += vox_prepare(state->inputs, VOX_STEP_INPUTS, prepared + VOX_CHANNELS / 2);
    vox_add_layer(&vox_paired_layer, prepared, sum, outputs + VOX_POOLED);
    vox_pool(state->totals, outputs, outputs + VOX_POOLED);
}

VOX_NOINLINE void vox_engine_tally(vox_engine_state *state, const int8_t *features)
{
    uint32_t prepared[VOX_WIDEST_INPUTS / 2];
    if (state->frames_held == 2) {
        vox_finish_step(state, prepared);
        state->frames_held = 0;
    }
    uint8_t *const inputs = state->inputs + VOX_FEATURES * state->frames_held++;
    VOX_UNROLL(8)
    for (int n = 0; n < VOX_FEATURES; n++)
        inputs[n] = vox_activation(features[n] + VOX_NEURAL_ZERO);
    if (state->frames_held == 2)
        vox_begin_step(state, prepared);
}

/* The pooled channels' means, then their standard deviations, then the pairs' covariances, and
 * then zeros up to a multiple of 8. */
static inline void vox_head_inputs(const int32_t *totals, uint8_t *statistics)
{
    const vox_divisor divisor = vox_divisor_of(totals);
    const int32_t *const sums = totals + 1, *const squares = sums + VOX_POOLED;
    const int32_t *const pairs = squares + VOX_POOLED, *product = pairs + VOX_PAIRED;
    int at = 0;
    for (int n = 0; n < VOX_POOLED; n++, at++)
        statistics[at] = vox_standardise(vox_average_q8(&divisor, sums[n]), vox_standards + at);
    for (int n = 0; n < VOX_POOLED; n++, at++) {
        const int32_t deviation_q8 = vox_deviation_q8(&divisor, squares[n], sums[n]);
        statistics[at] = vox_standardise(deviation_q8, vox_standards + at);
    }
    for (int row = 0; row < VOX_PAIRED; row++) {
        for (int n = 0; n <= row; n++, at++) {
            const int32_t value_q16 =
                vox_covariance_q16(&divisor, *product++, pairs[row], pairs[n]);
            statistics[at] = vox_standardise(vox_shift_round(value_q16, 14), vox_standards + at);
        }
    }
    for (; at < VOX_HEAD_INPUTS; at++)
        statistics[at] = vox_standardise(0, vox_standards + at);
}

VOX_NOINLINE void vox_engine_embed(const vox_engine_state *state, int32_t count,
                                   int16_t *embedding_q14)
{
    uint8_t statistics[VOX_HEAD_INPUTS];
    int32_t sums[VOX_WEIGHTS];
    (void)count;
    vox_head_inputs(state->totals, statistics);
    vox_apply_head(&vox_neural_head, statistics, sums, embedding_q14);
}

#define VOX_ENGINE_NORMALISE(embedding_q14) vox_normalise(&vox_neural_head, embedding_q14, 4)

/* The totals cannot tell, so the speech gate alone decides. */
static inline int vox_engine_is_voiced(const vox_engine_state *state, int32_t count)
{
    (void)state;
    (void)count;
    return 1;
}

#endif
