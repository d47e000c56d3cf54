/* Feeds that come late, out of order, spoilt or not at all. */
#include "gateway/cache/tick_assembler.h"

#include "tests/support/fake_shards.h"
#include "tests/support/seeded.h"

/* Its one sheep is at x = the tick, so a state shows which tick it is of. */
enum { CHUNK = 5 };
typedef enum { NOTHING, FULL, DELTA, WRONG_DELTA, CUT_DELTA } Content;

static void feed(FakeShards *fakes, unsigned fake, uint32_t epoch, Tick tick, Content content) {
    Wire wire = fake_shards_send(fakes, fake, CLUSTER_FEED);
    feed_wire(&wire, &(Feed){.epoch = epoch, .tick = tick, .parts = 2});
    if (content == NOTHING)
        return;
    Track old = {.id = 1, .x = (int16_t)(tick - 2), .y = content == WRONG_DELTA, .step_x = 2};
    Track sheep = {.id = 1, .x = (int16_t)tick, .y = old.y, .step_x = 2};
    ChunkState before = {.entities = {&old, content != FULL, 1}},
               after = {.entities = {&sheep, 1, 1}};
    Bytes body = {0};
    chunk_state_delta(&body, CHUNK_DETAIL, &before, &after, true);
    body.count -= content == CUT_DELTA;
    chunk_record_wire(&wire,
                      &(ChunkRecord){CHUNK, CHUNK_DETAIL,
                                     content == FULL ? RECORD_FULL : RECORD_DELTA, span_of(&body)});
    LIST_FREE(&body);
}

static void whole_tick(FakeShards *fakes, Tick tick, Content content) {
    feed(fakes, FAKE_LEAD, 1, tick, NOTHING);
    feed(fakes, FAKE_SHARD, 1, tick, content);
    fake_shards_run(fakes, MILLISECONDS(10));
}

/* 0 if the client has no entities for the chunk. */
static int tick_shown(const FakeShards *fakes) {
    LIST_EACH (seen, &fakes->client.mirror.chunks) {
        if (seen->chunk == CHUNK && seen->detail)
            return seen->detail->entities.items[0].x;
    }
    return 0;
}

/* Leaves a watcher that has seen the chunk as of tick 4. */
static FakeShards *watching(void) {
    FakeShards *fakes = fake_shards_create((Hello){.kind = KIND_WATCHER});
    whole_tick(fakes, 2, NOTHING);
    assert_true(bit_test(&fakes->watched.chunks, CHUNK));
    whole_tick(fakes, 4, FULL);
    assert_int_equal(tick_shown(fakes), 4);
    fakes->received[SERVER_SNAPSHOT] = fakes->warnings = 0;
    return fakes;
}

static void feeds_wait_for_their_other_parts(void **state) {
    (void)state;
    FakeShards *fakes = watching();
    for (Tick tick = 6; tick <= 10; tick += 2)
        feed(fakes, FAKE_SHARD, 1, tick, DELTA);
    fake_shards_run(fakes, 0);
    assert_int_equal(fakes->received[SERVER_SNAPSHOT], 0);
    for (Tick tick = 6; tick <= 10; tick += 2) {
        feed(fakes, FAKE_LEAD, 1, tick, NOTHING);
        fake_shards_run(fakes, 0);
        assert_int_equal(tick_shown(fakes), tick);
    }
    assert_int_equal(fakes->client.mirror.verified, 4);
    fake_shards_destroy(fakes);
}

static void a_gateway_that_is_far_behind_shows_only_the_last_tick(void **state) {
    (void)state;
    for (Tick waiting = 3; waiting <= 4; waiting++) {
        FakeShards *fakes = watching();
        for (Tick tick = 6; tick <= 4 + 2 * waiting; tick += 2) {
            feed(fakes, FAKE_LEAD, 1, tick, NOTHING);
            feed(fakes, FAKE_SHARD, 1, tick, DELTA);
        }
        fake_shards_run(fakes, 0);
        assert_int_equal(fakes->received[SERVER_SNAPSHOT], waiting == 3 ? 3 : 1);
        assert_int_equal(tick_shown(fakes), 4 + 2 * waiting);
        fake_shards_destroy(fakes);
    }
}

static void overtaken_ticks_are_applied_but_not_shown(void **state) {
    (void)state;
    FakeShards *fakes = watching();
    Tick tick = 6;
    for (; tick < 4 * HELD_TICKS_MAX; tick += 2)
        feed(fakes, FAKE_SHARD, 1, tick, DELTA);
    whole_tick(fakes, tick, DELTA);
    assert_int_equal(fakes->received[SERVER_SNAPSHOT], 1);
    assert_int_equal(tick_shown(fakes), tick);
    assert_int_equal(fakes->warnings, 0);
    fake_shards_destroy(fakes);
}

static void feeds_are_acknowledged_even_when_no_tick_is_whole(void **state) {
    (void)state;
    FakeShards *fakes = watching();
    for (uint32_t sent = 3; sent < 50; sent++) {
        feed(fakes, FAKE_LEAD, 1, 2 * sent, NOTHING);
        fake_shards_run(fakes, 0);
        assert_true(sent - fakes->watch.feeds_seen < FEEDS_UNACKED_MAX);
    }
    fake_shards_destroy(fakes);
}

static void feeds_of_an_older_epoch_are_discarded(void **state) {
    (void)state;
    FakeShards *fakes = watching();
    feed(fakes, FAKE_SHARD, 1, 6, WRONG_DELTA);
    fake_shards_run(fakes, 0);
    feed(fakes, FAKE_LEAD, 2, 6, NOTHING);
    feed(fakes, FAKE_SHARD, 1, 8, WRONG_DELTA);
    fake_shards_run(fakes, 0);
    assert_int_equal(fakes->received[SERVER_SNAPSHOT], 0);
    feed(fakes, FAKE_SHARD, 2, 6, FULL);
    fake_shards_run(fakes, 0);
    assert_int_equal(tick_shown(fakes), 6);
    assert_int_equal(fakes->warnings, 0);
    fake_shards_destroy(fakes);
}

/* The chunk has been withheld and unwatched; it is asked for again, and shown. */
static void expect_repair(FakeShards *fakes, Tick tick) {
    assert_int_equal(fakes->warnings, 1);
    assert_int_equal(gateway_counts(fakes->gateway).repairs, 1);
    assert_int_equal(tick_shown(fakes), 0);
    assert_false(bit_test(&fakes->watched.chunks, CHUNK));
    whole_tick(fakes, tick, DELTA); /* already on its way */
    whole_tick(fakes, tick + 2, NOTHING);
    assert_true(bit_test(&fakes->watched.chunks, CHUNK));
    whole_tick(fakes, tick + 4, FULL);
    assert_int_equal(tick_shown(fakes), tick + 4);
    fake_shards_destroy(fakes);
}

static void a_record_that_does_not_fit_reaches_no_player_and_is_repaired(void **state) {
    (void)state;
    for (Content content = WRONG_DELTA; content <= CUT_DELTA; content++) {
        FakeShards *fakes = watching();
        whole_tick(fakes, 6, content);
        expect_repair(fakes, 8);
    }

    FakeShards *fakes = watching();
    feed(fakes, FAKE_LEAD, 1, 6, DELTA); /* which never sent a full copy */
    feed(fakes, FAKE_SHARD, 1, 6, NOTHING);
    fake_shards_run(fakes, 0);
    expect_repair(fakes, 8);
}

static void a_record_that_comes_too_late_is_repaired(void **state) {
    (void)state;
    for (int new_owner = 0; new_owner <= 1; new_owner++) {
        FakeShards *fakes = watching();
        whole_tick(fakes, 8, NOTHING);
        feed(fakes, new_owner ? FAKE_LEAD : FAKE_SHARD, 1, 6, new_owner ? FULL : DELTA);
        fake_shards_run(fakes, 0);
        whole_tick(fakes, 10, NOTHING);
        expect_repair(fakes, 12);
    }
}

static void a_chunk_that_never_comes_is_asked_for_afresh(void **state) {
    (void)state;
    FakeShards *fakes = fake_shards_create((Hello){.kind = KIND_WATCHER});
    unsigned switches = 0;
    for (Tick tick = 2; tick < 100; tick += 2) {
        whole_tick(fakes, tick, NOTHING);
        switches += bit_test(&fakes->watched.chunks, CHUNK) != (switches % 2 == 1);
    }
    assert_int_equal(switches, 3);
    fake_shards_destroy(fakes);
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
