/* Those who have no seat: people in line for a full valley, and watchers of a guarded one. */
#include "shard/lead/admin_commands.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

static Hello person(uint8_t number) {
    return (Hello){.identity = {{number}}};
}

static TestClients *open_dale(uint32_t max_players, bool guards_watchers) {
    LocalClusterConfig config = test_clients_config("dale", 20, 5);
    config.gateways = 2;
    config.lead.max_players = max_players;
    config.lead.guards_watchers = guards_watchers;
    return test_clients_create(config);
}

static TestClient *arrive(TestClients *group, unsigned gateway, Hello hello) {
    TestClient *user = test_clients_connect(group, gateway, hello);
    TEST_CLIENTS_UNTIL(group, user->client.seeing || !user->connected);
    return user;
}

static uint32_t place_of(TestClients *group, unsigned gateway, Hello hello) {
    const TestClient *user = arrive(group, gateway, hello);
    assert_false(user->connected);
    assert_int_equal(user->client.farewell.reason, FAREWELL_FULL);
    return user->client.place_in_line;
}

static void leave(TestClients *group, TestClient *user) {
    test_clients_compose(group, CLIENT_GOODBYE);
    test_clients_send(group, user);
    user->mute = true;
    test_clients_run(group, 3);
}

static void a_free_seat_goes_to_the_first_in_line_at_any_gateway(void **state) {
    (void)state;
    TestClients *group = open_dale(1, false);
    TestClient *seated = test_clients_join(group, 0, person(1));
    assert_int_equal(place_of(group, 0, person(2)), 1);
    assert_int_equal(place_of(group, 1, person(3)), 2);
    assert_int_equal(place_of(group, 1, person(2)), 1);

    leave(group, seated);
    assert_int_equal(place_of(group, 0, (Hello){.kind = KIND_BOT, .identity = {{9}}}), 0);
    assert_int_equal(place_of(group, 0, (Hello){0}), 0);
    assert_int_equal(place_of(group, 0, person(4)), 2);
    assert_int_equal(place_of(group, 0, person(3)), 1);
    assert_true(arrive(group, 1, person(2))->connected);
    assert_int_equal(place_of(group, 0, person(3)), 1);
    test_clients_destroy(group);
}

static void a_place_lapses_unless_it_is_asked_for_again(void **state) {
    (void)state;
    TestClients *group = open_dale(1, false);
    TestClient *seated = test_clients_join(group, 0, person(1));
    assert_int_equal(place_of(group, 0, person(2)), 1);
    assert_int_equal(place_of(group, 0, person(3)), 2);
    leave(group, seated);
    unsigned waited_s = 0;
    for (; !arrive(group, 0, person(3))->connected; waited_s += farewell_retry_s(1)) {
        assert_true(waited_s <= 10);
        test_clients_run(group, farewell_retry_s(1) * TICKS_PER_S);
    }
    assert_true(waited_s >= 8);
    test_clients_destroy(group);
}

static void the_line_and_each_address_have_only_so_many_places(void **state) {
    (void)state;
    WaitingLine line = {0};
    JoinRequest request = {.kind = KIND_PLAYER, .address = "192.0.2.1"};
    for (uint32_t number = 1, place; number <= LINE_MAX_PLAYERS + 1; number++) {
        memcpy(request.identity.bytes, &number, sizeof number);
        if (number == 4) {
            assert_false(waiting_line_admits(&line, &request, 0, 3, 0, &place));
            assert_int_equal(place, 0);
        }
        assert_false(waiting_line_admits(&line, &request, 0, 0, 0, &place));
        assert_int_equal(place, number <= LINE_MAX_PLAYERS ? number : 0);
    }
    LIST_FREE(&line);
}

static Hello watcher(uint8_t identity, const char *code) {
    Hello hello = {.kind = KIND_WATCHER, .identity = {{identity}}};
    text_copy(hello.code, sizeof hello.code, code);
    return hello;
}

static void a_guarded_valley_shows_a_watcher_nothing_without_its_code(void **state) {
    (void)state;
    TestClients *group = open_dale(10, true);
    TestClient *early = test_clients_join(group, 0, watcher(0, ""));
    moderation_set_code(test_clients_lead(group)->moderation, "tup42");
    test_clients_expect_farewell(group, early, FAREWELL_CODE_NEEDED);

    const TestClient *stranger = arrive(group, 1, watcher(0, "tup43"));
    test_clients_expect_farewell(group, stranger, FAREWELL_CODE_WRONG);
    assert_int_equal(stranger->received[SERVER_WELCOME] + stranger->received[SERVER_SNAPSHOT], 0);
    const TestClient *projector = arrive(group, 1, watcher(0, "tup42"));
    assert_true(projector->connected);

    moderation_set_code(test_clients_lead(group)->moderation, "ewe17");
    test_clients_expect_farewell(group, projector, FAREWELL_CODE_WRONG);
    test_clients_destroy(group);
}

/* Returns a watcher with the identity of a player who has then been banned. */
static const TestClient *ban_a_watcher(TestClients *group) {
    const TestClient *player = test_clients_join(group, 0, person(7));
    const TestClient *same = test_clients_join(group, 1, watcher(7, ""));
    Lead *lead = test_clients_lead(group);
    Ban ban = {.player = join_player(&lead->ledger.joins.items[player->client.welcome.seat])};
    assert_null(admin_ban(lead, &ban, &(unsigned){0}));
    test_clients_expect_farewell(group, player, FAREWELL_BANNED);
    return same;
}

static void bans_and_the_code_hold_for_watchers_only_if_the_host_says_so(void **state) {
    (void)state;
    TestClients *group = open_dale(10, true);
    test_clients_expect_farewell(group, ban_a_watcher(group), FAREWELL_BANNED);
    test_clients_expect_farewell(group, arrive(group, 0, watcher(7, "")), FAREWELL_BANNED);
    assert_true(arrive(group, 0, watcher(8, ""))->connected);
    test_clients_destroy(group);

    group = open_dale(10, false);
    const TestClient *banned = ban_a_watcher(group);
    moderation_set_code(test_clients_lead(group)->moderation, "tup42");
    test_clients_run(group, 5);
    assert_true(arrive(group, 0, watcher(7, ""))->connected && banned->connected);
    test_clients_destroy(group);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_free_seat_goes_to_the_first_in_line_at_any_gateway),
        cmocka_unit_test(a_place_lapses_unless_it_is_asked_for_again),
        cmocka_unit_test(the_line_and_each_address_have_only_so_many_places),
        cmocka_unit_test(a_guarded_valley_shows_a_watcher_nothing_without_its_code),
        cmocka_unit_test(bans_and_the_code_hold_for_watchers_only_if_the_host_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
