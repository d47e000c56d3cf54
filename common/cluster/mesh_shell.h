/* mesh_shell.h: runs a core that has a Mesh: gives it the time and its links' events, and carries
 * out its effects. Shards and gateways share it. */
#pragma once

#include "common/cluster/lead_lookup.h"
#include "common/cluster/link.h"
#include "common/os/process.h"

/* After SIGINT or SIGTERM, for the core to ask for EFFECT_EXIT. A second signal stops it at once.
 */
enum { MESH_SHELL_DRAIN_MS = 30000 };

/* All but the first two are optional. */
typedef struct {
    void *context;
    void (*drain)(void *context);
    void (*stop)(void *context); /* close your own handles, and call the core no more */
    /* Must not call the core, whose outbox is being read. With `more`, a send to the same
     * connection comes next. */
    void (*player_effect)(void *context, EffectKind kind, uint32_t connection, Span bytes,
                          bool more);
    void (*disk_effect)(void *context, unsigned operation, Span bytes); /* likewise */
    void (*record_effect)(void *context, Span bytes);                   /* likewise */
    void (*query_effect)(void *context, NodeId from, Span bytes);       /* likewise */
    void (*polled)(void *context); /* the outbox is empty, and the loop is about to wait */
    void (*worked)(void *context, Micros cpu, Micros wall);
} MeshShellHooks;

typedef struct {
    uv_loop_t loop;
    Links *links; /* null once stopped */
    Mesh *mesh;
    MeshShellHooks hooks;
    const char *secret_path;
    Secret secret;
    const Addresses *leads;
    LeadLookup *lookup;
    uv_prepare_t before_waiting;
    uv_timer_t alarm, drain_deadline;
    StopSignals signals;
    Error secret_error; /* why the last dial could not be made */
    bool ever_linked, draining, exiting;
    int status;
    Micros watchdog_due;
    Micros work_began; /* 0 while waiting */
    uint64_t work_began_cpu_ns;
} MeshShell;

/* The shell must not move afterwards. A process that joins reads the secret when it dials, so it
 * may start before the lead has made one. In a lead or a standby, `leads` is empty. */
void mesh_shell_open(MeshShell *shell, const char *secret_path, const Addresses *leads);

/* This process's host, pid and boot id; the addresses are left to the caller. */
MeshConfig mesh_shell_config(void);

/* Returns the status to exit with. */
int mesh_shell_run(MeshShell *shell, Mesh *mesh, MeshShellHooks hooks);

/* Call it after each call into the core, so that the core and the shell agree on what is open. */
void mesh_shell_run_effects(MeshShell *shell);

void mesh_shell_close(MeshShell *shell);
