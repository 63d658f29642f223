#include "panel.h"

#include "listener.h"
#include "people.h"
#include "serial.h"

static sign shown = {SIGN_READY, 0, 0, ""};

void panel_show(sign_kind kind, const char *name)
{
    shown = (sign){kind, 0, shown.tenths, ""};
    for (size_t n = 0; n < sizeof shown.name - 1 && name[n]; n++)
        shown.name[n] = name[n];
}

void panel_show_progress(unsigned tenths)
{
    shown = (sign){SIGN_PROGRESS, 0, tenths, ""};
}

#if BOARD_HAS_PANEL

enum { SECOND = BOARD_MICROPHONE_RATE / MICROPHONE_BLOCK, LONG_PRESS = 3 * SECOND };

/* The buttons that have been up since they last acted. One that is stuck down does nothing. */
static unsigned armed;

#if MODEL_SLOTS

/* A button has no letters, so a newcomer's name is the lowest number that nobody has. */
static void enroll_or_cancel(void)
{
    char room[NUMBER_BYTES];
    int32_t number = 1;
    if (listener_is_enrolling()) {
        listener_cancel();
        return;
    }
    while (people_has(number_text(number, room)))
        number++;
    listener_enroll(number_text(number, room));
}

#else

static void enroll_or_cancel(void)
{
    print("not enrolled: flash a model from voxchip new --slots N\n");
    panel_show(SIGN_REFUSED, "");
}

#endif

static void forget_everyone(void)
{
    sign_kind outcome = SIGN_DONE;
#if MODEL_SLOTS
    if (listener_is_enrolling())
        listener_cancel();
#else
    print("not forgotten: this model's own speakers are part of it\n");
    outcome = SIGN_REFUSED;
#endif
    for (int place = MODEL_SPEAKERS; place < PEOPLE_PLACES; place++) {
        const store_name name = people_stored_name(people_name(place)); /* its page will go */
        if (name.text[0])
            listener_forget(name.text);
        if (*people_name(place))
            outcome = SIGN_REFUSED;
    }
    panel_show(outcome, "");
}

void panel_start(void)
{
    armed = ~buttons_down();
}

/* A contact stops bouncing well within a block. */
void panel_step(void)
{
    static unsigned held;
    const unsigned down = buttons_down();
    if (down & armed & BUTTON_ENROLL)
        enroll_or_cancel();
    held = down & armed & BUTTON_FORGET ? held + 1 : 0;
    if (held == LONG_PRESS)
        forget_everyone();
    armed = ~down | (held % LONG_PRESS ? BUTTON_FORGET : 0u);

#if MODEL_SLOTS
    if (shown.kind != SIGN_PROGRESS && shown.age == SECOND && listener_is_enrolling())
        panel_show_progress(shown.tenths); /* after the refusal of one take of a phrase */
#endif
    lights_show(&shown);
    shown.age += shown.age < UINT32_MAX;
}

#else

void panel_start(void) {}
void panel_step(void) {}

#endif
