#include "shard/disk_io/autosave.h"

#include "common/os/log.h"
#include "common/text/json.h"
#include "shard/storage/score_change.h"
#include "shard/storage/scores/saved_moderation.h"
#include "shard/storage/scores/score_store.h"

enum { OVERDUE_MS = 5000, REMINDER_MS = 30000 };

bool autosave_is_behind(const Autosave *autosave, const Moderation *moderation,
                        const IncidentLog *incident_log) {
    return autosave->moderation_edition != moderation->edition ||
           autosave->incident_count != incident_log->count;
}

void autosave_count_delay(Autosave *autosave, int delay_ms) {
    if (autosave->unsaved_ms >= OVERDUE_MS) {
        log_line(LOG_ERROR, "bans_and_incidents_are_not_being",
                 "bans and incidents are not being saved: %s",
                 autosave->failure.text[0] ? autosave->failure.text
                                           : SCORES_FILE " is locked, or slow to answer");
        autosave->unsaved_ms -= REMINDER_MS;
    }
    autosave->unsaved_ms += delay_ms;
}

Unsaved autosave_copy(const Autosave *autosave, Moderation *moderation,
                      const IncidentLog *incident_log) {
    Unsaved unsaved = {.boot = autosave->boot,
                       .incidents = incidents_json(incident_log, autosave->incident_count),
                       .moderation_edition = moderation->edition,
                       .incident_count = incident_log->count};
    Wire wire = wire_writer(&unsaved.moderation);
    if (autosave->moderation_edition != moderation->edition)
        moderation_wire(&wire, moderation);
    return unsaved;
}

void unsaved_write(Unsaved *unsaved, sqlite3 *store, Error *error) {
    unsaved->incidents_saved = json_array_size(unsaved->incidents) == 0 ||
                               saved_incidents_add(store, unsaved->boot, unsaved->incidents, error);
    unsaved->moderation_saved = unsaved->moderation.count == 0 ||
                                saved_moderation_write(store, span_of(&unsaved->moderation), error);
}

static bool added_incidents(const Unsaved *unsaved) {
    return unsaved->incidents_saved && json_array_size(unsaved->incidents) > 0;
}

bool autosave_note(Autosave *autosave, const Unsaved *unsaved, const Error *error) {
    if (unsaved->moderation_saved)
        autosave->moderation_edition = unsaved->moderation_edition;
    if (added_incidents(unsaved))
        autosave->incident_count = unsaved->incident_count;
    bool saved = unsaved->moderation_saved && unsaved->incidents_saved;
    autosave->failure = saved ? (Error){""} : *error;
    if (saved)
        autosave->unsaved_ms = 0;
    return saved;
}

Bytes unsaved_incidents_change(const Unsaved *unsaved) {
    if (!added_incidents(unsaved))
        return (Bytes){0};
    char *text = json_line(unsaved->incidents);
    Bytes change = score_change_encode(
        (ScoreChange){SCORES_ADD_INCIDENTS, .boot = unsaved->boot, .bytes = span_of_text(text)});
    free(text);
    return change;
}

void unsaved_free(Unsaved *unsaved) {
    json_decref(unsaved->incidents);
    LIST_FREE(&unsaved->moderation);
}
