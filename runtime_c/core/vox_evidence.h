/* Is it fit to enroll? What a model with slots gathers from each frame, and its judgement. */
#ifndef VOX_EVIDENCE_H
#define VOX_EVIDENCE_H

#include "vox_levels.h"
#include "vox_repeats.h"

enum {
    VOX_FRAMES_AN_EXAMINED = 4, /* the order of samples is examined in one frame in so many */
    VOX_EXAMINED_SAMPLES = 50,
    VOX_MOST_EVIDENCE = 1 << 22 /* frames of speech: about a day */
};

static inline void vox_clear_evidence(vox_state *state)
{
    vox_findings *findings = &state->evidence.findings;
    VOX_SETTLE(findings);
    findings->frames = findings->swapped = findings->doubled = findings->age = 0;
    findings->motion = findings->repeats = 0;
    vox_clear(state->evidence.block, VOX_TRAITS);
}

/* Takes every frame, after any description of it. */
VOX_NOINLINE void vox_gather_evidence(vox_state *state, const int16_t *frame, int is_speech,
                                      int32_t log_energy_q8)
{
    vox_findings *findings = &state->evidence.findings;
    VOX_SETTLE(findings);
    if (is_speech && findings->frames < VOX_MOST_EVIDENCE) {
        vox_add_to_block(state->evidence.block, state->statistics.description);
        if (++findings->frames % VOX_SUMMARY_FRAMES == 0)
            vox_summarise(state->evidence.block, findings->frames, state->evidence.summaries);
        /* Never in the frame that ends a block, which has enough to do. */
        if (findings->frames % VOX_FRAMES_AN_EXAMINED == 1) {
            const vox_status fault = vox_sample_fault(frame, VOX_EXAMINED_SAMPLES);
            findings->swapped += fault == VOX_SWAPPED_SAMPLES;
            findings->doubled += fault == VOX_DOUBLED_SAMPLES;
        }
    }
    vox_seek_repeat(findings, log_energy_q8);
}

/* A resonance, an echo or a lost band moves a few of the traits' means far, in more directions than
 * a classifier has units. So the first statistic, the length, which every enrollment has at its
 * greatest, gains how far they lie outside their bounds. */
static inline void vox_add_strays(int32_t *statistics)
{
    for (int n = 0; n < VOX_BOUNDS; n++) {
        const int32_t mean = statistics[VOX_COMMON_TRAITS + n] >> 2;
        const int32_t stray = vox_max(vox_bounds[n][0] - mean, mean - vox_bounds[n][1]);
        statistics[VOX_ENERGY] += vox_max(stray, 0);
    }
}

VOX_COLD vox_status vox_judge_evidence(const vox_state *state)
{
    int32_t statistics[VOX_STATISTICS];
    const vox_findings *findings = &state->evidence.findings;
    VOX_SETTLE(findings);
    if (findings->doubled * VOX_FRAMES_A_FAULTY > findings->frames)
        return VOX_DOUBLED_SAMPLES;
    if (findings->swapped * VOX_FRAMES_A_FAULTY > findings->frames)
        return VOX_SWAPPED_SAMPLES;
    if (vox_departure_from_speech(state, statistics) > VOX_ENROLL_SPEECH_LIMIT)
        return VOX_NOT_SPEECH;
    vox_add_strays(statistics);
    if (vox_departure(vox_microphone_units, VOX_MICROPHONE_UNITS, statistics) >
        VOX_MICROPHONE_LIMIT)
        return VOX_DISTORTED;
    if (findings->repeats)
        return VOX_REPEATED;
    if (vox_has_two_voices(state->evidence.summaries, findings->frames))
        return VOX_TWO_VOICES;
    return VOX_OK;
}

#endif
