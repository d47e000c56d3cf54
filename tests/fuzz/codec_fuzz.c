/* Each decoder alone, which is quick: whatever it accepts can be written, and reads back the same.
 * A part's action picks the decoder. */

/* census.h and seating.h each have an Answer, and only this file needs both. */
#define Answer CensusAnswer
#include "proto/census.h"
#undef Answer

#include "common/os/channel.h"
#include "proto/feed.h"
#include "proto/seating.h"
#include "shard/lead/day_scores.h"
#include "shard/lead/ledger.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/rehearsal.h"

#define OWNS_NOTHING(value) (void)(value)
#define FREE_FEED(feed) LIST_FREE(&(feed)->dogs)

#define CODECS(CODEC)                                                                              \
    CODEC(Hello, hello, OWNS_NOTHING)                                                              \
    CODEC(Inputs, inputs, OWNS_NOTHING)                                                            \
    CODEC(View, view, OWNS_NOTHING)                                                                \
    CODEC(Seats, who, LIST_FREE)                                                                   \
    CODEC(Welcome, welcome, OWNS_NOTHING)                                                          \
    CODEC(Snapshot, snapshot, OWNS_NOTHING)                                                        \
    CODEC(Record, record, OWNS_NOTHING)                                                            \
    CODEC(Farewell, farewell, OWNS_NOTHING)                                                        \
    CODEC(Nameplates, names, LIST_FREE)                                                            \
    CODEC(Standings, standings, OWNS_NOTHING)                                                      \
    CODEC(Overview, overview, overview_free)                                                       \
    CODEC(Greeting, greeting, OWNS_NOTHING)                                                        \
    CODEC(Cards, roster, LIST_FREE)                                                                \
    CODEC(Layout, layout, layout_free)                                                             \
    CODEC(Map, map, map_free)                                                                      \
    CODEC(Orders, orders, OWNS_NOTHING)                                                            \
    CODEC(Frame, frame, frame_free)                                                                \
    CODEC(Cargo, cargo, cargo_free)                                                                \
    CODEC(Lot, lot, OWNS_NOTHING)                                                                  \
    CODEC(Report, report, report_free)                                                             \
    CODEC(Pieces, pieces, pieces_free)                                                             \
    CODEC(Verdict, verdict, LIST_FREE)                                                             \
    CODEC(Watch, watch, watch_free)                                                                \
    CODEC(Feed, feed, FREE_FEED)                                                                   \
    CODEC(Requests, requests, requests_free)                                                       \
    CODEC(Announcement, announcement, OWNS_NOTHING)                                                \
    CODEC(GatewayLoad, gateway_load, OWNS_NOTHING)                                                 \
    CODEC(Answers, answers, answers_free)                                                          \
    CODEC(News, news, news_free)                                                                   \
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

/* A link's framing, on a channel that has already received all that it will. */
int set_no_buffer(nng_aio *aio, unsigned count, const nng_iov *buffers) INSTEAD_OF(nng_aio_set_iov);
int set_no_buffer(nng_aio *aio, unsigned count, const nng_iov *buffers) {
    return aio || count != 1 || buffers->iov_len == 0;
}

void receive_nothing(nng_stream *stream, nng_aio *aio) INSTEAD_OF(nng_stream_recv);
void receive_nothing(nng_stream *stream, nng_aio *aio) {
    REQUIRE(!stream && !aio);
}

static void copy_link_message(Wire *in, Wire *out) {
    enum { SIZE_MOST = 1000 };
    Channel channel = {0};
    bytes_append(&channel.received, in->in.data, in->in.size);
    Span message = {0};
    const char *failure;
    wire_check(in, channel_next(&channel, SIZE_MOST, &message, &failure));
    if (!in->failed) {
        REQUIRE(message.size <= SIZE_MOST && channel.taken <= in->in.size);
        in->in = (Span){in->in.data + channel.taken, in->in.size - channel.taken};
        channel_queue(&channel, message);
        wire_bytes(out, channel.waiting.items, channel.waiting.count);
    }
    LIST_FREE(&channel.received);
    LIST_FREE(&channel.waiting);
}

#define CODEC(Type, name, release) copy_##name,
static Copier *const copiers[] = {copy_link_message, CODECS(CODEC)};
#undef CODEC

/* Returns how many bytes the decoder took, or 0 if it refused them. */
static size_t round_trip(Copier *copy, Span bytes) {
    Bytes first = {0}, second = {0};
    Wire in = wire_reader(bytes), out = wire_writer(&first);
    copy(&in, &out);
    if (in.failed)
        return 0;
    Wire again = wire_reader(span_of(&first)), out_again = wire_writer(&second);
    copy(&again, &out_again);
    REQUIRE(!out.failed && wire_done(&again) && same_bytes(span_of(&first), span_of(&second)));
    LIST_FREE(&first);
    LIST_FREE(&second);
    return bytes.size - in.in.size;
}

void fuzz_play(const Script *script) {
    round_trip(copiers[script->items[0].action % COUNT_OF(copiers)], script->items[0].bytes);
}

/* Offers a real message to every decoder, from each of its first few bytes, and keeps the longest
 * reading so far. So nothing here needs to know which message holds what. */
static void offer(Span message) {
    enum { HEADING_MOST = 14 };
    static size_t longest[COUNT_OF(copiers)];
    for (size_t skip = 0; skip < MIN(message.size, HEADING_MOST); skip++) {
        for (unsigned codec = 0; codec < COUNT_OF(copiers); codec++) {
            size_t size =
                round_trip(copiers[codec], (Span){message.data + skip, message.size - skip});
            if (size <= longest[codec])
                continue;
            longest[codec] = size;
            seed_add(codec, (Span){message.data + skip, size});
            seed_sow();
        }
    }
}

void deliver(Mesh *mesh, LinkId id, Span message, Micros now) REALLY(mesh_receive);
void overhear(Mesh *mesh, LinkId id, Span message, Micros now) INSTEAD_OF(mesh_receive);
void overhear(Mesh *mesh, LinkId id, Span message, Micros now) {
    offer(message);
    deliver(mesh, id, message, now);
}

void fuzz_set_up(void) {
    REQUIRE(rehearsal_run((Prompter){.player_said = offer, .player_heard = offer}));
    RoomConfig config = rehearsal_config();
    Bytes valley = {0};
    Wire wire = wire_writer(&valley);
    valley_wire(&wire, &config.lead.valley);
    offer(span_of(&valley));
    Channel channel = {0};
    channel_queue(&channel, span_of(&valley));
    offer(span_of(&channel.waiting));
    LIST_FREE(&channel.waiting);
    LIST_FREE(&valley);
}
