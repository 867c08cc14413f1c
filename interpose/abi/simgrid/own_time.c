/* What the hooks of a program's clocks and threads need under SimGrid. */
#include "abi/backend.h"

#include "describe/computation.h"
#include "live_calls.h"
#include "simulation.h"
#include "system/clock.h"

#include <math.h>
#include <pthread.h>
#include <simgrid/actor.h>
#include <stdlib.h>
#include <unistd.h>

/* SimGrid runs a rank on the thread that loads its copy of the program. */
static pthread_t ranks_thread;
static pthread_key_t other_threads;
static time_t start_date;
static bool is_forked;

bool ptc_is_ranks_thread(void) {
    return !is_forked && pthread_equal(pthread_self(), ranks_thread);
}

/* A child must not give the other ranks a turn. */
static void leave_simulation(void) {
    is_forked = true;
}

/* Keys are few, so the ranks share one. */
__attribute__((constructor(101))) static void prepare_threads(void) {
    ptc_shared *all = ptc_simulation_shared();
    if (!all->has_thread_key) {
        all->has_thread_key = pthread_key_create(&all->thread_key, free) == 0;
    }
    other_threads = all->thread_key;
    ranks_thread = pthread_self();
    start_date = all->start_date;
    pthread_atfork(NULL, NULL, leave_simulation);
}

struct ptc_program_thread *ptc_own_thread(void) {
    static struct ptc_program_thread rank;
    struct ptc_program_thread *own =
        ptc_is_ranks_thread() ? &rank : pthread_getspecific(other_threads);
    if (!own) {
        own = ptc_job_allocate(1, sizeof *own);
        pthread_setspecific(other_threads, own);
    }
    return own;
}

static ptc_runtime *runtime_of_api(void) {
    return ptc_program_uses_api() ? ptc_job.runtime : NULL;
}

/* For calls that are not described. Unlike ptc_time, it does not start at 0 with the runtime. */
bool ptc_backend_clock(clockid_t clock, int64_t *now_ns) {
    static double outside_s, inside_s;
    if (!ptc_is_ranks_thread()) {
        return false;
    }
    if (runtime_of_api()) {
        inside_s = ptc_time(runtime_of_api());
    } else {
        outside_s = ptc_wall_s();
    }
    const int64_t origin_s = clock == CLOCK_REALTIME || clock == CLOCK_TAI ? start_date : 0;
    *now_ns = origin_s * 1000000000 + llround((outside_s + inside_s) * 1e9);
    return true;
}

bool ptc_backend_sleep(int64_t duration_ns, bool is_over) {
    if (!ptc_is_ranks_thread()) {
        return is_over;
    }
    if (duration_ns == 0 || ptc_thread_is_computing()) {
        sg_actor_yield(); /* the sleep is described, so the other ranks only get a turn */
    } else if (!runtime_of_api()) {
        sg_actor_sleep_for((double)duration_ns / 1e9);
    } else {
        ptc_live_sleep(runtime_of_api(),
                       duration_ns < PTC_MAX_PS / 1000 ? 1000 * duration_ns : PTC_MAX_PS);
    }
    return true;
}
