/* autosave.h: keeps the score store up with moderation and the incidents, which change in memory
 * first. What is unsaved is copied on the loop's thread, written on another, and then noted. */
#pragma once

#include "shard/moderation/moderation.h"
#include "shard/storage/scores/saved_incidents.h"

typedef struct {
    int64_t boot;                /* tells this start of the lead from others */
    uint32_t moderation_edition; /* these two are as saved */
    uint64_t incident_count;
    int unsaved_ms; /* since either could last be saved */
    Error failure;  /* of the latest try; or empty */
} Autosave;

/* What was not yet saved at one moment. The numbers are how far that goes. */
typedef struct {
    int64_t boot;
    Bytes moderation;
    json_t *incidents;
    uint32_t moderation_edition;
    uint64_t incident_count;
    bool moderation_saved, incidents_saved;
} Unsaved;

bool autosave_is_behind(const Autosave *autosave, const Moderation *moderation,
                        const IncidentLog *incident_log);
/* Counts time spent behind, and logs an error now and then once that is long. */
void autosave_count_delay(Autosave *autosave, int delay_ms);

Unsaved autosave_copy(const Autosave *autosave, Moderation *moderation,
                      const IncidentLog *incident_log);
/* It blocks. The error is set if either part was not saved. */
void unsaved_write(Unsaved *unsaved, sqlite3 *store, Error *error);
/* After that. False if either part was not saved. */
bool autosave_note(Autosave *autosave, const Unsaved *unsaved, const Error *error);
/* The incidents that were saved, as a ScoreChange for the standbys. Empty if there were none. */
Bytes unsaved_incidents_change(const Unsaved *unsaved);
void unsaved_free(Unsaved *unsaved);
