#include "proto/base/hash.h"

uint64_t hash_span(Span span) {
    return hash_extend(span.size, span);
}

uint64_t hash_extend(uint64_t hash, Span span) {
    uint64_t word;
    for (; span.size >= sizeof word; span.data += sizeof word, span.size -= sizeof word) {
        memcpy(&word, span.data, sizeof word);
        hash = hash_add(hash, word);
    }
    if (span.size == 0)
        return hash;
    word = 0;
    memcpy(&word, span.data, span.size);
    return hash_add(hash, word);
}
