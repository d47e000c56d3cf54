/* log_sink.h: gets whole lines to standard error without waiting for whoever reads it.
 * Setting O_NONBLOCK would change the terminal or pipe for every process that shares it, so a
 * thread does the waiting. A plain file has no reader to wait for, and is written directly. */
#pragma once

#include "proto/memory.h"

enum { LOG_SINK_BYTES = 1 << 16, LOG_SINK_FLUSH_S = 1 };

/* Until this is called, lines are written directly. Call it once. */
void log_sink_start(void);

/* `line` ends in its only newline. False if it was dropped because LOG_SINK_BYTES are waiting
 * already; a vital one never is, so the caller must bound those. */
bool log_sink_write(const char *line, bool vital);

/* Waits up to LOG_SINK_FLUSH_S for what is queued to be written. */
void log_sink_flush(void);
