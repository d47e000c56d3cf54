/* A recording: through its reader, and into a client. A script is its index and then its parts,
 * which are given true checksums so that the fuzzer gets past them; or else a whole file. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/fixture.h"
#include "tests/support/recorded_day.h"

enum { BLOCK, WHOLE_FILE, ACTION_COUNT };
enum { SEED_FRAMES = 8 };

static void add_block(Bytes *file, Span bytes) {
    Bytes block = {0};
    bytes_set(&block, bytes);
    recording_seal(&block);
    bytes_append(file, block.items, block.count);
    LIST_FREE(&block);
}

/* The index takes the sizes that the parts now have. */
static void assemble(const Script *script, Bytes *file) {
    RecordingIndex index = {0};
    Wire wire = wire_reader(script->items[0].bytes);
    recording_index_wire(&wire, &index);
    Bytes body = {0}, written = {0};
    for (size_t i = 1; i < script->count; i++) {
        size_t start = body.count;
        add_block(&body, script->items[i].bytes);
        LIST_AT(&index.parts, i - 1)->size = (uint32_t)(body.count - start);
    }
    bool sound = wire_done(&wire);
    wire = wire_writer(&written);
    if (sound)
        recording_index_wire(&wire, &index);
    size_t start = body.count;
    add_block(&body, sound ? span_of(&written) : script->items[0].bytes);
    recording_header_write(
        file, (ByteRange){RECORDING_HEADER_SIZE + start, (uint32_t)(body.count - start)});
    bytes_append(file, body.items, body.count);
    LIST_FREE(&body);
    LIST_FREE(&written);
    recording_index_free(&index);
}

void fuzz_play(const Script *script) {
    Bytes file = {0};
    bool whole = script->items[0].action % ACTION_COUNT == WHOLE_FILE;
    if (!whole)
        assemble(script, &file);
    RecordingWatcher watcher;
    Playback *playback = &watcher.playback;
    bool shown = recording_watcher_open(&watcher, whole ? script->items[0].bytes : span_of(&file));
    for (uint32_t step = 0; shown && step < 4; step++) {
        uint32_t frame = (step * (SEGMENT_FRAMES - 1) + SEED_FRAMES - 1) % playback->index.frames;
        Vec centre = {100, (float)step * 100};
        playback_prefetch(playback, frame + 1, (Box){centre, centre});
        shown = recording_watcher_show(&watcher, frame, centre);
        playback_receive(playback, (Span){(const uint8_t[]){CLIENT_WHO, 2, 1, 0, 9, 9}, 6});
    }
    REQUIRE(shown || playback->error);
    recording_watcher_free(&watcher);
    LIST_FREE(&file);
}

static void seed_from(const char *name) {
    Path path = fixture_path(name);
    Bytes file = file_read(&path), written = {0};
    RecordingWatcher watcher;
    REQUIRE(recording_watcher_open(&watcher, span_of(&file)));
    seed_add(WHOLE_FILE, (Span){file.items, RECORDING_HEADER_SIZE});
    seed_save();

    RecordingIndex *index = &watcher.playback.index;
    REQUIRE(recording_watcher_show(&watcher, SEED_FRAMES - 1, (Vec){100, 160}));
    index->frames = SEED_FRAMES;
    index->parts.count = watcher.playback.parts.count;
    LIST_EACH (moment, &index->moments)
        moment->frame %= SEED_FRAMES;
    Wire wire = wire_writer(&written);
    recording_index_wire(&wire, index);
    seed_add(BLOCK, span_of(&written));
    LIST_EACH (part, &watcher.playback.parts)
        seed_add(BLOCK, (Span){part->bytes.items, part->bytes.count - part->rest.size});
    seed_save();
    recording_watcher_free(&watcher);
    LIST_FREE(&file);
    LIST_FREE(&written);
}

void fuzz_set_up(void) {
    seed_from("recording-1-sheep.hirsel");
    seed_from("recording-1-piano.hirsel");
}
