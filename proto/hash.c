#include "proto/hash.h"

uint64_t hash_span(Span span) {
    uint64_t hash = span.size;
    for (size_t at = 0; at < span.size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, span.data + at, MIN(sizeof word, span.size - at));
        hash = hash_add(hash, word);
    }
    return hash;
}
