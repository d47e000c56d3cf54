/* routes.h: what the lead answers on its admin port, as docs/admin-api.md describes it. */
#pragma once

#include "common/cluster/secret.h"
#include "shard/admin/seat_views.h"

typedef struct {
    Lead *lead;           /* null in a standby */
    Candidate *candidate; /* null in a lone lead */
    IoWorker *io_worker;
    SeatViews *seat_views;
    const Secret *secret; /* from which the pass is derived */
} Admin;

void admin_answer(const Admin *admin, HttpRequest *request);
