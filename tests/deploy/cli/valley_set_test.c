/* One file of settings for several valleys. */
#include "deploy/cli/valley_set.h"

#include "tests/support/seeded.h"

#include <sys/mman.h>
#include <unistd.h>

static const char three[] =
    "valleys = arena, maps/Year_5.ini, http://elsewhere/, arena\n"
    "gateways = 2\ndata = /srv\ntitle = The club\nmax-players = 100\n"
    "[Valley year 5]\nmax-players = 30\ntitle = Class\nadmin = 127.0.0.1:9\n"
    "[valley arena-2]\nvalley = dale\n"
    "[the rest]\ncontact = Meg\n";

static ServerSettings settings;
static Error error;

static bool read_for(unsigned scope, const char *text, const char *only) {
    int file = memfd_create("settings", 0);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    Arguments arguments = {0};
    arguments_add(&arguments, "--config=/proc/self/fd/%d", file);
    if (only)
        arguments_add(&arguments, "--only=%s", only);
    Usage usage = server_usage(scope, "");
    settings = (ServerSettings){0};
    bool read = settings_parse(&usage, (int)arguments.count, arguments.items, &settings, &error) &&
                valley_set_narrow(&usage, &settings, &error);
    arguments_free(&arguments);
    close(file);
    return read;
}

static void each_valley_has_its_own_ports_folder_and_settings(void **state) {
    (void)state;
    assert_true(read_for(FOR_UP, three, "year-5"));
    assert_string_equal(settings.valley, "maps/Year_5.ini");
    assert_string_equal(settings.data, "/srv/year-5");
    assert_string_equal(settings.title, "Class");
    assert_string_equal(settings.contact, "Meg");
    assert_int_equal(settings.max_players, 30);
    assert_int_equal(settings.listen.port, 8083);
    assert_int_equal(settings.admin.items[0].port, 9);

    assert_true(read_for(FOR_UP, three, "arena-2"));
    assert_string_equal(settings.valley, "dale");
    assert_null(settings.title);
    assert_int_equal(settings.max_players, 100);
    assert_int_equal(settings.listen.port, 8087);
    assert_int_equal(settings.cluster.port, 7406);

    assert_true(read_for(FOR_OPERATOR | FOR_HOST, three, "arena-2"));
    assert_string_equal(settings.data, "/srv/arena-2");
    assert_int_equal(settings.admin.items[0].port, 7407);

    assert_true(read_for(FOR_LOBBY, three, NULL));
    assert_string_equal(settings.title, "The club");
}

static void without_valleys_a_section_is_only_a_heading(void **state) {
    (void)state;
    assert_true(read_for(FOR_UP, "[valley settings]\nmax-players = 7\n", NULL));
    assert_int_equal(settings.max_players, 7);
}

static void a_slip_is_named(void **state) {
    (void)state;
    static const char *const slips[][2] = {
        {"valleys = dale\n[valley dael]\njoin-code = owls\n", ":3: this is under [valley dael]"},
        {"valleys = dale\n[valley dale]\nlisten = [::1]:1\n", ":3: 'listen' is the same for all"},
        {"valleys = dale\n[valley dale]\nseed = 1\nseed = 2\n", "already set on line 3"},
        {"valleys = dale dale dale-2.ini\n", "two would be called dale-2"},
        {"valleys = dale 127.0.0.1:81\n", "'127.0.0.1:81' is not an address such as http"},
        {"valleys = arena piano\n", "no valley 'dale'; --valleys names arena piano"},
        {"valleys = dale\nlisten = [::1]:65535\n", "past 65535"}};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        assert_false(read_for(FOR_UP, slips[i][0], "dale"));
        assert_non_null(strstr(error.text, slips[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_valley_has_its_own_ports_folder_and_settings),
        cmocka_unit_test(without_valleys_a_section_is_only_a_heading),
        cmocka_unit_test(a_slip_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
