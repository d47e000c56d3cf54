#include "shard/lead/history.h"

#include "proto/hash.h"

void history_init(History *history, uint32_t days_before) {
    *history = (History){0};
    Wire wire = wire_writer(&history->kept.ledger);
    ledger_wire(&wire, &(Ledger){.day.number = days_before});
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
}

Tick history_head(const History *history) {
    return history->kept.tick + (Tick)history->frame_starts.count;
}

void history_add_frame(History *history, Span frame) {
    *LIST_PUSH(&history->frame_starts) = history->frames.count;
    bytes_append(&history->frames, frame.data, frame.size);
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
}

void history_begin(History *history, Tick tick, bool dawn, SlotSet shards) {
    history_abandon(history);
    history->forming.tick = tick;
    history->forming.dawn = dawn;
    history->awaited = shards;
}

void history_add_piece(History *history, unsigned slot, Span piece, bool last) {
    bytes_append(&history->forming.lots, piece.data, piece.size);
    if (!last)
        return;
    history->awaited &= ~slot_bit(slot);
    keep_if_whole(history);
}

uint64_t history_seal(History *history, Ledger *ledger) {
    Wire wire = wire_writer(&history->forming.ledger);
    ledger_wire(&wire, ledger);
    uint64_t hash = hash_span(span_of(&history->forming.ledger));
    keep_if_whole(history);
    return hash;
}
