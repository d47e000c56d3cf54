/* One result on every surface: what players and watchers are sent, with ranks or without, and what
 * the host reads from the lead and from the score store. */
#include "shard/admin/views.h"
#include "shard/lead/admin_commands.h"
#include "shard/lead/lead_state.h"
#include "shard/lead/seats/admission.h"
#include "shard/storage/scores/export.h"
#include "shard/storage/scores/score_store.h"
#include "tests/support/seeded.h"
#include "tests/support/test_clients.h"

#include <stdio.h>

enum {
    PEOPLE = 24,
    GRACE_TICKS = 5 * TICKS_PER_S,
    TABLES_TICKS = 2 * TICKS_PER_S + TICKS_PER_CENSUS, /* in which every table is sent again */
};

/* What the test itself knows of a player. */
typedef struct {
    char name[NAME_CAPACITY];
    uint32_t scores[PERIOD_COUNT];
    Key digest;
    TestClient *tabs[2]; /* each is null while it is closed */
} Person;

typedef struct {
    TestClients *group;
    sqlite3 *store;
    Rng rng;
    Person people[PEOPLE];
    TestClient *watcher;
    uint32_t last_day;
} Evening;

static TestClients *open_valley(uint32_t seed) {
    LocalClusterConfig config = test_clients_config("dale", 1, seed);
    config.shards = 1;
    config.gateways = 2;
    config.lead.grace_ticks = GRACE_TICKS;
    return test_clients_create(config);
}

static Ledger *ledger_of(TestClients *group) {
    return lead_ledger(local_cluster_lead(group->cluster));
}

static TestClient *open_tab(TestClients *group, unsigned gateway, Hello hello, uint8_t wants) {
    TestClient *tab = test_clients_join(group, gateway, hello);
    client_look(&tab->client, (View){.wants = wants & ~WANT_OVERVIEW});
    return tab;
}

static void close_tab(TestClients *group, TestClient *tab) {
    test_clients_drop(group, tab);
    test_clients_run(group, 2);
}

static void bring_home(TestClients *group, const TestClient *tab, unsigned sheep) {
    while (sheep-- > 0)
        ledger_add_score(ledger_of(group), tab->client.welcome.seat, 1);
}

/* ---- A returning player */

static const Hello meg = {.name = "Meg", .identity = {{1}}};

static void a_reopened_tab_gets_its_seat_back_and_wins_with_the_whole_score(void **state) {
    (void)state;
    TestClients *group = open_valley(1);
    TestClient *first = open_tab(group, 0, meg, WANTS_ALL);
    TestClient *rival = open_tab(group, 0, (Hello){.name = "Ann", .identity = {{2}}}, WANTS_ALL);
    bring_home(group, first, 17);
    bring_home(group, rival, 32);
    close_tab(group, first);

    TestClient *second = open_tab(group, 1, (Hello){.name = "Megan", .identity = {{1}}}, WANTS_ALL);
    assert_true(second->client.welcome.resumed);
    assert_int_equal(second->client.welcome.seat, first->client.welcome.seat);
    assert_string_equal(second->client.welcome.name, "Megan");
    bring_home(group, second, 23);
    TEST_CLIENTS_UNTIL(group, second->client.latest.score == 40);
    assert_null(admin_end(test_clients_lead(group), true));
    TEST_CLIENTS_UNTIL(group, rival->tables[PERIOD_LAST_DAY].own_rank == 2);
    const RankedTable *table = &second->tables[PERIOD_LAST_DAY];
    assert_true(table->own_rank == 1 && table->own_score == 40 && table->scorers == 2);
    test_clients_destroy(group);
}

static void the_token_of_a_reopened_tab_resumes_a_seat_that_still_seems_held(void **state) {
    (void)state;
    TestClients *group = open_valley(2);
    close_tab(group, open_tab(group, 0, meg, 0));
    TestClient *second = open_tab(group, 0, meg, 0);
    TestClient *third = open_tab(group, 1, second->client.hello, 0);
    assert_true(third->client.welcome.resumed);
    assert_int_equal(third->client.welcome.seat, second->client.welcome.seat);
    TEST_CLIENTS_UNTIL(group, second->client.farewell.reason == FAREWELL_REPLACED);
    test_clients_destroy(group);
}

static void a_tab_whose_token_the_lead_forgot_gets_its_own_seat_and_not_another_tabs(void **state) {
    (void)state;
    for (size_t own = 0; own < 2; own++) {
        TestClients *group = open_valley(2);
        TestClient *tabs[] = {open_tab(group, 0, meg, 0), open_tab(group, 0, meg, 0)};
        Seat seat = tabs[own]->client.welcome.seat;
        SeatTable *table = &test_clients_lead(group)->seat_table;
        NodeId gateway = seat_state(table, seat)->gateway;
        close_tab(group, tabs[0]);
        close_tab(group, tabs[1]);
        JoinRequest again = {.ticket = 77,
                             .as_of = UINT32_MAX,
                             .resume = {{9}},
                             .identity = ledger_of(group)->joins.items[seat].identity,
                             .seat = seat};
        admission_queue(table, gateway, &again);
        TEST_CLIENTS_UNTIL(group, table->joins.count == 0);
        assert_true(key_equal(seat_state(table, seat)->token, again.resume));
        test_clients_destroy(group);
    }
}

static void nobody_else_gets_a_waiting_seat_and_an_open_tab_keeps_its_own(void **state) {
    (void)state;
    TestClients *group = open_valley(3);
    close_tab(group, open_tab(group, 0, (Hello){0}, 0));
    close_tab(group, open_tab(group, 0, meg, 0));
    Hello others[] = {{0}, {.name = "Meg", .identity = {{2}}}, {KIND_BOT, .identity = {{1}}}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(open_tab(group, 0, others[i], 0)->client.welcome.resumed);
    TestClient *back = open_tab(group, 0, (Hello){.identity = {{1}}}, 0);
    assert_true(back->client.welcome.resumed);
    assert_string_equal(back->client.welcome.name, "Meg");
    assert_false(open_tab(group, 0, meg, 0)->client.welcome.resumed);
    assert_true(back->connected);
    test_clients_destroy(group);
}

static void whoever_takes_the_winners_seat_is_never_shown_as_the_winner(void **state) {
    (void)state;
    TestClients *group = open_valley(4);
    TestClient *winner = open_tab(group, 0, meg, WANTS_ALL);
    Seat seat = winner->client.welcome.seat;
    bring_home(group, winner, 5);
    TEST_CLIENTS_UNTIL(group, winner->tables[PERIOD_TODAY].own_rank == 1);
    client_leave(&winner->client);
    TEST_CLIENTS_UNTIL(group, !ledger_seat(ledger_of(group), seat));

    TestClient *next = open_tab(group, 0, (Hello){0}, WANTS_ALL);
    const RankedTable *table = &next->tables[PERIOD_TODAY];
    TEST_CLIENTS_UNTIL(group, table->standings.count == 1);
    assert_int_equal(next->client.welcome.seat, seat);
    assert_true(table->own_rank == 0 && table->standings.best[0].who.seat == SEAT_NONE);
    test_clients_destroy(group);
}

/* ---- What every surface should say */

static uint32_t rank_of(const Evening *evening, const Person *person, Period period) {
    uint32_t rank = 1;
    for (const Person *other = evening->people; other < evening->people + PEOPLE; other++)
        rank += other->scores[period] > person->scores[period];
    return person->scores[period] ? rank : 0;
}

static uint32_t count_ranked(const Evening *evening, Period period, uint32_t lowest_rank) {
    uint32_t count = 0;
    for (const Person *person = evening->people; person < evening->people + PEOPLE; person++)
        count += person->scores[period] && rank_of(evening, person, period) <= lowest_rank;
    return count;
}

/* Names here are all different. */
static const Person *person_in_row(const Evening *evening, Period period, size_t row) {
    for (const Person *person = evening->people; person < evening->people + PEOPLE; person++) {
        size_t above = 0;
        for (const Person *other = evening->people; other < evening->people + PEOPLE; other++)
            above += other->scores[period] == person->scores[period]
                         ? strcmp(other->name, person->name) < 0
                         : other->scores[period] > person->scores[period];
        if (above == row)
            return person;
    }
    require_failed("every row has its person", __FILE__, __LINE__);
}

static void expect_listed(const Evening *evening, Period period, const json_t *rows) {
    assert_int_equal(json_array_size(rows), count_ranked(evening, period, PEOPLE));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const Person *person = person_in_row(evening, period, i);
        assert_string_equal(json_string_value(json_object_get(row, "name")), person->name);
        assert_int_equal(json_integer_value(json_object_get(row, "score")), person->scores[period]);
        assert_int_equal(json_integer_value(json_object_get(row, "rank")),
                         rank_of(evening, person, period));
    }
}

/* The reader is null for a watcher. */
static void expect_standings(const Evening *evening, Period period, const Standings *standings,
                             const Person *reader, Seat seat) {
    assert_int_equal(standings->count, MIN(count_ranked(evening, period, PEOPLE), STANDINGS_MAX));
    for (size_t i = 0; i < standings->count; i++) {
        const Standing *row = &standings->best[i];
        const Person *person = person_in_row(evening, period, i);
        assert_string_equal(row->who.name, person->name);
        assert_int_equal(row->score, person->scores[period]);
        if (reader)
            assert_int_equal(row->who.seat == seat, person == reader && period != PERIOD_ALL_TIME);
    }
}

static void expect_shown(const Evening *evening, const TestClient *tab, const Person *reader) {
    Seat seat = tab->client.welcome.seat;
    if (!(tab->client.view.wants & WANT_RANKS)) {
        const Standings *latest = &tab->client.standings;
        assert_int_equal(tab->received[SERVER_RANKED_TABLE], 0);
        expect_standings(evening, latest->final ? PERIOD_LAST_DAY : PERIOD_TODAY, latest, reader,
                         seat);
        return;
    }
    assert_int_equal(tab->tables[PERIOD_LAST_DAY].standings.day, evening->last_day);
    for (Period period = 0; period < PERIOD_COUNT; period++) {
        const RankedTable *table = &tab->tables[period];
        expect_standings(evening, period, &table->standings, reader, seat);
        for (size_t i = 0; i < table->standings.count; i++)
            assert_int_equal(table->ranks[i],
                             rank_of(evening, person_in_row(evening, period, i), period));
        if (period == PERIOD_ALL_TIME)
            continue;
        assert_int_equal(table->scorers, count_ranked(evening, period, PEOPLE));
        assert_int_equal(table->leaders, count_ranked(evening, period, 1));
        assert_int_equal(table->own_rank, reader ? rank_of(evening, reader, period) : 0);
        assert_int_equal(table->own_score, reader ? reader->scores[period] : 0);
    }
}

static const json_t *latest_day(const json_t *report) {
    return json_object_get(json_array_get(json_object_get(report, "days"), 0), "standings");
}

static void expect_agreement(const Evening *evening) {
    test_clients_run(evening->group, TABLES_TICKS);
    expect_shown(evening, evening->watcher, NULL);
    for (const Person *person = evening->people; person < evening->people + PEOPLE; person++) {
        for (size_t i = 0; i < COUNT_OF(person->tabs); i++) {
            if (person->tabs[i])
                expect_shown(evening, person->tabs[i], person);
        }
    }
    SeatsCopy copy = {0};
    seats_copy_take(&copy, local_cluster_lead(evening->group->cluster));
    json_t *today = view_standings(&copy);
    seats_copy_free(&copy);
    json_t *report = score_store_json(evening->store, 1, &(Error){""});
    json_t *export = export_json(evening->store, (DayFilter){.latest = 1}, &(Error){""});
    expect_listed(evening, PERIOD_TODAY, json_object_get(today, "standings"));
    expect_listed(evening, PERIOD_LAST_DAY, latest_day(report));
    expect_listed(evening, PERIOD_LAST_DAY, latest_day(export));
    expect_listed(evening, PERIOD_ALL_TIME, json_object_get(report, "all_time"));
    json_decref(today);
    json_decref(report);
    json_decref(export);
}

/* ---- What happens in an evening. A LocalCluster has no disk, so the test does the I/O worker's
 * work.
 */

static void show_stored_results(Evening *evening) {
    Results results = {0};
    assert_true(score_store_results(evening->store, &results, &(Error){""}));
    lead_show_results(local_cluster_lead(evening->group->cluster), &results);
    results_free(&results);
}

/* Every fourth person never types a name, and a tab in three is of a client that knows no ranks. */
static TestClient *arrive(Evening *evening, Person *person) {
    size_t index = (size_t)(person - evening->people);
    Hello hello = {.identity = {{1, (uint8_t)index}}};
    if (index % 4 != 0)
        (void)snprintf(hello.name, sizeof hello.name, "player %zu", index * 7 % PEOPLE);
    uint8_t wants = rng_below(&evening->rng, 3) ? WANTS_ALL : WANT_STANDINGS;
    TestClient *tab = open_tab(evening->group, rng_below(&evening->rng, 2), hello, wants);
    const Welcome *welcome = &tab->client.welcome;
    person->digest = join_player(&ledger_of(evening->group)->joins.items[welcome->seat]);
    if (!person->name[0])
        text_copy(person->name, sizeof person->name, welcome->name);
    assert_string_not_equal(welcome->name, "");
    assert_string_equal(welcome->name, person->name);
    return tab;
}

static void rename_person(Evening *evening, Person *person) {
    (void)snprintf(person->name, sizeof person->name, "named %u", rng_next(&evening->rng));
    assert_null(admin_rename(test_clients_lead(evening->group), person->digest, person->name));
    assert_true(score_store_rename(evening->store, person->digest, person->name, &(Error){""}));
    show_stored_results(evening);
}

static void strike(Evening *evening, Person *person, Period period) {
    bool found = false;
    if (period == PERIOD_TODAY) {
        found = admin_strike_score(test_clients_lead(evening->group), person->digest);
    } else {
        assert_true(score_store_strike(evening->store, evening->last_day, person->digest, &found,
                                       &(Error){""}));
        person->scores[PERIOD_ALL_TIME] -= person->scores[period];
        show_stored_results(evening);
    }
    assert_int_equal(found, person->scores[period] > 0);
    person->scores[period] = 0;
}

static void act(Evening *evening) {
    TestClients *group = evening->group;
    Person *person = &evening->people[rng_below(&evening->rng, PEOPLE)];
    TestClient **tab = &person->tabs[rng_below(&evening->rng, 4) == 0];
    uint32_t roll = rng_below(&evening->rng, 20);
    if (!*tab) {
        *tab = arrive(evening, person);
    } else if (roll < 12) {
        unsigned sheep = 1 + rng_below(&evening->rng, 2);
        bring_home(group, *tab, sheep);
        person->scores[PERIOD_TODAY] += sheep;
    } else if (roll < 15) {
        close_tab(group, *tab);
        *tab = NULL;
    } else if (roll < 17) {
        client_leave(&(*tab)->client);
        TEST_CLIENTS_UNTIL(group, !(*tab)->connected);
        *tab = NULL;
    } else if (roll < 18) {
        rename_person(evening, person);
    } else {
        strike(evening, person, roll == 18 ? PERIOD_TODAY : PERIOD_LAST_DAY);
    }
    test_clients_run(group, 2);
}

static void end_day(Evening *evening) {
    Lead *lead = test_clients_lead(evening->group);
    DayScores day = {.day = lead_ledger(lead)->day.number};
    ledger_scores(lead_ledger(lead), &day.scores);
    assert_null(admin_end(lead, true));
    evening->last_day = day.day;
    for (Person *person = evening->people; person < evening->people + PEOPLE; person++) {
        person->scores[PERIOD_ALL_TIME] += person->scores[PERIOD_TODAY];
        person->scores[PERIOD_LAST_DAY] = person->scores[PERIOD_TODAY];
        person->scores[PERIOD_TODAY] = 0;
    }

    /* Until the disk has the day, what it holds is older than what the players have been sent. */
    test_clients_run(evening->group, 1);
    show_stored_results(evening);
    test_clients_run(evening->group, TICKS_PER_CENSUS);
    const Standings *final = &evening->watcher->tables[PERIOD_LAST_DAY].standings;
    expect_standings(evening, PERIOD_LAST_DAY, final, NULL, SEAT_NONE);
    assert_true(score_store_put(evening->store, &day, &(Error){""}));
    show_stored_results(evening);
    LIST_FREE(&day.scores);
}

static void play_evening(uint32_t seed) {
    Evening evening = {.group = open_valley(seed),
                       .store = score_store_open(":memory:", true, &(Error){""}),
                       .rng = rng_announced(seed)};
    TestClients *group = evening.group;
    Hello watcher = {.kind = KIND_WATCHER};
    evening.watcher = open_tab(group, 0, watcher, WANTS_ALL);
    for (int day = 0; day < 3; day++) {
        for (int round = 0; round < 6; round++) {
            for (int action = 0; action < 20; action++)
                act(&evening);
            expect_agreement(&evening);
        }
        assert_true(count_ranked(&evening, PERIOD_TODAY, PEOPLE) > STANDINGS_MAX);
        end_day(&evening);
        evening.watcher =
            open_tab(group, local_cluster_add_gateway(group->cluster), watcher, WANTS_ALL);
        expect_agreement(&evening);
        assert_null(admin_start(test_clients_lead(group), 0, (DayPlan){0}));
        test_clients_run(group, 1);
    }
    sqlite3_close(evening.store);
    test_clients_destroy(group);
}

static void every_surface_agrees_through_an_evening(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 4; seed++)
        play_evening(seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reopened_tab_gets_its_seat_back_and_wins_with_the_whole_score),
        cmocka_unit_test(the_token_of_a_reopened_tab_resumes_a_seat_that_still_seems_held),
        cmocka_unit_test(a_tab_whose_token_the_lead_forgot_gets_its_own_seat_and_not_another_tabs),
        cmocka_unit_test(nobody_else_gets_a_waiting_seat_and_an_open_tab_keeps_its_own),
        cmocka_unit_test(whoever_takes_the_winners_seat_is_never_shown_as_the_winner),
        cmocka_unit_test(every_surface_agrees_through_an_evening),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
