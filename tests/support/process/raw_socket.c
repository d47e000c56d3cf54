#include "tests/support/process/raw_socket.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

/* Below the ports that the kernel hands out, so that no dial takes one before it is used. A block
 * ends with spare ones, for further gateways. The browser's tests share these, in servers.mjs. */
enum { FIRST_PORT = 20000, BLOCKS = 120, BLOCK_PORTS = 100, SPARE_PORTS = 10 };

static int open_socket(const Address *address, struct sockaddr_storage *resolved) {
    REQUIRE(address_resolve_own(address, resolved, &(Error){""}));
    int opened = socket(resolved->ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(setsockopt(opened, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0);
    REQUIRE(setsockopt(opened, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0);
    return opened;
}

/* A block belongs to the process that listens on its first port, which this one does for good. */
static uint16_t reserve_block(void) {
    for (unsigned tries = 0;; tries++) {
        REQUIRE(tries < BLOCKS);
        uint16_t first = FIRST_PORT + ((unsigned)getpid() + tries) % BLOCKS * BLOCK_PORTS;
        struct sockaddr_storage resolved;
        int opened = open_socket(&(Address){"127.0.0.1", first}, &resolved);
        if (bind(opened, (struct sockaddr *)&resolved, sizeof resolved) == 0 &&
            listen(opened, 1) == 0)
            return first;
        close(opened);
    }
}

Address raw_free_address(void) {
    static Address last = {"127.0.0.1", 0};
    do {
        if (last.port == 0 || last.port % BLOCK_PORTS == BLOCK_PORTS - SPARE_PORTS)
            last.port = reserve_block();
        last.port++;
    } while (!address_try(&last, &(Error){""}));
    return last;
}

int raw_listen(const Address *address) {
    struct sockaddr_storage resolved;
    int opened = open_socket(address, &resolved);
    REQUIRE(bind(opened, (struct sockaddr *)&resolved, sizeof resolved) == 0);
    REQUIRE(listen(opened, 8) == 0);
    return opened;
}

int raw_connect(const Address *address) {
    struct sockaddr_storage resolved;
    int opened = open_socket(address, &resolved);
    REQUIRE(connect(opened, (struct sockaddr *)&resolved, sizeof resolved) == 0);
    return opened;
}

void raw_send(int socket, const void *data, size_t size) {
    REQUIRE(send(socket, data, size, MSG_NOSIGNAL) == (ssize_t)size);
}

bool raw_receive(int socket, Bytes *received) {
    uint8_t buffer[65536];
    ssize_t size;
    while ((size = recv(socket, buffer, sizeof buffer, MSG_DONTWAIT)) > 0)
        bytes_append(received, buffer, (size_t)size);
    return size < 0 && errno == EAGAIN;
}

bool bytes_contain(const Bytes *bytes, const char *text) {
    return bytes->count > 0 && memmem(bytes->items, bytes->count, text, strlen(text));
}
