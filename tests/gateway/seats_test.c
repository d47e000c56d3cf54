/* Joining, leaving, resuming and steering, through a Room. */
#include "common/sim/dog.h"
#include "common/sim/vec.h"
#include "tests/support/damage.h"
#include "tests/support/party.h"
#include "tests/support/seeded.h"

static const Hello player = {.name = "Meg", .has_near = true, .near = {300, 400}};
static const Input eastward = {.aim_x = 20 * AIM_UNITS_PER_M};

static RoomConfig quiet_dale(void) {
    return party_config("dale", 60, 11);
}

static void expect_farewell(Party *party, Visitor *visitor, FarewellReason reason,
                            const char *words) {
    PARTY_UNTIL(party, !visitor->connected);
    assert_int_equal(visitor->heard[SERVER_FAREWELL], 1);
    assert_int_equal(visitor->client.farewell.reason, reason);
    if (!strstr(visitor->client.farewell.text, words))
        fail_msg("\"%s\" does not say \"%s\"", visitor->client.farewell.text, words);
}

/* It is back in its seat, and its dog goes on exactly as predicted. */
static void expect_resumed(Party *party, Visitor *visitor, Welcome before) {
    Client *client = &visitor->client;
    PARTY_UNTIL(party, client->seeing);
    assert_true(client->welcome.resumed);
    assert_int_equal(client->welcome.seat, before.seat);
    assert_true(key_equal(client->welcome.token, before.token));
    PARTY_UNTIL(party, client->latest.applied > client->welcome.applied + 20);
    assert_int_equal(client->prediction.corrections, 0);
}

static void a_player_is_seated_and_seen_by_name(void **state) {
    (void)state;
    Party *party = party_create(quiet_dale());
    Visitor *meg = party_join(party, 0, player);
    Visitor *tam = party_join(party, 0, (Hello){.kind = KIND_BOT, .name = "Tam\n"});
    assert_false(meg->client.welcome.resumed || key_is_blank(meg->client.welcome.token));
    assert_false(key_equal(meg->client.welcome.token, tam->client.welcome.token));
    assert_true(vec_distance(meg->client.latest.dog.place, player.near) == 0);
    PARTY_UNTIL(party, meg->client.latest.day.ends_at > 0);
    assert_int_equal(party_status(party).players, 2);

    Seat asked[] = {tam->client.welcome.seat, 999, SEAT_NONE};
    Wire wire = party_compose(party, CLIENT_WHO);
    who_wire(&wire, &(Seats){asked, COUNT_OF(asked), COUNT_OF(asked)});
    party_send(party, meg);
    PARTY_UNTIL(party, meg->names.count > 0);
    assert_int_equal(meg->names.count, 1);
    assert_int_equal(meg->names.items[0].kind, KIND_BOT);
    assert_string_equal(meg->names.items[0].name, "Tam ");
    party_destroy(party);
}

static void a_full_valley_takes_watchers_and_those_who_resume(void **state) {
    (void)state;
    RoomConfig config = quiet_dale();
    config.lead.max_players = 1;
    Party *party = party_create(config);
    Visitor *meg = party_join(party, 0, player);
    expect_farewell(party, party_arrive(party, 0, player), FAREWELL_FULL, "full");
    Visitor *watcher = party_join(party, 0, (Hello){.kind = KIND_WATCHER});
    assert_int_equal(watcher->client.welcome.seat, SEAT_NONE);
    assert_false(watcher->client.latest.has_dog);

    party_drop(party, meg);
    expect_farewell(party, party_arrive(party, 0, player), FAREWELL_FULL, "full");
    party_reconnect(party, meg, 0);
    expect_resumed(party, meg, meg->client.welcome);

    client_leave(&meg->client);
    meg->unread.count = 0;
    party_compose(party, CLIENT_GOODBYE);
    party_send(party, meg);
    party_join(party, 0, player);
    party_destroy(party);
}

static void watchers_are_limited_and_their_places_come_free(void **state) {
    (void)state;
    Party *party = party_create(quiet_dale());
    Hello hello = {.kind = KIND_WATCHER};
    for (int i = 1; i < WATCHERS_USUAL; i++)
        party_arrive(party, 0, hello);
    Visitor *last = party_join(party, 0, hello);
    expect_farewell(party, party_arrive(party, 0, hello), FAREWELL_WATCHERS, "--max-watchers");
    GatewayCounts counts = gateway_counts(room_gateway(party->room, 0));
    assert_int_equal(counts.watchers, WATCHERS_USUAL);
    assert_int_equal(counts.farewells[FAREWELL_WATCHERS], 1);
    party_drop(party, last);
    party_join(party, 0, hello);
    assert_int_equal(party_status(party).players, 0);
    party_destroy(party);
}

static void one_who_leaves_before_its_welcome_keeps_no_seat(void **state) {
    (void)state;
    RoomConfig config = quiet_dale();
    config.lead.max_players = 1;
    Party *party = party_create(config);
    Visitor *hasty = party_arrive(party, 0, player);
    party_run(party, 1);
    party_drop(party, hasty);
    Visitor *next = party_arrive(party, 0, player);
    assert_int_equal(next->id, hasty->id);
    next->mute = true;
    party_run(party, 3);
    assert_int_equal(next->heard[SERVER_WELCOME], 0);
    next->mute = false;
    PARTY_UNTIL(party, next->client.seeing);
    party_destroy(party);
}

static void resuming_fences_off_the_old_connection_on_any_gateway(void **state) {
    (void)state;
    RoomConfig config = quiet_dale();
    config.gateways = 2;
    Party *party = party_create(config);
    for (unsigned trial = 0; trial < 4; trial++) {
        Visitor *old = party_join(party, 0, player);
        old->input = eastward;
        party_run(party, 10 + trial / 2);
        Visitor *usurper = party_arrive(party, trial % 2, old->client.hello);
        usurper->input = (Input){.aim_y = 900};
        expect_farewell(party, old, FAREWELL_REPLACED, "resumed");
        expect_resumed(party, usurper, old->client.welcome);
        assert_true(usurper->client.welcome.applied > 0);
        assert_int_equal(party_status(party).players, trial + 1);
    }
    party_destroy(party);
}

static void a_token_is_no_good_after_the_grace_period(void **state) {
    (void)state;
    RoomConfig config = quiet_dale();
    config.lead.grace_ticks = 10;
    Party *party = party_create(config);
    Visitor *meg = party_join(party, 0, player);
    Key token = meg->client.welcome.token;
    party_drop(party, meg);
    party_run(party, 15);
    party_reconnect(party, meg, 0);
    PARTY_UNTIL(party, meg->client.seeing);
    assert_false(meg->client.welcome.resumed || key_equal(meg->client.welcome.token, token));
    party_destroy(party);
}

static void players_go_on_elsewhere_when_a_gateway_drains_or_dies(void **state) {
    (void)state;
    RoomConfig config = quiet_dale();
    config.gateways = 3;
    config.lead.house_dogs = 7;
    Party *party = party_create(config);
    Visitor *meg = party_join(party, 0, player);
    meg->input = eastward;
    party_run(party, 20);
    Welcome welcome = meg->client.welcome;

    Gateway *gateway = room_gateway(party->room, 0);
    assert_true(gateway_ready(gateway));
    gateway_drain(gateway);
    assert_false(gateway_ready(gateway));
    expect_farewell(party, meg, FAREWELL_RESTARTING, "resume");
    assert_null(room_gateway(party->room, 0));
    party_reconnect(party, meg, 1);
    expect_resumed(party, meg, welcome);

    room_kill_gateway(party->room, 1);
    party_drop(party, meg);
    party_reconnect(party, meg, 2);
    expect_resumed(party, meg, welcome);
    assert_int_equal(party_status(party).house_dogs, 6);
    party_destroy(party);
}

static void send_inputs(Party *party, const Visitor *visitor, uint32_t first, uint8_t count) {
    Inputs inputs = {visitor->client.snapshots_seen, {.first = first, .count = count}};
    for (unsigned i = 0; i < count; i++)
        inputs.run.inputs[i] = eastward;
    Wire wire = party_compose(party, CLIENT_INPUTS);
    inputs_wire(&wire, &inputs);
    party_send(party, visitor);
}

static void repeated_inputs_count_once_and_haste_gains_no_speed(void **state) {
    (void)state;
    enum { TICKS = 200, SAVED_STEPS = 8 };
    Party *party = party_create(quiet_dale());
    Visitor *cheat = party_join(party, 0, player);
    cheat->mute = true;
    const Snapshot *latest = &cheat->client.latest;
    for (int tick = 0; tick < TICKS; tick++) {
        send_inputs(party, cheat, latest->applied + 1, INPUTS_UNACKED_MAX);
        party_run(party, 1);
    }
    assert_true(cheat->connected);
    assert_in_range(latest->applied, TICKS - 2, TICKS + SAVED_STEPS);

    Motion expected = {.place = player.near};
    for (uint32_t number = 1; number <= latest->applied; number++)
        dog_move(&expected, &cheat->client.layout, number <= 2 ? (Input){0} : eastward);
    assert_true(vec_distance(expected.place, latest->dog.place) == 0);
    party_destroy(party);
}

static void each_bad_message_gets_a_farewell_that_names_it(void **state) {
    (void)state;
    enum { BEFORE_HELLO, BEFORE_WELCOME, PLAYING, WATCHING };
    static const struct {
        int when;
        uint8_t size, bytes[40];
        const char *words;
    } cases[] = {
        {BEFORE_HELLO, 0, {0}, "first message"},
        {BEFORE_HELLO, 4, {CLIENT_INPUTS}, "first message"},
        {BEFORE_HELLO, 35, {CLIENT_HELLO}, "hello is malformed"},
        {BEFORE_HELLO, 37, {CLIENT_HELLO}, "hello is malformed"},
        {BEFORE_HELLO, 36, {CLIENT_HELLO, KIND_HOUSE}, "hello is malformed"},
        {BEFORE_WELCOME, 4, {CLIENT_INPUTS}, "before the welcome"},
        {BEFORE_WELCOME, 2, {CLIENT_WHO}, "before the welcome"},
        {PLAYING, 36, {CLIENT_HELLO}, "only once"},
        {PLAYING, 1, {99}, "unknown"},
        {PLAYING, 2, {CLIENT_GOODBYE}, "no fields"},
        {PLAYING, 7, {CLIENT_VIEW, 65, 1}, "too large"},
        {PLAYING, 3, {CLIENT_WHO, 1}, "seats"},
        {PLAYING, 4, {CLIENT_INPUTS, 2}, "snapshots"},
        {PLAYING, 4, {CLIENT_INPUTS, 0}, "snapshots"},
        {PLAYING, 9, {CLIENT_INPUTS, 1, 3, 1, [8] = 0x80}, "inputs are malformed"},
        {PLAYING, 9, {CLIENT_INPUTS, 1, 4, 1}, "skip a number"},
        {PLAYING, 9, {CLIENT_INPUTS, 1, 0, 1}, "skip a number"},
        {WATCHING, 9, {CLIENT_INPUTS, 1, 1, 1}, "no dog"},
    };
    Party *party = party_create(quiet_dale());
    Visitor *bystander = party_join(party, 0, player);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Kind kind = cases[i].when == WATCHING ? KIND_WATCHER : KIND_PLAYER;
        Visitor *visitor = party_arrive(party, 0, (Hello){.kind = kind});
        party_run(party, cases[i].when == BEFORE_HELLO ? 0 : 1);
        PARTY_UNTIL(party, cases[i].when < PLAYING || visitor->client.seeing);
        room_send(party->room, 0, visitor->id, (Span){cases[i].bytes, cases[i].size});
        expect_farewell(party, visitor, FAREWELL_BAD_MESSAGE, cases[i].words);
    }

    Visitor *greedy = party_join(party, 0, player);
    send_inputs(party, greedy, 2, INPUTS_UNACKED_MAX);
    expect_farewell(party, greedy, FAREWELL_BAD_MESSAGE, "too many");
    assert_int_equal(gateway_counts(room_gateway(party->room, 0)).bad_messages,
                     COUNT_OF(cases) + 1);
    assert_true(bystander->connected);
    party_destroy(party);
}

static void chatter(Party *party, const Visitor *visitor, unsigned messages) {
    for (; messages > 0; messages--) {
        Wire wire = party_compose(party, CLIENT_VIEW);
        view_wire(&wire, &(View){0});
        party_send(party, visitor);
    }
}

static void a_busy_client_stays_and_a_flood_is_sent_away(void **state) {
    (void)state;
    Party *party = party_create(quiet_dale());
    Visitor *visitor = party_join(party, 0, player);
    for (unsigned tick = 0; tick < 30 * TICKS_PER_S; tick++) {
        chatter(party, visitor, 2);
        party_run(party, 1);
    }
    assert_true(visitor->connected);
    chatter(party, visitor, CLIENT_BURST_MAX + 1);
    expect_farewell(party, visitor, FAREWELL_TOO_FAST, "too fast");
    party_destroy(party);
}

static void spoilt_messages_harm_nobody_else(void **state) {
    (void)state;
    Party *party = party_create(quiet_dale());
    Dice dice = dice_announced(12);
    Visitor *bystander = party_join(party, 0, player);
    bystander->input = eastward;
    Visitor *vandal = party_arrive(party, 0, player);
    vandal->mute = true;
    Bytes spoilt = {0};
    for (int tick = 0; tick < 600; tick++) {
        if (!vandal->connected)
            party_reconnect(party, vandal, 0);
        client_look(&vandal->client, (View){64, 64, WANTS_ALL, true, {500, 500}});
        Span message;
        while (client_next_message(&vandal->client, &message))
            room_send(party->room, 0, vandal->id,
                      dice_below(&dice, 4) ? message : damage_mutate(&spoilt, message, &dice));
        party_run(party, 1);
    }
    assert_true(vandal->heard[SERVER_FAREWELL] > 10 && vandal->heard[SERVER_SNAPSHOT] > 10);
    assert_true(bystander->connected && bystander->client.latest.applied > 590);
    assert_int_equal(bystander->client.prediction.corrections, 0);
    LIST_FREE(&spoilt);
    party_destroy(party);
}

static void a_connection_with_no_hello_is_sent_away(void **state) {
    (void)state;
    Party *party = party_create(quiet_dale());
    Visitor *silent = party_arrive(party, 0, player);
    silent->mute = true;
    party_run(party, HELLO_WAIT_S * TICKS_PER_S - 1);
    assert_true(silent->connected);
    party_run(party, 6);
    assert_false(silent->connected);
    expect_farewell(party, silent, FAREWELL_NO_HELLO, "hello");
    party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_is_seated_and_seen_by_name),
        cmocka_unit_test(a_full_valley_takes_watchers_and_those_who_resume),
        cmocka_unit_test(watchers_are_limited_and_their_places_come_free),
        cmocka_unit_test(one_who_leaves_before_its_welcome_keeps_no_seat),
        cmocka_unit_test(resuming_fences_off_the_old_connection_on_any_gateway),
        cmocka_unit_test(a_token_is_no_good_after_the_grace_period),
        cmocka_unit_test(players_go_on_elsewhere_when_a_gateway_drains_or_dies),
        cmocka_unit_test(repeated_inputs_count_once_and_haste_gains_no_speed),
        cmocka_unit_test(a_busy_client_stays_and_a_flood_is_sent_away),
        cmocka_unit_test(each_bad_message_gets_a_farewell_that_names_it),
        cmocka_unit_test(spoilt_messages_harm_nobody_else),
        cmocka_unit_test(a_connection_with_no_hello_is_sent_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
