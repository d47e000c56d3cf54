/* operator.h: what the operator's commands share: asking the lead, and reading its answers. */
#pragma once

#include "common/os/json.h"
#include "deploy/cli/server_settings.h"

/* Asks the lead's admin port, proving the secret if `privileged`. Anything but a 200 is a failure,
 * and has been complained of. */
bool operator_ask(const ServerSettings *settings, const char *method, const char *path,
                  bool privileged, Bytes *answer);

/* Likewise, for a JSON object that has an array under `key`. Null on failure. */
json_t *operator_fetch(const ServerSettings *settings, const char *path, const char *key);

/* A text from an answer, safe for a terminal. */
typedef struct {
    char text[4 * NAME_CAPACITY];
} Word;
Word word_at(const json_t *object, const char *key);
double number_at(const json_t *object, const char *key);
