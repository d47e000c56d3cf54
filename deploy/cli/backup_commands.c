/* `hirsel backup` and `hirsel restore`: a running valley into one file, and back. */
#include "common/os/log.h"
#include "common/os/process.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/operator.h"
#include "shard/data/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>

/* A save would put a file in the place of a device, and a pipe has no size to stop reading at. */
static bool is_file_or_absent(const char *path) {
    struct stat about;
    if (stat(path, &about) != 0 || S_ISREG(about.st_mode))
        return true;
    complain("%s is not an ordinary file", path);
    return false;
}

/* Null, with the exit status set, unless exactly one file is named. */
static const char *read_settings(const Usage *usage, int argc, char **argv,
                                 ServerSettings *settings, int *status) {
    if (!settings_read(usage, argc, argv, settings, status))
        return NULL;
    *status = EXIT_FAILURE;
    if (settings->operands.count == 1)
        return is_file_or_absent(settings->operands.items[0]) ? settings->operands.items[0] : NULL;
    complain("%s needs the name of one file", usage->command);
    *status = EXIT_USAGE;
    return NULL;
}

/* An earlier backup of that name stays whole until the new one is. */
static bool write_backup(const char *path, Span bytes) {
    char directory[PATH_MAX], name[PATH_MAX];
    text_copy(directory, sizeof directory, path);
    text_copy(name, sizeof name, path);
    Folder folder;
    int error = folder_open(&folder, dirname(directory), false, &(Problem){""})
                    ? folder_save(&folder, basename(name), bytes)
                    : errno;
    folder_close(&folder);
    if (error)
        complain("cannot write %s: %s", path, strerror(error));
    return !error;
}

static bool read_backup(const char *path, Bytes *bytes, Problem *problem) {
    Folder here = {.directory = AT_FDCWD};
    const char *why = folder_shelf(&here).read(&here, path, bytes);
    return !why || FAIL(problem, "%s", why);
}

int backup_command(int argc, char **argv) {
    Usage usage = server_usage(
        "backup", FOR_OPERATOR | FOR_BACKUP,
        "Copies a running valley, with its seats and scores, to one file. Play goes on.");
    ServerSettings settings = {0};
    int status;
    const char *path = read_settings(&usage, argc, argv, &settings, &status);
    if (!path)
        return status;

    Bytes backup = {0};
    bool made =
        operator_get(&settings, "/backup", true, &backup) && write_backup(path, span_of(&backup));
    if (made && settings.json)
        printf("{\"bytes\": %zu}\n", backup.count);
    else if (made)
        printf("Wrote %zu kB. `hirsel restore %s --data DIR` unpacks it.\n", backup.count / 1000,
               path);
    LIST_FREE(&backup);
    return made ? EXIT_SUCCESS : EXIT_FAILURE;
}

int restore_command(int argc, char **argv) {
    Usage usage =
        server_usage("restore", FOR_RESTORE,
                     "Unpacks a backup into a data directory that holds no valley. A lead started\n"
                     "there with the same --valley, --size and --seed goes on with the same day.");
    ServerSettings settings = {0};
    int status;
    const char *path = read_settings(&usage, argc, argv, &settings, &status);
    if (!path)
        return status;

    Bytes backup = {0};
    BackupLabel label;
    Problem problem;
    bool restored = read_backup(path, &backup, &problem) &&
                    backup_restore(span_of(&backup), settings.data, &label, &problem);
    LIST_FREE(&backup);
    if (!restored) {
        complain("cannot restore %s: %s", path, problem.text);
        return EXIT_FAILURE;
    }
    char name[4 * sizeof label.valley.name];
    text_escape(name, sizeof name, label.valley.name);
    printf("Restored the valley %s, seed %u, size %.0f, at tick %u, into %s.\n"
           "Start the lead with that --valley and --seed, and any --size that it had, or it "
           "will begin a new day.\n",
           name, label.seed, label.valley.size_m, label.tick, settings.data);
    return EXIT_SUCCESS;
}
