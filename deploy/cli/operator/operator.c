#include "deploy/cli/operator/operator.h"

#include "common/http/http_deferred.h"
#include "common/http/lead_finder.h"
#include "common/os/clock.h"
#include "common/text/escape.h"
#include "deploy/cli/valley_set.h"

#include <uv.h>

#define BUSY_WAIT SECONDS(10)
enum { BUSY = 503, ASK_AGAIN_MS = 50 };

ServerSettings operator_settings(unsigned scope, const char *about, int argc, char **argv) {
    Usage usage = server_usage(scope, about);
    ServerSettings settings = {0};
    command_line_read(&usage, argc, argv, &settings);
    Error error;
    if (!settings.only && settings.valleys.count > 0 &&
        usage_source(&usage, "admin") != SOURCE_FLAG && usage_source(&usage, "data") != SOURCE_FLAG)
        command_exit(FAIL_WITH(EXIT_USAGE, "there are several valleys; name one with --only"));
    if (!valley_set_narrow(&usage, &settings, &error))
        command_exit(FAIL_WITH(EXIT_USAGE, "%s", error.text));
    return settings;
}

bool operator_secret(const ServerSettings *settings, Secret *secret) {
    Error error;
    char path[PATH_MAX];
    bool read = secret_read(server_secret_path(settings, path), secret, &error);
    if (!read)
        complain("%s; name the lead's with --secret-file or --data", error.text);
    return read;
}

bool operator_pass(const ServerSettings *settings, AdminPass *pass) {
    const char *given = settings->host.pass;
    if (given) {
        bool fits =
            strlen(given) == (size_t)2 * PROOF_BYTES && !given[strspn(given, "0123456789abcdef")];
        (void)snprintf(pass->text, sizeof pass->text, "Bearer %s", given);
        if (!fits)
            complain("a pass is the %d hexadecimal digits that follow #pass=", 2 * PROOF_BYTES);
        return fits;
    }
    Secret secret;
    if (!operator_secret(settings, &secret))
        return false;
    *pass = secret_admin_pass(&secret);
    return true;
}

static json_t *parse(const Bytes *bytes) {
    return json_loadb((const char *)bytes->items, bytes->count, 0, NULL);
}

static void complain_of(const Address *lead, const HttpResponse *response) {
    json_t *body = parse(&response->body);
    const char *why = json_string_value(json_object_get(body, "error"));
    Error error;
    if (lead_is_elsewhere(response, &error))
        complain("%s does not lead: %s. Give --admin the addresses of both",
                 address_text(lead).text, error.text);
    else if (why)
        complain("%s", why);
    else
        complain("%s answered %d, so it is not a lead's admin port", address_text(lead).text,
                 response->status);
    json_decref(body);
}

/* The lead answers these only when its disk has done its part. */
static bool waits_for_disk(const char *path) {
    static const char *const routes[] = {"/scores",     "/season", "/event",
                                         "/recordings", "/export", "/backup"};
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (text_starts_with(path, routes[i]))
            return true;
    }
    return false;
}

static bool find_lead(const ServerSettings *settings, Micros until, Address *lead) {
    Error error;
    if (lead_find(&settings->admin, until, lead, &error))
        return true;
    complain("%s", error.text);
    return false;
}

bool operator_pin_lead(ServerSettings *settings) {
    Address lead;
    if (!find_lead(settings, clock_now() + BUSY_WAIT, &lead))
        return false;
    settings->admin = (Addresses){{lead}, 1};
    return true;
}

json_t *operator_page_url(const ServerSettings *settings, const char *digits) {
    Address lead = address_dialable(settings->admin.items[0]);
    return json_sprintf("http://%s/#pass=%s", address_text(&lead).text, digits);
}

static bool call_once(const Address *lead, HttpCall call, HttpResponse *response) {
    Error error;
    if (http_call(lead, call, response, &error))
        return true;
    if (response->sent)
        complain("the lead at %s did not answer: %s%s", address_text(lead).text, error.text,
                 call.body
                     ? ". The change may have taken effect, or may yet; look before you ask again"
                     : "");
    else
        complain("cannot reach the lead at %s: %s", address_text(lead).text, error.text);
    return false;
}

/* Only a 503 shows that a request was not carried out, so after nothing else is it sent again. */
static bool call_lead(const ServerSettings *settings, HttpCall call, Address *lead,
                      HttpResponse *response) {
    bool for_any_candidate = strcmp(call.path, "/alone") == 0;
    *lead = settings->admin.items[0];
    for (Micros until = clock_now() + BUSY_WAIT;; uv_sleep(ASK_AGAIN_MS)) {
        if (!(for_any_candidate || find_lead(settings, until, lead)) ||
            !call_once(lead, call, response))
            return false;
        bool worth_repeating = lead_is_elsewhere(response, &(Error){""}) ? settings->admin.count > 1
                                                                         : call.body != NULL;
        if (response->status != BUSY || !worth_repeating || clock_now() >= until)
            return true;
        LIST_FREE(&response->body);
    }
}

/* With a body it is a POST. `lead` is who answered. */
static bool ask(const ServerSettings *settings, HttpCall call, bool privileged, Address *lead,
                Bytes *answer) {
    AdminPass pass;
    if (privileged && !operator_pass(settings, &pass))
        return false;
    call.authorization = privileged ? pass.text : NULL;
    call.silence_ms = call.body || waits_for_disk(call.path) ? HTTP_DEFERRED_MS : HTTP_CLIENT_MS;
    HttpResponse response;
    if (!call_lead(settings, call, lead, &response))
        return false;
    if (response.status == 200)
        SWAP(*answer, response.body);
    else
        complain_of(lead, &response);
    LIST_FREE(&response.body);
    return response.status == 200;
}

static json_t *ask_for_object(const ServerSettings *settings, const char *path, bool privileged,
                              const char *body, const char *key) {
    Bytes answer = {0};
    Address lead;
    if (!ask(settings, (HttpCall){.path = path, .body = body}, privileged, &lead, &answer))
        return NULL;
    json_t *object = parse(&answer);
    LIST_FREE(&answer);
    if (json_object_get(object, key))
        return object;
    json_decref(object);
    complain("what answers at %s is not a lead's admin port", address_text(&lead).text);
    return NULL;
}

bool operator_get(const ServerSettings *settings, const char *path, bool privileged,
                  Bytes *answer) {
    return ask(settings, (HttpCall){.path = path}, privileged, &(Address){0}, answer);
}

bool operator_download(const ServerSettings *settings, const char *path, HttpSink sink) {
    Bytes rest = {0};
    bool answered =
        ask(settings, (HttpCall){.path = path, .sink = sink}, true, &(Address){0}, &rest);
    LIST_FREE(&rest);
    return answered;
}

json_t *operator_fetch(const ServerSettings *settings, const char *path, bool privileged,
                       const char *key) {
    return ask_for_object(settings, path, privileged, NULL, key);
}

json_t *operator_post(const ServerSettings *settings, const char *path, json_t *fields) {
    char *body = json_line(fields);
    json_t *answer = ask_for_object(settings, path, true, body, "done");
    free(body);
    json_decref(fields);
    return answer;
}

int operator_print(const ServerSettings *settings, json_t *answer,
                   void (*print)(const json_t *answer)) {
    if (!answer)
        return EXIT_FAILURE;
    (settings->json ? json_print : print)(answer);
    json_decref(answer);
    return EXIT_SUCCESS;
}

SafeText text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    SafeText safe;
    text_escape(safe.text, sizeof safe.text, text ? text : "?");
    return safe;
}

double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

SafeText rank_of(const json_t *row) {
    SafeText rank = {"-"};
    if (json_is_integer(json_object_get(row, "rank")) && !json_object_get(row, "unranked"))
        (void)snprintf(rank.text, sizeof rank.text, "%.0f", number_at(row, "rank"));
    return rank;
}

SafeText tag_of(const json_t *row) {
    return json_is_true(json_object_get(row, "assisted")) ? (SafeText){"assisted"}
                                                          : text_at(row, "kind");
}
