#include "shard/lead/warden.h"

#include "shard/data/plain_text.h"
#include "tests/support/seeded.h"

static void addresses_are_read_in_any_spelling_and_shown_in_one(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"192.0.2.7", "192.0.2.7"},
        {"192.0.2.77/26", "192.0.2.64/26"},
        {"::ffff:192.0.2.7", "192.0.2.7"},
        {"2001:DB8:0:1::5/64", "2001:db8:0:1::/64"},
        {"192.0.2.7/33", ""},
        {"0.0.0.0/0", ""},
        {"::/0", ""},
        {"192.0.2.7/", ""},
        {"192.0.2.7/-1", ""},
        {"192.0.2.7/18446744073709551640", ""},
        {"192.0.2", ""},
        {"example.org", ""},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(subnet_text(subnet_parse(cases[i][0])).text, cases[i][1]);
}

static bool meet(const char *a, const char *b) {
    return subnets_meet(subnet_parse(a), subnet_parse(b));
}

static void a_range_meets_what_it_holds_and_what_holds_it(void **state) {
    (void)state;
    assert_true(meet("192.0.2.64/26", "192.0.2.127") && meet("2001:db8::1", "2001:db8::/64"));
    assert_false(meet("192.0.2.64/26", "192.0.2.128") || meet("192.0.2.64/26", "192.0.2.63"));
    assert_false(meet("::/64", "192.0.2.1") || meet("", "192.0.2.1") || meet("", ""));
}

static bool is_blocked(const Warden *warden, const char *name) {
    char vetted[NAME_CAPACITY];
    text_copy(vetted, sizeof vetted, name);
    warden_vet_name(warden, (Key){{1}}, vetted);
    return strcmp(vetted, name) != 0;
}

static void a_blocked_word_is_seen_through_its_disguises(void **state) {
    (void)state;
    static const char *const disguised[] = {
        "fleece",       "FLEECE", "xXfleeceXx", "f l.e-e_c e",  "F133CE", "flééçe", "ffleeeeece",
        "ｆｌｅｅｃｅ", "flеесе", "fIeece",     "fle\u200bece", "𝐟𝐥𝐞𝐞𝐜𝐞", "ВОЛК",   "大狼"};
    static const char *const innocent[] = {"flece", "fleet", "fleexce", "", "вол", "犬", "\xff"};
    Warden warden = {.skeleton_of = name_skeleton};
    assert_true(warden_block(&warden, "Fleece") && warden_block(&warden, "волк") &&
                warden_block(&warden, "狼"));
    for (size_t i = 0; i < COUNT_OF(disguised); i++) {
        if (!is_blocked(&warden, disguised[i]))
            fail_msg("%s got through", disguised[i]);
    }
    for (size_t i = 0; i < COUNT_OF(innocent); i++)
        assert_false(is_blocked(&warden, innocent[i]));
    assert_true(warden_unblock(&warden, "FLEECE"));
    assert_false(is_blocked(&warden, "fleece"));
    warden_free(&warden);
}

static void a_code_set_live_stands_until_the_setting_changes(void **state) {
    (void)state;
    Warden warden = {0};
    warden_start_with_code(&warden, "first");
    warden_set_code(&warden, "live");
    warden_start_with_code(&warden, "first");
    assert_string_equal(warden.code, "live");
    warden_start_with_code(&warden, "");
    assert_string_equal(warden.code, "");
}

static void a_full_list_of_bans_takes_no_more_and_is_read_back_whole(void **state) {
    (void)state;
    Warden warden = {0}, read = {0};
    for (uint32_t i = 1; i <= BANS_MAX; i++)
        *LIST_PUSH(&warden.bans) = (Ban){.player = {{(uint8_t)i, (uint8_t)(i >> 8)}}};
    assert_false(warden_ban(&warden, &(Ban){.subnet = subnet_parse("192.0.2.1")}));
    assert_true(warden_ban(&warden, &(Ban){.player = {{7}}, .reason = "again"}));

    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    warden_wire(&wire, &warden);
    wire = wire_reader(span_of(&bytes));
    warden_wire(&wire, &read);
    assert_true(wire_done(&wire) && read.bans.count == BANS_MAX);
    assert_string_equal(warden_find_ban(&read, (Key){{7}}, (Subnet){0})->reason, "again");

    bytes.items[0]++; /* a later format */
    wire = wire_reader(span_of(&bytes));
    warden_wire(&wire, &read);
    assert_false(wire_done(&wire));
    LIST_FREE(&bytes);
    warden_free(&warden);
    warden_free(&read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_read_in_any_spelling_and_shown_in_one),
        cmocka_unit_test(a_range_meets_what_it_holds_and_what_holds_it),
        cmocka_unit_test(a_blocked_word_is_seen_through_its_disguises),
        cmocka_unit_test(a_code_set_live_stands_until_the_setting_changes),
        cmocka_unit_test(a_full_list_of_bans_takes_no_more_and_is_read_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
