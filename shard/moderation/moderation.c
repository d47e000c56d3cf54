#include "shard/moderation/moderation.h"

#include "proto/base/hosted.h"

static void ban_wire(Wire *wire, Ban *ban) {
    key_wire(wire, &ban->player);
    subnet_wire(wire, &ban->subnet);
    wire_u64(wire, &ban->unix_s);
    wire_text(wire, ban->name, sizeof ban->name);
    wire_text(wire, ban->reason, sizeof ban->reason);
}

static void given_name_wire(Wire *wire, GivenName *given) {
    key_wire(wire, &given->player);
    wire_text(wire, given->name, sizeof given->name);
}

static void word_wire(Wire *wire, BlockedWord *word) {
    wire_text(wire, word->text, sizeof word->text);
}

static void moderator_wire(Wire *wire, Moderator *moderator) {
    wire_text(wire, moderator->name, sizeof moderator->name);
    key_wire(wire, &moderator->pass);
    wire_u64(wire, &moderator->unix_s);
}

static void audit_entry_wire(Wire *wire, AuditEntry *entry) {
    wire_u64(wire, &entry->unix_s);
    wire_text(wire, entry->by, sizeof entry->by);
    wire_text(wire, entry->action, sizeof entry->action);
    wire_text(wire, entry->subject, sizeof entry->subject);
    wire_text(wire, entry->detail, sizeof entry->detail);
    wire_text(wire, entry->text, sizeof entry->text);
}

static void format_2_wire(Wire *wire, Moderation *moderation) {
    LIST_EACH (ban, &moderation->bans)
        wire_u64(wire, &ban->until_unix_s);
    WIRE_LIST(wire, &moderation->moderators, MODERATORS_MAX, moderator_wire);
    WIRE_LIST(wire, &moderation->audit, AUDIT_KEPT, audit_entry_wire);
    wire_u32(wire, &moderation->paused_day);
    wire_u32(wire, &moderation->announcement.number);
    wire_text(wire, moderation->announcement.text, sizeof moderation->announcement.text);
    wire_u64(wire, &moderation->announced_until_unix_s);
}

void moderation_wire(Wire *wire, Moderation *moderation) {
    uint16_t format = MODERATION_FORMAT;
    wire_u16(wire, &format);
    wire_check(wire, format >= 1 && format <= MODERATION_FORMAT);
    wire_text(wire, moderation->code, sizeof moderation->code);
    wire_text(wire, moderation->code_in_settings, sizeof moderation->code_in_settings);
    WIRE_LIST(wire, &moderation->bans, BANS_MAX, ban_wire);
    WIRE_LIST(wire, &moderation->names, GIVEN_NAMES_MAX, given_name_wire);
    WIRE_LIST(wire, &moderation->words, BLOCKED_WORDS_MAX, word_wire);
    for (size_t i = 0; wire_reading(wire) && i < moderation->words.count; i++)
        moderation_index_word(moderation, &moderation->words.items[i]);
    if (IS_HOSTED && format >= 2) /* a tab's valley neither stores nor replicates it */
        format_2_wire(wire, moderation);
}

void moderation_audit(Moderation *moderation, const AuditEntry *entry) {
    if (moderation->audit.count == AUDIT_KEPT)
        LIST_REMOVE(&moderation->audit, 0);
    *LIST_PUSH(&moderation->audit) = *entry;
    moderation->edition++;
}

void moderation_entry_wire(Wire *wire, Moderation *moderation) {
    char code[CODE_CAPACITY];
    text_copy(code, sizeof code, moderation->code);
    wire_text(wire, code, sizeof code);
    if (strcmp(code, moderation->code) != 0)
        moderation_set_code(moderation, code);
    WIRE_LIST(wire, &moderation->bans, BANS_MAX, ban_wire);
}

void moderation_free(Moderation *moderation) {
    LIST_FREE(&moderation->bans);
    LIST_FREE(&moderation->names);
    LIST_FREE(&moderation->words);
    LIST_FREE(&moderation->moderators);
    LIST_FREE(&moderation->audit);
    LIST_FREE(&moderation->guesses);
}
