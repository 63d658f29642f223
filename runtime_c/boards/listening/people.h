/* Whom the board knows: the model's own speakers, and the named voiceprints in flash.
 *
 * A voiceprint that this model cannot use is kept, in case its own model comes back. Meanwhile it
 * is listed, forgotten and replaced like any other.
 */
#ifndef PEOPLE_H
#define PEOPLE_H

#include "model.h"
#include "store.h"

/* The model's speakers come first, then its slots, and then any leftovers beyond those. */
enum { PEOPLE_PLACES = MODEL_PLACES + STORE_LEFTOVER_PAGES(MODEL_SLOTS) };

/* Attaches every stored voiceprint. */
void people_start(model_state *state);

/* The name at a place, such as a result's `best`, or "". */
const char *people_name(int place);

int people_has(const char *name);
void people_list(void);

/* For a name that fits. */
store_name people_stored_name(const char *name);

/* Erases every voiceprint of that name, and prints what it did. */
void people_forget(model_state *state, const char *name);

#if MODEL_SLOTS

/* Why nobody can be enrolled under this name, or NULL. */
const char *people_refusal(const char *name);

/* The slot that has this name, or else an empty one, or else -1. */
int people_slot_for(const char *name);

/* Stores and attaches a voiceprint, in place of any of that name. Returns whether it could. */
int people_save(model_state *state, const store_name *name, const model_voiceprint *voiceprint);

#endif

#endif
