/* Proves the model, then serves the serial line and any microphone, and sleeps between them. */
#include "board.h"
#include "core.h"
#include "link.h"
#include "serial.h"

#if BOARD_MICROPHONE_RATE
#include "console.h"
#include "listener.h"
#include "panel.h"
#endif

/* A firmware that fails its self-test recognises nobody, and only answers the link. */
static int is_proven;

static void serve(uint8_t byte)
{
    static frame_reader frame;
    const frame_event event = frame_take(&frame, byte);
    if (event == FRAME_WHOLE)
        link_answer(&frame);
    else if (event == FRAME_DAMAGED)
        link_ask_again();
#if BOARD_MICROPHONE_RATE
    if (event == FRAME_TEXT && is_proven)
        console_take(byte);
    else
        console_drop_line();
#endif
}

static void start(void)
{
    board_start();
    is_proven = link_start() == VOX_OK;
    print("\nvoxchip on " BOARD_NAME ", model ");
    print_hex(MODEL_MODEL_ID);
    print(is_proven ? ", self-test passed\n" : ", self-test FAILED\n");
#if BOARD_MICROPHONE_RATE
    panel_start();
    if (is_proven)
        listener_start();
#endif
}

/* Returns whether there may be more to do. */
static int work(void)
{
    for (int byte; (byte = serial_take()) >= 0;)
        serve((uint8_t)byte);
#if BOARD_MICROPHONE_RATE
    if (!is_proven || !listener_step())
        return 0;
    panel_step();
    return 1;
#else
    return 0;
#endif
}

int main(void)
{
    start();
    for (;;) {
        if (!work())
            core_sleep();
    }
}
