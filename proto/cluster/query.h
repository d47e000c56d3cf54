/* query.h: a visitor's request for something on the lead's disk, which a gateway passes on as
 * CLUSTER_QUERY, and the CLUSTER_ANSWER. The cores hand both to their shells unread. */
#pragma once

#include "proto/player/player.h"

enum { QUERY_TARGET_CAPACITY = 96, ANSWER_TYPE_CAPACITY = 48 };

typedef struct {
    uint32_t id;                        /* chosen by the gateway */
    char target[QUERY_TARGET_CAPACITY]; /* words and numbers, such as "results day 3" */
    /* For a recording: the join code that the visitor gave, and from where. Or both are empty. */
    char code[CODE_CAPACITY], address[PLAYER_ADDRESS_CAPACITY];
} Query;

typedef struct {
    uint32_t id;
    uint16_t status; /* as in HTTP */
    char type[ANSWER_TYPE_CAPACITY];
    Span body;
    uint64_t at;     /* with status 206, where in its file the body starts */
    uint8_t refusal; /* with status 403, a farewell's reason, and the body is its text */
} Answer;

static inline void query_wire(Wire *wire, Query *query) {
    wire_varint(wire, &query->id);
    wire_text(wire, query->target, sizeof query->target);
    wire_text(wire, query->code, sizeof query->code);
    wire_text(wire, query->address, sizeof query->address);
}

static inline void answer_wire(Wire *wire, Answer *answer) {
    wire_varint(wire, &answer->id);
    wire_u16(wire, &answer->status);
    wire_text(wire, answer->type, sizeof answer->type);
    wire_span(wire, &answer->body);
    wire_u64(wire, &answer->at);
    wire_u8(wire, &answer->refusal);
}
