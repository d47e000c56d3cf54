/* json_answer.h: the lead's answers and refusals over HTTP, each one line of JSON. */
#pragma once

#include "common/http/http_deferred.h"
#include "common/text/json.h"

#define JSON_TYPE "application/json"

/* Replaces the bytes with that JSON, which it frees. */
void answer_with_json(Bytes *answer, json_t *value);
/* Likewise with {key: sentence}. */
void answer_with_sentence(Bytes *answer, const char *key, const char *sentence);
/* Sends an answer at once, and frees it. */
void respond_with_json(HttpRequest *request, int status, const char *headers, Bytes *answer);
/* Each answers with {"error": why}. */
void refuse_request(HttpRequest *request, int status, const char *why);
void respond_with_error(HttpDeferred *deferred, int status, const char *why);
