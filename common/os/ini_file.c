#include "common/os/ini_file.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdio.h>

typedef struct {
    Span rest;
    int line;
    IniHandler *handler;
    void *context;
    Problem *problem;
    bool failed;
} Reading;

static char *skip_spaces(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

static bool is_comment_or_end(char character) {
    return character == '\0' || character == ';' || character == '#';
}

/* Catches what inih would pass over in silence. */
static bool check_line(char *line, size_t size, Problem *problem) {
    if (strlen(line) != size)
        return FAIL(problem, "this is not plain text; save the file as UTF-8");
    char *bracket = *skip_spaces(line) == '[' ? strchr(line, ']') : NULL;
    if (bracket && !is_comment_or_end(*skip_spaces(bracket + 1)))
        return FAIL(problem, "a [section] needs a line to itself");
    return true;
}

/* A line ends in LF, CRLF or CR. */
static char *next_line(char *line, int capacity, void *stream) {
    Reading *reading = stream;
    Span rest = reading->rest;
    if (rest.size == 0 || reading->failed)
        return NULL;
    size_t size = 0;
    while (size < rest.size && rest.data[size] != '\n' && rest.data[size] != '\r')
        size++;
    bool crlf = size + 1 < rest.size && memcmp(rest.data + size, "\r\n", 2) == 0;
    size_t taken = MIN(size + 1 + crlf, rest.size);
    reading->rest = (Span){rest.data + taken, rest.size - taken};
    reading->line++;

    if (size > INI_LINE_MAX || size >= (size_t)capacity) {
        problem_set(reading->problem, "the line is longer than %d bytes", INI_LINE_MAX);
        reading->failed = true;
        return NULL;
    }
    memcpy(line, rest.data, size);
    line[size] = '\0';
    reading->failed = !check_line(line, size, reading->problem);
    return reading->failed ? NULL : line;
}

static char *trim(char *text) {
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return skip_spaces(text);
}

static const char *plain_name(char copy[INI_LINE_MAX + 1], const char *name) {
    text_copy(copy, INI_LINE_MAX + 1, name);
    for (char *letter = copy; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return trim(copy);
}

static bool plain_value(char *text, const char **value, Problem *problem) {
    if (*text == '"' || *text == '\'') {
        char *closing = strchr(text + 1, *text);
        if (!closing)
            return FAIL(problem, "the quote is never closed");
        if (!is_comment_or_end(*skip_spaces(closing + 1)))
            return FAIL(problem, "there is more after the closing quote");
        *closing = '\0';
        *value = text + 1;
        return true;
    }
    char *end = text;
    while (*end && !(is_comment_or_end(*end) && (end == text || isspace((unsigned char)end[-1]))))
        end++;
    *end = '\0';
    *value = trim(text);
    return true;
}

static int take_entry(void *user, const char *section, const char *key, const char *value) {
    Reading *reading = user;
    char copies[3][INI_LINE_MAX + 1];
    IniEntry entry = {plain_name(copies[0], section), plain_name(copies[1], key), "",
                      reading->line};
    text_copy(copies[2], sizeof copies[2], value);
    reading->failed = !plain_value(copies[2], &entry.value, reading->problem) ||
                      !reading->handler(reading->context, &entry, reading->problem);
    return !reading->failed;
}

bool ini_file_parse(const char *name, Span text, IniHandler *handler, void *context,
                    Problem *problem) {
    ini_allow_multiline = false;       /* or an indented key would continue the value above it */
    ini_allow_inline_comments = false; /* inih would find them inside quotes */
    ini_stop_on_first_error = true;
    ini_max_line = INI_LINE_MAX + 3;

    if (text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0)
        text = (Span){text.data + 3, text.size - 3};
    Reading reading = {text, 0, handler, context, problem, false};
    if (ini_parse_stream(next_line, &reading, take_entry, &reading) == 0 && !reading.failed)
        return true;
    return FAIL(problem, "%s:%d: %s", name, reading.line,
                reading.failed ? problem->text : "expected `key = value` or `[section]`");
}

bool ini_file_read(const char *path, IniHandler *handler, void *context, Problem *problem) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL(problem, "cannot read %s: %s", path, strerror(errno));
    uint8_t *text = NEW(uint8_t, INI_FILE_MAX + 1);
    size_t size = fread(text, 1, INI_FILE_MAX + 1, file);
    bool read = false;
    if (ferror(file))
        problem_set(problem, "cannot read %s: %s", path, strerror(errno));
    else if (size > INI_FILE_MAX)
        problem_set(problem, "%s is larger than %d bytes", path, INI_FILE_MAX);
    else
        read = ini_file_parse(path, (Span){text, size}, handler, context, problem);
    (void)fclose(file);
    free(text);
    return read;
}
