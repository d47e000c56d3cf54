/* A gateway's sessions and a lead, which may go away and come back changed. */
#include "common/games/sheep/world/dog.h"
#include "gateway/local/seeded_hooks.h"
#include "tests/support/fake_shards.h"
#include "tests/support/seeded.h"

enum { SEAT = 3 };
static const Input eastward = {.aim_x = 500};

static void answer(FakeShards *fakes, JoinReply reply) {
    Wire wire = fake_shards_send(fakes, FAKE_LEAD, CLUSTER_SEAT_REPLIES);
    seat_replies_wire(&wire, &(SeatReplies){.replies = {&reply, 1, 1}});
    fake_shards_run(fakes, MILLISECONDS(10));
}

static JoinRequest latest_join(const FakeShards *fakes) {
    REQUIRE(fakes->requests.joins.count == 1);
    return fakes->requests.joins.items[0];
}

static void show_dog(FakeShards *fakes, Tick tick, uint32_t applied) {
    AvatarState dog = {SEAT, applied, {.place = {40, 40}}};
    for (uint32_t number = 0; number < applied; number++)
        dog_move(&dog.motion, &fakes->layout, eastward);
    Wire wire = fake_shards_send(fakes, FAKE_LEAD, CLUSTER_FEED);
    feed_wire(&wire, &(Feed){.epoch = 1, .tick = tick, .parts = 1, .avatars = {&dog, 1, 1}});
    fake_shards_run(fakes, MILLISECONDS(10));
}

static void step(FakeShards *fakes, unsigned steps) {
    for (; steps > 0; steps--)
        client_step(&fakes->client, eastward);
    fake_shards_run(fakes, 0);
}

/* At tick 106 the dog has taken 2 inputs. The lead has been sent 4, and the client owes 2 more. */
static FakeShards *playing(void) {
    FakeShards *fakes = fake_shards_create((Hello){0});
    answer(fakes, (JoinReply){REPLY_SEATED, latest_join(fakes).ticket, SEAT, 0, 100});
    show_dog(fakes, 102, 0);
    step(fakes, 2);
    show_dog(fakes, 104, 0);
    step(fakes, 2);
    show_dog(fakes, 106, 2);
    return fakes;
}

static void assert_forwarded(const FakeShards *fakes, uint32_t first, uint8_t count) {
    REQUIRE(fakes->requests.runs.count == 1);
    const SeatRun *run = fakes->requests.runs.items;
    assert_int_equal(run->seat, SEAT);
    assert_int_equal(run->first, first);
    assert_int_equal(run->count, count);
    assert_int_equal(fakes->requests.inputs.items[count - 1].aim_x, eastward.aim_x);
}

static void requests_go_at_once_unless_some_have_just_gone(void **state) {
    (void)state;
    FakeShards *fakes = playing();
    step(fakes, 1);
    assert_forwarded(fakes, 5, 1);
    step(fakes, 1);
    fake_shards_run(fakes, MILLISECONDS(1) - 1);
    assert_forwarded(fakes, 5, 1);
    fake_shards_run(fakes, 1);
    assert_forwarded(fakes, 6, 1);
    fake_shards_destroy(fakes);
}

static void a_player_is_held_through_the_leads_restart_and_told_only_of_a_pause(void **state) {
    (void)state;
    FakeShards *fakes = playing();
    unsigned pauses = fakes->received[SERVER_PAUSED];
    fake_shards_stop_lead(fakes);
    assert_false(gateway_ready(fakes->gateway));
    step(fakes, 2);
    fake_shards_run(fakes, MILLISECONDS(450));
    assert_false(fakes->client.paused);
    fake_shards_run(fakes, MILLISECONDS(150));
    assert_true(fakes->client.paused);
    fake_shards_run(fakes, SECONDS(2 * WELCOME_WAIT_S));

    fake_shards_start_lead(fakes);
    JoinRequest request = latest_join(fakes);
    Key token = fakes->client.welcome.token;
    assert_true(key_equal(request.resume, seeded_hooks(NULL).digest(token)));
    answer(fakes, (JoinReply){REPLY_RESUMED, request.ticket, SEAT, 3, 107});
    assert_forwarded(fakes, 4, 3);
    show_dog(fakes, 108, 4);
    assert_int_equal(fakes->client.latest.applied, 4);
    assert_int_equal(fakes->received[SERVER_WELCOME], 1);
    assert_int_equal(fakes->received[SERVER_PAUSED], pauses + 1);
    assert_int_equal(fakes->client.prediction.corrections, 0);
    assert_true(gateway_ready(fakes->gateway) && !fakes->client.paused);
    fake_shards_destroy(fakes);
}

static void a_player_is_welcomed_afresh_when_it_cannot_go_on(void **state) {
    (void)state;
    static const struct {
        JoinReplyKind kind;
        uint32_t applied;
        Tick tick;
        float band_m;
    } cases[] = {
        {REPLY_SEATED, 0, 107, 1},  /* a new seat */
        {REPLY_RESUMED, 2, 107, 9}, /* another layout */
        {REPLY_RESUMED, 1, 107, 1}, /* it lacks inputs that are no longer kept */
        {REPLY_RESUMED, 9, 107, 1}, /* it has inputs from somewhere else */
        {REPLY_RESUMED, 2, 50, 1},  /* its clock has gone back */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        FakeShards *fakes = playing();
        const Client *client = &fakes->client;
        Key token = client->welcome.token;
        fake_shards_stop_lead(fakes);
        fakes->layout.band_m = cases[i].band_m;
        fake_shards_start_lead(fakes);
        answer(fakes, (JoinReply){cases[i].kind, latest_join(fakes).ticket, SEAT, cases[i].applied,
                                  cases[i].tick});
        assert_int_equal(fakes->received[SERVER_WELCOME], 2);
        assert_int_equal(client->welcome.applied, cases[i].applied);
        assert_int_equal(client->welcome.resumed, cases[i].kind == REPLY_RESUMED);
        assert_int_equal(key_equal(client->welcome.token, token), client->welcome.resumed);
        assert_true(layout_of(&client->world)->band_m == cases[i].band_m);

        /* These were on their way, with the old numbers. */
        static const uint8_t crossed[] = {CLIENT_INPUTS, 3, 40, 1, 0, 0, 0, 0, 0};
        gateway_message(fakes->gateway, fakes->id, (Span){crossed, sizeof crossed});
        show_dog(fakes, cases[i].tick + 1, cases[i].applied);
        assert_true(fakes->connected && client->seeing);
        fake_shards_destroy(fakes);
    }
}

static void a_join_whose_answer_was_lost_offers_the_same_token(void **state) {
    (void)state;
    FakeShards *fakes = fake_shards_create((Hello){0});
    JoinRequest first = latest_join(fakes);
    assert_true(key_is_blank(first.resume) && key_is_blank(first.identity));
    fake_shards_stop_lead(fakes);
    fake_shards_start_lead(fakes);
    assert_int_equal(fakes->batches, 2);
    assert_true(key_equal(latest_join(fakes).token, first.token));

    fake_shards_stop_lead(fakes);
    fake_shards_run(fakes, SECONDS(WELCOME_WAIT_S));
    assert_false(fakes->connected);
    assert_int_equal(fakes->client.farewell.reason, FAREWELL_RESTARTING);
    fake_shards_destroy(fakes);
}

static void a_repeated_join_names_the_seat_that_was_held(void **state) {
    (void)state;
    FakeShards *fakes = playing();
    fake_shards_stop_lead(fakes);
    fake_shards_start_lead(fakes);
    assert_int_equal(latest_join(fakes).seat, SEAT);
    fake_shards_destroy(fakes);
}

static void a_seats_last_tenant_is_not_shown_to_the_next(void **state) {
    (void)state;
    FakeShards *fakes = fake_shards_create((Hello){0});
    answer(fakes, (JoinReply){REPLY_SEATED, latest_join(fakes).ticket, SEAT, 0, 100});
    show_dog(fakes, 98, 7);
    assert_false(fakes->client.seeing);
    show_dog(fakes, 100, 0);
    assert_true(fakes->client.seeing && fakes->client.latest.applied == 0);
    fake_shards_destroy(fakes);
}

static void the_raid_nearest_to_succeeding_raises_an_alert(void **state) {
    (void)state;
    FakeShards *fakes = playing();
    SeatAlert alerts[] = {
        {8, {3, {50, 60}, SEAT, 14}},
        {SEAT, {1, {10, 20}, 8, 4}},
        {SEAT, {2, {30, 40}, 9, 11}},
    };
    SeatUpdate dog = {.seat = SEAT, .score = 17};
    WorldUpdate news = {.tick = 108, .alerts = {alerts, 3, 3}, .seats = {&dog, 1, 1}};
    Wire wire = fake_shards_send(fakes, FAKE_LEAD, CLUSTER_WORLD_UPDATE);
    world_update_wire(&wire, &news);
    show_dog(fakes, 108, 2);
    const Snapshot *latest = &fakes->client.latest;
    assert_true(latest->has_alert && latest->alert.subject == 2 && latest->alert.rival == 9);
    assert_true(latest->has_score && latest->score == 17);

    news.alerts.count = 1;
    wire = fake_shards_send(fakes, FAKE_LEAD, CLUSTER_WORLD_UPDATE);
    world_update_wire(&wire, &news);
    show_dog(fakes, 110, 2);
    assert_false(latest->has_alert || latest->has_score);
    fake_shards_destroy(fakes);
}

static void the_all_time_table_goes_once_to_those_who_want_it(void **state) {
    (void)state;
    FakeShards *fakes = playing();
    for (Tick tick = 108; tick <= 116; tick += 2) {
        if (tick == 112)
            client_look(&fakes->client, (View){.wants = WANT_ALL_TIME});
        Wire wire = fake_shards_send(fakes, FAKE_LEAD, CLUSTER_STANDINGS);
        RankedTable table = {PERIOD_ALL_TIME, .standings = {.count = 1, .best = {{.score = 90}}}};
        leaderboard_wire(&wire, &(Leaderboard){.table = table});
        show_dog(fakes, tick, 2);
        assert_int_equal(fakes->received[SERVER_ALL_TIME], tick >= 112);
    }
    fake_shards_destroy(fakes);
}

static void a_house_dog_steps_once_a_tick_and_is_dropped_with_the_lead(void **state) {
    (void)state;
    FakeShards *fakes = fake_shards_create((Hello){.kind = KIND_WATCHER});
    answer(fakes, (JoinReply){REPLY_SEATED, 0, SEAT, 0, 100});
    const Tick ticks[] = {102, 108, 200};
    const uint32_t lasts[] = {2, 8, INPUTS_UNACKED_MAX};
    for (size_t i = 0; i < COUNT_OF(ticks); i++) {
        show_dog(fakes, ticks[i], 0);
        REQUIRE(fakes->requests.runs.count == 1);
        SeatRun run = fakes->requests.runs.items[0];
        assert_int_equal(run.first + run.count - 1, lasts[i]);
    }
    fake_shards_stop_lead(fakes);
    fake_shards_start_lead(fakes);
    show_dog(fakes, 202, 10);
    assert_int_equal(fakes->batches, COUNT_OF(ticks));
    assert_false(bit_test(&fakes->watched.seats, SEAT));
    fake_shards_destroy(fakes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_go_at_once_unless_some_have_just_gone),
        cmocka_unit_test(a_player_is_held_through_the_leads_restart_and_told_only_of_a_pause),
        cmocka_unit_test(a_player_is_welcomed_afresh_when_it_cannot_go_on),
        cmocka_unit_test(a_join_whose_answer_was_lost_offers_the_same_token),
        cmocka_unit_test(a_repeated_join_names_the_seat_that_was_held),
        cmocka_unit_test(a_seats_last_tenant_is_not_shown_to_the_next),
        cmocka_unit_test(the_raid_nearest_to_succeeding_raises_an_alert),
        cmocka_unit_test(the_all_time_table_goes_once_to_those_who_want_it),
        cmocka_unit_test(a_house_dog_steps_once_a_tick_and_is_dropped_with_the_lead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
