#include "gateway/lobby/directory.h"

void directory_add(Directory *directory, const SiteLink *link) {
    LIST_EACH (valley, directory) {
        const SiteLink *known = valley->gateways.items;
        if (strcmp(known->path, link->path) == 0 &&
            (link->path[0] || strcmp(known->url, link->url) == 0)) {
            *LIST_PUSH(&valley->gateways) = *link;
            return;
        }
    }
    ListedValley valley = {0};
    *LIST_PUSH(&valley.gateways) = *link;
    *LIST_PUSH(directory) = valley;
}

void directory_free(Directory *directory) {
    LIST_EACH (valley, directory) {
        LIST_FREE(&valley->gateways);
        LIST_FREE(&valley->expected);
    }
    LIST_FREE(directory);
}

static void forget_oldest(ListedValley *valley, size_t count) {
    count = MIN(count, valley->expected.count);
    valley->expected.count -= count;
    if (count > 0)
        memmove(valley->expected.items, valley->expected.items + count,
                valley->expected.count * sizeof(Micros));
}

/* Those who have a seat or wait for one. */
static int64_t people_in(const Listing *listing) {
    return (int64_t)listing->info.occupancy.players + listing->info.occupancy.waiting;
}

void listed_valley_answered(ListedValley *valley, const Listing *listing) {
    forget_oldest(valley, (size_t)MAX(people_in(listing) - people_in(&valley->listing), 0));
    valley->listing = *listing;
    valley->failures = 0;
    valley->up = valley->ever_up = true;
}

bool listed_valley_failed(ListedValley *valley) {
    valley->asked = (valley->asked + 1) % valley->gateways.count;
    if (++valley->failures % valley->gateways.count != 0)
        return false;
    valley->up = false;
    return true;
}

static void forget_overdue(ListedValley *valley, Micros now) {
    size_t overdue = 0;
    while (overdue < valley->expected.count && valley->expected.items[overdue] <= now)
        overdue++;
    forget_oldest(valley, overdue);
}

/* From worst to best. Those who are expected may never come, so a seat that is free now counts. */
typedef enum { ROOM_NONE, ROOM_PROMISED, ROOM_FREE } Room;

typedef struct {
    Room room;
    int64_t merit; /* among valleys with the same kind of room */
} Fitness;

static Fitness fitness_of(const ListedValley *valley) {
    const Occupancy *occupancy = &valley->listing.info.occupancy;
    int64_t present = people_in(&valley->listing), all = present + (int64_t)valley->expected.count;
    int64_t seats =
        occupancy->busy ? MIN(occupancy->players, occupancy->max_players) : occupancy->max_players;
    if (all < seats)
        return (Fitness){ROOM_FREE, all};
    return (Fitness){present < seats ? ROOM_PROMISED : ROOM_NONE, seats - all};
}

static bool is_private(const ListedValley *valley) {
    return valley->listing.info.occupancy.needs_code;
}

ListedValley *directory_choose(Directory *directory, const char *game, Micros now) {
    ListedValley *chosen = NULL;
    Fitness best = {0};
    LIST_EACH (valley, directory) {
        if (!valley->up || is_private(valley) ||
            (game[0] && strcmp(game, valley->listing.info.texts.game) != 0))
            continue;
        forget_overdue(valley, now);
        Fitness fitness = fitness_of(valley);
        if (!chosen || fitness.room > best.room ||
            (fitness.room == best.room && fitness.merit > best.merit)) {
            chosen = valley;
            best = fitness;
        }
    }
    return chosen;
}

void listed_valley_expect(ListedValley *valley, Micros now) {
    if (valley->expected.count < DIRECTORY_EXPECTED_MAX)
        *LIST_PUSH(&valley->expected) = now + DIRECTORY_EXPECTED_FOR;
}

/* One that is down keeps what it was called, but none of its figures. One that has never answered
 * may be private, so not even its address is given. */
static json_t *valley_json(const ListedValley *valley, const HttpMessage *request) {
    static const char *const lasting[] = {"title", "name", "game"};
    if (!valley->ever_up)
        return json_pack("{s:b}", "up", false);
    json_t *entry = json_object(), *info = listing_json(&valley->listing);
    json_put(entry, "url", json_string(site_link_for(listed_valley_link(valley), request).text));
    json_put_flag(entry, "up", valley->up);
    if (valley->up)
        json_object_update(entry, info);
    for (size_t i = 0; i < COUNT_OF(lasting); i++)
        json_object_set(entry, lasting[i], json_object_get(info, lasting[i]));
    json_decref(info);
    return entry;
}

json_t *directory_json(const Directory *directory, const HttpMessage *request) {
    json_t *body = json_object(), *valleys = json_put(body, "valleys", json_array());
    LIST_EACH (valley, directory) {
        if (!is_private(valley))
            json_array_append_new(valleys, valley_json(valley, request));
    }
    return body;
}
