#include "gateway/transport/lead_queries.h"

#include "common/http/http_range.h"
#include "gateway/public_http.h"

static void respond_to(HttpDeferred *deferred, const Answer *answer) {
    if (answer->status != 206 && answer->status != 403) {
        http_deferred_respond(deferred, answer->status, answer->type, answer->body);
        return;
    }
    HttpRequest request = http_resume(deferred);
    if (request.tcp && answer->status == 206)
        http_respond_range(&request, answer->at, answer->body);
    else if (request.tcp)
        public_http_refuse(&request, answer->refusal, answer->body);
}

static void respond(LeadQuery *slot) {
    LIST_EACH (deferred, &slot->waiting)
        respond_to(*deferred, &slot->answer);
    LIST_FREE(&slot->waiting);
}

static void vacate(LeadQuery *slot) {
    slot->answer =
        (Answer){0, 503, HTTP_PLAIN_TEXT, .body = span_of_text("The valley did not answer.\n")};
    respond(slot);
    LIST_FREE(&slot->body);
    *slot = (LeadQuery){0};
}

void lead_queries_expire(LeadQueries *queries, Micros now) {
    for (LeadQuery *slot = queries->slots; slot < queries->slots + LEAD_QUERIES_MAX; slot++) {
        if (slot->expires_at && now >= slot->expires_at)
            vacate(slot);
    }
}

static bool ask_the_same(const Query *a, const Query *b) {
    return strcmp(a->target, b->target) == 0 && strcmp(a->code, b->code) == 0 &&
           strcmp(a->address, b->address) == 0;
}

/* The one that has that query, or else the one that is worth least, if nobody waits for it. */
static LeadQuery *slot_for(LeadQueries *queries, const Query *query) {
    LeadQuery *spare = NULL;
    for (LeadQuery *slot = queries->slots; slot < queries->slots + LEAD_QUERIES_MAX; slot++) {
        if (ask_the_same(&slot->query, query))
            return slot;
        if (slot->waiting.count == 0 && (!spare || slot->expires_at < spare->expires_at))
            spare = slot;
    }
    return spare;
}

void lead_queries_ask(LeadQueries *queries, Mesh *mesh, HttpRequest *request, const Query *query,
                      Micros now) {
    lead_queries_expire(queries, now);
    LeadQuery *slot = slot_for(queries, query);
    if (!slot) {
        http_respond_text(request, 503, "The valley is busy with other visitors.\n");
        return;
    }
    if (!ask_the_same(&slot->query, query)) {
        vacate(slot);
        slot->query = *query;
        slot->query.id = ++queries->last_id;
        slot->expires_at = now + MILLISECONDS(ANSWER_WAIT_MS);
        Wire wire = mesh_send(mesh, LEAD_NODE, CLUSTER_QUERY);
        query_wire(&wire, &slot->query);
    }
    *LIST_PUSH(&slot->waiting) = http_defer(request);
    if (slot->answer.status)
        respond(slot);
}

void lead_queries_receive(LeadQueries *queries, Span message, Micros now) {
    Answer answer = {0};
    Wire wire = wire_reader(message);
    answer_wire(&wire, &answer);
    if (!wire_done(&wire))
        return;
    for (LeadQuery *slot = queries->slots; slot < queries->slots + LEAD_QUERIES_MAX; slot++) {
        if (slot->query.id != answer.id || slot->waiting.count == 0)
            continue;
        bytes_set(&slot->body, answer.body);
        slot->answer = answer;
        slot->answer.body = span_of(&slot->body);
        slot->expires_at = now + MILLISECONDS(ANSWER_KEPT_MS);
        respond(slot);
    }
}
