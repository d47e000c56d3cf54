/* What a host types: valley files, settings files, and single values such as addresses and
 * durations. A refusal gives a reason, and what is accepted can be used. */
#include "common/os/setting_value.h"
#include "common/sim/terrain.h"
#include "common/valleys/valleys.h"
#include "deploy/cli/server_settings.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/fixture.h"

#include <glob.h>
#include <sanitizer/lsan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

/* From FIRST_VALUE on, an action picks a row of the servers' settings. */
enum { VALLEY_FILE, SETTINGS_FILE, FIRST_VALUE };

/* More is as fair, but too slow to lay out. */
enum { SIZE_MOST_M = 1200, OBSTACLES_MOST = 300 };

static int file;
static Path path;
static Usage usage;

static void save(Span text) {
    REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, text.data, text.size, 0) == (ssize_t)text.size);
}

/* What a lead would save and send must be readable at the other end. */
static void lay_out(Valley *valley) {
    Layout layout = {0};
    valley_lay_out(valley, 1, &layout);
    terrain_destroy(terrain_create(&layout));
    Bytes bytes = {0};
    Wire wire = wire_writer(&bytes);
    valley_wire(&wire, valley);
    layout_wire(&wire, &layout);
    wire = wire_reader(span_of(&bytes));
    valley_wire(&wire, valley);
    layout_wire(&wire, &layout);
    REQUIRE(wire_done(&wire));
    LIST_FREE(&bytes);
    layout_free(&layout);
}

static void try_valley(void) {
    Valley valley;
    char error[512] = "";
    if (!valley_load(path.text, &valley, error, sizeof error))
        REQUIRE(error[0]);
    else if (valley.size_m <= SIZE_MOST_M && valley.ponds + valley.trees <= OBSTACLES_MOST)
        lay_out(&valley);
}

static void try_settings(void) {
    Problem problem = {""};
    char *arguments[] = {"--config", path.text};
    __lsan_disable(); /* a setting's text lasts as long as the process */
    bool read = settings_parse(&usage, 2, arguments, &(ServerSettings){0}, &problem);
    __lsan_enable();
    REQUIRE(read || problem.text[0]);
}

/* `hirsel up` hands settings to its children as text, so that must mean the same. */
static void try_value(const Setting *row, Span bytes) {
    char *text = strndup((const char *)bytes.data, bytes.size);
    ServerSettings first = {0}, second = {0};
    Problem problem = {""};
    __lsan_disable();
    bool parsed = setting_parse(row, text, &first, &problem);
    char *written = parsed ? setting_format(row, &first) : NULL;
    REQUIRE(parsed || problem.text[0]);
    REQUIRE(!written || setting_parse(row, written, &second, &problem));
    __lsan_enable();
    char *rewritten = written ? setting_format(row, &second) : NULL;
    REQUIRE(!written || (rewritten && strcmp(written, rewritten) == 0));
    free(rewritten);
    free(written);
    free(text);
}

void fuzz_play(const Script *script) {
    const Part *part = &script->items[0];
    if (part->action >= FIRST_VALUE) {
        try_value(&usage.table[(part->action - FIRST_VALUE) % usage.count], part->bytes);
        return;
    }
    save(part->bytes);
    if (part->action == VALLEY_FILE)
        try_valley();
    else
        try_settings();
}

static void sow_valleys(void) {
    glob_t found;
    REQUIRE(glob("{common/valleys,tests/fixtures}/*.ini", GLOB_BRACE, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Path name;
        text_copy(name.text, sizeof name.text, found.gl_pathv[i]);
        Bytes text = file_read(&name);
        seed_add(VALLEY_FILE, span_of(&text));
        seed_sow();
        LIST_FREE(&text);
    }
    globfree(&found);
}

static void sow_text(unsigned action, const char *text) {
    seed_add(action, (Span){(const uint8_t *)text, strlen(text)});
    seed_sow();
}

void fuzz_set_up(void) {
    file = memfd_create("text", 0);
    REQUIRE(file >= 0);
    (void)snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", file);
    usage = server_usage("up", FOR_UP, "");
    sow_valleys();
    for (unsigned row = 0; row < usage.count; row++) {
        const Setting *setting = &usage.table[row];
        const char *value = setting->fallback ? setting->fallback : "[::1]:80";
        char line[256];
        (void)snprintf(line, sizeof line, "\xEF\xBB\xBF%s = \"%s\" ; why\r\n", setting->name,
                       value);
        sow_text(SETTINGS_FILE, line);
        sow_text(FIRST_VALUE + row, value);
    }
}
