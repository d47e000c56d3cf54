/* petitions.h: acts on what a client sends. Nothing in it is trusted. */
#pragma once

#include "gateway/lobby.h"

typedef struct {
    Lobby *lobby;
    Seats asked;      /* scratch */
    Nameplates names; /* scratch */
} Petitions;

/* Null, or else what was wrong with the message. */
const char *petitions_hear(Petitions *petitions, Guest *guest, Span message);

void petitions_free(Petitions *petitions);
