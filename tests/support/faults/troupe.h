/* troupe.h: a World's players: real client cores with brains, who come, go and resume.
 * They fail the World if they lose a seat or have a prediction corrected without an excuse. */
#pragma once

#include "common/brain/brain.h"
#include "tests/support/faults/witness.h"

enum { PLAYERS_MAX = 8 };

typedef struct {
    Client client;
    Brain *brain;
    Socket *socket;    /* or null */
    Micros dial_at;    /* while it has none */
    Micros give_up_at; /* on a gateway that has gone quiet */
    Micros patience;

    Seat seat;      /* that its token opens */
    Tick held_at;   /* when it last knew that it held that */
    uint32_t undos; /* the witness's, that it has got over */
    uint64_t corrections;
    bool unwanted;    /* the host has kicked it, which it may never be told */
    bool turned_away; /* the valley was full when it last asked */
    Tick stepped_at;  /* the last snapshot in which its dog had taken a step */
} Player;

typedef struct {
    Witness *witness;
    Dice dice;
    Player players[PLAYERS_MAX];
    uint32_t resumes, refusals;
} Troupe;

void troupe_init(Troupe *troupe, Witness *witness, uint32_t seed);
void troupe_free(Troupe *troupe);

/* For the World's hook. */
void troupe_hear(Troupe *troupe, const Socket *socket, const Packet *packet);
/* Dials, and gives up on silence. Call it often. */
void troupe_act(Troupe *troupe);

/* Somebody goes for a while, with or without a goodbye. False if nobody is there to. */
bool troupe_send_away(Troupe *troupe, bool goodbye, Micros span);
void troupe_call_back(Troupe *troupe);

/* The first who has neither played since that tick nor been turned away; or null. */
const Player *troupe_straggler(const Troupe *troupe, Tick since);
