/* units.h: the names, sizes and limits that every part of Hirsel shares. */
#pragma once

#include "proto/base/wire.h"

#define HIRSEL_VERSION "0.2.0"

typedef uint32_t Tick;
typedef uint16_t Seat;    /* a player's place in the valley, numbered from 1 */
typedef uint32_t ChunkId; /* row * chunks per side + column */
typedef uint32_t NodeId;  /* one process of the cluster, for as long as it stays linked */
typedef uint64_t Micros;  /* a monotonic time, or a span of it */

#define MILLISECONDS(n) ((Micros)(n)*1000)
#define SECONDS(n) ((Micros)(n)*1000000)
#define NEVER UINT64_MAX

enum {
    TICKS_PER_S = 30,
    TICKS_PER_SNAPSHOT = 2,
    TICKS_PER_CENSUS = 6,

    CHUNK_M = 32,
    VALLEY_MAX_M = 8192,
    CHUNKS_MAX = (VALLEY_MAX_M / CHUNK_M) * (VALLEY_MAX_M / CHUNK_M),

    SEAT_NONE = 0,
    SEATS_MAX = 60000,
    SPAWN_MAX = 200,                      /* entities that come in together */
    LOOSE_MAX = 2000000,                  /* that a setting may ask for */
    ENTITIES_MAX = LOOSE_MAX + SPAWN_MAX, /* since the last spawn is a whole one */
    SHARDS_MAX = 64,
    GATEWAYS_MAX = 64,

    NAME_CAPACITY = 49, /* bytes of UTF-8, and the terminator */
    ADDRESS_CAPACITY = 272,
    HOST_CAPACITY = 65,
    PLAYER_ADDRESS_CAPACITY = 48,
};

#define TICK_S (1.0f / TICKS_PER_S)
#define TICK_TIME (SECONDS(1) / TICKS_PER_S)

/* Metres east and south of the valley's north-west corner, or a direction or velocity. */
typedef struct {
    float x, y;
} Vec;

static inline void vec_wire(Wire *wire, Vec *vec) {
    wire_f32(wire, &vec->x);
    wire_f32(wire, &vec->y);
}

static inline void seat_wire(Wire *wire, Seat *seat) {
    wire_u16(wire, seat);
    wire_check(wire, *seat <= SEATS_MAX);
}

/* A token or identity that a client holds, or the digest that the cluster keeps in its place. */
typedef struct {
    uint8_t bytes[16];
} Key;

static inline void key_wire(Wire *wire, Key *key) {
    wire_bytes(wire, key->bytes, sizeof key->bytes);
}

static inline bool key_equal(Key a, Key b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static inline bool key_is_blank(Key key) {
    return key_equal(key, (Key){{0}});
}

/* Who is behind a connection or a seat. A watcher has no seat, and a house dog no connection. */
typedef enum { KIND_PLAYER, KIND_BOT, KIND_WATCHER, KIND_HOUSE, KIND_COUNT } Kind;

static inline const char *kind_name(Kind kind) {
    static const char *const names[KIND_COUNT] = {"player", "bot", "watcher", "house"};
    return names[kind];
}
