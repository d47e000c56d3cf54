#include "shard/status/incident_log.h"

#include <stdio.h>

static const struct {
    const char *name, *words;
} kinds[INCIDENT_KIND_COUNT] = {
    [INCIDENT_LEAD_STARTED] = {"lead_started", "The lead started"},
    [INCIDENT_SHARD_JOINED] = {"shard_joined", "joined"},
    [INCIDENT_SHARD_DRAINED] = {"shard_drained", "was drained"},
    [INCIDENT_SHARD_LOST] = {"shard_lost", "was lost"},
    [INCIDENT_SHARD_SLOW] = {"shard_slow", "is holding up the valley"},
    [INCIDENT_SHARD_LEFT_OUT] = {"shard_left_out",
                                 "keeps causing recoveries, and is left out for a while"},
    [INCIDENT_RECOVERED] = {"recovered", "The valley recovered"},
    [INCIDENT_REPLAY_DIFFERED] =
        {"replay_differed",
         "A recovery did not give the valley that was played. Run one build on every shard"},
    [INCIDENT_GATEWAY_JOINED] = {"gateway_joined", "joined"},
    [INCIDENT_GATEWAY_DRAINED] = {"gateway_drained", "was stopped"},
    [INCIDENT_GATEWAY_LOST] = {"gateway_lost", "was lost"},
    [INCIDENT_SLOW] = {"slow", "The valley is running slow, and takes no new players"},
    [INCIDENT_CAUGHT_UP] = {"caught_up", "The valley is up to speed again"},
    [INCIDENT_NOT_SAVING] = {"not_saving", "The valley is not being saved"},
    [INCIDENT_SAVING_AGAIN] = {"saving_again", "The valley is being saved again"},
    [INCIDENT_TOOK_OVER] = {"took_over", "A standby took over as the lead"},
    [INCIDENT_STANDBY_IN_SYNC] = {"standby_in_sync", "A standby is in sync"},
    [INCIDENT_STANDBY_LOST] = {"standby_lost", "A standby was lost"},
    [INCIDENT_AWAITING_STANDBY] =
        {"awaiting_standby",
         "Play is paused, because a standby and the record are both out of reach"},
    [INCIDENT_STANDBY_SETTLED] = {"standby_settled", "Play stopped waiting for the standby"},
    [INCIDENT_BACKUP_FAILED] = {"backup_failed", "A backup failed. The lead's log says why"},
    [INCIDENT_BACKUP_LATE] = {"backup_late", "A backup is late"},
    [INCIDENT_BACKING_UP_AGAIN] = {"backing_up_again", "Backups are being written again"},
};

void incident_log_add(IncidentLog *log, Incident incident) {
    log->ring[log->count++ % INCIDENTS_KEPT] = incident;
}

uint64_t incident_log_first(const IncidentLog *log) {
    return log->count - MIN(log->count, INCIDENTS_KEPT);
}

const Incident *incident_log_at(const IncidentLog *log, uint64_t number) {
    return &log->ring[number % INCIDENTS_KEPT];
}

const char *incident_name(IncidentKind kind) {
    return kinds[kind].name;
}

IncidentKind incident_kind(const char *name) {
    IncidentKind kind = 0;
    while (kind < INCIDENT_KIND_COUNT && strcmp(kinds[kind].name, name) != 0)
        kind++;
    return kind;
}

IncidentText incident_text(const Incident *incident) {
    IncidentText out;
    const char *words = kinds[incident->kind].words;
    const char *role = incident->kind < INCIDENT_GATEWAY_JOINED ? "Shard" : "Gateway";
    if (incident->node)
        (void)snprintf(out.text, sizeof out.text, "%s %u %s.", role, incident->node, words);
    else if (incident->lasted && incident->kind == INCIDENT_LEAD_STARTED)
        (void)snprintf(out.text, sizeof out.text, "%s, %.2f s after its journal was last written.",
                       words, (double)incident->lasted / 1e6);
    else if (incident->lasted)
        (void)snprintf(out.text, sizeof out.text, "%s after %.2f s.", words,
                       (double)incident->lasted / 1e6);
    else
        (void)snprintf(out.text, sizeof out.text, "%s.", words);
    return out;
}
