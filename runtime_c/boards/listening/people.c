#include "people.h"

#include "serial.h"
#include "text.h"

#if BOARD_PAGES

static const store_record *leftover(int place)
{
    return store_leftover(MODEL_SLOTS, (unsigned)(place - MODEL_PLACES));
}

static void erase_leftovers(const char *name)
{
    for (int place = MODEL_PLACES; place < PEOPLE_PLACES; place++) {
        const store_record *record = leftover(place);
        if (record && text_equals(record->name.text, name))
            flash_erase(&record->crc);
    }
}

#endif

#if MODEL_SLOTS

VOX_STATIC_ASSERT(a_page_holds_a_voiceprint, sizeof(model_voiceprint) <= STORE_MOST_BYTES);

static struct {
    const store_record *record;
    int is_attached;
} slots[MODEL_SLOTS];

static void load(model_state *state, int slot)
{
    const store_record *record = store_find((unsigned)slot);
    model_detach(state, slot);
    slots[slot].record = record;
    slots[slot].is_attached =
        record && record->size == sizeof(model_voiceprint) &&
        model_attach(state, slot, (const model_voiceprint *)record->words) == VOX_OK;
}

static const char *slot_name(int slot)
{
    return slots[slot].record ? slots[slot].record->name.text : "";
}

/* The slot with this name, or -1. An empty slot has the name "". */
static int slot_of(const char *name)
{
    for (int slot = 0; slot < MODEL_SLOTS; slot++) {
        if (text_equals(slot_name(slot), name))
            return slot;
    }
    return -1;
}

int people_slot_for(const char *name)
{
    const int own = slot_of(name);
    return own >= 0 ? own : slot_of("");
}

const char *people_refusal(const char *name)
{
    if (text_length(name) >= sizeof(store_name))
        return "a name has at most 47 bytes";
    if (model_speaker_index(name) >= 0)
        return "the model itself has a speaker of that name";
    for (int place = 0; place < PEOPLE_PLACES; place++) {
        if (text_differs_in_case(people_name(place), name))
            return "an enrolled name differs from that only in case";
    }
    return people_slot_for(name) < 0 ? "every slot is taken; forget someone" : NULL;
}

int people_save(model_state *state, const store_name *name, const model_voiceprint *voiceprint)
{
    const int slot = people_slot_for(name->text);
    const int is_saved = store_save((unsigned)slot, name, voiceprint, sizeof *voiceprint);
    load(state, slot);
    if (is_saved)
        erase_leftovers(name->text);
    return is_saved;
}

#endif

void people_start(model_state *state)
{
    (void)state;
#if MODEL_SLOTS
    for (int slot = 0; slot < MODEL_SLOTS; slot++)
        load(state, slot);
#endif
}

const char *people_name(int place)
{
#if BOARD_PAGES
    if (place >= MODEL_PLACES) {
        const store_record *record = leftover(place);
        return record ? record->name.text : "";
    }
#endif
#if MODEL_SLOTS
    if (place >= MODEL_SPEAKERS)
        return slot_name(place - MODEL_SPEAKERS);
#endif
    return model_speaker_name(place);
}

static int has_from(int place, const char *name)
{
    while (place < PEOPLE_PLACES && !text_equals(people_name(place), name))
        place++;
    return place < PEOPLE_PLACES;
}

int people_has(const char *name)
{
    return has_from(0, name);
}

void people_list(void)
{
    int32_t known = 0;
    for (int place = 0; place < PEOPLE_PLACES; place++) {
        if (!*people_name(place))
            continue;
        known++;
        print("  ");
        print(people_name(place));
        if (place >= MODEL_PLACES)
            print(" (in a slot that this model lacks)");
#if MODEL_SLOTS
        else if (place >= MODEL_SPEAKERS && !slots[place - MODEL_SPEAKERS].is_attached)
            print(" (of another model: enroll again)");
#endif
        print("\n");
    }
    print_number(known);
    print(" enrolled\n");
}

store_name people_stored_name(const char *name)
{
    store_name stored = {""};
    for (size_t n = 0; name[n]; n++)
        stored.text[n] = name[n];
    return stored;
}

void people_forget(model_state *state, const char *name)
{
    const int was_stored = has_from(MODEL_SPEAKERS, name);
    (void)state;
#if BOARD_PAGES
    erase_leftovers(name);
#endif
#if MODEL_SLOTS
    for (int slot = 0; slot < MODEL_SLOTS; slot++) {
        if (text_equals(slot_name(slot), name)) {
            store_erase((unsigned)slot);
            load(state, slot);
        }
    }
#endif
    if (!was_stored)
        print("not forgotten: no stored voiceprint is of ");
    else if (has_from(MODEL_SPEAKERS, name))
        print("not forgotten: the flash would not erase ");
    else
        print("forgot ");
    print(name);
    print("\n");
}
