#include "proto/cluster/public_info.h"

void public_info_wire(Wire *wire, PublicInfo *info) {
    ValleyTexts *texts = &info->texts;
    wire_text(wire, texts->game, sizeof texts->game);
    wire_text(wire, texts->name, sizeof texts->name);
    wire_text(wire, texts->title, sizeof texts->title);
    wire_text(wire, texts->welcome, sizeof texts->welcome);
    wire_text(wire, texts->contact, sizeof texts->contact);

    Occupancy *occupancy = &info->occupancy;
    wire_varint(wire, &occupancy->players);
    wire_varint(wire, &occupancy->max_players);
    wire_varint(wire, &occupancy->waiting);
    wire_bool(wire, &occupancy->needs_code);
    wire_bool(wire, &occupancy->busy);
    wire_bool(wire, &occupancy->paused);
    day_rules_wire(wire, &info->rules);
}
