/* Feeds that come late, out of order, spoilt or not at all. */
#include "gateway/intake.h"

#include "tests/support/puppets.h"
#include "tests/support/seeded.h"

/* Its one sheep is at x = the tick, so a picture shows which tick it is of. */
enum { CHUNK = 5 };
typedef enum { NOTHING, FULL, DELTA, WRONG_DELTA, CUT_DELTA } Content;

static void feed(Puppets *puppets, unsigned puppet, uint32_t epoch, Tick tick, Content content) {
    Wire wire = puppets_say(puppets, puppet, CLUSTER_FEED);
    feed_wire(&wire, &(Feed){.epoch = epoch, .tick = tick, .parts = 2});
    if (content == NOTHING)
        return;
    Track old = {.id = 1, .x = (int16_t)(tick - 2), .y = content == WRONG_DELTA, .step_x = 2};
    Track sheep = {.id = 1, .x = (int16_t)tick, .y = old.y, .step_x = 2};
    Picture before = {.sheep = {&old, content != FULL, 1}}, after = {.sheep = {&sheep, 1, 1}};
    Bytes body = {0};
    picture_delta(&body, PICTURE_ANIMALS, &before, &after, true);
    body.count -= content == CUT_DELTA;
    record_wire(&wire, &(Record){CHUNK, PICTURE_ANIMALS,
                                 content == FULL ? RECORD_FULL : RECORD_DELTA, span_of(&body)});
    LIST_FREE(&body);
}

static void whole_tick(Puppets *puppets, Tick tick, Content content) {
    feed(puppets, PUPPET_LEAD, 1, tick, NOTHING);
    feed(puppets, PUPPET_SHARD, 1, tick, content);
    puppets_run(puppets, MILLISECONDS(10));
}

/* 0 if the client has no animals for the chunk. */
static int tick_shown(const Puppets *puppets) {
    LIST_EACH (seen, &puppets->client.mirror.chunks) {
        if (seen->chunk == CHUNK && seen->animals)
            return seen->animals->sheep.items[0].x;
    }
    return 0;
}

/* Leaves a watcher that has seen the chunk as of tick 4. */
static Puppets *watching(void) {
    Puppets *puppets = puppets_create((Hello){.kind = KIND_WATCHER});
    whole_tick(puppets, 2, NOTHING);
    assert_true(bit_test(&puppets->watch.chunks, CHUNK));
    whole_tick(puppets, 4, FULL);
    assert_int_equal(tick_shown(puppets), 4);
    puppets->heard[SERVER_SNAPSHOT] = puppets->warnings = 0;
    return puppets;
}

static void feeds_wait_for_their_other_parts(void **state) {
    (void)state;
    Puppets *puppets = watching();
    for (Tick tick = 6; tick <= 10; tick += 2)
        feed(puppets, PUPPET_SHARD, 1, tick, DELTA);
    puppets_run(puppets, 0);
    assert_int_equal(puppets->heard[SERVER_SNAPSHOT], 0);
    for (Tick tick = 6; tick <= 10; tick += 2) {
        feed(puppets, PUPPET_LEAD, 1, tick, NOTHING);
        puppets_run(puppets, 0);
        assert_int_equal(tick_shown(puppets), tick);
    }
    assert_int_equal(puppets->client.mirror.verified, 4);
    puppets_destroy(puppets);
}

static void a_gateway_that_is_far_behind_shows_only_the_last_tick(void **state) {
    (void)state;
    for (Tick waiting = 3; waiting <= 4; waiting++) {
        Puppets *puppets = watching();
        for (Tick tick = 6; tick <= 4 + 2 * waiting; tick += 2) {
            feed(puppets, PUPPET_LEAD, 1, tick, NOTHING);
            feed(puppets, PUPPET_SHARD, 1, tick, DELTA);
        }
        puppets_run(puppets, 0);
        assert_int_equal(puppets->heard[SERVER_SNAPSHOT], waiting == 3 ? 3 : 1);
        assert_int_equal(tick_shown(puppets), 4 + 2 * waiting);
        puppets_destroy(puppets);
    }
}

static void overtaken_ticks_are_applied_but_not_shown(void **state) {
    (void)state;
    Puppets *puppets = watching();
    Tick tick = 6;
    for (; tick < 4 * INTAKE_TICKS_MAX; tick += 2)
        feed(puppets, PUPPET_SHARD, 1, tick, DELTA);
    whole_tick(puppets, tick, DELTA);
    assert_int_equal(puppets->heard[SERVER_SNAPSHOT], 1);
    assert_int_equal(tick_shown(puppets), tick);
    assert_int_equal(puppets->warnings, 0);
    puppets_destroy(puppets);
}

static void feeds_are_acknowledged_even_when_no_tick_is_whole(void **state) {
    (void)state;
    Puppets *puppets = watching();
    for (uint32_t sent = 3; sent < 50; sent++) {
        feed(puppets, PUPPET_LEAD, 1, 2 * sent, NOTHING);
        puppets_run(puppets, 0);
        assert_true(sent - puppets->watch.feeds_seen < FEEDS_UNACKED_MAX);
    }
    puppets_destroy(puppets);
}

static void feeds_of_an_older_epoch_are_discarded(void **state) {
    (void)state;
    Puppets *puppets = watching();
    feed(puppets, PUPPET_SHARD, 1, 6, WRONG_DELTA);
    puppets_run(puppets, 0);
    feed(puppets, PUPPET_LEAD, 2, 6, NOTHING);
    feed(puppets, PUPPET_SHARD, 1, 8, WRONG_DELTA);
    puppets_run(puppets, 0);
    assert_int_equal(puppets->heard[SERVER_SNAPSHOT], 0);
    feed(puppets, PUPPET_SHARD, 2, 6, FULL);
    puppets_run(puppets, 0);
    assert_int_equal(tick_shown(puppets), 6);
    assert_int_equal(puppets->warnings, 0);
    puppets_destroy(puppets);
}

/* The chunk has been withheld and unwatched; it is asked for again, and shown. */
static void expect_repair(Puppets *puppets, Tick tick) {
    assert_int_equal(puppets->warnings, 1);
    assert_int_equal(gateway_counts(puppets->gateway).repairs, 1);
    assert_int_equal(tick_shown(puppets), 0);
    assert_false(bit_test(&puppets->watch.chunks, CHUNK));
    whole_tick(puppets, tick, DELTA); /* already on its way */
    whole_tick(puppets, tick + 2, NOTHING);
    assert_true(bit_test(&puppets->watch.chunks, CHUNK));
    whole_tick(puppets, tick + 4, FULL);
    assert_int_equal(tick_shown(puppets), tick + 4);
    puppets_destroy(puppets);
}

static void a_record_that_does_not_fit_reaches_no_player_and_is_repaired(void **state) {
    (void)state;
    for (Content content = WRONG_DELTA; content <= CUT_DELTA; content++) {
        Puppets *puppets = watching();
        whole_tick(puppets, 6, content);
        expect_repair(puppets, 8);
    }

    Puppets *puppets = watching();
    feed(puppets, PUPPET_LEAD, 1, 6, DELTA); /* which never sent a full copy */
    feed(puppets, PUPPET_SHARD, 1, 6, NOTHING);
    puppets_run(puppets, 0);
    expect_repair(puppets, 8);
}

static void a_record_that_comes_too_late_is_repaired(void **state) {
    (void)state;
    Puppets *puppets = watching();
    whole_tick(puppets, 8, NOTHING);
    feed(puppets, PUPPET_SHARD, 1, 6, DELTA);
    puppets_run(puppets, 0);
    whole_tick(puppets, 10, NOTHING);
    expect_repair(puppets, 12);
}

static void a_chunk_that_never_comes_is_asked_for_afresh(void **state) {
    (void)state;
    Puppets *puppets = puppets_create((Hello){.kind = KIND_WATCHER});
    unsigned switches = 0;
    for (Tick tick = 2; tick < 100; tick += 2) {
        whole_tick(puppets, tick, NOTHING);
        switches += bit_test(&puppets->watch.chunks, CHUNK) != (switches % 2 == 1);
    }
    assert_int_equal(switches, 3);
    puppets_destroy(puppets);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(feeds_wait_for_their_other_parts),
        cmocka_unit_test(a_gateway_that_is_far_behind_shows_only_the_last_tick),
        cmocka_unit_test(overtaken_ticks_are_applied_but_not_shown),
        cmocka_unit_test(feeds_are_acknowledged_even_when_no_tick_is_whole),
        cmocka_unit_test(feeds_of_an_older_epoch_are_discarded),
        cmocka_unit_test(a_record_that_does_not_fit_reaches_no_player_and_is_repaired),
        cmocka_unit_test(a_record_that_comes_too_late_is_repaired),
        cmocka_unit_test(a_chunk_that_never_comes_is_asked_for_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
