/* admin.h: what the lead answers on its admin port. */
#pragma once

#include "common/os/http_server.h"
#include "shard/lead/lead.h"

void admin_answer(Lead *lead, HttpRequest *request);
