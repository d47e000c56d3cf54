/* lanes.h: the thin type that the step is written over. Define LANES as 1, 4, 8 or 16 first.
 * With one lane these are plain numbers; with more they are the compiler's vectors, which take the
 * same operators. Each lane gets the same bits at any width, but for the sign of a zero. */
#pragma once

#include "common/math/vec.h"

#ifdef __OPTIMIZE_SIZE__ /* as for a browser */
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#if LANES == 1
typedef float Floats;
typedef int32_t Ints;
typedef uint32_t Words;
#define LANE(lanes, index) (*((void)(index), &(lanes)))
#define CONVERT(lanes, type) ((type)(lanes))
#else
typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES), aligned(4)));
#define LANE(lanes, index) ((lanes)[index])
#define CONVERT(lanes, type) __builtin_convertvector(lanes, type)
#endif

#if LANES == 16
#include <immintrin.h>
#define NATIVE(operation) _mm512_##operation
#elif LANES == 8
#include <immintrin.h>
#define NATIVE(operation) _mm256_##operation
#elif LANES == 4 && defined(__SSE2__)
#include <emmintrin.h>
#define NATIVE(operation) _mm_##operation
#endif

#if !__has_builtin(__builtin_shufflevector)
#error "Hirsel needs gcc 12 or later, or clang. Debian 12 and Ubuntu 24.04 have them."
#endif

/* Of two vectors, four lanes at a time, which is how processors shuffle quickest. */
#define SHUFFLE __builtin_shufflevector
#define FOUR(n) 4 * (n), 4 * (n) + 1, 4 * (n) + 2, 4 * (n) + 3
#if LANES == 4
#define EVEN_LANES 0, 2, 4, 6
#define ODD_LANES 1, 3, 5, 7
#elif LANES == 8
#define EVEN_LANES 0, 2, 8, 10, 4, 6, 12, 14
#define ODD_LANES 1, 3, 9, 11, 5, 7, 13, 15
#elif LANES == 16
#define EVEN_LANES 0, 2, 16, 18, 4, 6, 20, 22, 8, 10, 24, 26, 12, 14, 28, 30
#define ODD_LANES 1, 3, 17, 19, 5, 7, 21, 23, 9, 11, 25, 27, 13, 15, 29, 31
#endif

/* What a comparison gives. Combine masks with & and |, and never use one as a number. */
typedef Ints Mask;

/* The lanes that start at an item of a column, to read or to assign. */
#define FLOATS(column, at) (*(Floats *)&(column)[at])
#define INTS(column, at) (*(Ints *)&(column)[at])
#define WORDS(column, at) (*(Words *)&(column)[at])

INLINE Floats floats(float value) {
    return value - (Floats){0};
}

INLINE Ints ints(int32_t value) {
    return value + (Ints){0};
}

INLINE Floats to_floats(Ints value) {
    return CONVERT(value, Floats);
}

/* Toward zero. */
INLINE Ints to_ints(Floats value) {
    return CONVERT(value, Ints);
}

INLINE Ints lane_numbers(void) {
    static const int32_t NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *(const Ints *)NUMBERS;
}

/* Sets the first `count` lanes, or all of them. */
INLINE Mask first_lanes(size_t count) {
    return lane_numbers() < (int32_t)count;
}

/* A bit for each lane that is set. */
INLINE unsigned mask_bits(Mask mask) {
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined NATIVE
    return (unsigned)NATIVE(movemask_ps)((Floats)mask);
#else
    unsigned bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (unsigned)(LANE(mask, lane) & 1) << lane;
    return bits;
#endif
}

/* The mask bits of several vectors. One long loop over its members is mispredicted less often than
 * a short one for each vector. */
typedef uint64_t Set;
enum { SET_SIZE = 64 };

/* `count` is at least 1. */
INLINE Set set_of_first(size_t count) {
    return ~(Set)0 >> (SET_SIZE - count);
}

/* Declares `member` as the number of each bit in turn. */
#define SET_EACH(member, set)                                                                      \
    for (Set left = (set), member; left && (member = (Set)__builtin_ctzll(left), true);            \
         left &= left - 1)

/* Guards work that would change nothing in the lanes that are not set. */
INLINE bool any(Mask mask) {
    return mask_bits(mask) != 0;
}

/* The same, for work so short that a whole vector of it costs less than a mispredicted branch. */
INLINE bool worth_trying(Mask mask) {
    return LANES > 1 || any(mask);
}

INLINE Ints pick_ints(Mask mask, Ints set, Ints clear) {
#if LANES == 1
    return mask ? set : clear;
#else
    return (mask & set) | (~mask & clear);
#endif
}

INLINE Floats pick(Mask mask, Floats set, Floats clear) {
#if LANES == 1
    return mask ? set : clear;
#elif LANES == 8
    return _mm256_blendv_ps(clear, set, (Floats)mask);
#else
    return (Floats)pick_ints(mask, (Ints)set, (Ints)clear);
#endif
}

/* Zero in the other lanes. */
INLINE Floats only(Mask mask, Floats value) {
#if LANES == 1
    return mask ? value : 0;
#else
    return (Floats)(mask & (Ints)value);
#endif
}

INLINE Floats least(Floats a, Floats b) {
#ifdef NATIVE
    return NATIVE(min_ps)(a, b);
#else
    return pick(a < b, a, b);
#endif
}

INLINE Floats most(Floats a, Floats b) {
#ifdef NATIVE
    return NATIVE(max_ps)(a, b);
#else
    return pick(a > b, a, b);
#endif
}

INLINE Ints most_ints(Ints a, Ints b) {
#if LANES == 16
    return (Ints)_mm512_max_epi32((__m512i)a, (__m512i)b);
#elif LANES == 8
    return (Ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return pick_ints(a > b, a, b);
#endif
}

INLINE Floats positive(Floats value) {
    return most(value, floats(0));
}

/* To between 0 and 1. */
INLINE Floats saturate(Floats value) {
    return least(positive(value), floats(1));
}

INLINE Floats root(Floats value) {
#ifdef NATIVE
    return NATIVE(sqrt_ps)(value);
#else
    for (int lane = 0; lane < LANES; lane++)
        LANE(value, lane) = sqrtf(LANE(value, lane));
    return value;
#endif
}

#if LANES >= 8
/* Adds each four lanes to the next four, first of `a` and then of `b`. */
INLINE Words fold_fours(Words a, Words b) {
#if LANES == 8
    return SHUFFLE(a, b, FOUR(0), FOUR(2)) + SHUFFLE(a, b, FOUR(1), FOUR(3));
#else
    return SHUFFLE(a, b, FOUR(0), FOUR(2), FOUR(4), FOUR(6)) +
           SHUFFLE(a, b, FOUR(1), FOUR(3), FOUR(5), FOUR(7));
#endif
}
#endif

/* Lane i of the result is the sum of all the lanes of each[i]. */
INLINE Ints sums_across(const Words each[LANES]) {
#define FOLD(a, b)                                                                                 \
    ((Words)SHUFFLE((Floats)a, (Floats)b, EVEN_LANES) +                                            \
     (Words)SHUFFLE((Floats)a, (Floats)b, ODD_LANES))
#if LANES == 1
    return (Ints)each[0];
#else
    Words fours[LANES / 4]; /* each four lanes hold the sums of those four in four vectors */
#pragma GCC unroll 4
    for (int four = 0; four < LANES / 4; four++, each += 4) {
        Words low = FOLD(each[0], each[1]), high = FOLD(each[2], each[3]);
        fours[four] = FOLD(low, high);
    }
#if LANES == 4
    return (Ints)fours[0];
#elif LANES == 8
    return (Ints)fold_fours(fours[0], fours[1]);
#else
    return (Ints)fold_fours(fold_fours(fours[0], fours[1]), fold_fours(fours[2], fours[3]));
#endif
#endif
#undef FOLD
}

/* Each lane, plus all those before it. */
INLINE Words running_sums(Words words) {
#if LANES == 4
    words += SHUFFLE(words, (Words){0}, 4, 0, 1, 2);
    words += SHUFFLE(words, (Words){0}, 4, 4, 0, 1);
#elif LANES == 8
    words += (Words)_mm256_slli_si256((__m256i)words, 4);
    words += (Words)_mm256_slli_si256((__m256i)words, 8);
    words += SHUFFLE(words, (Words){0}, 8, 8, 8, 8, 3, 3, 3, 3);
#elif LANES == 16
#define MOVED_UP(by) (Words) _mm512_alignr_epi32((__m512i)words, (__m512i){0}, LANES - (by))
    words += MOVED_UP(1);
    words += MOVED_UP(2);
    words += MOVED_UP(4);
    words += MOVED_UP(8);
#undef MOVED_UP
#endif
    return words;
}

INLINE int32_t sum_of_lanes(Words words) {
    Words sums = running_sums(words);
    return (int32_t)LANE(sums, LANES - 1);
}

/* Keeps a value. Adding zero turns -0 into 0, which is what makes every width store the same. */
INLINE void store(float *column, size_t at, Floats value) {
    FLOATS(column, at) = value + 0.0f;
}

/* A Vec in each lane. */
typedef struct {
    Floats x, y;
} Vecs;

INLINE Vecs vecs(Vec vec) {
    return (Vecs){floats(vec.x), floats(vec.y)};
}

#define VECS_ZERO vecs((Vec){0, 0})

INLINE Vecs vecs_at(const float *x, const float *y, size_t at) {
    return (Vecs){FLOATS(x, at), FLOATS(y, at)};
}

INLINE void vecs_store(float *x, float *y, size_t at, Vecs value) {
    store(x, at, value.x);
    store(y, at, value.y);
}

INLINE Vecs plus(Vecs a, Vecs b) {
    return (Vecs){a.x + b.x, a.y + b.y};
}

INLINE Vecs minus(Vecs a, Vecs b) {
    return (Vecs){a.x - b.x, a.y - b.y};
}

INLINE Vecs times(Vecs a, Floats by) {
    return (Vecs){a.x * by, a.y * by};
}

INLINE Vecs along(Vecs from, Vecs step, Floats by) {
    return plus(from, times(step, by));
}

INLINE Floats dot(Vecs a, Vecs b) {
    return a.x * b.x + a.y * b.y;
}

/* Never quite zero, so that it can be divided by. */
INLINE Floats length(Vecs a) {
    return root(most(dot(a, a), floats(1e-12f)));
}

INLINE Vecs unit(Vecs a) {
    return times(a, 1.0f / length(a));
}

INLINE Vecs vecs_pick(Mask mask, Vecs set, Vecs clear) {
    return (Vecs){pick(mask, set.x, clear.x), pick(mask, set.y, clear.y)};
}

INLINE Vecs capped(Vecs a, Floats longest) {
    Mask over = dot(a, a) > longest * longest;
    return any(over) ? vecs_pick(over, times(a, longest / length(a)), a) : a;
}

/* table[index] and the item after it, for each lane's index. Loading them as one is several times
 * quicker than a processor's own gather. */
INLINE Vecs gather_pairs(const float *table, Ints index) {
#if LANES == 1
    return (Vecs){table[index], table[index + 1]};
#else
    typedef double Pair __attribute__((aligned(4), may_alias));
    typedef double Pairs __attribute__((vector_size(4 * LANES)));
#define PAIR(lane) (*(const Pair *)&table[(uint32_t)index[lane]])
#if LANES == 4
    Floats a = (Floats)(Pairs){PAIR(0), PAIR(1)}, b = (Floats)(Pairs){PAIR(2), PAIR(3)};
#elif LANES == 16
    Floats a =
        (Floats)(Pairs){PAIR(0), PAIR(1), PAIR(4), PAIR(5), PAIR(8), PAIR(9), PAIR(12), PAIR(13)};
    Floats b =
        (Floats)(Pairs){PAIR(2), PAIR(3), PAIR(6), PAIR(7), PAIR(10), PAIR(11), PAIR(14), PAIR(15)};
#else
    Floats a = (Floats)(Pairs){PAIR(0), PAIR(1), PAIR(4), PAIR(5)};
    Floats b = (Floats)(Pairs){PAIR(2), PAIR(3), PAIR(6), PAIR(7)};
#endif
    return (Vecs){SHUFFLE(a, b, EVEN_LANES), SHUFFLE(a, b, ODD_LANES)};
#undef PAIR
#endif
}

/* The same bits, seen as the other type. */
INLINE Ints bits_of(Floats value) {
    Ints bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
