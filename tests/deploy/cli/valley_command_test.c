#include "common/config/valley_files.h"
#include "common/games/sheep/valley/valley_file.h"
#include "common/games/sheep/valley/valley_keys.h"
#include "tests/support/process/cluster.h"
#include "tests/support/waiting.h"

static Program print(const TestCluster *cluster, const char *arguments) {
    Program program = program_start(&cluster->directory, "valley %s", arguments);
    assert_int_equal(program_wait(&program), 0);
    return program;
}

static Valley load(const char *name_or_path) {
    Valley valley;
    Error error;
    if (!valley_load(name_or_path, &valley, &error))
        fail_msg("%s", error.text);
    return valley;
}

/* A valley also holds what its base gave to keys that mean nothing in it. */
static void assert_same_keys(const Valley *own, const Valley *copy, const char *text) {
    assert_string_equal(own->name, copy->name);
    SETTINGS_EACH (key, VALLEY_KEYS) {
        const SectionSeries *series = section_series_named(key->section);
        Error start;
        error_set(&start, "\n%s = ", key->name);
        for (int i = 0; valley_key_applies(key, own) && i < (series ? series->count(own) : 1);
             i++) {
            size_t offset = key->offset + (series ? (size_t)i * series->stride : 0);
            if (memcmp((const char *)own + offset, (const char *)copy + offset, key->size) != 0 ||
                !strstr(text, start.text))
                fail_msg("%s lost [%s] %s", own->name, key->section, key->name);
        }
    }
}

static void every_listed_valley_prints_whole_and_loads_as_itself(void **state) {
    TestCluster *cluster = *state;
    Program listing = print(cluster, "--json");
    json_t *report = program_json(&listing), *rows = json_object_get(report, "valleys");
    assert_true(json_array_size(rows) >= 3);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(rows, i), "name"));
        if (built_in_valley_find(name).game != 0)
            continue;
        Program printed = print(cluster, name);
        assert_null(strstr(printed.out, "\nbase ="));
        Path file = scratch_write(&cluster->directory, "printed.ini", printed.out);
        Valley own = load(name), copy = load(file.text);
        assert_same_keys(&own, &copy, printed.out);
        program_free(&printed);
    }
    json_decref(report);
    program_free(&listing);
}

static void a_printed_valley_can_be_edited_and_run(void **state) {
    TestCluster *cluster = *state;
    Program printed = print(cluster, "Dale");
    char *name = strstr(printed.out, "name = dale");
    assert_non_null(name);
    name[strlen("name = ")] = 'v';
    scratch_write(&cluster->directory, "mine.ini", printed.out);
    Program *up = cluster_up(cluster, "--valley mine.ini");
    WAIT_UNTIL(program_said(up, "valley vale,"));
    WAIT_UNTIL(cluster_runs_on(cluster, 1, 1));
    program_free(&printed);
}

static size_t count_of(const char *part, const char *text) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void a_file_is_drawn_with_its_name_as_text(void **state) {
    TestCluster *cluster = *state;
    scratch_write(&cluster->directory, "mine.ini",
                  "[valley]\nformat = 1\nbase = dale\nname = <b>&\nhedges = 0\nponds = 0\n"
                  "[map]\npond = 100 -50, 21\n");
    Program drawn = print(cluster, "mine.ini --svg");
    assert_int_equal(count_of(">&#60;b&#62;&#38;</text>", drawn.out), 1);
    assert_int_equal(count_of("<circle cx='548.00' cy='398.00' r='21.00'", drawn.out), 1);
    program_free(&drawn);
}

static void every_kind_of_valley_is_drawn(void **state) {
    static const char *const NAMES[] = {"arena --size 2816", "droves", "pasture", "paper",
                                        "get-out",           "piano"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        Error arguments;
        error_set(&arguments, "%s --svg", NAMES[i]);
        Program drawn = print(*state, arguments.text);
        assert_true(count_of("<path", drawn.out) > 10 && count_of("</svg>", drawn.out) == 1);
        assert_int_equal(count_of("nan", drawn.out), 0);
        program_free(&drawn);
    }
}

static void an_unknown_name_prints_nothing(void **state) {
    TestCluster *cluster = *state;
    Program program = program_start(&cluster->directory, "valley nowhere");
    assert_int_equal(program_wait(&program), 2);
    assert_string_equal(program.out, "");
    program_free(&program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(every_listed_valley_prints_whole_and_loads_as_itself),
        CLUSTER_TEST(a_printed_valley_can_be_edited_and_run),
        CLUSTER_TEST(a_file_is_drawn_with_its_name_as_text),
        CLUSTER_TEST(every_kind_of_valley_is_drawn),
        CLUSTER_TEST(an_unknown_name_prints_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
