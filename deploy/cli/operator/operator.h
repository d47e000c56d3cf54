/* operator.h: what the operator's commands share: asking the lead, and reading its answers. */
#pragma once

#include "common/cluster/secret.h"
#include "common/http/http_client.h"
#include "common/text/json.h"
#include "deploy/cli/server_settings.h"

/* Reads the arguments of a command with those FOR_ bits. */
ServerSettings operator_settings(unsigned scope, const char *about, int argc, char **argv);

/* False after a complaint. */
bool operator_secret(const ServerSettings *settings, Secret *secret);
bool operator_pass(const ServerSettings *settings, AdminPass *pass);

/* Keeps to the lead of this moment, which is then the only admin address. Otherwise each request
 * looks for the lead anew. False after a complaint. */
bool operator_pin_lead(ServerSettings *settings);

/* After that: the admin page's address, with a pass. */
json_t *operator_page_url(const ServerSettings *settings, const char *digits);

/* Reads from the lead's admin port, with the pass if `privileged`. Anything but a 200 is a failure,
 * and has been complained of. */
bool operator_get(const ServerSettings *settings, const char *path, bool privileged, Bytes *answer);
/* Likewise, with the pass, for an answer too large to hold. */
bool operator_download(const ServerSettings *settings, const char *path, HttpSink sink);

/* Likewise, for a JSON object that has `key`. Null on failure. */
json_t *operator_fetch(const ServerSettings *settings, const char *path, bool privileged,
                       const char *key);

/* Likewise, to change something. It frees `fields`, and waits a while for a lead that is busy. */
json_t *operator_post(const ServerSettings *settings, const char *path, json_t *fields);

/* Prints the answer as JSON under --json, or else with `print`, and frees it. Returns the exit
 * status, which is a failure if there is no answer. */
int operator_print(const ServerSettings *settings, json_t *answer,
                   void (*print)(const json_t *answer));

/* A text from an answer, safe for a terminal. */
typedef struct {
    char text[2 * ANNOUNCEMENT_CAPACITY];
} SafeText;
SafeText text_at(const json_t *object, const char *key);
/* Of a row of standings: its rank or a dash, and `assisted` or else its kind. */
SafeText rank_of(const json_t *row);
SafeText tag_of(const json_t *row);
double number_at(const json_t *object, const char *key);
