#include "shard/storage/replay_buffer.h"

void replay_buffer_init(ReplayBuffer *buffer, GameId game, uint32_t days_before) {
    *buffer = (ReplayBuffer){0};
    Wire wire = wire_writer(&buffer->kept.ledger);
    ledger_wire(&wire, &(Ledger){.game = game, .day.number = days_before});
}

void replay_buffer_free(ReplayBuffer *buffer) {
    checkpoint_free(&buffer->kept);
    checkpoint_free(&buffer->forming);
    LIST_EACH (frame, &buffer->frames)
        LIST_FREE(frame);
    LIST_FREE(&buffer->frames);
    LIST_FREE(&buffer->hashes);
    LIST_FREE(&buffer->ledger);
}

Tick replay_buffer_head(const ReplayBuffer *buffer) {
    return buffer->kept.tick + (Tick)buffer->frames_held;
}

void replay_buffer_add_frame(ReplayBuffer *buffer, Span frame) {
    bytes_set(LIST_AT(&buffer->frames, buffer->frames_held), frame);
    buffer->frames_held++;
}

Span replay_buffer_frame(const ReplayBuffer *buffer, Tick tick) {
    REQUIRE(tick > buffer->kept.tick && tick <= replay_buffer_head(buffer));
    return span_of(&buffer->frames.items[tick - buffer->kept.tick - 1]);
}

void replay_buffer_add_hash(ReplayBuffer *buffer, TickHash hash) {
    *LIST_PUSH(&buffer->hashes) = hash;
}

const TickHash *replay_buffer_hash(const ReplayBuffer *buffer, Tick tick) {
    LIST_EACH (known, &buffer->hashes) {
        if (known->tick == tick)
            return known;
    }
    return NULL;
}

static void forget_frames(ReplayBuffer *buffer, size_t count) {
    buffer->frames_held -= count;
    for (size_t i = 0; i < buffer->frames_held; i++)
        SWAP(buffer->frames.items[i], buffer->frames.items[i + count]);
}

void replay_buffer_keep(ReplayBuffer *buffer) {
    if (buffer->forming.tick > buffer->kept.tick)
        forget_frames(buffer, buffer->forming.tick - buffer->kept.tick);
    SWAP(buffer->kept, buffer->forming);
    while (buffer->hashes.count > 0 && buffer->hashes.items[0].tick <= buffer->kept.tick)
        LIST_REMOVE(&buffer->hashes, 0);
    replay_buffer_abandon(buffer);
}

static void keep_if_whole(ReplayBuffer *buffer) {
    if (!buffer->awaited && buffer->forming.ledger.count > 0)
        replay_buffer_keep(buffer);
}

void replay_buffer_abandon(ReplayBuffer *buffer) {
    buffer->awaited = 0;
}

void replay_buffer_begin(ReplayBuffer *buffer, Tick tick, bool dawn, SlotSet shards) {
    checkpoint_clear(&buffer->forming);
    LIST_RESERVE(&buffer->forming.blobs, buffer->kept.blobs.count); /* growing would copy them */
    buffer->forming.tick = tick;
    buffer->forming.dawn = dawn;
    buffer->awaited = shards;
    memset(buffer->unmatched, 0, sizeof buffer->unmatched);
}

void replay_buffer_expect(ReplayBuffer *buffer, unsigned slot, uint64_t hash) {
    buffer->unmatched[slot] += hash;
}

bool replay_buffer_add_piece(ReplayBuffer *buffer, unsigned slot, Span piece, bool last,
                             const World *world) {
    uint64_t hash;
    bool sound = checkpoint_check_blobs(piece, world, &hash);
    buffer->unmatched[slot] -= hash;
    if (!sound || (last && buffer->unmatched[slot] != 0))
        return false;
    bytes_append(&buffer->forming.blobs, piece.data, piece.size);
    if (last) {
        buffer->awaited &= ~slot_bit(slot);
        keep_if_whole(buffer);
    }
    return true;
}

uint64_t replay_buffer_hash_ledger(ReplayBuffer *buffer, Ledger *ledger) {
    buffer->ledger.count = 0;
    Wire wire = wire_writer(&buffer->ledger);
    ledger_wire(&wire, ledger);
    return hash_span(span_of(&buffer->ledger));
}

void replay_buffer_seal(ReplayBuffer *buffer) {
    SWAP(buffer->forming.ledger, buffer->ledger);
    keep_if_whole(buffer);
}
