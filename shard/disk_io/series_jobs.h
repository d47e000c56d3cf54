/* series_jobs.h: the operator's jobs on seasons and events. */
#pragma once

#include "shard/disk_io/io_job.h"

/* Lists those of the job's `table`, with the totals of the one that holds its `day`, or the latest.
 */
IoJobWork io_job_totals;

/* Each takes the job's `series`. One that is named keeps the end that it had, if the last day is 0.
 * One that is removed is the one that holds the first day, or for 0, the latest. */
IoJobWork io_job_name_series, io_job_remove_series, io_job_end_event;
