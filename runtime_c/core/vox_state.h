/* What a model's state holds. It is all private.
 *
 * These are macros because one file may include the headers of several models, each with its own
 * sizes. A state is VOX_STREAM_MEMBERS, a `front_end` and an `engine`, and then a `decimator`,
 * `statistics`, `slots`, the totals of `half` an enrollment, `evidence` and `phrase` if the model
 * has them.
 */
#ifndef VOX_STATE_H
#define VOX_STATE_H

#include "vox.h"

#define VOX_STREAM_MEMBERS(FRAME, FEATURES, GATE_TOTALS)                  \
    uint8_t level;                                                        \
    uint8_t pause;   /* frames since speech was last heard */             \
    uint16_t filled; /* samples in `frame` */                             \
    uint8_t settled; /* frames of speech that set the peak freely */      \
    int16_t peak_q8; /* the utterance's log energy at its loudest */      \
    int32_t noise_floor_q8;                                               \
    int32_t count; /* frames that the totals hold */                      \
    int32_t heard; /* frames that were ever added to them, up to a day */ \
    int32_t gate_totals[GATE_TOTALS];                                     \
    int16_t frame[FRAME];                                                 \
    int8_t features[FEATURES]

/* That of an engine which keeps nothing but its totals. */
#define VOX_TOTALS_STATE(TOTALS) \
    struct {                     \
        int32_t totals[TOTALS];  \
    }

/* The filter's past, and room for 80 new samples. */
#define VOX_DECIMATOR_STATE(TAPS)          \
    struct {                               \
        uint16_t count;                    \
        int16_t held[4 * (TAPS) - 2 + 80]; \
    }

#define VOX_SLOTS_STATE(SLOTS)                                 \
    struct {                                                   \
        int32_t clipped; /* frames of speech, since a reset */ \
        const uint8_t *attached[SLOTS];                        \
        uint32_t hashes[SLOTS]; /* of each, when attached */   \
    }

#define VOX_STATISTICS_STATE(TRAITS, PAIRS)                         \
    struct {                                                        \
        int32_t count;                                              \
        int32_t continues; /* whether the last frame was speech */  \
        int32_t totals[(TRAITS) + (PAIRS)];                         \
        int8_t description[2 * (TRAITS)]; /* of the latest frame */ \
    }

typedef struct {
    uint32_t frames;           /* of speech, since a reset */
    uint32_t swapped, doubled; /* those that were found so */
    uint32_t age;              /* frames since the contour began */
    int32_t motion, repeats;   /* its ups and downs; whether it recurs */
    uint8_t energies[128];     /* the contour, and then a ring of the latest frames */
} vox_findings;

#define VOX_EVIDENCE_STATE(TRAITS, SUMMARY) \
    struct {                                \
        int32_t block[TRAITS];              \
        vox_findings findings;              \
        int16_t summaries[(SUMMARY) * 32];  \
    }

/* Pass phrases. A step is two frames of speech. It holds what is sounded, and how the first of that
 * has changed. A template holds a phrase's centre, the mean cost in Q8 of aligning its later takes,
 * and a row for each step: its direction from the centre, and its weight. A centre's and a
 * direction's bytes are their values plus 128. */
enum {
    VOX_SOUNDS = 10,
    VOX_SLOPES = 6,
    VOX_STEP_VALUES = VOX_SOUNDS + VOX_SLOPES,
    VOX_DISAGREEMENT = VOX_SOUNDS,
    VOX_FIRST_ROW = VOX_DISAGREEMENT + 1,
    VOX_ROW_BYTES = VOX_STEP_VALUES + 1
};

#define VOX_PHRASE_STATE(PLACES, FEATURES, STEPS, WEIGHTS)                                        \
    struct {                                                                                      \
        uint8_t is_taking;    /* from the first push of a take to the next reset */               \
        uint8_t has_frame;    /* one has ended, and the listener has not seen it */               \
        uint8_t is_halfway;   /* through a step */                                                \
        uint8_t steps;        /* since the utterance began, up to 255 */                          \
        uint8_t is_found;     /* a phrase has scored enough, and is not yet judged */          \
        uint8_t waited;       /* steps since a phrase that is found was last bettered */          \
        uint8_t leader_age;   /* steps since the most promising path began */                     \
        uint8_t is_spent;     /* the listener has just accepted what the totals hold */           \
        uint8_t has_accepted; /* in this utterance */                                             \
        uint8_t spoken;       /* frames of speech, modulo 256 */                                  \
        uint8_t takes, length; /* those that have agreed, and their template's steps */           \
        int8_t levels[8];      /* of the latest frames of speech */                               \
        int8_t last_sounds[VOX_SLOPES];                                                           \
        int32_t swapped, doubled; /* frames of this take that were found so */                    \
        int32_t agreement_q16;    /* the sum of a third of each pair of takes' score */           \
        int32_t words[PLACES];    /* the best that each phrase has scored */                      \
        int8_t held[FEATURES];    /* a step's first frame */                                      \
        union {                                                                                   \
            int32_t cells[PLACES][STEPS];                                                         \
            uint8_t take[STEPS][VOX_ROW_BYTES]; /* each step as it came, and its level */         \
        } use;                                                                                    \
        int16_t weights_q14[WEIGHTS]; /* the sum of a third of each take's embedding */           \
        uint8_t merged[VOX_FIRST_ROW + (STEPS) * VOX_ROW_BYTES]; /* the takes' template */        \
    }

#endif
