#include "shard/storage/scores/ranking_json.h"

#include "common/text/json.h"

#include <sodium.h>

void json_put_identity(json_t *object, Key player) {
    char text[2 * sizeof player.bytes + 1];
    json_put_text(object, "identity",
                  sodium_bin2hex(text, sizeof text, player.bytes, sizeof player.bytes));
}

json_t *ranking_json(const Ranking *ranking, size_t most, bool with_identities) {
    json_t *list = json_array();
    RankedRows rows = ranking_list(ranking, most);
    LIST_EACH (row, &rows) {
        json_t *object = json_object(), *name = json_string(row->name);
        uint32_t rank = row->rank ? row->rank : ranking->scorers + 1;
        json_put(object, "rank", row->rank || with_identities ? json_integer(rank) : json_null());
        json_put(object, "name", name ? name : json_string("?"));
        json_put_text(object, "kind", kind_name(row->kind));
        json_put_count(object, "score", row->score);
        if (row->assisted)
            json_put_flag(object, "assisted", true);
        if (!row->rank)
            json_put_flag(object, "unranked", true);
        if (with_identities)
            json_put_identity(object, row->player);
        json_array_append_new(list, object);
    }
    LIST_FREE(&rows);
    return list;
}
