/* Standing in for a function of the C library or of an OpenMP runtime. The preloaded library comes
 * first in the loader's search, and `ptcube cc` has the linker redirect the program's calls. */
#ifndef PTC_HOOK_H
#define PTC_HOOK_H

#include "describe/describe.h"

/* HOOK and NEXT are in linkage.h. The build reads the names from HOOK and from the macros whose
 * names end in it, so each use starts a line, with the name second. */

/* These go around a wait or a call of the OpenMP runtime, whose CPU time is not the program's. */
static inline bool ptc_hook_pause(void) {
    const bool counts = ptc_thread_is_computing();
    if (counts) {
        ptc_computation_pause();
    }
    return counts;
}

static inline void ptc_hook_resume(bool counts, ptc_ps earliest_ps) {
    if (counts) {
        ptc_computation_resume(earliest_ps);
    }
}

/* One of the program's clocks. */
int64_t ptc_hook_read_ns(clockid_t clock);
/* Ends a wait for a thread or another object, and returns `result`, which is 0 for success. */
int ptc_hook_end_wait(uintptr_t object, int result);

/* A deadline on one of the program's clocks, moved to the host's. */
typedef struct ptc_deadline_on_host {
    struct timespec time;
    int64_t left_ns;
} ptc_deadline_on_host;
ptc_deadline_on_host ptc_deadline_for_host(clockid_t clock, const struct timespec *deadline);
/* The thread has waited until then, which counts as a sleep. */
void ptc_wait_timed_out(ptc_deadline_on_host deadline);

#endif
