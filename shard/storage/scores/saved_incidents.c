#include "shard/storage/scores/saved_incidents.h"

#include "common/os/clock.h"
#include "common/os/log.h"
#include "common/text/json.h"

json_t *incidents_json(const IncidentLog *incident_log, uint64_t first) {
    Micros unix_at_zero = clock_read_ns(CLOCK_REALTIME) / 1000 - clock_now();
    json_t *list = json_array();
    for (uint64_t i = MAX(first, incident_log_first(incident_log)); i < incident_log->count; i++) {
        const Incident *incident = incident_log_at(incident_log, i);
        json_t *row = json_object();
        json_put_count(row, "number", i);
        json_put(row, "at",
                 json_time(incident->unix_s ? incident->unix_s
                                            : (unix_at_zero + incident->at) / SECONDS(1)));
        json_put_count(row, "day", incident->day);
        json_put_count(row, "tick", incident->tick);
        json_put_text(row, "kind", incident_name(incident->kind));
        json_put_count(row, "node", incident->node);
        json_put_count(row, "lasted_ms", incident->lasted / MILLISECONDS(1));
        json_put_text(row, "text", incident_text(incident).text);
        json_array_append_new(list, row);
    }
    return list;
}

/* Each parameter after the first is the field of that name. */
static bool insert_incident(sqlite3 *store, int64_t boot, const json_t *incident) {
    static const char sql[] =
        "INSERT OR IGNORE INTO incidents VALUES"
        " (NULL, ?1, :number, :at, :day, :tick, :kind, :node, :lasted_ms, :text)";
    sqlite3_stmt *insert = sql_prepare(store, sql, boot, 0);
    for (int i = 2; i <= sqlite3_bind_parameter_count(insert); i++) {
        const json_t *value = json_object_get(incident, sqlite3_bind_parameter_name(insert, i) + 1);
        if (json_is_string(value))
            sql_with_text(insert, i, json_string_value(value));
        else
            sqlite3_bind_int64(insert, i, json_integer_value(value));
    }
    return sql_run(insert, NULL);
}

bool saved_incidents_add(sqlite3 *store, int64_t boot, const json_t *incidents, Error *error) {
    static const char prune[] =
        "DELETE FROM incidents WHERE id <= (SELECT max(id) FROM incidents) - ?1";
    bool saved = sql_begin(store);
    for (size_t i = 0; saved && i < json_array_size(incidents); i++)
        saved = insert_incident(store, boot, json_array_get(incidents, i));
    saved = saved && sql_run(sql_prepare(store, prune, INCIDENTS_STORED_MAX, 0), NULL);
    return sql_end(store, saved, error);
}

void saved_incidents_read(sqlite3 *store, IncidentLog *incident_log) {
    static const char sql[] = "SELECT kind, node, lasted_ms, tick, day, strftime('%s', at) FROM"
                              " (SELECT * FROM incidents ORDER BY id DESC LIMIT ?1) ORDER BY id";
    sqlite3_stmt *query = sql_prepare(store, sql, INCIDENTS_KEPT, 0);
    while (sql_next_row(query)) {
        Incident incident = {.kind = incident_kind(sql_text_at(query, 0)),
                             .node = (NodeId)sqlite3_column_int64(query, 1),
                             .lasted = MILLISECONDS(sqlite3_column_int64(query, 2)),
                             .tick = (Tick)sqlite3_column_int64(query, 3),
                             .day = (uint32_t)sqlite3_column_int64(query, 4),
                             .unix_s = (uint64_t)sqlite3_column_int64(query, 5)};
        if (incident.kind < INCIDENT_KIND_COUNT)
            incident_log_add(incident_log, incident);
    }
    if (!sql_finish(query))
        log_line(LOG_WARNING, "cannot_read_earlier_incidents", "cannot read earlier incidents: %s",
                 sqlite3_errmsg(store));
}
