/* Each decoder alone, which is quick: whatever it accepts can be written, and reads back the same.
 * A part's action picks the decoder, or one end of a new link. */

#include "common/cluster/framing.h"
#include "common/games/sheep/census/pieces.h"
#include "common/games/sheep/sim/sheep.h"
#include "common/games/sheep/valley/valley_file.h"
#include "common/state/day_scores.h"
#include "common/state/ledger.h"
#include "proto/cluster/feed.h"
#include "proto/cluster/query.h"
#include "proto/cluster/seating.h"
#include "shard/moderation/unicode.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/short_game.h"

#define OWNS_NOTHING(value) (void)(value)
#define FREE_BOARD(board) LIST_FREE(&(board)->seats)
#define FREE_FEED(feed) LIST_FREE(&(feed)->avatars)

#define CODECS(CODEC)                                                                              \
    CODEC(Hello, hello, OWNS_NOTHING)                                                              \
    CODEC(Inputs, inputs, OWNS_NOTHING)                                                            \
    CODEC(View, view, OWNS_NOTHING)                                                                \
    CODEC(Seats, who, LIST_FREE)                                                                   \
    CODEC(Welcome, welcome, OWNS_NOTHING)                                                          \
    CODEC(Snapshot, snapshot, OWNS_NOTHING)                                                        \
    CODEC(ChunkRecord, chunk_record, OWNS_NOTHING)                                                 \
    CODEC(Farewell, farewell, OWNS_NOTHING)                                                        \
    CODEC(SeatNames, names, LIST_FREE)                                                             \
    CODEC(Standings, standings, OWNS_NOTHING)                                                      \
    CODEC(Overview, overview, overview_free)                                                       \
    CODEC(MapDots, map_dots, LIST_FREE)                                                            \
    CODEC(Greeting, greeting, OWNS_NOTHING)                                                        \
    CODEC(NodeInfos, roster, LIST_FREE)                                                            \
    CODEC(Layout, layout, layout_free)                                                             \
    CODEC(Map, map, map_free)                                                                      \
    CODEC(EpochBreak, epoch_break, OWNS_NOTHING)                                                   \
    CODEC(TickBegin, tick_begin, OWNS_NOTHING)                                                     \
    CODEC(Frame, frame, frame_free)                                                                \
    CODEC(Sheep, sheep, OWNS_NOTHING)                                                              \
    CODEC(Avatar, avatar, OWNS_NOTHING)                                                            \
    CODEC(ChunkBlob, chunk_blob, OWNS_NOTHING)                                                     \
    CODEC(Report, report, report_free)                                                             \
    CODEC(Pieces, pieces, pieces_free)                                                             \
    CODEC(Verdict, verdict, verdict_free)                                                          \
    CODEC(Watch, watch, watch_free)                                                                \
    CODEC(Feed, feed, FREE_FEED)                                                                   \
    CODEC(SeatRequests, seat_requests, seat_requests_free)                                         \
    CODEC(Announcement, announcement, OWNS_NOTHING)                                                \
    CODEC(GatewayLoad, gateway_load, OWNS_NOTHING)                                                 \
    CODEC(SeatReplies, seat_replies, seat_replies_free)                                            \
    CODEC(Leaderboard, leaderboard, FREE_BOARD)                                                    \
    CODEC(WorldUpdate, world_update, world_update_free)                                            \
    CODEC(Query, query, OWNS_NOTHING)                                                              \
    CODEC(Answer, answer, OWNS_NOTHING)                                                            \
    CODEC(Valley, valley, OWNS_NOTHING)                                                            \
    CODEC(Ledger, ledger, ledger_free)                                                             \
    CODEC(DayScores, day_scores, FREE_DAY)
#define FREE_DAY(day) LIST_FREE(&(day)->scores)

/* Reads a value and, if it is well formed, writes it to `out`. */
typedef void Copier(Wire *in, Wire *out);

#define CODEC(Type, name, release)                                                                 \
    static void copy_##name(Wire *in, Wire *out) {                                                 \
        Type value = {0};                                                                          \
        name##_wire(in, &value);                                                                   \
        if (!in->failed)                                                                           \
            name##_wire(out, &value);                                                              \
        release(&value);                                                                           \
    }
CODECS(CODEC)
#undef CODEC

/* What is inside a link's TLS. */
static void copy_link_message(Wire *in, Wire *out) {
    Framing framing = {0};
    bytes_append(&framing.received, in->in.data, in->in.size);
    Span message = {0};
    wire_check(in, framing_next(&framing, &message));
    if (!in->failed) {
        REQUIRE(framing.taken <= in->in.size);
        in->in = (Span){in->in.data + framing.taken, in->in.size - framing.taken};
        framing_queue(&framing, message);
        wire_bytes(out, framing.waiting.items, framing.waiting.count);
    }
    framing_close(&framing);
}

static void copy_moderation(Wire *in, Wire *out) {
    Moderation moderation = {.skeleton_of = name_skeleton};
    moderation_wire(in, &moderation);
    if (!in->failed)
        moderation_wire(out, &moderation);
    moderation_free(&moderation);
}

#define CODEC(Type, name, release) copy_##name,
static Copier *const copiers[] = {copy_link_message, copy_moderation, CODECS(CODEC)};
#undef CODEC

enum { AS_LISTENER = COUNT_OF(copiers), AS_DIALLER, ACTION_COUNT };

/* Returns how many bytes the decoder took, or 0 if it refused them. */
static size_t round_trip(Copier *copy, Span bytes) {
    Bytes first = {0}, second = {0};
    Wire in = wire_reader(bytes), out = wire_writer(&first);
    copy(&in, &out);
    if (in.failed)
        return 0;
    Wire again = wire_reader(span_of(&first)), out_again = wire_writer(&second);
    copy(&again, &out_again);
    REQUIRE(!out.failed && wire_done(&again) && span_equal(span_of(&first), span_of(&second)));
    LIST_FREE(&first);
    LIST_FREE(&second);
    return bytes.size - in.in.size;
}

static Framing open_framing(bool as_dialler) {
    static const Secret secret = {.key = {1}};
    static TlsTrust *trust;
    trust = trust ? trust : tls_trust_keys();
    Framing framing = {0};
    framing_open(&framing, trust, &secret, as_dialler);
    return framing;
}

/* No recorded bytes can prove anything, since each handshake is new. */
static void hear_stranger(bool as_dialler, Span wire) {
    Framing framing = open_framing(as_dialler);
    framing_input(&framing, wire);
    REQUIRE(!framing_is_proved(&framing) && !framing_next(&framing, &(Span){0}));
    REQUIRE(framing_output(&framing).size < LINK_HANDSHAKE_MAX);
    framing_close(&framing);
}

void fuzz_play(const Script *script) {
    unsigned action = script->items[0].action % ACTION_COUNT;
    if (action >= AS_LISTENER)
        hear_stranger(action == AS_DIALLER, script->items[0].bytes);
    else
        round_trip(copiers[action], script->items[0].bytes);
}

static size_t longest[COUNT_OF(copiers)];

/* Offers a real message to every decoder, from each of its first few bytes, and keeps the longest
 * reading so far. So nothing here needs to know which message holds what. */
static void offer(Span message) {
    enum { HEADING_MOST = 14 };
    for (size_t skip = 0; skip < MIN(message.size, HEADING_MOST); skip++) {
        for (unsigned codec = 0; codec < COUNT_OF(copiers); codec++) {
            size_t size =
                round_trip(copiers[codec], (Span){message.data + skip, message.size - skip});
            if (size <= longest[codec])
                continue;
            longest[codec] = size;
            seed_add(codec, (Span){message.data + skip, size});
            seed_save();
        }
    }
}

void deliver(Mesh *mesh, LinkId id, Span message, Micros now) REALLY(mesh_receive);
void overhear(Mesh *mesh, LinkId id, Span message, Micros now) INSTEAD_OF(mesh_receive);
void overhear(Mesh *mesh, LinkId id, Span message, Micros now) {
    offer(message);
    deliver(mesh, id, message, now);
}

/* For what the short game never sends. It empties `bytes`, which that decoder must take whole. */
static void add_seed(Copier *copy, Bytes *bytes) {
    unsigned codec = 0;
    while (copiers[codec] != copy)
        codec++;
    REQUIRE(round_trip(copy, span_of(bytes)) == bytes->count);
    seed_add(codec, span_of(bytes));
    seed_save();
    LIST_FREE(bytes);
}

static void seed_valley(const char *name) {
    Valley valley;
    Error error;
    REQUIRE(valley_load(name, &valley, &error));
    Layout layout = {0};
    valley_lay_out(&valley, 1, &layout);
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    valley_wire(&wire, &valley);
    add_seed(copy_valley, &bytes);
    layout_wire(&wire, &layout);
    add_seed(copy_layout, &bytes);
    layout_free(&layout);
}

static void seed_moderation(void) {
    Moderation moderation = {.skeleton_of = name_skeleton};
    moderation_set_code(&moderation, "bracken");
    REQUIRE(moderation_ban(&moderation,
                           &(Ban){.subnet = subnet_parse("192.0.2.0/24"), .reason = "why"}) &&
            moderation_give_name(&moderation, (Key){{1}}, "Meg") &&
            moderation_block(&moderation, "w\u00F6lf"));
    *LIST_PUSH(&moderation.moderators) = (Moderator){"Tam", {{2}}, 3};
    moderation_audit(&moderation, &(AuditEntry){4, "Tam", "pause", .text = "Day 1 is paused."});
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    moderation_wire(&wire, &moderation);
    add_seed(copy_moderation, &bytes);
    moderation_free(&moderation);
}

static void seed_query(void) {
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    query_wire(&wire, &(Query){1, "recording 3 0 8", "clover", "192.0.2.1"});
    add_seed(copy_query, &bytes);
    answer_wire(&wire, &(Answer){1, 200, "application/json", .body = {(const uint8_t *)"{}", 2}});
    add_seed(copy_answer, &bytes);
}

static void seed_link(void) {
    Framing dialler = open_framing(true), listener = open_framing(false);
    Span hello = framing_output(&dialler);
    seed_add(AS_LISTENER, hello);
    seed_save();
    framing_input(&listener, hello);
    seed_add(AS_DIALLER, framing_output(&listener));
    seed_save();
    static const uint8_t old_challenge[40] = "HRSL\x20";
    seed_add(AS_LISTENER, (Span){old_challenge, sizeof old_challenge});
    seed_save();
    framing_queue(&dialler, (Span){(const uint8_t *)"baa", 3});
    add_seed(copy_link_message, &dialler.waiting);
    framing_close(&dialler);
    framing_close(&listener);
}

void fuzz_set_up(void) {
    for (ShortGameVariant variant = 0; variant < VARIANT_COUNT; variant++) {
        short_game_set_variant(variant);
        memset(longest, 0, sizeof longest);
        REQUIRE(short_game_run((ShortGameHooks){.player_sent = offer, .player_received = offer}));
    }
    seed_valley("pasture");
    seed_valley("dale");
    seed_valley("get-out");
    seed_valley("collie-farm");
    seed_moderation();
    seed_query();
    seed_link();
}
