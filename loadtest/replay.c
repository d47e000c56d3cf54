#include "loadtest/replay.h"

#include "gateway/room.h"

typedef struct {
    Room *room;
    const Past *past;
    ReplayResult *result;
    bool astray; /* frames of other rules have been played, so this is not the valley that was */
    bool ended;  /* at a checkpoint that puts that right */
} Playback;

static bool has_checkpoint_at(const Past *past, Tick tick) {
    LIST_EACH (file, &past->files) {
        if (file->run == past->run && file->kind != FILE_JOURNAL && file->tick == tick)
            return true;
    }
    return false;
}

static void play(void *context, const JournalEntry *entry) {
    Playback *playback = context;
    ReplayResult *result = playback->result;
    playback->ended |=
        playback->astray && entry->same_rules && has_checkpoint_at(playback->past, result->last);
    if (playback->ended)
        return;
    if (entry->is_frame) {
        playback->astray |= !entry->same_rules;
        lead_play(room_lead(playback->room), entry->frame);
        room_tick(playback->room);
        result->ticks++;
        result->last = entry->tick;
    } else if (playback->astray || !entry->same_rules) {
        result->unchecked++;
    } else {
        result->checked++;
        if (room_hash(playback->room) != entry->hash && result->mismatches++ == 0)
            result->first_mismatch = entry->tick;
    }
}

/* Plays on from the loaded checkpoint for as long as it can, and loads the next if there is one. */
static bool play_stretch(Past *past, unsigned shards, ReplayResult *result) {
    result->last = past->history.kept.tick;
    Room *room =
        room_create(&(RoomConfig){.lead = {.past = past, .playback = true}, .shards = shards});
    Playback playback = {.room = room, .past = past, .result = result};
    bool readable = past_walk(past, result->last, play, &playback);
    result->hash = room_hash(room);
    room_destroy(room);
    if (!readable || !past_load_from(past, result->last + !playback.ended))
        return false;
    result->gaps += past->found && past->history.kept.tick > result->last;
    return true;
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
    while (past->found) {
        if (!play_stretch(past, shards, result))
            return false;
    }
    return true;
}
