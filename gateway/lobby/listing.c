#include "gateway/lobby/listing.h"

#include "common/text/name.h"

/* Not json_put_text, which would spell out a line break. */
static void put_text(json_t *object, const char *key, const char *text) {
    json_t *value = json_string(text);
    json_put(object, key, value ? value : json_string(""));
}

json_t *listing_json(const Listing *listing) {
    const ValleyTexts *texts = &listing->info.texts;
    const Occupancy *occupancy = &listing->info.occupancy;
    json_t *object = json_object();
    put_text(object, "title", texts->title[0] ? texts->title : texts->name);
    put_text(object, "name", texts->name);
    put_text(object, "game", texts->game);
    json_put_count(object, "players", occupancy->players);
    json_put_count(object, "max_players", occupancy->max_players);
    json_put_count(object, "waiting", occupancy->waiting);
    json_put_flag(object, "needs_code", occupancy->needs_code);
    json_put_flag(object, "busy", occupancy->busy);
    put_text(object, "phase", listing->phase);
    json_put_flag(object, "paused", occupancy->paused);
    json_put_count(object, "day", listing->day);
    json_put_count(object, "seconds_left", listing->seconds_left);
    put_text(object, "welcome", texts->welcome);
    put_text(object, "contact", texts->contact);
    return object;
}

void listing_respond(HttpRequest *request, json_t *json) {
    char *body = json_line(json);
    http_respond(request, 200, "application/json",
                 HTTP_NO_STORE "Access-Control-Allow-Origin: *\r\n", span_of_text(body));
    free(body);
    json_decref(json);
}

bool lines_are_plain(const char *text) {
    char *copy = strdup(text), *rest = copy;
    REQUIRE(copy != NULL);
    bool plain = true;
    for (const char *line; plain && (line = strsep(&rest, "\n"));)
        plain = text_is_plain(line);
    free(copy);
    return plain;
}

/* Like a Wire, it remembers its first failure. */
typedef struct {
    const json_t *object;
    bool required; /* of the keys that are read next */
    const char *unfit;
} Fields;

static void check(Fields *fields, const char *key, bool fit) {
    if (!fit && !fields->unfit && (fields->required || json_object_get(fields->object, key)))
        fields->unfit = key;
}

static void read_text(Fields *fields, const char *key, char *to, size_t capacity) {
    const char *text = json_string_value(json_object_get(fields->object, key));
    check(fields, key, text && strlen(text) < capacity && lines_are_plain(text));
    text_copy(to, capacity, text ? text : "");
}

static uint32_t read_count(Fields *fields, const char *key) {
    const json_t *value = json_object_get(fields->object, key);
    json_int_t count = json_integer_value(value);
    check(fields, key, json_is_integer(value) && count >= 0 && count <= UINT32_MAX);
    return (uint32_t)count;
}

static bool read_flag(Fields *fields, const char *key) {
    const json_t *value = json_object_get(fields->object, key);
    check(fields, key, json_is_boolean(value));
    return json_is_true(value);
}

static void read_listing(Fields *fields, Listing *listing) {
    ValleyTexts *texts = &listing->info.texts;
    Occupancy *occupancy = &listing->info.occupancy;
    fields->required = true;
    read_text(fields, "title", texts->title, sizeof texts->title);
    read_text(fields, "game", texts->game, sizeof texts->game);
    occupancy->players = read_count(fields, "players");
    occupancy->max_players = read_count(fields, "max_players");
    occupancy->needs_code = read_flag(fields, "needs_code");
    read_text(fields, "phase", listing->phase, sizeof listing->phase);

    fields->required = false;
    read_text(fields, "name", texts->name, sizeof texts->name);
    occupancy->waiting = read_count(fields, "waiting");
    occupancy->busy = read_flag(fields, "busy");
    occupancy->paused = read_flag(fields, "paused");
    listing->day = read_count(fields, "day");
    listing->seconds_left = read_count(fields, "seconds_left");
    read_text(fields, "welcome", texts->welcome, sizeof texts->welcome);
    read_text(fields, "contact", texts->contact, sizeof texts->contact);
}

bool listing_parse(Span body, Listing *listing, Error *error) {
    json_t *object = json_loadb((const char *)body.data, body.size, 0, NULL);
    if (!object)
        return FAIL(error, "its answer is not JSON");
    Fields fields = {.object = object};
    read_listing(&fields, listing);
    json_decref(object);
    return !fields.unfit || FAIL(error, "its answer has no fit '%s'", fields.unfit);
}
