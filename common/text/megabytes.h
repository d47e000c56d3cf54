/* megabytes.h: the size of a file, as people are told it. */
#pragma once

/* To be printed with one decimal. Only an empty file is shown as 0.0. */
static inline double megabytes_shown(double bytes) {
    return bytes > 0 && bytes < 1e5 ? 0.1 : bytes / 1e6;
}
