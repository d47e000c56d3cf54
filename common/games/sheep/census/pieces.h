/* pieces.h: the flocks and pieces of flock that a shard sends the lead, and the verdict on them.
 * Whatever is summed is a whole number, so pieces add up to the same flock however it was cut. */
#pragma once

#include "common/games/sheep/world/layout.h"

/* Steps in one metre, one metre a second, or one whole push or pressure. */
enum { CENSUS_UNITS = 1024 };

typedef struct {
    int64_t x, y;
} VecSum;

typedef struct {
    uint32_t id;
    float reactivity;
    Vec place;
} Bellwether;

/* Sheep of one shard that stand together; or, once joined, a whole flock. */
typedef struct {
    uint32_t count;
    uint32_t lowest_id;
    VecSum place, velocity, push;
    Box box;
    Box slant; /* round the same sheep, with x + y for x and x - y for y */
    Bellwether bell;
} Piece;

/* Adds `part` to `whole`, which may be empty. The order of parts makes no difference. */
void piece_join(Piece *whole, const Piece *part);

/* A whole flock, measured. */
typedef struct {
    uint32_t count, lowest_id, bell_id;
    float radius_m; /* from the centre, holds every sheep */
    Vec centre, velocity, push, bell;
    Box box;
} FlockShape;
typedef LIST(FlockShape) FlockShapes;
FlockShape piece_shape(const Piece *whole);

typedef enum {
    SUM_PRESSURE, /* from the seat `key`, on the sheep that it presses hardest */
    SUM_MARK,     /* sheep that wear the mark of the seat `key` */
    SUM_ORIGIN,   /* sheep that the last census put in the flock `key` */
    SUM_KIND_COUNT,
} PieceSumKind;

/* One sum over the sheep of a piece. There is none for the key 0, which is nobody. */
typedef struct {
    uint32_t piece;
    PieceSumKind kind;
    uint32_t key;
    uint32_t amount;
    uint32_t in_band; /* of SUM_MARK: those that stand in the fold's band */
} PieceSum;
typedef LIST(PieceSum) PieceSums;

/* An occupied cell that touches another shard's ground, numbered from the valley's corner. */
typedef struct {
    uint16_t column, row;
    uint32_t piece;
} BorderCell;

typedef LIST(BorderCell) BorderCells;

/* Sums number the pieces with `whole` first and `cut` after them. Cells number `cut` from 0. */
typedef struct {
    FlockShapes whole;              /* those that touch no other shard's ground */
    LIST(Piece) cut;                /* the rest, which may go on there */
    PieceSums sums[SUM_KIND_COUNT]; /* in order of piece */
    BorderCells cells;
} Pieces;
void pieces_wire(Wire *wire, Pieces *pieces);
void pieces_free(Pieces *pieces);

/* What the sheep of a piece steer by. A flock that was cut off from another takes all but its push
 * from that one. */
typedef struct {
    uint32_t piece;
    float root; /* of the count */
    Vec centre, velocity, push, bell;
    uint32_t bell_id; /* wears the bell if she is in this piece */
} PieceGoal;
PieceGoal piece_goal(uint32_t piece, const FlockShape *own, const FlockShape *followed);

typedef struct {
    uint32_t flock;
    uint32_t mark; /* SEAT_NONE leaves the marks as they are */
} PieceAnswer;

typedef struct {
    LIST(PieceAnswer) answers; /* by piece */
    LIST(PieceGoal) goals; /* but for whole flocks that follow no other, which the shard knows */
} Verdict;
void verdict_wire(Wire *wire, Verdict *verdict);
void verdict_free(Verdict *verdict);
