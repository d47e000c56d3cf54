#include "shard/lead/history.h"

#include "proto/hash.h"

static void save_ledger(Checkpoint *checkpoint, Ledger *ledger, uint64_t animals) {
    Wire wire = wire_writer(&checkpoint->ledger);
    ledger_wire(&wire, ledger);
    checkpoint->hash = animals + hash_span(span_of(&checkpoint->ledger));
}

void history_init(History *history) {
    *history = (History){0};
    save_ledger(&history->kept, &(Ledger){0}, 0);
}

static void checkpoint_free(Checkpoint *checkpoint) {
    LIST_FREE(&checkpoint->ledger);
    LIST_FREE(&checkpoint->lots);
}

void history_free(History *history) {
    checkpoint_free(&history->kept);
    checkpoint_free(&history->forming);
    LIST_FREE(&history->frames);
    LIST_FREE(&history->frame_starts);
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++)
        LIST_FREE(&history->pieces[slot]);
}

Tick history_head(const History *history) {
    return history->kept.tick + (Tick)history->frame_starts.count;
}

void history_add_frame(History *history, Frame *frame) {
    REQUIRE(frame->tick == history_head(history) + 1);
    *LIST_PUSH(&history->frame_starts) = history->frames.count;
    Wire wire = wire_writer(&history->frames);
    frame_wire(&wire, frame);
}

static size_t start_of(const History *history, size_t index) {
    return index < history->frame_starts.count ? history->frame_starts.items[index]
                                               : history->frames.count;
}

Span history_frame(const History *history, Tick tick) {
    REQUIRE(tick > history->kept.tick && tick <= history_head(history));
    size_t index = tick - history->kept.tick - 1, start = start_of(history, index);
    return (Span){history->frames.items + start, start_of(history, index + 1) - start};
}

static void forget_frames(History *history, size_t count) {
    size_t size = start_of(history, count);
    history->frames.count -= size;
    memmove(history->frames.items, history->frames.items + size, history->frames.count);
    history->frame_starts.count -= count;
    for (size_t i = 0; i < history->frame_starts.count; i++)
        history->frame_starts.items[i] = history->frame_starts.items[i + count] - size;
}

static void keep_if_whole(History *history) {
    if (history->awaited || history->forming.ledger.count == 0)
        return;
    forget_frames(history, history->forming.tick - history->kept.tick);
    SWAP(history->kept, history->forming);
    history_abandon(history);
}

void history_abandon(History *history) {
    history->awaited = 0;
    history->forming.ledger.count = history->forming.lots.count = 0;
    for (unsigned slot = 0; slot < SHARDS_MAX; slot++)
        history->pieces[slot].count = 0;
}

void history_begin(History *history, Tick tick, SlotSet shards) {
    history->forming.tick = tick;
    history->awaited = shards;
}

void history_add_piece(History *history, unsigned slot, Span piece, bool last) {
    Bytes *pieces = &history->pieces[slot];
    bytes_append(pieces, piece.data, piece.size);
    if (!last)
        return;
    bytes_append(&history->forming.lots, pieces->items, pieces->count);
    history->awaited &= ~slot_bit(slot);
    keep_if_whole(history);
}

void history_seal(History *history, Ledger *ledger, uint64_t animals) {
    save_ledger(&history->forming, ledger, animals);
    keep_if_whole(history);
}
