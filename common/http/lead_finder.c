#include "common/http/lead_finder.h"

#include "common/os/clock.h"

#include <jansson.h>
#include <uv.h>

enum { GLANCE_MS = 1000, ASK_AGAIN_MS = 100 };

typedef struct {
    Address lead;
    json_int_t term; /* -1 until a lead has answered */
    bool may_change; /* a standby answered, or somebody was slow */
    Error causes;
} Search;

static json_t *parse(const HttpResponse *response) {
    return json_loadb((const char *)response->body.items, response->body.count, 0, NULL);
}

bool lead_is_elsewhere(const HttpResponse *response, Error *error) {
    json_t *body = parse(response);
    bool standby = json_is_true(json_object_get(body, "standby"));
    const char *lead = json_string_value(json_object_get(body, "lead"));
    const char *waiting = json_string_value(json_object_get(body, "waiting"));
    if (standby && lead && *lead)
        error_set(error, "it is a standby of the lead at %s", lead);
    else if (standby && waiting && *waiting)
        error_set(error, "it is a standby, and %s", waiting);
    else if (standby)
        error_set(error, "it is a standby, and knows of no lead");
    json_decref(body);
    return standby;
}

static void add_cause(Search *search, const Address *address, const Error *cause) {
    error_set(&search->causes, "%s%s%s: %s", search->causes.text, *search->causes.text ? "; " : "",
              address_text(address).text, cause->text);
}

/* A lead that is cut off may not know yet that it was replaced, so the highest term counts. */
static void glance_at(Search *search, const Address *address) {
    HttpCall call = {.path = "/status", .connect_ms = GLANCE_MS, .silence_ms = GLANCE_MS};
    HttpResponse response;
    Error cause;
    if (http_call(address, call, &response, &cause)) {
        json_t *status = parse(&response);
        json_int_t term = json_integer_value(json_object_get(status, "term"));
        if (json_object_get(status, "shards") && term > search->term) {
            search->lead = *address;
            search->term = term;
        }
        error_set(&cause, "it is not a lead's admin port");
        search->may_change |= lead_is_elsewhere(&response, &cause);
        json_decref(status);
        LIST_FREE(&response.body);
    }
    search->may_change |= response.timed_out;
    add_cause(search, address, &cause);
}

static Search search_all(const Addresses *candidates) {
    Search search = {.term = -1};
    for (size_t i = 0; i < candidates->count; i++) {
        Endpoints endpoints;
        Error cause;
        if (!address_resolve(&candidates->items[i], &endpoints, &cause)) {
            add_cause(&search, &candidates->items[i], &cause);
            continue;
        }
        for (size_t each = 0; each < endpoints.count; each++) {
            Address address = address_of(&endpoints.items[each]);
            glance_at(&search, &address);
        }
    }
    return search;
}

bool lead_find(const Addresses *candidates, Micros until, Address *lead, Error *error) {
    Endpoints endpoints;
    *lead = candidates->items[0];
    if (candidates->count == 1 &&
        !(address_resolve(lead, &endpoints, error) && endpoints.count > 1))
        return true;
    Search search;
    while ((search = search_all(candidates)).term < 0 && search.may_change && clock_now() < until)
        uv_sleep(ASK_AGAIN_MS);
    *lead = search.lead;
    return search.term >= 0 || FAIL(error, "cannot reach the lead at %s", search.causes.text);
}
