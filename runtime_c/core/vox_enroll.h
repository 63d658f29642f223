/* The calls of a model with slots: making a voiceprint of an utterance, and attaching one. */
#ifndef VOX_ENROLL_H
#define VOX_ENROLL_H

#include "vox_calls.h"

static inline int vox_enroll_progress(const vox_state *state)
{
    return state ? vox_min(100 * state->count / VOX_ENROLL_FRAMES, 100) : (int)VOX_BAD_ARGUMENT;
}

static inline vox_status vox_judge_speech(const vox_state *state)
{
    if (state->count < VOX_ENROLL_FRAMES)
        return VOX_TOO_LITTLE_SPEECH;
    if (state->slots.clipped > state->heard / VOX_FRAMES_A_CLIPPED)
        return VOX_CLIPPED;
#if VOX_SUMMARY
    const vox_status status = vox_judge_evidence(state);
    if (status != VOX_OK)
        return status;
#else
    if (!vox_engine_is_voiced(&state->engine, state->count))
        return VOX_NOT_SPEECH;
#endif
    return vox_is_speech(state) ? VOX_OK : VOX_NOT_SPEECH;
}

#if VOX_HALVES
/* What one half of the utterance scores against the other. `print` is scratch memory. */
static inline int32_t vox_self_score_q16(const vox_state *state, int16_t *scratch, uint8_t *print)
{
    const int32_t blocks = (state->count + VOX_BLOCK_FRAMES) / (2 * VOX_BLOCK_FRAMES);
    vox_engine_state rest;
    vox_engine_embed(&state->half, blocks * VOX_BLOCK_FRAMES, scratch);
    vox_write_print(print, scratch, 0);
    for (int n = 0; n < VOX_TOTALS; n++)
        rest.totals[n] = state->engine.totals[n] - state->half.totals[n];
    vox_engine_embed(&rest, state->count - blocks * VOX_BLOCK_FRAMES, scratch);
    return vox_similarity_q16(scratch, print);
}
#endif

/* A voiceprint of the utterance, whether or not it may enroll. */
VOX_NOINLINE void vox_make_print(const vox_state *state, uint8_t *print)
{
    int16_t weights_q14[VOX_WEIGHTS];
    int32_t measures = 0;
#if VOX_MEASURED_PRINTS
#if VOX_HALVES
    measures = vox_self_score_q16(state, weights_q14, print) >> 8;
#else
    int32_t of_gate[VOX_GATE_MEASURES];
    vox_gate_measure(state->gate_totals, state->count, of_gate);
    measures = vox_min(of_gate[VOX_GATE_MEASURES - 1] >> 4, VOX_PRINT_MOST_MOTION);
#endif
    measures = vox_min(vox_max(measures, 0), 255);
    measures |= vox_log2_q8((uint32_t)vox_min(state->count, 2048)) >> 4 << 8;
#endif
    vox_engine_embed(&state->engine, state->count, weights_q14);
    vox_write_print(print, weights_q14, (uint32_t)measures);
}

static inline int32_t vox_snr_db(const vox_state *state)
{
#if VOX_PAIRS
    if (state->statistics.count)
        return vox_shift_round(3 * vox_column_mean_q4(state, 2 * VOX_SNR), 6);
#endif
    (void)state;
    return 0;
}

VOX_NOINLINE vox_status vox_enroll(const vox_state *state, uint8_t *print)
{
    if (!print)
        return VOX_BAD_ARGUMENT;
    for (int n = 0; n < VOX_PRINT_BYTES; n++)
        print[n] = 0;
    const vox_status status = state ? vox_judge_speech(state) : (vox_status)VOX_BAD_ARGUMENT;
    if (status == VOX_OK)
        vox_make_print(state, print);
    return status;
}

/* Whether a verdict on an enrollment's speech accepts it with room to spare, or scores it nearly as
 * its own print would. */
static inline int vox_is_clear_match(const vox_result *result, const uint8_t *print)
{
#if VOX_SUMMARY
    if (result->best >= 0 && result->score >= (vox_energy_q16(print) >> 8) * VOX_SAME_PRINT_Q8)
        return 1;
    return result->outcome == VOX_SPEAKER && result->threshold > 0 &&
           result->score >= (result->threshold >> 8) * VOX_MATCH_Q8;
#else
    (void)result;
    (void)print;
    return 0;
#endif
}

VOX_COLD vox_status vox_enroll_for(const vox_state *state, int slot, uint8_t *print,
                                   vox_enrollment *report)
{
    vox_result result;
    if (!state || !print || !report || slot < 0 || slot >= VOX_SLOTS)
        return VOX_BAD_ARGUMENT;
    const vox_status status = vox_enroll(state, print);
    VOX_PUBLIC(identify)(state, &result);
    report->speech_ms = result.speech_ms;
    report->snr_db = vox_snr_db(state);
    report->match = -1;
    if (status != VOX_OK || result.best == VOX_SPEAKERS + slot || !vox_is_clear_match(&result, print))
        return status;
    report->match = result.best;
    vox_enroll(NULL, print); /* only zeroes it */
    return VOX_ALREADY_ENROLLED;
}

static inline vox_status vox_detach(vox_state *state, int slot)
{
    if (!state || slot < 0 || slot >= VOX_SLOTS)
        return VOX_BAD_ARGUMENT;
    state->slots.attached[slot] = NULL;
#ifdef VOX_PHRASE
    vox_forget_words(state, VOX_SPEAKERS + slot);
#endif
    return VOX_OK;
}

static inline vox_status vox_attach(vox_state *state, int slot, const uint8_t *print)
{
    if (vox_detach(state, slot) != VOX_OK || !print)
        return VOX_BAD_ARGUMENT;
    const vox_status status = vox_check_print(print);
    if (status == VOX_OK) {
        state->slots.attached[slot] = print;
        state->slots.hashes[slot] = vox_hash_print(print);
    }
    return status;
}

#endif
