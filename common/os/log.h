/* log.h: lines on standard error. Whatever the text holds, each call writes exactly one line, and
 * nothing that a terminal would obey. */
#pragma once

#include "proto/outbox.h"

typedef enum { LOG_AS_TEXT, LOG_AS_JSON } LogFormat;

/* `process` is put on every line, since those of a cluster may share a terminal. */
void log_start(const char *process, LogLevel least);

__attribute__((format(printf, 2, 3))) void log_line(LogLevel level, const char *format, ...);

/* "hirsel: ...", for a command that cannot do what it was asked. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* Copies text with control characters and broken UTF-8 spelt as \xNN, cut to fit. */
void text_escape(char *to, size_t capacity, const char *text);
