/* gateway.h: the core of a gateway: seats, feeds and house dogs.
 * It keeps nothing that matters. A shell drives it through its mesh, whose outbox also carries
 * what is to be sent to players, and tells it what the players' connections do. After any of
 * these calls the shell polls the mesh, at the latest when the event loop next comes round. */
#pragma once

#include "common/game.h"
#include "gateway/sessions/gateway_types.h"

typedef struct Gateway Gateway;

Gateway *gateway_create(const GatewayConfig *config);
void gateway_destroy(Gateway *gateway);
Mesh *gateway_mesh(Gateway *gateway);

/* Whether snapshots are flowing, so that a player who came now could play. */
bool gateway_ready(const Gateway *gateway);

/* The first game's, until the lead has said. */
GameId gateway_game(const Gateway *gateway);

/* Null while there is no lead. */
const PublicInfo *gateway_public_info(const Gateway *gateway);

/* As of the latest census. False until the lead has told of one. */
bool gateway_day(const Gateway *gateway, Day *day, Tick *tick);

/* Whether a watcher with no identity would be let in, by the rules that the lead last gave. */
bool gateway_lets_watch(Gateway *gateway, const char *address, const char *code, Micros now,
                        Farewell *why);

GatewayCounts gateway_counts(const Gateway *gateway);

/* Tells the core of thread CPU that its shell has just spent, for the lead to judge its load by. */
void gateway_note_cost(Gateway *gateway, Micros cpu);

/* `address` is the player's, as bans know it: an IPv4 address, or an IPv6 one's /64.
 * `seats_most` is this gateway's share of the seats that the address may have, or 0 for any. */
ConnectionId gateway_opened(Gateway *gateway, const char *address, uint32_t seats_most, Micros now);
/* At most CLIENT_MESSAGE_MAX bytes. */
void gateway_message(Gateway *gateway, ConnectionId id, Span message);
/* While a connection's output is backed up, it is sent no snapshots. */
void gateway_backed_up(Gateway *gateway, ConnectionId id, bool backed_up);
void gateway_closed(Gateway *gateway, ConnectionId id);

/* Tells every player to resume elsewhere, and then emits EFFECT_EXIT. */
void gateway_drain(Gateway *gateway);
