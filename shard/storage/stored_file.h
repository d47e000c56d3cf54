/* stored_file.h: the names of checkpoints and journals, and the header that both start with, as
 * docs/recovery.md describes them. No file is ever written twice: each has a new serial number. */
#pragma once

#include "shard/storage/disk.h"

/* Each kind is always written in its latest format, so that an older release calls it too new,
 * and does not set it aside as damaged. */
enum {
    JOURNAL_FORMAT = 2,
    CHECKPOINT_FORMAT = 3,
    FILE_MAGIC_SIZE = 8,
    FILE_HEADER_SIZE = FILE_MAGIC_SIZE + 8
};

typedef enum { FILE_JOURNAL, FILE_CHECKPOINT, FILE_DAWN, FILE_KIND_COUNT } FileKind;

typedef struct {
    uint32_t run; /* counts the valleys that a directory has held */
    uint32_t serial;
    Tick tick; /* of a checkpoint; or the tick before a journal's first frame */
    FileKind kind;
    uint64_t size;
} StoredFile;
typedef LIST(StoredFile) StoredFiles;

FileEntry stored_file_entry(const StoredFile *file);
/* False for a name that is not one of these. */
bool stored_file_parse(const FileEntry *entry, StoredFile *file);

/* Only a journal is torn: it ends in what a write that was cut off could have left. */
typedef enum { READ_WHOLE, READ_TORN, READ_DAMAGED, READ_TOO_NEW } ReadOutcome;

/* `latest` is the format to write, and the newest that can be read. */
ReadOutcome file_header_wire(Wire *wire, const char *magic, uint16_t latest, uint16_t *rules);
