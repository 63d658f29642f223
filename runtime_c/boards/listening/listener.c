#include "listener.h"

#include "board.h"
#include "model.h"
#include "panel.h"
#include "people.h"
#include "serial.h"
#include "verdict.h"

static model_state state;
static uint32_t next_block;

/* Drops the utterance and the audio that waits, which a stall for flash may have torn. */
static void start_afresh(void)
{
    model_reset(&state);
    next_block = microphone_blocks() + 1;
}

#if MODEL_SLOTS

enum {
    SECOND = BOARD_MICROPHONE_RATE / MICROPHONE_BLOCK,
    MOST_WAIT = 120 * SECOND, /* so that a forgotten command does not enroll whoever passes later */
    OVERTIME = 10 * SECOND    /* since a voiceprint of under 12 s of speech has higher thresholds */
};

#ifdef MODEL_PHRASE
#define PROMPT "say your phrase, "
#define TOO_LITTLE "no three takes agreed"
#else
#define PROMPT "speak now, "
#define TOO_LITTLE "too little speech"
#endif

static struct {
    store_name name; /* empty unless someone is enrolling */
    int32_t blocks_left, tenths;
} enrollment;

static void end_enrollment(const char *failure)
{
    print(failure ? "not enrolled: " : "enrolled ");
    print(failure ? failure : enrollment.name.text);
    print("\n");
    panel_show(failure ? SIGN_REFUSED : SIGN_DONE, failure ? "" : enrollment.name.text);
    enrollment.name.text[0] = '\0';
    start_afresh();
}

static void finish_enrollment(void)
{
    static model_voiceprint voiceprint;
    vox_enrollment report = {0, 0, -1};
    const int slot = people_slot_for(enrollment.name.text);
    const vox_status status = model_enroll_for(&state, slot, &voiceprint, &report);
    if (status == VOX_TOO_LITTLE_SPEECH) {
        end_enrollment(TOO_LITTLE " in two minutes");
        return;
    }
    print("heard ");
    print_number((int32_t)(report.speech_ms / 1000));
    print(" s of speech");
    if (report.snr_db > 0) {
        print(", SNR ");
        print_number(report.snr_db);
        print(" dB");
    }
    if (report.match >= 0) {
        print(", in the voice of ");
        print(people_name(report.match));
    }
    print("\n");
    if (status != VOX_OK)
        end_enrollment(vox_refusal_text(status));
    else if (people_save(&state, &enrollment.name, &voiceprint))
        end_enrollment(NULL);
    else
        end_enrollment("the flash is worn out");
}

#ifdef MODEL_PHRASE
static void enroll(const int16_t *pcm)
{
    const vox_status refusal = model_push_take(&state, pcm, MICROPHONE_BLOCK);
    const int32_t progress = model_enroll_progress(&state);
    if (refusal != VOX_OK) {
        panel_show(SIGN_UNKNOWN, "");
        print(vox_take_refusal_text(refusal));
        print("\n");
    } else if (progress / 10 > enrollment.tenths) {
        enrollment.tenths = progress / 10;
        panel_show_progress((unsigned)enrollment.tenths);
        print_number(progress);
        print(progress < 100 ? "%: say it again\n" : "%\n");
    }
    if (--enrollment.blocks_left == 0 || progress == 100)
        finish_enrollment();
}
#else
static void enroll(const int16_t *pcm)
{
    model_push(&state, pcm, MICROPHONE_BLOCK);
    const int32_t tenths = model_enroll_progress(&state) / 10;
    if (tenths > enrollment.tenths) {
        enrollment.tenths = tenths;
        panel_show_progress((unsigned)tenths);
        print_number(10 * tenths);
        print(tenths < 10 ? "%\n" : "%: go on for ten seconds more\n");
        if (tenths == 10)
            enrollment.blocks_left = OVERTIME;
    }
    if (--enrollment.blocks_left == 0)
        finish_enrollment();
}
#endif

int listener_is_enrolling(void)
{
    return enrollment.name.text[0] != '\0';
}

void listener_enroll(const char *name)
{
    const char *refusal = people_refusal(name);
    if (refusal) {
        print("not enrolled: ");
        print(refusal);
        if (!listener_is_enrolling())
            panel_show(SIGN_REFUSED, "");
    } else {
        enrollment.name = people_stored_name(name);
        enrollment.blocks_left = MOST_WAIT;
        enrollment.tenths = 0;
        start_afresh();
        panel_show_progress(0);
        print(PROMPT);
        print(name);
    }
    print("\n");
}

void listener_cancel(void)
{
    if (listener_is_enrolling())
        end_enrollment("cancelled");
    else
        print("nobody is enrolling\n");
}

#endif

void listener_forget(const char *name)
{
#if MODEL_SLOTS
    if (listener_is_enrolling())
        end_enrollment("cancelled");
#endif
    people_forget(&state, name);
    start_afresh();
}

static void listen(const int16_t *pcm)
{
    for (size_t done = 0; done < MICROPHONE_BLOCK;) {
        vox_result result;
        done += model_listen(&state, pcm + done, MICROPHONE_BLOCK - done, &result);
        if (result.outcome == VOX_NO_SPEECH)
            continue;
        announce(&result, people_name(result.best));
        if (result.outcome == VOX_SPEAKER)
            panel_show(SIGN_SPEAKER, people_name(result.best));
        else
            panel_show(SIGN_UNKNOWN, "");
    }
}

void listener_start(void)
{
    model_init(&state);
    people_start(&state);
    start_afresh();
    people_list();
}

int listener_step(void)
{
    const int32_t waiting = (int32_t)(microphone_blocks() - next_block);
    if (waiting <= 0)
        return 0;
    /* Half the ring is left for the time that this block may take. */
    if (waiting > MICROPHONE_RING / 2) {
        print("overrun: some audio was lost\n");
        model_gap(&state);
        next_block += (uint32_t)waiting - 1;
    }
    const int16_t *pcm = microphone_block(next_block++);
#if MODEL_SLOTS
    if (listener_is_enrolling()) {
        enroll(pcm);
        return 1;
    }
#endif
    listen(pcm);
    return 1;
}
