/* The LPCC front end: a frame of speech gives a row of 16-bit values, and five rows give features.
 *
 * A delta needs two frames on each side, so features come two frames late. A run of speech repeats
 * its first and last frame outward.
 */
#ifndef VOX_LPCC_H
#define VOX_LPCC_H

#include "vox_lpc.h"
#include "vox_lpcc_gate.h"
#include "vox_lpcc_state.h"

#if VOX_PROSODY
#include "vox_pitch.h"
#endif

#ifndef VOX_MODEL /* the example's */
typedef VOX_LPCC_STATE(VOX_CEPSTRA, VOX_PROSODY) vox_front_end_state;
#endif

enum { VOX_ROWS = 5, VOX_DELAY = 2 };
enum { VOX_ROW_PITCH = VOX_CEPSTRA, VOX_ROW_VOICING, VOX_ROW_GAIN, VOX_ROW_ENERGY };

static inline int vox_was_speech(const vox_front_end_state *state, int frames_ago)
{
    return (state->speech_bits >> frames_ago) & 1;
}

static inline int16_t *vox_row(vox_front_end_state *state, int frames_ago)
{
    const int row = state->newest_row - frames_ago;
    return state->rows[row < 0 ? row + VOX_ROWS : row];
}

static inline void vox_next_row(vox_front_end_state *state, int is_speech)
{
    state->newest_row = (uint8_t)(state->newest_row == VOX_ROWS - 1 ? 0 : state->newest_row + 1);
    state->speech_bits = (uint8_t)(state->speech_bits << 1 | is_speech);
}

static inline void vox_front_end_reset(vox_front_end_state *state)
{
    state->newest_row = state->speech_bits = 0;
    state->pitch_q8 = 0;
}

static inline void vox_front_end_skip(vox_front_end_state *state)
{
    vox_next_row(state, 0);
}

#if VOX_PROSODY
VOX_NOINLINE int32_t vox_track_pitch(vox_front_end_state *state, const int16_t *frame,
                                     const vox_loudness *loudness)
{
    const int continues = vox_was_speech(state, 1);
    return vox_find_pitch(frame, loudness, continues, state->low_band, &state->pitch_q8);
}
#endif

/* Fills a new row. All of its values are scaled to spread over about 1024. */
static inline void vox_front_end_analyse(vox_front_end_state *state, const int16_t *frame,
                                         const vox_loudness *loudness)
{
    vox_next_row(state, 1);
    int16_t *row = vox_row(state, 0);
    const int32_t gain_q8 = vox_lpc_cepstra(frame, loudness, row); /* 0 to 30 octaves */
#if VOX_PROSODY
    const int32_t voicing_q8 = vox_track_pitch(state, frame, loudness);
    row[VOX_ROW_PITCH] = vox_narrow(16 * state->pitch_q8);
    row[VOX_ROW_VOICING] = vox_narrow(16 * (voicing_q8 - 128));
    row[VOX_ROW_GAIN] = vox_narrow(3 * (gain_q8 - 1024));
    row[VOX_ROW_ENERGY] = vox_narrow(2 * loudness->log_energy_q8);
#else
    (void)gain_q8;
#endif
}

VOX_INLINE int8_t vox_feature(int32_t value, int shift)
{
    return (int8_t)vox_shift_saturate(value + (1 << (shift - 1)), shift, 8);
}

/* The cepstra, and then the pitch, voicing and gain if there is prosody. */
static inline void vox_front_end_traits(vox_front_end_state *state, int8_t *traits)
{
    const int16_t *row = vox_row(state, 0);
    VOX_UNROLL(1)
    for (int n = 0; n < VOX_CEPSTRA + 3 * VOX_PROSODY; n++)
        traits[n] = vox_feature(row[n], 6);
}

/* The features of the frame VOX_DELAY ago, which was speech. Of the energy only its slope is kept,
 * so that loudness does not count. */
VOX_NOINLINE void vox_finish_features(vox_front_end_state *state, int8_t *features)
{
    const int16_t *now = vox_row(state, 2);
    const int16_t *before = vox_was_speech(state, 3) ? vox_row(state, 3) : now;
    const int16_t *after = vox_was_speech(state, 1) ? vox_row(state, 1) : now;
    const int16_t *first = before != now && vox_was_speech(state, 4) ? vox_row(state, 4) : before;
    const int16_t *last = after != now && vox_was_speech(state, 0) ? vox_row(state, 0) : after;

    for (int n = 0; n < VOX_CEPSTRA; n++) {
        int32_t delta = after[n] - before[n];
        VOX_SETTLE(delta);
        features[VOX_ORDER + n] = vox_feature(delta + 2 * (last[n] - first[n]), 8);
        features[n] = vox_feature(now[n], 6);
    }
#if VOX_PROSODY
    const int n = VOX_ROW_ENERGY;
    features += 2 * VOX_ORDER;
    features[0] = vox_feature(now[VOX_ROW_PITCH], 6);
    features[1] = vox_feature(now[VOX_ROW_VOICING], 6);
    features[2] = vox_feature(now[VOX_ROW_GAIN], 6);
    features[3] = vox_feature(after[n] - before[n] + 2 * (last[n] - first[n]), 8);
#endif
}

static inline int vox_front_end_features(vox_front_end_state *state, int8_t *features)
{
    if (!vox_was_speech(state, VOX_DELAY))
        return 0;
    vox_finish_features(state, features);
    return 1;
}

#endif
