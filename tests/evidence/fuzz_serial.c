/* Sends the firmware noise, whole and damaged frames, and typed commands, on a mock board. */
#include "fuzzing.h"
#include "link.c"
#include "mock_board.c"

enum { MOST_MESSAGE = FRAME_MOST_BYTES + 16 };

static void receive_text(const char *text)
{
    mock_receive((const uint8_t *)text, (int)strlen(text));
}

/* The firmware's own sender frames the message. `flip` damages a byte on the way. */
static void receive_frame(const void *message, size_t size, uint8_t flip)
{
    uint8_t wire[2 * (MOST_MESSAGE + FRAME_CRC_BYTES) + 2];
    sent_bytes = 0;
    send_frame(message, size);
    const int count = (int)sent_bytes;
    memcpy(wire, sent, sent_bytes);
    if (flip)
        wire[draw(count)] ^= flip;
    sent_bytes = 0;
    mock_receive(wire, count);
}

/* One in 8 is damaged, and some are too short or too long. */
static void request(void)
{
    struct {
        header head;
        int16_t samples[(MOST_MESSAGE - sizeof(header)) / 2];
    } message = {{(uint16_t)draw(256), (uint16_t)draw(draw(8) ? ATTACH + 2 : 65536), 0}, {0}};
    const uint32_t high = draw(2) ? 0 : (uint32_t)draw(65536) << 16;
    const int size = draw(2) ? FRAME_MOST_BYTES : draw(MOST_MESSAGE + 1), times = 1 << draw(6);
    const int is_audio = message.head.kind == PUSH || message.head.kind == LISTEN;
    const uint8_t flip = draw(8) ? 0 : (uint8_t)draw(256);
    static int16_t sound[32 * FRAME_MOST_BYTES / 2];
    message.head.value = (int32_t)(high + (uint32_t)draw(8) - 2);
    if (is_audio)
        draw_sound(sound, times * FRAME_MOST_BYTES / 2);
    for (int n = 0; n < (is_audio ? times : 1); n++, message.head.sequence++) {
        if (is_audio)
            memcpy(message.samples, sound + n * FRAME_MOST_BYTES / 2, FRAME_MOST_BYTES);
        receive_frame(&message, (size_t)size, flip);
    }
    if (model_enroll_progress(&state) > 0)
        REACHED("speech over the link");
}

/* A few bytes, perhaps repeated until they overrun the line, the frame or the queue. */
static void noise(int most)
{
    uint8_t bytes[2048];
    const int drawn = 1 + draw(16), count = draw(4) ? drawn : draw(most);
    for (int n = 0; n < count; n++)
        bytes[n] = n < drawn ? (uint8_t)draw(256) : bytes[n - drawn];
    mock_receive(bytes, count);
}

static void command(void)
{
    static const char *const words[] = {"enroll ", "forget ", "cancel", "list", "reset"};
    sent_bytes = 0;
    receive_text("\n");
    receive_text(words[draw(5)]);
    if (draw(2))
        receive_text("voice-01");
    else
        noise(100);
    receive_text("\n");
    sent[sent_bytes] = '\0';
    if (strstr((const char *)sent, "speak now"))
        REACHED("a typed command");
}

static void speak(void)
{
    static int16_t sound[3 * MICROPHONE_BLOCK];
    draw_sound(sound, 3 * MICROPHONE_BLOCK);
    for (int n = 0; n < 3; n++)
        mock_hear(sound + n * MICROPHONE_BLOCK);
    mock_work();
}

static void require_greeting(void)
{
    const header hello = {0, HELLO, 0};
    frame_reader reader = {0};
    frame_event event = FRAME_TEXT;
    receive_frame(&hello, sizeof hello, 0);
    for (size_t n = 0; n < sent_bytes; n++)
        event = frame_take(&reader, sent[n]);
    REQUIRE(event == FRAME_WHOLE && reader.message.bytes[offsetof(header, kind)] == DONE);
}

/* The start, less the slow self-test, so that each input stands alone. */
static void restart(void)
{
    if (!is_proven) {
        memset(flash, 0xFF, sizeof flash);
        mock_start();
    }
    REQUIRE(is_proven);
    receive_text("\n\ncancel\n");
    memset(flash, 0xFF, sizeof flash);
    blocks = 0;
    listener_start();
    model_init(&state);
    memset(&voiceprint, 0, sizeof voiceprint);
    is_greeted = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input = data;
    input_end = data + size;
    restart();
    if (draw(8))
        require_greeting();
    for (int steps = 0; steps < 32 && input < input_end; steps++) {
        const int choice = draw(16);
        if (choice < 4)
            noise(2048);
        else if (choice < 7)
            command();
        else if (choice < 8)
            speak();
        else
            request();
    }
    require_greeting(); /* whatever came before */
    return 0;
}
