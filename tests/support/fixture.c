#include "tests/support/fixture.h"

#include "proto/cluster/control.h"
#include "shard/storage/data_dir.h"
#include "tests/support/seeded.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum { MAGIC_SIZE = 8 };

Path fixture_path(const char *name) {
    char absolute[PATH_MAX];
    if (!realpath("tests/fixtures", absolute))
        fail_msg("run this test from the project's root");
    Path fixtures;
    text_copy(fixtures.text, sizeof fixtures.text, absolute);
    return scratch_path(&fixtures, name);
}

Bytes file_read(const Path *path) {
    DataDir here = {.directory = AT_FDCWD};
    Bytes bytes = {0};
    assert_null(data_dir_storage_reader(&here).read(&here, path->text, &bytes));
    return bytes;
}

void file_write(const Path *path, Span bytes) {
    FILE *file = fopen(path->text, "wb");
    REQUIRE(file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0);
}

static FileEntries list_directory(const Path *path) {
    DataDir folder;
    FileEntries files = {0};
    assert_true(data_dir_open(&folder, path->text, false, &(Error){""}));
    assert_null(data_dir_storage_reader(&folder).list(&folder, &files));
    data_dir_close(&folder);
    return files;
}

Path fixture_copy_data(const Path *directory, const char *name) {
    Path recorded = fixture_path("format-1"), copy = scratch_path(directory, name);
    assert_int_equal(mkdir(copy.text, 0700), 0);
    FileEntries files = list_directory(&recorded);
    LIST_EACH (file, &files) {
        Path from = scratch_path(&recorded, file->name), to = scratch_path(&copy, file->name);
        Bytes bytes = file_read(&from);
        file_write(&to, span_of(&bytes));
        LIST_FREE(&bytes);
    }
    LIST_FREE(&files);
    return copy;
}

Path data_newest_file(const Path *data, bool journal) {
    FileEntries files = list_directory(data);
    StoredFile newest = {0}, file;
    LIST_EACH (entry, &files) {
        if (stored_file_parse(entry, &file) && (file.kind == FILE_JOURNAL) == journal &&
            file.serial > newest.serial)
            newest = file;
    }
    LIST_FREE(&files);
    assert_true(newest.serial > 0);
    return scratch_path(data, stored_file_entry(&newest).name);
}

void data_make_newer(const Path *file) {
    Bytes bytes = file_read(file), versions = {0};
    Wire wire = wire_writer(&versions);
    wire_u16(&wire, &(uint16_t){CHECKPOINT_FORMAT + 1});
    wire_u16(&wire, &(uint16_t){RULES_VERSION});
    wire_u32(&wire, &(uint32_t){hash_add(CHECKPOINT_FORMAT + 1, (uint64_t)RULES_VERSION << 16)});
    memcpy(bytes.items + MAGIC_SIZE, versions.items, versions.count);
    file_write(file, span_of(&bytes));
    LIST_FREE(&bytes);
    LIST_FREE(&versions);
}

void data_flip_bit(const Path *file) {
    Bytes bytes = file_read(file);
    bytes.items[bytes.count / 2] ^= 1;
    file_write(file, span_of(&bytes));
    LIST_FREE(&bytes);
}

void data_forge_journal(const Path *file) {
    Bytes genuine = file_read(file), forged = {0}, encoded = {0};
    JournalReader reader = journal_open(span_of(&genuine));
    bytes_append(&forged, genuine.items, genuine.count - reader.rest.size);
    Frame frame = {0};
    for (JournalEntry entry; journal_next(&reader, &entry);) {
        if (!entry.is_frame) {
            journal_write_hash(&forged, entry.tick, entry.hash);
            continue;
        }
        Wire wire = wire_reader(entry.frame);
        frame_wire(&wire, &frame);
        frame.steps.count = encoded.count = 0;
        wire = wire_writer(&encoded);
        frame_wire(&wire, &frame);
        journal_write_frame(&forged, span_of(&encoded));
    }
    assert_true(forged.count < genuine.count);
    file_write(file, span_of(&forged));
    frame_free(&frame);
    LIST_FREE(&genuine);
    LIST_FREE(&forged);
    LIST_FREE(&encoded);
}
