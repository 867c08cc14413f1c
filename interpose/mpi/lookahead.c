#include "lookahead.h"

#include "describe/describe.h"
#include "live_sink.h"
#include "lock.h"

/* A look costs two switches of context, so shorter computations are left to end by themselves. */
enum { SHORTEST_NAP_NS = 200000, LONGEST_NAP_NS = 20000000 };

static struct {
    pthread_t thread;
    atomic_bool wanted;
    const struct ptc_program_thread *worker;
    clockid_t cpu_clock; /* the worker's */
} lookahead;

/* False unless the worker is computing. The timekeeper's process lets the engine catch up too. */
static bool report(void) {
    ptc_ps duration_ps;
    if (!ptc_describe_seize(lookahead.worker, lookahead.cpu_clock, &duration_ps)) {
        return false;
    }
    ptc_lock_acquire();
    ptc_live_report_progress(duration_ps);
    ptc_lock_release();
    ptc_describe_release();
    return true;
}

/* The timekeeper's thread nudges the rank that has held the engine up since its last look. It looks
 * often only while questions are being answered. */
static void *keep_reporting(void *unused) {
    const ptc_post *post = ptc_runtime_timeline(ptc_job.runtime)->post;
    const ptc_timekeeper *keeper = ptc_runtime_timekeeper(ptc_job.runtime);
    ptc_timekeeper_pace earlier = {0};
    for (long nap_ns = LONGEST_NAP_NS; lookahead.wanted;) {
        bool is_needed = ptc_post_await_nudge(post, nap_ns);
        const bool is_computing = report();
        if (keeper) {
            const ptc_timekeeper_pace pace = ptc_timekeeper_read_pace(keeper);
            if (pace.stalls == earlier.stalls && pace.awaited_process != PTC_TIMEKEEPER_PROCESS) {
                ptc_post_nudge(post, pace.awaited_process);
            }
            is_needed = pace.answers != earlier.answers;
            earlier = pace;
        }
        const bool backs_off = (keeper || is_computing) && nap_ns < LONGEST_NAP_NS / 2;
        nap_ns = is_needed && (keeper || is_computing) ? SHORTEST_NAP_NS
                 : backs_off                           ? 2 * nap_ns
                                                       : LONGEST_NAP_NS;
    }
    return unused;
}

void ptc_lookahead_start(void) {
    lookahead.worker = &ptc_this_thread;
    lookahead.wanted = true;
    pthread_getcpuclockid(pthread_self(), &lookahead.cpu_clock);
    ptc_job_start_thread(&lookahead.thread, keep_reporting);
}

void ptc_lookahead_stop(void) {
    if (atomic_exchange(&lookahead.wanted, false)) {
        int process;
        MPI_Comm_rank(MPI_COMM_WORLD, &process);
        ptc_post_nudge(ptc_runtime_timeline(ptc_job.runtime)->post, process);
        pthread_join(lookahead.thread, NULL);
    }
}
