/* What one client can gain, or cost the others, by being extreme within the protocol. */
#include "common/games/sheep/spawn/arrival.h"
#include "common/games/sheep/world/dog.h"
#include "common/math/vec.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

static void a_hidden_tab_keeps_its_seat_for_as_long_as_it_is_connected(void **state) {
    (void)state;
    LocalClusterConfig config = test_clients_config("dale", 10, 41);
    config.lead.grace_ticks = 1;
    TestClients *group = test_clients_create(config);
    TestClient *tab = test_clients_join(group, 0, (Hello){0});
    tab->stalled = true;
    test_clients_run(group, 2 * SKIPPED_MAX_S * TICKS_PER_S);
    assert_true(tab->connected && tab->received[SERVER_SNAPSHOT] <= SNAPSHOTS_UNACKED_MAX + 1);
    tab->stalled = false;
    TEST_CLIENTS_UNTIL(group, tab->client.latest.applied > 60);
    assert_int_equal(tab->received[SERVER_WELCOME], 1);
    test_clients_destroy(group);
}

static void asking_for_names_is_rationed(void **state) {
    (void)state;
    TestClients *group = test_clients_create(test_clients_config("dale", 10, 42));
    TestClient *asker = test_clients_join(group, 0, (Hello){0});
    Seat asked[WHO_MAX] = {0};
    for (unsigned tick = 0; tick < 10 * TICKS_PER_S; tick++, test_clients_run(group, 1)) {
        Wire wire = test_clients_compose(group, CLIENT_WHO);
        who_wire(&wire, &(Seats){asked, WHO_MAX, WHO_MAX});
        test_clients_send(group, asker);
    }
    assert_true(asker->connected);
    assert_in_range(asker->received[SERVER_NAMES] * WHO_MAX, 10 * 500, 10 * 500 + 2500);
    test_clients_destroy(group);
}

static void a_leaping_view_is_slowed_and_still_arrives(void **state) {
    (void)state;
    TestClients *group = test_clients_create(test_clients_config("arena", 100, 43));
    TestClient *leaper = test_clients_join(group, 0, (Hello){.kind = KIND_WATCHER});
    int side = layout_of(&leaper->client.world)->side;
    const Vec ends[] = {{200, 200}, {700, 700}};
    unsigned leaps = 0, at = 0;
    for (unsigned tick = 0; tick < 10 * TICKS_PER_S; tick++, test_clients_run(group, 1)) {
        if (test_client_chunk(leaper, chunk_at(side, ends[at]))) {
            at = !at;
            leaps++;
        }
        client_look(&leaper->client, (View){VIEW_MAX_M, VIEW_MAX_M, 0, true, ends[at]});
        if (tick % 2)
            client_look(&leaper->client,
                        (View){VIEW_MAX_M, VIEW_MAX_M, WANT_OVERVIEW, true, ends[at]});
    }
    assert_in_range(leaps, 10, 25); /* each drops 121 chunks */
    assert_true(leaper->received[SERVER_OVERVIEW] <= 11);
    test_clients_destroy(group);
}

static int16_t extreme_aim(Rng *rng) {
    static const int16_t edges[] = {INT16_MIN, INT16_MAX, 0, 1, -1};
    uint32_t pick = rng_below(rng, COUNT_OF(edges) + 1);
    if (pick < COUNT_OF(edges))
        return edges[pick];
    return (int16_t)rng_next(rng);
}

static void no_input_or_place_moves_a_dog_faster(void **state) {
    (void)state;
    static const Vec starts[] = {{WIRE_FLOAT_MAX, -WIRE_FLOAT_MAX}, {0, 0}, {1e-42f, 1e-42f}};
    Rng rng = rng_announced(44);
    TestClients *group = test_clients_create(test_clients_config("dale", 100, 44));
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        TestClient *cheat =
            test_clients_join(group, 0, (Hello){.has_near = true, .near = starts[i]});
        const Client *client = &cheat->client;
        cheat->mute = true;
        Snapshot first = client->latest, last = first;
        for (unsigned tick = 0; tick < 300; tick++, last = client->latest) {
            Inputs inputs = {client->snapshots_seen,
                             {.first = last.applied + 1, .count = INPUTS_UNACKED_MAX}};
            Input input = {.aim_x = extreme_aim(&rng),
                           .buttons = BUTTON_ACTION | BUTTON_HOLD | BUTTON_GRAB};
            input.aim_y = extreme_aim(&rng);
            for (unsigned n = 0; n < INPUTS_UNACKED_MAX; n++)
                inputs.run.inputs[n] = input;
            Wire wire = test_clients_compose(group, CLIENT_INPUTS);
            inputs_wire(&wire, &inputs);
            test_clients_send(group, cheat);
            test_clients_run(group, 1);

            float stride_m = layout_of(&client->world)->dog.top_speed * TICK_S * 1.01f;
            assert_true(vec_distance(client->latest.avatar.place, last.avatar.place) <=
                        stride_m * (float)(client->latest.applied - last.applied));
        }
        assert_true(cheat->connected);
        assert_in_range(last.applied - first.applied, 280,
                        last.tick - first.tick + INPUT_CREDIT_MAX);
    }
    test_clients_destroy(group);
}

static void a_dog_starts_by_a_friend_but_not_beside_a_flock_that_is_owned(void **state) {
    (void)state;
    TestClients *group = test_clients_create(test_clients_config("arena", 10, 45));
    const Layout *layout = layout_of(lead_world(local_cluster_lead(group->cluster)));
    Rng rng = rng_announced(45);
    Arrivals arrivals = {0};
    for (Tick tick = 1; tick <= 200; tick++) {
        Flock flock = {.centre = rng_place(&rng, layout_centre(layout), 280),
                       .radius_m = 6,
                       .owner = tick % 2};
        Ledger ledger = {.tick = tick * TICKS_PER_CENSUS};
        *flocks_of(&ledger) = (Flocks){.all = {&flock, 1, 1}};
        Vec asked = rng_place(&rng, flock.centre, 15);
        Vec place = arrival_place(&arrivals, layout, &ledger, asked);
        assert_true(vec_distance(place, asked) <= (flock.owner ? ARRIVAL_SHIFT_M + 0.1f : 0));
        assert_true(!flock.owner || vec_distance(place, flock.centre) >= ARRIVAL_CLEARANCE_M);
    }
    arrivals_free(&arrivals);
    test_clients_destroy(group);
}

static void friends_who_share_a_link_start_side_by_side(void **state) {
    (void)state;
    TestClients *group = test_clients_create(test_clients_config("arena", 10, 46));
    const Layout *layout = layout_of(lead_world(local_cluster_lead(group->cluster)));
    Vec middle = vec_add(layout_centre(layout), (Vec){60, 0});
    Vec links[] = {middle, dog_confine(layout, (Vec){VALLEY_MAX_M, middle.y})};
    for (size_t link = 0; link < COUNT_OF(links); link++) {
        Vec places[4];
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            TestClient *session =
                test_clients_join(group, 0, (Hello){.has_near = true, .near = links[link]});
            places[i] = session->client.latest.avatar.place;
            assert_true(vec_distance(places[i], links[link]) < (i == 0 ? 0.1f : 6.1f));
            for (size_t earlier = 0; earlier < i; earlier++)
                assert_true(vec_distance(places[i], places[earlier]) >= ARRIVAL_APART_M);
        }
    }
    test_clients_destroy(group);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hidden_tab_keeps_its_seat_for_as_long_as_it_is_connected),
        cmocka_unit_test(asking_for_names_is_rationed),
        cmocka_unit_test(a_leaping_view_is_slowed_and_still_arrives),
        cmocka_unit_test(no_input_or_place_moves_a_dog_faster),
        cmocka_unit_test(a_dog_starts_by_a_friend_but_not_beside_a_flock_that_is_owned),
        cmocka_unit_test(friends_who_share_a_link_start_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
