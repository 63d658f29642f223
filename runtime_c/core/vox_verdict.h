/* The decision rule: from scores to a verdict. */
#ifndef VOX_VERDICT_H
#define VOX_VERDICT_H

#include "vox_fixed.h"
#include "vox_scores.h"

#if VOX_PAIRS
#include "vox_statistics.h"
#endif

#define VOX_ALWAYS (-(1 << 29)) /* the threshold of a closed set, which accepts any sound */

/* A row's value for `count` frames, at least the first length: on a line between two lengths, and
 * flat past them. */
VOX_NOINLINE int32_t vox_limit(const int32_t *row, int32_t count)
{
    for (int n = 1; n < VOX_LENGTHS; n++) {
        if (count < vox_lengths[n]) {
            const int32_t run = vox_lengths[n] - vox_lengths[n - 1];
            return row[n - 1] + vox_divide(row[n] - row[n - 1], run) * (count - vox_lengths[n - 1]);
        }
    }
    return row[VOX_LENGTHS - 1];
}

/* Whether the utterance passes the front end's speech gate. */
VOX_NOINLINE int vox_is_speech(const vox_state *state)
{
    int32_t measures[VOX_GATE_MEASURES];
    vox_gate_measure(state->gate_totals, state->count, measures);
    for (int n = 0; n < VOX_GATE_MEASURES; n++) {
        if (measures[n] < vox_limit(vox_gate_least[n], state->count))
            return 0;
    }
    return 1;
}

static inline int vox_has_speech(const vox_state *state)
{
    return state->count >= vox_lengths[0];
}

/* Whether there is enough for a verdict, and it sounds like speech. */
VOX_NOINLINE int vox_merits_verdict(const vox_state *state)
{
#if VOX_PAIRS
    int32_t statistics[VOX_STATISTICS];
    return vox_has_speech(state) && vox_departure_from_speech(state, statistics) <= VOX_SPEECH_LIMIT;
#else
    return vox_has_speech(state);
#endif
}

/* Begins a result that accepts nobody. */
static inline vox_status vox_begin_result(const vox_state *state, vox_result *result)
{
    if (!result)
        return VOX_BAD_ARGUMENT;
    result->outcome = VOX_NO_SPEECH;
    result->best = -1;
    result->score = result->threshold = 0;
    result->speech_ms = state ? (uint32_t)state->heard * VOX_HOP / (VOX_RATE / 1000) : 0;
    return state ? VOX_OK : VOX_BAD_ARGUMENT;
}

/* The competitive test, cross-multiplied so that a runner-up of 0 needs no special case. */
static inline int vox_beats_rivals(const int32_t *scores, int speaker)
{
    for (int rival = 0; VOX_RATIO_Q8 && rival < VOX_PLACES; rival++) {
        if (rival != speaker &&
            (int64_t)256 * scores[speaker] < (int64_t)VOX_RATIO_Q8 * scores[rival])
            return 0;
    }
    return 1;
}

#if VOX_LIFT
/* A microphone, a noise or words that an enrollment and an utterance share lift every score, an
 * impostor's too. These measures predict by how much. The result is within 2^26. */
static inline int32_t vox_predict_lift(const vox_state *state, const uint8_t *print)
{
    int32_t measures[VOX_GATE_MEASURES];
    vox_gate_measure(state->gate_totals, state->count, measures);
    const int32_t motion = vox_min(vox_max(measures[VOX_GATE_MEASURES - 1], 0), VOX_MOST_MOTION);
    const int32_t lift = (VOX_MOTION_WEIGHT_Q8 * motion) >> 8;
    if (!VOX_PLAIN_PRINTS || (VOX_MEASURED_PRINTS && print[4] == VOX_PRINT_MEASURED)) {
        const int32_t length_q4 = vox_min(print[VOX_PRINT_LENGTH], VOX_MOST_LENGTH_Q4);
        const int32_t slope_q8 = VOX_SELF_SCORE_WEIGHT_Q8 + VOX_PRODUCT_WEIGHT_Q8 * length_q4;
        const int32_t shortfall_q4 = vox_max(VOX_SHORT_LENGTH_Q4 - length_q4, 0);
        return lift + VOX_SHORTFALL_WEIGHT * vox_min(shortfall_q4, VOX_MOST_SHORTFALL_Q4) +
               ((slope_q8 * print[VOX_PRINT_SELF_SCORE] + VOX_LENGTH_WEIGHT_Q8 * length_q4) >> 8);
    }
    return lift + VOX_UNMEASURED_LIFT + ((VOX_ENERGY_WEIGHT_Q8 * vox_energy_q16(print)) >> 8);
}
#endif

/* What a claim's threshold gains over the table's. */
static inline int32_t vox_lift(const vox_state *state, int speaker)
{
#if VOX_LIFT
    const uint8_t *print = vox_voiceprint_of(state, speaker);
    return print ? vox_predict_lift(state, print) : 0;
#elif VOX_SPEAKER_LIFTS
    (void)state;
    return vox_speaker_lifts[speaker];
#else
    (void)state;
    (void)speaker;
    return 0;
#endif
}

VOX_NOINLINE void vox_judge(const vox_state *state, const int32_t *scores, int speaker,
                            const int32_t *thresholds, vox_result *result)
{
    result->best = speaker;
    result->score = scores[speaker];
    result->threshold = vox_limit(thresholds, state->count);
#if VOX_FLOORS
    result->threshold = vox_max(result->threshold, vox_floors[state->level][speaker]);
#endif
    if (result->threshold != VOX_ALWAYS)
        result->threshold += vox_lift(state, speaker);
    const int accepted = result->score >= result->threshold && vox_beats_rivals(scores, speaker) &&
                         (result->threshold == VOX_ALWAYS || vox_is_speech(state));
    result->outcome = accepted ? VOX_SPEAKER : VOX_UNKNOWN;
#ifdef VOX_PHRASE /* A refusal must not tell whether the voice or the words were wrong. */
    result->score = accepted ? result->score : 0;
#endif
}

/* The more are enrolled, the more chances an impostor has, and the stricter the thresholds. */
static inline int vox_crowd(const int32_t *scores)
{
    int enrolled = 0, crowd = 0;
    for (int speaker = 0; speaker < VOX_PLACES; speaker++)
        enrolled += scores[speaker] != VOX_NOBODY;
    while (crowd < VOX_CROWDS - 1 && vox_crowds[crowd] < enrolled)
        crowd++;
    return crowd;
}

static inline void vox_judge_best(const vox_state *state, vox_result *result)
{
    int32_t scores[VOX_PLACES];
    vox_score_all(state, scores);
    const int best = vox_choose(scores);
    if (best < 0)
        result->outcome = VOX_UNKNOWN;
    else
        vox_judge(state, scores, best, vox_identify_thresholds[state->level][vox_crowd(scores)],
                  result);
#ifdef VOX_PHRASE /* Nor whose words they were. */
    result->best = result->outcome == VOX_SPEAKER ? best : -1;
#endif
}

static inline void vox_judge_claim(const vox_state *state, int speaker, vox_result *result)
{
    int32_t scores[VOX_PLACES];
    vox_score_all(state, scores);
    vox_judge(state, scores, speaker, vox_verify_thresholds[state->level], result);
}

#endif
