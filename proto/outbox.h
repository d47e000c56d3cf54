/* outbox.h: what a core wants done.
 * A core never touches a socket, a file or a clock. It leaves posts here, in order, and its shell
 * (or a Room) carries them out and clears the box after every call. */
#pragma once

#include "proto/wire.h"

typedef enum {
    POST_DIAL,         /* open link `to`; the bytes are HOST:PORT, with a terminator */
    POST_SEND,         /* one message on link `to` */
    POST_HANG_UP,      /* close link `to` after what was sent; the core has already forgotten it */
    POST_PLAYER_SEND,  /* one binary WebSocket message to connection `to` */
    POST_PLAYER_CLOSE, /* close connection `to` likewise; the bytes are a reason, terminated */
    POST_DISK,         /* a DiskOperation `to`; only the lead posts these */
    POST_LOG,          /* a line and the format that made it, each terminated; `to` is a LogLevel */
    POST_EXIT,         /* stop the process with status `to` */
} PostKind;

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;

typedef struct {
    PostKind kind;
    uint32_t to;
    size_t start; /* its bytes run from here to the next post's */
} Post;

typedef struct {
    LIST(Post) posts;
    Bytes bytes;
} Outbox;

/* Starts a post. What is written to the wire, until the next post starts, is its bytes. */
Wire outbox_post(Outbox *outbox, PostKind kind, uint32_t to);

__attribute__((format(printf, 4, 5))) void outbox_text(Outbox *outbox, PostKind kind, uint32_t to,
                                                       const char *format, ...);
#define outbox_log(outbox, level, ...) outbox_text(outbox, POST_LOG, level, __VA_ARGS__)

Span outbox_bytes(const Outbox *outbox, size_t index);
void outbox_clear(Outbox *outbox);
void outbox_free(Outbox *outbox);
