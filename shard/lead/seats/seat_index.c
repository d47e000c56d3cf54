#include "shard/lead/seats/seat_index.h"

#include "proto/base/hash.h"

static uint16_t chain_for(const uint8_t key[SEAT_KEY_BYTES]) {
    return (uint16_t)hash_span((Span){key, SEAT_KEY_BYTES});
}

void seat_index_put(SeatIndex *index, Seat seat, const uint8_t key[SEAT_KEY_BYTES]) {
    seat_index_remove(index, seat);
    if (memcmp(key, (uint8_t[SEAT_KEY_BYTES]){0}, SEAT_KEY_BYTES) == 0)
        return;
    uint16_t number = chain_for(key);
    SeatChain *chain = LIST_AT(&index->chains, number);
    index->links.items[seat] = (SeatLink){true, number, SEAT_NONE, chain->first};
    index->links.items[chain->first].previous = seat;
    *chain = (SeatChain){seat, chain->count + 1};
}

void seat_index_remove(SeatIndex *index, Seat seat) {
    SeatLink link = *LIST_AT(&index->links, seat);
    if (!link.filed)
        return;
    SeatChain *chain = &index->chains.items[link.chain];
    *(link.previous ? &index->links.items[link.previous].next : &chain->first) = link.next;
    index->links.items[link.next].previous = link.previous;
    index->links.items[seat].filed = false;
    chain->count--;
}

SeatChain seat_index_find(const SeatIndex *index, const uint8_t key[SEAT_KEY_BYTES]) {
    uint16_t number = chain_for(key);
    return number < index->chains.count ? index->chains.items[number] : (SeatChain){0};
}

void seat_index_free(SeatIndex *index) {
    LIST_FREE(&index->chains);
    LIST_FREE(&index->links);
}
