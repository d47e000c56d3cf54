/* clerk.h: the lead's data directory at work. It does what the core posts for the disk, and the
 * operator's errands, one at a time and in order, off the thread that ticks. */
#pragma once

#include "common/os/http_server.h"
#include "shard/lead/lead.h"

enum { ERRANDS_MAX = 4 }; /* of the operator's, waiting at once */

typedef struct Clerk Clerk;

/* Locks the directory, opens the scores, and fills in the config's past and last day. Null on
 * failure. */
Clerk *clerk_open(uv_loop_t *loop, const char *path, LeadConfig *config, Problem *problem);

/* Once the lead has been made from that config. */
void clerk_serve(Clerk *clerk, Lead *lead);
/* Calls the lead no more. Work under way ends as the loop runs on, and then it may be closed. */
void clerk_retire(Clerk *clerk);
void clerk_close(Clerk *clerk);

void clerk_post(Clerk *clerk, DiskOperation operation, Span post);

/* Each answers the request when its turn has come. */
void clerk_send_scores(Clerk *clerk, HttpRequest *request, uint32_t days);
void clerk_send_backup(Clerk *clerk, HttpRequest *request);
