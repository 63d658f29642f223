#include "store.h"

#include "crc.h"

static const store_record *page(unsigned slot, unsigned side)
{
    return (const store_record *)flash_page(2 * slot + side);
}

static uint32_t checksum(const store_record *record)
{
    const uint8_t *bytes = (const uint8_t *)record;
    return crc32(bytes + sizeof record->crc, sizeof *record - sizeof record->crc + record->size);
}

static int is_whole(const store_record *record)
{
    return record->size <= STORE_MOST_BYTES && record->crc == checksum(record);
}

/* The side whose record counts. If neither is whole, either will do. */
static unsigned current_side(unsigned slot)
{
    const store_record *first = page(slot, 0), *second = page(slot, 1);
    return is_whole(second) && (!is_whole(first) || second->generation > first->generation);
}

/* Returns whether every word reads back. */
static int write(const void *place, const void *data, uint32_t size)
{
    const uint32_t *word = place;
    const uint8_t *bytes = data;
    for (uint32_t done = 0; done < size; word++) {
        uint32_t value = 0;
        for (int shift = 0; shift < 32 && done < size; shift += 8)
            value |= (uint32_t)bytes[done++] << shift;
        flash_write(word, value);
        if (*(const volatile uint32_t *)word != value)
            return 0;
    }
    return 1;
}

const store_record *store_find(unsigned slot)
{
    const store_record *record = page(slot, current_side(slot));
    return is_whole(record) ? record : NULL;
}

int store_save(unsigned slot, const store_name *name, const void *data, uint32_t size)
{
    const unsigned side = current_side(slot);
    const store_record *old = page(slot, side), *fresh = page(slot, !side);
    const uint32_t generation = is_whole(old) ? old->generation + 1 : 0; /* flash wears out first */

    flash_erase(&fresh->crc);
    if (!(write(&fresh->generation, &generation, sizeof generation) &&
          write(&fresh->size, &size, sizeof size) && write(&fresh->name, name, sizeof *name) &&
          write(fresh->words, data, size)))
        return 0;
    const uint32_t crc = checksum(fresh);
    if (!write(&fresh->crc, &crc, sizeof crc))
        return 0;
    flash_erase(&old->crc);
    return 1;
}

/* The spare page goes first, or a cut could bring back an older record left in it. */
void store_erase(unsigned slot)
{
    const unsigned side = current_side(slot);
    flash_erase(&page(slot, !side)->crc);
    flash_erase(&page(slot, side)->crc);
}

const store_record *store_leftover(unsigned slots, unsigned number)
{
    const store_record *record = page(slots, number);
    return is_whole(record) ? record : NULL;
}
