#include "shard/storage/stored_file.h"

#include "proto/base/hash.h"
#include "proto/cluster/control.h"

#include <stdio.h>

static const char *const endings[FILE_KIND_COUNT] = {"journal", "checkpoint", "dawn"};

FileEntry stored_file_entry(const StoredFile *file) {
    FileEntry entry = {.size = file->size};
    (void)snprintf(entry.name, sizeof entry.name, "%04u-%08u-%010u.%s", file->run, file->serial,
                   file->tick, endings[file->kind]);
    return entry;
}

static uint32_t parse_number(const char **text) {
    uint32_t number = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        number = number * 10 + (uint32_t)(**text - '0');
    *text += **text != '\0';
    return number;
}

bool stored_file_parse(const FileEntry *entry, StoredFile *file) {
    const char *text = entry->name;
    file->size = entry->size;
    file->run = parse_number(&text);
    file->serial = parse_number(&text);
    file->tick = parse_number(&text);
    for (file->kind = 0; file->kind < FILE_KIND_COUNT; file->kind++) {
        if (strcmp(stored_file_entry(file).name, entry->name) == 0)
            return true;
    }
    return false;
}

/* The versions have a check of their own, so that damage is not taken for a newer release. */
ReadOutcome file_header_wire(Wire *wire, const char *magic, uint16_t latest, uint16_t *rules) {
    uint16_t format = latest;
    char found[FILE_MAGIC_SIZE];
    memcpy(found, magic, FILE_MAGIC_SIZE);
    *rules = RULES_VERSION;
    uint32_t check = (uint32_t)hash_add(format, (uint64_t)*rules << 16);
    wire_bytes(wire, found, FILE_MAGIC_SIZE);
    wire_u16(wire, &format);
    wire_u16(wire, rules);
    wire_u32(wire, &check);
    if (wire->failed || memcmp(found, magic, FILE_MAGIC_SIZE) != 0 ||
        check != (uint32_t)hash_add(format, (uint64_t)*rules << 16))
        return READ_DAMAGED;
    return format > latest ? READ_TOO_NEW : READ_WHOLE;
}
