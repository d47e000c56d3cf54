#include "common/text/start_time.h"
#include "tests/support/seeded.h"

enum { NOW = 1906578000, HOUR = 3600 }; /* 2030-06-01 21:00 UTC, and 23:00 by the local clock */

static void every_way_of_writing_a_time_is_read(void **state) {
    (void)state;
    const struct {
        const char *text;
        time_t after_s;
    } cases[] = {
        {"23:30", HOUR / 2},
        {"23:00:15", 15},
        {"00:15", HOUR + HOUR / 4},
        {"21:30Z", HOUR / 2},
        {"2030-06-01T23:30", HOUR / 2},
        {"2030-06-01 23:30:00", HOUR / 2},
        {"2030-06-01T21:00:07Z", 7},
        {"2030-06-02T03:30:00+05:30", HOUR},
        {"2030-06-01T18:00-04:00", HOUR},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        time_t start;
        assert_true(start_time_parse(cases[i].text, NOW, &start, &(Error){""}));
        assert_int_equal(start - NOW, cases[i].after_s);
    }
}

static void a_time_that_is_past_far_off_or_no_time_is_refused(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"22:59", "60 s ago"},
        {"2031-06-04T10:00", "days away"},
        {"2031-03-30T02:30", "clocks skip"},
        {"2030-06-31T10:00", "no day 31"},
        {"2030-06-02", "expected"},
        {"25:00", "expected"},
        {"11:30pm", "expected"},
        {"", "expected"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_false(start_time_parse(cases[i][0], NOW, &(time_t){0}, &error));
        assert_non_null(strstr(error.text, cases[i][1]));
    }
}

int main(void) {
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", true);
    tzset();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_writing_a_time_is_read),
        cmocka_unit_test(a_time_that_is_past_far_off_or_no_time_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
