/* Who gives way in a full valley, and one seat for each identity. */
#include "shard/lead/admin_commands.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

enum { IDLE_TICKS = 2 * TICKS_PER_S };

static TestClients *open_dale(uint32_t max_players, uint32_t idle_ticks, bool one_seat) {
    LocalClusterConfig config = test_clients_config("dale", 60, 31);
    config.gateways = 2;
    config.lead.max_players = max_players;
    config.lead.idle_ticks = idle_ticks;
    config.lead.one_seat = one_seat;
    return test_clients_create(config);
}

static Hello hello_of(uint8_t number) {
    return (Hello){.name = "Meg", .identity = {{number}}};
}

static void the_longest_idle_gives_way_and_only_to_a_newcomer(void **state) {
    (void)state;
    TestClients *group = open_dale(4, IDLE_TICKS, false);
    TestClient *playing = test_clients_join(group, 0, hello_of(1)),
               *jittering = test_clients_join(group, 0, hello_of(2)),
               *silent = test_clients_join(group, 1, hello_of(3)),
               *piloted = test_clients_join(group, 1, hello_of(4));
    silent->mute = true;
    for (int tick = 0; tick < 2 * IDLE_TICKS; tick++) {
        playing->input.aim_x = (int16_t)(4 * tick);
        jittering->input.aim_x = (int16_t)(500 + tick % 5);
        piloted->input = (Input){.aim_x = (int16_t)(100 * tick), .buttons = BUTTON_AUTOPILOT};
        test_clients_run(group, 1);
    }
    assert_true(playing->connected && jittering->connected && silent->connected &&
                piloted->connected);

    test_clients_join(group, 0, hello_of(5));
    test_clients_expect_farewell(group, silent, FAREWELL_IDLE);
    assert_true(jittering->connected && piloted->connected);
    TestClient *second = test_clients_connect(group, 0, hello_of(6)),
               *third = test_clients_connect(group, 0, hello_of(7)),
               *fourth = test_clients_connect(group, 0, hello_of(8));
    TEST_CLIENTS_UNTIL(group, second->client.seeing && third->client.seeing);
    test_clients_expect_farewell(group, piloted, FAREWELL_IDLE);
    test_clients_expect_farewell(group, jittering, FAREWELL_IDLE);
    test_clients_expect_farewell(group, fourth, FAREWELL_FULL);
    assert_true(playing->connected);
    assert_int_equal(test_clients_status(group).peak_players, 4);
    test_clients_destroy(group);
}

static void nobody_gives_way_for_a_pause_or_when_it_is_turned_off(void **state) {
    (void)state;
    for (int pauses = 0; pauses < 2; pauses++) {
        TestClients *group = open_dale(1, pauses ? IDLE_TICKS : 0, false);
        TestClient *meg = test_clients_join(group, 0, hello_of(1));
        assert_null(admin_pause(local_cluster_lead(group->cluster), pauses));
        test_clients_run(group, 2 * IDLE_TICKS);
        test_clients_expect_farewell(group, test_clients_connect(group, 0, hello_of(2)),
                                     FAREWELL_FULL);
        assert_true(meg->connected);
        test_clients_destroy(group);
    }
}

static void a_second_tab_gets_the_one_seat_only_when_the_first_has_closed(void **state) {
    (void)state;
    TestClients *group = open_dale(10, 0, true);
    TestClient *first = test_clients_connect(group, 0, hello_of(1)),
               *second = test_clients_connect(group, 0, hello_of(1));
    test_clients_expect_farewell(group, second, FAREWELL_ONE_SEAT);
    test_clients_reconnect(group, second, 1);
    test_clients_expect_farewell(group, second, FAREWELL_ONE_SEAT);
    assert_true(first->client.seeing);
    test_clients_join(group, 0, hello_of(2));
    test_clients_join(group, 0, hello_of(0)); /* who has no identity */
    test_clients_join(group, 0, hello_of(0));

    test_clients_drop(group, first);
    test_clients_run(group, TICKS_PER_CENSUS);
    test_clients_reconnect(group, second, 1);
    TEST_CLIENTS_UNTIL(group, second->client.seeing);
    assert_int_equal(second->client.welcome.seat, first->client.welcome.seat);
    test_clients_destroy(group);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_longest_idle_gives_way_and_only_to_a_newcomer),
        cmocka_unit_test(nobody_gives_way_for_a_pause_or_when_it_is_turned_off),
        cmocka_unit_test(a_second_tab_gets_the_one_seat_only_when_the_first_has_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
