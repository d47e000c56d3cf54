/* `hirsel record`: a finished day into one file. */
#include "common/text/json.h"
#include "common/text/megabytes.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/server_settings.h"
#include "gateway/recording/format.h"
#include "gateway/recording/recorder.h"
#include "shard/storage/data_dir.h"
#include "shard/storage/data_files.h"
#include "shard/storage/scores/ranking_json.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Texts files;
    const char *data;
    uint32_t day;
    bool json;
} Options;

#define FIELD(name) offsetof(Options, name)

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    interrupted = number;
}

static bool show_progress(uint32_t done, uint32_t ticks) {
    static const char bar[] = "########################################";
    static int shown = -1;
    int percent = (int)((uint64_t)done * 100 / ticks), width = (int)strlen(bar);
    if (percent != shown && isatty(STDERR_FILENO))
        (void)fprintf(stderr, "\r[%-*.*s] %3d%%", width, percent * width / 100, bar, percent);
    shown = percent;
    return !interrupted;
}

static bool may_replace(const char *path, Error *error) {
    Bytes start = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        (void)file_read_range(file, 0, RECORDING_HEADER_SIZE, &start);
        close(file);
    }
    bool foreign = start.count > 0 && !recording_has_magic(span_of(&start));
    LIST_FREE(&start);
    return foreign ? FAIL(error, "it is there already, and is not a recording; choose another name")
                   : data_files_spared(path, error);
}

/* An earlier recording of that name stays whole until the new one is. */
static bool write_recording(const Options *options, const char *path, StoredDay *day,
                            Error *error) {
    char directory[PATH_MAX], name[PATH_MAX];
    text_copy(directory, sizeof directory, path);
    text_copy(name, sizeof name, path);
    DataDir folder;
    bool opened = data_dir_open(&folder, dirname(directory), false, error);
    int draft = opened ? data_dir_draft(&folder) : -1;
    mode_t mask = umask(0);
    bool made = (draft >= 0 && fchmod(draft, 0666 & ~mask) == 0) ||
                FAIL(error, "cannot write it: %s", strerror(errno));
    umask(mask);
    made = made && recorder_run(options->data, options->day, draft, show_progress, day, error);
    int code = data_dir_finish_draft(&folder, draft, basename(name), made ? 0 : ECANCELED);
    data_dir_close(&folder);
    return made && data_dir_succeeded(code, "cannot write it", error);
}

static void print_json(const StoredDay *day, uint64_t bytes) {
    json_t *report = json_object();
    json_put_count(report, "day", day->number);
    json_put_count(report, "ticks", day->ticks);
    json_put_count(report, "bytes", bytes);
    json_put(report, "standings", ranking_json(&day->ranking, SIZE_MAX, false));
    json_print(report);
    json_decref(report);
}

int record_command(int argc, char **argv) {
    static const Setting table[] = {
        {"file", SETTING_OPERANDS, FIELD(files), "FILE", .help = "The recording to write"},
        {"data", SETTING_TEXT, FIELD(data), "DIR", DEFAULT_DATA,
         .help = "A lead's data directory; it is only read, and may be in use"},
        {"day", SETTING_NUMBER, FIELD(day), "N", NULL, "By default, the last that ended",
         .least = 1, .most = UINT32_MAX},
        {"json", SETTING_SWITCH, FIELD(json), .help = "Print one JSON object"},
    };
    static Usage usage = {.about =
                              "Writes a finished day as a recording, which `hirsel watch` or a\n"
                              "static host can show in a browser.",
                          .table = SETTING_TABLE(table)};
    Options options = {0};
    command_line_read(&usage, argc, argv, &options);
    const char *path = command_line_file(argv[0], &options.files);
    (void)signal(SIGINT, interrupt);
    (void)signal(SIGTERM, interrupt);
    (void)!nice(19); /* so that a valley on this machine comes first */

    StoredDay day = {0};
    Error error;
    struct stat about = {0};
    bool made = may_replace(path, &error) && write_recording(&options, path, &day, &error);
    if (isatty(STDERR_FILENO))
        (void)fputs("\r\033[K", stderr);
    (void)stat(path, &about);
    unsigned seconds = day.ticks / TICKS_PER_S;
    if (!made)
        complain("cannot record %s: %s", path, error.text);
    else if (options.json)
        print_json(&day, (uint64_t)about.st_size);
    else
        printf("Recorded day %u, %u:%02u long, in %.1f MB. `hirsel watch` shows it.\n", day.number,
               seconds / 60, seconds % 60, megabytes_shown((double)about.st_size));
    ranking_free(&day.ranking);
    return made ? EXIT_SUCCESS : EXIT_FAILURE;
}
