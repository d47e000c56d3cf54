/* json.h: shorthand over jansson for reports, so that every report writes its numbers alike. */
#pragma once

#include "proto/base/memory.h"

#include <jansson.h>

/* `item` is declared as each of an array's values in turn. `break` does not leave the loop. */
#define JSON_EACH(item, array)                                                                     \
    for (size_t item##_at = 0; item##_at < json_array_size(array); item##_at++)                    \
        for (json_t *item = json_array_get(array, item##_at); item; item = NULL)

/* Gives `value` to the object, and returns it. */
json_t *json_put(json_t *object, const char *key, json_t *value);
void json_put_count(json_t *object, const char *key, uint64_t count);
/* As 16 hexadecimal digits, since a JSON number would not hold it. */
void json_put_hash(json_t *object, const char *key, uint64_t hash);
void json_put_real(json_t *object, const char *key, double real);
void json_put_flag(json_t *object, const char *key, bool flag);
/* Escaped as in a log, so any bytes will do. */
void json_put_text(json_t *object, const char *key, const char *text);

/* As 2026-03-14T19:30:00Z. */
json_t *json_time(uint64_t unix_s);

/* The whole value and a newline, for the caller to free. */
char *json_line(const json_t *value);
/* Prints that on standard output. */
void json_print(const json_t *value);
