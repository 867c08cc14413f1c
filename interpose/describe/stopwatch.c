#include "stopwatch.h"

enum {
    SHORTEST_ABSENCE_NS = 1500, /* two switches of context take longer */
    MOST_UNCHECKED_NS = 8000,
    MOST_READING_NS = 2000 /* one that took longer was interrupted */
};

int64_t ptc_clock_read_ns(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* For how long the thread has been without a core since the last check. The kernel may take the
 * core away as it returns, so the other clock is read first. */
static int64_t check_absence_ns(ptc_stopwatch *watch, int64_t now_ns) {
    const int64_t earlier_ns = watch->absent_ns;
    watch->absent_ns = now_ns - ptc_clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    watch->unchecked_ns = 0;
    return watch->absent_ns - earlier_ns;
}

void ptc_stopwatch_start(ptc_stopwatch *watch) {
    watch->running = true;
    for (int checks = 0;; checks++) {
        const int64_t now_ns = ptc_clock_read_ns(CLOCK_MONOTONIC),
                      idle_ns = now_ns - watch->changed_ns;
        watch->changed_ns = now_ns;
        watch->unchecked_ns += idle_ns > SHORTEST_ABSENCE_NS ? idle_ns : 0;
        if (watch->unchecked_ns <= MOST_UNCHECKED_NS || checks == 3) {
            return;
        }
        check_absence_ns(watch, now_ns);
    }
}

/* A piece holds the end of one reading and the start of another, which a third reading measures. */
ptc_ps ptc_stopwatch_stop(ptc_stopwatch *watch) {
    const int64_t now_ns = ptc_clock_read_ns(CLOCK_MONOTONIC);
    const int64_t reading_ns = ptc_clock_read_ns(CLOCK_MONOTONIC) - now_ns;
    int64_t piece_ns = now_ns - watch->changed_ns;
    watch->running = false;
    watch->changed_ns = now_ns;
    if (piece_ns > MOST_UNCHECKED_NS) {
        const int64_t absence_ns = check_absence_ns(watch, now_ns + reading_ns);
        piece_ns -= absence_ns < 0 ? 0 : absence_ns < piece_ns ? absence_ns : piece_ns;
    }
    return 1000 * (piece_ns - (reading_ns < MOST_READING_NS ? reading_ns : 0));
}
