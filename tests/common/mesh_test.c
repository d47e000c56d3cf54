#include "tests/support/faults/expect.h"

static bool all_work(const World *world, unsigned shards) {
    for (unsigned host = 0; host < shards; host++) {
        if (!world_shard_works(world, host) || world_status(world)->shards[host].chunks == 0)
            return false;
    }
    return !world_status(world)->paused;
}

/* Each is older than the next. */
static World *start_shards(unsigned shards) {
    World *world = world_create(seed_announced(1));
    for (unsigned host = 0; host < shards; host++) {
        world_start(world, host);
        EXPECT_SOON(world, all_work(world, host + 1));
    }
    return world;
}

static void expect_full_speed(World *world) {
    Tick tick = world_status(world)->tick;
    uint32_t recoveries = world_status(world)->recoveries;
    world_run(world, SECONDS(10));
    const Status *status = world_status(world);
    assert_true(status->tick >= tick + 10 * TICKS_PER_S - 1);
    assert_int_equal(status->recoveries, recoveries);
    assert_int_equal(status->spawned, status->loose + status->home);
    assert_string_equal(world->failure, "");
}

static const Post *find_post(const Outbox *outbox, PostKind kind, Span *bytes) {
    for (size_t i = outbox->posts.count; i-- > 0;) {
        *bytes = outbox_bytes(outbox, i);
        if (outbox->posts.items[i].kind == kind)
            return &outbox->posts.items[i];
    }
    return NULL;
}

/* Carries a new process's greeting to the lead, with its versions raised, and the answer back.
 * Returns why it gave up, or "" if it was let in. */
static const char *introduce(World *world, unsigned host, uint16_t link_rise, uint16_t rules_rise) {
    world_start(world, host);
    Mesh *lead = world->processes[LEAD_HOST].mesh, *joiner = world->processes[host].mesh;
    Micros now = world_now(world);
    Span bytes = {0};
    mesh_poll(joiner, now);
    LinkId dialled = find_post(mesh_outbox(joiner), POST_DIAL, &bytes)->to;
    mesh_link_up(joiner, dialled, now);

    assert_non_null(find_post(mesh_outbox(joiner), POST_SEND, &bytes));
    Wire wire = wire_reader(bytes);
    assert_int_equal(message_type(&wire), CLUSTER_GREETING);
    Greeting greeting = {0};
    greeting_wire(&wire, &greeting);
    greeting.link_version += link_rise;
    greeting.rules_version += rules_rise;
    Bytes altered = {0};
    wire = message_start(wire_writer(&altered), CLUSTER_GREETING);
    greeting_wire(&wire, &greeting);
    outbox_clear(mesh_outbox(lead));
    mesh_receive(lead, mesh_accept(lead, now), span_of(&altered), now);
    LIST_FREE(&altered);

    mesh_receive(joiner, dialled, outbox_bytes(mesh_outbox(lead), 0), now);
    const Post *end = find_post(mesh_outbox(joiner), POST_EXIT, &bytes);
    assert_int_equal(end == NULL, mesh_self(joiner)->id != 0);
    if (!end)
        return "";
    assert_int_equal(end->to, 1);
    assert_non_null(find_post(mesh_outbox(lead), POST_HANG_UP, &bytes));
    assert_non_null(find_post(mesh_outbox(joiner), POST_LOG, &bytes));
    return (const char *)bytes.data;
}

static void another_link_version_is_refused_by_name(void **state) {
    (void)state;
    World *world = start_shards(1);
    assert_non_null(strstr(introduce(world, 1, 1, 0), "link version differs"));
    assert_non_null(strstr(introduce(world, FIRST_GATEWAY, 1, 0), "link version differs"));
    assert_string_equal(introduce(world, 2, 0, 0), "");
    assert_int_equal(world_status(world)->shard_count, 2);
    assert_int_equal(world_status(world)->gateway_count, 0);
    world_destroy(world);
}

static void other_rules_are_refused_in_a_shard_but_not_in_a_gateway(void **state) {
    (void)state;
    World *world = start_shards(1);
    assert_non_null(strstr(introduce(world, 1, 0, 1), "rules version differs"));
    assert_string_equal(introduce(world, FIRST_GATEWAY, 0, 1), "");
    assert_int_equal(world_status(world)->shard_count, 1);
    assert_int_equal(world_status(world)->gateway_count, 1);
    world_destroy(world);
}

static void two_shards_that_cannot_reach_each_other_lose_the_younger(void **state) {
    (void)state;
    /* From the older, from the younger, and both ways. */
    for (unsigned ways = 1; ways <= 3; ways++) {
        World *world = start_shards(3);
        Micros parted_at = world_now(world);
        world_block(world, 1, 2, ways & 1 ? SECONDS(20) : 0);
        world_block(world, 2, 1, ways & 2 ? SECONDS(20) : 0);
        EXPECT_SOON(world, !world_shard_works(world, 2) && all_work(world, 2));
        assert_true(world_now(world) < parted_at + MILLISECONDS(1500));
        expect_full_speed(world);
        assert_true(all_work(world, 2));
        assert_false(world_shard_works(world, 2));

        EXPECT_SOON(world, all_work(world, 3));
        expect_full_speed(world);
        world_destroy(world);
    }
}

static void a_shard_that_beats_but_cannot_hear_the_lead_is_given_up(void **state) {
    (void)state;
    World *world = start_shards(2);
    Micros parted_at = world_now(world);
    world_block(world, LEAD_HOST, 1, SECONDS(20));
    EXPECT_SOON(world, world_status(world)->shard_count == 1 && !world_status(world)->paused);
    assert_true(world_now(world) < parted_at + MILLISECONDS(1700));
    expect_full_speed(world);
    EXPECT_SOON(world, all_work(world, 2));
    world_destroy(world);
}

static void a_woken_shard_rejoins_empty_and_costs_no_pause(void **state) {
    (void)state;
    World *world = start_shards(3);
    const Process *sleeper = &world->processes[1];
    NodeId old_id = mesh_self(sleeper->mesh)->id;
    Micros frozen_at = world_now(world);
    world_freeze(world, 1, SECONDS(4));
    EXPECT_SOON(world, world_status(world)->shard_count == 2 && !world_status(world)->paused);
    assert_true(world_now(world) < frozen_at + MILLISECONDS(1200));
    world_run(world, SECONDS(1));
    uint32_t recoveries = world_status(world)->recoveries;
    assert_non_null(shard_region(node_shard(sleeper->node)));

    EXPECT_SOON(world, mesh_self(sleeper->mesh)->id != old_id);
    assert_null(shard_region(node_shard(sleeper->node)));
    EXPECT_SOON(world, all_work(world, 3));
    expect_full_speed(world);
    assert_int_equal(world_status(world)->recoveries, recoveries);
    world_destroy(world);
}

static void a_lead_that_slept_blames_nobody_for_the_silence(void **state) {
    (void)state;
    World *world = start_shards(3);
    uint32_t recoveries = world_status(world)->recoveries;
    for (Micros span = MILLISECONDS(50); span < SECONDS(4); span += span / 8) {
        world_freeze(world, LEAD_HOST, span);
        world_run(world, span + SECONDS(1));
    }
    expect_full_speed(world);
    assert_int_equal(world_status(world)->recoveries, recoveries);
    world_destroy(world);
}

static void joining_and_draining_need_no_recovery(void **state) {
    (void)state;
    World *world = start_shards(4);
    for (unsigned host = 1; host < 4; host++)
        world_drain(world, host);
    EXPECT_SOON(world, world_status(world)->shard_count == 1);
    expect_full_speed(world);
    assert_int_equal(world_status(world)->recoveries, 0);
    world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_link_version_is_refused_by_name),
        cmocka_unit_test(other_rules_are_refused_in_a_shard_but_not_in_a_gateway),
        cmocka_unit_test(two_shards_that_cannot_reach_each_other_lose_the_younger),
        cmocka_unit_test(a_shard_that_beats_but_cannot_hear_the_lead_is_given_up),
        cmocka_unit_test(a_woken_shard_rejoins_empty_and_costs_no_pause),
        cmocka_unit_test(a_lead_that_slept_blames_nobody_for_the_silence),
        cmocka_unit_test(joining_and_draining_need_no_recovery),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
