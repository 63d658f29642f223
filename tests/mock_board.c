/* A board with a microphone and flash, for running the shared firmware on the host. */
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define main firmware_main
#include "main.c"
#include "store.h"

uint8_t sent[1 << 16];
size_t sent_bytes;
uint32_t flash[16][BOARD_PAGE_BYTES / 4];
int restarts;

/* The power fails at this step of writing flash, before it or part of the way through. */
int steps_to_cut = -1, cut_tears;
/* A bit that cannot be cleared in any word. */
uint32_t stuck_bits;

static int16_t ring[MICROPHONE_RING][MICROPHONE_BLOCK];
static uint32_t blocks;
static jmp_buf power_cut;

void board_start(void) {}
void core_wake(void) {}
void core_sleep(void) {}
void core_restart(void) { restarts++; }
uint32_t core_stack_used(void) { return 0; }
void uart_send(uint8_t byte) { sent[sent_bytes++ % sizeof sent] = byte; }
uint32_t microphone_blocks(void) { return blocks; }
const int16_t *microphone_block(uint32_t number) { return ring[number % MICROPHONE_RING]; }

/* Below the pages that may hold voiceprints lies the program, which cannot be erased. */
const uint32_t *flash_page(unsigned number)
{
    static const uint32_t program[BOARD_PAGE_BYTES / 4] = {1, 2, 3};
    return number < sizeof flash / sizeof *flash ? flash[number] : program;
}

#if BOARD_HAS_PANEL
#include "matrix.h"

unsigned buttons;
picture display;

unsigned buttons_down(void) { return buttons; }
void matrix_show(const picture *wanted) { display = *wanted; }
#endif

static uint32_t random_bits(void)
{
    return (uint32_t)rand() << 16 ^ (uint32_t)rand();
}

void flash_erase(const uint32_t *page)
{
    uint32_t *words = (uint32_t *)page;
    if (steps_to_cut-- == 0) {
        for (int n = 0; cut_tears && n < BOARD_PAGE_BYTES / 4; n++)
            words[n] |= random_bits();
        longjmp(power_cut, 1);
    }
    memset(words, 0xFF, BOARD_PAGE_BYTES);
}

void flash_write(const uint32_t *place, uint32_t word)
{
    if (*place != UINT32_MAX)
        abort();
    if (steps_to_cut-- == 0) {
        *(uint32_t *)place = cut_tears ? word | random_bits() : UINT32_MAX;
        longjmp(power_cut, 1);
    }
    *(uint32_t *)place = word | stuck_bits;
}

void mock_start(void) { start(); }

void mock_work(void)
{
    while (work())
        continue;
}

void mock_receive(const uint8_t *bytes, int count)
{
    for (int n = 0; n < count; n++)
        serial_received(bytes[n]);
    mock_work();
}

void mock_hear(const int16_t *block)
{
    memcpy(ring[blocks++ % MICROPHONE_RING], block, sizeof ring[0]);
}

#if MODEL_SLOTS
/* Saves, or erases if there is no name. Returns -1 if the power failed. */
int mock_store(unsigned slot, const store_name *name, const void *data, uint32_t size)
{
    if (setjmp(power_cut))
        return -1;
    if (name)
        return store_save(slot, name, data, size);
    store_erase(slot);
    return 1;
}
#endif
