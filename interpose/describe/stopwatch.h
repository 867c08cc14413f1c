/* The CPU time of one thread, in pieces as short as a few nanoseconds. The kernel's clock of CPU
 * time costs up to a microsecond a reading. So pieces are timed on the monotonic clock, and the
 * kernel is asked only after a span that was long enough for the thread to have lost its core. */
#ifndef PTC_STOPWATCH_H
#define PTC_STOPWATCH_H

#include "op.h"

#include <time.h>

/* Starts as zeros. */
typedef struct ptc_stopwatch {
    bool running;
    int64_t changed_ns; /* when it last started or stopped */
    int64_t absent_ns;  /* the monotonic clock less the CPU clock, when that was last read */
    int64_t unchecked_ns;
} ptc_stopwatch;

void ptc_stopwatch_start(ptc_stopwatch *watch);
/* The piece since the start, less the cost of timing it, so it may be just below 0. */
ptc_ps ptc_stopwatch_stop(ptc_stopwatch *watch);

/* At least what the thread's CPU clock said at the start. */
static inline int64_t ptc_stopwatch_started_cpu_ns(const ptc_stopwatch *watch) {
    return watch->changed_ns - watch->absent_ns;
}

int64_t ptc_clock_read_ns(clockid_t clock);

#endif
