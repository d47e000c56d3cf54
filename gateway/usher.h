/* usher.h: acts on the lead's answers: shows guests to their seats, or to the door. */
#pragma once

#include "gateway/lobby.h"

/* False if the message is malformed. */
bool usher_read_answers(Lobby *lobby, Wire *wire);
