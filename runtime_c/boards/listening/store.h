/* Named records in flash. Whenever the power is cut, a slot holds its old record or its new one.
 *
 * A slot has two pages. A new record goes into the spare one with its CRC last, and only then is
 * the old one erased. If both are whole, the later generation counts.
 */
#ifndef STORE_H
#define STORE_H

#include "board.h"

typedef struct {
    char text[48];
} store_name;

typedef struct {
    uint32_t crc; /* of all that follows, up to the last of the `size` bytes */
    uint32_t generation, size;
    store_name name;
    uint32_t words[];
} store_record;

#define STORE_MOST_BYTES (BOARD_PAGE_BYTES - sizeof(store_record))

/* A slot's record, or NULL. It stays in place until the slot is saved or erased. */
const store_record *store_find(unsigned slot);

/* Returns whether the flash took it. If not, the old record stands. */
int store_save(unsigned slot, const store_name *name, const void *data, uint32_t size);

void store_erase(unsigned slot);

/* Slots take the pages from the top of flash down. A firmware with more slots may have left
 * records further down, on any page but the lowest, which holds the vectors. */
#define STORE_LEFTOVER_PAGES(slots) (BOARD_PAGES ? BOARD_PAGES - 1 - 2 * (slots) : 0)

/* The record on one of those pages, or NULL. Only its CRC tells it from the program. */
const store_record *store_leftover(unsigned slots, unsigned number);

#endif
