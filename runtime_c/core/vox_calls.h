/* The calls that every model has. Its header documents them, and its .c file gives them their
 * public names. */
#ifndef VOX_CALLS_H
#define VOX_CALLS_H

#include "vox_levels.h"
#include "vox_stream.h"
#include "vox_verdict.h"

static inline vox_status vox_reset(vox_state *state)
{
    if (!state)
        return VOX_BAD_ARGUMENT;
#ifdef VOX_PHRASE
    state->phrase.is_taking = state->phrase.takes = 0;
#endif
    vox_start_utterance(state);
    return VOX_OK;
}

static inline vox_status vox_init(vox_state *state)
{
    if (!state)
        return VOX_BAD_ARGUMENT;
    state->level = VOX_STANDARD;
    state->noise_floor_q8 = VOX_FIRST_FLOOR_Q8;
#if VOX_SLOTS
    for (int slot = 0; slot < VOX_SLOTS; slot++)
        state->slots.attached[slot] = NULL;
#endif
    return vox_reset(state);
}

static inline vox_status vox_push(vox_state *state, const int16_t *pcm, size_t count)
{
    if (!state || (!pcm && count > 0))
        return VOX_BAD_ARGUMENT;
    for (size_t done = 0; done < count;)
        done += vox_take(state, pcm + done, count - done);
    return VOX_OK;
}

/* Drops the unfinished frame, and ends the run of speech as silence would. */
static inline vox_status vox_gap(vox_state *state)
{
    if (!state)
        return VOX_BAD_ARGUMENT;
    vox_drop_samples(state);
    for (int n = 0; n < VOX_DELAY; n++) {
        vox_front_end_skip(&state->front_end);
        vox_score_frame(state);
    }
    return VOX_OK;
}

VOX_NOINLINE vox_status vox_identify(const vox_state *state, vox_result *result)
{
    if (vox_begin_result(state, result) != VOX_OK)
        return VOX_BAD_ARGUMENT;
    if (vox_merits_verdict(state))
        vox_judge_best(state, result);
    return VOX_OK;
}

static inline vox_status vox_verify(const vox_state *state, int speaker, vox_result *result)
{
    if (vox_begin_result(state, result) != VOX_OK || speaker < 0 || speaker >= VOX_PLACES)
        return VOX_BAD_ARGUMENT;
    if (vox_merits_verdict(state))
        vox_judge_claim(state, speaker, result);
    return VOX_OK;
}

static inline size_t vox_listen(vox_state *state, const int16_t *pcm, size_t count,
                                vox_result *result)
{
    size_t done = 0;
    vox_begin_result(NULL, result);
    if (!state || !pcm || !result)
        return count;
    while (done < count && result->outcome == VOX_NO_SPEECH) {
        if (vox_has_ended(state))
            vox_start_utterance(state);
        done += vox_take(state, pcm + done, count - done);
        if (vox_has_ended(state))
            VOX_PUBLIC(identify)(state, result);
    }
    if (result->outcome == VOX_NO_SPEECH)
        result->speech_ms = 0;
    return done;
}

static inline vox_status vox_set_level(vox_state *state, int level)
{
    if (!state || level < VOX_STANDARD || level > VOX_LENIENT)
        return VOX_BAD_ARGUMENT;
    state->level = (uint8_t)level;
    return VOX_OK;
}

static inline const char *vox_speaker_name(int speaker)
{
    return speaker >= 0 && speaker < VOX_PLACES ? vox_names[speaker] : "";
}

static inline int vox_speaker_index(const char *name)
{
    if (!name || !*name)
        return -1;
    VOX_UNROLL(1)
    for (int speaker = 0; speaker < VOX_PLACES; speaker++) {
        for (size_t n = 0; name[n] == vox_names[speaker][n]; n++) {
            if (name[n] == '\0')
                return speaker;
        }
    }
    return -1;
}

static inline vox_status vox_measure(const vox_state *state, const int16_t *pcm, size_t count,
                                     vox_levels *levels)
{
    if (!state || !pcm || !levels || count < 1 || count > VOX_MOST_MEASURED)
        return VOX_BAD_ARGUMENT;
    vox_read_meters(pcm, (int32_t)count, state->noise_floor_q8, levels);
    return VOX_OK;
}

static inline vox_status vox_scores(const vox_state *state, int32_t *scores)
{
    if (!state || !scores)
        return VOX_BAD_ARGUMENT;
    if (!vox_has_speech(state))
        return VOX_TOO_LITTLE_SPEECH;
    vox_score_all(state, scores);
    return VOX_OK;
}

static inline int32_t vox_features(const vox_state *state, int8_t *features)
{
    if (!state || !features)
        return VOX_BAD_ARGUMENT;
    VOX_UNROLL(1)
    for (int n = 0; n < VOX_FEATURES; n++)
        features[n] = state->features[n];
    return state->heard;
}

#endif
