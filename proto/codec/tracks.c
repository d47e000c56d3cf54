#include "proto/codec/tracks.h"

#include "proto/codec/step_code.h"

static int by_id(const void *id, const void *track) {
    return ORDER(*(const uint32_t *)id, ((const Track *)track)->id);
}

const Track *tracks_find(const Tracks *tracks, uint32_t id) {
    return tracks->count ? bsearch(&id, tracks->items, tracks->count, sizeof(Track), by_id) : NULL;
}

/* Traits come in runs, as a whole group changes owner, so a repeat is a single bit. */
static void put_trait(BitWriter *writer, uint16_t value, uint16_t *last) {
    bits_put(writer, value != *last, 1);
    if (value == *last)
        return;
    bits_put_number(writer, value >> 4);
    bits_put(writer, value & 15, 4);
    *last = value;
}

static uint16_t get_trait(BitReader *reader, uint16_t *last) {
    if (bits_get(reader, 1)) {
        uint32_t high = bits_get_number(reader);
        *last = (uint16_t)(high << 4 | bits_get(reader, 4));
    }
    return *last;
}

/* A list of positions is written as each one's distance past the one before, and ends with 0. */
static void put_position(BitWriter *writer, size_t position, size_t *passed) {
    bits_put_number(writer, (uint32_t)(position + 1 - *passed));
    *passed = position + 1;
}

/* Leaves `passed` just past the position read; false at the end of the list. */
static bool get_position(BitReader *reader, size_t count, size_t *passed) {
    uint32_t distance = bits_get_number(reader);
    reader->failed |= distance > count - *passed;
    if (distance == 0 || !bits_ok(reader))
        return false;
    *passed += distance;
    return true;
}

static inline bool is_still(const Track *track) {
    return (track->step_x | track->step_y) == 0;
}

/* Finds `id` at or after the cursor, which only moves forward. */
static inline const Track *seek(const Tracks *tracks, size_t *cursor, uint32_t id) {
    while (*cursor < tracks->count && tracks->items[*cursor].id < id)
        ++*cursor;
    bool found = *cursor < tracks->count && tracks->items[*cursor].id == id;
    return found ? &tracks->items[(*cursor)++] : NULL;
}

static size_t put_leavers(BitWriter *writer, const Tracks *before, const Tracks *after) {
    size_t leavers = 0, passed = 0, cursor = 0;
    for (size_t i = 0; i < before->count; i++) {
        if (!seek(after, &cursor, before->items[i].id)) {
            put_position(writer, i, &passed);
            leavers++;
        }
    }
    bits_put_number(writer, 0);
    return leavers;
}

typedef struct {
    size_t moved;
    bool any_motion; /* now or last time: coming to rest is a change too */
    bool any_trait;
} Stayers;

static Stayers put_steps(BitWriter *writer, const Tracks *before, Tracks *after) {
    BitWriter local = *writer; /* copies stay in registers */
    const Tracks olds = *before, update = *after;
    Stayers stayers = {0};
    size_t cursor = 0;
    LIST_EACH (track, &update) {
        const Track *old = seek(&olds, &cursor, track->id);
        if (!old)
            continue;
        int16_t step_x = (int16_t)(track->x - old->x), step_y = (int16_t)(track->y - old->y);
        Change change = {step_x - old->step_x, step_y - old->step_y};
        stayers.any_trait |= memcmp(track->traits, old->traits, sizeof old->traits) != 0;
        track->step_x = step_x;
        track->step_y = step_y;
        if ((step_x | step_y | old->step_x | old->step_y) == 0) {
            /* The same code as below, with so much known that it is worked out when compiling. */
            track->swing = swing_after(old->swing, (Change){0, 0});
            change_put(&local, (Change){0, 0}, true, 0);
            continue;
        }
        stayers.moved += (step_x | step_y) != 0;
        stayers.any_motion = true;
        track->swing = swing_after(old->swing, change);
        change_put(&local, change, is_still(old), old->swing);
    }
    *writer = local;
    return stayers;
}

static void put_traits(BitWriter *writer, unsigned trait, const Tracks *before,
                       const Tracks *after) {
    size_t position = 0, passed = 0, cursor = 0;
    uint16_t last = 0;
    LIST_EACH (track, after) {
        const Track *old = seek(before, &cursor, track->id);
        if (!old)
            continue;
        if (track->traits[trait] != old->traits[trait]) {
            put_position(writer, position, &passed);
            put_trait(writer, track->traits[trait], &last);
        }
        position++;
    }
    bits_put_number(writer, 0);
}

static void put_motion(BitWriter *writer, const Track *track) {
    bool has_moved = !is_still(track) || track->swing != 0;
    bits_put(writer, has_moved, 1);
    if (!has_moved)
        return;
    bits_put_signed(writer, track->step_x);
    bits_put_signed(writer, track->step_y);
    bits_put(writer, track->swing, SWING_BITS);
}

/* Ids run high, so the first in a list gives its width in bits, halved, and then those. */
static void put_id(BitWriter *writer, uint32_t id) {
    unsigned pairs = (33 - (unsigned)__builtin_clz(id | 1)) / 2;
    bits_put(writer, pairs - 1, 4);
    bits_put(writer, id, 2 * pairs);
}

/* From the highest id down, so that a reader can merge them in from the end of its list. */
static void put_arrivals(BitWriter *writer, TrackFormat format, const Tracks *before,
                         const Tracks *after, size_t count) {
    bits_put_number(writer, (uint32_t)count);
    Track last = {0};
    size_t old = before->count;
    for (size_t i = after->count, left = count; left > 0; i--) {
        const Track *track = &after->items[i - 1];
        while (old > 0 && before->items[old - 1].id > track->id)
            old--;
        if (old > 0 && before->items[old - 1].id == track->id)
            continue;
        if (left-- == count)
            put_id(writer, track->id);
        else
            bits_put_number(writer, last.id - track->id - 1);
        bits_put(writer, (uint32_t)track->x, format.place_bits);
        bits_put(writer, (uint32_t)track->y, format.place_bits);
        put_motion(writer, track);
        for (unsigned trait = 0; trait < format.trait_count; trait++)
            put_trait(writer, track->traits[trait], &last.traits[trait]);
        last.id = track->id;
    }
}

TrackDelta tracks_encode(BitWriter *writer, TrackFormat format, const Tracks *before,
                         Tracks *after) {
    size_t start = bits_written(writer);
    size_t staying = before->count - put_leavers(writer, before, after);

    size_t steps_start = bits_written(writer);
    Stayers stayers = put_steps(writer, before, after);
    size_t step_bits = bits_written(writer) - steps_start;

    bits_put(writer, stayers.any_trait, 1);
    for (unsigned trait = 0; stayers.any_trait && trait < format.trait_count; trait++)
        put_traits(writer, trait, before, after);
    put_arrivals(writer, format, before, after, after->count - staying);

    return (TrackDelta){
        .changed = stayers.any_motion || stayers.any_trait || staying != before->count ||
                   staying != after->count,
        .plain_bits = bits_written(writer) - start - step_bits + staying + 16 * stayers.moved,
    };
}

static void get_leavers(BitReader *reader, Tracks *tracks) {
    size_t kept = 0, from = 0, passed = 0;
    while (get_position(reader, tracks->count, &passed)) {
        while (from + 1 < passed)
            tracks->items[kept++] = tracks->items[from++];
        from = passed;
    }
    if (from > kept)
        memmove(&tracks->items[kept], &tracks->items[from], (tracks->count - from) * sizeof(Track));
    tracks->count -= from - kept;
}

static void get_steps(BitReader *reader, TrackFormat format, Tracks *tracks) {
    BitReader local = *reader; /* a copy stays in registers */
    unsigned places = 0;
    LIST_EACH (track, tracks) {
        Change change = change_get(&local, is_still(track), track->swing);
        track->swing = swing_after(track->swing, change);
        track->step_x = (int16_t)(track->step_x + change.x);
        track->step_y = (int16_t)(track->step_y + change.y);
        track->x = (int16_t)(track->x + track->step_x);
        track->y = (int16_t)(track->y + track->step_y);
        places |= (unsigned)(track->x | track->y);
    }
    local.failed |= places >> format.place_bits != 0;
    *reader = local;
}

static void get_traits(BitReader *reader, unsigned trait, Tracks *tracks) {
    size_t passed = 0;
    uint16_t last = 0;
    while (get_position(reader, tracks->count, &passed))
        tracks->items[passed - 1].traits[trait] = get_trait(reader, &last);
}

static uint32_t get_id(BitReader *reader) {
    return bits_get(reader, 2 * (bits_get(reader, 4) + 1));
}

static void get_motion(BitReader *reader, TrackFormat format, Track *track) {
    track->step_x = track->step_y = 0;
    track->swing = 0;
    if (!bits_get(reader, 1))
        return;
    track->step_x = bits_get_signed(reader);
    track->step_y = bits_get_signed(reader);
    track->swing = (uint16_t)bits_get(reader, SWING_BITS);
    reader->failed |= MAX(abs(track->step_x), abs(track->step_y)) >> format.place_bits != 0;
}

static void get_arrivals(BitReader *reader, TrackFormat format, Tracks *tracks) {
    size_t count = bits_get_number(reader), old = tracks->count;
    reader->failed |= count > reader->in.size || old + count > TRACKS_MAX;
    if (count == 0 || !bits_ok(reader))
        return;
    LIST_RESIZE(tracks, old + count);
    Track track = {0};
    for (size_t left = count; left > 0; left--) {
        uint32_t number = left == count ? get_id(reader) : bits_get_number(reader);
        reader->failed |= left < count && number >= track.id;
        track.id = left == count ? number : track.id - number - 1;
        track.x = (int16_t)bits_get(reader, format.place_bits);
        track.y = (int16_t)bits_get(reader, format.place_bits);
        get_motion(reader, format, &track);
        for (unsigned trait = 0; trait < format.trait_count; trait++)
            get_trait(reader, &track.traits[trait]);
        for (; old > 0 && tracks->items[old - 1].id >= track.id; old--) {
            reader->failed |= tracks->items[old - 1].id == track.id;
            tracks->items[old - 1 + left] = tracks->items[old - 1];
        }
        tracks->items[old + left - 1] = track;
    }
}

void tracks_decode(BitReader *reader, TrackFormat format, Tracks *tracks) {
    get_leavers(reader, tracks);
    get_steps(reader, format, tracks);
    bool any_trait = bits_get(reader, 1);
    for (unsigned trait = 0; any_trait && trait < format.trait_count; trait++)
        get_traits(reader, trait, tracks);
    get_arrivals(reader, format, tracks);
}

static uint32_t mix(uint32_t checksum, uint32_t word) {
    checksum = (checksum ^ word) * 0x9e3779b1u;
    return checksum ^ checksum >> 15;
}

uint32_t tracks_checksum(uint32_t checksum, TrackFormat format, const Tracks *tracks) {
    checksum = mix(checksum, (uint32_t)tracks->count);
    LIST_EACH (track, tracks) {
        checksum = mix(checksum, track->id);
        checksum = mix(checksum, (uint32_t)(uint16_t)track->y << 16 | (uint16_t)track->x);
        for (unsigned trait = 0; trait < format.trait_count; trait++)
            checksum = mix(checksum, track->traits[trait]);
    }
    return checksum;
}
