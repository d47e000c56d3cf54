#include "shard/lead/herald.h"

#include "proto/picture.h"

static Wire start_message(Herald *herald) {
    herald->message.count = 0;
    return wire_writer(&herald->message);
}

static void proclaim(Herald *herald, ClusterType type) {
    LIST_EACH (gateway, herald->gateways) {
        Wire wire = mesh_send(herald->mesh, *gateway, type);
        wire_bytes(&wire, herald->message.items, herald->message.count);
    }
}

static FlockNews flock_news(const Flock *flock) {
    uint32_t ring =
        flock->ring_full_ticks ? flock->ring_ticks * RING_FULL / flock->ring_full_ticks : 0;
    return (FlockNews){.id = flock->id,
                       .place = flock->centre,
                       .count = (uint16_t)MIN(flock->count, UINT16_MAX),
                       .radius_m = (uint16_t)(flock->radius_m + 1),
                       .owner = flock->owner,
                       .taker = flock->taker,
                       .robbed = flock->robbed,
                       .ring = (uint8_t)MIN(ring, RING_FULL)};
}

void herald_news(Herald *herald, const Ledger *ledger) {
    News *news = &herald->news;
    news->tick = ledger->tick;
    news->day = ledger->day;
    news->flocks.count = news->dogs.count = 0;
    LIST_EACH (flock, &ledger->flocks.all)
        *LIST_PUSH(&news->flocks) = flock_news(flock);
    LIST_EACH (entry, &ledger->seats) {
        if (entry->taken)
            *LIST_PUSH(&news->dogs) = (DogNews){entry->join.seat, entry->place, entry->score};
    }
    Wire wire = start_message(herald);
    news_wire(&wire, news);
    proclaim(herald, CLUSTER_NEWS);
}

void herald_standings(Herald *herald, const Ledger *ledger, bool final) {
    Standings standings;
    ledger_standings(ledger, &standings);
    standings.final = final;
    Wire wire = start_message(herald);
    standings_wire(&wire, &standings);
    proclaim(herald, CLUSTER_STANDINGS);
}

void herald_all_time(Herald *herald, const Warden *warden) {
    Standings shown = herald->all_time;
    for (uint8_t place = 0; place < shown.count; place++)
        warden_vet_name(warden, (Key){{place}}, shown.best[place].who.name);
    Wire wire = start_message(herald);
    standings_wire(&wire, &shown);
    proclaim(herald, CLUSTER_ALL_TIME);
}

void herald_announcement(Herald *herald) {
    Wire wire = start_message(herald);
    announcement_wire(&wire, &herald->announcement);
    proclaim(herald, CLUSTER_ANNOUNCEMENT);
}

void herald_announce(Herald *herald, const char *text, Micros lasting) {
    herald->announcement.number++;
    text_copy(herald->announcement.text, sizeof herald->announcement.text, text);
    herald->announced_until = mesh_now(herald->mesh) + lasting;
    herald_announcement(herald);
}

void herald_poll(Herald *herald, Micros now) {
    if (herald->announcement.text[0] && now >= herald->announced_until)
        herald_announce(herald, "", 0);
}

void herald_free(Herald *herald) {
    news_free(&herald->news);
    LIST_FREE(&herald->message);
}
