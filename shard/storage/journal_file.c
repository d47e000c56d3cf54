#include "shard/storage/journal_file.h"

#include "proto/base/hash.h"
#include "proto/cluster/control.h"
#include "proto/cluster/frame.h"

enum { ENTRY_FRAME = 1, ENTRY_HASH };
static const char journal_magic[] = "HIRSELJN";

size_t journal_write_header(Bytes *out) {
    Wire wire = wire_writer(out);
    file_header_wire(&wire, journal_magic, JOURNAL_FORMAT, &(uint16_t){0});
    return FILE_HEADER_SIZE;
}

static uint32_t entry_checksum(uint8_t type, Span body) {
    return (uint32_t)hash_add(hash_span(body), type);
}

static size_t write_entry(Bytes *out, uint8_t type, Span body) {
    size_t start = out->count;
    Wire wire = wire_writer(out);
    wire_u32(&wire, &(uint32_t){(uint32_t)body.size + 1});
    wire_u32(&wire, &(uint32_t){entry_checksum(type, body)});
    wire_u8(&wire, &type);
    bytes_append(out, body.data, body.size);
    return out->count - start;
}

size_t journal_write_frame(Bytes *out, Span frame) {
    return write_entry(out, ENTRY_FRAME, frame);
}

size_t journal_write_hash(Bytes *out, Tick tick, uint64_t hash) {
    Bytes body = {0};
    Wire wire = wire_writer(&body);
    wire_u32(&wire, &tick);
    wire_u64(&wire, &hash);
    size_t size = write_entry(out, ENTRY_HASH, span_of(&body));
    LIST_FREE(&body);
    return size;
}

/* A power cut can leave a file longer than what reached it, and the rest reads as zeros. */
static bool is_blank(Span bytes) {
    for (size_t i = 0; i < bytes.size; i++) {
        if (bytes.data[i] != 0)
            return false;
    }
    return true;
}

JournalReader journal_open(Span file) {
    if (file.size < FILE_HEADER_SIZE || is_blank(file))
        return (JournalReader){.outcome = READ_TORN};
    Wire wire = wire_reader(file);
    uint16_t rules = 0;
    ReadOutcome outcome = file_header_wire(&wire, journal_magic, JOURNAL_FORMAT, &rules);
    return (JournalReader){outcome == READ_WHOLE ? wire.in : (Span){0}, rules == RULES_VERSION,
                           outcome};
}

static bool frame_is_sound(Span bytes) {
    Frame frame = {0};
    Wire wire = wire_reader(bytes);
    frame_wire(&wire, &frame);
    frame_free(&frame);
    return wire_done(&wire);
}

/* Leaves in `rest` what follows the entry, going by its size, even if it is not sound. */
static bool read_entry(Span *rest, JournalEntry *entry) {
    Wire wire = wire_reader(*rest);
    uint32_t size = 0, checksum = 0;
    uint8_t type = 0;
    wire_u32(&wire, &size);
    wire_u32(&wire, &checksum);
    wire_u8(&wire, &type);
    size_t body_size = MAX(size, 1) - 1;
    *rest = (Span){0};
    if (wire.failed || body_size > wire.in.size)
        return false;
    Span body = {wire.in.data, body_size};
    *rest = (Span){wire.in.data + body_size, wire.in.size - body_size};

    *entry = (JournalEntry){.is_frame = type == ENTRY_FRAME, .frame = body};
    wire = wire_reader(body);
    wire_u32(&wire, &entry->tick);
    wire_u64(&wire, &entry->hash);
    return (entry->is_frame || (type == ENTRY_HASH && wire_done(&wire))) &&
           checksum == entry_checksum(type, body) && (!entry->is_frame || frame_is_sound(body));
}

/* A damaged size can make an entry seem to run off the end, as a torn one does. */
static bool holds_an_entry(Span bytes) {
    for (size_t at = 0; at < bytes.size; at++) {
        if (read_entry(&(Span){bytes.data + at, bytes.size - at}, &(JournalEntry){0}))
            return true;
    }
    return false;
}

bool journal_next(JournalReader *reader, JournalEntry *entry) {
    Span rest = reader->rest;
    if (rest.size == 0)
        return false;
    if (!read_entry(&rest, entry)) {
        reader->outcome =
            is_blank(rest) && !holds_an_entry(reader->rest) ? READ_TORN : READ_DAMAGED;
        return false;
    }
    entry->same_rules = reader->same_rules;
    reader->rest = rest;
    return true;
}
