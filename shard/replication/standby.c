#include "shard/replication/standby.h"

static void drop_next(Standby *standby) {
    recovery_free(&standby->next);
    standby->next = (Recovery){0};
    standby->stage = COPY_NONE;
    LIST_FREE(&standby->next_moderation);
}

void standby_free(Standby *standby) {
    drop_next(standby);
    LIST_FREE(&standby->pieces);
    world_free(&standby->setup.world);
    frame_free(&standby->frame);
}

void standby_lead_up(Standby *standby, Follow follow) {
    Wire wire = mesh_send(standby->mesh, LEAD_NODE, CLUSTER_FOLLOW);
    follow_wire(&wire, &follow);
    standby->receipt = (Receipt){0};
    standby->lead_gone = standby->counted_on = false;
    standby->heard_at = mesh_now(standby->mesh);
}

void standby_lead_down(Standby *standby) {
    drop_next(standby);
    LIST_FREE(&standby->pieces);
    standby->awaits_blobs = false;
    standby->lead_gone = true;
}

bool standby_is_saving_copy(const Standby *standby) {
    return standby->unsaved && !standby->config->storage->failing;
}

static Recovery *target(Standby *standby) {
    return standby->stage == COPY_INSTALLED ? standby->config->recovery : &standby->next;
}

static bool take_frame(Standby *standby, Wire *wire) {
    ReplayBuffer *replay = &target(standby)->replay;
    Span bytes = wire->in;
    frame_wire(wire, &standby->frame);
    if (!wire_done(wire) || standby->frame.tick != replay_buffer_head(replay) + 1)
        return false;
    replay_buffer_add_frame(replay, bytes);
    if (standby->stage == COPY_INSTALLED)
        journal_writer_frame(&standby->config->storage->journal);
    return true;
}

static bool take_hash(Standby *standby, Wire *wire) {
    ReplayBuffer *replay = &target(standby)->replay;
    TickHash live = {replay_buffer_head(replay), 0};
    wire_u64(wire, &live.hash);
    if (!wire_done(wire) || replay_buffer_hash(replay, live.tick))
        return false;
    replay_buffer_add_hash(replay, live);
    if (standby->stage == COPY_INSTALLED)
        journal_writer_hash(&standby->config->storage->journal, live.hash);
    return true;
}

static void give_up(Standby *standby, const char *why) {
    outbox_log(mesh_outbox(standby->mesh), LOG_ERROR, "cannot_stand_by",
               "this process cannot stand by: %s", why);
    outbox_add(mesh_outbox(standby->mesh), EFFECT_EXIT, EXIT_FAILURE);
}

static bool take_scores(Standby *standby, Wire *wire) {
    ScoreQueue *queue = &target(standby)->scores;
    ScoreChange change = {0};
    score_change_wire(wire, &change);
    if (wire_done(wire))
        *LIST_PUSH(queue) = score_change_encode(change);
    if (queue->count >= SCORE_QUEUE_MAX)
        give_up(standby, "its score store takes no changes");
    LIST_FREE(&change.day.scores);
    return wire_done(wire);
}

static bool read_moderation(Moderation *moderation, Span bytes) {
    Wire wire = wire_reader(bytes);
    moderation_wire(&wire, moderation);
    moderation->edition++;
    return wire_done(&wire);
}

static bool take_moderation(Standby *standby, Span bytes) {
    Moderation *moderation = standby->config->moderation;
    Moderation trial = {.skeleton_of = moderation->skeleton_of};
    bool sound = read_moderation(&trial, bytes);
    moderation_free(&trial);
    if (sound && standby->stage == COPY_INSTALLED)
        return read_moderation(moderation, bytes);
    bytes_set(&standby->next_moderation, bytes);
    return sound;
}

/* The journal starts from that one, so the frames since must be kept until it is saved. */
static bool saves_first_checkpoint(const Standby *standby) {
    return standby->stage == COPY_INSTALLED && standby_is_saving_copy(standby);
}

static bool take_checkpoint(Standby *standby, Wire *wire) {
    ReplayBuffer *replay = &target(standby)->replay;
    Checkpoint *checkpoint = &replay->forming;
    world_free(&standby->setup.world);
    standby->setup = (Setup){0};
    bool read =
        checkpoint_read(span_of(&standby->pieces), &standby->setup, checkpoint) == READ_WHOLE;
    wire_bool(wire, &checkpoint->dawn);
    standby->pieces.count = 0;
    LIST_RESERVE(&checkpoint->blobs, replay->kept.blobs.count);
    standby->awaits_blobs = read && wire_done(wire) && checkpoint->tick >= replay->kept.tick &&
                            checkpoint->tick <= replay_buffer_head(replay);
    return standby->awaits_blobs;
}

static bool send_receipt(Standby *standby) {
    Wire wire = mesh_send(standby->mesh, LEAD_NODE, CLUSTER_RECEIPT);
    receipt_wire(&wire, &standby->receipt);
    return true;
}

static void keep_checkpoint(Standby *standby) {
    Recovery *recovery = target(standby);
    standby->awaits_blobs = false;
    LeadConfig config = *standby->config;
    if (config.suit)
        config.suit(&config, &standby->setup);
    if (!setup_fits(&standby->setup, &config.game, config.seed)) {
        give_up(standby,
                "its valley, size or seed differs from the lead's, so a takeover would end the "
                "day; to change them, stop every lead first");
    } else if (!saves_first_checkpoint(standby)) {
        SWAP(recovery->setup, standby->setup);
        replay_buffer_keep(&recovery->replay);
        recovery->found = true;
    }
}

/* They are checked as they come, so that no mark waits long for its receipt. */
static bool take_blobs(Standby *standby, Wire *wire) {
    Bytes *blobs = &target(standby)->replay.forming.blobs;
    bool last = false;
    wire_bool(wire, &last);
    if (wire->failed || !standby->awaits_blobs || blobs->count + wire->in.size > SCORES_COPY_MAX ||
        !checkpoint_check_blobs(wire->in, &standby->setup.world, &(uint64_t){0}))
        return false;
    bytes_append(blobs, wire->in.data, wire->in.size);
    if (last)
        keep_checkpoint(standby);
    standby->receipt.pieces++;
    return send_receipt(standby);
}

/* It goes before the changes that have come meanwhile, some of which it may hold already. */
static bool take_store(Standby *standby) {
    ScoreQueue *queue = &standby->next.scores;
    if (standby->stage != COPY_ARRIVING || !standby->next.found)
        return standby->stage == COPY_ARRIVING;
    Bytes *gap = LIST_PUSH(queue);
    for (; gap > queue->items; gap--)
        *gap = gap[-1];
    *gap = score_change_encode(
        (ScoreChange){.kind = SCORES_REPLACE_ALL, .bytes = span_of(&standby->pieces)});
    LIST_FREE(&standby->pieces);
    standby->stage = COPY_COMPLETE;
    return true;
}

static bool take_piece(Standby *standby, Span piece) {
    if (standby->pieces.count + piece.size > SCORES_COPY_MAX)
        return false;
    bytes_append(&standby->pieces, piece.data, piece.size);
    standby->receipt.pieces++;
    return send_receipt(standby);
}

static bool take_mark(Standby *standby, Wire *wire) {
    StreamMark mark = {0};
    stream_mark_wire(wire, &mark);
    standby->counted_on = mark.in_sync;
    standby->config->shards_before = mark.shards;
    if (standby->stage == COPY_INSTALLED)
        standby->receipt.mark = mark.number;
    return wire_done(wire) && send_receipt(standby);
}

bool standby_receive(Standby *standby, Wire *wire) {
    StreamEntry entry = wire_choice(wire, 0, STREAM_ENTRY_COUNT);
    if (wire->failed || (entry == STREAM_BEGIN) != (standby->stage == COPY_NONE))
        return false;
    standby->heard_at = mesh_now(standby->mesh);
    switch (entry) {
    case STREAM_BEGIN:
        standby->stage = COPY_ARRIVING;
        wire_u32(wire, &standby->next.replay.kept.tick);
        return wire_done(wire);
    case STREAM_FRAME:
        return take_frame(standby, wire);
    case STREAM_HASH:
        return take_hash(standby, wire);
    case STREAM_SCORES:
        return take_scores(standby, wire);
    case STREAM_MODERATION:
        return take_moderation(standby, wire->in);
    case STREAM_PIECE:
        return take_piece(standby, wire->in);
    case STREAM_CHECKPOINT:
        return take_checkpoint(standby, wire);
    case STREAM_BLOBS:
        return take_blobs(standby, wire);
    case STREAM_STORE:
        return wire_done(wire) && take_store(standby);
    case STREAM_MARK:
        return take_mark(standby, wire);
    default:
        standby->lead_gone = true;
        return wire_done(wire);
    }
}

/* On the disk it is a new run, so nothing that was there counts, such as frames nobody was shown.
 */
static void install_copy(Standby *standby) {
    LeadConfig *config = standby->config;
    Recovery *recovery = config->recovery;
    if (config->storage)
        checkpoint_writer_retire(config->storage, recovery);
    SWAP(recovery->setup, standby->next.setup);
    SWAP(recovery->replay, standby->next.replay);
    SWAP(recovery->scores, standby->next.scores);
    read_moderation(config->moderation, span_of(&standby->next_moderation));
    recovery->found = false;
    config->storage =
        checkpoint_writer_create(recovery, config->data_cap_bytes, mesh_outbox(standby->mesh),
                                 &recovery->setup, &recovery->replay, &recovery->scores);
    recovery->found = true;
    drop_next(standby);
    standby->stage = COPY_INSTALLED;
    standby->warm = standby->unsaved = true;
}

Micros standby_poll(Standby *standby, bool may_save, Micros now) {
    if (now > standby->polled_at + OVERSLEPT)
        standby->heard_at = MIN(standby->heard_at + (now - standby->polled_at), now);
    standby->polled_at = now;
    CheckpointWriter *storage = standby->config->storage;
    if (standby->stage == COPY_COMPLETE && (!storage || checkpoint_writer_idle(storage))) {
        install_copy(standby);
        return now;
    }
    if (storage && may_save) {
        checkpoint_writer_poll(storage, false, now);
        standby->unsaved &= storage->has_gap;
    }
    return now + MARK_GAP;
}

Micros standby_silence(const Standby *standby) {
    return mesh_now(standby->mesh) - standby->heard_at;
}
