/* What the hooks of a program's clocks and threads need on real ranks. */
#include "abi/backend.h"

#include "describe/computation.h"

#include <time.h>

/* A sleep in virtual time lasts at most this long on the host, where a loop may await a file. */
enum { LONGEST_REAL_SLEEP_NS = 1000000 };

_Thread_local struct ptc_program_thread ptc_this_thread;

// NOLINTNEXTLINE(readability-non-const-parameter): the other back end writes to it
bool ptc_backend_clock(clockid_t clock, int64_t *now_ns) {
    (void)clock, (void)now_ns;
    return false;
}

bool ptc_backend_sleep(int64_t duration_ns, bool is_over) {
    if (is_over) {
        const int64_t moment_ns =
            duration_ns < LONGEST_REAL_SLEEP_NS ? duration_ns : LONGEST_REAL_SLEEP_NS;
        nanosleep(&(struct timespec){.tv_nsec = (long)moment_ns}, NULL);
    }
    return is_over;
}
