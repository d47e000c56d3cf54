/* outbox.h: what a core wants done.
 * A core never touches a socket, a file or a clock. It leaves effects here, in order, and its shell
 * (or a LocalCluster) carries them out and clears the box after every call. */
#pragma once

#include "proto/base/wire.h"

typedef enum {
    EFFECT_DIAL,        /* open link `to`; the bytes are HOST:PORT, with a terminator */
    EFFECT_SEND,        /* one message on link `to` */
    EFFECT_HANG_UP,     /* close link `to` after what was sent; the core has already forgotten it */
    EFFECT_PLAYER_SEND, /* one binary WebSocket message to connection `to` */
    EFFECT_PLAYER_CLOSE, /* close connection `to` likewise; the bytes are a reason, terminated */
    EFFECT_DISK,         /* a DiskOperation `to`; only the lead posts these */
    EFFECT_RECORD,       /* read or swap the record of who leads; only a candidate posts these */
    EFFECT_QUERY, /* the bytes of a query or an answer (query.h) that has come from node `to` */
    EFFECT_LOG,   /* a line and its event, each terminated; `to` is a LogLevel */
    EFFECT_EXIT,  /* stop the process with status `to` */
} EffectKind;

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;

typedef struct {
    EffectKind kind;
    uint32_t to;
    size_t start; /* its bytes run from here to the next effect's */
} Effect;

typedef struct {
    LIST(Effect) effects;
    Bytes bytes;
} Outbox;

/* Starts an effect. What is written to the wire, until the next effect starts, is its bytes. */
Wire outbox_add(Outbox *outbox, EffectKind kind, uint32_t to);

__attribute__((format(printf, 4, 5))) void outbox_text(Outbox *outbox, EffectKind kind, uint32_t to,
                                                       const char *format, ...);

/* As log_line, for a core. */
__attribute__((format(printf, 4, 5))) void outbox_log(Outbox *outbox, LogLevel level,
                                                      const char *event, const char *format, ...);

Span outbox_bytes(const Outbox *outbox, size_t index);
/* It keeps its memory, unless something as large as a whole score store has passed through. */
enum { OUTBOX_KEPT_MAX = 32 << 20 };
void outbox_clear(Outbox *outbox);
void outbox_free(Outbox *outbox);
