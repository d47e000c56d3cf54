/* swarm_record.h: all that a swarm measured, as it is saved, and as it merges with other swarms'.
 * The file is a line that names it, a version, the fields, and a checksum of all that. */
#pragma once

#include "common/text/error.h"
#include "loadtest/measure/timeline.h"

enum { RECORD_VERSION = 4, RECORD_BYTES_MAX = 1 << 28, STEPS_MAX = 200, SWARMS_MAX = 64 };
enum { RECORD_URLS_MAX = 64 };

/* How far apart swarms may start, and still have loaded the valley together. */
#define START_SPREAD_MAX SECONDS(2)

typedef struct {
    uint32_t bots;
    Counters counters;
} RampStep;

typedef struct {
    char text[sizeof "wss://" + ADDRESS_CAPACITY + 256];
} UrlText;

/* Starts zeroed. A run that does not step has one step. */
typedef struct {
    SwarmPlan plan;
    Micros started_at;   /* since 1970 */
    LIST(uint32_t) tags; /* of the swarms in it */
    LIST(RampStep) steps;
    Timeline timeline;
    LIST(UrlText) urls; /* that were tested; none in a record of version 1 */
} SwarmRecord;

/* Unless it is there already, or RECORD_URLS_MAX are. */
void swarm_record_add_url(SwarmRecord *record, UrlText url);

void swarm_record_encode(SwarmRecord *record, Bytes *bytes);

/* Whether a file that begins so is worth reading on. */
bool swarm_record_starts(Span bytes);
/* Free the record even if this fails. */
bool swarm_record_decode(Span bytes, SwarmRecord *record, Error *error);

/* Keeps the steps that both reached. If they did not run the same test at the same time, it says
 * how `from` differs and changes nothing. */
bool swarm_record_merge(SwarmRecord *into, SwarmRecord *from, Error *error);

void swarm_record_free(SwarmRecord *record);
