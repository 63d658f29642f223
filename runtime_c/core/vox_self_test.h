/* The self-test: a digest of all that a model answers about a made-up signal.
 *
 * A model may rightly refuse that signal as a voice, and a refusal would hide the arithmetic behind
 * it. So the test also goes beneath the public calls. codegen/self_test.py is its twin.
 */
#ifndef VOX_SELF_TEST_H
#define VOX_SELF_TEST_H

#include "vox_calls.h"

#if VOX_SLOTS
#include "vox_enroll_more.h"
#endif

/* The signal has three parts, of so many blocks: a reset follows the first, and a gap the second. */
enum { VOX_PROBE_BLOCK = 64, VOX_BLOCKS_DROPPED = 32, VOX_BLOCKS_ENROLLED = 208, VOX_BLOCKS_AFTER = 80 };
enum { VOX_BLOCKS_A_MARGIN = 16, VOX_MADE_UP_SCORE = 4096 };

/* A buzz through a resonance, which both change with every syllable. Start it zeroed. */
typedef struct {
    uint32_t time, noise;
    int32_t last, before_last;
} vox_probe;

static inline int16_t vox_probe_sample(vox_probe *probe)
{
    const uint32_t syllable = probe->time / 2048;
    const int is_loud = probe->time % 2048 >= 512;
    const int32_t pulse = is_loud && probe->time % (48 + 7 * syllable) == 0 ? 4096 : 0;
    const int32_t feedback_q8 = 400 - 60 * (int32_t)(syllable * 3 % 10); /* -140 to 400 */
    probe->time++;
    probe->noise = probe->noise * 1664525u + 1013904223u;
    const int32_t hiss = (int32_t)(probe->noise >> (is_loud ? 23 : 28));
    const int32_t sample = pulse + hiss + (feedback_q8 * probe->last - 200 * probe->before_last) / 256;
    probe->before_last = probe->last;
    probe->last = sample; /* within 2^14 */
    return (int16_t)sample;
}

VOX_NOINLINE void vox_digest(uint32_t *digest, int32_t value)
{
    *digest = *digest * 1000003u + (uint32_t)value;
}

VOX_NOINLINE void vox_digest_each(uint32_t *digest, const int32_t *values, int count)
{
    for (int n = 0; n < count; n++)
        vox_digest(digest, values[n]);
}

VOX_NOINLINE void vox_try_features(vox_state *state, vox_probe *probe, int blocks, uint32_t *digest)
{
    int16_t pcm[VOX_PROBE_BLOCK];
    int8_t features[VOX_FEATURES];
    for (int block = 0; block < blocks; block++) {
        for (int n = 0; n < VOX_PROBE_BLOCK; n++)
            pcm[n] = vox_probe_sample(probe);
        VOX_PUBLIC(push)(state, pcm, VOX_PROBE_BLOCK);
        vox_digest(digest, VOX_PUBLIC(features)(state, features));
        for (int n = 0; n < VOX_FEATURES; n++)
            vox_digest(digest, features[n]);
#ifdef VOX_ENGINE_MARGIN /* A speaker may get no vote from this signal, whatever their tables hold. */
        for (int n = 0; block % VOX_BLOCKS_A_MARGIN == 0 && n < VOX_SPEAKERS; n++)
            vox_digest(digest, VOX_ENGINE_MARGIN(n, features));
#endif
    }
}

#if VOX_SLOTS
/* Made-up bytes are blended with those that follow them. The checksums stand for the result. */
VOX_NOINLINE void vox_try_blending(uint8_t *print, uint32_t *digest)
{
    for (int n = 0; n < VOX_PRINT_BYTES; n++)
        print[n] = (uint8_t)(n * n);
    vox_blend_prints(print + 2, print);
    vox_digest(digest, (int32_t)(vox_load(print + VOX_PRINT_HEADER) >> 1));
    vox_digest(digest, (int32_t)(vox_load(print + VOX_PRINT_END) >> 1));
}

/* Fills the last slot, whether or not the signal may enroll. A damaged voiceprint goes first. */
VOX_NOINLINE void vox_try_enrolling(vox_state *state, uint8_t *print, uint32_t *digest)
{
    vox_digest(digest, vox_enroll_progress(state));
    vox_digest(digest, vox_enroll(state, print));
    if (!vox_has_speech(state))
        return;
    vox_make_print(state, print);
    for (int n = 0; n < VOX_PRINT_BYTES; n++)
        vox_digest(digest, print[n]);
    for (int attempt = 0; attempt < 2; attempt++) {
        print[VOX_PRINT_BYTES / 2] ^= 1;
        vox_digest(digest, vox_attach(state, VOX_SLOTS - 1, print));
    }
    print[0] ^= 1; /* A change after it is attached must be noticed too. */
    vox_digest(digest, vox_voiceprint_of(state, VOX_PLACES - 1) == NULL);
    print[0] ^= 1;
}
#endif

VOX_NOINLINE void vox_try_scores(const vox_state *state, uint32_t *digest)
{
    int32_t scores[VOX_PLACES], measures[VOX_GATE_MEASURES];
    if (VOX_PUBLIC(scores)(state, scores) != VOX_OK)
        return;
    vox_digest_each(digest, scores, VOX_PLACES);
    vox_gate_measure(state->gate_totals, state->count, measures);
    vox_digest_each(digest, measures, VOX_GATE_MEASURES);
    vox_digest(digest, vox_is_speech(state));
}

#if VOX_PAIRS
VOX_NOINLINE void vox_try_checks(const vox_state *state, uint32_t *digest)
{
    if (vox_has_speech(state)) {
        int32_t statistics[VOX_STATISTICS];
        vox_digest(digest, vox_departure_from_speech(state, statistics));
    }
}
#endif

/* One signal has one winner. With made-up scores the first speaker wins, and then the last. */
VOX_NOINLINE void vox_try_choosing(uint32_t *digest)
{
    int32_t scores[VOX_PLACES];
    for (int turn = 0; turn < 2; turn++) {
        for (int n = 0; n < VOX_PLACES; n++)
            scores[n] = n == turn * (VOX_PLACES - 1) ? (int32_t)VOX_MADE_UP_SCORE : 0;
        vox_digest(digest, vox_choose(scores));
        vox_digest(digest, vox_beats_rivals(scores, 0));
    }
    vox_digest(digest, vox_crowd(scores));
}

VOX_NOINLINE void vox_digest_result(uint32_t *digest, const vox_result *result)
{
    vox_digest(digest, result->outcome);
    vox_digest(digest, result->best);
    vox_digest(digest, result->score);
    vox_digest(digest, result->threshold);
}

VOX_NOINLINE void vox_try_verdicts(vox_state *state, uint32_t *digest)
{
    vox_result result = {0, 0, 0, 0, 0};
    VOX_PUBLIC(identify)(state, &result);
    vox_digest_result(digest, &result);
    if (!vox_has_speech(state))
        return;
    VOX_PUBLIC(set_level)(state, VOX_STRICT);
    vox_begin_result(state, &result);
    vox_judge_best(state, &result);
    vox_digest_result(digest, &result);
    VOX_PUBLIC(set_level)(state, VOX_LENIENT);
    vox_judge_claim(state, VOX_PLACES - 1, &result);
    vox_digest_result(digest, &result);
}

/* The refusals: of a sound that never varies, and of a voiceprint that was detached. */
VOX_NOINLINE void vox_try_refusing(vox_state *state, uint32_t *digest)
{
    vox_result result = {0, 0, 0, 0, 0};
    vox_clear(state->gate_totals, VOX_GATE_TOTALS);
    vox_digest(digest, vox_has_speech(state) && vox_is_speech(state));
    VOX_PUBLIC(verify)(state, VOX_PLACES - 1, &result);
    vox_digest_result(digest, &result);
#if VOX_SLOTS
    vox_detach(state, VOX_SLOTS - 1);
    vox_digest(digest, vox_voiceprint_of(state, VOX_PLACES - 1) == NULL);
#endif
}

/* The signal reaches few of the limits that decide who is accepted, so each is read. So is each
 * name. */
static inline void vox_try_tables(uint32_t *digest)
{
    for (int n = 0; n < VOX_LENGTHS; n++) {
        vox_digest(digest, vox_lengths[n]);
        vox_digest(digest, vox_limit(vox_gate_least[0], vox_lengths[n] + 1));
    }
    for (int n = 0; n < VOX_CROWDS; n++)
        vox_digest(digest, vox_crowds[n]);
    for (int n = 0; n < VOX_GATE_MEASURES; n++)
        vox_digest_each(digest, vox_gate_least[n], VOX_LENGTHS);
    for (int level = VOX_STANDARD; level <= VOX_LENIENT; level++) {
        vox_digest_each(digest, vox_verify_thresholds[level], VOX_LENGTHS);
        for (int n = 0; n < VOX_CROWDS; n++)
            vox_digest_each(digest, vox_identify_thresholds[level][n], VOX_LENGTHS);
#if VOX_FLOORS
        vox_digest_each(digest, vox_floors[level], VOX_PLACES);
#endif
    }
#if VOX_SPEAKER_LIFTS
    vox_digest_each(digest, vox_speaker_lifts, VOX_PLACES);
#endif
#if VOX_SUMMARY
    for (size_t n = 0; n < sizeof vox_microphone_units; n++)
        vox_digest(digest, vox_microphone_units[n]);
    for (int n = 0; n < VOX_SUMMARY; n++)
        vox_digest(digest, vox_most_spreads[n]);
    for (int n = 0; n < 2 * VOX_BOUNDS; n++)
        vox_digest(digest, vox_bounds[n / 2][n % 2]);
#endif
    for (int speaker = 0; speaker < VOX_PLACES; speaker++) {
        for (const char *name = VOX_PUBLIC(speaker_name)(speaker); *name; name++)
            vox_digest(digest, (uint8_t)*name);
    }
}

static inline vox_status vox_self_test(vox_state *state)
{
    vox_probe probe = {0, 0, 0, 0};
    uint32_t digest = 0;
    if (VOX_PUBLIC(init)(state) != VOX_OK)
        return VOX_BAD_ARGUMENT;
    vox_try_features(state, &probe, VOX_BLOCKS_DROPPED, &digest);
    vox_digest(&digest, vox_has_speech(state));
    VOX_PUBLIC(reset)(state);
    vox_digest(&digest, vox_merits_verdict(state));
    vox_try_features(state, &probe, VOX_BLOCKS_ENROLLED, &digest);
#if VOX_SLOTS && !defined(VOX_PHRASE)
    uint8_t print[VOX_PRINT_BYTES];
    vox_try_blending(print, &digest);
    vox_try_enrolling(state, print, &digest);
#endif
    VOX_PUBLIC(gap)(state);
    vox_try_features(state, &probe, VOX_BLOCKS_AFTER, &digest);
    vox_try_scores(state, &digest);
#if VOX_PAIRS
    vox_try_checks(state, &digest);
#endif
    vox_try_verdicts(state, &digest);
    vox_try_refusing(state, &digest);
    vox_try_choosing(&digest);
    vox_try_tables(&digest);
    VOX_PUBLIC(init)(state);
    return digest == VOX_SELF_TEST_DIGEST ? VOX_OK : VOX_WRONG_ANSWER;
}

#endif
