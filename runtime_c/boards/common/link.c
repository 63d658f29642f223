#include "link.h"

#include "board.h"
#include "core.h"
#include "serial.h"
#include "verdict.h"

enum { LINK_VERSION = 1 };

/* Kinds of request. Each from INIT on is the model's call of that name. */
enum {
    HELLO = 1,
    RECORD,
    INIT,
    RESET,
    SET_LEVEL,
    PUSH,
    GAP,
    LISTEN,
    FEATURES,
    SCORES,
    IDENTIFY,
    VERIFY,
    ENROLL_PROGRESS,
    ENROLL,
    ATTACH,
    PUSH_TAKE
};

/* Kinds of reply. */
enum { DONE = 0x80, AGAIN, NOT_GREETED, UNKNOWN_REQUEST };

/* Every message begins with this. All numbers are little-endian, as the core is. */
typedef struct {
    uint16_t sequence, kind;
    int32_t value; /* a request's argument, or what the call returned */
} header;

typedef struct {
    uint32_t model_id;
    vox_status self_test;
    uint32_t microphone_rate, stack_used;
    char board[sizeof BOARD_NAME];
} greeting;

static model_state state;
static vox_status self_test;
static int is_greeted;
#if MODEL_SLOTS
static model_voiceprint voiceprint; /* what ENROLL makes, and ATTACH attaches */
#endif

/* The latest reply is kept, in case it is lost on its way. */
static struct {
    header head;
    union {
        greeting greeting;
        vox_result result;
        int8_t features[MODEL_FEATURES];
        int32_t scores[MODEL_PLACES];
#if MODEL_SLOTS
        model_voiceprint voiceprint;
#endif
#if BOARD_MICROPHONE_RATE
        int16_t samples[MICROPHONE_BLOCK];
#endif
    } data;
} reply;
static size_t reply_bytes;

static void copy(void *destination, const void *source, size_t size)
{
    __builtin_memcpy(destination, source, size);
}

static int32_t greet(void)
{
    const greeting ours = {MODEL_MODEL_ID, self_test, BOARD_MICROPHONE_RATE, core_stack_used(),
                           BOARD_NAME};
    is_greeted = 1;
    reply.data.greeting = ours;
    reply_bytes += offsetof(greeting, board) + sizeof BOARD_NAME - 1;
    return LINK_VERSION;
}

#if BOARD_MICROPHONE_RATE
/* Gives the block asked for if the ring holds it. If not, only the number of the next to come. */
static int32_t record(uint32_t block)
{
    const uint32_t next = microphone_blocks();
    if (block == next || next - block > MICROPHONE_RING - 2)
        return (int32_t)next;
    copy(reply.data.samples, microphone_block(block), sizeof reply.data.samples);
    reply_bytes += sizeof reply.data.samples;
    return (int32_t)block;
}
#endif

static int32_t listen(const int16_t *pcm, size_t count)
{
    const size_t consumed = model_listen(&state, pcm, count, &reply.data.result);
    const int is_proven = self_test == VOX_OK; /* if not, no verdict may be acted on */
    if (is_proven && reply.data.result.outcome != VOX_NO_SPEECH && !BOARD_MICROPHONE_RATE)
        announce(&reply.data.result, model_speaker_name(reply.data.result.best));
    return (int32_t)consumed;
}

static int32_t score(void)
{
    const vox_status status = model_scores(&state, reply.data.scores);
    if (status == VOX_OK)
        reply_bytes += sizeof reply.data.scores;
    return status;
}

#if MODEL_SLOTS
static int32_t enroll(void)
{
    const vox_status status = model_enroll(&state, &voiceprint);
    reply.data.voiceprint = voiceprint;
    reply_bytes += sizeof voiceprint;
    return status;
}
#endif

/* Does what was asked, adds any data to the reply, and returns the reply's value. */
static int32_t perform(const header *request, const int16_t *pcm, size_t count)
{
    switch (request->kind) {
    case HELLO:
        return greet();
#if BOARD_MICROPHONE_RATE
    case RECORD:
        return record((uint32_t)request->value);
#endif
    case INIT:
        return model_init(&state);
    case RESET:
        return model_reset(&state);
    case SET_LEVEL:
        return model_set_level(&state, (int)request->value);
    case PUSH:
        return model_push(&state, pcm, count);
    case GAP:
        return model_gap(&state);
    case LISTEN:
        reply_bytes += sizeof reply.data.result;
        return listen(pcm, count);
    case FEATURES:
        reply_bytes += sizeof reply.data.features;
        return model_features(&state, reply.data.features);
    case SCORES:
        return score();
    case IDENTIFY:
        reply_bytes += sizeof reply.data.result;
        return model_identify(&state, &reply.data.result);
    case VERIFY:
        reply_bytes += sizeof reply.data.result;
        return model_verify(&state, (int)request->value, &reply.data.result);
#if MODEL_SLOTS
    case ENROLL_PROGRESS:
        return model_enroll_progress(&state);
    case ENROLL:
        return enroll();
    case ATTACH:
        return model_attach(&state, (int)request->value, &voiceprint);
#endif
#ifdef MODEL_PHRASE
    case PUSH_TAKE:
        return model_push_take(&state, pcm, count);
#endif
    default:
        reply.head.kind = UNKNOWN_REQUEST;
        return 0;
    }
}

vox_status link_start(void)
{
    self_test = model_self_test(&state);
    return self_test;
}

void link_answer(const frame_reader *frame)
{
    header request;
    if (frame->size < sizeof request)
        return;
    copy(&request, frame->message.bytes, sizeof request);
    if (request.kind >= DONE) /* an echo of our own */
        return;
    /* A repeated request is answered again, but not done again. */
    if (request.kind == HELLO || !is_greeted || request.sequence != reply.head.sequence) {
        const header empty = {request.sequence, NOT_GREETED, 0};
        reply.head = empty;
        reply_bytes = sizeof reply.head;
        if (request.kind == HELLO || is_greeted) {
            reply.head.kind = DONE;
            reply.head.value = perform(&request, frame->message.samples + sizeof request / 2,
                                       (frame->size - sizeof request) / 2);
        }
    }
    send_frame(&reply, reply_bytes);
}

void link_ask_again(void)
{
    const header again = {0, AGAIN, 0};
    send_frame(&again, sizeof again);
}
