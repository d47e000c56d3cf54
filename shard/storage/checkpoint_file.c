#include "shard/storage/checkpoint_file.h"

static const char checkpoint_magic[] = "HIRSELCP";

bool setup_fits(const Setup *setup, const GameConfig *game, uint32_t seed) {
    return setup->seed == seed && setup->game.id == game->id &&
           game_leads[game->id]->same_ground(&setup->game, game);
}

enum { FORMAT_WITH_SEATS = 3 };

static void setup_wire(Wire *wire, Setup *setup, uint16_t format) {
    wire_u64(wire, &setup->run_id);
    wire_u32(wire, &setup->seed);
    game_config_wire(wire, &setup->game);
    world_wire(wire, &setup->world);
    if (format >= FORMAT_WITH_SEATS)
        wire_u32(wire, &setup->seats);
    else
        setup->seats = 0;
    wire_check(wire, setup->game.id == setup->world.game && setup->seats <= SEATS_MAX);
}

Checkpoint checkpoint_share(Checkpoint *checkpoint) {
    if (!checkpoint->holders) {
        checkpoint->holders = NEW(unsigned, 1);
        *checkpoint->holders = 1;
    }
    ++*checkpoint->holders;
    return *checkpoint;
}

void checkpoint_clear(Checkpoint *checkpoint) {
    if (checkpoint->holders && *checkpoint->holders > 1)
        checkpoint_free(checkpoint);
    checkpoint->ledger.count = checkpoint->blobs.count = 0;
}

void checkpoint_free(Checkpoint *checkpoint) {
    if (!checkpoint->holders || --*checkpoint->holders == 0) {
        LIST_FREE(&checkpoint->ledger);
        LIST_FREE(&checkpoint->blobs);
        free(checkpoint->holders);
    }
    *checkpoint = (Checkpoint){0};
}

static size_t wired_size(const Bytes *bytes) {
    size_t size = bytes->count + 1;
    for (size_t count = bytes->count; count >= 0x80; count >>= 7)
        size++;
    return size;
}

size_t checkpoint_write_head(Bytes *out, Setup *setup, const Checkpoint *checkpoint) {
    size_t start = out->count;
    Wire wire = wire_writer(out);
    file_header_wire(&wire, checkpoint_magic, CHECKPOINT_FORMAT, &(uint16_t){0});
    setup_wire(&wire, setup, CHECKPOINT_FORMAT);
    wire_u32(&wire, &(Tick){checkpoint->tick});
    return out->count - start + wired_size(&checkpoint->ledger) + wired_size(&checkpoint->blobs) +
           sizeof(uint64_t);
}

CheckpointTail checkpoint_write_tail(Bytes *head, const Checkpoint *checkpoint) {
    Span blobs = span_of(&checkpoint->blobs);
    Wire wire = wire_writer(head);
    wire_span(&wire, &(Span){checkpoint->ledger.items, checkpoint->ledger.count});
    wire_count(&wire, blobs.size, UINT32_MAX);
    /* A hash goes on from one piece to the next only after a whole word. */
    for (; blobs.size > 0 && (head->count - FILE_HEADER_SIZE) % sizeof(uint64_t); blobs.size--)
        *LIST_PUSH(head) = *blobs.data++;
    Span first = {head->items + FILE_HEADER_SIZE, head->count - FILE_HEADER_SIZE};
    return (CheckpointTail){blobs, hash_extend(hash_extend(first.size + blobs.size, first), blobs)};
}

void checkpoint_finish_file(Bytes *head, const Checkpoint *checkpoint) {
    CheckpointTail tail = checkpoint_write_tail(head, checkpoint);
    bytes_append(head, tail.blobs.data, tail.blobs.size);
    bytes_append(head, &tail.checksum, sizeof tail.checksum);
}

void checkpoint_write(Bytes *file, Setup *setup, const Checkpoint *checkpoint) {
    file->count = 0;
    checkpoint_write_head(file, setup, checkpoint);
    checkpoint_finish_file(file, checkpoint);
}

static uint64_t check_blob(Wire *blobs, const World *world) {
    ChunkBlob blob = {0};
    chunk_blob_wire(blobs, &blob);
    Wire wire = wire_reader(blob.contents);
    size_t entities = wire_count(&wire, 0, ENTITIES_MAX);
    uint64_t hash = game_leads[world->game]->check_entities(&wire, entities, world, blob.chunk);
    for (size_t left = wire_count(&wire, 0, SEATS_MAX); left > 0; left--) {
        Avatar avatar = {0};
        avatar_wire(&wire, &avatar);
        wire_check(&wire, chunk_holds(world->side, blob.chunk, avatar.motion.place));
        hash += avatar_hash(&avatar);
    }
    wire_check(blobs, wire_done(&wire));
    return hash;
}

bool checkpoint_check_blobs(Span blobs, const World *world, uint64_t *hash) {
    Wire wire = wire_reader(blobs);
    for (*hash = 0; wire_has_more(&wire);)
        *hash += check_blob(&wire, world);
    return wire_done(&wire);
}

static bool ledger_is_sound(Span bytes, GameId game, Tick tick) {
    Ledger ledger = {.game = game};
    Wire wire = wire_reader(bytes);
    ledger_wire(&wire, &ledger);
    bool sound = wire_done(&wire) && ledger.tick == tick;
    ledger_free(&ledger);
    return sound;
}

/* Leaves the wire with the bytes that it covers. */
static bool take_checksum(Wire *wire) {
    uint64_t checksum;
    if (wire->in.size < sizeof checksum)
        return false;
    wire->in.size -= sizeof checksum;
    memcpy(&checksum, wire->in.data + wire->in.size, sizeof checksum);
    return checksum == hash_span(wire->in);
}

ReadOutcome checkpoint_read(Span file, Setup *setup, Checkpoint *checkpoint) {
    Wire wire = wire_reader(file);
    ReadOutcome outcome =
        file_header_wire(&wire, checkpoint_magic, CHECKPOINT_FORMAT, &(uint16_t){0});
    if (outcome != READ_WHOLE)
        return outcome;
    if (!take_checksum(&wire))
        return READ_DAMAGED;
    uint16_t format;
    memcpy(&format, file.data + FILE_MAGIC_SIZE, sizeof format);
    Wire config = wire;
    wire_u64(&config, &setup->run_id);
    wire_u32(&config, &setup->seed);
    if (game_is_unknown(config.in))
        return READ_TOO_NEW;
    Span ledger = {0}, blobs = {0};
    checkpoint_clear(checkpoint);
    setup_wire(&wire, setup, format);
    wire_u32(&wire, &checkpoint->tick);
    wire_span(&wire, &ledger);
    wire_span(&wire, &blobs);
    if (!wire_done(&wire) || !ledger_is_sound(ledger, setup->world.game, checkpoint->tick) ||
        !checkpoint_check_blobs(blobs, &setup->world, &(uint64_t){0}))
        return READ_DAMAGED;
    bytes_append(&checkpoint->ledger, ledger.data, ledger.size);
    bytes_append(&checkpoint->blobs, blobs.data, blobs.size);
    return READ_WHOLE;
}
