/* admin.h: what the lead answers on its admin port. */
#pragma once

#include "common/os/secret.h"
#include "shard/data/clerk.h"

typedef struct {
    Lead *lead;
    Clerk *clerk;
    const Secret *secret; /* for what changes the valley or copies it */
} Admin;

void admin_answer(const Admin *admin, HttpRequest *request);
