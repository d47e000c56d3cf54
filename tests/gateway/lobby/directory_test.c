/* Which valley a lobby chooses, what it believes, and where it sends a visitor. */
#include "gateway/lobby/directory.h"

#include "proto/base/hash.h"
#include "tests/support/seeded.h"

#include <stdio.h>

static Directory directory_of(const char *const *links, size_t count) {
    Directory directory = {0};
    for (size_t i = 0; i < count; i++) {
        SiteLink link;
        assert_true(site_link_parse(links[i], &link, &(Error){""}));
        directory_add(&directory, &link);
    }
    return directory;
}

static void answer(ListedValley *valley, const char *game, Occupancy occupancy) {
    Listing listing = {.info.occupancy = occupancy};
    text_copy(listing.info.texts.game, GAME_KEY_CAPACITY, game);
    listed_valley_answered(valley, &listing);
}

static Directory three_empty_valleys(uint32_t seats) {
    Directory directory = directory_of((const char *[]){"http://a/", "http://b/", "http://c/"}, 3);
    LIST_EACH (valley, &directory)
        answer(valley, "sheep", (Occupancy){.max_players = seats});
    return directory;
}

/* The index of the valley, or -1. */
static int play(Directory *directory, const char *game, Micros now) {
    ListedValley *valley = directory_choose(directory, game, now);
    if (valley)
        listed_valley_expect(valley, now);
    return valley ? (int)(valley - directory->items) : -1;
}

static void a_crowd_fills_valleys_in_order_however_late_they_report_it(void **state) {
    (void)state;
    Rng rng = {seed_announced(1)};
    Directory directory = three_empty_valleys(120);
    uint32_t sent[3] = {0}, seated[3] = {0};
    for (int visitor = 0; visitor < 300; visitor++) {
        assert_int_equal(play(&directory, "", MILLISECONDS(visitor)), visitor / 120);
        sent[visitor / 120]++;
        uint32_t index = rng_below(&rng, 3);
        seated[index] += rng_below(&rng, sent[index] - seated[index] + 1);
        answer(&directory.items[index], "sheep", (Occupancy){seated[index], .max_players = 120});
    }
    directory_free(&directory);
}

static void visitors_who_never_arrive_keep_nobody_from_a_seat(void **state) {
    (void)state;
    Directory directory = three_empty_valleys(2);
    answer(&directory.items[0], "sheep", (Occupancy){2, .max_players = 2});
    for (int visitor = 0; visitor < 3 * DIRECTORY_EXPECTED_MAX; visitor++)
        assert_int_not_equal(play(&directory, "", 0), 0);
    assert_int_equal(directory.items[1].expected.count, DIRECTORY_EXPECTED_MAX);
    assert_int_equal(play(&directory, "", DIRECTORY_EXPECTED_FOR), 1);
    assert_int_equal(directory.items[1].expected.count, 1);
    directory_free(&directory);
}

static void play_takes_the_fullest_with_room_and_else_the_shortest_line(void **state) {
    (void)state;
    Directory directory = three_empty_valleys(10);
    ListedValley *valleys = directory.items;
    answer(&valleys[1], "piano", (Occupancy){3, .max_players = 10});
    answer(&valleys[2], "sheep", (Occupancy){7, 10, .waiting = 3});
    assert_int_equal(play(&directory, "", 0), 1);
    assert_int_equal(play(&directory, "sheep", 0), 0);
    assert_int_equal(play(&directory, "chess", 0), -1);
    answer(&valleys[1], "piano", (Occupancy){4, 10, .busy = true});
    assert_int_equal(play(&directory, "", 0), 0);

    answer(&valleys[0], "sheep", (Occupancy){10, 10, .waiting = 1});
    answer(&valleys[2], "sheep", (Occupancy){10, 10, .waiting = 5});
    assert_int_equal(play(&directory, "sheep", 0), 0);
    directory_free(&directory);
}

static HttpMessage *request_with(const char *headers) {
    static HttpMessage message;
    char text[256];
    (void)snprintf(text, sizeof text, "GET / HTTP/1.1\r\n%s\r\n\r\n", headers);
    Span bytes = span_of_text(text);
    http_message_free(&message);
    http_message_start(&message, HTTP_REQUEST, sizeof text);
    assert_int_equal(http_message_feed(&message, &bytes), HTTP_WHOLE);
    return &message;
}

static void expect_listed(const Directory *directory, const char *expected) {
    json_t *body = directory_json(directory, request_with("Host: lobby"));
    char *text = json_dumps(json_object_get(body, "valleys"), JSON_COMPACT);
    assert_string_equal(text, expected);
    free(text);
    json_decref(body);
}

static void a_valley_is_down_when_all_its_gateways_are_and_a_private_one_unlisted(void **state) {
    (void)state;
    Directory directory =
        directory_of((const char *[]){"a=http://one/", "http://other/", "a/=http://two/"}, 3);
    ListedValley *valleys = directory.items;
    expect_listed(&directory, "[{\"up\":false},{\"up\":false}]");
    answer(&valleys[0], "sheep", (Occupancy){.max_players = 5});
    answer(&valleys[1], "sheep", (Occupancy){3, 5, .needs_code = true});
    assert_false(listed_valley_failed(&valleys[0]));
    assert_string_equal(listed_valley_link(&valleys[0])->url, "http://two/");
    assert_int_equal(play(&directory, "", 0), 0);
    assert_true(listed_valley_failed(&valleys[0]));
    assert_int_equal(play(&directory, "", 0), -1);
    assert_true(listed_valley_failed(&valleys[1]));
    expect_listed(&directory, "[{\"url\":\"http://one/\",\"up\":false,\"title\":\"\",\"name\":\"\","
                              "\"game\":\"sheep\"}]");
    directory_free(&directory);
}

static void an_answer_needs_each_key_in_its_proper_form(void **state) {
    (void)state;
    static const char *const changes[][2] = {
        {"more", "[1]"},
        {"title", "7"},
        {"title", "\"\\u202Eevil\""},
        {"players", "-1"},
        {"players", "1.5"},
        {"max_players", "1e99"},
        {"needs_code", "\"\""},
        {"waiting", "99999999999"},
        {"phase", "null"},
        {"game", "\"a game whose name is far too long to be one\""}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        char text[256];
        (void)snprintf(text, sizeof text,
                       "{\"title\":\"<b>\",\"game\":\"x\",\"players\":1,\"max_players\":2,"
                       "\"needs_code\":false,\"phase\":\"held\",\"%s\":%s}",
                       changes[i][0], changes[i][1]);
        Error error = {""};
        assert_int_equal(listing_parse(span_of_text(text), &(Listing){0}, &error), i == 0);
        assert_true(i == 0 || strstr(error.text, changes[i][0]));
    }
    assert_false(listing_parse(span_of_text("[]"), &(Listing){0}, &(Error){""}));
    assert_false(listing_parse((Span){0}, &(Listing){0}, &(Error){""}));
}

static void a_visitor_is_sent_by_the_way_that_they_came(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a=http://127.0.0.1:81/", "Host: farm:80", "http://farm:81/"},
        {"a=http://127.0.0.1:81/", "Host: [fd00::2]", "http://[fd00::2]:81/"},
        {"a=http://127.0.0.1:81/", "Host: x;script-src", "http://127.0.0.1:81/"},
        {"a=http://127.0.0.1:81/", "X-Forwarded-For: 192.0.2.1", "a/"},
        {"a=http://10.0.0.2:81", "Host: farm", "http://10.0.0.2:81"},
        {"https://dale.example/x/", "X-Forwarded-For: 192.0.2.1", "https://dale.example/x/"},
        {"..", "Host: farm", "../"}};
    SiteLink link;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(site_link_parse(cases[i][0], &link, &(Error){""}));
        assert_string_equal(site_link_for(&link, request_with(cases[i][1])).text, cases[i][2]);
    }
    static const char *const unfit[] = {"javascript:alert(1)", "file:///etc", "=http://a/", "a=b",
                                        "http://a/\"",         "http://",     "a b"};
    for (size_t i = 0; i < COUNT_OF(unfit); i++)
        assert_false(site_link_parse(unfit[i], &link, &(Error){""}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_fills_valleys_in_order_however_late_they_report_it),
        cmocka_unit_test(visitors_who_never_arrive_keep_nobody_from_a_seat),
        cmocka_unit_test(play_takes_the_fullest_with_room_and_else_the_shortest_line),
        cmocka_unit_test(a_valley_is_down_when_all_its_gateways_are_and_a_private_one_unlisted),
        cmocka_unit_test(an_answer_needs_each_key_in_its_proper_form),
        cmocka_unit_test(a_visitor_is_sent_by_the_way_that_they_came),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
