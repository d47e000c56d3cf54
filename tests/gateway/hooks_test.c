#include "gateway/hooks.h"

#include "common/os/log.h"
#include "common/os/process.h"
#include "tests/support/seeded.h"

static void names_come_out_short_visible_and_plain(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"M\u00f3rag \u7f8a <b>", "M\u00f3rag \u7f8a <b>"},
        {"  Old \t\n Fly\u00a0", "Old Fly"},
        {"F\xe2\x80\xael\xe2\x80\xac\u200by\x1b\x7f", "Fly"},
        {"\uff26\uff4c\uff59", "Fly"},
        {"F\xffl\xc3y", "Fly"},
        {"\u3164\u2800\u0301", ""},
        {"x\u0316\u0316\u0316\u0316y", "x\u0316\u0316y"},
        {"abcdefghijklmnopqrstuvw xyz", "abcdefghijklmnopqrstuvw"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char name[NAME_CAPACITY];
        text_copy(name, sizeof name, cases[i][0]);
        gateway_system_hooks().clean_name(name);
        assert_string_equal(name, cases[i][1]);
    }
}

static void any_bytes_make_a_name_that_needs_no_escaping(void **state) {
    (void)state;
    Dice dice = dice_announced(1);
    for (int round = 0; round < 5000; round++) {
        /* One character that grows elevenfold, and then noise. */
        char name[NAME_CAPACITY] = "\ufdfa", escaped[4 * NAME_CAPACITY];
        for (size_t i = round % 2 ? 3 : 0; i + 1 < sizeof name; i++)
            name[i] = (char)(1 + dice_below(&dice, 255));
        gateway_system_hooks().clean_name(name);
        text_escape(escaped, sizeof escaped, name);
        assert_string_equal(escaped, name);
    }
}

static void tokens_differ_and_a_digest_hides_its_token(void **state) {
    (void)state;
    GatewayHooks hooks = gateway_system_hooks();
    Key one = hooks.new_token(hooks.context), other = hooks.new_token(hooks.context);
    assert_false(key_equal(one, other));
    assert_true(key_equal(hooks.digest(one), hooks.digest(one)));
    assert_false(key_equal(hooks.digest(one), hooks.digest(other)));
    assert_false(key_equal(hooks.digest(one), one));
}

int main(void) {
    process_start();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_come_out_short_visible_and_plain),
        cmocka_unit_test(any_bytes_make_a_name_that_needs_no_escaping),
        cmocka_unit_test(tokens_differ_and_a_digest_hides_its_token),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
