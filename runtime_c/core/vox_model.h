/* The contract between a model and the runtime: every macro, type and table that it expects.
 *
 * A model's .c file defines VOX_MODEL and the macros of the parts that it uses, includes its
 * tables, and then includes the runtime, which is so specialised to it. Without VOX_MODEL the
 * example below stands in, and any header of the runtime compiles alone.
 *
 * A front end's header supplies these. Its `state` is a vox_front_end_state.
 *
 *   VOX_DELAY                  the frames by which its features come late
 *   VOX_GATE_MEASURES          how many measures its speech gate takes
 *   vox_front_end_reset(state)
 *   vox_front_end_analyse(state, frame, loudness)    takes a frame of speech
 *   vox_front_end_skip(state)                        takes a frame that is not speech
 *   vox_front_end_features(state, features)          after either: 1 if it completed features
 *   vox_front_end_traits(state, traits)              with VOX_PAIRS: of the frame just analysed
 *   vox_gate_tally(totals, features)                 adds less than 2^15 to each total
 *   vox_gate_measure(totals, count, measures)
 *
 * An engine's header supplies these. Its `state` is a vox_engine_state, with a member `totals`
 * that the core halves at VOX_MOST_FRAMES. Scratch memory is in that state, or on the stack.
 *
 *   vox_engine_reset(state)
 *   vox_engine_tally(state, features)
 *
 * With VOX_WEIGHTS, it also supplies the first two of these, and otherwise the last two.
 *
 *   vox_engine_embed(state, count, embedding_q14)    VOX_WEIGHTS values of 16 bits
 *   vox_engine_is_voiced(state, count)               whether that may enroll
 *   vox_engine_scores(state, count, scores)          each within 2^29
 *   vox_engine_choose(scores)                        the closed-set winner
 *
 * An engine that counts votes also shows the self-test what each vote is drawn from.
 *
 *   VOX_ENGINE_MARGIN(speaker, features)
 *
 * An engine whose embeddings have one length also brings a blend of two back to it.
 *
 *   VOX_ENGINE_NORMALISE(embedding_q14)
 */
#ifndef VOX_MODEL_H
#define VOX_MODEL_H

#include "vox.h"

/* ---- The types of the tables ---- */

/* A quadratic form is a table of words: its size, its constant, and then a row for each i. A row
 * holds which feature x[i] is, linear[i], and weight[i][0] to weight[i][i] in pairs, of which the
 * last may end in a zero. Its value is
 *
 *   constant + the sum over i of x[i] * (linear[i] + the sum over j <= i of weight[i][j] * x[j]) */
typedef const int32_t *vox_form;
#define VOX_PAIR(first, second) (65536 * (int32_t)(second) + (uint16_t)(first))

/* An input under the limit leads to the next decision. Any other takes the exit: one above 0 skips
 * so many decisions, and the rest end the walk, with a vote in favour if input + exit >= 0. So
 * leaves take no room, and a decision between two leaves has a limit of 0. */
typedef struct {
    uint8_t limit;
    uint8_t input; /* which of the vox_tree_inputs */
    int16_t exit;
} vox_decision;

/* One tree of an ensemble. Its decisions follow those of the tree before it. */
typedef struct {
    uint16_t decision_count; /* 1 to 65535 */
    uint16_t alpha_q8;       /* 1 to 32767 */
} vox_tree;

typedef struct {
    const vox_tree *trees;
    const vox_decision *decisions;
    size_t tree_count; /* 1 to 65535 */
    int32_t weight_q8; /* the sum of their alphas */
} vox_ensemble;

/* Some features of the frames whose voicing is in a range. */
typedef struct {
    int side; /* a constant, and one more for each column: at most 32 */
    int least_voicing, most_voicing;
    int32_t background_frames; /* join the utterance's, and stand in for them if there are none */
    int32_t constant_ridge_q16;
    const uint8_t *columns;
    const int16_t *whitening_q15; /* turns the background's mean products into the identity */
} vox_block;

typedef struct {
    int16_t gain_q16, offset_q4;
} vox_row_scale;

/* Each output is its row's dot product times a gain, plus an offset, held to 0..127. */
typedef struct {
    int16_t inputs;        /* a multiple of 16, at most 512 */
    int16_t rows;          /* a multiple of 4 */
    const uint32_t *words; /* each of four weights, plus 64; four rows' words come in turn */
    const vox_row_scale *scales;
} vox_layer;

/* A layer that sees the channels now and `delay` steps before, and adds to them. */
typedef struct {
    int16_t delay, first_past; /* the sum of the delays before it */
    vox_layer layer;
} vox_residual;

typedef struct {
    int16_t centre, scale_q12;
} vox_standard;

typedef struct {
    int16_t inputs;        /* a multiple of 8, at most 4096 */
    int16_t size;          /* at most 256 */
    const uint32_t *words; /* each of eight weights; every row's word comes in turn */
    const int32_t *biases; /* within 2^24 */
    const int16_t *gains_q16;
    const uint8_t *spreads_q7; /* at least 66 */
} vox_head;

#ifndef VOX_MODEL

/* ---- Every model ----
 *
 * It also names the types of its header vox_state, vox_front_end_state and vox_engine_state.
 * vox_state.h shows what they hold. */

#define VOX_FRONT_END "vox_lpcc.h"
#define VOX_ENGINE "vox_voiceprint.h"
#define VOX_PUBLIC(call) vox_##call /* the name under which the model's header offers a call */
#define VOX_SELF_TEST_DIGEST 0x12345678u

#define VOX_RATE 8000
#define VOX_FRAME 180 /* samples: a multiple of 4, at most 512 */
#define VOX_HOP 180   /* a multiple of 4, from 64 to VOX_FRAME */
#define VOX_FEATURES 28
#define VOX_TAPS 10 /* of the decimator, or 0 for none */
extern const int16_t vox_half_band_q14[VOX_TAPS]; /* outward from the centre */

/* The VAD's limits are log2 of a frame's energy. */
#define VOX_FIRST_FLOOR_Q8 5830
#define VOX_FLOOR_RISE_Q8 21
#define VOX_SPEECH_MARGIN_Q8 640

/* Endpointing: an utterance ends after so many frames of a pause (at most 255), or of speech. */
#define VOX_PAUSE_FRAMES 27
#define VOX_LONGEST_FRAMES 267
#define VOX_RISE_Q8 935        /* over the utterance's peak, which ends it; or 0 for no such rule */
#define VOX_FALL_Q8 1445       /* under the peak, which counts as a pause */
#define VOX_SETTLING_FRAMES 33 /* of speech that the peak follows freely: at most 255 */
#define VOX_PEAK_RISE_Q8 42    /* how far it then climbs in a frame */

#define VOX_SPEAKERS 2
#define VOX_SLOTS 2
#define VOX_PLACES (VOX_SPEAKERS + VOX_SLOTS) /* the speaker indices: 1 to 1000 */
extern const char *const vox_names[VOX_PLACES];

#define VOX_TOTALS 346        /* the engine's */
#define VOX_MOST_FRAMES 32768 /* here the totals and their count halve, so totals stay in 2^30 */
#define VOX_GATE_SIZE 10      /* which of the front end's gates */
#define VOX_GATE_TOTALS 30

/* The decision rule. Its limits are given at several lengths of speech, and lie within 2^29. */
#define VOX_LENGTHS 7
#define VOX_CROWDS 4   /* numbers enrolled, each with its own thresholds for identify */
#define VOX_RATIO_Q8 0 /* how many times the best rival's score a speaker needs, or 0 */
#define VOX_FLOORS 1   /* whether each speaker has a minimum threshold */
extern const int16_t vox_lengths[VOX_LENGTHS]; /* in frames, rising */
extern const int32_t vox_gate_least[][VOX_LENGTHS]; /* a row for each measure */
extern const int32_t vox_verify_thresholds[3][VOX_LENGTHS]; /* a row for each level */
extern const int16_t vox_crowds[VOX_CROWDS];
extern const int32_t vox_identify_thresholds[3][VOX_CROWDS][VOX_LENGTHS];
extern const int32_t vox_floors[3][VOX_PLACES];

/* A threshold may gain a lift: each speaker's own, or one that is predicted from a voiceprint. */
#define VOX_SPEAKER_LIFTS 0
#define VOX_LIFT 1
extern const int32_t vox_speaker_lifts[VOX_PLACES]; /* within 2^24 */
#define VOX_MOTION_WEIGHT_Q8 (-80)        /* within 2^15: of the gate's last measure */
#define VOX_MOST_MOTION 26000             /* below 2^16 */
#define VOX_SELF_SCORE_WEIGHT_Q8 (-30000) /* within 2^20 */
#define VOX_LENGTH_WEIGHT_Q8 (-30000)     /* within 2^20 */
#define VOX_PRODUCT_WEIGHT_Q8 (500)       /* within 2^13: of those two measures' product */
#define VOX_MOST_LENGTH_Q4 160            /* below 2^8: a longer print counts as this */
#define VOX_SHORT_LENGTH_Q4 144           /* below 2^8 */
#define VOX_MOST_SHORTFALL_Q4 12          /* below 2^8 */
#define VOX_SHORTFALL_WEIGHT (70)         /* within 2^16: of how far a print falls short of that */
#define VOX_ENERGY_WEIGHT_Q8 (60)         /* within 2^13. It serves a print without measures, */
#define VOX_UNMEASURED_LIFT (-20000)      /* as does this, within 2^20 */

/* ---- The checks ----
 *
 * A classifier has at most 16 units, each a row of weights and a bias. Its limit is the greatest
 * departure that passes. */

#define VOX_PAIRS 36  /* whose covariances are statistics: at most 64, or 0 for no checks */
#define VOX_TRAITS 18 /* that describe a frame: at most 64 */
#define VOX_SPEECH_UNITS 5
#define VOX_SPEECH_LIMIT 20000
extern const uint8_t vox_pairs[VOX_PAIRS][2]; /* columns of a description */
extern const int8_t vox_speech_units[VOX_SPEECH_UNITS * (VOX_TRAITS + VOX_PAIRS + 1)];

#define VOX_SUMMARY 4 /* values of a block of speech: at most 16, or 0 for no checks of enrollment */
#define VOX_FRAMES_A_FAULTY 12 /* one frame in so many may be found swapped or doubled */
#define VOX_ENROLL_SPEECH_LIMIT 30000
#define VOX_MICROPHONE_UNITS 4
#define VOX_MICROPHONE_LIMIT 20000
#define VOX_BOUNDS 15 /* on the usual means of the front end's first traits */
#define VOX_REPEAT_FIRST_FRAME 16 /* the frames of speech between which a repeat is sought */
#define VOX_REPEAT_LAST_FRAME 331
#define VOX_REPEAT_MISMATCH_Q8 160
#define VOX_MATCH_Q8 294 /* how many times its threshold a score needs to be a known voice's */
#define VOX_SAME_PRINT_Q8 180 /* or has this share of its own print's score */
extern const int8_t vox_microphone_units[VOX_MICROPHONE_UNITS * (VOX_TRAITS + VOX_PAIRS + 1)];
extern const int8_t vox_bounds[VOX_BOUNDS][2];
extern const int8_t vox_projection[VOX_SUMMARY][VOX_TRAITS + 1];
extern const uint16_t vox_most_spreads[VOX_SUMMARY];

/* ---- The LPCC front end ---- */

#define VOX_ORDER 12   /* 4 to 20 */
#define VOX_CEPSTRA 12 /* the highest in use */
#define VOX_PROSODY 1
#define VOX_WHITE_NOISE_SHIFT 14 /* 10 to 28 */
#define VOX_HISS_SHIFT 14        /* the same, or 0 for no hiss */
#define VOX_VOICED_Q8 154
extern const uint16_t vox_window_q10[VOX_FRAME]; /* at most 1024 */

/* ---- The log-mel front end. Its frames are of 512 samples. ---- */

#define VOX_BANDS 63
#define VOX_FIRST_CORNER 2     /* the bin at which the first band starts to rise: at least 1 */
#define VOX_BAND_RANGE_Q8 5632 /* no band counts as more octaves under the strongest */

/* Each later bin's weight in the band that rises over it. It is 0 at a corner, and nowhere else. */
extern const uint16_t vox_rises_q15[];

/* The FFT's tables are in the order of their use. A butterfly of the first pass takes two samples
 * from each quarter of the frame. Its row holds Hann's window for those eight in Q14, which peaks a
 * little under 1 to leave room for rounding errors, and then the first of its bins. A turn is a
 * complex number. */
extern const uint16_t vox_first_pass_rows[64][9];
extern const int16_t vox_pass_turns_q15[64][6];    /* n, 2n and 3n 256ths of a turn, clockwise */
extern const uint16_t vox_real_turns_q15[2 * 128]; /* 1 to 128 512ths, anticlockwise */

/* ---- The gaussian, trees and hybrid engines ---- */

#define VOX_SMALL_FORMS 0x5E0 /* bit n is set if a form has n features, for n up to 12 */
#define VOX_LARGE_FORMS 1     /* whether any has more */
extern const vox_form vox_forms[VOX_SPEAKERS];         /* gaussian and hybrid */
extern const vox_ensemble vox_ensembles[VOX_SPEAKERS]; /* trees and hybrid */

extern const uint16_t vox_gains_q12[VOX_SPEAKERS];         /* gaussian: at most 4 */
extern const uint8_t vox_b_q7[VOX_SPEAKERS][VOX_SPEAKERS]; /* what model i scores on speaker j */

#define VOX_MOST_RATIO_Q8 1536                      /* hybrid: what a frame's Gaussians may say */
extern const uint8_t vox_shifts[VOX_SPEAKERS];      /* what brings each form to Q8 */
extern const int32_t vox_offsets_q12[VOX_SPEAKERS]; /* taken from each score */
#define VOX_VOICING_COLUMN 25 /* a frame is unvoiced if this feature is under the next, */
#define VOX_LEAST_VOICED (7)
#define VOX_UNVOICED_SHIFT 2 /* and its evidence is then shifted down by this: 0 to 6 */
#define VOX_MEANS 12 /* features whose means are kept, or 0 for no distances */
#define VOX_DISTANCE_WEIGHT_Q8 106 /* below 2^12: the nats that a doubled distance costs */
extern const uint8_t vox_mean_columns[VOX_MEANS];
extern const vox_form vox_distances[VOX_SPEAKERS]; /* of the mean features, from each speaker's */

/* ---- Engines with voiceprints ---- */

#define VOX_WEIGHTS 346 /* of an embedding: below 2^10, and 0 in any other engine */
#define VOX_FINGERPRINT 0x12345678u
#define VOX_PLAIN_PRINTS 1    /* whether it takes those of version 2 */
#define VOX_MEASURED_PRINTS 1 /* whether it takes and makes version 3, and 0 in any other engine */
#define VOX_HALVES 1          /* whether it enrolls with a self-score, and 0 in any other model */
extern const uint8_t *const vox_voiceprints[VOX_PLACES]; /* NULL if removed, and for slots */

#define VOX_ENROLL_FRAMES 267  /* the least speech that enrolls */
#define VOX_FRAMES_A_CLIPPED 8 /* one frame in so many may be clipped */

/* ---- Pass phrases ----
 *
 * Only such a model defines VOX_PHRASE, as "vox_words.h". It has slots, measured voiceprints, no
 * checks and no lift, and its thresholds are the same at every length. */

#define VOX_PHRASE_TEST_DIGEST 0x12345678u
#define VOX_PHRASE_STEPS 66 /* the most of a take: at most 128 */
#define VOX_LEAST_STEPS 11
#define VOX_LEAST_TAKE_FRAMES 7      /* less speech is no take at all: at least 2 */
#define VOX_LEAST_TAKE_VOICE (10000) /* what a take must score against the earlier ones */
#define VOX_LEAST_TAKE_WORDS (30000)
#define VOX_SAME_VOICE (45000) /* what one voiceprint scores against another of the same person */
#define VOX_LEAD_Q8 140        /* the mean cost under which a path is promising: at most 256 */
#define VOX_SLACK_STEPS 2      /* by which the voice may begin before the most promising path */
#define VOX_WAIT_STEPS 2       /* a phrase is over once so many steps have not bettered it, */
#define VOX_WAIT_FRAMES 11     /* or after a pause this long */
#define VOX_PHRASE_MOTION_Q8 (900)  /* within 2^15: what a voice gains of the gate's last measure */
#define VOX_PHRASE_MOST_MOTION 2800 /* below 2^16 */
#define VOX_SOUND_SHIFT 8      /* 1 to 16 */
extern const int8_t vox_sound_weights[][VOX_FEATURES]; /* a row for each of a step's sounds */
extern const int32_t vox_sound_biases[];               /* within 2^24 */
extern const int32_t vox_voice_line[4], vox_words_line[4]; /* within 2^20: see vox_line */

/* ---- The voiceprint engine ---- */

#define VOX_BLOCKS 3
#define VOX_WIDEST_SIDE 16
#define VOX_DIRECTIONS 31
extern const vox_block vox_blocks[VOX_BLOCKS];    /* the first holds the voiced frames */
extern const int16_t vox_centre_q14[VOX_TOTALS];  /* the shape of an average voice */
extern const uint8_t vox_emphasis_q8[VOX_TOTALS]; /* how much each element counts */
extern const int8_t vox_directions_q7[VOX_DIRECTIONS][VOX_TOTALS]; /* where channels move a voice */

#define VOX_PITCH_ROW 13      /* in the first block; voicing comes next */
#define VOX_FRAMES_A_VOICED 6 /* to enroll, one frame in so many must be voiced */
#define VOX_LEAST_VOICING 15
#define VOX_LEAST_PITCH_VARIANCE_Q8 4096

/* ---- The neural engine ---- */

#define VOX_CHANNELS 80
#define VOX_RESIDUALS 2
#define VOX_EARLY_RESIDUALS 1 /* those that a step's second frame runs */
#define VOX_DELAYS 3          /* the sum of theirs */
#define VOX_POOLED 64         /* channels whose means and standard deviations are pooled */
#define VOX_PAIRED 15         /* channels whose covariances are pooled */
extern const vox_layer vox_first_layer, vox_pooled_layer, vox_paired_layer;
extern const vox_residual vox_residuals[VOX_RESIDUALS];
extern const vox_standard vox_standards[]; /* one for each statistic */
extern const vox_head vox_neural_head;

#endif

#endif
