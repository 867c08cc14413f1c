#include "live_sink.h"

#include "describe/describe.h"
#include "messages.h"
#include "run_record.h"
#include "waiting.h"

enum { CALLS_A_LOOK = 256 };

static _Thread_local unsigned calls_without_op;
static _Thread_local bool has_communicated;
static int communicating_threads;
static int64_t uses;  /* of the timeline */
static bool is_taken; /* by a thread that waits for an answer, and so may let go of the lock */

static ptc_timeline *timeline(void) {
    return ptc_runtime_timeline(ptc_job.runtime);
}

/* Returns whether it took the lock. */
static bool begin(const ptc_op *op) {
    if (op->site > 0) { /* a timeout here names the call, which has yet to go underneath */
        ptc_thread.call = (ptc_call_number)(op->site - 1);
    }
    const bool takes_lock = ptc_job.threaded && !ptc_thread.has_lock;
    ptc_lock_resume(takes_lock);
    for (ptc_deadline deadline = {0}; is_taken;) {
        ptc_wait_polling(&deadline);
    }
    is_taken = true;
    calls_without_op = 0;
    return takes_lock;
}

static void end(bool took_lock) {
    is_taken = false;
    uses++;
    if (took_lock) {
        ptc_lock_release();
    }
}

/* By the time of the answer, whatever others did to this rank's windows before has taken effect. */
static void await_answer(void) {
    ptc_deadline deadline = {0};
    while (timeline()->is_asking) {
        ptc_live_await_only(NULL);
        ptc_wait_for_event(&deadline);
    }
    while (ptc_job.turns_due > 0) {
        ptc_wait_for_event(&deadline);
    }
}

static void put(const ptc_op *op) {
    const bool took_lock = begin(op);
    if (!op->same_call && ptc_timeline_is_too_far_ahead(timeline())) {
        ptc_timeline_ask_time(timeline());
        await_answer();
    }
    if (!has_communicated && op->kind != PTC_OP_COMPUTE && op->kind != PTC_OP_SLEEP) {
        has_communicated = true;
        communicating_threads++;
    }
    ptc_timeline_put(timeline(), op);
    end(took_lock);
}

static ptc_outcome ask(const ptc_op *op) {
    const bool took_lock = begin(op);
    timeline()->is_alone = ptc_other_threads == 0;
    ptc_timeline_ask(timeline(), op);
    if (timeline()->is_asking) {
        await_answer();
    }
    const ptc_outcome outcome = timeline()->outcome;
    end(took_lock);
    return outcome;
}

static int32_t site(ptc_call_number call, const void *return_address) {
    (void)return_address;
    return (int32_t)call + 1;
}

static const char *describe_site(void *unused, int32_t rank, int32_t number) {
    (void)unused, (void)rank;
    return number > 0 ? ptc_call_name((ptc_call_number)(number - 1)) : NULL;
}

static void suspect_deadlock(int32_t rank, int32_t number) {
    const char *call = describe_site(NULL, rank, number);
    ptc_warn("ptcube",
             "this looks like a deadlock: no message is on its way, and every rank waits or polls "
             "in vain, as rank %d does in %s. Unless one gives up, the run ends after %d million "
             "polls each.",
             rank, call ? call : "MPI", PTC_POLLS_OF_A_DEADLOCK / 1000000);
}

const ptc_described_program *ptc_live_program(void) {
    static ptc_described_program program;
    program = (ptc_described_program){ptc_job.ranks, ptc_run_record_rules(), describe_site,
                                      suspect_deadlock};
    return &program;
}

/* The latest of the ranks' calendars, so that none goes back. Simulated ones agree already. */
static int64_t agree_on_calendar_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t now_ns = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
    MPI_Allreduce(MPI_IN_PLACE, &now_ns, 1, MPI_INT64_T, MPI_MAX, ptc_job.world);
    return now_ns;
}

void ptc_live_sink_start(void) {
    const ptc_op_sink sink = {put, ask, site, .compute = ptc_job.settings.runtime.compute,
                              .calendar_ns = PTC_IS_SIMULATED ? 0 : agree_on_calendar_ns()};
    ptc_describe_start(sink, ptc_job.thread_level);
}

double ptc_live_sink_stop(void) {
    ptc_ps now_ps = 0;
    ptc_describe_now(&now_ps);
    ptc_describe_stop();
    return (double)now_ps / PTC_PS_A_SECOND;
}

uint32_t ptc_live_follow_access(ptc_op_kind kind, ptc_vertex target) {
    return communicating_threads == 1 ? ptc_timeline_follow(timeline(), kind, target, 0) : 0;
}

void ptc_live_report_progress(ptc_ps duration_ps) {
    ptc_timeline_put(timeline(), &(ptc_op){PTC_OP_COMPUTE, .duration_ps = duration_ps});
    ptc_timeline_tell_progress(timeline());
    if (ptc_runtime_timekeeper(ptc_job.runtime)) {
        ptc_thread.progressing = true;
        ptc_job_check(ptc_live_take_parcels(ptc_job.runtime));
        ptc_thread.progressing = false;
    }
}

void ptc_live_await_only(const ptc_request *receive) {
    if (ptc_job_is_live() && ptc_other_threads == 0) {
        ptc_live_focus(ptc_job.runtime, receive);
    }
}

void ptc_live_look_at_memory(void) {
    if (ptc_job_is_live()) {
        ask(&(ptc_op){.kind = PTC_OP_COMPUTE, .polls = true});
    }
}

void ptc_live_count_call(void) {
    if (ptc_job_is_live() && !ptc_thread.progressing && ++calls_without_op == CALLS_A_LOOK) {
        const bool entered = !ptc_thread.has_lock && ptc_describe_enter();
        ptc_live_look_at_memory();
        if (entered) {
            ptc_describe_leave();
        }
    }
}

void ptc_live_stand_by(void) {
    static _Thread_local int64_t told_at_use;
    if (ptc_describe_awaited() && !is_taken && told_at_use != uses) {
        told_at_use = uses;
        ptc_timeline_stand_by(timeline(), ptc_describe_awaited());
    }
}

void ptc_live_declare(ptc_intent intent) {
    if (ptc_job_is_live()) {
        ptc_timeline_declare(timeline(), intent);
    }
}
