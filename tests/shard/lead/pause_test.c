/* A paused day, as its players see it, in every game. */
#include "common/config/valley_files.h"
#include "shard/lead/admin_commands.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

/* Of the entities, the game's own state in the ledger, the scores and the avatars' places. */
static uint64_t play_hash(TestClients *group, const TestClient *user) {
    const Ledger *ledger = &test_clients_lead(group)->ledger;
    uint64_t hash = hash_span(user->client.latest.bulletin);
    for (unsigned shard = 0; shard < 2; shard++) {
        const Node *node = local_cluster_node(group->cluster, shard);
        const Region *region = node ? shard_region(node->shard) : NULL;
        hash += region ? region->game->hash(region->entities) : 0;
    }
    WorldUpdate update = {0};
    game_leads[ledger->game]->summarize(ledger, &update);
    LIST_EACH (summary, &update.summaries)
        hash += hash_add(summary->owner, (uint64_t)summary->traits[0] << 16 | summary->traits[1]);
    world_update_free(&update);
    LIST_EACH (entry, &ledger->seats)
        hash = hash_add(hash_add(hash, entry->score), (uint64_t)(entry->place.x * 1000));
    return hash_add(hash_add(hash, ledger->home), ledger->spawned);
}

static void pause_and_resume(TestClients *group, TestClient *meg) {
    assert_null(admin_pause(test_clients_lead(group), true));
    TEST_CLIENTS_UNTIL(group, meg->announcement.day_paused);
    Status before = test_clients_status(group);
    test_clients_run(group, 3 * TICKS_PER_CENSUS); /* for a census to take in the last step */
    uint64_t hash = play_hash(group, meg);
    unsigned snapshots = meg->received[SERVER_SNAPSHOT];
    test_clients_run(group, 3 * TICKS_PER_S);
    Status after = test_clients_status(group);
    assert_true(after.day_paused && !after.paused && after.day == before.day);
    assert_true(after.day_remaining_s == before.day_remaining_s && after.home == before.home);
    assert_true(meg->received[SERVER_SNAPSHOT] > snapshots + TICKS_PER_S);
    assert_int_equal(play_hash(group, meg), hash);

    assert_null(admin_pause(test_clients_lead(group), false));
    test_clients_run(group, 2 * TICKS_PER_S);
    assert_false(meg->announcement.day_paused);
    assert_int_not_equal(play_hash(group, meg), hash);
}

static void nothing_moves_or_scores_until_the_day_goes_on(void **state) {
    (void)state;
    static const char *const valleys[] = {"dale", "pasture", "piano"};
    for (size_t i = 0; i < COUNT_OF(valleys); i++) {
        print_message("%s\n", valleys[i]);
        LocalClusterConfig config = test_clients_config("dale", 0, 5);
        assert_true(valley_file_load(valleys[i], &config.lead.game, &(Error){""}));
        config.lead.house_dogs = 12;
        TestClients *group = test_clients_create(config);
        /* House movers would wait for a person to lead. */
        TestClient *meg = test_clients_join(group, 0, (Hello){.kind = KIND_BOT, .name = "Meg"});
        meg->input = (Input){.aim_x = 300};
        test_clients_run(group, 8 * TICKS_PER_S);
        for (int times = 0; times < 4; times++)
            pause_and_resume(group, meg);
        assert_int_equal(meg->client.prediction.corrections, 0);
        assert_true(input_ring_count(&meg->client.prediction.inputs) < INPUT_CREDIT_MAX);
        test_clients_destroy(group);
    }
}

static void a_pause_outlasts_the_days_length_and_a_lost_shard(void **state) {
    (void)state;
    LocalClusterConfig config = test_clients_config("dale", 60, 31);
    config.lead.day_ticks = 2 * TICKS_PER_S;
    TestClients *group = test_clients_create(config);
    test_clients_run(group, TICKS_PER_S);
    assert_null(admin_pause(test_clients_lead(group), true));
    test_clients_run(group, 3 * TICKS_PER_S);
    local_cluster_kill_shard(group->cluster, 1);
    TEST_CLIENTS_UNTIL(group, test_clients_status(group).recoveries == 1);
    TestClient *late =
        test_clients_join(group, local_cluster_add_gateway(group->cluster), (Hello){.name = "Tam"});
    TEST_CLIENTS_UNTIL(group, late->announcement.day_paused);
    const IncidentLog *incidents = &test_clients_lead(group)->stats.incident_log;
    for (uint64_t number = 0; number < incidents->count; number++) {
        assert_int_not_equal(incident_log_at(incidents, number)->kind, INCIDENT_REPLAY_DIFFERED);
        assert_int_equal(incident_log_at(incidents, number)->day, 1);
    }
    const Ledger *ledger = &test_clients_lead(group)->ledger;
    assert_true(ledger->day.number == 1 && ledger->day.ends_at > ledger->tick);
    assert_int_equal(ledger->day.ends_at - ledger->dawn_at, config.lead.day_ticks);

    assert_null(admin_end(test_clients_lead(group), false));
    TEST_CLIENTS_UNTIL(group,
                       late->client.latest.day.number == 2 && !late->announcement.day_paused);
    admin_hold(test_clients_lead(group), false);
    assert_non_null(admin_pause(test_clients_lead(group), true));
    test_clients_destroy(group);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_moves_or_scores_until_the_day_goes_on),
        cmocka_unit_test(a_pause_outlasts_the_days_length_and_a_lost_shard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
