#include "tests/support/damage.h"
#include "tests/support/sample_record.h"
#include "tests/support/seeded.h"

#include <stdio.h>

static bool decodes(Span bytes, Error *error) {
    SwarmRecord record = {0};
    bool good = swarm_record_decode(bytes, &record, error);
    if (good)
        free(sample_record_page(&record));
    swarm_record_free(&record);
    return good;
}

static void a_saved_record_gives_the_same_page_and_any_damage_is_refused(void **state) {
    (void)state;
    SwarmRecord record = sample_record(1, 2), loaded = {0};
    refusal_counts_add(&record.steps.items[1].counters.refusals, "full", "the valley is full", 3);
    record.steps.items[1].counters.outage = record.steps.items[1].counters.no_entities = true;
    Bytes bytes = {0}, copy = {0};
    Error error;
    swarm_record_encode(&record, &bytes);
    assert_true(swarm_record_decode(span_of(&bytes), &loaded, &error));
    char *before = sample_record_page(&record), *after = sample_record_page(&loaded);
    assert_string_equal(before, after);

    Rng rng = rng_announced(6);
    for (size_t size = 0; size < bytes.count; size++)
        assert_false(decodes(damage_cut(&copy, span_of(&bytes), size), &error));
    assert_non_null(strstr(error.text, "damaged"));

    /* With its checksum mended, a spoilt record may be read, and then it must be harmless. */
    for (int i = 0; i < 300; i++) {
        damage_mutate(&copy, span_of(&bytes), &rng);
        assert_true(memcmp(copy.items, bytes.items, bytes.count) == 0 ||
                    !decodes(span_of(&copy), &error));
        uint64_t checksum = hash_span((Span){copy.items, copy.count - sizeof checksum});
        memcpy(copy.items + copy.count - sizeof checksum, &checksum, sizeof checksum);
        decodes(span_of(&copy), &error);
    }
    ((uint8_t *)memchr(bytes.items, '\n', bytes.count))[1] = 9;
    assert_false(decodes(span_of(&bytes), &error));
    assert_non_null(strstr(error.text, "version 9"));

    free(before);
    free(after);
    LIST_FREE(&bytes);
    LIST_FREE(&copy);
    swarm_record_free(&record);
    swarm_record_free(&loaded);
}

static void a_record_of_each_version_still_opens(void **state) {
    (void)state;
    for (int version = 1; version <= RECORD_VERSION; version++) {
        static uint8_t bytes[1 << 16];
        char path[64];
        (void)snprintf(path, sizeof path, "tests/fixtures/loadtest-%d.run", version);
        FILE *file = fopen(path, "r");
        assert_non_null(file);
        Span saved = {bytes, fread(bytes, 1, sizeof bytes, file)};
        (void)fclose(file);
        SwarmRecord record = {0};
        assert_true(swarm_record_decode(saved, &record, &(Error){""}));
        char *page = sample_record_page(&record);
        assert_non_null(strstr(page, "<h1>5 bots played, and met the thresholds"));
        assert_non_null(strstr(page, " sheep ("));
        assert_int_equal(strstr(page, "80 to 100 ms") != NULL, version >= 4);
        free(page);
        swarm_record_free(&record);
    }
}

static void records_of_different_tests_are_not_merged(void **state) {
    (void)state;
    const char *words[] = {"already counted", "--scenario", "--step",
                           "--ramp",          "--duration", "--start-at"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        SwarmRecord ours = sample_record(1, 1), theirs = sample_record(i == 0 ? 1 : 2, 1);
        theirs.plan.scenario += i == 1;
        theirs.plan.step *= i != 2;
        theirs.plan.ramp += i == 3;
        theirs.plan.duration += i == 4;
        theirs.started_at += START_SPREAD_MAX + (i == 5);
        Error error;
        assert_false(swarm_record_merge(&ours, &theirs, &error));
        assert_non_null(strstr(error.text, words[i]));
        swarm_record_free(&ours);
        swarm_record_free(&theirs);
    }
}

static void a_merge_keeps_the_shared_steps_the_worse_swarm_and_who_left_early(void **state) {
    (void)state;
    SwarmRecord ours = sample_record(1, 3), theirs = sample_record(2, 2);
    ours.steps.items[1].counters.measures.cpu = SECONDS(6);
    theirs.steps.items[1].counters.measures.cpu = SECONDS(4);
    theirs.steps.items[1].counters.measures.elapsed = SECONDS(5);
    swarm_record_add_url(&theirs, (UrlText){"ws://10.0.0.2:8080/ws"});
    ours.plan.network = (SlowNetwork){80, 20};
    theirs.plan.network = (SlowNetwork){30, 5};
    assert_true(swarm_record_merge(&ours, &theirs, &(Error){""}));
    assert_int_equal(ours.plan.network.delay, 30);
    assert_int_equal(ours.plan.network.jitter, 70);
    assert_int_equal(ours.urls.count, 2);
    assert_int_equal(ours.steps.count, 2);
    const RampStep *step = &ours.steps.items[1];
    assert_int_equal(step->bots, 400);
    assert_int_equal(step->counters.joined, 400);
    assert_in_range(step->counters.measures.cpu, SECONDS(8) - 1, SECONDS(8));
    assert_int_equal(step->counters.measures.missing, SECONDS(5 * 200));
    swarm_record_free(&ours);
    swarm_record_free(&theirs);
}

static void a_long_timeline_stays_short_and_loses_no_sample(void **state) {
    (void)state;
    static Waits waits;
    static Histogram gaps;
    histogram_add(&waits.gap_us, 1000);
    Timeline brief = {0}, lengthy = {0};
    timeline_add(&brief, SECONDS(3), (Interval){0}, &waits);
    for (unsigned second = 0; second < 3 * INTERVALS_MAX; second += 4)
        timeline_add(&lengthy, SECONDS(second), (Interval){0}, &waits);
    timeline_merge(&brief, &lengthy);
    assert_int_equal(timeline_interval_length(&brief), SECONDS(4));
    assert_int_equal(brief.intervals.count, 3 * INTERVALS_MAX / 4);
    LIST_EACH (moment, &brief.intervals) {
        assert_true(interval_unpack(&moment->gap_us, &gaps));
        assert_int_equal(gaps.count, moment == brief.intervals.items ? 2 : 1);
    }
    timeline_free(&brief);
    timeline_free(&lengthy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_record_gives_the_same_page_and_any_damage_is_refused),
        cmocka_unit_test(a_record_of_each_version_still_opens),
        cmocka_unit_test(records_of_different_tests_are_not_merged),
        cmocka_unit_test(a_merge_keeps_the_shared_steps_the_worse_swarm_and_who_left_early),
        cmocka_unit_test(a_long_timeline_stays_short_and_loses_no_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
