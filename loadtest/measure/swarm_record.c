#include "loadtest/measure/swarm_record.h"

#include "proto/base/hash.h"

static const char magic[] = "Hirsel load test record\n";
enum { MAGIC_SIZE = sizeof magic - 1, CHECKSUM_SIZE = sizeof(uint64_t) };

static void bots_wire(Wire *wire, uint32_t *bots) {
    wire_u32(wire, bots);
    wire_check(wire, *bots <= SEATS_MAX * SWARMS_MAX);
}

static void plan_wire(Wire *wire, SwarmPlan *plan) {
    WIRE_ENUM(wire, &plan->scenario, SCENARIO_COUNT);
    bots_wire(wire, &plan->bots);
    bots_wire(wire, &plan->step);
    bots_wire(wire, &plan->flooders);
    wire_u32(wire, &plan->seed);
    wire_u64(wire, &plan->ramp);
    wire_u64(wire, &plan->duration);
}

static void step_wire(Wire *wire, RampStep *step) {
    bots_wire(wire, &step->bots);
    counters_wire(wire, &step->counters);
}

static void url_wire(Wire *wire, UrlText *url) {
    printable_wire(wire, url->text, sizeof url->text);
}

static void swarm_record_wire(Wire *wire, SwarmRecord *record, uint32_t version) {
    plan_wire(wire, &record->plan);
    wire_u64(wire, &record->started_at);
    WIRE_LIST(wire, &record->tags, SWARMS_MAX, wire_u32);
    WIRE_LIST(wire, &record->steps, STEPS_MAX, step_wire);
    wire_check(wire, record->tags.count > 0 && record->steps.count > 0);
    timeline_wire(wire, &record->timeline);
    if (version == 1)
        return;
    WIRE_LIST(wire, &record->urls, RECORD_URLS_MAX, url_wire);
    LIST_EACH (step, &record->steps)
        wire_bool(wire, &step->counters.outage);
    if (version == 2)
        return;
    LIST_EACH (step, &record->steps)
        wire_bool(wire, &step->counters.no_entities);
    if (version == 3)
        return;
    wire_u64(wire, &record->plan.network.delay);
    wire_u64(wire, &record->plan.network.jitter);
}

void swarm_record_add_url(SwarmRecord *record, UrlText url) {
    LIST_EACH (known, &record->urls)
        if (strcmp(known->text, url.text) == 0)
            return;
    if (record->urls.count < RECORD_URLS_MAX)
        *LIST_PUSH(&record->urls) = url;
}

void swarm_record_encode(SwarmRecord *record, Bytes *bytes) {
    Wire wire = wire_writer(bytes);
    bytes_append(bytes, magic, MAGIC_SIZE);
    wire_u32(&wire, &(uint32_t){RECORD_VERSION});
    swarm_record_wire(&wire, record, RECORD_VERSION);
    wire_u64(&wire, &(uint64_t){hash_span(span_of(bytes))});
}

bool swarm_record_starts(Span bytes) {
    return bytes.size >= MAGIC_SIZE && memcmp(bytes.data, magic, MAGIC_SIZE) == 0;
}

bool swarm_record_decode(Span bytes, SwarmRecord *record, Error *error) {
    if (!swarm_record_starts(bytes))
        return FAIL(error, "it is not a record; `hirsel loadtest --record FILE` writes one");
    Wire wire = wire_reader((Span){bytes.data + MAGIC_SIZE, bytes.size - MAGIC_SIZE});
    uint32_t version;
    wire_u32(&wire, &version);
    if (wire.failed || wire.in.size < CHECKSUM_SIZE)
        return FAIL(error, "it is damaged: it was cut short");
    if (version < 1 || version > RECORD_VERSION)
        return FAIL(error, "it is a record of version %u, and this Hirsel reads up to version %d",
                    version, RECORD_VERSION);

    uint64_t checksum;
    bytes.size -= CHECKSUM_SIZE;
    wire.in.size -= CHECKSUM_SIZE;
    memcpy(&checksum, bytes.data + bytes.size, CHECKSUM_SIZE);
    if (checksum != hash_span(bytes))
        return FAIL(error, "it is damaged: its checksum is wrong");
    swarm_record_wire(&wire, record, version);
    return wire_done(&wire) || FAIL(error, "it is damaged: its contents make no sense");
}

static bool same_time(const char *flag, Micros ours, Micros theirs, Error *error) {
    return ours == theirs || FAIL(error, "its %s was %g s, not %g s", flag,
                                  ratio(theirs, SECONDS(1)), ratio(ours, SECONDS(1)));
}

static bool ran_together(const SwarmRecord *ours, const SwarmRecord *theirs, Error *error) {
    const SwarmPlan *plan = &ours->plan, *other = &theirs->plan;
    Micros apart =
        MAX(ours->started_at, theirs->started_at) - MIN(ours->started_at, theirs->started_at);
    LIST_EACH (tag, &ours->tags)
        LIST_EACH (other_tag, &theirs->tags)
            if (*tag == *other_tag)
                return FAIL(error, "that swarm is already counted");
    if (ours->tags.count + theirs->tags.count > SWARMS_MAX)
        return FAIL(error, "that makes more than %d swarms", SWARMS_MAX);
    if (plan->scenario != other->scenario)
        return FAIL(error, "its --scenario was %s, not %s", scenario_name(other->scenario),
                    scenario_name(plan->scenario));
    if (!plan->step != !other->step)
        return FAIL(error, "only one of them had a --step");
    if (apart > START_SPREAD_MAX)
        return FAIL(error, "they started %.1f s apart; give every swarm the same --start-at",
                    ratio(apart, SECONDS(1)));
    return same_time("--ramp", plan->ramp, other->ramp, error) &&
           same_time("--duration", plan->duration, other->duration, error);
}

static SlowNetwork covering_both(SlowNetwork a, SlowNetwork b) {
    Micros least = MIN(a.delay, b.delay);
    return (SlowNetwork){least, MAX(slow_network_most(a), slow_network_most(b)) - least};
}

bool swarm_record_merge(SwarmRecord *into, SwarmRecord *from, Error *error) {
    if (!ran_together(into, from, error))
        return false;
    into->plan.bots += from->plan.bots;
    into->plan.step += from->plan.step;
    into->plan.flooders += from->plan.flooders;
    into->plan.network = covering_both(into->plan.network, from->plan.network);
    LIST_EACH (tag, &from->tags)
        *LIST_PUSH(&into->tags) = *tag;
    LIST_EACH (url, &from->urls)
        swarm_record_add_url(into, *url);
    into->steps.count = MIN(into->steps.count, from->steps.count);
    for (size_t i = 0; i < into->steps.count; i++) {
        RampStep *step = &into->steps.items[i], *other = &from->steps.items[i];
        counters_merge(&step->counters, step->bots, &other->counters, other->bots);
        step->bots += other->bots;
    }
    timeline_merge(&into->timeline, &from->timeline);
    return true;
}

void swarm_record_free(SwarmRecord *record) {
    LIST_FREE(&record->tags);
    LIST_FREE(&record->steps);
    LIST_FREE(&record->urls);
    timeline_free(&record->timeline);
}
