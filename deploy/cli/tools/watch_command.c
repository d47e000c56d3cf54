/* `hirsel watch`: checks a recording, and serves it to browsers. */
#include "common/http/http_range.h"
#include "deploy/cli/commands.h"
#include "gateway/recording/playback.h"
#include "gateway/transport/static_files.h"
#include "shard/storage/data_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct {
    Texts files;
    Address listen;
} Options;

#define FIELD(name) offsetof(Options, name)

typedef struct {
    int file, code; /* of the last read */
    Bytes bytes;
    Playback playback;
    char name[32];
    HttpServer *server;
} ServedFile;

static bool read_range(void *context, ByteRange range, Span *bytes) {
    ServedFile *served = context;
    served->code = file_read_range(served->file, range.at, range.size, &served->bytes);
    *bytes = span_of(&served->bytes);
    return !served->code;
}

static void on_request(void *context, HttpRequest *request) {
    ServedFile *served = context;
    char location[64];
    (void)snprintf(location, sizeof location, "./?recording=%s", served->name + 1);
    ByteRange range;
    Span bytes;
    if (strcmp((const char *)request->message.target.items, "/") == 0)
        http_redirect(request, location);
    else if (!http_path_is(&request->message, served->name))
        static_files_serve(request, served->playback.index.game, "");
    else if (!http_expect_range(request, &range.at, &range.size))
        return;
    else if (read_range(served, range, &bytes))
        http_respond_range(request, range.at, bytes);
    else
        http_respond_text(request, 500, "The recording cannot be read.\n");
}

static void on_stop(void *context) {
    ServedFile *served = context;
    if (served->server)
        http_server_stop(served->server);
    served->server = NULL;
}

static bool serve(ServedFile *served, Address address, Error *error) {
    uv_loop_t loop;
    uv_loop_init(&loop);
    StopSignals signals = {.stop = on_stop, .context = served};
    process_catch_stop(&loop, &signals);
    uint32_t day = served->playback.index.day;
    (void)snprintf(served->name, sizeof served->name, "/%u.hirsel", day);
    served->server = http_server_start(&loop, &address, on_request, served, error);
    bool started = served->server != NULL;
    if (started) {
        printf("Watch day %u at http://%s/\n", day, address_text(&address).text);
        (void)fflush(stdout);
        uv_run(&loop, UV_RUN_DEFAULT);
    }
    process_close_loop(&loop);
    return started;
}

int watch_command(int argc, char **argv) {
    static const Setting table[] = {
        {"file", SETTING_OPERANDS, FIELD(files), "FILE", .help = "A recording"},
        {"listen", SETTING_ADDRESS, FIELD(listen), "HOST:PORT", "127.0.0.1:8090",
         .help = "Where browsers connect"},
    };
    static Usage usage = {.about = "Checks a recording, and serves it to browsers until Ctrl-C.",
                          .table = SETTING_TABLE(table)};
    Options options = {0};
    command_line_read(&usage, argc, argv, &options);
    const char *path = command_line_file(argv[0], &options.files);
    ServedFile served = {.file = open(path, O_RDONLY | O_CLOEXEC)};
    if (served.file < 0)
        return FAIL_WITH(EXIT_FAILURE, "cannot play %s: %s", path, strerror(errno));
    Playback *playback = &served.playback;
    playback->hooks = (PlaybackHooks){&served, .read = read_range};
    Error error;
    bool played = (playback_open(playback) && playback_check(playback)) ||
                  FAIL(&error, "cannot play %s: %s", path,
                       served.code ? strerror(served.code) : playback->error);
    played = played && serve(&served, options.listen, &error);
    playback_free(playback);
    LIST_FREE(&served.bytes);
    close(served.file);
    return played ? EXIT_SUCCESS : FAIL_WITH(EXIT_FAILURE, "%s", error.text);
}
