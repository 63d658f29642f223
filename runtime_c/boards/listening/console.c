#include "console.h"

#include "core.h"
#include "listener.h"
#include "people.h"
#include "serial.h"
#include "text.h"

enum { BACKSPACE = 0x08, DELETE = 0x7F };

static char line[80];
static size_t length;
static int is_spoilt; /* by its length, or by a control character */

/* Cuts the first word off a line, and returns it. */
static const char *take_word(char **rest)
{
    char *word = *rest;
    while (*word == ' ')
        word++;
    for (*rest = word; **rest && **rest != ' ';)
        ++*rest;
    while (**rest == ' ')
        *(*rest)++ = '\0';
    return word;
}

static void obey(char *name)
{
    const char *command = take_word(&name);
    if (text_equals(command, "list"))
        people_list();
    else if (text_equals(command, "reset"))
        core_restart();
    else if (text_equals(command, "forget") && *name)
        listener_forget(name);
#if MODEL_SLOTS
    else if (text_equals(command, "enroll") && *name)
        listener_enroll(name);
    else if (text_equals(command, "cancel"))
        listener_cancel();
    else
        print("commands: enroll NAME, cancel, forget NAME, list, reset\n");
#else
    else
        print("commands: forget NAME, list, reset. "
              "To enroll here, flash a model from voxchip new --slots N\n");
#endif
}

static void end_line(void)
{
    while (length > 0 && line[length - 1] == ' ')
        length--;
    line[length] = '\0';
    if (is_spoilt)
        print("that line was too long, or was not plain text\n");
    else if (length > 0)
        obey(line);
    console_drop_line();
}

void console_take(uint8_t byte)
{
    if (byte == '\r' || byte == '\n') {
        end_line();
    } else if (byte == BACKSPACE || byte == DELETE) {
        while (length > 0 && (line[--length] & 0xC0) == 0x80) /* a whole character of UTF-8 */
            continue;
    } else if (byte < ' ' || length == sizeof line - 1) {
        is_spoilt = 1;
    } else {
        line[length++] = (char)byte;
    }
}

void console_drop_line(void)
{
    length = 0;
    is_spoilt = 0;
}
