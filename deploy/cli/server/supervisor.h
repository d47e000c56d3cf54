/* supervisor.h: keeps a set of this executable's processes running, and lets none outlive it.
 * The first child starts alone, and the others once it is ready. A child that exits with an error
 * before all have been ready stops them all, since starting it again would only repeat the error.
 */
#pragma once

#include "common/config/usage.h"
#include "common/net/address.h"

enum { SUPERVISOR_SILENCE_MS = 30000 }; /* the usual `silence_ms` */
enum { SUPERVISOR_BUSY_MS = 60000 }; /* for a child that is silent, but starting or using the CPU */
enum { SUPERVISOR_STOP_MS = 10000 }; /* spent idle, from SIGTERM to SIGKILL */

typedef struct {
    char name[32];
    Arguments arguments; /* after the executable's name */
    Arguments variables; /* NAME=VALUE, for what other users must not read */
    bool may_retire;     /* is left down after exiting 0 */
    bool spare;          /* runs only while the first child and the other spares need its help */
    bool starts_last;    /* once all the others are ready */
    bool supervises;     /* so it may be idle for long while it stops */
    unsigned silence_ms; /* after which it is taken to be frozen, and killed */
    int stop_order;      /* all of a lower order have gone before it is asked to stop */
} ChildPlan;

typedef LIST(ChildPlan) ChildPlans;
void child_plans_free(ChildPlans *plans);

typedef struct {
    const ChildPlan *plans;
    size_t count;
    void (*ready)(void *context); /* every child has said that it is */
    void *context;
    Address monitor; /* for its own health and figures; nowhere if the host is empty */
} SupervisorConfig;

/* Runs until SIGINT or SIGTERM, and returns the exit status. */
int supervisor_run(const SupervisorConfig *config);
