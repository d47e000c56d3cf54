#include "common/net/address.h"

#include "tests/support/seeded.h"

#include <unistd.h>

static Error error;

static void an_address_is_written_as_it_was_read(void **state) {
    (void)state;
    static const char *const texts[] = {"127.0.0.1:8080",   "lead.example:0", "[::1]:65535",
                                        "[fe80::1%eth0]:1", "0:8080",         "7up:1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Address address;
        assert_true(address_parse(texts[i], &address, &error));
        assert_string_equal(address_text(&address).text, texts[i]);
    }
}

static void a_bad_address_says_what_is_wrong(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"8080", "no port"},       {"[::1]", "no port"},          {"::1:80", "brackets"},
        {":80", "not HOST:PORT"},  {"a b:1", "not HOST:PORT"},    {"tcp://a:1", "not HOST:PORT"},
        {"a:65536", "0 to 65535"}, {"a:", "0 to 65535"},          {"a:-1", "0 to 65535"},
        {"a:80/", "0 to 65535"},   {"38201:80", "only a number"}, {"[38201]:80", "only a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(address_parse(cases[i][0], &(Address){0}, &error));
        assert_non_null(strstr(error.text, cases[i][1]));
    }
}

static void a_url_gives_its_address_and_path(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"ws://127.0.0.1:81/a/ws?b", "127.0.0.1:81", "/a/ws?b"},
        {"HTTP://127.0.0.1", "127.0.0.1:80", "/"},
        {"wss://127.0.0.1", "127.0.0.1:443", "/"},
        {"[::1]/ws", "[::1]:80", "/ws"},
    };
    Url url;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(url_parse(cases[i][0], &url, &error));
        Address resolved = address_of(&url.resolved.items[0]);
        assert_string_equal(address_text(&resolved).text, cases[i][1]);
        assert_string_equal(url.path, cases[i][2]);
    }
    assert_false(url_parse("ftp://127.0.0.1/", &url, &error));
    assert_non_null(strstr(error.text, "wss://"));
    assert_false(url_parse("ws://127.0.0.1/a\r\nb", &url, &error));
    assert_false(url_parse("8080", &url, &error));
    assert_non_null(strstr(error.text, "no host"));
    assert_false(url_parse("ws://", &url, &error));
}

static void a_list_is_bounded_and_a_listener_keeps_its_own(void **state) {
    (void)state;
    Addresses list;
    assert_true(addresses_parse("203.0.113.9:1, 127.0.0.1:2 [::1]:3,", &list, &error));
    char *text = addresses_text(&list);
    assert_string_equal(text, "203.0.113.9:1,127.0.0.1:2,[::1]:3");
    free(text);
    addresses_keep_own(&list);
    assert_int_equal(list.count, 1);
    assert_int_equal(list.items[0].port, 2);
    assert_false(addresses_parse(",", &list, &error));
    assert_false(addresses_parse("a:1,b", &list, &error));
    assert_non_null(strstr(error.text, "'b' has no port"));
    assert_false(addresses_parse("a:1,a:2,a:3,a:4,a:5,a:6,a:7,a:8,a:9", &list, &error));
    assert_non_null(strstr(error.text, "at most 8"));
}

static int next_descriptor(void) {
    int next = dup(STDERR_FILENO);
    close(next);
    return next;
}

static void a_failed_search_for_ports_keeps_no_socket(void **state) {
    (void)state;
    Address first = {.host = "127.0.0.1"};
    int before = next_descriptor();
    assert_false(address_try_several(&first, 2, UINT16_MAX, &error));
    assert_non_null(strstr(error.text, "too few ports follow"));
    assert_int_equal(first.port, 0);
    assert_int_equal(next_descriptor(), before);

    assert_true(address_try_several(&first, 3, 1, &error));
    assert_int_not_equal(first.port, 0);
    assert_int_equal(next_descriptor(), before + 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_is_written_as_it_was_read),
        cmocka_unit_test(a_bad_address_says_what_is_wrong),
        cmocka_unit_test(a_url_gives_its_address_and_path),
        cmocka_unit_test(a_list_is_bounded_and_a_listener_keeps_its_own),
        cmocka_unit_test(a_failed_search_for_ports_keeps_no_socket),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
