#include "loadtest/replay.h"

#include "gateway/room.h"

typedef struct {
    Room *room;
    ReplayResult *result;
} Playback;

static void play(void *context, const JournalEntry *entry) {
    Playback *playback = context;
    ReplayResult *result = playback->result;
    if (entry->is_frame) {
        lead_play(room_lead(playback->room), entry->frame);
        room_tick(playback->room);
        result->ticks++;
        result->last = entry->tick;
    } else if (!entry->same_rules) {
        result->unchecked++;
    } else {
        result->checked++;
        if (room_hash(playback->room) != entry->hash && result->mismatches++ == 0)
            result->first_mismatch = entry->tick;
    }
}

static bool play_stretch(Past *past, unsigned shards, ReplayResult *result) {
    result->last = past->history.kept.tick;
    Room *room =
        room_create(&(RoomConfig){.lead = {.past = past, .playback = true}, .shards = shards});
    bool readable = past_walk(past, result->last, play, &(Playback){room, result});
    result->hash = room_hash(room);
    room_destroy(room);
    return readable;
}

bool replay_run(Past *past, unsigned shards, ReplayResult *result) {
    *result = (ReplayResult){0};
    if (!past_load_from(past, 0))
        return false;
    if (!past->found) {
        text_copy(past->error, sizeof past->error, "it holds no checkpoint to replay from");
        return false;
    }
    result->first = past->history.kept.tick;
    do {
        if (!play_stretch(past, shards, result) || !past_load_from(past, result->last + 1))
            return false;
        result->gaps += past->found;
    } while (past->found);
    return true;
}
