/* Both ends of a visitor's query, with a link between them that may lose, forge or delay anything.
 * Every visitor gets exactly one answer, and no query makes the lead fail or show an identity. */
#include "gateway/transport/lead_queries.h"
#include "proto/cluster/query.h"
#include "shard/disk_io/query_reader.h"
#include "shard/recordings/catalogue.h"
#include "shard/storage/scores/score_store.h"
#include "shard/storage/scores/series.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/scratch.h"

#include <sys/stat.h>

enum { VISIT, DELIVER, FORGE_QUERY, FORGE_ANSWER, WAIT, ACTION_COUNT };

static Path data;
static QueryReader reader;
static Moderation moderation; /* with no join code */
static LeadQueries queries;
static Bytes query, answer; /* the latest that each end has sent */
static Micros now;
static unsigned unanswered, served;

void run_at_once(Worker *worker, Task *task) INSTEAD_OF(worker_add);
void run_at_once(Worker *worker, Task *task) {
    (void)worker;
    task->work(task);
    task->done(task);
}

Wire keep_message(Mesh *mesh, NodeId to, ClusterType type) INSTEAD_OF(mesh_send);
Wire keep_message(Mesh *mesh, NodeId to, ClusterType type) {
    (void)mesh;
    (void)to;
    Bytes *message = type == CLUSTER_QUERY ? &query : &answer;
    message->count = 0;
    return wire_writer(message);
}

Micros read_clock(const Mesh *mesh) INSTEAD_OF(mesh_now);
Micros read_clock(const Mesh *mesh) {
    (void)mesh;
    return now;
}

/* ASan sees one that is answered twice. */
HttpDeferred *defer(HttpRequest *request) INSTEAD_OF(http_defer);
HttpDeferred *defer(HttpRequest *request) {
    (void)request;
    return (HttpDeferred *)NEW(char, 1);
}

void respond(HttpDeferred *deferred, int status, const char *type, Span body)
    INSTEAD_OF(http_deferred_respond);
void respond(HttpDeferred *deferred, int status, const char *type, Span body) {
    REQUIRE(strlen(type) < ANSWER_TYPE_CAPACITY);
    Bytes sent = {0};
    bytes_set(&sent, body);
    LIST_FREE(&sent);
    free(deferred);
    unanswered--;
    served += status / 100 == 2;
}

HttpRequest resume(HttpDeferred *deferred) INSTEAD_OF(http_resume);
HttpRequest resume(HttpDeferred *deferred) {
    respond(deferred, 0, "", (Span){0});
    return (HttpRequest){.tcp = (void *)&queries}; /* still there, but never used */
}

void respond_range(HttpRequest *request, uint64_t at, Span bytes) INSTEAD_OF(http_respond_range);
void respond_range(HttpRequest *request, uint64_t at, Span bytes) {
    (void)request, (void)at;
    Bytes sent = {0};
    bytes_set(&sent, bytes);
    LIST_FREE(&sent);
    served++;
}

void forbid(HttpRequest *request, uint8_t reason, Span why) INSTEAD_OF(public_http_refuse);
void forbid(HttpRequest *request, uint8_t reason, Span why) {
    (void)request, (void)reason, (void)why;
}

void refuse(HttpRequest *request, int status, const char *text) INSTEAD_OF(http_respond_text);
void refuse(HttpRequest *request, int status, const char *text) {
    (void)request;
    REQUIRE(status == 503 && text[0]);
    unanswered--;
}

static void visit(Span bytes) {
    Query asked = {0};
    memcpy(asked.target, bytes.data, MIN(bytes.size, sizeof asked.target - 1));
    if (!asked.target[0]) /* as no route leaves it */
        return;
    unanswered++;
    lead_queries_ask(&queries, NULL, NULL, &asked, now);
}

static void ask_lead(Span message) {
    answer.count = 0;
    query_reader_add(&reader, &moderation, 1, message);
    REQUIRE(reader.waiting == 0 && !reader.has_failed);
    REQUIRE(answer.count == 0 || !memmem(answer.items, answer.count, "identity", 8));
}

static void play(unsigned action, Span bytes) {
    if (action == VISIT) {
        visit(bytes);
    } else if (action == WAIT) {
        now += MILLISECONDS(100 * (bytes.size ? bytes.data[0] : 1));
        lead_queries_expire(&queries, now);
    } else {
        if (action != FORGE_ANSWER)
            ask_lead(action == DELIVER ? span_of(&query) : bytes);
        lead_queries_receive(&queries, action == FORGE_ANSWER ? bytes : span_of(&answer), now);
    }
}

static void start_afresh(void) {
    lead_queries_expire(&queries, NEVER);
    REQUIRE(unanswered == 0);
    queries.last_id = 0;
    query.count = served = 0;
    reader = (QueryReader){.data = data.text};
    now = SECONDS(1);
}

void fuzz_play(const Script *script) {
    LIST_EACH (part, script)
        play(part->action % ACTION_COUNT, part->bytes);
    start_afresh();
}

static void remove_data(void) {
    scratch_remove(&data);
}

static void fill_data(void) {
    data = scratch_create();
    REQUIRE(atexit(remove_data) == 0);
    Error error;
    sqlite3 *store = score_store_open(scratch_path(&data, SCORES_FILE).text, true, &error);
    Score scores[] = {{.player = {{1}}, .score = 5, .name = "Meg"},
                      {.player = {{2}}, .score = 7, .name = "Fly", .assisted = true}};
    DayScores day = {.ticks = 90, .scores = {.items = scores, .count = COUNT_OF(scores)}};
    REQUIRE(store && series_put(store, &(Series){SERIES_EVENT, 2, 3, "Cup"}, &error));
    for (day.day = 1; day.day <= 3; day.day++)
        REQUIRE(score_store_put(store, &day, &error));
    REQUIRE(score_store_close(store, &error));
    REQUIRE(mkdir(scratch_path(&data, RECORDINGS_FOLDER).text, 0700) == 0);
    scratch_write(&data, RECORDINGS_FOLDER "/2" RECORDING_SUFFIX, "not read by either end");
}

static void seed_step(unsigned action, Span bytes) {
    seed_add(action, bytes);
    play(action, bytes);
}

static void seed_visit(const char *target) {
    seed_step(VISIT, span_of_text(target));
    seed_step(DELIVER, span_of_text(""));
    REQUIRE(served == 1);
    seed_add(FORGE_QUERY, span_of(&query));
    seed_save();
    seed_add(VISIT, span_of_text(target));
    seed_add(FORGE_ANSWER, span_of(&answer));
    seed_add(WAIT, span_of_text("\x05"));
    seed_add(VISIT, span_of_text(target));
    seed_save();
    start_afresh();
}

void fuzz_set_up(void) {
    static const char *const targets[] = {"results day 2",
                                          "results day 0 all",
                                          "results before 3",
                                          "results season 1",
                                          "results event 2 all",
                                          "recording 2 4 8",
                                          "recording 2 18446744073709551615 8"};
    fill_data();
    start_afresh();
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        seed_visit(targets[i]);
    for (unsigned day = 0; day <= LEAD_QUERIES_MAX; day++)
        seed_add(VISIT, (Span){&(uint8_t){(uint8_t)('A' + day)}, 1});
    seed_save();
}
