/* folder.h: the files of a data directory. Every call blocks, and returns 0 or an errno.
 * One thread may append while another does the rest. */
#pragma once

#include "common/os/problem.h"
#include "shard/lead/store/disk.h"

typedef struct {
    int directory, appending; /* descriptors, or -1 */
    char appending_name[FILE_NAME_CAPACITY], draft_name[FILE_NAME_CAPACITY];
} Folder;

/* To `own` it is to make it if need be, and to lock it for as long as this process lives. Close
 * the folder whatever this returns. */
bool folder_open(Folder *folder, const char *path, bool own, Problem *problem);
void folder_close(Folder *folder);

Shelf folder_shelf(Folder *folder);

/* As each DiskOperation promises. */
int folder_append(Folder *folder, const char *name, Span bytes);
int folder_sync(const Folder *folder, const char *name);
int folder_save(const Folder *folder, const char *name, Span bytes);
int folder_remove(const Folder *folder, const char *name);
int folder_set_aside(const Folder *folder, const char *name);
