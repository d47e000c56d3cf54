#include "common/state/day_scores.h"

void score_wire(Wire *wire, Score *score) {
    key_wire(wire, &score->player);
    /* They share a byte, so that a ledger with no assisted score is as it always was. */
    unsigned both = wire_choice(wire, score->kind + KIND_COUNT * score->assisted, 2 * KIND_COUNT);
    score->kind = both % KIND_COUNT;
    score->assisted = both >= KIND_COUNT;
    wire_varint(wire, &score->score);
    wire_text(wire, score->name, sizeof score->name);
}

Key join_player(const Join *join) {
    if (join->kind == KIND_HOUSE)
        return (Key){{(uint8_t)join->seat, (uint8_t)(join->seat >> 8), join->tenancy}};
    return key_is_blank(join->identity) ? join->token : join->identity;
}

Score score_for(const Join *join, uint32_t score) {
    Score made = {.player = join_player(join), .kind = join->kind, .score = score};
    text_copy(made.name, sizeof made.name, join->name);
    return made;
}

void day_scores_wire(Wire *wire, DayScores *day) {
    wire_u64(wire, &day->run_id);
    wire_u32(wire, &day->day);
    wire_u32(wire, &day->ticks);
    wire_u32(wire, &day->peak_players);
    wire_bool(wire, &day->ranks_assisted);
    WIRE_LIST(wire, &day->scores, SEATS_MAX + DEPARTED_MAX, score_wire);
}
