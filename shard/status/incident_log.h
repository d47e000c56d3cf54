/* incident_log.h: the latest incidents: what has happened to the cluster, under this lead and those
 * before. */
#pragma once

#include "proto/base/units.h"

enum { INCIDENTS_KEPT = 256 };

typedef enum {
    INCIDENT_LEAD_STARTED,
    INCIDENT_SHARD_JOINED,
    INCIDENT_SHARD_DRAINED,
    INCIDENT_SHARD_LOST,
    INCIDENT_SHARD_SLOW,
    INCIDENT_SHARD_LEFT_OUT,
    INCIDENT_RECOVERED,
    INCIDENT_REPLAY_DIFFERED,
    INCIDENT_GATEWAY_JOINED,
    INCIDENT_GATEWAY_DRAINED,
    INCIDENT_GATEWAY_LOST,
    INCIDENT_SLOW,
    INCIDENT_CAUGHT_UP,
    INCIDENT_NOT_SAVING,
    INCIDENT_SAVING_AGAIN,
    INCIDENT_TOOK_OVER,
    INCIDENT_STANDBY_IN_SYNC,
    INCIDENT_STANDBY_LOST,
    INCIDENT_AWAITING_STANDBY,
    INCIDENT_STANDBY_SETTLED,
    INCIDENT_BACKUP_FAILED,
    INCIDENT_BACKUP_LATE,
    INCIDENT_BACKING_UP_AGAIN,
    INCIDENT_KIND_COUNT,
} IncidentKind;

typedef struct {
    IncidentKind kind;
    NodeId node;   /* or 0 */
    Micros lasted; /* of one that ends a trouble, as the start of a lead does */
    Micros at;
    Tick tick;
    uint32_t day;
    uint64_t unix_s; /* instead of `at`, if it was under an earlier lead */
} Incident;

typedef struct {
    uint64_t count; /* ever; they are numbered from 0 */
    Incident ring[INCIDENTS_KEPT];
} IncidentLog;

void incident_log_add(IncidentLog *log, Incident incident);

/* The number of the oldest that is still kept. */
uint64_t incident_log_first(const IncidentLog *log);
const Incident *incident_log_at(const IncidentLog *log, uint64_t number);

/* One word, such as "shard_lost". */
const char *incident_name(IncidentKind kind);
/* INCIDENT_KIND_COUNT if no kind has that name. */
IncidentKind incident_kind(const char *name);

/* One sentence. */
typedef struct {
    char text[128];
} IncidentText;
IncidentText incident_text(const Incident *incident);
