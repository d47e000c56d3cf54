#include "shard/recordings/day_recorder.h"

#include "common/config/usage.h"
#include "common/os/log.h"
#include "common/os/process.h"
#include "shard/storage/scores/score_store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_POLL_MS = 50 };

/* Returns 0 or an errno. What it complains of goes to that file. */
static int spawn_record(const char *data, uint32_t day, const char *complaints, pid_t *child) {
    Arguments words = {0}, variables = {0};
    arguments_add(&words, "hirsel");
    arguments_add(&words, "record");
    arguments_add(&words, "--data=%s", data);
    arguments_add(&words, "--day=%u", day);
    arguments_add(&words, "--");
    arguments_add(&words, "%s", recording_path(data, day, RECORDING_SUFFIX).text);
    arguments_add(&variables, PARENT_VARIABLE "=%d", getpid());
    for (char **variable = environ; *variable; variable++)
        if (!text_starts_with(*variable, "HIRSEL_"))
            arguments_add(&variables, "%s", *variable);
    *LIST_PUSH(&words) = *LIST_PUSH(&variables) = NULL;

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, complaints,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    /* It has these very rules, even if an upgrade has replaced the file. */
    int code = posix_spawn(child, "/proc/self/exe", &files, NULL, words.items, variables.items);
    posix_spawn_file_actions_destroy(&files);
    arguments_free(&words);
    arguments_free(&variables);
    return code;
}

static void note_failure(const DayRecorder *recorder, uint32_t day, const char *why) {
    FILE *file = fopen(recording_path(recorder->data, day, FAILED_SUFFIX).text, "we");
    if (file) {
        (void)fputs(why, file);
        (void)fclose(file);
    }
}

static void describe_failure(const char *complaints, int status, Error *failure) {
    char line[sizeof failure->text] = "";
    FILE *file = fopen(complaints, "re");
    const char *cause =
        file && fgets(line, sizeof line, file) ? strstr(line, RECORDING_SUFFIX ": ") : NULL;
    if (file)
        (void)fclose(file);
    line[strcspn(line, "\n")] = '\0';
    if (cause)
        error_set(failure, "%s", cause + strlen(RECORDING_SUFFIX ": "));
    else
        error_set(failure, "`hirsel record` ended with status %d", status);
}

/* An outcome is dated from the attempt's start, since that is when the names are read. So a request
 * that comes meanwhile, perhaps after a rename, is still due afterwards. */
static void backdate(RecordingPath path, struct timespec began) {
    (void)utimensat(AT_FDCWD, path.text, (struct timespec[]){began, began}, 0);
}

static void record(DayRecorder *recorder, uint32_t day) {
    struct timespec began;
    clock_gettime(CLOCK_REALTIME, &began);
    RecordingPath making = recording_path(recorder->data, day, MAKING_SUFFIX);
    pid_t child = 0;
    int status = 0, code = spawn_record(recorder->data, day, making.text, &child);
    while (!code && waitpid(child, &status, WNOHANG) == 0) {
        if (recorder->stopping)
            kill(child, SIGKILL);
        uv_sleep(CHILD_POLL_MS);
    }
    if (code)
        error_set(&recorder->failure, "cannot run `hirsel record`: %s", strerror(code));
    else if (status != 0)
        describe_failure(making.text,
                         WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                         &recorder->failure);
    RecordingPath failed = recording_path(recorder->data, day, FAILED_SUFFIX);
    if (!recorder->failure.text[0]) {
        backdate(recording_path(recorder->data, day, RECORDING_SUFFIX), began);
        unlink(failed.text);
    } else if (!recorder->stopping) {
        note_failure(recorder, day, recorder->failure.text);
        backdate(failed, began);
    }
    unlink(making.text);
}

static void keep_under_cap(DayRecorder *recorder, const Catalogue *catalogue) {
    uint64_t bytes = 0;
    LIST_EACH (entry, catalogue)
        bytes += entry->bytes;
    LIST_EACH (entry, catalogue) {
        if (bytes <= recorder->cap_bytes || entry->kept || entry->bytes == 0 ||
            unlink(recording_path(recorder->data, entry->day, RECORDING_SUFFIX).text) != 0)
            continue;
        note_failure(recorder, entry->day, "it was removed to stay under --recordings-cap");
        bytes -= entry->bytes;
        recorder->removed++;
    }
    recorder->over_cap = bytes > recorder->cap_bytes;
}

/* Removes what a killed attempt left, and the failures of days that nobody wants any more. */
static void tidy(const char *path, const Catalogue *catalogue) {
    DIR *folder = opendir(path);
    for (const struct dirent *file; folder && (file = readdir(folder));) {
        const char *name = file->d_name;
        bool wanted = false;
        LIST_EACH (entry, catalogue)
            wanted |= entry->day == strtoul(name, NULL, 10);
        if (fnmatch("hirsel-*.draft", name, 0) == 0 || fnmatch("*" MAKING_SUFFIX, name, 0) == 0 ||
            (!wanted && fnmatch("*" FAILED_SUFFIX, name, 0) == 0))
            unlinkat(dirfd(folder), name, 0);
    }
    if (folder)
        closedir(folder);
}

/* It records at most one day: the newest that is due, since that is the one that players wait for.
 */
static void do_round(Task *task) {
    DayRecorder *recorder = (DayRecorder *)task;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" SCORES_FILE, recorder->data);
    Catalogue catalogue = {0};
    sqlite3 *store = score_store_open(path, false, &recorder->failure);
    bool read = store && catalogue_read(store, recorder->data, day_recorder_latest(recorder),
                                        &catalogue, &recorder->failure);
    sqlite3_close(store);
    (void)snprintf(path, sizeof path, "%s/" RECORDINGS_FOLDER, recorder->data);
    if (read) {
        tidy(path, &catalogue);
        keep_under_cap(recorder, &catalogue);
        LIST_EACH (entry, &catalogue)
            recorder->attempted = entry->due ? entry->day : recorder->attempted;
    }
    if (recorder->attempted) {
        (void)mkdir(path, 0700);
        record(recorder, recorder->attempted);
    }
    LIST_FREE(&catalogue);
}

static void begin_round(DayRecorder *recorder);

static void end_round(Task *task) {
    DayRecorder *recorder = (DayRecorder *)task;
    if (recorder->stopping)
        return;
    if (recorder->attempted && recorder->failure.text[0])
        log_line(LOG_ERROR, "cannot_record_day", "cannot record day %u: %s", recorder->attempted,
                 recorder->failure.text);
    else if (recorder->attempted)
        log_line(LOG_INFO, "day_is_recorded", "day %u is recorded", recorder->attempted);
    if (recorder->removed)
        log_line(LOG_INFO, "old_recordings_were_removed",
                 "removed the oldest recordings, %u of them, to stay under --recordings-cap",
                 recorder->removed);
    if (recorder->over_cap && recorder->attempted)
        log_line(LOG_WARNING, "kept_recordings_are_over_their_cap",
                 "the recordings that are kept need more than --recordings-cap");
    /* The same day twice running is one whose failure cannot even be written down. */
    if (recorder->wanted ||
        (recorder->attempted && recorder->attempted != recorder->attempted_before))
        begin_round(recorder);
}

static void begin_round(DayRecorder *recorder) {
    recorder->attempted_before = recorder->wanted ? 0 : recorder->attempted;
    recorder->attempted = recorder->removed = 0;
    recorder->wanted = false;
    recorder->failure = (Error){""};
    recorder->task = (Task){do_round, end_round};
    worker_add(recorder->worker, &recorder->task);
}

void day_recorder_wake(DayRecorder *recorder) {
    recorder->wanted = true;
    if (worker_idle(recorder->worker) && !recorder->stopping)
        begin_round(recorder);
}
