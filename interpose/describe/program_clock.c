/* What a program's clocks say, and what its sleeps do. */
#include "layer.h"

#include "abi/backend.h"
#include "platform_types.h"

enum { CLOCKS = CLOCK_TAI + 1 };

static struct {
    bool has_started;
    atomic_bool has_stopped;
    int64_t origins_ns[CLOCKS]; /* where each stood at time 0 */
    int64_t lead_ns;            /* over the host's, once the describing has stopped */
    ptc_ps slept_ps;
    /* The latest reading, less the computation that led up to it. */
    _Atomic ptc_ps waited_ps;
} clocks;

static int64_t host_ns(clockid_t clock) {
    int64_t now_ns;
    if (ptc_backend_clock(clock, &now_ns)) {
        return now_ns;
    }
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* Simulated ranks take turns, so even in a recording the host's time means nothing to them. */
static bool keeps_time(void) {
    return PTC_IS_SIMULATED || ptc_sink_decides();
}

static ptc_ps scaled_computation(void) {
    const double factor = ptc_sink_decides() ? ptc_layer.sink.compute : 1;
    return (ptc_ps)(factor * (double)ptc_this_thread.now_ps);
}

/* Whole microseconds, so that a span comes out the same in every run. */
void ptc_program_clock_start(void) {
    const int64_t calendar_ns = ptc_layer.sink.calendar_ns;
    const int64_t ahead_ns = calendar_ns ? calendar_ns - host_ns(CLOCK_REALTIME) : 0;
    for (clockid_t clock = 0; clock < CLOCKS; clock++) {
        const bool is_given = clock == CLOCK_REALTIME && calendar_ns;
        clocks.origins_ns[clock] =
            ((is_given ? calendar_ns : host_ns(clock) + ahead_ns) / 1000 + 1) * 1000;
    }
    clocks.has_started = keeps_time();
}

void ptc_program_clock_stop(void) {
    int64_t now_ns;
    if (ptc_program_clock_read(CLOCK_MONOTONIC, &now_ns)) {
        clocks.lead_ns = now_ns - host_ns(CLOCK_MONOTONIC);
        clocks.has_stopped = true;
    }
}

/* The rank has one time, but its threads compute side by side. So a thread that does not call MPI
 * goes on from the rank's latest reading by its own work and sleeps, and by enough to end a loop.
 */
static ptc_ps read_beside_rank(void) {
    enum { TICK_PS = 1000 };
    struct ptc_program_thread *own = &ptc_this_thread;
    ptc_computation_pause();
    const ptc_ps now_ps = clocks.waited_ps + scaled_computation();
    own->read_ps = now_ps > own->read_ps ? now_ps : own->read_ps + TICK_PS;
    ptc_computation_resume(0);
    return own->read_ps;
}

bool ptc_describe_now(ptc_ps *now_ps) {
    if (!clocks.has_started || !ptc_thread_is_computing()) {
        return false;
    }
    if (!ptc_this_thread.calls_mpi) {
        *now_ps = read_beside_rank();
    } else if (!ptc_sink_decides()) {
        clocks.waited_ps = clocks.slept_ps;
        *now_ps = read_beside_rank();
    } else if (ptc_describe_enter()) {
        *now_ps = ptc_layer.sink.ask(&(ptc_op){.kind = PTC_OP_COMPUTE}).now_ps;
        clocks.waited_ps = *now_ps - scaled_computation();
        ptc_describe_leave();
    } else {
        return false;
    }
    return true;
}

bool ptc_program_clock_read(clockid_t clock, int64_t *now_ns) {
    ptc_ps now_ps;
    if (clocks.has_stopped && !ptc_this_thread.is_hidden) {
        *now_ns = host_ns(clock) + clocks.lead_ns;
        return true;
    }
    if (!keeps_time() && ptc_thread_is_computing()) { /* a reading is no work on any clock */
        ptc_computation_pause();
        *now_ns = host_ns(clock);
        ptc_computation_resume(0);
        return true;
    }
    if (!ptc_describe_now(&now_ps)) {
        return ptc_backend_clock(clock, now_ns);
    }
    *now_ns = clocks.origins_ns[clock] + now_ps / 1000;
    return true;
}

bool ptc_describe_sleep(ptc_ps duration_ps) {
    struct ptc_program_thread *own = &ptc_this_thread;
    if (!ptc_thread_is_computing()) {
        return false;
    }
    if (!own->calls_mpi) {
        own->read_ps += duration_ps;
        own->has_slept = true;
        return false;
    }
    if (own->loop.is_open) {
        own->loop.sleep_ps += duration_ps;
    } else if (ptc_describe_enter()) {
        ptc_layer.sink.put(&(ptc_op){.kind = PTC_OP_SLEEP, .duration_ps = duration_ps});
        ptc_describe_leave();
    }
    clocks.slept_ps += ptc_sink_decides() ? 0 : duration_ps;
    return ptc_sink_decides();
}
