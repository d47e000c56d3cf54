/* `hirsel backup` and `hirsel restore`: a running valley into one file, and back. */
#include "common/config/valley_files.h"
#include "common/text/escape.h"
#include "deploy/cli/commands.h"
#include "deploy/cli/operator/operator.h"
#include "shard/storage/backup/restore.h"
#include "shard/storage/data_files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <unistd.h>

typedef struct {
    char text[4 * PATH_MAX];
} ShellWord;

/* Quoted if need be, so that advice can be pasted into a shell. */
static ShellWord shell_word(const char *text) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@";
    ShellWord word = {""};
    const char *quote = text[strspn(text, plain)] ? "'" : "";
    char *end = stpcpy(word.text, quote);
    for (const char *last = text + strnlen(text, PATH_MAX - 1); text < last; text++)
        end = stpcpy(end, *text == '\'' ? "'\\''" : (char[]){*text, '\0'});
    stpcpy(end, quote);
    return word;
}

static bool spares_secret(const ServerSettings *settings, const char *path, Error *error) {
    char secret_path[PATH_MAX], secret[PATH_MAX], target[PATH_MAX];
    return !realpath(server_secret_path(settings, secret_path), secret) ||
           !realpath(path, target) || strcmp(secret, target) != 0 ||
           FAIL(error, "%s is the cluster's secret; choose another name", path);
}

typedef struct {
    int draft, code;
    uint64_t size;
} Download;

static bool write_piece(void *context, Span piece) {
    Download *download = context;
    download->size += piece.size;
    download->code = file_write_all(download->draft, piece);
    return !download->code;
}

/* False after a complaint, or with the download's error set. */
static bool fetch_backup(const ServerSettings *settings, Download *download) {
    Error error;
    if (!operator_download(settings, "/backup", (HttpSink){write_piece, download}) ||
        download->code)
        return false;
    if (backup_check(download->draft, &(BackupLabel){0}, &error))
        return true;
    complain("what the lead sent could not be restored: %s", error.text);
    return false;
}

/* An earlier backup of that name stays whole until the new one is. */
static bool write_backup(const ServerSettings *settings, const char *path, uint64_t *size) {
    char directory[PATH_MAX], name[PATH_MAX];
    text_copy(directory, sizeof directory, path);
    text_copy(name, sizeof name, path);
    DataDir data_dir;
    bool opened = data_dir_open(&data_dir, dirname(directory), false, &(Error){""});
    Download download = {.draft = opened ? data_dir_draft(&data_dir) : -1};
    download.code = download.draft < 0 ? errno : 0;
    bool fetched = !download.code && fetch_backup(settings, &download);
    int code =
        data_dir_finish_draft(&data_dir, download.draft, basename(name), fetched ? 0 : ECANCELED);
    data_dir_close(&data_dir);
    code = fetched ? code : download.code;
    if (code)
        complain("cannot write %s: %s", path, strerror(code));
    *size = download.size;
    return fetched && !code;
}

int backup_command(int argc, char **argv) {
    ServerSettings settings = operator_settings(
        FOR_OPERATOR | FOR_BACKUP,
        "Copies a running valley, with its seats and scores, to one file. Play goes on.", argc,
        argv);
    const char *path = command_line_file(argv[0], &settings.operands);

    Error error;
    if (!data_files_spared(path, &error) || !spares_secret(&settings, path, &error))
        return FAIL_WITH(EXIT_FAILURE, "%s", error.text);
    uint64_t size;
    if (!write_backup(&settings, path, &size))
        return EXIT_FAILURE;
    if (settings.json)
        printf("{\"bytes\": %" PRIu64 "}\n", size);
    else
        printf("Wrote %" PRIu64 " kB, without the cluster's secret. `hirsel restore %s --data DIR` "
               "unpacks it.\n",
               size / 1000, shell_word(path).text);
    return EXIT_SUCCESS;
}

/* Prints the flags, if a lead that is given that valley would go on with the day. */
static bool advise_if_fits(const char *name, const BackupLabel *label, const char *data) {
    GameConfig game;
    Error error;
    Setup setup = {.seed = label->seed, .game = label->game};
    if (!valley_file_load(name, &game, &error))
        return false;
    char size[32] = "";
    if (!setup_fits(&setup, &game, label->seed)) {
        float size_m = game_tools[label->game.id]->describe(&label->game).size_m;
        game_tools[game.id]->adjust(&game, (uint32_t)size_m, 0);
        (void)snprintf(size, sizeof size, " --size %.0f", size_m);
    }
    if (!setup_fits(&setup, &game, label->seed))
        return false;
    printf("To go on with the same day, start the lead with these and your other settings:\n"
           "  --data %s --valley %s%s --seed %u\n",
           shell_word(data).text, shell_word(name).text, size, label->seed);
    return true;
}

static void advise_on_valley(const BackupLabel *label, const char *data) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" BACKUP_VALLEY_FILE, data);
    if (label->has_valley_file && advise_if_fits(path, label, data))
        return;
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        ValleyName name = built_in_valley_name(file);
        if (name.text[0] && advise_if_fits(name.text, label, data))
            return;
    }
    printf(
        "The backup lacks that valley's file. Start the lead with --valley and the file that it\n"
        "ran from, --seed %u and any --size that it had, or it will begin a new day.\n",
        label->seed);
}

int restore_command(int argc, char **argv) {
    ServerSettings settings = operator_settings(
        FOR_RESTORE,
        "Unpacks a backup into a data directory that holds no valley. A lead started\n"
        "there with the same --valley, --size and --seed goes on with the same day.",
        argc, argv);
    const char *path = command_line_file(argv[0], &settings.operands);

    BackupLabel label;
    Error error;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool restored = file >= 0 ? backup_restore(file, settings.data, &label, &error)
                              : FAIL(&error, "%s", strerror(errno));
    if (file >= 0)
        close(file);
    if (!restored)
        return FAIL_WITH(EXIT_FAILURE, "cannot restore %s: %s", path, error.text);
    ValleyInfo valley = game_tools[label.game.id]->describe(&label.game);
    char name[4 * sizeof valley.name];
    text_escape(name, sizeof name, valley.name);
    printf("Restored the valley %s, seed %u, size %.0f, at tick %u, into %s.\n", name, label.seed,
           valley.size_m, label.tick, settings.data);
    advise_on_valley(&label, settings.data);
    printf("A backup does not hold the cluster's secret. A lead that finds none makes a new one, "
           "which\nother machines will not know. To keep the old one, copy it to %s/secret.\n",
           settings.data);
    return EXIT_SUCCESS;
}
