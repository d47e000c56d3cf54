#include "tests/support/recorded_day.h"

#include "common/config/valley_files.h"
#include "common/math/vec.h"
#include "shard/storage/scores/score_store.h"
#include "shard/storage/scores/store_changes.h"
#include "tests/support/seeded.h"

static SavedValley *current;

static void store_scores(Wire *wire) {
    ScoreChange change = {0};
    score_change_wire(wire, &change);
    Error error;
    if (!store_changes_apply(current->store, &change, &error))
        fail_msg("%s", error.text);
    LIST_FREE(&change.day.scores);
}

static void on_disk_effect(void *context, unsigned operation, Span effect) {
    (void)context;
    bytes_append(outbox_add(&current->posted, EFFECT_DISK, operation).out, effect.data,
                 effect.size);
}

/* Nothing is synced, which would only slow the test. */
static void work_on_disk(Node *node, DiskOperation operation, Span effect) {
    char name[FILE_NAME_CAPACITY];
    Wire wire = wire_reader(effect);
    wire_text(&wire, name, sizeof name);
    Bytes bytes = {0};
    bytes_set(&bytes, wire.in);
    if (operation == DISK_SAVE)
        checkpoint_finish_file(&bytes, &node_storage(node)->saving);
    if (operation == DISK_APPEND || operation == DISK_SAVE)
        assert_int_equal(data_dir_append(&current->data_dir, name, span_of(&bytes)), 0);
    else if (operation == DISK_REMOVE)
        assert_int_equal(data_dir_remove(&current->data_dir, name), 0);
    else if (operation == DISK_SCORES)
        store_scores(&wire);
    if (operation != DISK_APPEND)
        node_disk_result(node, operation, NULL, NULL);
    LIST_FREE(&bytes);
}

SavedValley *saved_valley_start(Path data, const char *valley, uint32_t house_dogs, uint32_t day_s,
                                uint32_t keep_loose) {
    current = NEW(SavedValley, 1);
    current->data = data;
    LocalClusterConfig config = test_clients_config("arena", 0, 1);
    LeadConfig *lead = &config.lead;
    Error error;
    lead->game = (GameConfig){0};
    if (!valley_file_load(valley, &lead->game, &error) ||
        !data_dir_open(&current->data_dir, data.text, true, &error) ||
        !(current->store = score_store_open(scratch_path(&data, SCORES_FILE).text, true, &error)))
        fail_msg("%s", error.text);
    assert_null(game_tools[lead->game.id]->adjust(&lead->game, 0, keep_loose));
    lead->recovery = &current->recovery;
    lead->data_cap_bytes = UINT64_MAX / 2;
    lead->day_ticks = day_s * TICKS_PER_S;
    lead->house_dogs = house_dogs;
    lead->max_players += house_dogs;
    config.listener.disk = on_disk_effect;
    current->group = test_clients_create(config);
    current->watcher = test_clients_connect(current->group, 0, (Hello){.kind = KIND_WATCHER});
    current->watcher->client.view.wants = WANT_STANDINGS | WANT_RANKS;
    return current;
}

void saved_valley_destroy(SavedValley *valley) {
    test_clients_destroy(valley->group);
    LIST_EACH (sighting, &valley->sightings)
        LIST_FREE(&sighting->pictures);
    LIST_FREE(&valley->sightings);
    outbox_free(&valley->posted);
    recovery_free(&valley->recovery);
    sqlite3_close(valley->store);
    data_dir_close(&valley->data_dir);
    free(valley);
}

void saved_valley_run(SavedValley *valley, unsigned ticks) {
    for (; ticks > 0; ticks--) {
        test_clients_run(valley->group, 1);
        for (size_t i = 0; i < valley->posted.effects.count; i++)
            work_on_disk(local_cluster_node(valley->group->cluster, 0),
                         valley->posted.effects.items[i].to, outbox_bytes(&valley->posted, i));
        outbox_clear(&valley->posted);
    }
}

static uint64_t tracks_hash(uint64_t hash, const Tracks *tracks) {
    return hash_add(hash, tracks_checksum(1, (TrackFormat){9, TRAITS_MAX}, tracks));
}

static uint64_t table_hash(const RankedTable *table) {
    uint64_t hash = hash_add(table->scorers, table->leaders);
    for (size_t i = 0; i < table->standings.count; i++) {
        const Standing *row = &table->standings.best[i];
        hash = hash_add(hash_add(hash_add(hash, row->score), row->who.seat), table->ranks[i]);
        hash = hash_extend(hash, span_of_text(row->who.name));
    }
    return hash;
}

static Sighting sight(const Client *client, const RankedTable *today) {
    const Snapshot *latest = &client->latest;
    Sighting sighting = {
        latest->tick, latest->day, client->view.centre, hash_span(latest->bulletin),
        .table = today->standings.day == latest->day.number ? table_hash(today) : 0};
    LIST_EACH (seen, &client->mirror.chunks) {
        if (seen->detail && seen->more == 0 && !seen->extra)
            *LIST_PUSH(&sighting.pictures) = (struct SeenPicture){
                seen->chunk, CHUNK_DETAIL,
                tracks_hash(tracks_hash(0, &seen->detail->entities), &seen->detail->avatars)};
        if (seen->summaries)
            *LIST_PUSH(&sighting.pictures) = (struct SeenPicture){
                seen->chunk, CHUNK_SUMMARIES, tracks_hash(0, &seen->summaries->summaries)};
    }
    return sighting;
}

static bool has_stored(const SavedValley *valley, uint32_t day) {
    int64_t last = 0;
    assert_true(sql_run(sql_prepare(valley->store, "SELECT max(number) FROM days", 0, 0), &last));
    return last >= day;
}

void saved_valley_finish_day(SavedValley *valley, unsigned gap) {
    Client *client = &valley->watcher->client;
    const Ledger *ledger = lead_ledger(local_cluster_lead(valley->group->cluster));
    while (ledger->day.number == 0 || !client->welcomed)
        saved_valley_run(valley, 1);
    float middle_m = (float)(client->world.side * CHUNK_M) / 2;
    client_look(client, (View){VIEW_MAX_M - CHUNK_M, VIEW_MAX_M - CHUNK_M, client->view.wants, true,
                               .centre = {middle_m * 1.2f, middle_m * 0.8f}});
    uint32_t day = ledger->day.number;
    for (unsigned snapshots = 1; ledger->day.number == day; snapshots++) {
        saved_valley_run(valley, TICKS_PER_SNAPSHOT);
        if (snapshots % gap == 0 && snapshots > 2 && client->seeing && ledger->day.number == day)
            *LIST_PUSH(&valley->sightings) = sight(client, &valley->watcher->tables[PERIOD_TODAY]);
    }
    while (!has_stored(valley, day))
        saved_valley_run(valley, 1);
}

static bool read_range(void *context, ByteRange range, Span *bytes) {
    Span file = ((RecordingWatcher *)context)->file;
    size_t at = MIN(range.at, file.size);
    if (bytes)
        *bytes = (Span){file.data + at, MIN(range.size, file.size - at)};
    return true;
}

static void hear(void *context, Span message) {
    RecordingWatcher *watcher = context;
    watcher->refused |= client_receive(&watcher->client, message) == RECEIVED_MALFORMED;
    Wire wire = wire_reader(message);
    unsigned type = message_type(&wire);
    RankedTable table = {0};
    SeatNames names = {0};
    if (type == SERVER_RANKED_TABLE) {
        ranked_table_wire(&wire, &table);
        watcher->tables[table.period] = table;
    } else if (type == SERVER_NAMES) {
        names_wire(&wire, &names);
    }
    LIST_EACH (name, &names)
        *LIST_AT(&watcher->names, name->seat) = *name;
    LIST_FREE(&names);
}

bool recording_watcher_open(RecordingWatcher *watcher, Span file) {
    *watcher = (RecordingWatcher){file, .playback.hooks = {watcher, read_range, hear}};
    client_init(&watcher->client, &(Hello){.kind = KIND_WATCHER}, (View){0});
    client_opened(&watcher->client, NULL);
    if (!playback_open(&watcher->playback))
        return false;
    playback_welcome(&watcher->playback);
    return true;
}

void recording_watcher_free(RecordingWatcher *watcher) {
    playback_free(&watcher->playback);
    client_free(&watcher->client);
    LIST_FREE(&watcher->names);
}

bool recording_watcher_show(RecordingWatcher *watcher, uint32_t frame, Vec centre) {
    watcher->tick += TICKS_PER_S;
    return playback_show(&watcher->playback, frame, watcher->tick,
                         box_around(centre, VIEW_MAX_M / 2.0f));
}

Sighting recording_watcher_sighting(const RecordingWatcher *watcher) {
    return sight(&watcher->client, &watcher->tables[PERIOD_TODAY]);
}

static size_t compare(RecordingWatcher *watcher, const Sighting *live) {
    uint32_t frame = (live->tick - watcher->playback.index.first_tick) / TICKS_PER_SNAPSHOT;
    assert_true(recording_watcher_show(watcher, frame, live->centre));
    assert_false(watcher->refused);
    Sighting shown = recording_watcher_sighting(watcher);
    assert_int_equal(shown.day.ends_at - shown.tick, live->day.ends_at - live->tick);
    assert_int_equal(shown.bulletin, live->bulletin);
    if (live->table && frame + 1 < watcher->playback.index.frames)
        assert_int_equal(shown.table, live->table);
    LIST_EACH (picture, &live->pictures) {
        bool same = false;
        LIST_EACH (own, &shown.pictures)
            same |= own->chunk == picture->chunk && own->layer == picture->layer &&
                    own->hash == picture->hash;
        if (!same)
            fail_msg("tick %u, chunk %u, layer %u", live->tick, picture->chunk, picture->layer);
    }
    LIST_FREE(&shown.pictures);
    return live->pictures.count;
}

size_t recording_watcher_compare(RecordingWatcher *watcher, const SavedValley *valley) {
    size_t compared = 0, count = valley->sightings.count;
    for (size_t i = 0; i < count; i++) {
        const Sighting *live = &valley->sightings.items[i % 2 ? i / 2 : count - 1 - i / 2];
        if (live->day.number == watcher->playback.index.day)
            compared += compare(watcher, live);
    }
    return compared;
}
