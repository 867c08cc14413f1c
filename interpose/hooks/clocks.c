/* Off the wall clock, a program's own clocks give its rank's time, and its sleeps take that. So do
 * those of std::chrono, OpenMP, Fortran and Python, which come here. Clocks of CPU time stay the
 * host's, as does every clock inside MPI. */
#include "hook.h"

#include "abi/backend.h"
#include "system/clock.h"

#include <poll.h>
#include <sys/select.h>
#include <sys/time.h>
#include <unistd.h>

#define NS_A_SECOND INT64_C(1000000000)

static int64_t to_ns(const struct timespec *time) {
    const int64_t most_s = INT64_MAX / 2 / NS_A_SECOND;
    return (time->tv_sec < most_s ? time->tv_sec : most_s) * NS_A_SECOND + time->tv_nsec;
}

static struct timespec from_ns(int64_t ns) {
    return (struct timespec){(time_t)(ns / NS_A_SECOND), (long)(ns % NS_A_SECOND)};
}

/* Allocators read the coarse clocks, at moments when nothing may allocate. */
static bool tells_time(clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW ||
           clock == CLOCK_BOOTTIME || clock == CLOCK_TAI;
}

HOOK(int, clock_gettime, (clockid_t clock, struct timespec *time)) {
    int64_t now_ns;
    if (tells_time(clock) && ptc_program_clock_read(clock, &now_ns)) {
        *time = from_ns(now_ns);
        return 0;
    }
    return NEXT(clock_gettime)(clock, time);
}

int64_t ptc_hook_read_ns(clockid_t clock) {
    struct timespec now = {0};
    ptc_hook_clock_gettime(clock, &now);
    return to_ns(&now);
}

HOOK(int, gettimeofday, (struct timeval * time, void *zone)) {
    const int failed = zone ? NEXT(gettimeofday)(time, zone) : 0;
    const struct timespec now = from_ns(ptc_hook_read_ns(CLOCK_REALTIME));
    if (time) {
        *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    }
    return failed;
}

HOOK(time_t, time, (time_t * copy)) {
    int64_t now_ns;
    if (!ptc_program_clock_read(CLOCK_REALTIME, &now_ns)) {
        return NEXT(time)(copy);
    }
    return *(copy ? copy : &(time_t){0}) = (time_t)(now_ns / NS_A_SECOND);
}

HOOK(int, timespec_get, (struct timespec * time, int base)) {
    if (base != TIME_UTC) {
        return NEXT(timespec_get)(time, base);
    }
    *time = from_ns(ptc_hook_read_ns(CLOCK_REALTIME));
    return base;
}

/* Whether the sleep was virtual, and is over. */
static bool sleep_virtually(int64_t duration_ns);

static bool is_valid(const struct timespec *time) {
    return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < NS_A_SECOND;
}

/* A real sleep that a signal cuts short is still counted whole. */
#define SLEEP(duration_ns, invocation)                                                             \
    if (sleep_virtually(duration_ns)) {                                                            \
        return 0;                                                                                  \
    }                                                                                              \
    const bool counts = ptc_hook_pause();                                                          \
    const __auto_type result = invocation;                                                         \
    ptc_hook_resume(counts, 0);                                                                    \
    return result

HOOK(int, nanosleep, (const struct timespec *duration, struct timespec *left)) {
    SLEEP(is_valid(duration) ? to_ns(duration) : 0, NEXT(nanosleep)(duration, left));
}

HOOK(unsigned, sleep, (unsigned seconds)) {
    SLEEP(seconds * NS_A_SECOND, NEXT(sleep)(seconds));
}

HOOK(int, usleep, (useconds_t microseconds)) {
    SLEEP(microseconds * INT64_C(1000), NEXT(usleep)(microseconds));
}

HOOK(int, clock_nanosleep,
     (clockid_t clock, int flags, const struct timespec *time, struct timespec *left)) {
    if (!tells_time(clock) || !is_valid(time)) {
        return NEXT(clock_nanosleep)(clock, flags, time, left);
    }
    const ptc_deadline_on_host end = flags & TIMER_ABSTIME
                                         ? ptc_deadline_for_host(clock, time)
                                         : (ptc_deadline_on_host){*time, to_ns(time)};
    SLEEP(end.left_ns, NEXT(clock_nanosleep)(clock, flags, &end.time, left));
}

/* Python slept by this before 3.11. */
HOOK(int, select,
     (int count, fd_set *reading, fd_set *writing, fd_set *failing, struct timeval *limit)) {
    if (count != 0 || !limit) {
        return NEXT(select)(count, reading, writing, failing, limit);
    }
    SLEEP(to_ns(&(struct timespec){limit->tv_sec, limit->tv_usec * 1000}),
          NEXT(select)(count, reading, writing, failing, limit));
}

HOOK(int, poll, (struct pollfd * watched, nfds_t count, int limit_ms)) {
    if (count != 0 || limit_ms < 0) {
        return NEXT(poll)(watched, count, limit_ms);
    }
    SLEEP(limit_ms * INT64_C(1000000), NEXT(poll)(watched, count, limit_ms));
}

/* A virtual sleep must still let in the signals that the mask does. */
#define MASKED_SLEEP(name, ...)                                                                    \
    if (count != 0 || !is_valid(limit)) {                                                          \
        return NEXT(name)(__VA_ARGS__, limit, mask);                                               \
    }                                                                                              \
    if (mask && NEXT(name)(__VA_ARGS__, &(struct timespec){0}, mask) != 0) {                       \
        return -1;                                                                                 \
    }                                                                                              \
    SLEEP(to_ns(limit), NEXT(name)(__VA_ARGS__, limit, mask))

HOOK(int, ppoll,
     (struct pollfd * watched, nfds_t count, const struct timespec *limit, const sigset_t *mask)) {
    MASKED_SLEEP(ppoll, watched, count);
}

HOOK(int, pselect,
     (int count, fd_set *reading, fd_set *writing, fd_set *failing, const struct timespec *limit,
      const sigset_t *mask)) {
    MASKED_SLEEP(pselect, count, reading, writing, failing);
}

static ptc_ps to_ps(int64_t duration_ns) {
    return duration_ns < PTC_MAX_PS / 2000 ? duration_ns * 1000 : PTC_MAX_PS / 2;
}

static bool sleep_virtually(int64_t duration_ns) {
    const bool is_over = duration_ns > 0 && ptc_describe_sleep(to_ps(duration_ns));
    const bool counts = ptc_hook_pause();
    const bool slept = ptc_backend_sleep(duration_ns, is_over);
    ptc_hook_resume(counts, 0);
    return slept;
}

ptc_deadline_on_host ptc_deadline_for_host(clockid_t clock, const struct timespec *deadline) {
    struct timespec host;
    int64_t now_ns;
    if (!is_valid(deadline) || NEXT(clock_gettime)(clock, &host) != 0) {
        return (ptc_deadline_on_host){*deadline, 0};
    }
    const bool differs = ptc_program_clock_read(clock, &now_ns);
    const int64_t until_ns = to_ns(deadline) - (differs ? now_ns : to_ns(&host));
    const int64_t left_ns = until_ns > 0 ? until_ns : 0;
    return (ptc_deadline_on_host){differs ? from_ns(to_ns(&host) + left_ns) : *deadline, left_ns};
}

/* Only a virtual clock would otherwise never reach the deadline. In a recording, such waits are
 * mostly for a thread that the host has held up. */
void ptc_wait_timed_out(ptc_deadline_on_host deadline) {
    ptc_ps now_ps;
    if (deadline.left_ns > 0 && ptc_describe_now(&now_ps)) {
        ptc_describe_sleep(to_ps(deadline.left_ns));
    }
}
