#include "common/text/json.h"

#include "common/text/escape.h"
#include <time.h>

#include <math.h>

json_t *json_put(json_t *object, const char *key, json_t *value) {
    REQUIRE(json_object_set_new(object, key, value) == 0);
    return value;
}

void json_put_count(json_t *object, const char *key, uint64_t count) {
    json_put(object, key, json_integer((json_int_t)count));
}

void json_put_hash(json_t *object, const char *key, uint64_t hash) {
    json_put(object, key, json_sprintf("%016llx", (unsigned long long)hash));
}

void json_put_real(json_t *object, const char *key, double real) {
    json_put(object, key, isfinite(real) ? json_real(real) : json_null());
}

void json_put_flag(json_t *object, const char *key, bool flag) {
    json_put(object, key, json_boolean(flag));
}

void json_put_text(json_t *object, const char *key, const char *text) {
    char escaped[1024];
    text_escape(escaped, sizeof escaped, text);
    json_put(object, key, json_string(escaped));
}

json_t *json_time(uint64_t unix_s) {
    char text[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){(time_t)unix_s}, &parts))
        (void)strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return json_string(text);
}

char *json_line(const json_t *value) {
    char *text = json_dumps(value, JSON_REAL_PRECISION(6)), *line;
    REQUIRE(text != NULL && asprintf(&line, "%s\n", text) > 0);
    free(text);
    return line;
}

void json_print(const json_t *value) {
    char *line = json_line(value);
    (void)fputs(line, stdout);
    free(line);
}
