/* lead.h: the core that keeps the clock, the ledger and the map.
 * It closes a frame when every shard has reported, gathers each census, and starts a new epoch
 * from its checkpoint when a shard is lost. It shares a process, and a mesh, with the first shard.
 */
#pragma once

#include "common/cluster/mesh.h"
#include "shard/lead/lead_config.h"
#include "shard/status/status.h"
#include "shard/watchers.h"

void lead_status(const Lead *lead, Status *status);
const World *lead_world(const Lead *lead);

/* Starts moving a shard's ground to the others. Null, or else why it cannot. For LEAD_NODE it
 * plays one last tick, saves that, and posts EFFECT_EXIT. */
const char *lead_drain(Lead *lead, NodeId shard);

/* Shows players what the score store holds. The caller frees what is left in `stored`. */
void lead_show_results(Lead *lead, Results *stored);

/* In playback: the frame after the last. */
void lead_play(Lead *lead, Span frame);
/* Every shard has finished the latest frame. */
bool lead_caught_up(const Lead *lead);

/* In playback: ends the day now, and hands over the scores of every day that it has ended. */
void lead_finish_run(Lead *lead, ScoreQueue *scores);

/* Between ticks it is the whole truth; during one, the frame is already in it. */
Ledger *lead_ledger(Lead *lead);

/* For the node that holds it. */
/* The watchers are those of the lead's own shard. */
Lead *lead_create(const LeadConfig *config, Mesh *mesh, const Watchers *watchers);
void lead_destroy(Lead *lead);
void lead_peer_up(Lead *lead, const NodeInfo *peer);
void lead_peer_down(Lead *lead, const NodeInfo *peer);
bool lead_receive(Lead *lead, NodeId from, ClusterType type, Wire *wire);
Micros lead_poll(Lead *lead, Micros now);
