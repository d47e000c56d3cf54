#include "shard/disk_io/json_answer.h"

void answer_with_json(Bytes *answer, json_t *value) {
    char *text = json_line(value);
    answer->count = 0;
    bytes_append(answer, text, strlen(text));
    free(text);
    json_decref(value);
}

void answer_with_sentence(Bytes *answer, const char *key, const char *sentence) {
    json_t *object = json_object();
    json_put_text(object, key, sentence);
    answer_with_json(answer, object);
}

void respond_with_json(HttpRequest *request, int status, const char *headers, Bytes *answer) {
    http_respond(request, status, JSON_TYPE, headers, span_of(answer));
    LIST_FREE(answer);
}

void refuse_request(HttpRequest *request, int status, const char *why) {
    Bytes answer = {0};
    answer_with_sentence(&answer, "error", why);
    respond_with_json(request, status, "", &answer);
}

void respond_with_error(HttpDeferred *deferred, int status, const char *why) {
    Bytes answer = {0};
    answer_with_sentence(&answer, "error", why);
    http_deferred_respond(deferred, status, JSON_TYPE, span_of(&answer));
    LIST_FREE(&answer);
}
