/* score_change.h: one change to the score store, as it waits for the disk or goes to a standby.
 * Making a run of them a second time, in order, changes nothing more. */
#pragma once

#include "common/state/day_scores.h"

enum { SCORES_COPY_MAX = 1 << 30, SCORE_QUEUE_MAX = 1000 };

typedef enum {
    SCORES_PUT_DAY,
    SCORES_RENAME,
    SCORES_STRIKE,
    SCORES_ADD_INCIDENTS,
    SCORES_REPLACE_ALL,
    SCORES_PUT_SERIES,
    SCORES_WISH_RECORDING,
    SCORE_CHANGE_KIND_COUNT,
} ScoreChangeKind;

typedef enum { SERIES_SEASON, SERIES_EVENT, SERIES_KIND_COUNT } SeriesKind;
enum { SERIES_NAME_CAPACITY = 81 };

/* A run of days whose scores are added up. It ends at the latest where the next of its kind starts.
 */
typedef struct {
    SeriesKind kind;
    uint32_t first_day, last_day; /* the last is UINT32_MAX until the host ends it */
    char name[SERIES_NAME_CAPACITY];
} Series;

/* What the host wants of a day's recording. */
typedef struct {
    uint32_t day;
    bool kept;
    int64_t asked_ms; /* in Unix time: one that is older is made again. -1 asks for none */
} RecordingWish;

typedef struct {
    ScoreChangeKind kind;
    DayScores day; /* to put; of one to strike a score from, only the number */
    Key player;
    char name[NAME_CAPACITY];
    int64_t boot; /* of the lead that had the incidents */
    Span bytes;   /* the incidents as JSON, or a whole database */
    Series series;
    RecordingWish wish;
} ScoreChange;
void score_change_wire(Wire *wire, ScoreChange *change);
Bytes score_change_encode(ScoreChange change);

/* Encoded changes, oldest first. */
typedef LIST(Bytes) ScoreQueue;
void score_queue_free(ScoreQueue *queue);
