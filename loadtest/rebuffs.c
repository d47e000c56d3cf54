#include "loadtest/rebuffs.h"

#include "common/os/log.h"
#include "proto/player.h"

#include <ctype.h>

void rebuffs_note(Rebuffs *rebuffs, const char *reason, const char *text, uint64_t count) {
    Rebuff noted = {.count = count};
    text_escape(noted.reason, sizeof noted.reason, reason);
    text_escape(noted.text, sizeof noted.text, text);
    for (size_t i = 0; i < rebuffs->count; i++) {
        Rebuff *known = &rebuffs->items[i];
        if (i == REBUFF_KINDS_MAX - 1 ||
            (strcmp(known->reason, noted.reason) == 0 && strcmp(known->text, noted.text) == 0)) {
            known->count += count;
            return;
        }
    }
    if (rebuffs->count == REBUFF_KINDS_MAX - 1)
        noted = (Rebuff){"other", "more kinds of refusal than are told apart", count};
    rebuffs->items[rebuffs->count++] = noted;
}

void rebuffs_merge(Rebuffs *into, const Rebuffs *from) {
    for (size_t i = 0; i < from->count; i++)
        rebuffs_note(into, from->items[i].reason, from->items[i].text, from->items[i].count);
}

void printable_wire(Wire *wire, char *text, size_t capacity) {
    wire_text(wire, text, capacity);
    if (!wire_reading(wire))
        return;
    char raw[REBUFF_TEXT_CAPACITY];
    text_copy(raw, sizeof raw, text);
    text_escape(text, capacity, raw);
}

void rebuffs_wire(Wire *wire, Rebuffs *rebuffs) {
    rebuffs->count = wire_count(wire, rebuffs->count, REBUFF_KINDS_MAX);
    for (size_t i = 0; i < rebuffs->count; i++) {
        Rebuff *rebuff = &rebuffs->items[i];
        printable_wire(wire, rebuff->reason, sizeof rebuff->reason);
        printable_wire(wire, rebuff->text, sizeof rebuff->text);
        wire_u64(wire, &rebuff->count);
    }
}

static bool rebuff_is(const Rebuff *rebuff, FarewellReason reason) {
    return strcmp(rebuff->reason, farewell_name(reason)) == 0;
}

Remedy rebuff_remedy(const Rebuff *rebuff) {
    Remedy remedy = {""};
    const char *named = strstr(rebuff->text, "--");
    /* The text about a code names the server's flag, but it is the swarm that lacks something. */
    if (rebuff_is(rebuff, FAREWELL_CODE_NEEDED) || rebuff_is(rebuff, FAREWELL_CODE_WRONG))
        return (Remedy){"--code"};
    if (named && islower((unsigned char)named[2])) {
        size_t length = strspn(named, "-abcdefghijklmnopqrstuvwxyz");
        text_copy(remedy.text, MIN(length + 1, sizeof remedy.text), named);
    } else if (rebuff_is(rebuff, FAREWELL_FULL)) {
        return (Remedy){"--max-players"};
    }
    return remedy;
}
