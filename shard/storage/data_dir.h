/* data_dir.h: the files of a data directory. Every call blocks, and returns 0 or an errno.
 * One thread may append while another does the rest. */
#pragma once

#include "common/text/error.h"
#include "shard/storage/disk.h"

/* An owner always uses one name, so crashes leave at most one draft behind. */
#define OWNERS_DRAFT "hirsel-0.draft"

typedef struct {
    int directory, appending; /* descriptors, or -1 */
    char appending_name[FILE_NAME_CAPACITY], draft_name[FILE_NAME_CAPACITY];
} DataDir;

/* With its parents, unless it is there. False with errno set. */
bool make_directories(const char *path);

/* To `own` it is to make it if need be, and to lock it for as long as this process lives. Close it
 * whatever this returns. */
bool data_dir_open(DataDir *data_dir, const char *path, bool own, Error *error);
void data_dir_close(DataDir *data_dir);

StorageReader data_dir_storage_reader(DataDir *data_dir);
/* Whether it has that file, with something in it. */
bool data_dir_holds(const DataDir *data_dir, const char *name);

/* As each DiskOperation promises. */
int data_dir_append(DataDir *data_dir, const char *name, Span bytes);
int data_dir_sync(const DataDir *data_dir, const char *name);
int data_dir_save(const DataDir *data_dir, const char *name, Span bytes);
int data_dir_remove(const DataDir *data_dir, const char *name);
int data_dir_set_aside(const DataDir *data_dir, const char *name);
/* Makes removals survive a power cut. */
int data_dir_sync_names(const DataDir *data_dir);

/* A save in steps. The first returns a descriptor, or -1 with errno set. The last takes that, and
 * gives the draft its name unless there has been an `error`, which it passes on. */
int data_dir_draft(const DataDir *data_dir);
int file_write_all(int file, Span bytes);
int data_dir_finish_draft(const DataDir *data_dir, int draft, const char *name, int code);

/* Replaces the bytes with that range of any open file, or with as much of it as there is. */
int file_read_range(int file, uint64_t at, size_t size, Bytes *bytes);

/* Whether one of these calls returned 0. If not, the error names the file and the cause. */
bool data_dir_succeeded(int code, const char *name, Error *error);
