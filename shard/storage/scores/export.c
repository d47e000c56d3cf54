#include "shard/storage/scores/export.h"

#include "common/text/json.h"
#include "shard/storage/scores/saved_moderation.h"
#include "shard/storage/scores/score_store.h"

#include <stdio.h>

#define CHOSEN_DAYS "(SELECT * FROM days WHERE ?2 IN (0, number) ORDER BY id DESC LIMIT ?1)"

bool export_fits(sqlite3 *store, DayFilter days, Error *error) {
    static const char sql[] = "SELECT (SELECT count(*) FROM " CHOSEN_DAYS ") + count(*) FROM scores"
                              " WHERE day IN (SELECT id FROM " CHOSEN_DAYS ")";
    int64_t rows = 0; /* a failure to count them is met again */
    sql_run(sql_prepare(store, sql, days.latest, days.number), &rows);
    return rows <= EXPORT_ROWS_MAX ||
           FAIL(error, "Those days make %lld rows, and an export holds %d. Ask for fewer days.",
                (long long)rows, EXPORT_ROWS_MAX);
}

json_t *export_json(sqlite3 *store, DayFilter days, Error *error) {
    static const char days_query[] =
        "SELECT id, number, ended_at, (ticks + ?3 / 2) / ?3 AS length_s, peak_players"
        " FROM " CHOSEN_DAYS " ORDER BY id";
    static const char incidents_query[] =
        "SELECT at, day, tick, kind, node, lasted_ms, text FROM incidents"
        " WHERE CASE WHEN ?2 THEN day = ?2 ELSE at >= coalesce("
        " (SELECT ended_at FROM days ORDER BY id DESC LIMIT 1 OFFSET ?1), '') END ORDER BY id";
    if (!shown_names_load(store, error))
        return NULL;
    json_t *export = json_object();
    json_put_count(export, "format", EXPORT_FORMAT);
    json_t *listed = json_put(export, "days", json_array());
    sqlite3_stmt *chosen = sql_prepare(store, days_query, days.latest, days.number);
    sqlite3_bind_int(chosen, 3, TICKS_PER_S);
    bool read =
        sql_append_rows(listed, chosen) && score_store_add_standings(store, listed, SIZE_MAX, true);
    if (read && sql_append_rows(json_put(export, "incidents", json_array()),
                                sql_prepare(store, incidents_query, days.latest, days.number)))
        return export;
    sql_failed(store, error);
    json_decref(export);
    return NULL;
}

static void write_text(Bytes *out, const char *text) {
    bytes_append(out, text, strlen(text));
}

/* A spreadsheet that splits at semicolons ignores the quotes, so a cell may start after one too. */
static void write_quoted(Bytes *out, const char *text) {
    write_text(out, "\"");
    for (bool starting = true; *text; text++) {
        if (starting && strchr("=+-@\t\r", *text))
            write_text(out, "'");
        starting = *text == ';' || (starting && (*text == ' ' || *text == '"'));
        if (*text == '"')
            write_text(out, "\"");
        bytes_append(out, text, 1);
    }
    write_text(out, "\"");
}

/* A null leaves the cell empty, and a flag that is left out is 0. */
static void write_cell(Bytes *out, const json_t *value) {
    char number[24];
    (void)snprintf(number, sizeof number, "%lld",
                   (long long)json_integer_value(value) + json_is_true(value));
    if (json_is_string(value))
        write_quoted(out, json_string_value(value));
    else if (!json_is_null(value))
        write_text(out, number);
}

/* With no row it writes the heading. A first column that the row lacks holds the `label`. */
static void write_line(Bytes *out, const char *const *columns, const json_t *row,
                       const json_t *label) {
    for (; *columns; columns++, label = NULL) {
        const json_t *value = json_object_get(row, *columns);
        if (row)
            write_cell(out, value ? value : label);
        else
            write_text(out, *columns);
        write_text(out, columns[1] ? "," : "\r\n");
    }
}

static void write_standings(Bytes *out, const char *const *columns, const json_t *holder,
                            const char *label) {
    JSON_EACH (row, json_object_get(holder, "standings"))
        write_line(out, columns, row, json_object_get(holder, label));
}

void export_csv(const json_t *export, ExportTable table, Bytes *out) {
    static const char *const columns[][8] = {
        [TABLE_STANDINGS] = {"day", "rank", "name", "kind", "score", "identity", "assisted"},
        [TABLE_DAYS] = {"day", "ended_at", "length_s", "peak_players"},
        [TABLE_INCIDENTS] = {"at", "day", "tick", "kind", "node", "lasted_ms", "text"},
        [TABLE_SEASON] = {"season", "rank", "name", "score", "identity", "assisted"},
        [TABLE_EVENT] = {"event", "rank", "name", "score", "identity", "assisted"},
    };
    write_text(out, "\xef\xbb\xbf"); /* or Excel takes it for a local encoding */
    write_line(out, columns[table], NULL, NULL);
    if (table >= TABLE_SEASON) {
        write_standings(out, columns[table], json_object_get(export, columns[table][0]), "name");
        return;
    }
    JSON_EACH (item, json_object_get(export, table == TABLE_INCIDENTS ? "incidents" : "days")) {
        if (table == TABLE_STANDINGS)
            write_standings(out, columns[table], item, "number");
        else
            write_line(out, columns[table], item, json_object_get(item, "number"));
    }
}
