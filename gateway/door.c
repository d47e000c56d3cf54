#include "gateway/door.h"

#include "common/os/pace.h"
#include "gateway/origin.h"

#include <sodium.h>

enum { ROW_LENGTH = 16, ROWS = DOOR_ADDRESSES_MAX / ROW_LENGTH };

typedef struct {
    Subnet items[SETTING_TEXTS_MAX];
    size_t count;
} Networks;

typedef struct {
    Ip household;
    uint32_t open[DOOR_KINDS];
    Pace pace[DOOR_KINDS];
} Account;

struct Door {
    DoorSettings settings;
    Networks proxies, exempt;
    uint8_t hash_key[crypto_shorthash_KEYBYTES]; /* so that nobody can aim at another's row */
    Account *accounts;
};

static bool read_networks(const Texts *texts, const char *flag, Networks *networks,
                          Problem *problem) {
    networks->count = texts->count;
    for (size_t i = 0; i < texts->count; i++)
        if (!subnet_read(texts->items[i], &networks->items[i]))
            return FAIL(problem, "%s: '%s' is not an IP address or a network such as 10.0.0.0/8",
                        flag, texts->items[i]);
    return true;
}

static bool read_settings(Door *door, Problem *problem) {
    const DoorSettings *settings = &door->settings;
    return origins_check(&settings->origins, problem) &&
           read_networks(&settings->trusted_proxies, "--trusted-proxy", &door->proxies, problem) &&
           read_networks(&settings->exempt, "--limit-exempt", &door->exempt, problem);
}

bool door_check(const DoorSettings *settings, Problem *problem) {
    return read_settings(&(Door){.settings = *settings}, problem);
}

Door *door_create(const DoorSettings *settings, Problem *problem) {
    Door *door = NEW(Door, 1);
    door->settings = *settings;
    if (!read_settings(door, problem)) {
        free(door);
        return NULL;
    }
    crypto_shorthash_keygen(door->hash_key);
    door->accounts = NEW(Account, DOOR_ADDRESSES_MAX);
    return door;
}

void door_destroy(Door *door) {
    if (door)
        free(door->accounts);
    free(door);
}

static bool any_holds(const Networks *networks, Ip ip) {
    for (size_t i = 0; i < networks->count; i++)
        if (subnet_holds(networks->items[i], ip))
            return true;
    return false;
}

bool door_trusts(const Door *door, Ip peer) {
    return any_holds(&door->proxies, peer);
}

/* Each proxy adds its own peer on the right, so all to the left of a stranger is hearsay. A hop
 * that is no address leaves the request with the proxy that named it. */
Ip door_client(const Door *door, Ip peer, const HttpMessage *request) {
    if (!door_trusts(door, peer))
        return peer;
    Ip client = peer;
    bool named = false;
    HttpList hops = {request, "X-Forwarded-For", 0, ""};
    for (Span text; http_list_next(&hops, &text);) {
        Ip hop;
        if (!ip_parse((const char *)text.data, text.size, &hop)) {
            client = peer;
            named = false;
        } else if (!named || !door_trusts(door, hop)) {
            client = hop;
            named = true;
        }
    }
    return client;
}

bool door_is_local(Ip peer, const HttpMessage *request) {
    static const char *const signs[] = {"X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto",
                                        "X-Real-IP",       "Forwarded",        "Via"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (*http_header(request, signs[i]))
            return false;
    return ip_is_loopback(peer);
}

/* A newcomer takes over the idle account that owes least. Null if none in its row is idle. */
static Account *account_of(Door *door, Ip client) {
    Ip household = ip_household(client);
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, household.bytes, sizeof household.bytes, door->hash_key);
    Account *row = door->accounts + hash % ROWS * ROW_LENGTH, *idle = NULL;
    for (Account *account = row; account < row + ROW_LENGTH; account++) {
        if (ip_equal(account->household, household))
            return account;
        if (account->open[DOOR_ANY] == 0 &&
            (!idle || account->pace[DOOR_ANY].paid_off_at < idle->pace[DOOR_ANY].paid_off_at))
            idle = account;
    }
    if (idle)
        *idle = (Account){.household = household};
    return idle;
}

/* A pass is its account's place, above a bit for each kind. */
Refusal door_enter(Door *door, Ip client, DoorKind kind, Micros now, DoorPass *pass) {
    if (any_holds(&door->exempt, client) || (ip_is_loopback(client) && !door_trusts(door, client)))
        return REFUSAL_NONE;
    Account *account = account_of(door, client);
    uint64_t scale = kind == DOOR_ANY ? DOOR_REQUESTS_PER_PLAYER : 1;
    if (!account)
        return REFUSAL_ADDRESS_TABLE;
    if (account->open[kind] >= scale * door->settings.per_address)
        return REFUSAL_ADDRESS_CONNECTIONS;
    if (!pace_allows(&account->pace[kind], now, 1, scale * door->settings.per_address_per_s,
                     SECONDS(DOOR_BURST_S)))
        return REFUSAL_ADDRESS_RATE;
    account->open[kind]++;
    *pass |= (DoorPass)(account - door->accounts) << DOOR_KINDS | 1U << kind;
    return REFUSAL_NONE;
}

void door_leave(Door *door, DoorPass pass) {
    for (unsigned kind = 0; kind < DOOR_KINDS; kind++)
        if (pass & 1U << kind)
            door->accounts[pass >> DOOR_KINDS].open[kind]--;
}
