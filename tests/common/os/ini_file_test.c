#include "common/os/ini_file.h"

#include "tests/support/seeded.h"

#include <stdio.h>

static char seen[2 * INI_LINE_MAX];
static Problem problem;

static bool note(void *context, const IniEntry *entry, Problem *cause) {
    (void)context;
    size_t used = strlen(seen);
    (void)snprintf(seen + used, sizeof seen - used, "%s.%s=%s|", entry->section, entry->key,
                   entry->value);
    return strcmp(entry->key, "bad") != 0 || FAIL(cause, "bad on line %d", entry->line);
}

static bool parse_bytes(const char *text, size_t size) {
    seen[0] = '\0';
    return ini_file_parse("f.ini", (Span){(const uint8_t *)text, size}, note, NULL, &problem);
}

static bool parse(const char *text) {
    return parse_bytes(text, strlen(text));
}

static void every_ordinary_way_of_saving_reads_alike(void **state) {
    (void)state;
    static const char *const files[] = {
        "[dog]\nname = Old Fly\nspeed = 9\n",
        "\xEF\xBB\xBF[dog]\r\nname = Old Fly\r\nspeed = 9\r\n",
        "[dog]\rname=Old Fly\rspeed=9",
        "  [ DOG ]  ; hers\n\tName\t=\tOld Fly  \n    SPEED : 9\n",
        "# one\n; two\n\n[dog] # three\nname = Old Fly # four\nspeed = 9\t; five\n",
        "[dog]\nname = \"Old Fly\" ; quoted\nspeed = '9'\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_true(parse(files[i]));
        assert_string_equal(seen, "dog.name=Old Fly|dog.speed=9|");
    }
}

static void comment_marks_inside_a_value_are_kept(void **state) {
    (void)state;
    assert_true(parse("a = \"x ; y # z\"\nb = x#y;z\nc = [::1]:80\nd = ; none\ne = Fly's\n"));
    assert_string_equal(seen, ".a=x ; y # z|.b=x#y;z|.c=[::1]:80|.d=|.e=Fly's|");
}

static void a_long_line_is_read_whole_or_refused(void **state) {
    (void)state;
    char line[INI_LINE_MAX + 2] = "a=";
    memset(line + 2, 'x', INI_LINE_MAX - 2);
    assert_true(parse(line));
    assert_int_equal(strlen(seen), INI_LINE_MAX + 2);
    line[INI_LINE_MAX] = 'x';
    assert_false(parse(line));
    assert_string_equal(problem.text, "f.ini:1: the line is longer than 4096 bytes");
}

static void an_error_names_the_file_the_line_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"a = 1\r\n\r\nwords\r\nb = 2\r\n", "f.ini:3: expected `key = value` or `[section]`"},
        {"[open\n", "f.ini:1: expected `key = value` or `[section]`"},
        {"[dog] speed = 9\n", "f.ini:1: a [section] needs a line to itself"},
        {"\na = \"open\n", "f.ini:2: the quote is never closed"},
        {"a = 'x' y\n", "f.ini:1: there is more after the closing quote"},
        {"; note\nbad = 1\nnonsense\n", "f.ini:2: bad on line 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(parse(cases[i][0]));
        assert_string_equal(problem.text, cases[i][1]);
    }
    assert_false(parse_bytes("\xFF\xFEx\0=\0y\0", 8));
    assert_non_null(strstr(problem.text, "save the file as UTF-8"));
    assert_false(ini_file_read("/", note, NULL, &problem));
    assert_string_equal(problem.text, "cannot read /: Is a directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_ordinary_way_of_saving_reads_alike),
        cmocka_unit_test(comment_marks_inside_a_value_are_kept),
        cmocka_unit_test(a_long_line_is_read_whole_or_refused),
        cmocka_unit_test(an_error_names_the_file_the_line_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
