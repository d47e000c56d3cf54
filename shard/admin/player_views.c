#include "shard/admin/views.h"
#include "shard/lead/admin_commands.h"
#include "shard/storage/scores/ranking_json.h"
#include "shard/storage/scores/saved_incidents.h"

void seats_copy_take(SeatsCopy *copy, Lead *lead) {
    const SeatTable *table = &lead->seat_table;
    copy->ledger.day = lead->ledger.day;
    copy->ranks_assisted = lead->config.autopilot == AUTOPILOT_ON;
    LIST_COPY(&copy->ledger.seats, &lead->ledger.seats);
    LIST_COPY(&copy->ledger.joins, &lead->ledger.joins);
    LIST_COPY(&copy->ledger.departed, &lead->ledger.departed);
    LIST_ZERO(&copy->holders, MAX(table->seats.count, lead->ledger.seats.count));
    for (size_t seat = 0; seat < table->queues.places.count; seat++) {
        const SeatState *state = &table->seats.items[seat];
        const InputQueue *queue = seat_queue(&table->queues, seat);
        copy->holders.items[seat] = (SeatHolder){
            state->address, state->gateway, queue->activity.idle_ticks, seat_is_idle(table, queue)};
    }
}

void seats_copy_free(SeatsCopy *copy) {
    ledger_free(&copy->ledger);
    LIST_FREE(&copy->holders);
}

json_t *view_players(const SeatsCopy *copy) {
    const Ledger *ledger = &copy->ledger;
    json_t *rows = json_array();
    LIST_EACH (entry, &ledger->seats) {
        if (!entry->taken || entry->kind == KIND_HOUSE)
            continue;
        const SeatHolder *holder = &copy->holders.items[entry->seat];
        json_t *row = json_object();
        json_put_count(row, "seat", entry->seat);
        json_put_text(row, "name", ledger_join(ledger, entry)->name);
        json_put_text(row, "kind", kind_name(entry->kind));
        json_put_count(row, "score", entry->score);
        if (entry->assisted)
            json_put_flag(row, "assisted", true);
        json_put_identity(row, join_player(ledger_join(ledger, entry)));
        json_put_text(row, "address", subnet_text(holder->address).text);
        json_put_count(row, "gateway", holder->gateway);
        json_put_count(row, "idle_s", holder->idle_ticks / TICKS_PER_S);
        json_put_flag(row, "idle", holder->idle);
        json_array_append_new(rows, row);
    }
    return json_pack("{so}", "players", rows);
}

json_t *view_standings(const SeatsCopy *copy) {
    const Ledger *ledger = &copy->ledger;
    Ranking ranking = {0};
    ledger_rank(ledger, copy->ranks_assisted, &ranking);
    json_t *rows = ranking_json(&ranking, SIZE_MAX, true);
    ranking_free(&ranking);
    return json_pack("{sI so}", "day", (json_int_t)ledger->day.number, "standings", rows);
}

json_t *view_bans(Lead *lead) {
    const Moderation *moderation = lead->moderation;
    json_t *rows = json_array();
    LIST_EACH (ban, &moderation->bans) {
        json_t *row = json_object();
        if (ban->subnet.bits)
            json_put_text(row, "address", subnet_text(ban->subnet).text);
        else
            json_put_identity(row, ban->player);
        json_put_text(row, "name", ban->name);
        json_put_text(row, "reason", ban->reason);
        json_put(row, "at", json_time(ban->unix_s));
        if (ban->until_unix_s)
            json_put(row, "until", json_time(ban->until_unix_s));
        json_array_append_new(rows, row);
    }
    return json_pack("{so}", "bans", rows);
}

json_t *view_words(Lead *lead) {
    const Moderation *moderation = lead->moderation;
    json_t *words = json_array();
    LIST_EACH (word, &moderation->words)
        json_array_append_new(words, json_string(word->text));
    return json_pack("{so}", "words", words);
}

json_t *view_code(Lead *lead) {
    json_t *object = json_object();
    json_put_text(object, "code", lead->moderation->code);
    return object;
}

json_t *view_moderators(Lead *lead) {
    json_t *rows = json_array();
    LIST_EACH (moderator, &lead->moderation->moderators) {
        json_t *row = json_object();
        json_put_text(row, "name", moderator->name);
        json_put(row, "at", json_time(moderator->unix_s));
        json_array_append_new(rows, row);
    }
    return json_pack("{so}", "moderators", rows);
}

json_t *view_audit(Lead *lead) {
    json_t *rows = json_array();
    LIST_EACH (entry, &lead->moderation->audit) {
        json_t *row = json_object();
        json_put(row, "at", json_time(entry->unix_s));
        json_put_text(row, "by", entry->by);
        json_put_text(row, "action", entry->action);
        json_put_text(row, "subject", entry->subject);
        json_put_text(row, "detail", entry->detail);
        json_put_text(row, "text", entry->text);
        json_array_append_new(rows, row);
    }
    return json_pack("{so}", "audit", rows);
}
