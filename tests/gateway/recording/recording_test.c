#include "gateway/recording/recorder.h"

#include "shard/lead/admin_commands.h"
#include "shard/moderation/unicode.h"
#include "shard/storage/scores/saved_moderation.h"
#include "shard/storage/scores/score_store.h"
#include "tests/support/fixture.h"
#include "tests/support/recorded_day.h"
#include "tests/support/seeded.h"

#include <fcntl.h>
#include <unistd.h>

#define PADDOCK "tests/gateway/web/page/support/paddock.ini"
#define ERRAND "tests/gateway/web/page/support/errand.ini"

typedef struct {
    Path directory;
    SavedValley *valley;
    StoredDay day;
    Error error;
    Bytes file;
    RecordingWatcher watcher;
} Scene;

static int set_up(void **state) {
    Scene *scene = *state = NEW(Scene, 1);
    scene->directory = scratch_create();
    return 0;
}

static int tear_down(void **state) {
    Scene *scene = *state;
    if (scene->valley)
        saved_valley_destroy(scene->valley);
    recording_watcher_free(&scene->watcher);
    ranking_free(&scene->day.ranking);
    LIST_FREE(&scene->file);
    scratch_remove(&scene->directory);
    free(scene);
    return 0;
}

static void start(Scene *scene, const char *valley, uint32_t house_dogs, uint32_t day_s) {
    scene->valley =
        saved_valley_start(scratch_path(&scene->directory, "data"), valley, house_dogs, day_s, 0);
}

static bool go_on(uint32_t done, uint32_t ticks) {
    assert_in_range(done, 1, ticks);
    return true;
}

static bool try_to_record(Scene *scene, uint32_t day) {
    Path path = scratch_path(&scene->directory, "day.hirsel");
    int file = open(path.text, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    ranking_free(&scene->day.ranking);
    bool made =
        recorder_run(scene->valley->data.text, day, file, go_on, &scene->day, &scene->error);
    close(file);
    LIST_FREE(&scene->file);
    scene->file = file_read(&path);
    return made;
}

static bool reopen(Scene *scene, Span file) {
    recording_watcher_free(&scene->watcher);
    return recording_watcher_open(&scene->watcher, file);
}

static const RecordingIndex *record(Scene *scene, uint32_t day) {
    if (!try_to_record(scene, day))
        fail_msg("%s", scene->error.text);
    assert_true(reopen(scene, span_of(&scene->file)));
    return &scene->watcher.playback.index;
}

static const RankedTable *show_result(Scene *scene) {
    RecordingWatcher *watcher = &scene->watcher;
    assert_true(recording_watcher_show(watcher, watcher->playback.index.frames - 1, (Vec){0, 0}));
    return &watcher->tables[PERIOD_LAST_DAY];
}

static void expect_stored_result(Scene *scene) {
    const RankedTable *shown = show_result(scene);
    Results results = {0};
    assert_true(score_store_results(scene->valley->store, &results, &scene->error));
    RankedRows rows = ranking_list(&results.of_last_day, STANDINGS_MAX);
    assert_true(rows.count > 0 && shown->standings.final);
    assert_int_equal(shown->standings.count, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        assert_string_equal(shown->standings.best[i].who.name, rows.items[i].name);
        assert_int_equal(shown->standings.best[i].score, rows.items[i].score);
        assert_int_equal(shown->ranks[i], rows.items[i].rank);
    }
    LIST_FREE(&rows);
    results_free(&results);
}

static const Moment *find_moment(const RecordingIndex *index, const char *words) {
    LIST_EACH (moment, &index->moments)
        if (moment->marked && strstr(moment->text, words))
            return moment;
    return NULL;
}

static bool file_holds(const Scene *scene, const void *bytes, size_t size) {
    return memmem(scene->file.items, scene->file.count, bytes, size) != NULL;
}

static void sheep_are_shown_as_a_live_watcher_saw_them(void **state) {
    Scene *scene = *state;
    start(scene, PADDOCK, 8, 45);
    saved_valley_finish_day(scene->valley, 1);
    const RecordingIndex *index = record(scene, 0);
    assert_int_equal(index->frames, 45 * FRAMES_PER_S);
    assert_true(recording_watcher_compare(&scene->watcher, scene->valley) > index->frames);
    expect_stored_result(scene);
    assert_non_null(find_moment(index, "sheep home"));
    assert_non_null(find_moment(index, "takes the lead"));
}

static void a_later_day_of_hands_is_shown_likewise(void **state) {
    Scene *scene = *state;
    start(scene, "pasture", 10, 11);
    for (int day = 0; day < 3; day++)
        saved_valley_finish_day(scene->valley, 3);
    assert_int_equal(record(scene, 2)->day, 2);
    assert_true(recording_watcher_compare(&scene->watcher, scene->valley) > 100);
}

static void a_day_has_all_its_frames_whichever_tick_it_dawns_on(void **state) {
    Scene *scene = *state;
    start(scene, PADDOCK, 4, 2);
    saved_valley_finish_day(scene->valley, 1000);
    Lead *lead = local_cluster_lead(scene->valley->group->cluster);
    const Ledger *ledger = lead_ledger(lead);
    for (Tick offset = 0; offset < TICKS_PER_SNAPSHOT; offset++) {
        while ((ledger->tick + 1) % TICKS_PER_SNAPSHOT != offset)
            saved_valley_run(scene->valley, 1);
        uint32_t day = ledger->day.number + 1;
        assert_null(admin_end(lead, false));
        while (ledger->day.number < day)
            saved_valley_run(scene->valley, 1);
        assert_int_equal(ledger->dawn_at % TICKS_PER_SNAPSHOT, offset);
        saved_valley_finish_day(scene->valley, 1);
        assert_int_equal(record(scene, day)->frames, 2 * FRAMES_PER_S);
        assert_true(recording_watcher_compare(&scene->watcher, scene->valley) > 0);
    }
}

static void a_piano_is_shown_likewise_and_its_delivery_is_marked(void **state) {
    Scene *scene = *state;
    start(scene, ERRAND, 6, 40);
    saved_valley_finish_day(scene->valley, 2);
    const RecordingIndex *index = record(scene, 1);
    assert_string_equal(index->game, "piano");
    assert_true(recording_watcher_compare(&scene->watcher, scene->valley) > index->frames);
    expect_stored_result(scene);
    assert_non_null(find_moment(index, "Level 1 is delivered"));
}

static void a_theft_is_marked_where_the_flock_changes_hands(void **state) {
    Scene *scene = *state;
    start(scene, PADDOCK, 16, 40);
    saved_valley_finish_day(scene->valley, 1000);
    const RecordingIndex *index = record(scene, 1);
    const Moment *theft = find_moment(index, "steals a flock");
    assert_non_null(theft);
    LIST(uint16_t) owners = {0};
    bool changed_hands = false;
    for (uint32_t frame = theft->frame; frame < MIN(theft->frame + 200, index->frames); frame++) {
        assert_true(recording_watcher_show(&scene->watcher, frame, (Vec){0, 0}));
        LIST_EACH (dot, &scene->watcher.playback.overview.summaries) {
            Seat before = *LIST_AT(&owners, dot->id);
            changed_hands |= before && dot->owner == theft->seat &&
                             strstr(theft->text, scene->watcher.names.items[before].name);
            owners.items[dot->id] = dot->owner;
        }
    }
    LIST_FREE(&owners);
    assert_true(changed_hands);
}

static void names_are_as_the_rules_now_have_them_and_no_secret_is_kept(void **state) {
    Scene *scene = *state;
    start(scene, PADDOCK, 0, 3);
    static const char *const names[] = {"Rudeword", "Formerly", "Innocent"};
    TestClient *users[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Hello hello = {.identity.bytes = "an identity, no."};
        hello.identity.bytes[15] = (uint8_t)('1' + i);
        text_copy(hello.name, sizeof hello.name, names[i]);
        users[i] = test_clients_connect(scene->valley->group, 0, hello);
    }
    saved_valley_finish_day(scene->valley, 1000);
    const Ledger *ledger = lead_ledger(local_cluster_lead(scene->valley->group->cluster));
    const Join *joins[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        joins[i] = &ledger->joins.items[users[i]->client.welcome.seat];

    Moderation rules = {.skeleton_of = name_skeleton};
    assert_true(moderation_block(&rules, "rude"));
    assert_true(moderation_give_name(&rules, join_player(joins[1]), "Latterly"));
    Bytes encoded = {0};
    Wire wire = wire_writer(&encoded);
    moderation_wire(&wire, &rules);
    assert_true(saved_moderation_write(scene->valley->store, span_of(&encoded), &scene->error));
    LIST_FREE(&encoded);
    moderation_free(&rules);

    record(scene, 1);
    assert_true(file_holds(scene, "Innocent", 8) && file_holds(scene, "Latterly", 8));
    assert_false(file_holds(scene, "Rudeword", 8) || file_holds(scene, "Formerly", 8));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Hello *hello = &users[i]->client.hello;
        const Key keys[] = {hello->identity, hello->token, joins[i]->identity, joins[i]->token};
        for (size_t key = 0; key < COUNT_OF(keys); key++)
            assert_false(file_holds(scene, keys[key].bytes, 8));
    }
}

static void a_struck_score_is_in_no_table_and_makes_no_moment(void **state) {
    Scene *scene = *state;
    start(scene, PADDOCK, 4, 40);
    saved_valley_finish_day(scene->valley, 1000);
    record(scene, 1);
    Seat winner = show_result(scene)->standings.best[0].who.seat;
    const Ledger *ledger = lead_ledger(local_cluster_lead(scene->valley->group->cluster));
    bool found = false;
    assert_true(score_store_strike(
        scene->valley->store, 1, join_player(&ledger->joins.items[winner]), &found, &scene->error));
    assert_true(found);

    const RecordingIndex *index = record(scene, 1);
    for (uint32_t frame = 0; frame < index->frames; frame++) {
        assert_true(recording_watcher_show(&scene->watcher, frame, (Vec){0, 0}));
        const Standings *standings = &scene->watcher.tables[PERIOD_TODAY].standings;
        for (size_t i = 0; i < standings->count; i++)
            assert_int_not_equal(standings->best[i].who.seat, winner);
    }
    LIST_EACH (moment, &index->moments)
        assert_true(moment->seat != winner || !strstr(moment->text, "home"));
}

static void expect_refusal(Scene *scene, uint32_t day, const char *words) {
    assert_false(try_to_record(scene, day));
    if (!strstr(scene->error.text, words))
        fail_msg("%s", scene->error.text);
}

static void a_day_that_cannot_be_replayed_is_refused_with_the_cause(void **state) {
    Scene *scene = *state;
    start(scene, PADDOCK, 3, 5);
    expect_refusal(scene, 0, "no day has ended yet");
    saved_valley_finish_day(scene->valley, 1000);
    expect_refusal(scene, 2, "day 2 has not been played to its end");
    Path journal = data_newest_file(&scene->valley->data, true);
    data_forge_journal(&journal);
    expect_refusal(scene, 1, "the replay differs from live play");
    assert_int_equal(truncate(journal.text, 200), 0);
    expect_refusal(scene, 1, "the journal lacks the last");
}

static const char *trouble_with(Scene *scene, Span file) {
    Playback *playback = &scene->watcher.playback;
    return reopen(scene, file) && playback_check(playback) ? "" : playback->error;
}

static void a_foreign_newer_cut_or_damaged_file_is_named_as_such(void **state) {
    Scene *scene = *state;
    Path path = fixture_path("recording-1-piano.hirsel");
    Bytes *file = &scene->file;
    *file = file_read(&path);
    assert_string_equal(trouble_with(scene, span_of(file)), "");
    assert_string_equal(trouble_with(scene, (Span){file->items + 1, 99}), "it is not a recording");
    for (size_t size = 8; size < file->count; size += 1 + size / 9)
        assert_string_equal(trouble_with(scene, (Span){file->items, size}), RECORDING_CUT_SHORT);
    for (size_t at = 0; at < file->count; at += 1 + at / 30) {
        file->items[at] ^= 4;
        const char *trouble = trouble_with(scene, span_of(file));
        assert_string_not_equal(trouble, "");
        if (at == 8)
            assert_string_equal(trouble, "a newer version of Hirsel made it");
        if (at >= RECORDING_HEADER_SIZE)
            assert_string_equal(trouble, RECORDING_DAMAGED);
        file->items[at] ^= 4;
    }
}

/* Neither the files nor these hashes may ever be made afresh. */
static void recordings_of_format_1_play_as_they_did(void **state) {
    static const struct {
        const char *name;
        uint64_t hash;
    } fixtures[] = {{"recording-1-sheep.hirsel", 0xd13e2fc153d11a98},
                    {"recording-1-piano.hirsel", 0x7bde88ef6bbd8694}};
    Scene *scene = *state;
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        Path path = fixture_path(fixtures[i].name);
        LIST_FREE(&scene->file);
        scene->file = file_read(&path);
        assert_true(reopen(scene, span_of(&scene->file)));
        const RecordingIndex *index = &scene->watcher.playback.index;
        float middle_m = (float)(index->side * CHUNK_M) / 2;
        uint64_t hash = index->moments.count;
        for (uint32_t frame = 0; frame < index->frames; frame++) {
            assert_true(recording_watcher_show(&scene->watcher, frame, (Vec){middle_m, middle_m}));
            Sighting shown = recording_watcher_sighting(&scene->watcher);
            hash = hash_add(hash_add(hash, shown.bulletin), shown.table);
            LIST_EACH (picture, &shown.pictures)
                hash += hash_add(picture->hash, picture->chunk);
            LIST_FREE(&shown.pictures);
        }
        assert_false(scene->watcher.refused);
        assert_int_equal(hash, fixtures[i].hash);
    }
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(sheep_are_shown_as_a_live_watcher_saw_them),
        TEST(a_later_day_of_hands_is_shown_likewise),
        TEST(a_day_has_all_its_frames_whichever_tick_it_dawns_on),
        TEST(a_piano_is_shown_likewise_and_its_delivery_is_marked),
        TEST(a_theft_is_marked_where_the_flock_changes_hands),
        TEST(names_are_as_the_rules_now_have_them_and_no_secret_is_kept),
        TEST(a_struck_score_is_in_no_table_and_makes_no_moment),
        TEST(a_day_that_cannot_be_replayed_is_refused_with_the_cause),
        TEST(a_foreign_newer_cut_or_damaged_file_is_named_as_such),
        TEST(recordings_of_format_1_play_as_they_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
