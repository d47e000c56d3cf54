#include "shard/admin/views.h"
#include "shard/data/records.h"
#include "shard/lead/steward.h"

#include <sodium.h>

static void put_identity(json_t *row, Key player) {
    char text[2 * sizeof player.bytes + 1];
    json_put_text(row, "identity",
                  sodium_bin2hex(text, sizeof text, player.bytes, sizeof player.bytes));
}

/* It starts with a number: a seat or a rank. */
static json_t *add_score_row(json_t *rows, const char *key, size_t number, const Score *score) {
    json_t *row = json_object();
    json_put_count(row, key, number);
    json_put_text(row, "name", score->name);
    json_put_text(row, "kind", kind_name(score->kind));
    json_put_count(row, "score", score->score);
    put_identity(row, score->player);
    json_array_append_new(rows, row);
    return row;
}

json_t *view_players(Lead *lead) {
    const Ledger *ledger = lead_ledger(lead);
    json_t *rows = json_array();
    LIST_EACH (entry, &ledger->seats) {
        if (!entry->taken || entry->join.kind == KIND_HOUSE)
            continue;
        Score score = score_for(&entry->join, entry->score);
        Holder holder = steward_holder(lead, entry->join.seat);
        json_t *row = add_score_row(rows, "seat", entry->join.seat, &score);
        json_put_text(row, "address", subnet_text(holder.address).text);
        json_put_count(row, "gateway", holder.gateway);
    }
    return json_pack("{so}", "players", rows);
}

static int by_player(const void *a, const void *b) {
    const Score *one = a, *other = b;
    int order = memcmp(&one->player, &other->player, sizeof(Key));
    return order ? order : ORDER(one->kind, other->kind);
}

static int best_first(const void *a, const void *b) {
    const Score *one = a, *other = b;
    int order = one->score != other->score ? ORDER(other->score, one->score)
                                           : strcmp(one->name, other->name);
    return order ? order : by_player(a, b);
}

/* As the score store will, when the day is over. */
static void add_up_seats(Scores *scores) {
    LIST_SORT(scores, by_player);
    size_t kept = 0;
    LIST_EACH (score, scores) {
        if (kept > 0 && by_player(&scores->items[kept - 1], score) == 0)
            scores->items[kept - 1].score += score->score;
        else
            scores->items[kept++] = *score;
    }
    scores->count = kept;
}

json_t *view_standings(Lead *lead) {
    const Ledger *ledger = lead_ledger(lead);
    Scores scores = {0};
    ledger_scores(ledger, &scores);
    add_up_seats(&scores);
    LIST_SORT(&scores, best_first);
    json_t *rows = json_array();
    for (size_t i = 0, rank = 1; i < scores.count; i++) {
        if (i > 0 && scores.items[i].score < scores.items[i - 1].score)
            rank = i + 1;
        add_score_row(rows, "rank", rank, &scores.items[i]);
    }
    LIST_FREE(&scores);
    return json_pack("{sI so}", "day", (json_int_t)ledger->day.number, "standings", rows);
}

json_t *view_bans(Lead *lead) {
    const Warden *warden = steward_warden(lead);
    json_t *rows = json_array();
    LIST_EACH (ban, &warden->bans) {
        json_t *row = json_object();
        if (ban->subnet.bits)
            json_put_text(row, "address", subnet_text(ban->subnet).text);
        else
            put_identity(row, ban->player);
        json_put_text(row, "name", ban->name);
        json_put_text(row, "reason", ban->reason);
        json_put(row, "at", json_time(ban->unix_s));
        json_array_append_new(rows, row);
    }
    return json_pack("{so}", "bans", rows);
}

json_t *view_words(Lead *lead) {
    const Warden *warden = steward_warden(lead);
    json_t *words = json_array();
    LIST_EACH (word, &warden->words)
        json_array_append_new(words, json_string(word->text));
    return json_pack("{so}", "words", words);
}

json_t *view_code(Lead *lead) {
    json_t *object = json_object();
    json_put_text(object, "code", steward_warden(lead)->code);
    return object;
}
