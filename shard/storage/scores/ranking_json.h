/* ranking_json.h: a ranking as the host's pages, commands and exports list it. */
#pragma once

#include "common/state/ranking.h"

#include <jansson.h>

/* Its first rows, as [{rank, name, kind, score}], with `assisted` and `unranked` where they are
 * true. Identities are for those who have the pass. Their programs expect every rank to be a
 * number, so there the unranked share the last place; elsewhere their rank is null. */
json_t *ranking_json(const Ranking *ranking, size_t most, bool with_identities);

/* Puts the key `identity`, as 32 hexadecimal digits. */
void json_put_identity(json_t *object, Key player);
