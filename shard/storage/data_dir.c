#include "shard/storage/data_dir.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool make_directories(const char *path) {
    char partial[PATH_MAX];
    text_copy(partial, sizeof partial, path);
    for (char *slash = partial; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(partial, 0777); /* if this mattered, the last one fails too */
        *slash = '/';
    }
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

bool data_dir_open(DataDir *data_dir, const char *path, bool own, Error *error) {
    *data_dir = (DataDir){.directory = -1, .appending = -1, .draft_name = OWNERS_DRAFT};
    if (!own)
        (void)snprintf(data_dir->draft_name, sizeof data_dir->draft_name, "hirsel-%d.draft",
                       getpid());
    /* A limit on the size of files is then an error like a full disk, and not a death. */
    (void)signal(SIGXFSZ, SIG_IGN);
    if (!own || make_directories(path))
        data_dir->directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (data_dir->directory >= 0 && (!own || flock(data_dir->directory, LOCK_EX | LOCK_NB) == 0))
        return true;
    if (errno == EWOULDBLOCK)
        return FAIL(error, "the data directory %s is in use by another lead", path);
    return FAIL(error, "cannot use the data directory %s: %s", path, strerror(errno));
}

void data_dir_close(DataDir *data_dir) {
    if (data_dir->appending >= 0)
        close(data_dir->appending);
    if (data_dir->directory >= 0)
        close(data_dir->directory);
}

static const char *list_files(void *context, FileEntries *files) {
    const DataDir *data_dir = context;
    files->count = 0;
    struct dirent **entries;
    int count = scandirat(data_dir->directory, ".", &entries, NULL, NULL);
    if (count < 0)
        return strerror(errno);
    for (int i = 0; i < count; i++) {
        struct stat about;
        if (fstatat(data_dir->directory, entries[i]->d_name, &about, 0) == 0 &&
            S_ISREG(about.st_mode)) {
            FileEntry *file = LIST_PUSH(files);
            text_copy(file->name, sizeof file->name, entries[i]->d_name);
            file->size = (uint64_t)about.st_size;
        }
        free(entries[i]);
    }
    free(entries);
    return NULL;
}

static const char *read_file(void *context, const char *name, Bytes *bytes) {
    const DataDir *data_dir = context;
    int file = openat(data_dir->directory, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    bytes->count = 0;
    ssize_t size;
    do {
        LIST_RESERVE(bytes, bytes->count + 65536);
        size = read(file, bytes->items + bytes->count, bytes->capacity - bytes->count);
        bytes->count += (size_t)MAX(size, 0);
    } while (size > 0 || (size < 0 && errno == EINTR));
    const char *why = size < 0 ? strerror(errno) : NULL;
    close(file);
    return why;
}

StorageReader data_dir_storage_reader(DataDir *data_dir) {
    return (StorageReader){data_dir, list_files, read_file};
}

bool data_dir_holds(const DataDir *data_dir, const char *name) {
    struct stat about;
    return fstatat(data_dir->directory, name, &about, 0) == 0 && about.st_size > 0;
}

int file_write_all(int file, Span bytes) {
    while (bytes.size > 0) {
        ssize_t size = write(file, bytes.data, bytes.size);
        if (size < 0 && errno != EINTR)
            return errno;
        if (size > 0)
            bytes = (Span){bytes.data + size, bytes.size - (size_t)size};
    }
    return 0;
}

int file_read_range(int file, uint64_t at, size_t size, Bytes *bytes) {
    LIST_RESERVE(bytes, size);
    ssize_t got = pread(file, bytes->items, size, (off_t)at);
    bytes->count = (size_t)MAX(got, 0);
    return got < 0 ? errno : 0;
}

int data_dir_append(DataDir *data_dir, const char *name, Span bytes) {
    if (data_dir->appending < 0 || strcmp(name, data_dir->appending_name) != 0) {
        if (data_dir->appending >= 0)
            close(data_dir->appending);
        text_copy(data_dir->appending_name, sizeof data_dir->appending_name, name);
        data_dir->appending =
            openat(data_dir->directory, name, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    }
    return data_dir->appending < 0 ? errno : file_write_all(data_dir->appending, bytes);
}

int data_dir_sync(const DataDir *data_dir, const char *name) {
    int file = openat(data_dir->directory, name, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    int code = fdatasync(file) == 0 && fsync(data_dir->directory) == 0 ? 0 : errno;
    close(file);
    return code;
}

int data_dir_draft(const DataDir *data_dir) {
    return openat(data_dir->directory, data_dir->draft_name, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC,
                  0600);
}

int data_dir_finish_draft(const DataDir *data_dir, int draft, const char *name, int code) {
    int directory = data_dir->directory;
    if (!code &&
        (fsync(draft) != 0 || renameat(directory, data_dir->draft_name, directory, name) != 0 ||
         fsync(directory) != 0))
        code = errno;
    if (draft >= 0)
        close(draft);
    if (code)
        unlinkat(directory, data_dir->draft_name, 0);
    return code;
}

int data_dir_save(const DataDir *data_dir, const char *name, Span bytes) {
    int draft = data_dir_draft(data_dir);
    return data_dir_finish_draft(data_dir, draft, name,
                                 draft < 0 ? errno : file_write_all(draft, bytes));
}

int data_dir_remove(const DataDir *data_dir, const char *name) {
    return unlinkat(data_dir->directory, name, 0) == 0 || errno == ENOENT ? 0 : errno;
}

int data_dir_set_aside(const DataDir *data_dir, const char *name) {
    char aside[FILE_NAME_CAPACITY + sizeof DAMAGED_SUFFIX];
    (void)snprintf(aside, sizeof aside, "%s" DAMAGED_SUFFIX, name);
    return renameat(data_dir->directory, name, data_dir->directory, aside) == 0 ? 0 : errno;
}

int data_dir_sync_names(const DataDir *data_dir) {
    return fsync(data_dir->directory) == 0 ? 0 : errno;
}

bool data_dir_succeeded(int code, const char *name, Error *error) {
    char words[128];
    return !code || FAIL(error, "%s: %s", name, strerror_r(code, words, sizeof words));
}
