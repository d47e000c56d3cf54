/* recorder.h: makes a recording of a finished day, by playing its journal again in a LocalCluster.
 * It blocks, and only reads the data directory, so a lead may be using that. */
#pragma once

#include "shard/storage/scores/stored_day.h"

/* Told how many of the day's ticks are done. It returns false to give up. */
typedef bool RecorderProgress(uint32_t done, uint32_t ticks);

/* Writes the whole recording to an empty file. `number` is 0 for the last day. The caller frees
 * the day's ranking, whatever this returns. */
bool recorder_run(const char *data, uint32_t number, int file, RecorderProgress *progress,
                  StoredDay *day, Error *error);
