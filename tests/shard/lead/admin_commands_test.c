/* What a host does to a running valley, as its players see it. */
#include "shard/lead/admin_commands.h"

#include "shard/lead/lead_state.h"
#include "shard/moderation/unicode.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

static const Hello meg_hello = {.name = "Meg", .identity = {{1}}};
static const Hello tam_hello = {.name = "Tam", .identity = {{2}}};

static TestClients *open_dale(bool held) {
    LocalClusterConfig config = test_clients_config("dale", 60, 31);
    config.gateways = 2;
    config.lead.starts_held = held;
    TestClients *group = test_clients_create(config);
    local_cluster_lead(group->cluster)->moderation->skeleton_of = name_skeleton;
    local_cluster_lead(group->cluster)->moderation->normalize_code = code_normalize;
    return group;
}

static SeatEntry *seat_of(TestClients *group, const TestClient *user) {
    return ledger_seat(lead_ledger(local_cluster_lead(group->cluster)), user->client.welcome.seat);
}

static const Join *join_of(TestClients *group, const TestClient *user) {
    return ledger_join(lead_ledger(local_cluster_lead(group->cluster)), seat_of(group, user));
}

static Key player_of(TestClients *group, const TestClient *user) {
    return join_player(join_of(group, user));
}

static TestClient *arrive_from(TestClients *group, const char *address, Hello hello) {
    TestClient *user = test_clients_connect(group, 0, hello);
    test_clients_drop(group, user);
    user->address = address;
    test_clients_reconnect(group, user, 0);
    TEST_CLIENTS_UNTIL(group, user->client.seeing || !user->connected);
    return user;
}

static void leave_for_good(TestClients *group, TestClient *user) {
    test_clients_compose(group, CLIENT_GOODBYE);
    test_clients_send(group, user);
    user->mute = true;
    TEST_CLIENTS_UNTIL(group, !seat_of(group, user));
}

static void a_held_valley_has_avatars_and_no_entities_until_its_countdown_ends(void **state) {
    (void)state;
    TestClients *group = open_dale(true);
    TestClient *meg = test_clients_join(group, 0, meg_hello);
    const Snapshot *latest = &meg->client.latest;
    meg->input = (Input){.aim_x = 500};
    test_clients_run(group, 2 * TICKS_PER_S);
    assert_true(latest->applied > TICKS_PER_S && day_equal(latest->day, (Day){0, 0, DAY_HELD}));
    assert_non_null(admin_end(test_clients_lead(group), false));

    assert_null(
        admin_start(test_clients_lead(group), 45, (DayPlan){.next_ticks = 60, .then_hold = true}));
    TEST_CLIENTS_UNTIL(group, latest->day.phase == DAY_COUNTDOWN);
    Tick starts_at = latest->day.ends_at;
    TEST_CLIENTS_UNTIL(group, test_clients_status(group).spawned > 0);
    assert_int_equal(test_clients_status(group).tick, starts_at);
    TEST_CLIENTS_UNTIL(group, day_equal(latest->day, (Day){1, starts_at + 60, DAY_PLAYING}));
    assert_non_null(admin_start(test_clients_lead(group), 0, (DayPlan){0}));
    assert_false(meg->client.standings.final);

    TEST_CLIENTS_UNTIL(group, day_equal(latest->day, (Day){1, 0, DAY_HELD}));
    assert_true(meg->client.standings.final && meg->client.standings.day == 1);
    assert_int_equal(test_clients_status(group).loose, 0);
    assert_int_equal(meg->client.prediction.corrections, 0);
    test_clients_destroy(group);
}

static void a_day_ends_at_once_or_is_followed_by_a_hold(void **state) {
    (void)state;
    TestClients *group = open_dale(false);
    assert_null(admin_end(test_clients_lead(group), false));
    assert_false(admin_settled(local_cluster_lead(group->cluster)));
    TEST_CLIENTS_UNTIL(group, admin_settled(local_cluster_lead(group->cluster)));
    assert_true(test_clients_status(group).day == 2 &&
                test_clients_status(group).phase == DAY_PLAYING);

    admin_hold(test_clients_lead(group), true);
    TEST_CLIENTS_UNTIL(group, test_clients_status(group).then_hold);
    assert_int_equal(test_clients_status(group).phase, DAY_PLAYING);
    local_cluster_kill_shard(group->cluster, 1);
    TEST_CLIENTS_UNTIL(group, test_clients_status(group).recoveries == 1);
    assert_null(admin_end(test_clients_lead(group), false));
    TEST_CLIENTS_UNTIL(group, test_clients_status(group).phase == DAY_HELD);
    assert_true(test_clients_status(group).day == 2 && !test_clients_status(group).then_hold);
    test_clients_destroy(group);
}

static void an_announcement_reaches_latecomers_until_its_time_is_up(void **state) {
    (void)state;
    TestClients *group = open_dale(true);
    TestClient *meg = test_clients_join(group, 0, meg_hello);
    assert_int_equal(meg->received[SERVER_ANNOUNCEMENT], 0);
    broadcast_announce(&test_clients_lead(group)->broadcast, "Five minutes", SECONDS(5));
    TestClient *late =
        test_clients_join(group, local_cluster_add_gateway(group->cluster), tam_hello);
    test_clients_run(group, 10);
    assert_string_equal(meg->announcement.text, "Five minutes");
    assert_string_equal(late->announcement.text, "Five minutes");
    assert_int_equal(meg->received[SERVER_ANNOUNCEMENT], 1);
    TEST_CLIENTS_UNTIL(group, !meg->announcement.text[0] && !late->announcement.text[0]);
    test_clients_destroy(group);
}

static void a_new_name_is_told_to_everyone_and_outlasts_the_seat(void **state) {
    (void)state;
    TestClients *group = open_dale(true);
    TestClient *meg = test_clients_join(group, 0, meg_hello),
               *tam = test_clients_join(group, 1, tam_hello);
    tam->stalled = true;
    test_clients_run(group, 2 * TICKS_PER_S);
    assert_null(admin_rename(test_clients_lead(group), player_of(group, meg), "Fly"));
    test_clients_run(group, 10);
    tam->stalled = false;
    TEST_CLIENTS_UNTIL(group, tam->names.count == 1 && meg->names.count == 1);
    assert_string_equal(tam->names.items[0].name, "Fly");

    test_clients_drop(group, meg);
    test_clients_reconnect(group, meg, 1);
    TEST_CLIENTS_UNTIL(group, meg->client.seeing);
    assert_string_equal(meg->client.welcome.name, "Fly");
    leave_for_good(group, meg);
    assert_string_equal(test_clients_join(group, 0, meg_hello)->client.welcome.name, "Fly");
    test_clients_destroy(group);
}

static void a_blocked_word_leaves_names_now_and_later(void **state) {
    (void)state;
    TestClients *group = open_dale(false);
    TestClient *here = test_clients_join(group, 0, (Hello){.name = "Big W0LF"});
    TestClient *gone = test_clients_join(group, 0, (Hello){.name = "wolf"});
    TestClient *meg = test_clients_join(group, 0, meg_hello);
    Lead *lead = test_clients_lead(group);
    ledger_add_score(lead_ledger(lead), gone->client.welcome.seat, 1);
    leave_for_good(group, gone);

    moderation_block(lead->moderation, "wolf");
    assert_int_equal(admin_vet_names(lead), 2);
    TEST_CLIENTS_UNTIL(group, admin_settled(lead));
    assert_memory_equal(join_of(group, here)->name, "Dog ", 4);
    assert_memory_equal(lead_ledger(lead)->departed.items[0].name, "Dog ", 4);
    assert_string_equal(join_of(group, meg)->name, "Meg");
    assert_memory_equal(
        test_clients_join(group, 0, (Hello){.name = "w.o.l.f"})->client.welcome.name, "Dog ", 4);
    test_clients_destroy(group);
}

static void the_kicked_may_come_back_and_the_banned_may_not(void **state) {
    (void)state;
    TestClients *group = open_dale(true);
    TestClient *meg = arrive_from(group, "192.0.2.7", meg_hello);
    TestClient *tam = arrive_from(group, "192.0.3.7", tam_hello);
    Key player = player_of(group, meg);
    assert_true(admin_kick(test_clients_lead(group), player, "Be nice"));
    test_clients_expect_farewell(group, meg, FAREWELL_KICKED);
    assert_string_equal(meg->client.farewell.text, "Be nice");
    meg = arrive_from(group, "192.0.2.7", meg->client.hello);
    assert_true(meg->connected && !meg->client.welcome.resumed);

    unsigned seats = 0;
    Ban range = {.subnet = subnet_parse("192.0.2.0/24")};
    assert_null(admin_ban(test_clients_lead(group), &range, &seats));
    assert_int_equal(seats, 1);
    test_clients_expect_farewell(group, meg, FAREWELL_BANNED);
    test_clients_expect_farewell(group, arrive_from(group, "192.0.2.200", (Hello){0}),
                                 FAREWELL_BANNED);
    assert_true(tam->connected);
    test_clients_drop(group, tam);
    test_clients_expect_farewell(group, arrive_from(group, "192.0.2.9", tam->client.hello),
                                 FAREWELL_BANNED);

    assert_true(moderation_unban(test_clients_lead(group)->moderation, range.player, range.subnet));
    assert_null(admin_ban(test_clients_lead(group), &(Ban){.player = player}, &seats));
    test_clients_expect_farewell(group, arrive_from(group, "198.51.100.1", meg_hello),
                                 FAREWELL_BANNED);
    assert_true(arrive_from(group, "192.0.2.200", (Hello){0})->connected);
    assert_int_equal(test_clients_status(group).refusals[FAREWELL_BANNED], 3);
    test_clients_destroy(group);
}

static void a_join_code_stops_newcomers_and_slows_guessers(void **state) {
    (void)state;
    TestClients *group = open_dale(true);
    TestClient *early = test_clients_join(group, 0, meg_hello);
    moderation_set_code(test_clients_lead(group)->moderation, "Tup 42");
    test_clients_expect_farewell(group, test_clients_connect(group, 0, tam_hello),
                                 FAREWELL_CODE_NEEDED);
    test_clients_drop(group, early);
    test_clients_reconnect(group, early, 1);
    TEST_CLIENTS_UNTIL(group, early->client.seeing);

    const Hello right = {.code = " tUP42"}, wrong = {.code = "tup43"};
    unsigned guesses = 0;
    while (arrive_from(group, "192.0.2.1", wrong)->client.farewell.reason == FAREWELL_CODE_WRONG)
        assert_true(++guesses < 2 * GUESSES_AT_ONCE);
    assert_true(guesses >= GUESSES_AT_ONCE);
    test_clients_expect_farewell(group, arrive_from(group, "192.0.2.1", right), FAREWELL_GUESSING);
    assert_true(arrive_from(group, "192.0.2.2", right)->connected);
    test_clients_run(group, TICKS_PER_S);
    assert_true(arrive_from(group, "192.0.2.1", right)->connected);
    test_clients_destroy(group);
}

static void a_score_removed_in_the_days_last_tick_is_not_in_its_standings(void **state) {
    (void)state;
    TestClients *group = open_dale(false);
    TestClient *meg = test_clients_join(group, 0, meg_hello),
               *tam = test_clients_join(group, 0, tam_hello);
    Lead *lead = test_clients_lead(group);
    assert_false(admin_strike_score(lead, player_of(group, meg)));
    ledger_add_score(lead_ledger(lead), meg->client.welcome.seat, 1);
    ledger_add_score(lead_ledger(lead), tam->client.welcome.seat, 1);
    assert_true(admin_strike_score(lead, player_of(group, meg)));
    assert_null(admin_end(lead, true));
    TEST_CLIENTS_UNTIL(group, tam->client.standings.final);
    assert_int_equal(tam->client.standings.count, 1);
    assert_string_equal(tam->client.standings.best[0].who.name, "Tam");
    test_clients_destroy(group);
}

static void incidents_tell_a_drain_from_a_loss(void **state) {
    (void)state;
    TestClients *group = open_dale(false);
    const IncidentLog *incident_log = &test_clients_lead(group)->stats.incident_log;
    assert_int_equal(incident_log_at(incident_log, 0)->kind, INCIDENT_LEAD_STARTED);
    uint64_t first = incident_log->count;
    local_cluster_kill_shard(group->cluster, 1);
    test_clients_run(group, 30);
    unsigned shard = local_cluster_add_shard(group->cluster);
    test_clients_run(group, 30);
    node_drain(local_cluster_node(group->cluster, shard));
    TEST_CLIENTS_UNTIL(group, !local_cluster_node(group->cluster, shard));
    gateway_drain(local_cluster_gateway(group->cluster, 0));
    test_clients_run(group, 2);
    local_cluster_kill_gateway(group->cluster, 1);
    test_clients_run(group, 2);

    const IncidentKind told[] = {INCIDENT_SHARD_LOST,      INCIDENT_RECOVERED,
                                 INCIDENT_SHARD_JOINED,    INCIDENT_SHARD_DRAINED,
                                 INCIDENT_GATEWAY_DRAINED, INCIDENT_GATEWAY_LOST};
    assert_int_equal(incident_log->count - first, COUNT_OF(told));
    for (size_t i = 0; i < COUNT_OF(told); i++)
        assert_int_equal(incident_log_at(incident_log, first + i)->kind, told[i]);
    assert_true(incident_log_at(incident_log, first + 1)->lasted > 0);
    test_clients_destroy(group);
}

static void a_slow_period_turns_newcomers_away_and_is_one_pair_of_incidents(void **state) {
    (void)state;
    TestClients *group = open_dale(false);
    Lead *lead = test_clients_lead(group);
    const IncidentLog *incident_log = &lead->stats.incident_log;
    uint64_t first = incident_log->count;
    /* A LocalCluster is never late, so the strain is put there. It wavers about the limit. */
    for (int wave = 0; wave < 3; wave++) {
        lead->clock.strain = 1;
        TestClient *meg = test_clients_connect(group, 0, meg_hello);
        test_clients_expect_farewell(group, meg, FAREWELL_BUSY);
        assert_null(strstr(meg->client.farewell.text, "shard")); /* they have nothing to do */
        TEST_CLIENTS_UNTIL(group, !test_clients_status(group).slow);
        test_clients_run(group, 2);
    }
    assert_int_equal(incident_log->count, first + 1);
    assert_int_equal(incident_log_at(incident_log, first)->kind, INCIDENT_SLOW);

    TEST_CLIENTS_UNTIL(group, incident_log->count > first + 1);
    const Incident *ending = incident_log_at(incident_log, first + 1);
    assert_int_equal(ending->kind, INCIDENT_CAUGHT_UP);
    assert_int_equal(ending->lasted, ending->at - incident_log_at(incident_log, first)->at);
    test_clients_join(group, 0, meg_hello);
    test_clients_destroy(group);
}

static void the_hint_follows_the_load(void **state) {
    (void)state;
    TestClients *group = open_dale(true);
    for (unsigned tick = 0; tick < 3 * TICKS_PER_S; tick++, test_clients_run(group, 1))
        gateway_note_cost(local_cluster_gateway(group->cluster, 0), TICK_TIME * 9 / 10);
    Status status = test_clients_status(group);
    assert_string_equal(status_hint(&status).kind, "uneven_gateways");
    status.gateways[0].load = status.gateways[1].load = 0.8f;
    assert_string_equal(status_hint(&status).kind, "add_gateway");
    status.gateways[0].load = status.gateways[1].load = 0.1f;
    assert_string_equal(status_hint(&status).kind, "none");
    status.players = status.max_players;
    assert_string_equal(status_hint(&status).kind, "raise_max_players");
    status.slow = true;
    assert_string_equal(status_hint(&status).kind, "starved");
    status.shards[0].load_ms = status.shards[1].load_ms = 30;
    assert_string_equal(status_hint(&status).kind, "add_shard");
    test_clients_destroy(group);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_valley_has_avatars_and_no_entities_until_its_countdown_ends),
        cmocka_unit_test(a_day_ends_at_once_or_is_followed_by_a_hold),
        cmocka_unit_test(an_announcement_reaches_latecomers_until_its_time_is_up),
        cmocka_unit_test(a_new_name_is_told_to_everyone_and_outlasts_the_seat),
        cmocka_unit_test(a_blocked_word_leaves_names_now_and_later),
        cmocka_unit_test(the_kicked_may_come_back_and_the_banned_may_not),
        cmocka_unit_test(a_join_code_stops_newcomers_and_slows_guessers),
        cmocka_unit_test(a_score_removed_in_the_days_last_tick_is_not_in_its_standings),
        cmocka_unit_test(incidents_tell_a_drain_from_a_loss),
        cmocka_unit_test(a_slow_period_turns_newcomers_away_and_is_one_pair_of_incidents),
        cmocka_unit_test(the_hint_follows_the_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
