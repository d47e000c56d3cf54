#include "tests/support/faults/expect.h"

static bool all_work(const Simulator *sim, unsigned shards) {
    for (unsigned host = 0; host < shards; host++) {
        if (!sim_shard_works(sim, host) || sim_status(sim)->shards[host].chunks == 0)
            return false;
    }
    return !sim_status(sim)->paused;
}

/* Each is older than the next. */
static Simulator *start_shards(unsigned shards) {
    Simulator *sim = sim_create(seed_announced(1));
    for (unsigned host = 0; host < shards; host++) {
        sim_start(sim, host);
        EXPECT_SOON(sim, all_work(sim, host + 1));
    }
    return sim;
}

static void expect_full_speed(Simulator *sim) {
    Tick tick = sim_status(sim)->tick;
    uint32_t recoveries = sim_status(sim)->recoveries;
    sim_advance(sim, SECONDS(10));
    const Status *status = sim_status(sim);
    assert_true(status->tick >= tick + 10 * TICKS_PER_S - 1);
    assert_int_equal(status->recoveries, recoveries);
    assert_int_equal(status->spawned, status->loose + status->home);
    assert_string_equal(sim->failure, "");
}

static const Effect *find_post(const Outbox *outbox, EffectKind kind, Span *bytes) {
    for (size_t i = outbox->effects.count; i-- > 0;) {
        *bytes = outbox_bytes(outbox, i);
        if (outbox->effects.items[i].kind == kind)
            return &outbox->effects.items[i];
    }
    return NULL;
}

/* Carries a new process's greeting to the lead, with its versions raised, and the answer back.
 * Returns why it gave up, or "" if it was let in. */
static const char *introduce(Simulator *sim, unsigned host, uint16_t link_rise,
                             uint16_t rules_rise) {
    sim_start(sim, host);
    Mesh *lead = sim->processes[LEAD_HOST].mesh, *joiner = sim->processes[host].mesh;
    Micros now = sim_now(sim);
    Span bytes = {0};
    mesh_poll(joiner, now);
    LinkId dialled = find_post(mesh_outbox(joiner), EFFECT_DIAL, &bytes)->to;
    mesh_link_up(joiner, dialled, now);

    assert_non_null(find_post(mesh_outbox(joiner), EFFECT_SEND, &bytes));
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
    const Effect *end = find_post(mesh_outbox(joiner), EFFECT_EXIT, &bytes);
    assert_int_equal(end == NULL, mesh_self(joiner)->id != 0);
    if (!end)
        return "";
    assert_int_equal(end->to, 1);
    assert_non_null(find_post(mesh_outbox(lead), EFFECT_HANG_UP, &bytes));
    assert_non_null(find_post(mesh_outbox(joiner), EFFECT_LOG, &bytes));
    return (const char *)bytes.data;
}

static void another_link_version_is_refused_by_name(void **state) {
    (void)state;
    Simulator *sim = start_shards(1);
    assert_non_null(strstr(introduce(sim, 1, 1, 0), "link version differs"));
    assert_non_null(strstr(introduce(sim, FIRST_GATEWAY, 1, 0), "link version differs"));
    assert_string_equal(introduce(sim, 2, 0, 0), "");
    assert_int_equal(sim_status(sim)->shard_count, 2);
    assert_int_equal(sim_status(sim)->gateway_count, 0);
    sim_destroy(sim);
}

static void other_rules_are_refused_in_a_shard_but_not_in_a_gateway(void **state) {
    (void)state;
    Simulator *sim = start_shards(1);
    assert_non_null(strstr(introduce(sim, 1, 0, 1), "rules version differs"));
    assert_string_equal(introduce(sim, FIRST_GATEWAY, 0, 1), "");
    assert_int_equal(sim_status(sim)->shard_count, 1);
    assert_int_equal(sim_status(sim)->gateway_count, 1);
    sim_destroy(sim);
}

static void ignore_peer(void *core, const NodeInfo *peer) {
    (void)core;
    (void)peer;
}

static Micros poll_nothing(void *core, Micros now) {
    (void)core;
    (void)now;
    return NEVER;
}

/* Each must use only its end of the one link. */
static void carry(Mesh *from, LinkId end, Mesh *to, LinkId other_end) {
    Outbox *outbox = mesh_outbox(from);
    for (size_t i = 0; i < outbox->effects.count; i++) {
        const Effect *effect = &outbox->effects.items[i];
        if (effect->kind == EFFECT_LOG)
            continue;
        assert_int_equal(effect->kind, EFFECT_SEND);
        assert_int_equal(effect->to, end);
        mesh_receive(to, other_end, outbox_bytes(outbox, i), 0);
    }
    outbox_clear(outbox);
}

static void a_new_lead_is_joined_over_the_link_that_was_kept_to_it(void **state) {
    (void)state;
    MeshOwner owner = {NULL, ignore_peer, ignore_peer, .poll = poll_nothing};
    Mesh *standby = mesh_create(&(MeshConfig){.boot = 1}, ROLE_STANDBY, owner);
    Mesh *shard = mesh_create(&(MeshConfig){.lead = "old:1"}, ROLE_SHARD, owner);
    mesh_set_leads(shard, (const char *[]){"old:1", "new:1"}, 2);
    mesh_poll(shard, 0);
    LinkId dialled = find_post(mesh_outbox(shard), EFFECT_DIAL, &(Span){0})->to;
    LinkId accepted = mesh_accept(standby, 0);
    outbox_clear(mesh_outbox(shard));
    mesh_link_up(shard, dialled, 0);
    carry(shard, dialled, standby, accepted);
    carry(standby, accepted, shard, dialled);
    assert_null(mesh_peer(shard, LEAD_NODE));

    mesh_lead(standby, 2);
    mesh_lead(standby, 3); /* this offer crosses with the greeting */
    carry(standby, accepted, shard, dialled);
    carry(shard, dialled, standby, accepted);
    carry(standby, accepted, shard, dialled);
    assert_string_equal(mesh_peer(shard, LEAD_NODE)->address, "new:1");
    assert_int_equal(mesh_term(shard), 3);
    assert_non_null(mesh_peer(standby, mesh_self(shard)->id));
    mesh_destroy(shard);
    mesh_destroy(standby);
}

/* Opens a link with a gateway's key. Returns it, or 0 if the greeting is refused. */
static LinkId greet_with_gateway_key(Mesh *mesh, Role role, NodeId id) {
    outbox_clear(mesh_outbox(mesh));
    LinkId link = mesh_accept(mesh, mesh_now(mesh));
    mesh_limit_to_gateway(mesh, link);
    Bytes message = {0};
    Wire wire = message_start(wire_writer(&message), CLUSTER_GREETING);
    greeting_wire(&wire, &(Greeting){LINK_VERSION, RULES_VERSION, mesh_boot(mesh),
                                     mesh_self(mesh)->id, .info = {.id = id, .role = role}});
    mesh_receive(mesh, link, span_of(&message), mesh_now(mesh));
    LIST_FREE(&message);
    return find_post(mesh_outbox(mesh), EFFECT_HANG_UP, &(Span){0}) ? 0 : link;
}

static void a_gateways_key_takes_no_other_role_and_no_shards_id(void **state) {
    (void)state;
    Simulator *sim = start_shards(4);
    for (unsigned host = 0; host < 4; host++) {
        Mesh *mesh = sim->processes[host].mesh;
        for (Role role = 0; role < ROLE_COUNT; role++)
            assert_int_equal(greet_with_gateway_key(mesh, role, 99) != 0, role == ROLE_GATEWAY);
        for (NodeId shard = LEAD_NODE; host != LEAD_HOST && shard <= 4; shard++)
            assert_int_equal(greet_with_gateway_key(mesh, ROLE_GATEWAY, shard), 0);
    }
    sim_destroy(sim);
}

static void gateways_keys_leave_room_for_a_shard(void **state) {
    (void)state;
    Simulator *sim = start_shards(1);
    Mesh *lead = sim->processes[LEAD_HOST].mesh;
    for (int i = 0; i < 1000; i++)
        mesh_limit_to_gateway(lead, mesh_accept(lead, mesh_now(lead)));
    outbox_clear(mesh_outbox(lead));
    mesh_accept(lead, mesh_now(lead));
    assert_false(find_post(mesh_outbox(lead), EFFECT_HANG_UP, &(Span){0}));
    assert_int_equal(greet_with_gateway_key(lead, ROLE_GATEWAY, 0), 0);
    sim_destroy(sim);
}

/* The stamp is of an old epoch, which a core would pass over without complaint. */
static void a_gateway_that_sends_a_shards_message_loses_its_link(void **state) {
    (void)state;
    Simulator *sim = start_shards(1);
    Mesh *lead = sim->processes[LEAD_HOST].mesh;
    for (unsigned type = CLUSTER_ASSIGN_REGION; type <= UINT8_MAX; type++) {
        if (type == CLUSTER_WATCH || type == CLUSTER_SEAT_REQUESTS || type == CLUSTER_LOAD ||
            type == CLUSTER_QUERY)
            continue;
        LinkId link = greet_with_gateway_key(lead, ROLE_GATEWAY, 0);
        assert_int_not_equal(link, 0);
        uint8_t message[32] = {(uint8_t)type};
        mesh_receive(lead, link, (Span){message, sizeof message}, mesh_now(lead));
        assert_non_null(find_post(mesh_outbox(lead), EFFECT_HANG_UP, &(Span){0}));
    }
    sim_destroy(sim);
}

static void two_shards_that_cannot_reach_each_other_lose_the_younger(void **state) {
    (void)state;
    /* From the older, from the younger, and both ways. */
    for (unsigned ways = 1; ways <= 3; ways++) {
        Simulator *sim = start_shards(3);
        Micros parted_at = sim_now(sim);
        sim_block(sim, 1, 2, ways & 1 ? SECONDS(20) : 0);
        sim_block(sim, 2, 1, ways & 2 ? SECONDS(20) : 0);
        EXPECT_SOON(sim, !sim_shard_works(sim, 2) && all_work(sim, 2));
        assert_true(sim_now(sim) < parted_at + MILLISECONDS(1500));
        expect_full_speed(sim);
        assert_true(all_work(sim, 2));
        assert_false(sim_shard_works(sim, 2));

        EXPECT_SOON(sim, all_work(sim, 3));
        expect_full_speed(sim);
        sim_destroy(sim);
    }
}

static void a_shard_that_beats_but_cannot_hear_the_lead_is_given_up(void **state) {
    (void)state;
    Simulator *sim = start_shards(2);
    Micros parted_at = sim_now(sim);
    sim_block(sim, LEAD_HOST, 1, SECONDS(20));
    EXPECT_SOON(sim, sim_status(sim)->shard_count == 1 && !sim_status(sim)->paused);
    assert_true(sim_now(sim) < parted_at + MILLISECONDS(1700));
    expect_full_speed(sim);
    EXPECT_SOON(sim, all_work(sim, 2));
    sim_destroy(sim);
}

static void a_woken_shard_rejoins_empty_and_costs_no_pause(void **state) {
    (void)state;
    Simulator *sim = start_shards(3);
    const Process *sleeper = &sim->processes[1];
    NodeId old_id = mesh_self(sleeper->mesh)->id;
    Micros frozen_at = sim_now(sim);
    sim_freeze(sim, 1, SECONDS(4));
    EXPECT_SOON(sim, sim_status(sim)->shard_count == 2 && !sim_status(sim)->paused);
    assert_true(sim_now(sim) < frozen_at + MILLISECONDS(1200));
    sim_advance(sim, SECONDS(1));
    uint32_t recoveries = sim_status(sim)->recoveries;
    assert_non_null(shard_region(sleeper->node->shard));

    EXPECT_SOON(sim, mesh_self(sleeper->mesh)->id != old_id);
    assert_null(shard_region(sleeper->node->shard));
    EXPECT_SOON(sim, all_work(sim, 3));
    expect_full_speed(sim);
    assert_int_equal(sim_status(sim)->recoveries, recoveries);
    sim_destroy(sim);
}

static void a_lead_that_slept_blames_nobody_for_the_silence(void **state) {
    (void)state;
    Simulator *sim = start_shards(3);
    uint32_t recoveries = sim_status(sim)->recoveries;
    for (Micros span = MILLISECONDS(50); span < SECONDS(4); span += span / 8) {
        sim_freeze(sim, LEAD_HOST, span);
        sim_advance(sim, span + SECONDS(1));
    }
    expect_full_speed(sim);
    assert_int_equal(sim_status(sim)->recoveries, recoveries);
    sim_destroy(sim);
}

static void joining_and_draining_need_no_recovery(void **state) {
    (void)state;
    Simulator *sim = start_shards(4);
    for (unsigned host = 1; host < 4; host++)
        sim_drain(sim, host);
    EXPECT_SOON(sim, sim_status(sim)->shard_count == 1);
    expect_full_speed(sim);
    assert_int_equal(sim_status(sim)->recoveries, 0);
    sim_destroy(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_link_version_is_refused_by_name),
        cmocka_unit_test(a_new_lead_is_joined_over_the_link_that_was_kept_to_it),
        cmocka_unit_test(other_rules_are_refused_in_a_shard_but_not_in_a_gateway),
        cmocka_unit_test(a_gateways_key_takes_no_other_role_and_no_shards_id),
        cmocka_unit_test(gateways_keys_leave_room_for_a_shard),
        cmocka_unit_test(a_gateway_that_sends_a_shards_message_loses_its_link),
        cmocka_unit_test(two_shards_that_cannot_reach_each_other_lose_the_younger),
        cmocka_unit_test(a_shard_that_beats_but_cannot_hear_the_lead_is_given_up),
        cmocka_unit_test(a_woken_shard_rejoins_empty_and_costs_no_pause),
        cmocka_unit_test(a_lead_that_slept_blames_nobody_for_the_silence),
        cmocka_unit_test(joining_and_draining_need_no_recovery),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
