/* viewer.c: gateway/recording/playback.h, as a module of its own for src/viewer/. */
#include "gateway/recording/playback.h"
#include "gateway/web/wasm/host.h"

/* True if it has those bytes. Unless they are only wanted `later`, it has put them in the inbox. */
bool IMPORT(host_read)(double at, uint32_t size, bool later);
void IMPORT(host_opened)(const char *game, uint32_t day, uint32_t frames, uint32_t segment_frames,
                         uint32_t ticks_per_frame, uint32_t frames_per_s);
void IMPORT(host_moment)(uint32_t frame, uint8_t kind, bool marked, Seat seat, const char *name,
                         const char *text);

static bool read_range(void *context, ByteRange range, Span *bytes) {
    (void)context;
    bool come = host_read((double)range.at, range.size, !bytes);
    if (come && bytes)
        *bytes = inbox();
    return come;
}

static void send_message(void *context, Span message) {
    (void)context;
    host_send(message.data, message.size);
}

static Playback playback = {.hooks = {.read = read_range, .send = send_message}};

EXPORT bool viewer_open(void) {
    if (!playback_open(&playback))
        return false;
    const RecordingIndex *index = &playback.index;
    host_opened(index->game, index->day, index->frames, SEGMENT_FRAMES, TICKS_PER_SNAPSHOT,
                FRAMES_PER_S);
    LIST_EACH (moment, &index->moments)
        host_moment(moment->frame, moment->kind, moment->marked, moment->seat, moment->name,
                    moment->text);
    return true;
}

/* Null unless it has failed. */
EXPORT const char *viewer_error(void) {
    return playback.error;
}

EXPORT void viewer_welcome(void) {
    playback_welcome(&playback);
}

EXPORT bool viewer_show(uint32_t frame, Tick tick, float left, float top, float right,
                        float bottom) {
    return playback_show(&playback, frame, tick, (Box){{left, top}, {right, bottom}});
}

EXPORT void viewer_prefetch(uint32_t frame, float left, float top, float right, float bottom) {
    playback_prefetch(&playback, frame, (Box){{left, top}, {right, bottom}});
}

/* The inbox holds a message from the page's client. */
EXPORT void viewer_receive(void) {
    playback_receive(&playback, inbox());
}
