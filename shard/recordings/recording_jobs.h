/* recording_jobs.h: the operator's jobs on recordings. Each but the first takes the job's `day`. */
#pragma once

#include "shard/disk_io/io_job.h"

IoJobWork io_job_recordings;
/* Asks for a new recording, even of a day that has one. */
IoJobWork io_job_record;
/* Keeps the day's recording from the cap, and asks for one if need be; and lets it go again. */
IoJobWork io_job_keep, io_job_release;
