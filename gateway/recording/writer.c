#include "gateway/recording/writer.h"

#include "shard/lead/broadcast.h"

#include <stdio.h>

enum { TICKS_PER_TABLE = 2 * TICKS_PER_S };

static void start(RecordingWriter *writer, const Ledger *ledger, const Region *region) {
    RecordingIndex *index = &writer->index;
    World world = region->world;
    Wire wire = wire_writer(&index->world);
    world_wire(&wire, &world);
    text_copy(index->game, sizeof index->game, game_tools[world.game]->name);
    index->side = world.side;
    index->day = ledger->day.number;
    index->first_tick = ledger->tick - ledger->tick % TICKS_PER_SNAPSHOT;
    LIST_ZERO(&writer->parts, recording_segment_parts(world.side));
    LIST_ZERO(&writer->held, world_chunk_count(&world));
    LIST_ZERO(&writer->next, world_chunk_count(&world));
    summary_index_update(&writer->summaries, world.side, &writer->update);
}

static void vet(const RecordingWriter *writer, Key player, Kind kind, char name[NAME_CAPACITY]) {
    if (kind != KIND_HOUSE)
        moderation_vet_name(writer->moderation, player, name);
}

static SeatName shown_name(const RecordingWriter *writer, const Join *join) {
    SeatName shown = join_seat_name(join);
    vet(writer, join_player(join), join->kind, shown.name);
    return shown;
}

static void offer_moment(RecordingWriter *writer, const Ledger *ledger, uint8_t kind,
                         const GameMoment *found) {
    Tick first = writer->index.first_tick;
    Tick from = MAX(found->from, first);
    RankedMoment offered = {.moment = {(from - first) / TICKS_PER_SNAPSHOT, .kind = kind},
                            .size = found->size};
    const SeatEntry *own = ledger_seat(ledger, found->seat),
                    *other = ledger_seat(ledger, found->other);
    if ((found->seat && !own) || (found->other && !other))
        return;
    if (own) {
        offered.player = join_player(ledger_join(ledger, own));
        offered.moment.seat = found->seat;
        text_copy(offered.moment.name, NAME_CAPACITY,
                  shown_name(writer, ledger_join(ledger, own)).name);
        if (own->score > 0 && !ranking_find(writer->result, offered.player, own->kind) &&
            kind != MOMENT_ARRIVAL)
            return;
    }
    (void)snprintf(offered.moment.text, sizeof offered.moment.text, "%s%s", found->text,
                   other ? shown_name(writer, ledger_join(ledger, other)).name : "");
    moments_offer(&writer->moments, offered);
}

static void note_names(RecordingWriter *writer, const Ledger *ledger, bool all) {
    writer->head.names.count = 0;
    LIST_EACH (entry, &ledger->seats) {
        if (!entry->taken)
            continue;
        const Join *join = ledger_join(ledger, entry);
        SeatName *named = LIST_AT(&writer->named, join->seat);
        bool arrived = named->seat == SEAT_NONE || named->tenancy != join->tenancy;
        if (!all && !arrived && strcmp(named->name, join->name) == 0)
            continue;
        *named = join_seat_name(join);
        *LIST_PUSH(&writer->head.names) = shown_name(writer, join);
        if (arrived)
            offer_moment(writer, ledger, MOMENT_ARRIVAL,
                         &(GameMoment){ledger->tick, join->seat, .text = "arrives"});
    }
}

static void note_leader(RecordingWriter *writer, const Ledger *ledger) {
    const RankedTable *table = &writer->board.table;
    const Standing *top = &table->standings.best[0];
    const SeatEntry *entry = table->leaders == 1 ? ledger_seat(ledger, top->who.seat) : NULL;
    if (!entry || key_equal(join_player(ledger_join(ledger, entry)), writer->leader))
        return;
    writer->leader = join_player(ledger_join(ledger, entry));
    GameMoment lead = {ledger->tick - MIN(ledger->tick, 2 * TICKS_PER_TABLE), top->who.seat,
                       .size = top->score};
    (void)snprintf(lead.text, sizeof lead.text, "takes the lead, with %u", top->score);
    offer_moment(writer, ledger, MOMENT_LEADER, &lead);
}

static void set_table(RecordingWriter *writer, const Ledger *ledger, const Ranking *ranking) {
    writer->board.table = (RankedTable){.standings = {.day = ledger->day.number,
                                                      .final = ranking == writer->result,
                                                      .avatars = ledger_seats_taken(ledger)}};
    leaderboard_fill(&writer->board, ranking, ledger);
    writer->table.count = 0;
    Wire wire = wire_writer(&writer->table);
    ranked_table_wire(&wire, &writer->board.table);
    writer->table_due = true;
    note_leader(writer, ledger);
}

static void rank_scores(RecordingWriter *writer, const Ledger *ledger) {
    ledger_scores(ledger, &writer->scores);
    ranking_clear(&writer->ranking);
    LIST_EACH (score, &writer->scores) {
        vet(writer, score->player, score->kind, score->name);
        if (ranking_find(writer->result, score->player, score->kind))
            ranking_add(&writer->ranking, score->player, score->kind, score->name, score->score,
                        score->assisted);
    }
    ranking_finish(&writer->ranking, writer->result->scorers == writer->result->rows.count);
    set_table(writer, ledger, &writer->ranking);
}

static void draw_chunks(RecordingWriter *writer, const Ledger *ledger, const Region *region,
                        bool with_summaries) {
    int side = writer->index.side;
    if (ledger->tick % TICKS_PER_CENSUS == 0) {
        writer->update.summaries.count = writer->update.alerts.count = 0;
        game_leads[ledger->game]->summarize(ledger, &writer->update);
        summary_index_update(&writer->summaries, side, &writer->update);
    }
    for (ChunkId id = 0; id < writer->next.count; id++) {
        ChunkState *next = &writer->next.items[id];
        next->avatars.count = 0;
        region->game->draw(region->entities, id, ledger->tick, &next->entities);
        if (with_summaries)
            summary_index_draw(&writer->summaries, id, &writer->held.items[id].summaries,
                               &next->summaries);
    }
    LIST_EACH (avatar, &region->avatars) {
        Tracks *avatars = &writer->next.items[chunk_at(side, avatar->motion.place)].avatars;
        detail_track_set(LIST_PUSH(avatars), avatar->seat, avatar->motion.place, avatar->signal,
                         avatar->tenancy);
    }
}

static void end_segment(RecordingWriter *writer) {
    LIST_EACH (part, &writer->parts) {
        recording_seal(part);
        bytes_append(&writer->out, part->items, part->count);
        *LIST_PUSH(&writer->index.parts) = (ByteRange){.size = MIN(part->count, UINT32_MAX)};
        part->count = 0;
    }
}

static void add_frame(RecordingWriter *writer, const Ledger *ledger, const Region *region,
                      uint32_t ticks_left) {
    bool first = writer->index.frames % SEGMENT_FRAMES == 0,
         with_summaries = first || ledger->tick % TICKS_PER_CENSUS == 0;
    note_names(writer, ledger, first);
    if (ticks_left < TICKS_PER_SNAPSHOT)
        set_table(writer, ledger, writer->result);
    writer->head.table = first || writer->table_due ? span_of(&writer->table) : (Span){0};
    writer->table_due = false;
    draw_chunks(writer, ledger, region, with_summaries);

    for (unsigned part = 0; part < writer->parts.count; part++) {
        Wire wire = wire_writer(&writer->parts.items[part]);
        if (part == 0)
            frame_head_wire(&wire, &writer->head);
        if (first)
            recording_tracks_clear(writer->index.side, part, writer->held.items);
        writer->tracks.count = 0;
        recording_tracks_write(&writer->tracks, writer->index.side, part, writer->held.items,
                               writer->next.items, with_summaries);
        wire_span(&wire, &(Span){writer->tracks.items, writer->tracks.count});
    }
    if (++writer->index.frames % SEGMENT_FRAMES == 0)
        end_segment(writer);
}

void recording_writer_add(RecordingWriter *writer, const Ledger *ledger, const Region *region,
                          Span bulletin, uint32_t ticks_left) {
    if (writer->parts.count == 0)
        start(writer, ledger, region);
    writer->head.day = ledger->day;
    writer->head.bulletin = bulletin;
    if (ledger->tick % TICKS_PER_TABLE == 1 || writer->table.count == 0) /* as the lead does */
        rank_scores(writer, ledger);
    /* A replay starts after the dawn's own tick. If that had a snapshot, the next stands for it. */
    if (ledger->tick % TICKS_PER_SNAPSHOT == 0 || writer->index.frames == 0)
        add_frame(writer, ledger, region, ticks_left);

    const GameTools *tools = game_tools[ledger->game];
    writer->found.count = 0;
    if (tools->find_moments)
        tools->find_moments(ledger, ticks_left == 0, &writer->game_memory, &writer->found);
    LIST_EACH (found, &writer->found)
        offer_moment(writer, ledger, (uint8_t)(MOMENT_GAME_KINDS + found->kind), found);
}

bool recording_writer_finish(RecordingWriter *writer, Bytes *header) {
    if (writer->index.frames % SEGMENT_FRAMES != 0)
        end_segment(writer);
    moments_list(&writer->moments, &writer->index);
    LIST_EACH (moment, &writer->index.moments)
        moment->frame = MIN(moment->frame, writer->index.frames - 1);
    Bytes *block = &writer->tracks;
    block->count = 0;
    Wire wire = wire_writer(block);
    recording_index_wire(&wire, &writer->index);
    recording_seal(block);
    bytes_append(&writer->out, block->items, block->count);
    const ByteRange *last = &writer->index.parts.items[writer->index.parts.count - 1];
    recording_header_write(header, (ByteRange){last->at + last->size, (uint32_t)block->count});
    return !wire.failed && block->count <= RECORDING_BLOCK_MAX;
}

void recording_writer_free(RecordingWriter *writer) {
    LIST_EACH (part, &writer->parts)
        LIST_FREE(part);
    for (size_t id = 0; id < writer->held.count; id++) {
        chunk_state_free(&writer->held.items[id]);
        chunk_state_free(&writer->next.items[id]);
    }
    LIST_FREE(&writer->parts);
    LIST_FREE(&writer->held);
    LIST_FREE(&writer->next);
    LIST_FREE(&writer->out);
    recording_index_free(&writer->index);
    summary_index_free(&writer->summaries);
    LIST_FREE(&writer->named);
    LIST_FREE(&writer->head.names);
    LIST_FREE(&writer->table);
    moments_free(&writer->moments);
    LIST_FREE(&writer->game_memory);
    world_update_free(&writer->update);
    LIST_FREE(&writer->scores);
    LIST_FREE(&writer->board.seats);
    ranking_free(&writer->ranking);
    LIST_FREE(&writer->found);
    LIST_FREE(&writer->tracks);
}
