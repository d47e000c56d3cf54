#include "common/text/counted.h"
#include "shard/admin/actions.h"
#include "shard/lead/admin_commands.h"
#include "shard/moderation/unicode.h"

#include <sodium.h>

enum { BAN_MOST_S = 365 * 24 * 3600 };

static Key read_identity(Form *form) {
    const char *text = form_text(form, "identity", sizeof(SubnetText));
    Key player = {{0}};
    if (strlen(text) != 2 * sizeof player.bytes ||
        sodium_hex2bin(player.bytes, sizeof player.bytes, text, strlen(text), NULL, NULL, NULL) !=
            0)
        form_refuse(form, 400, "An identity is 32 hexadecimal digits.");
    return player;
}

static Key find_player(AdminAction *action) {
    Form *form = &action->form;
    if (form_has(form, "identity"))
        return read_identity(form);
    Seat seat = (Seat)form_number(form, "seat", 1, SEATS_MAX, SEAT_NONE);
    const SeatEntry *entry = ledger_seat(lead_ledger(action->lead), seat);
    if (entry && entry->kind != KIND_HOUSE)
        return join_player(ledger_join(lead_ledger(action->lead), entry));
    if (seat == SEAT_NONE)
        form_refuse(form, 400, "A seat or an identity must be given.");
    else
        form_refuse(form, 404, "No player has seat %u.", seat);
    return (Key){{0}};
}

static Key note_player(AdminAction *action, Key player) {
    sodium_bin2hex(action->audit.subject, sizeof action->audit.subject, player.bytes,
                   sizeof player.bytes);
    return player;
}

static Key read_player(AdminAction *action) {
    return note_player(action, find_player(action));
}

static Subnet read_subnet(AdminAction *action) {
    Form *form = &action->form;
    const char *text = form_text(form, "address", sizeof(SubnetText));
    Subnet subnet = subnet_parse(text);
    if (subnet.bits == 0)
        form_refuse(form, 400, "\"%s\" is no address, nor a range such as 203.0.113.0/24.", text);
    /* Players are known only by address group, so a narrower range would be misleading.
     */
    Subnet group = ip_group_range(subnet.first);
    subnet = subnet.bits > group.bits ? group : subnet;
    text_copy(action->audit.subject, sizeof action->audit.subject, subnet_text(subnet).text);
    return subnet;
}

static const char *read_optional(Form *form, const char *key, size_t capacity) {
    return form_has(form, key) ? form_text(form, key, capacity) : "";
}

static const char *read_reason(AdminAction *action) {
    const char *reason = read_optional(&action->form, "reason", REASON_CAPACITY);
    text_copy(action->audit.detail, sizeof action->audit.detail, reason);
    return reason;
}

/* The audit log gets as many as fit. */
static const json_t *read_words(AdminAction *action) {
    const json_t *words = form_texts(&action->form, "words", NAME_CAPACITY);
    char *start = action->audit.detail, *end = start;
    JSON_EACH (word, words) {
        if ((size_t)(end - start) + 1 + json_string_length(word) < sizeof action->audit.detail)
            end = stpcpy(stpcpy(end, end > start ? " " : ""), json_string_value(word));
    }
    return words;
}

typedef struct {
    char text[24];
} BanLength;

static BanLength ban_length(uint32_t seconds) {
    BanLength length = {""};
    uint32_t unit_s = seconds % 3600 == 0 ? 3600 : seconds % 60 == 0 ? 60 : 1;
    if (seconds > 0)
        (void)snprintf(length.text, sizeof length.text, " for %u %s", seconds / unit_s,
                       unit_s == 3600 ? "h"
                       : unit_s == 60 ? "min"
                                      : "s");
    return length;
}

static const char *name_or_pronoun(const char *name) {
    return name && *name ? name : "That player";
}

static const char *called(const AdminAction *action, Key player) {
    return name_or_pronoun(admin_name_of(action->lead, player));
}

bool act_code(AdminAction *action) {
    const char *code = form_text_or_none(&action->form, "code", CODE_CAPACITY);
    if (!code_is_fit(code))
        form_refuse(&action->form, 400, "The code must have at least %d bytes besides spaces.",
                    CODE_LEAST);
    if (!form_done(&action->form))
        return false;
    moderation_set_code(action->lead->moderation, code);
    return action_done(action, *code ? "New players now need the code." : "No code is needed now.");
}

bool act_rename(AdminAction *action) {
    Key player = read_player(action);
    const char *name = form_name(&action->form);
    if (!form_done(&action->form) ||
        !action_allowed(action, admin_rename(action->lead, player, name)))
        return false;
    action->io_job = (IoJob){.work = io_job_rename, .player = player};
    text_copy(action->io_job.name, sizeof action->io_job.name, name);
    return action_done(action, "%s is now called %s.", called(action, player), name);
}

bool act_kick(AdminAction *action) {
    Key player = read_player(action);
    const char *reason = read_reason(action);
    if (!form_done(&action->form))
        return false;
    return admin_kick(action->lead, player, reason)
               ? action_done(action, "%s has been kicked.", called(action, player))
               : form_refuse(&action->form, 404, "That player has no seat.");
}

bool act_ban(AdminAction *action) {
    uint32_t for_s = form_number(&action->form, "for_s", 1, BAN_MOST_S, 0);
    Ban ban = {.unix_s = action->audit.unix_s,
               .until_unix_s = for_s ? action->audit.unix_s + for_s : 0};
    if (form_has(&action->form, "address"))
        ban.subnet = read_subnet(action);
    else
        ban.player = read_player(action);
    const char *name = admin_name_of(action->lead, ban.player);
    const char *listed = read_optional(&action->form, "name", NAME_CAPACITY);
    text_copy(ban.name, sizeof ban.name, name ? name : listed);
    text_copy(ban.reason, sizeof ban.reason, read_reason(action));
    unsigned seats = 0;
    return form_done(&action->form) &&
           action_allowed(action, admin_ban(action->lead, &ban, &seats)) &&
           action_done(action, "%s is banned%s, which took %s away.",
                       ban.subnet.bits ? subnet_text(ban.subnet).text : name_or_pronoun(ban.name),
                       ban_length(for_s).text, counted(seats, "seats").text);
}

bool act_unban(AdminAction *action) {
    Ban ban = {0};
    if (form_has(&action->form, "address"))
        ban.subnet = read_subnet(action);
    else
        ban.player = note_player(action, read_identity(&action->form));
    if (!form_done(&action->form))
        return false;
    return moderation_unban(action->lead->moderation, ban.player, ban.subnet)
               ? action_done(action, "The ban is lifted.")
               : form_refuse(&action->form, 404, "The list of bans has no such entry.");
}

bool act_block(AdminAction *action) {
    Moderation *moderation = action->lead->moderation;
    const json_t *words = read_words(action);
    size_t count = json_array_size(words), total = moderation->words.count;
    JSON_EACH (word, words) {
        total += !moderation_find_word(moderation, json_string_value(word));
        if (!name_skeleton(json_string_value(word)).text[0])
            form_refuse(&action->form, 400, "\"%s\" has no letter in it.", json_string_value(word));
    }
    if (total > BLOCKED_WORDS_MAX)
        form_refuse(&action->form, 409, "At most %d words can be blocked.", BLOCKED_WORDS_MAX);
    if (!form_done(&action->form))
        return false;
    JSON_EACH (word, words)
        moderation_block(moderation, json_string_value(word));
    unsigned names = admin_vet_names(action->lead);
    action->io_job.work = io_job_vet_names;
    return action_done(action, "Blocked %s, which changed %s in play today.",
                       counted((double)count, "words").text, counted(names, "names").text);
}

bool act_unblock(AdminAction *action) {
    const json_t *words = read_words(action);
    if (!form_done(&action->form))
        return false;
    size_t count = 0;
    JSON_EACH (word, words)
        count += moderation_unblock(action->lead->moderation, json_string_value(word));
    if (count == 0)
        return form_refuse(&action->form, 404, "No such word is blocked.");
    action->io_job.work = io_job_vet_names;
    return action_done(action, "Unblocked %s.", counted((double)count, "words").text);
}

bool act_strike(AdminAction *action) {
    const Ledger *ledger = lead_ledger(action->lead);
    Key player = read_player(action);
    uint32_t day = form_number(&action->form, "day", 1, UINT32_MAX, 0);
    if (!form_done(&action->form))
        return false;
    if (day && !(ledger_in_play(ledger) && day == ledger->day.number))
        action->io_job = (IoJob){.work = io_job_strike, .day = day, .player = player};
    else if (!admin_strike_score(action->lead, player))
        return form_refuse(
            &action->form, 404,
            "That player has no score today. For a day that has ended, name the day (--from-day).");
    return action_done(action, "%s's score is removed from day %u.", called(action, player),
                       day ? day : ledger->day.number);
}
