#include "common/os/log.h"

#include "tests/support/seeded.h"

static void nothing_that_a_terminal_obeys_gets_through(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"M\xC3\xB3rag \xE7\xBE\x8A", "M\xC3\xB3rag \xE7\xBE\x8A"},
        {"a\nb\r\x1b[2J\x7f", "a\\x0ab\\x0d\\x1b[2J\\x7f"},
        {"\xC2\x9B \xE2\x80\x8F", "\\xc2\\x9b \\xe2\\x80\\x8f"},
        {"\xFF \xE7\xBE", "\\xff \\xe7\\xbe"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char escaped[64];
        text_escape(escaped, sizeof escaped, cases[i][0]);
        assert_string_equal(escaped, cases[i][1]);
    }
}

static void text_is_cut_only_between_characters(void **state) {
    (void)state;
    static const char *const expected[] = {"", "a", "a", "a\xC3\xB3", "a\xC3\xB3"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        char escaped[8];
        text_escape(escaped, i + 1, "a\xC3\xB3\n");
        assert_string_equal(escaped, expected[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_that_a_terminal_obeys_gets_through),
        cmocka_unit_test(text_is_cut_only_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
