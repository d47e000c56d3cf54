/* admin.h: what the lead answers on its admin port, as docs/admin.md describes it. */
#pragma once

#include "common/os/secret.h"
#include "shard/data/clerk.h"

typedef struct {
    Lead *lead;
    Clerk *clerk;
    const Secret *secret; /* from which the pass is derived */
} Admin;

void admin_answer(const Admin *admin, HttpRequest *request);
