/* views.h: the running valley as JSON, for the admin port's reading routes. */
#pragma once

#include "common/state/ledger.h"
#include "common/text/json.h"
#include "shard/lead/lead.h"

typedef json_t *AdminView(Lead *lead);

typedef struct {
    Subnet address;
    NodeId gateway;
    uint32_t idle_ticks;
    bool idle;
} SeatHolder;

/* All that a SeatView reads, so that it can run on any thread. It starts zeroed. */
typedef struct {
    Ledger ledger;            /* only its day, its seats and those who have left */
    LIST(SeatHolder) holders; /* by seat */
    bool ranks_assisted;
} SeatsCopy;
void seats_copy_take(SeatsCopy *copy, Lead *lead);
void seats_copy_free(SeatsCopy *copy);

typedef json_t *SeatView(const SeatsCopy *copy);
SeatView view_players, view_standings;

AdminView view_status, view_map, view_incidents;
AdminView view_targets; /* every process's monitor, for Prometheus's HTTP service discovery */
AdminView view_bans, view_words, view_code;
AdminView view_moderators, view_audit;
