/* What players are told of a score that the autopilot helped to make. */
#include "shard/lead/admin_commands.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

enum { TABLES_TICKS = 2 * TICKS_PER_S + TICKS_PER_CENSUS }; /* in which every table is sent again */

static const Hello meg_hello = {.name = "Meg", .identity = {{1}}};

static TestClients *open_valley(Autopilot autopilot) {
    LocalClusterConfig config = test_clients_config("dale", 1, 9);
    config.lead.autopilot = autopilot;
    return test_clients_create(config);
}

static TestClient *join(TestClients *group, Hello hello, uint8_t wants, uint32_t score) {
    TestClient *tab = test_clients_join(group, 0, hello);
    client_look(&tab->client, (View){.wants = wants});
    ledger_add_score(lead_ledger(local_cluster_lead(group->cluster)), tab->client.welcome.seat,
                     score);
    return tab;
}

static void use_autopilot_briefly(TestClients *group, TestClient *tab) {
    tab->input.buttons = BUTTON_AUTOPILOT;
    test_clients_run(group, 4);
    tab->input.buttons = 0;
    test_clients_run(group, TABLES_TICKS);
}

static void an_assisted_score_is_tagged_and_has_a_rank_only_if_the_host_allows(void **state) {
    (void)state;
    for (Autopilot autopilot = 0; autopilot < AUTOPILOT_COUNT; autopilot++) {
        TestClients *group = open_valley(autopilot);
        TestClient *meg = join(group, meg_hello, WANTS_ALL, 9);
        TestClient *old = join(group, (Hello){.name = "Tam"}, WANT_STANDINGS, 2);
        use_autopilot_briefly(group, meg);
        bool ranked = autopilot == AUTOPILOT_ON;
        const RankedTable *table = &meg->tables[PERIOD_TODAY];
        assert_true(table->own_rank == ranked && table->own_score == 9);
        assert_true(table->scorers == 1u + ranked && table->unranked == !ranked);
        assert_int_equal(table->assisted, 1 << OWN_ROW | 1 << !ranked);
        assert_int_equal(table->standings.best[!ranked].who.seat, meg->client.welcome.seat);
        assert_int_equal(meg->received[SERVER_DAY_RULES], 1);

        assert_int_equal(old->client.standings.count, 1 + ranked);
        assert_string_equal(old->client.standings.best[0].who.name, ranked ? "Meg" : "Tam");
        assert_int_equal(old->received[SERVER_DAY_RULES], 0);
        test_clients_destroy(group);
    }
}

static void the_tag_outlasts_leaving_and_a_recovery_but_not_the_day(void **state) {
    (void)state;
    TestClients *group = open_valley(AUTOPILOT_MARKED);
    TestClient *meg = join(group, meg_hello, WANTS_ALL, 9);
    use_autopilot_briefly(group, meg);
    client_leave(&meg->client);
    test_clients_run(group, 2 * TABLES_TICKS);
    local_cluster_kill_shard(group->cluster, 1);
    meg = join(group, meg_hello, WANTS_ALL, 1);
    const RankedTable *today = &meg->tables[PERIOD_TODAY], *last = &meg->tables[PERIOD_LAST_DAY];
    TEST_CLIENTS_UNTIL(group, today->own_score == 10);
    assert_int_equal(today->own_rank, 0);

    assert_null(admin_end(local_cluster_lead(group->cluster), false));
    test_clients_run(group, 2);
    ledger_add_score(lead_ledger(local_cluster_lead(group->cluster)), meg->client.welcome.seat, 1);
    TEST_CLIENTS_UNTIL(group, today->own_score == 1);
    assert_true(today->own_rank == 1 && today->assisted == 0);
    assert_true(last->own_rank == 0 && last->own_score == 10 && last->leaders == 0);
    test_clients_destroy(group);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_assisted_score_is_tagged_and_has_a_rank_only_if_the_host_allows),
        cmocka_unit_test(the_tag_outlasts_leaving_and_a_recovery_but_not_the_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
