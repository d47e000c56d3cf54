#include "gateway/cache/crowd.h"

#include "common/math/vec.h"
#include "proto/cluster/feed.h"

/* A chunk is thinned, and an avatar left out, only this far past the line, so that neither
 * flickers. */
#define SLACK 1.25f

enum {
    FEW = 4, /* that a chunk keeps, however large the crowd beside it */
    /* A crowd that grabs breaks groups up all the time, so their summaries go once a second. */
    GRABBING_SUMMARY_SKIPS = TICKS_PER_S / TICKS_PER_CENSUS - 1,
};

/* In a square round that chunk, as wide as the usual view. What nobody watches does not count. */
static uint32_t avatars_around(const Crowd *crowd, int side, ChunkId id) {
    Vec middle = vec_add(chunk_corner(side, id), (Vec){CHUNK_M / 2.0f, CHUNK_M / 2.0f});
    Vec half = {VIEW_WIDTH_M / 2.0f, VIEW_WIDTH_M / 2.0f};
    ChunkRange range = chunks_under(side, (Box){vec_sub(middle, half), vec_add(middle, half)});
    uint32_t avatars = 0;
    for (int row = range.top; row <= range.bottom; row++)
        for (int column = range.left; column <= range.right; column++)
            avatars += crowd->counts.items[row * side + column];
    return avatars;
}

static void hide(Crowd *crowd, Seat seat, ChunkId chunk, const Track *track, bool is_avatar) {
    uint32_t *first = LIST_AT(&crowd->first, seat);
    *LIST_PUSH(&crowd->hidden) = (HiddenTrack){chunk, is_avatar, *track, *first};
    *first = (uint32_t)crowd->hidden.count;
}

/* The turns give about `share` of them. `most` is for a crowd whose seats all have early ones. */
static void choose_avatars(Crowd *crowd, ChunkId id, const Tracks *avatars, float share) {
    share = MAX(share, FEW / (float)MAX(avatars->count, 1));
    size_t most = (size_t)(2 * share * (float)avatars->count) + FEW, shown = 0;
    LIST_EACH (avatar, avatars) {
        if (avatar->id > SEATS_MAX || bit_test(&crowd->rivals, avatar->id))
            continue;
        bool was_hidden = *LIST_AT(&crowd->first_before, avatar->id) != 0;
        if (crowd_turn(avatar->id) >= (was_hidden ? share : share * SLACK) || ++shown > most)
            hide(crowd, (Seat)avatar->id, id, avatar, true);
    }
}

static void find_crowds(Crowd *crowd, ChunkCache *cache, float shown) {
    LIST_ZERO(&crowd->counts, cache->chunks.count);
    for (size_t i = 0; i < cache->in_use.count; i++) {
        ChunkId id = cache->in_use.items[i];
        const CachedChunk *chunk = &cache->chunks.items[id];
        if (chunk->source != 0)
            crowd->counts.items[id] = (uint32_t)chunk->layers[CHUNK_DETAIL].state.avatars.count;
    }
    crowd->crowded.count = 0;
    for (size_t i = 0; i < cache->in_use.count; i++) {
        ChunkId id = cache->in_use.items[i];
        const CachedChunk *chunk = &cache->chunks.items[id];
        float around = chunk->source != 0 ? (float)avatars_around(crowd, cache->side, id) : 0;
        if (around > (chunk->is_thinned ? shown : shown * SLACK)) {
            choose_avatars(crowd, id, &chunk->layers[CHUNK_DETAIL].state.avatars, shown / around);
            *LIST_PUSH(&crowd->crowded) = id;
        } else if (chunk->is_thinned) {
            chunk_cache_send_whole(cache, id);
        }
    }
}

static bool is_hidden(const Crowd *crowd, uint32_t seat) {
    return seat < crowd->first.count && crowd->first.items[seat] != 0;
}

/* The first trait of a lifted entity is the seat that lifted it. */
static Seat lifted_by(const World *world, const Track *entity) {
    bool lifted = world->grabbing && game_bots[world->game]->is_lifted(entity);
    return lifted ? entity->traits[0] : SEAT_NONE;
}

static void draw_sample(Crowd *crowd, const World *world, ChunkId id, const ChunkState *whole) {
    chunk_state_clear(&crowd->sample);
    LIST_EACH (avatar, &whole->avatars)
        if (!is_hidden(crowd, avatar->id))
            *LIST_PUSH(&crowd->sample.avatars) = *avatar;
    LIST_EACH (entity, &whole->entities) {
        Seat seat = lifted_by(world, entity);
        if (is_hidden(crowd, seat) && !bit_test(&crowd->lifts_shown, seat))
            hide(crowd, seat, id, entity, false);
        else
            *LIST_PUSH(&crowd->sample.entities) = *entity;
    }
}

void crowd_thin(Crowd *crowd, ChunkCache *cache, const World *world, const WorldUpdate *update) {
    SWAP(crowd->first, crowd->first_before);
    crowd->first.count = crowd->hidden.count = crowd->rivals.count = 0;
    LIST_EACH (alert, &update->alerts)
        bit_set(&crowd->rivals, alert->alert.rival);
    cache->thinned_summary_skips = world->grabbing ? GRABBING_SUMMARY_SKIPS : 0;
    find_crowds(crowd, cache, (float)crowd_shown(world));
    LIST_EACH (id, &crowd->crowded) {
        draw_sample(crowd, world, *id, &cache->chunks.items[*id].layers[CHUNK_DETAIL].state);
        chunk_cache_send_thinned(cache, *id, &crowd->sample);
    }
}

const HiddenTrack *crowd_hidden(const Crowd *crowd, Seat seat, const HiddenTrack *after) {
    uint32_t number = after ? after->next : is_hidden(crowd, seat) ? crowd->first.items[seat] : 0;
    return number ? &crowd->hidden.items[number - 1] : NULL;
}

void crowd_free(Crowd *crowd) {
    LIST_FREE(&crowd->lifts_shown);
    LIST_FREE(&crowd->hidden);
    LIST_FREE(&crowd->first);
    LIST_FREE(&crowd->first_before);
    LIST_FREE(&crowd->counts);
    LIST_FREE(&crowd->crowded);
    LIST_FREE(&crowd->rivals);
    chunk_state_free(&crowd->sample);
}
