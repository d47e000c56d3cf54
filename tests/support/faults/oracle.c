#include "tests/support/faults/oracle.h"

#include "common/games/sheep/region/sheep_region.h"
#include "loadtest/bench/replay.h"
#include "shard/lead/lead_state.h"
#include "tests/support/small_course.h"

static void expected_ticks_cut(ExpectedTicks *expected_ticks, size_t count) {
    while (expected_ticks->count > count) {
        ExpectedTick *expected = &expected_ticks->items[--expected_ticks->count];
        LIST_FREE(&expected->frame);
        LIST_FREE(&expected->chunk_digests);
        LIST_FREE(&expected->avatars);
        LIST_FREE(&expected->ended.scores);
    }
}

void oracle_free(Oracle *oracle) {
    if (oracle->cluster)
        local_cluster_destroy(oracle->cluster);
    expected_ticks_cut(&oracle->expected_ticks, 0);
    expected_ticks_cut(&oracle->undone, 0);
    LIST_FREE(&oracle->expected_ticks);
    LIST_FREE(&oracle->undone);
}

static uint64_t track_digest(uint32_t id, int16_t x, int16_t y, uint32_t trait) {
    return hash_add(id, (uint64_t)trait << 32 | (uint32_t)x << 16 | (uint32_t)y);
}

static uint64_t placed_digest(uint32_t id, Vec place, uint32_t trait) {
    return track_digest(id, track_units(place.x, DETAIL_UNITS_PER_M),
                        track_units(place.y, DETAIL_UNITS_PER_M), trait);
}

static uint32_t sheep_trait(uint32_t mark, uint32_t look) {
    return mark | look_lift(look) << 16;
}

static uint64_t chunk_state_digest(const ChunkState *shown) {
    uint64_t digest = 0;
    LIST_EACH (sheep, &shown->entities)
        digest += track_digest(sheep->id, sheep->x, sheep->y,
                               sheep_trait(sheep->traits[SHEEP_MARK], sheep->traits[SHEEP_LOOK]));
    LIST_EACH (avatar, &shown->avatars)
        digest -= track_digest(avatar->id, avatar->x, avatar->y, avatar->traits[AVATAR_SIGNAL]);
    return digest;
}

static bool has_sheep(const Region *region) {
    return region->world.game == 0;
}

static void note_chunks(ExpectedTick *expected, const Region *region) {
    LIST_ZERO(&expected->chunk_digests, region->map.owners.count);
    for (ChunkId chunk = 0; has_sheep(region) && chunk < expected->chunk_digests.count; chunk++) {
        const Herd *herd = &sheep_of(region)->herds[chunk];
        for (size_t i = 0; i < herd->count; i++)
            expected->chunk_digests.items[chunk] += placed_digest(
                herd->id[i], herd_place(herd, i), sheep_trait(herd->mark[i], herd->look[i]));
    }
    LIST_EACH (avatar, &region->avatars)
        expected->chunk_digests.items[chunk_at(region->map.side, avatar->motion.place)] -=
            placed_digest(avatar->seat, avatar->motion.place, avatar->signal);
    LIST_COPY(&expected->avatars, &region->avatars);
}

static uint32_t count_flying(const Region *region) {
    uint32_t flying = 0;
    LIST_EACH (chunk, &region->chunks)
        for (size_t i = 0; i < sheep_of(region)->herds[*chunk].count; i++)
            flying += look_lift(sheep_of(region)->herds[*chunk].look[i]) >= LIFT_FLYING;
    return flying;
}

static void play(Oracle *oracle, Span frame) {
    lead_play(local_cluster_lead(oracle->cluster), frame);
    local_cluster_tick(oracle->cluster);
}

/* Editing twice is the same as once, so the ledger may have the frame's edits early. */
static DayScores day_ended_by(const Oracle *oracle, Ledger *ledger, Span bytes) {
    Frame frame = {0};
    Wire wire = wire_reader(bytes);
    frame_wire(&wire, &frame);
    DayScores ended = {.run_id = oracle->run_id};
    if (frame.dawn && ledger_in_play(ledger)) {
        ledger_edit_players(ledger, &frame);
        ended.day = ledger->day.number;
        ledger_scores(ledger, &ended.scores);
    }
    frame_free(&frame);
    return ended;
}

static void learn(Oracle *oracle, Span frame) {
    Ledger *ledger = lead_ledger(local_cluster_lead(oracle->cluster));
    ExpectedTick expected = {.ended = day_ended_by(oracle, ledger, frame)};
    play(oracle, frame);

    const Region *region = shard_region(local_cluster_node(oracle->cluster, 0)->shard);
    expected.tick = ledger->tick;
    expected.loose = region_entity_count(region);
    expected.home = ledger->home;
    expected.flying = has_sheep(region) ? count_flying(region) : 0;
    expected.pulling = load_is_being_pulled(ledger);
    expected.bulletin = hash_span(span_of(&local_cluster_lead(oracle->cluster)->game_bytes));
    bytes_append(&expected.frame, frame.data, frame.size);
    if (expected.tick % TICKS_PER_CENSUS == 3 || expected.tick == ledger->dawn_at)
        expected.hash = local_cluster_hash(oracle->cluster);
    if (expected.tick % TICKS_PER_SNAPSHOT == 0)
        note_chunks(&expected, region);
    *LIST_PUSH(&oracle->expected_ticks) = expected;

    if (ledger->day.phase != DAY_PLAYING && expected.loose + expected.home > 0)
        sim_fail(oracle->sim, "a held valley has sheep at tick %u", expected.tick);
    uint32_t players = 0;
    LIST_EACH (entry, &ledger->seats)
        players += entry->taken && entry->kind != KIND_HOUSE;
    if (players > oracle->max_players)
        sim_fail(oracle->sim, "%u players at tick %u pass the limit", players, expected.tick);
}

static void start_again(Oracle *oracle) {
    if (oracle->cluster)
        local_cluster_destroy(oracle->cluster);
    LocalClusterConfig config = {.lead = oracle->sim->lead, .shards = 1};
    config.lead.playback = true;
    oracle->cluster = local_cluster_create(&config);
    LIST_EACH (expected, &oracle->expected_ticks)
        play(oracle, span_of(&expected->frame));
}

/* A frame that was closed but never written was never sent either, so it needs no excuse. Nor does
 * one that a standby lacks, unless it was shown. */
static void go_back(Oracle *oracle, Tick head, bool excused) {
    sim_log(oracle->sim, LEAD_HOST, "going back from tick %u to %u", oracle_head(oracle), head);
    if (!excused &&
        (oracle->seen > head || (oracle_head(oracle) > head + 1 && !oracle->sim->candidates)))
        sim_fail(oracle->sim, "ticks %u to %u were undone", head + 1, oracle_head(oracle));
    if (excused) {
        oracle->undos++;
        oracle->undone_until = MAX(oracle->undone_until, oracle_head(oracle));
        while (oracle->expected_ticks.count > head)
            *LIST_PUSH(&oracle->undone) =
                oracle->expected_ticks.items[--oracle->expected_ticks.count];
    }
    expected_ticks_cut(&oracle->expected_ticks, head);
    oracle->seen = MIN(oracle->seen, head);
    start_again(oracle);
}

static FakeDisk *disk_of(const Oracle *oracle) {
    return sim_disk(oracle->sim, oracle->sim->lead_host);
}

static uint32_t disk_lapses(const Oracle *oracle) {
    return disk_of(oracle)->refusals + disk_of(oracle)->lags;
}

void oracle_lead_started(Oracle *oracle) {
    const Lead *lead = sim_lead(oracle->sim);
    const ReplayBuffer *replay = &lead->replay;
    uint32_t refusals = disk_lapses(oracle);
    Tick head = replay_buffer_head(replay);
    if (head > oracle_head(oracle)) {
        sim_fail(oracle->sim, "ticks up to %u came back after being undone", head);
        return;
    }
    for (Tick tick = replay->kept.tick + 1; tick <= head; tick++) {
        if (hash_span(replay_buffer_frame(replay, tick)) !=
            hash_span(span_of(&oracle->expected_ticks.items[tick - 1].frame)))
            sim_fail(oracle->sim, "the frame of tick %u came back changed", tick);
    }
    /* The checkpoint before a damaged one may be from before a gap in the journal. */
    bool unsaved = refusals > (oracle->damage_done ? 0 : oracle->refusals_made_good);
    bool at_risk = oracle->ticks_at_risk > 0 && oracle_head(oracle) - head <= oracle->ticks_at_risk;
    if (!oracle->cluster)
        start_again(oracle);
    else if (head < oracle_head(oracle))
        go_back(oracle, head, unsaved || at_risk);
    oracle->run_id = lead->setup.run_id;
    oracle->ticks_at_risk = oracle->checked = 0;
    oracle->refusals_made_good = refusals;
    oracle->was_failing = false;
}

static void compare_tick(Oracle *oracle, Lead *lead) {
    Ledger *ledger = &lead->ledger;
    const ExpectedTick *expected = &oracle->expected_ticks.items[ledger->tick - 1];
    oracle->ticks_compared++;
    uint32_t loose = 0;
    LIST_EACH (entry, &lead->shard_table.shards)
        loose += entry->reported.entities;
    const Status *counted = &lead->counted;
    if (ledger->spawned != loose + ledger->home ||
        counted->spawned != counted->loose + counted->home)
        sim_fail(oracle->sim, "sheep are unaccounted for at tick %u", expected->tick);
    if (loose != expected->loose || ledger->home != expected->home)
        sim_fail(oracle->sim, "the head count differs at tick %u", expected->tick);
    if (!lead->current.begin.checkpoint)
        return;
    oracle->hashes_compared++;
    if (lead->current.hash + ledger_hash(ledger) !=
        (expected->hash ? expected->hash : local_cluster_hash(oracle->cluster)))
        sim_fail(oracle->sim, "the hash differs at tick %u", expected->tick);
}

void oracle_lead_ran(Oracle *oracle) {
    Lead *lead = sim_lead(oracle->sim);
    if (replay_buffer_head(&lead->replay) > oracle_head(oracle))
        learn(oracle, replay_buffer_frame(&lead->replay, oracle_head(oracle) + 1));

    if (lead->current.unreported) {
        oracle->checked = 0;
    } else if (lead->current.deadline && oracle->checked != lead->ledger.tick) {
        oracle->checked = lead->ledger.tick;
        compare_tick(oracle, lead);
    }

    bool saving = !lead->storage->failing;
    oracle->was_failing |= !saving;
    if (saving && oracle->was_failing && mesh_outbox(lead->mesh)->effects.count == 0 &&
        fake_disk_due(disk_of(oracle)) == NEVER) {
        oracle->refusals_made_good = disk_lapses(oracle);
        oracle->was_failing = false;
    }
}

static bool avatar_is_right(const ExpectedTick *expected, Seat seat, const Snapshot *snapshot) {
    LIST_EACH (avatar, &expected->avatars) {
        if (avatar->seat == seat)
            return avatar->motion.place.x == snapshot->avatar.place.x &&
                   avatar->motion.place.y == snapshot->avatar.place.y;
    }
    return !snapshot->has_avatar;
}

static bool mirror_is_right(const ExpectedTick *expected, const Client *client) {
    if (expected->tick != client->latest.tick ||
        expected->bulletin != hash_span(client->latest.bulletin))
        return false;
    LIST_EACH (seen, &client->mirror.chunks) {
        if (seen->detail &&
            chunk_state_digest(seen->detail) != expected->chunk_digests.items[seen->chunk])
            return false;
    }
    return avatar_is_right(expected, client->welcome.seat, &client->latest);
}

void oracle_snapshot(Oracle *oracle, const Client *client) {
    Tick tick = client->latest.tick;
    oracle->chunks_compared += client->mirror.chunks.count;
    LIST_EACH (expected, &oracle->undone) {
        if (mirror_is_right(expected, client))
            return;
    }
    oracle->seen = MAX(oracle->seen, tick);
    if (tick > oracle_head(oracle) ||
        !mirror_is_right(&oracle->expected_ticks.items[tick - 1], client))
        sim_fail(oracle->sim, "the mirror of %s is wrong at tick %u", client->hello.name, tick);
}

static uint64_t scores_digest(const DayScores *day) {
    uint64_t digest = hash_add(day->run_id, day->day);
    LIST_EACH (score, &day->scores)
        digest += hash_add(hash_span((Span){score->player.bytes, sizeof(Key)}), score->score);
    return digest;
}

static bool ended_among(const ExpectedTicks *expected_ticks, const DayScores *day) {
    LIST_EACH (expected, expected_ticks) {
        if (expected->ended.day == day->day &&
            scores_digest(&expected->ended) == scores_digest(day))
            return true;
    }
    return false;
}

static uint32_t compare_scores(Oracle *oracle) {
    const FakeDisk *disk = disk_of(oracle);
    uint32_t total = 0;
    LIST_EACH (expected, &oracle->expected_ticks) {
        const DayScores *stored = fake_disk_day(disk, oracle->run_id, expected->ended.day);
        if (expected->ended.day &&
            (!stored || scores_digest(stored) != scores_digest(&expected->ended)))
            sim_fail(oracle->sim, "the scores of day %u are %s", expected->ended.day,
                     stored ? "wrong" : "missing");
        LIST_EACH (score, &expected->ended.scores)
            total += score->score;
    }
    LIST_EACH (stored, &disk->days) {
        if (!ended_among(&oracle->expected_ticks, stored) && !ended_among(&oracle->undone, stored))
            sim_fail(oracle->sim, "the scores of day %u were never played for", stored->day);
    }
    return total;
}

uint32_t oracle_close(Oracle *oracle) {
    Simulator *sim = oracle->sim;
    Recovery recovery;
    ReplayResult replay;
    if (!recovery_open(&recovery, fake_disk_storage_reader(disk_of(oracle))) ||
        !replay_run(&recovery, 1, &replay))
        sim_fail(sim, "the data directory cannot be replayed: %s", recovery.error);
    else if (replay.mismatches > 0 || replay.hash != local_cluster_hash(oracle->cluster))
        sim_fail(sim, "a replay of the journal differs, from tick %u", replay.first_mismatch);
    else if (replay.gaps > 0 && disk_of(oracle)->refusals == 0)
        sim_fail(sim, "the journal has a gap, though the disk refused nothing");
    recovery_free(&recovery);
    return compare_scores(oracle);
}
