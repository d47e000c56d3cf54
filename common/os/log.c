#include "common/os/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <utf8proc.h>

enum { LINE_CAPACITY = 1024 };

static const char *process_name = "hirsel";
static LogLevel least_level = LOG_INFO;

void log_start(const char *process, LogLevel least) {
    process_name = process;
    least_level = least;
}

static bool is_printable(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF &&
           category != UTF8PROC_CATEGORY_ZL && category != UTF8PROC_CATEGORY_ZP;
}

void text_escape(char *to, size_t capacity, const char *text) {
    const char *end = text + strlen(text);
    size_t used = 0;
    while (text < end) {
        int32_t character;
        ptrdiff_t size = utf8proc_iterate((const uint8_t *)text, end - text, &character);
        bool plain = size > 0 && is_printable(character);
        size_t needed = plain ? (size_t)size : 4;
        if (used + needed >= capacity)
            break;
        if (plain)
            memcpy(to + used, text, needed);
        else
            (void)snprintf(to + used, needed + 1, "\\x%02x", (uint8_t)*text);
        used += needed;
        text += plain ? size : 1;
    }
    to[used] = '\0';
}

__attribute__((format(printf, 2, 0))) static void write_line(const char *prefix, const char *format,
                                                             va_list arguments) {
    char text[LINE_CAPACITY], escaped[LINE_CAPACITY];
    (void)vsnprintf(text, sizeof text, format, arguments);
    text_escape(escaped, sizeof escaped, text);
    (void)fprintf(stderr, "%s: %s\n", prefix, escaped);
}

void log_line(LogLevel level, const char *format, ...) {
    static const char *const names[] = {"debug", "info", "warning", "error"};
    if (level < least_level)
        return;
    struct timespec now;
    struct tm utc;
    char stamp[32], prefix[128];
    clock_gettime(CLOCK_REALTIME, &now);
    (void)strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    (void)snprintf(prefix, sizeof prefix, "%s.%03ldZ %s %s", stamp, now.tv_nsec / 1000000,
                   names[level], process_name);

    va_list arguments;
    va_start(arguments, format);
    write_line(prefix, format, arguments);
    va_end(arguments);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line("hirsel", format, arguments);
    va_end(arguments);
}
