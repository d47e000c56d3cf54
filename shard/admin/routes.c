#include "shard/admin/routes.h"

#include "common/os/embedded.h"
#include "shard/admin/actions.h"
#include "shard/admin/passes.h"
#include "shard/admin/views.h"
#include "shard/disk_io/series_jobs.h"
#include "shard/lead/admin_commands.h"
#include "shard/recordings/recording_jobs.h"
#include "shard/storage/scores/score_store.h"

#include <strings.h>

#define PAGE_HEADERS                                                                               \
    "Cache-Control: no-cache\r\nContent-Security-Policy: default-src 'none'; script-src 'self'; "  \
    "style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; "                \
    "form-action 'none'; frame-ancestors 'none'\r\n"

/* A GET gets the file, the view or the I/O job, whichever it has; a POST gets the action. */
typedef struct {
    const char *path;
    const char *file, *type;
    AdminView *view;
    SeatView *seat_view;
    IoJobWork *io_job;
    AdminHandler *action;
    ExportTable table;
    bool csv;
    bool alone, whoami;
    bool diagnoses;  /* it is shown even while play waits for a standby */
    bool open;       /* it may be read without the pass */
    bool moderators; /* a moderator's pass opens it too */
} Route;

static const Route routes[] = {
    {"/", .file = "admin/index.html", .type = "text/html; charset=utf-8"},
    {"/admin.js", .file = "admin/admin.js", .type = "text/javascript; charset=utf-8"},
    {"/admin.css", .file = "admin/admin.css", .type = "text/css; charset=utf-8"},
    {"/status", .view = view_status, .diagnoses = true, .open = true, .moderators = true},
    {"/map", .view = view_map, .diagnoses = true, .moderators = true},
    {"/incidents", .view = view_incidents, .diagnoses = true},
    {"/players", .seat_view = view_players, .moderators = true},
    {"/standings", .seat_view = view_standings, .moderators = true},
    {"/bans", .view = view_bans, .moderators = true},
    {"/words", .view = view_words, .moderators = true},
    {"/audit", .view = view_audit, .moderators = true},
    {"/moderators", .view = view_moderators},
    {"/whoami", .whoami = true, .moderators = true},
    {"/code", .view = view_code, .action = act_code},
    {"/scores", .io_job = io_job_scores, .open = true, .moderators = true},
    {"/export", .io_job = io_job_export},
    {"/export/standings.csv", .io_job = io_job_export, .csv = true, .table = TABLE_STANDINGS},
    {"/export/days.csv", .io_job = io_job_export, .csv = true, .table = TABLE_DAYS},
    {"/export/incidents.csv", .io_job = io_job_export, .csv = true, .table = TABLE_INCIDENTS},
    {"/export/season.csv", .io_job = io_job_totals, .csv = true, .table = TABLE_SEASON},
    {"/export/event.csv", .io_job = io_job_totals, .csv = true, .table = TABLE_EVENT},
    {"/season", .io_job = io_job_totals, .table = TABLE_SEASON, .action = act_season},
    {"/event", .io_job = io_job_totals, .table = TABLE_EVENT, .action = act_event},
    {"/backup", .io_job = io_job_backup},
    {"/recordings", .io_job = io_job_recordings},
    {"/record", .action = act_record},
    {"/keep", .action = act_keep},
    {"/hold", .action = act_hold},
    {"/start", .action = act_start},
    {"/end", .action = act_end},
    {"/pause", .action = act_pause, .moderators = true},
    {"/resume", .action = act_resume, .moderators = true},
    {"/announce", .action = act_announce, .moderators = true},
    {"/rename", .action = act_rename, .moderators = true},
    {"/kick", .action = act_kick, .moderators = true},
    {"/ban", .action = act_ban, .moderators = true},
    {"/unban", .action = act_unban, .moderators = true},
    {"/block", .action = act_block, .moderators = true},
    {"/unblock", .action = act_unblock, .moderators = true},
    {"/strike", .action = act_strike},
    {"/grant", .action = act_grant},
    {"/revoke", .action = act_revoke},
    {"/drain", .action = act_drain},
    {"/alone", .alone = true},
};

/* Whether it is a name that no stranger can register, and so point at this port. */
static bool host_is_local(const char *host) {
    static const char *const endings[] = {".localhost", ".local", ".internal", ".svc"};
    size_t length = strcspn(host, ":");
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t size = strlen(endings[i]);
        if (length > size && strncasecmp(host + length - size, endings[i], size) == 0)
            return true;
    }
    return !memchr(host, '.', length) || strspn(host, "0123456789.") == length;
}

static bool may_ask(const Caller *caller, const Route *route, HttpRequest *request) {
    if (caller->role >= (route->moderators ? CALLER_MODERATOR : CALLER_HOST) ||
        (route->open && host_is_local(http_header(&request->message, "Host"))))
        return true;
    refuse_request(
        request, 403,
        caller->role == CALLER_MODERATOR ? "That is for the host, and this is a moderator's pass."
        : route->open
            ? "Under that host name it needs the pass. Use the IP address."
            : "That needs the pass, which `hirsel admin` makes from the "
              "cluster's secret, and this is not it. A moderator's may have been revoked.");
    return false;
}

static void send_file(const Route *route, HttpRequest *request) {
    const EmbeddedFile *file = embedded_find(route->file);
    if (file)
        http_respond_static(request, 200, route->type, PAGE_HEADERS, file->contents);
    else
        refuse_request(request, 404, "This build has no admin page.");
}

static void refuse_as_standby(const Candidate *candidate, HttpRequest *request) {
    const char *lead = candidate_lead_admin(candidate);
    Error why = {"This is a standby, in sync with the lead."};
    if (candidate->waiting[0])
        error_set(&why, "This is a standby that is not in sync: %s.", candidate->waiting);
    json_t *refusal = json_object();
    json_put_text(refusal, "error", why.text);
    json_put_flag(refusal, "standby", true);
    json_put_text(refusal, "admin", candidate->config.admin);
    json_put_text(refusal, "lead", lead);
    json_put_text(refusal, "waiting", candidate->waiting);
    Bytes answer = {0};
    answer_with_json(&answer, refusal);
    respond_with_json(request, 503, HTTP_NO_STORE, &answer);
}

static void send_view(const Admin *admin, AdminView *view, bool diagnoses, HttpRequest *request) {
    Bytes answer = {0};
    answer_with_json(&answer, view(admin->lead));
    if (!admin->candidate || (diagnoses && admin->lead->stats.awaiting_standby.under_way))
        respond_with_json(request, 200, HTTP_NO_STORE, &answer);
    else
        io_worker_show(admin->io_worker, http_defer(request), answer,
                       diagnoses ? LATE_ANYWAY : LATE_REFUSED);
}

static void send_caller(const Caller *caller, HttpRequest *request) {
    json_t *object = json_pack("{ss}", "role", caller->role == CALLER_HOST ? "host" : "moderator");
    json_put_text(object, "name", caller->name);
    Bytes answer = {0};
    answer_with_json(&answer, object);
    respond_with_json(request, 200, HTTP_NO_STORE, &answer);
}

static void go_alone(const Admin *admin, HttpRequest *request) {
    const char *objection =
        admin->candidate ? candidate_go_alone(admin->candidate) : "This lead has no standbys.";
    if (objection) {
        refuse_request(request, 409, objection);
        return;
    }
    io_worker_poll(admin->io_worker);
    Bytes answer = {0};
    answer_with_sentence(&answer, "done", "This process leads, and waits for no lost standby.");
    respond_with_json(request, 200, HTTP_NO_STORE, &answer);
}

/* Whether the query is ?name=N, with N in that range. */
static bool query_number(const char *query, const char *name, uint32_t least, uint32_t most,
                         uint32_t *number) {
    size_t length = strlen(name);
    const char *digits =
        strncmp(query + 1, name, length) == 0 && query[1 + length] == '=' ? query + 2 + length : "";
    char *end;
    unsigned long value = strtoul(digits, &end, 10);
    if (digits[0] < '0' || digits[0] > '9' || *end != '\0' || value < least || value > most)
        return false;
    *number = (uint32_t)value;
    return true;
}

/* With no query, the job keeps the days that it has. */
static bool choose_days(HttpRequest *request, IoJob *io_job) {
    const char *query = strchr((const char *)request->message.target.items, '?');
    bool scores = io_job->work == io_job_scores;
    uint32_t most = scores ? SCORES_DAYS_MAX : UINT32_MAX;
    if (!query || query_number(query, "days", 0, most, &io_job->days) ||
        (!scores && query_number(query, "day", 1, most, &io_job->day)))
        return true;
    Error error;
    error_set(&error, "The query must be ?days=N%s, with N at most %u.", scores ? "" : " or ?day=N",
              most);
    refuse_request(request, 400, error.text);
    return false;
}

static void run_io_job(const Admin *admin, const Route *route, HttpRequest *request) {
    bool scores = route->io_job == io_job_scores;
    IoJob io_job = {.work = route->io_job,
                    .days = scores ? SCORES_DAYS_DEFAULT : UINT32_MAX,
                    .csv = route->csv,
                    .table = route->table};
    Status status;
    lead_status(admin->lead, &status);
    if (route->io_job == io_job_backup && !status.saving)
        refuse_request(request, 503,
                       "The valley is not being saved, so a backup would be out of date.");
    else if (choose_days(request, &io_job))
        io_worker_run(admin->io_worker, request, io_job);
}

static bool waits_for_stop(const Admin *admin, const HttpRequest *request) {
    return admin->lead->stopping && io_worker_takes_changes(admin->io_worker) &&
           strcmp((const char *)request->message.target.items, "/drain?wait") == 0;
}

/* Only the score store knows whether there is such a day, score or event, so those jobs
 * carry their entries. */
static bool run_and_audit(const Route *route, const Caller *caller, AdminAction *action) {
    Moderation *moderation = action->lead->moderation;
    uint32_t edition = moderation->edition;
    action->audit.unix_s = moderation->unix_s;
    text_copy(action->audit.by, sizeof action->audit.by, caller->name);
    text_copy(action->audit.action, sizeof action->audit.action, route->path + 1);
    if (!route->action(action))
        return false;
    action->io_job.changed_moderation = moderation->edition != edition;
    if ((action->io_job.work && action->io_job.day) || route->io_job == io_job_totals)
        action->io_job.audit = action->audit;
    else
        audit_record(moderation, &action->audit);
    return true;
}

/* A drain is never put off, since it may be the way out of trouble. */
static void act(const Admin *admin, const Route *route, const Caller *caller,
                HttpRequest *request) {
    bool at_once = route->action == act_drain;
    if (!at_once && !(admin_ready(admin->lead) && io_worker_takes_changes(admin->io_worker))) {
        refuse_request(request, 503,
                       admin->lead->stats.awaiting_standby.under_way
                           ? AWAITING_STANDBY
                           : "The lead is starting, stopping, recovering or busy.");
        return;
    }
    AdminAction action = {.lead = admin->lead, .form = form_open(span_of(&request->message.body))};
    if (!run_and_audit(route, caller, &action)) {
        refuse_request(request, action.form.refusal, action.form.error.text);
    } else if (waits_for_stop(admin, request)) {
        LIST_FREE(&action.io_job.answer);
        io_worker_confirm_stop(admin->io_worker, request);
    } else if (at_once) {
        respond_with_json(request, 200, HTTP_NO_STORE, &action.io_job.answer);
    } else {
        io_worker_confirm(admin->io_worker, request, action.io_job);
    }
    form_close(&action.form);
}

static void refuse_method(const Route *route, HttpRequest *request) {
    Bytes answer = {0};
    answer_with_sentence(&answer, "error", "That route does not take that method.");
    const char *allowed = !route->action && !route->alone ? "Allow: GET, HEAD\r\n"
                          : route->view || route->io_job  ? "Allow: GET, HEAD, POST\r\n"
                                                          : "Allow: POST\r\n";
    respond_with_json(request, 405, allowed, &answer);
}

static void dispatch(const Admin *admin, const Route *route, HttpRequest *request) {
    unsigned method = request->message.parser.method;
    bool changes = method == HTTP_POST && (route->action || route->alone);
    bool reads = (method == HTTP_GET || method == HTTP_HEAD) &&
                 (route->file || route->view || route->seat_view || route->io_job || route->whoami);
    Caller caller = passes_identify(
        admin->secret, admin->lead ? admin->lead->moderation : admin->candidate->config.moderation,
        http_header(&request->message, "Authorization"));
    if (!changes && !reads)
        refuse_method(route, request);
    else if (route->file)
        send_file(route, request);
    else if (!may_ask(&caller, route, request))
        return;
    else if (route->alone)
        go_alone(admin, request);
    else if (!admin->lead)
        refuse_as_standby(admin->candidate, request);
    else if (changes)
        act(admin, route, &caller, request);
    else if (route->whoami)
        send_caller(&caller, request);
    else if (route->seat_view)
        seat_views_answer(admin->seat_views, route->seat_view, request);
    else if (route->view)
        send_view(admin, route->view, route->diagnoses, request);
    else
        run_io_job(admin, route, request);
}

static void send_targets(const Admin *admin, HttpRequest *request) {
    Bytes answer = {0};
    answer_with_json(&answer, view_targets(admin->lead));
    respond_with_json(request, 200, HTTP_NO_STORE, &answer);
}

void admin_answer(const Admin *admin, HttpRequest *request) {
    if (http_path_is(&request->message, "/targets")) { /* like /metrics, it needs no pass */
        if (http_expect_get(request))
            send_targets(admin, request);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (http_path_is(&request->message, routes[i].path)) {
            dispatch(admin, &routes[i], request);
            return;
        }
    }
    refuse_request(request, 404, "This is a Hirsel lead's admin port. Try /status.");
}
