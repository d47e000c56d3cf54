#include "shard/storage/score_change.h"

void score_change_wire(Wire *wire, ScoreChange *change) {
    WIRE_ENUM(wire, &change->kind, SCORE_CHANGE_KIND_COUNT);
    day_scores_wire(wire, &change->day);
    key_wire(wire, &change->player);
    wire_text(wire, change->name, sizeof change->name);
    wire_i64(wire, &change->boot);
    wire_span(wire, &change->bytes);
    WIRE_ENUM(wire, &change->series.kind, SERIES_KIND_COUNT);
    wire_u32(wire, &change->series.first_day);
    wire_u32(wire, &change->series.last_day);
    wire_text(wire, change->series.name, sizeof change->series.name);
    wire_u32(wire, &change->wish.day);
    wire_bool(wire, &change->wish.kept);
    wire_i64(wire, &change->wish.asked_ms);
}

Bytes score_change_encode(ScoreChange change) {
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    score_change_wire(&wire, &change);
    return bytes;
}

void score_queue_free(ScoreQueue *queue) {
    LIST_EACH (change, queue)
        LIST_FREE(change);
    LIST_FREE(queue);
}
