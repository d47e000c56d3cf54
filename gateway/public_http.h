/* public_http.h: what a gateway tells those who ask over plain HTTP, with no seat. */
#pragma once

#include "common/http/http_server.h"
#include "gateway/gateway.h"
#include "gateway/lobby/site_link.h"

/* GET /info. The lobby's link may be empty. */
void public_http_answer_info(const Gateway *gateway, const SiteLink *lobby, HttpRequest *request);

/* Ask this before showing players' names. With --guard-watchers the request needs the join code,
 * as ?code=, and an address that is not banned. If it is false, it has answered: 403 with the
 * farewell's name in Hirsel-Refusal, or 503 before the lead has given its rules. */
bool public_http_may_see_names(Gateway *gateway, HttpRequest *request, Ip client);

/* That 403. */
void public_http_refuse(HttpRequest *request, uint8_t reason, Span why);

/* For a proxy that leaves the valley's path on: takes it off, if the request has it. False if the
 * request was for the path without its slash, and has been sent on to that. */
bool public_http_strip_path(const char *path, HttpRequest *request);
