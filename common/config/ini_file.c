#include "common/config/ini_file.h"

#include "common/text/name.h"
#include "common/text/text_file.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <utf8proc.h>

#define DIGITS "0123456789"

typedef struct {
    Span rest;
    int line;
    char text[INI_LINE_MAX + 1]; /* of that line, whole */
    IniHandler *handler;
    void *context;
    Error *error;
    bool failed;
} IniReader;

static char *skip_spaces(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

static bool is_comment_or_end(char character) {
    return character == '\0' || character == ';' || character == '#';
}

static bool check_utf8(const char *text, Error *error) {
    return utf8proc_decompose((const uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0 ||
           FAIL(error, "this is in another encoding; save the file as UTF-8");
}

/* Catches what inih would pass over in silence. */
static bool check_line(char *line, size_t size, Error *error) {
    if (strlen(line) != size || text_starts_with(line, "{\\rtf"))
        return FAIL(error, "this is not plain text; save the file as UTF-8");
    text_undo_typesetting(line);
    char *bracket = *skip_spaces(line) == '[' ? strchr(line, ']') : NULL;
    if (bracket && !is_comment_or_end(*skip_spaces(bracket + 1)))
        return FAIL(error, "a [section] needs a line to itself");
    return true;
}

/* A line ends in LF, CRLF or CR. inih gets it without the indent, which would continue the value
 * above, and only as much as its buffer holds. */
static char *next_line(char *start, int capacity, void *stream) {
    IniReader *reader = stream;
    Span rest = reader->rest;
    if (rest.size == 0 || reader->failed)
        return NULL;
    size_t size = 0;
    while (size < rest.size && rest.data[size] != '\n' && rest.data[size] != '\r')
        size++;
    bool crlf = size + 1 < rest.size && memcmp(rest.data + size, "\r\n", 2) == 0;
    size_t taken = MIN(size + 1 + crlf, rest.size);
    reader->rest = (Span){rest.data + taken, rest.size - taken};
    reader->line++;

    size_t indent = 0;
    while (indent < size && isblank(rest.data[indent]))
        indent++;
    if (indent < size && rest.data[indent] && is_comment_or_end((char)rest.data[indent]))
        size = 0; /* a comment may be of any length */
    if (size > INI_LINE_MAX) {
        error_set(reader->error, "the line is longer than %d bytes", INI_LINE_MAX);
        reader->failed = true;
        return NULL;
    }
    memcpy(reader->text, rest.data, size);
    reader->text[size] = '\0';
    reader->failed = !check_line(reader->text, size, reader->error);
    text_copy(start, (size_t)capacity - 1, skip_spaces(reader->text));
    return reader->failed ? NULL : start;
}

static char *trim(char *text) {
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return skip_spaces(text);
}

/* In lower case, with `joint` for each run of spaces, dashes and underscores between its words. */
static const char *plain_name(char copy[INI_LINE_MAX + 1], const char *name, char joint) {
    size_t used = 0;
    for (bool apart = false; *name; name++) {
        int32_t character;
        ptrdiff_t size = utf8proc_iterate((const uint8_t *)name, -1, &character);
        if (strchr(" \t_", *name) || utf8proc_category(character) == UTF8PROC_CATEGORY_PD) {
            name += size - 1;
            apart = used > 0;
            continue;
        }
        if (apart)
            copy[used++] = joint;
        copy[used++] = (char)tolower((unsigned char)*name);
        apart = false;
    }
    copy[used] = '\0';
    return copy;
}

/* The length of the quotation mark at the start of `text`, or 0. Editors curl them either way. */
static size_t quote_length(const char *text, bool doubled) {
    static const char *const marks[2][6] = {
        {"'", "\u2018", "\u2019", "\u201A", "\u2039", "\u203A"},
        {"\"", "\u201C", "\u201D", "\u201E", "\u00AB", "\u00BB"}};
    for (size_t i = 0; i < COUNT_OF(marks[0]); i++)
        if (text_starts_with(text, marks[doubled][i]))
            return strlen(marks[doubled][i]);
    return 0;
}

static bool unquote(char *text, bool doubled, const char **value, Error *error) {
    char *inside = text + quote_length(text, doubled), *closing = inside;
    bool straight = inside == text + 1 && strchr(inside, *text);
    while (*closing && !(straight ? *closing == *text : quote_length(closing, doubled) > 0))
        closing++;
    if (!*closing)
        return FAIL(error, "the quote is never closed");
    if (!is_comment_or_end(*skip_spaces(closing + quote_length(closing, doubled))))
        return FAIL(error, "there is more after the closing quote");
    *closing = '\0';
    *value = inside;
    return true;
}

/* Such as 12, 0.5, 10m or dale, and unlike the first of a list of addresses. */
static bool is_one_word(const char *text, const char *end) {
    int points = 0;
    for (; text < end; text++)
        if (!isalnum((unsigned char)*text) && (!strchr(".,", *text) || ++points > 1))
            return false;
    return true;
}

/* Of a comment's mark, which may be doubled. A ; at the very end is only a programmer's habit. */
static bool stands_apart(const char *mark) {
    char next = mark[strspn(mark, ";#")];
    return (isspace((unsigned char)mark[-1]) && (!next || isspace((unsigned char)next))) ||
           strcmp(mark, ";") == 0;
}

/* `text` is room for the value. */
static bool plain_value(const char *written, char text[INI_LINE_MAX + 1], IniEntry *entry,
                        Error *error) {
    text_copy(text, INI_LINE_MAX + 1, written);
    if (quote_length(text, true) || quote_length(text, false))
        return unquote(text, quote_length(text, true) > 0, &entry->value, error);
    char *end = text;
    for (; *(end += strcspn(end, ";#")); end++) {
        if (end == text || isspace((unsigned char)end[-1]))
            break;
        if (end[1] && !isspace((unsigned char)end[1]))
            continue;
        if (is_one_word(text, end))
            break;
        return FAIL(error,
                    "put a space before the %c if it starts a comment, or else quote the "
                    "value; a list takes commas",
                    *end);
    }
    if (*end && end > text && !stands_apart(end))
        entry->doubtful_comment = written + (end - text);
    *end = '\0';
    entry->value = trim(text);
    return true;
}

/* inih finds the section and the key. The value comes from the whole line, since inih cuts it at
 * 200 bytes, and at a ; even inside quotes, and only Debian's build can be told otherwise. */
static int on_entry(void *user, const char *section, const char *key, const char *cut_value) {
    (void)cut_value;
    IniReader *reader = user;
    char copies[3][INI_LINE_MAX + 1];
    IniEntry entry = {plain_name(copies[0], section, ' '), plain_name(copies[1], key, '_'), "",
                      reader->line, ""};
    char *value = trim(reader->text + strcspn(reader->text, "=:") + 1);
    reader->failed = !plain_value(value, copies[2], &entry, reader->error) ||
                     !check_utf8(entry.key, reader->error) ||
                     !check_utf8(entry.value, reader->error) ||
                     !reader->handler(reader->context, &entry, reader->error);
    return !reader->failed;
}

bool ini_file_parse(const char *name, Span text, IniHandler *handler, void *context, Error *error) {
    IniReader reader = {.rest = text, .handler = handler, .context = context, .error = error};
    int first_bad = ini_parse_stream(next_line, &reader, on_entry, &reader);
    if (first_bad != 0 && (!reader.failed || first_bad < reader.line))
        return FAIL(error, "%s:%d: expected `key = value` or `[section]`", name, first_bad);
    return !reader.failed || FAIL(error, "%s:%d: %s", name, reader.line, error->text);
}

bool ini_file_text(const char *path, Bytes *text, Error *error) {
    int code = text_file_read(path, INI_FILE_MAX, text);
    if (code == EFBIG)
        return FAIL(error, "%s is larger than %d bytes", path, INI_FILE_MAX);
    if (code == EILSEQ)
        return FAIL(error, "%s is not plain text; save the file as UTF-8", path);
    return !code || FAIL(error, "cannot read %s: %s", path, strerror(code));
}

bool ini_file_read(const char *path, IniHandler *handler, void *context, Error *error) {
    Bytes text = {0};
    bool read = ini_file_text(path, &text, error) &&
                ini_file_parse(path, span_of(&text), handler, context, error);
    LIST_FREE(&text);
    return read;
}

bool ini_text_is_whole(const IniEntry *entry, Error *error) {
    const char *comment = entry->doubtful_comment;
    if (*comment != '#')
        return true;
    size_t length = 1 + strspn(comment + 1, DIGITS);
    if (comment[1] &&
        (length == 1 || !is_comment_or_end(comment[length + strspn(comment + length, " \t")])))
        return true;
    return FAIL(error,
                "%.*s would be taken for a comment; put the whole value in quotes, or a "
                "space on each side of the #",
                (int)length, comment);
}

bool ini_number(const char *text, bool whole, double *number, Error *error) {
    const char *digits = text + (*text == '+' || *text == '-');
    size_t before = strspn(digits, DIGITS);
    char mark = digits[before];
    bool marked = mark == '.' || mark == ',';
    size_t after = marked ? strspn(digits + before + 1, DIGITS) : 0;
    char plain[64], *end;
    text_copy(plain, sizeof plain, text);
    for (char *comma = plain; (comma = strchr(comma, ','));)
        *comma = '.';
    *number = strtod(plain, &end);
    if (before + after == 0 || (size_t)(end - plain) != strlen(text) || strpbrk(text, "xX"))
        return FAIL(error, "\"%s\" is not a number such as 1500 or 1.5", text);
    if (after == 3 && before >= 1 && before <= 3 && *digits != '0' && (mark == ',' || whole))
        return FAIL(error, "\"%s\" can be read in two ways; write %.0f or %g", text, *number * 1000,
                    *number);
    return true;
}
