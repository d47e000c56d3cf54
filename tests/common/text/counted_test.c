#include "common/text/counted.h"
#include "tests/support/seeded.h"

static void only_one_thing_is_singular(void **state) {
    (void)state;
    assert_string_equal(counted(0, "house dogs").text, "0 house dogs");
    assert_string_equal(counted(1, "house dogs").text, "1 house dog");
    assert_string_equal(counted(21, "house dogs").text, "21 house dogs");
    assert_string_equal(counted(1, "recoveries").text, "1 recovery");
    assert_string_equal(counted(2, "recoveries").text, "2 recoveries");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_one_thing_is_singular)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
