/* `hirsel backup` and `hirsel restore`: a running valley into one file, and back. */
#include "common/os/log.h"
#include "common/os/process.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/operator.h"
#include "shard/data/backup.h"

#include <errno.h>
#include <libgen.h>

/* Null, with the exit status set, unless exactly one file is named. */
static const char *read_settings(const Usage *usage, int argc, char **argv,
                                 ServerSettings *settings, int *status) {
    if (!settings_read(usage, argc, argv, settings, status))
        return NULL;
    if (settings->operands.count == 1)
        return settings->operands.items[0];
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
    bool made = operator_ask(&settings, "GET", "/backup", true, &backup) &&
                write_backup(path, span_of(&backup));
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
                     "there with the same --valley and --seed goes on with the same day.");
    ServerSettings settings = {0};
    int status;
    const char *path = read_settings(&usage, argc, argv, &settings, &status);
    if (!path)
        return status;
    Folder folder;
    Problem problem;
    bool restored = folder_open(&folder, settings.data, true, &problem) &&
                    backup_restore(path, &folder, &problem);
    folder_close(&folder);
    if (restored)
        printf("Restored into %s.\n", settings.data);
    else
        complain("cannot restore: %s", problem.text);
    return restored ? EXIT_SUCCESS : EXIT_FAILURE;
}
