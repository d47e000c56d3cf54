#include "gateway/recording/format.h"

#include "proto/base/hash.h"

static const char magic[8] = {'H', 'I', 'R', 'S', 'E', 'L', 'R', 'C'};

void recording_header_write(Bytes *out, ByteRange index) {
    bytes_append(out, magic, sizeof magic);
    Wire wire = wire_writer(out);
    wire_u32(&wire, &(uint32_t){RECORDING_FORMAT});
    wire_u32(&wire, &index.size);
    wire_u64(&wire, &index.at);
}

bool recording_has_magic(Span bytes) {
    return bytes.size >= sizeof magic && memcmp(bytes.data, magic, sizeof magic) == 0;
}

const char *recording_header_read(Span bytes, ByteRange *index) {
    if (!recording_has_magic(bytes))
        return "it is not a recording";
    Wire wire = wire_reader((Span){bytes.data + sizeof magic, bytes.size - sizeof magic});
    uint32_t format = 0;
    wire_u32(&wire, &format);
    wire_u32(&wire, &index->size);
    wire_u64(&wire, &index->at);
    if (format > RECORDING_FORMAT)
        return "a newer version of Hirsel made it";
    if (wire.failed)
        return RECORDING_CUT_SHORT;
    bool sound = format > 0 && index->size > 0 && index->size <= RECORDING_BLOCK_MAX &&
                 index->at < (uint64_t)1 << 48;
    return sound ? NULL : RECORDING_DAMAGED;
}

void recording_seal(Bytes *block) {
    uint64_t checksum = hash_span(span_of(block));
    bytes_append(block, &checksum, sizeof checksum);
}

bool recording_unseal(Span *block) {
    uint64_t checksum = 0;
    if (block->size < sizeof checksum)
        return false;
    block->size -= sizeof checksum;
    memcpy(&checksum, block->data + block->size, sizeof checksum);
    return checksum == hash_span(*block);
}

static void part_size_wire(Wire *wire, ByteRange *part) {
    wire_varint(wire, &part->size);
    wire_check(wire, part->size > 0 && part->size <= RECORDING_BLOCK_MAX);
}

static void moment_wire(Wire *wire, Moment *moment) {
    wire_varint(wire, &moment->frame);
    wire_u8(wire, &moment->kind);
    wire_bool(wire, &moment->marked);
    seat_wire(wire, &moment->seat);
    wire_text(wire, moment->name, sizeof moment->name);
    wire_text(wire, moment->text, sizeof moment->text);
}

void recording_index_wire(Wire *wire, RecordingIndex *file) {
    wire_text(wire, file->game, sizeof file->game);
    wire_check(wire,
               file->game[0] && !file->game[strspn(file->game, "abcdefghijklmnopqrstuvwxyz")]);
    Span world = span_of(&file->world);
    wire_span(wire, &world);
    if (wire_reading(wire))
        bytes_set(&file->world, world);
    wire_u16(wire, &file->side);
    wire_check(wire, file->side > 0 && file->side <= VALLEY_MAX_M / CHUNK_M);
    wire_varint(wire, &file->day);
    wire_varint(wire, &file->first_tick);
    wire_varint(wire, &file->frames);
    wire_check(wire, file->frames > 0 &&
                         file->frames <= (UINT32_MAX - file->first_tick) / TICKS_PER_SNAPSHOT);
    WIRE_LIST(wire, &file->parts, RECORDING_BLOCK_MAX / sizeof(ByteRange), part_size_wire);
    uint64_t segments = (file->frames - 1) / SEGMENT_FRAMES + 1, at = RECORDING_HEADER_SIZE;
    wire_check(wire, file->parts.count == segments * recording_segment_parts(file->side));
    LIST_EACH (part, &file->parts) {
        part->at = at;
        at += part->size;
    }
    WIRE_LIST(wire, &file->moments, RECORDING_MOMENTS_MAX, moment_wire);
    LIST_EACH (moment, &file->moments)
        wire_check(wire, moment->frame < file->frames);
}

void recording_index_free(RecordingIndex *index) {
    LIST_FREE(&index->world);
    LIST_FREE(&index->parts);
    LIST_FREE(&index->moments);
}

void frame_head_wire(Wire *wire, FrameHead *head) {
    day_wire(wire, &head->day);
    bulletin_wire(wire, &head->bulletin);
    names_wire(wire, &head->names);
    wire_span(wire, &head->table);
}

/* One kind of track, in a run of chunks. */
typedef struct {
    size_t field; /* of a ChunkState */
    TrackFormat format;
    ChunkId first, end;
} Layer;

static unsigned layers_of(int side, unsigned part, Layer layers[2]) {
    ChunkId all = (ChunkId)(side * side), band = (ChunkId)(side * BAND_ROWS);
    if (part > 0) {
        layers[0] = (Layer){
            offsetof(ChunkState, entities), {9, 2}, (part - 1) * band, MIN(part * band, all)};
        return 1;
    }
    layers[0] = (Layer){offsetof(ChunkState, avatars), {9, 2}, 0, all};
    layers[1] = (Layer){offsetof(ChunkState, summaries), {6, 5}, 0, all};
    return 2;
}

static Tracks *tracks_of(const Layer *layer, ChunkState *chunk) {
    return (Tracks *)((char *)chunk + layer->field);
}

/* Each delta follows the number of chunks that were passed over, and one more number ends them. */
static void write_layer(BitWriter *writer, const Layer *layer, ChunkState *held, ChunkState *next) {
    ChunkId passed = layer->first;
    for (ChunkId chunk = layer->first; next && chunk < layer->end; chunk++) {
        Tracks *before = tracks_of(layer, &held[chunk]), *after = tracks_of(layer, &next[chunk]);
        BitWriter unwritten = *writer;
        size_t size = writer->out->count;
        bits_put_number(writer, chunk - passed);
        if (tracks_encode(writer, layer->format, before, after).changed) {
            passed = chunk + 1;
            LIST_COPY(before, after);
        } else {
            *writer = unwritten;
            writer->out->count = size;
        }
    }
    bits_put_number(writer, layer->end - passed);
}

void recording_tracks_write(Bytes *out, int side, unsigned part, ChunkState *held, ChunkState *next,
                            bool with_summaries) {
    BitWriter writer = {.out = out};
    Layer layers[2];
    for (unsigned i = 0, count = layers_of(side, part, layers); i < count; i++)
        write_layer(&writer, &layers[i], held, i == 0 || with_summaries ? next : NULL);
    bits_finish(&writer);
}

static void read_layer(BitReader *reader, const Layer *layer, ChunkState *held) {
    for (ChunkId chunk = layer->first; bits_ok(reader); chunk++) {
        uint32_t passed = bits_get_number(reader);
        reader->failed |= passed > layer->end - chunk;
        if (passed >= layer->end - chunk)
            return;
        chunk += passed;
        tracks_decode(reader, layer->format, tracks_of(layer, &held[chunk]));
    }
}

bool recording_tracks_read(Span bytes, int side, unsigned part, ChunkState *held) {
    BitReader reader = {.in = bytes};
    Layer layers[2];
    for (unsigned i = 0, count = layers_of(side, part, layers); i < count; i++)
        read_layer(&reader, &layers[i], held);
    return bits_done(&reader);
}

void recording_tracks_clear(int side, unsigned part, ChunkState *held) {
    Layer layers[2];
    for (unsigned i = 0, count = layers_of(side, part, layers); i < count; i++)
        for (ChunkId chunk = layers[i].first; chunk < layers[i].end; chunk++)
            tracks_of(&layers[i], &held[chunk])->count = 0;
}
