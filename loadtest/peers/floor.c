/* floor BYTES: the least that a WebSocket server can do for its players, as a yardstick.
 * On every tick it reads each socket, and on every second one it also sends each BYTES that begin
 * with the first four of the last message read. There is no event loop, no queue and no game. It
 * trusts its clients to send short frames whole, and drops one that it cannot write to at once. */
#include "common/net/address.h"
#include "common/os/clock.h"
#include "common/os/process.h"
#include "gateway/transport/websocket_frame.h"
#include "gateway/transport/websocket_handshake.h"
#include "proto/player/player.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <unistd.h>
#include <wslay/wslay.h>

enum { ECHO_BYTES = 4, MASK_BYTES = 4, HEAD_BYTES = 2 + MASK_BYTES, READ_BYTES = 4096 };

typedef struct {
    int descriptor;
    bool greeted;
    uint8_t echo[ECHO_BYTES];
} Player;

typedef struct {
    LIST(Player) players;
    Bytes frame;
    size_t payload_at;
    Tick tick;
} Floor;

static bool is_quiet(ssize_t size) {
    return size < 0 && errno == EAGAIN;
}

static bool send_message(const Player *player, const void *bytes, size_t size) {
    return send(player->descriptor, bytes, size, 0) == (ssize_t)size;
}

static bool greet(Player *player) {
    char text[READ_BYTES] = "", key[sizeof(HandshakeKey)];
    ssize_t size = recv(player->descriptor, text, sizeof text - 1, 0);
    const char *header = strcasestr(text, "Sec-WebSocket-Key:");
    if (!header || sscanf(header, "%*s %24s", key) != 1)
        return is_quiet(size);
    player->greeted = true;
    Span agreement = handshake_response(key, PLAYER_SUBPROTOCOL);
    return send_message(player, agreement.data, agreement.size);
}

static bool receive(Player *player) {
    uint8_t bytes[READ_BYTES];
    ssize_t size = recv(player->descriptor, bytes, sizeof bytes, 0);
    for (ssize_t at = 0; at + HEAD_BYTES + ECHO_BYTES <= size;) {
        const uint8_t *mask = bytes + at + 2, *payload = mask + MASK_BYTES;
        for (int i = 0; i < ECHO_BYTES; i++)
            player->echo[i] = payload[i] ^ mask[i];
        at += HEAD_BYTES + (bytes[at + 1] & 0x7F);
    }
    return size > 0 || is_quiet(size);
}

static bool serve(Floor *floor, Player *player) {
    if (!player->greeted)
        return greet(player);
    if (!receive(player))
        return false;
    if (floor->tick % TICKS_PER_SNAPSHOT != 0)
        return true;
    memcpy(floor->frame.items + floor->payload_at, player->echo, ECHO_BYTES);
    return send_message(player, floor->frame.items, floor->frame.count);
}

static void make_round(Floor *floor, int listener) {
    for (int accepted; (accepted = accept4(listener, NULL, NULL, SOCK_NONBLOCK)) >= 0;) {
        (void)setsockopt(accepted, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        *LIST_PUSH(&floor->players) = (Player){.descriptor = accepted};
    }
    size_t kept = 0;
    LIST_EACH (player, &floor->players) {
        if (serve(floor, player))
            floor->players.items[kept++] = *player;
        else
            close(player->descriptor);
    }
    floor->players.count = kept;
}

static void make_frame(Floor *floor, size_t size) {
    Bytes payload = {0};
    LIST_ZERO(&payload, size);
    Span frame = websocket_frame(WSLAY_BINARY_FRAME, span_of(&payload), false);
    bytes_append(&floor->frame, frame.data, frame.size);
    floor->payload_at = frame.size - size;
    LIST_FREE(&payload);
}

int main(int count, char **arguments) {
    process_start();
    process_raise_file_limit();
    long size = count == 2 ? strtol(arguments[1], NULL, 10) : 0;
    if (size < ECHO_BYTES || size > UINT16_MAX) {
        (void)fprintf(stderr, "usage: floor BYTES, from %d to %d\n", ECHO_BYTES, UINT16_MAX);
        return EXIT_USAGE;
    }
    Error error;
    Address address = {.host = "127.0.0.1"};
    int listener = address_listen(&address, SOMAXCONN, &error);
    if (listener < 0) {
        (void)fprintf(stderr, "floor: %s\n", error.text);
        return EXIT_FAILURE;
    }
    REQUIRE(fcntl(listener, F_SETFL, O_NONBLOCK) == 0);
    printf("ws://%s/\n", address_text(&address).text);
    (void)fflush(stdout);

    static Floor floor;
    make_frame(&floor, (size_t)size);
    for (Micros due = clock_now();; due += TICK_TIME, floor.tick++) {
        Micros now = clock_now();
        if (due > now)
            usleep((useconds_t)(due - now));
        make_round(&floor, listener);
    }
}
