#include "shard/replication/replicator.h"

#include "proto/base/hosted.h"

#define COPY_RETRY_GAP SECONDS(5)
#define LISTING_PATIENCE SECONDS(2)

static void forget_link(Follower *follower) {
    LIST_FREE(&follower->store);
    LIST_FREE(&follower->upload.bytes);
    checkpoint_free(&follower->upload.checkpoint);
    *follower = (Follower){.replica = follower->replica,
                           .info = follower->info,
                           .named = follower->named,
                           .listed = follower->listed,
                           .acknowledged = follower->acknowledged};
    follower->info.id = 0;
}

void replicator_free(Replicator *replicator) {
    LIST_EACH (follower, &replicator->followers)
        forget_link(follower);
    LIST_FREE(&replicator->followers);
}

static Follower *find_follower(const Replicator *replicator, NodeId node) {
    LIST_EACH (follower, &replicator->followers) {
        if (node && follower->info.id == node)
            return follower;
    }
    return NULL;
}

static Wire send_entry(Replicator *replicator, const Follower *follower, StreamEntry entry) {
    Wire wire = mesh_send(replicator->mesh, follower->info.id, CLUSTER_REPLICATE);
    WIRE_ENUM(&wire, &entry, STREAM_ENTRY_COUNT);
    return wire;
}

static void send_bytes(Replicator *replicator, const Follower *follower, StreamEntry entry,
                       Span bytes) {
    bytes_append(send_entry(replicator, follower, entry).out, bytes.data, bytes.size);
}

static void stream(Replicator *replicator, StreamEntry entry, Span bytes) {
    LIST_EACH (follower, &replicator->followers) {
        if (follower->streaming)
            send_bytes(replicator, follower, entry, bytes);
    }
}

static void send_moderation(Replicator *replicator, const Follower *follower) {
    Wire wire = send_entry(replicator, follower, STREAM_MODERATION);
    moderation_wire(&wire, replicator->moderation);
}

/* One that is in step is waited for already, so that it lacks nothing whenever it is named. */
bool replicator_reached(const Replicator *replicator, uint64_t mark) {
    LIST_EACH (follower, &replicator->followers) {
        if ((follower->named || follower->in_step) && follower->acknowledged < mark)
            return false;
    }
    return true;
}

static void set_fence(Replicator *replicator) {
    mesh_hold(replicator->mesh, !replicator_reached(replicator, replicator->mark));
}

void replicator_mark(Replicator *replicator) {
    replicator->mark++;
    LIST_EACH (follower, &replicator->followers) {
        if (!IS_HOSTED || !follower->streaming)
            continue;
        if (replicator->moderation_edition != replicator->moderation->edition)
            send_moderation(replicator, follower);
        Wire wire = send_entry(replicator, follower, STREAM_MARK);
        stream_mark_wire(
            &wire, &(StreamMark){replicator->mark, follower_in_sync(follower), replicator->shards});
    }
    replicator->moderation_edition = replicator->moderation->edition;
    replicator->marked_at = mesh_now(replicator->mesh);
    set_fence(replicator);
}

void replicator_frame(Replicator *replicator, Span frame) {
    stream(replicator, STREAM_FRAME, frame);
    replicator_mark(replicator);
}

void replicator_hash(Replicator *replicator, uint64_t hash) {
    stream(replicator, STREAM_HASH, (Span){(const uint8_t *)&hash, sizeof hash});
}

void replicator_scores(Replicator *replicator, Span change) {
    stream(replicator, STREAM_SCORES, change);
    replicator_mark(replicator);
}

static void start_checkpoint(Replicator *replicator, Follower *follower) {
    Checkpoint *kept = &replicator->storage->replay->kept;
    Upload *upload = &follower->upload;
    *upload = (Upload){true, STREAM_CHECKPOINT,      upload->bytes,
                       0,    checkpoint_share(kept), span_of(&kept->blobs)};
    checkpoint_write(&upload->bytes, replicator->storage->setup,
                     &(Checkpoint){.tick = kept->tick, .ledger = kept->ledger});
    follower->checkpoint_sent = kept->tick;
}

static void send_piece(Replicator *replicator, Follower *follower) {
    Upload *upload = &follower->upload;
    size_t size = MIN(upload->bytes.count - upload->sent, PIECE_BYTES);
    send_bytes(replicator, follower, STREAM_PIECE,
               (Span){upload->bytes.items + upload->sent, size});
    upload->sent += size;
    if (upload->sent < upload->bytes.count)
        return;
    Wire wire = send_entry(replicator, follower, upload->ending);
    upload->under_way = upload->ending == STREAM_CHECKPOINT;
    if (upload->under_way)
        wire_bool(&wire, &upload->checkpoint.dawn);
    else
        LIST_FREE(&upload->bytes);
}

static void send_blobs(Replicator *replicator, Follower *follower) {
    Upload *upload = &follower->upload;
    Span blobs = chunk_blobs_take(&upload->blobs, PIECE_BYTES);
    upload->under_way = upload->blobs.size > 0;
    Wire wire = send_entry(replicator, follower, STREAM_BLOBS);
    wire_bool(&wire, &(bool){!upload->under_way});
    bytes_append(wire.out, blobs.data, blobs.size);
    if (!upload->under_way)
        checkpoint_free(&upload->checkpoint);
}

static void continue_upload(Replicator *replicator, Follower *follower) {
    Upload *upload = &follower->upload;
    if (!upload->under_way && follower->store.count > 0) {
        LIST_FREE(&upload->bytes);
        *upload = (Upload){true, STREAM_STORE, .bytes = follower->store};
        follower->store = (Bytes){0};
    }
    if (!upload->under_way && follower->checkpoint_sent != replicator->storage->replay->kept.tick)
        start_checkpoint(replicator, follower);
    if (!upload->under_way || follower->pieces_taken != follower->pieces_sent)
        return;
    follower->pieces_sent++;
    if (upload->sent < upload->bytes.count)
        send_piece(replicator, follower);
    else
        send_blobs(replicator, follower);
}

/* No change waits for the store, so each is either in its copy or streamed from now on. */
static void begin_copy(Replicator *replicator, Follower *follower) {
    const ReplayBuffer *replay = replicator->storage->replay;
    Wire wire = send_entry(replicator, follower, STREAM_BEGIN);
    wire_u32(&wire, &(Tick){replay->kept.tick});
    for (Tick tick = replay->kept.tick; tick < replay_buffer_head(replay);)
        send_bytes(replicator, follower, STREAM_FRAME, replay_buffer_frame(replay, ++tick));
    send_moderation(replicator, follower);
    start_checkpoint(replicator, follower);
    follower->streaming = true;
}

static void ask_for_store(Replicator *replicator, Follower *follower, Micros now) {
    if (replicator->copying_for || replicator->storage->scores->count > 0 ||
        now < replicator->copy_at)
        return;
    /* This may be the lost standby, restarted. If its swap lands yet, it alone may lead, and only
     * from the directory that a copy would replace. */
    if (!follower->named && replicator_stalled(replicator))
        return;
    if (!follower->streaming)
        begin_copy(replicator, follower);
    replicator->copying_for = follower->info.id;
    disk_effect(mesh_outbox(replicator->mesh), DISK_COPY_SCORES, "");
}

void replicator_store(Replicator *replicator, Bytes *store, const char *error) {
    Follower *follower = find_follower(replicator, replicator->copying_for);
    replicator->copying_for = 0;
    if (error) {
        outbox_log(mesh_outbox(replicator->mesh), LOG_ERROR, "cannot_copy_the_scores",
                   "cannot copy the scores for a standby: %s; still trying", error);
        replicator->copy_at = mesh_now(replicator->mesh) + COPY_RETRY_GAP;
    } else if (follower) {
        SWAP(follower->store, *store);
        follower->has_store = true;
    }
}

/* One that was named may come back on a new link, and is waited for until it has its new copy. */
static bool handle_follow(Replicator *replicator, NodeId from, Wire *wire) {
    Follow follow = {0};
    follow_wire(wire, &follow);
    if (!wire_done(wire) || !follow.replica || find_follower(replicator, from))
        return false;
    if (follow.cluster != replicator->cluster)
        return true; /* it will read the record again */
    Follower *follower = NULL;
    LIST_EACH (known, &replicator->followers)
        follower = known->replica == follow.replica ? known : follower;
    if (!follower) {
        follower = LIST_PUSH(&replicator->followers);
        *follower = (Follower){.replica = follow.replica};
    }
    forget_link(follower);
    follower->info = *mesh_peer(replicator->mesh, from);
    text_copy(follower->admin, sizeof follower->admin, follow.admin);
    return true;
}

static bool handle_receipt(Replicator *replicator, Follower *follower, Wire *wire) {
    Receipt receipt = {0};
    receipt_wire(wire, &receipt);
    if (!wire_done(wire) || receipt.mark > replicator->mark)
        return false;
    follower->heard_at = mesh_now(replicator->mesh);
    follower->pieces_taken = receipt.pieces;
    follower->acknowledged = MAX(follower->acknowledged, receipt.mark);
    follower->answering = receipt.mark > 0;
    follower->in_step |= receipt.saved && receipt.mark == replicator->mark;
    set_fence(replicator);
    return true;
}

bool replicator_receive(Replicator *replicator, NodeId from, ClusterType type, Wire *wire) {
    if (type == CLUSTER_FOLLOW)
        return handle_follow(replicator, from, wire);
    Follower *follower = find_follower(replicator, from);
    return type == CLUSTER_RECEIPT && (!follower || handle_receipt(replicator, follower, wire));
}

void replicator_peer_down(Replicator *replicator, NodeId standby) {
    Follower *follower = find_follower(replicator, standby);
    if (follower)
        forget_link(follower);
}

Micros replicator_poll(Replicator *replicator, Micros now) {
    bool overslept = now > replicator->polled_at + OVERSLEPT;
    replicator->polled_at = now;
    for (size_t i = replicator->followers.count; i-- > 0;) {
        Follower *follower = &replicator->followers.items[i];
        if (overslept)
            follower->heard_at = now;
        follower->answering &= now < follower->heard_at + STANDBY_SILENCE;
        follower->in_step &= follower->answering;
        if (follower->info.id && !follower->has_store)
            ask_for_store(replicator, follower, now);
        if (follower->streaming)
            continue_upload(replicator, follower);
        if (!follower->info.id && !follower->named)
            LIST_REMOVE(&replicator->followers, i);
    }
    set_fence(replicator);
    if (replicator->followers.count == 0)
        return NEVER;
    if (now >= replicator->marked_at + MARK_GAP ||
        replicator->moderation_edition != replicator->moderation->edition)
        replicator_mark(replicator);
    return replicator->marked_at + MARK_GAP;
}

unsigned replicator_in_sync(const Replicator *replicator) {
    unsigned count = 0;
    LIST_EACH (follower, &replicator->followers)
        count += follower_in_sync(follower);
    return count;
}

bool replicator_stalled(const Replicator *replicator) {
    LIST_EACH (follower, &replicator->followers) {
        if (follower->named && !follower->answering && follower->acknowledged < replicator->mark)
            return true;
    }
    return false;
}

/* A standby that the record lacks cannot take over, and only this lead can put it there. */
static bool awaits_listing(Replicator *replicator) {
    Micros now = mesh_now(replicator->mesh);
    if (!replicator->listing_deadline)
        replicator->listing_deadline = now + LISTING_PATIENCE;
    bool any_in_step = false;
    LIST_EACH (follower, &replicator->followers)
        any_in_step |= follower->in_step;
    return any_in_step && replicator_in_sync(replicator) == 0 && now < replicator->listing_deadline;
}

bool replicator_hand_over(Replicator *replicator) {
    if (!replicator->handed_over && awaits_listing(replicator))
        return false;
    LIST_EACH (follower, &replicator->followers) {
        if (replicator->handed_over || !follower_in_sync(follower))
            continue;
        if (follower->upload.under_way ||
            follower->checkpoint_sent != replicator->storage->replay->kept.tick ||
            (!replicator_reached(replicator, replicator->mark) && !replicator_stalled(replicator)))
            return false;
        send_entry(replicator, follower, STREAM_HAND_OVER);
        outbox_log(mesh_outbox(replicator->mesh), LOG_INFO, "handing_over",
                   "handing over to the standby with pid %u on %s", follower->info.pid,
                   follower->info.host);
        replicator->handed_over = true;
    }
    return true;
}

void replicator_list(const Replicator *replicator, TermRecord *record) {
    size_t count = 0;
    memset(record->standbys, 0, sizeof record->standbys);
    LIST_EACH (follower, &replicator->followers) {
        if (follower->in_step && count < STANDBYS_MAX)
            record->standbys[count++] = follower->replica;
    }
}

void replicator_name(Replicator *replicator, const TermRecord *record, bool settled) {
    LIST_EACH (follower, &replicator->followers) {
        bool listed = term_record_has_standby(record, follower->replica);
        follower->listed = listed && (settled || follower->listed);
        follower->named = listed || (follower->named && !settled);
    }
    set_fence(replicator);
}
