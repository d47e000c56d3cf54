/* outing.h: one dog's run on a field, in a Room.
 * The dog is an ordinary client: it is steered from its Sight, by its Input. The true sheep are
 * there to be measured, and never to steer by. */
#pragma once

#include "common/brain/handler.h"
#include "common/view/client.h"
#include "gateway/room.h"

typedef Input Steering(void *context, const Sight *sight);

typedef struct {
    Room *room;
    ConnectionId connection;
    Client client;
    Bytes unread;
    Steering *steering; /* asked once a snapshot; with none, the dog stands */
    void *context;

    uint32_t ticks; /* since the dog first saw the field */
    const Layout *layout;
    Motion dog;
    SheepList sheep; /* those that are loose, in no particular order */
} Outing;

/* A built-in valley, to be changed before it is played. */
Valley field_named(const char *name);

/* Returns once the dog sees the whole field. */
Outing *outing_start(const Valley *valley, uint32_t seed);
void outing_end(Outing *outing);

void outing_tick(Outing *outing);

/* Ticks, and is true, while sheep are loose and `until_s` has not come. */
bool outing_goes_on(Outing *outing, double until_s);

static inline double outing_seconds(const Outing *outing) {
    return (double)outing->ticks / TICKS_PER_S;
}

/* A Steering whose context is a Handler. */
Input steer_by_handler(void *handler, const Sight *sight);

/* The context of a Steering that holds a station behind the flock, wherever the goal is. */
typedef struct {
    Vec way; /* in which the flock is to go */
    float standoff_m;
    float speed; /* at most */
} Station;
Input steer_to_station(void *context, const Sight *sight);
