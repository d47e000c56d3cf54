#include "proto/cluster/tick.h"

void stamp_wire(Wire *wire, Stamp *stamp) {
    wire_u32(wire, &stamp->epoch);
    wire_u32(wire, &stamp->tick);
}

void tick_begin_wire(Wire *wire, TickBegin *begin) {
    wire_bool(wire, &begin->live);
    wire_bool(wire, &begin->hashed);
    wire_bool(wire, &begin->checkpoint);
    wire_bool(wire, &begin->at_once);
    wire_bool(wire, &begin->has_map);
}

void epoch_break_wire(Wire *wire, EpochBreak *failure) {
    WIRE_ENUM(wire, &failure->cause, BREAK_CAUSE_COUNT);
    wire_u32(wire, &failure->neighbour);
}

void chunk_blob_wire(Wire *wire, ChunkBlob *blob) {
    wire_varint(wire, &blob->chunk);
    wire_span(wire, &blob->contents);
}

Span chunk_blobs_take(Span *blobs, size_t least) {
    Wire rest = wire_reader(*blobs);
    while (wire_has_more(&rest) && blobs->size - rest.in.size < least)
        chunk_blob_wire(&rest, &(ChunkBlob){0});
    Span taken = {blobs->data, blobs->size - rest.in.size};
    *blobs = rest.in;
    return taken;
}

static void chunk_work_wire(Wire *wire, ChunkWork *work) {
    wire_varint(wire, &work->chunk);
    wire_varint(wire, &work->work);
}

void report_wire(Wire *wire, Report *report) {
    wire_varint(wire, &report->entities);
    wire_varint(wire, &report->avatars);
    wire_varint(wire, &report->cpu_us);
    wire_varint(wire, &report->wall_us);
    wire_u64(wire, &report->hash);
    WIRE_LIST(wire, &report->work, CHUNKS_MAX, chunk_work_wire);
    WIRE_LIST(wire, &report->toggled, SEATS_MAX, seat_wire);
}

void report_free(Report *report) {
    LIST_FREE(&report->work);
    LIST_FREE(&report->toggled);
}
