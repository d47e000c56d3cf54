/* There is no data directory and no socket: what would go to either is checked and dropped. */
#include "tests/fuzz/admin_requests.h"

#include "shard/admin/routes.h"
#include "shard/lead/admin_commands.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

const char *const admin_requests[] = {
    "GET /status\n",
    "GET /scores?days=3\n",
    "GET /export/days.csv?days=1\n",
    "POST /announce\n{\"text\": \"Come by \\u7f8a\", \"for_s\": 1}",
    "POST /block\n{\"words\": [\"zoe\", \"w\\u00f6lf\"]}",
    "GET /words\n",
    "POST /unblock\n{\"words\": [\"zoe\"]}",
    "POST /rename\n{\"seat\": 1, \"name\": \"Meg\"}",
    "GET /players\n",
    "POST /strike\n{\"seat\": 1, \"day\": 9}",
    "POST /code\n{\"code\": \"bracken\"}",
    "POST /ban\n{\"address\": \"2001:db8::/48\", \"reason\": \"why\"}",
    "POST /ban\n{\"identity\": \"0123456789abcdef0123456789abcdef\"}",
    "GET /bans\n",
    "POST /unban\n{\"address\": \"2001:db8::/48\"}",
    "POST /kick\n{\"seat\": 1, \"reason\": \"why\"}",
    "POST /ban\n{\"address\": \"192.0.2.9\", \"for_s\": 60}",
    "POST /grant\n{\"name\": \"Meg\"}",
    "GET /moderators\n",
    "POST /revoke\n{\"name\": \"meg\"}",
    "POST /pause\n",
    "POST /resume\n{}",
    "GET /audit\n",
    "GET /whoami\n",
    "POST /end\n{\"hold\": true}",
    "POST /start\n{\"countdown_s\": 5}",
    "POST /start\n{\"cancel\": true}",
    "POST /start\n{\"countdown_s\": 0, \"length_s\": 1, \"then_hold\": true}",
    "POST /hold\n{\"after_day\": true}",
    "POST /hold\n{\"cancel\": true, \"day\": 3}",
    "POST /event\n{\"name\": \"Cup\", \"day\": 1, \"last_day\": 2}",
    "POST /season\n{\"name\": \"\"}",
    "GET /event?day=1\n",
    "POST /record\n{\"day\": 1}",
    "POST /keep\n{\"day\": 1, \"clear\": true}",
    "POST /drain\n{\"shard\": 2}",
    "GET /map\n",
    "GET /standings\n",
    "GET /incidents\n",
};
const size_t admin_request_count = COUNT_OF(admin_requests);

static int answered;

void answer(HttpRequest *request, int status, const char *type, const char *headers, Span body)
    INSTEAD_OF(http_respond);
void answer(HttpRequest *request, int status, const char *type, const char *headers, Span body) {
    REQUIRE(request && headers && !answered && strcmp(type, JSON_TYPE) == 0);
    json_t *json = json_loadb((const char *)body.data, body.size, 0, NULL);
    REQUIRE(json_is_object(json));
    json_decref(json);
    answered = status;
}

static Lead *asked;

void show_seats(SeatViews *views, SeatView *view, HttpRequest *request)
    INSTEAD_OF(seat_views_answer);
void show_seats(SeatViews *views, SeatView *view, HttpRequest *request) {
    (void)views;
    SeatsCopy copy = {0};
    seats_copy_take(&copy, asked);
    Bytes json = {0};
    answer_with_json(&json, view(&copy));
    seats_copy_free(&copy);
    respond_with_json(request, 200, "", &json);
}

void send_file(HttpRequest *request, int status, const char *type, const char *headers, Span body)
    INSTEAD_OF(http_respond_static);
void send_file(HttpRequest *request, int status, const char *type, const char *headers, Span body) {
    REQUIRE(request && type && headers && body.size > 0 && !answered);
    answered = status;
}

void skip_io_job(IoWorker *io_worker, HttpRequest *request, IoJob io_job) INSTEAD_OF(io_worker_run);
void skip_io_job(IoWorker *io_worker, HttpRequest *request, IoJob io_job) {
    REQUIRE(!io_worker && request && io_job.work && !answered);
    answered = 200;
}

void confirm_at_once(IoWorker *io_worker, HttpRequest *request, IoJob io_job)
    INSTEAD_OF(io_worker_confirm);
void confirm_at_once(IoWorker *io_worker, HttpRequest *request, IoJob io_job) {
    REQUIRE(!io_worker);
    answer(request, 200, JSON_TYPE, "", span_of(&io_job.answer));
    LIST_FREE(&io_job.answer);
}

bool has_room(const IoWorker *io_worker) INSTEAD_OF(io_worker_takes_changes);
bool has_room(const IoWorker *io_worker) {
    return !io_worker;
}

/* Draining the lead would end the game. The cluster fuzzer drains a shard. */
const char *drain_nothing(Lead *lead, NodeId shard) INSTEAD_OF(lead_drain);
const char *drain_nothing(Lead *lead, NodeId shard) {
    REQUIRE(lead && shard);
    return NULL;
}

static Bytes as_http(Span request, const Secret *secret) {
    const uint8_t *end = memchr(request.data, '\n', request.size);
    size_t line = end ? (size_t)(end - request.data) : request.size;
    size_t body = end ? request.size - line - 1 : 0;
    char headers[256];
    int size = snprintf(headers, sizeof headers,
                        " HTTP/1.1\r\nAuthorization: %s\r\nContent-Length: %zu\r\n\r\n",
                        secret_admin_pass(secret).text, body);
    Bytes http = {0};
    bytes_append(&http, request.data, line);
    bytes_append(&http, headers, (size_t)size);
    bytes_append(&http, request.data + request.size - body, body);
    return http;
}

int admin_request_send(Lead *lead, Span request) {
    static const Secret secret = {.key = {1}};
    Bytes http = as_http(request, &secret);
    Span unread = span_of(&http);
    HttpRequest parsed = {0};
    uint32_t edition = lead->moderation->edition;
    answered = 0;
    asked = lead;
    http_message_start(&parsed.message, HTTP_REQUEST, HTTP_REQUEST_MAX);
    if (http_message_feed(&parsed.message, &unread) == HTTP_WHOLE) {
        admin_answer(&(Admin){.lead = lead, .secret = &secret}, &parsed);
        REQUIRE(answered == 200 || (answered >= 400 && lead->moderation->edition == edition));
    }
    http_message_free(&parsed.message);
    LIST_FREE(&http);
    return answered;
}
