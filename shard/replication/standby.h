/* standby.h: the standby's side of replication. It keeps what a lead would start from, in memory
 * and on its own disk, and simulates nothing. A new copy gathers beside the old one and replaces it
 * in one step, so that it can always take over with all that it has ever acknowledged. */
#pragma once

#include "common/cluster/mesh.h"
#include "shard/lead/lead_config.h"
#include "shard/replication/stream.h"

typedef enum {
    COPY_NONE,      /* on this link */
    COPY_ARRIVING,  /* in `next` */
    COPY_COMPLETE,  /* likewise, until the disk is idle */
    COPY_INSTALLED, /* so the stream goes to the config's recovery */
} CopyStage;

/* It starts zeroed, but for the first two. */
typedef struct {
    Mesh *mesh;
    LeadConfig *config; /* its recovery, moderation and storage are kept up to date */

    CopyStage stage;
    Recovery next;
    Bytes next_moderation;
    Bytes pieces;
    bool awaits_blobs; /* of the checkpoint that is forming */
    Setup setup;       /* that came with it */
    Receipt receipt;
    Frame frame; /* scratch */

    bool warm;       /* it holds a copy that it was sent, and not only what it read from its disk */
    bool unsaved;    /* that copy is not yet on the disk */
    bool counted_on; /* the lead has it in sync, by its latest mark */
    bool lead_gone;  /* the link has closed, or the lead has handed over */
    Micros heard_at, polled_at;
} Standby;

void standby_free(Standby *standby);

void standby_lead_up(Standby *standby, Follow follow);
void standby_lead_down(Standby *standby);
bool standby_receive(Standby *standby, Wire *wire);
/* It saves nothing of a new copy until it `may_save`. */
Micros standby_poll(Standby *standby, bool may_save, Micros now);

/* Whether it is `unsaved`, and its disk may yet mend that. */
bool standby_is_saving_copy(const Standby *standby);
/* How long it has had no word from a lead. */
Micros standby_silence(const Standby *standby);
