/* local_cluster.h: a whole cluster in one process: the real cores, wired together in memory.
 * Its clock is made up and moves only when told, messages arrive at once and in a fixed order, and
 * cost is counted work, so a seed always repeats. */
#pragma once

#include "gateway/gateway.h"
#include "shard/node.h"

/* Receives what gateways say to the connections opened with local_cluster_connect, and what the
 * lead posts for the disk. None may call into the cluster: answer after the tick. */
typedef struct {
    void *context;
    void (*message)(void *context, unsigned gateway, ConnectionId id, Span message);
    void (*closed)(void *context, unsigned gateway, ConnectionId id);
    void (*disk)(void *context, unsigned operation, Span bytes);
} LocalClusterListener;

typedef struct {
    LeadConfig lead;
    unsigned shards, gateways; /* to start with; at least one shard, which is the lead */
    Simd simd;
    uint64_t (*clock_ns)(void); /* optional, for stopwatches */
    bool house_snapshots;
    bool timed; /* it is driven by local_cluster_advance, so clients can be told of arrivals */
    LocalClusterListener listener;
} LocalClusterConfig;

typedef struct LocalCluster LocalCluster;

/* Returns with every process linked, before the first tick. */
LocalCluster *local_cluster_create(const LocalClusterConfig *config);
void local_cluster_destroy(LocalCluster *cluster);

/* Moves the clock on by one tick's time, and runs until nothing is left to do. */
void local_cluster_tick(LocalCluster *cluster);
/* Likewise, by any time. */
void local_cluster_advance(LocalCluster *cluster, Micros time);

/* Shards and gateways are each numbered from 0 in the order that they were started. */
unsigned local_cluster_add_shard(LocalCluster *cluster);
unsigned local_cluster_add_gateway(LocalCluster *cluster);
/* As SIGKILL would. Not for the lead. */
void local_cluster_kill_shard(LocalCluster *cluster, unsigned shard);
void local_cluster_kill_gateway(LocalCluster *cluster, unsigned gateway);

/* Null once it has exited or been killed. */
Node *local_cluster_node(LocalCluster *cluster, unsigned shard);
Gateway *local_cluster_gateway(LocalCluster *cluster, unsigned gateway);
Lead *local_cluster_lead(LocalCluster *cluster);

/* A player's connection, from an address that may be empty.
 * What is sent takes effect in the next local_cluster_tick. */
ConnectionId local_cluster_connect(LocalCluster *cluster, unsigned gateway, const char *address);
void local_cluster_send(LocalCluster *cluster, unsigned gateway, ConnectionId id, Span message);
void local_cluster_disconnect(LocalCluster *cluster, unsigned gateway, ConnectionId id);

/* The valley's hash, between ticks. */
uint64_t local_cluster_hash(LocalCluster *cluster);

/* The bytes of the messages that one process has exchanged with the others. */
typedef struct {
    uint64_t sent, received;
} Traffic;
Traffic local_cluster_traffic(const LocalCluster *cluster, Role role, unsigned number);

/* By the config's clock: all that the gateways have spent, house dogs included. */
uint64_t local_cluster_gateway_ns(const LocalCluster *cluster);
