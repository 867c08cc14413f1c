#include "computation.h"

/* A bare loop's turns are shorter than the first, on average. The second is work or an interrupt.
 */
enum { BARE_TURN_PS = 25000, LONG_TURN_PS = 2000000, TURNS_AVERAGED = 64 };

atomic_int ptc_other_threads;
atomic_bool ptc_computation_counts;

atomic_bool ptc_is_omitted[PTC_OMISSION_COUNT];
const char *const ptc_omission_notes[PTC_OMISSION_COUNT] = {
    [PTC_OMITS_SLEEP] = "The program waited for a thread that sleeps and makes no MPI calls. Such "
                        "sleeps take no time.",
    [PTC_OMITS_DEPENDENCES] = "The program's OpenMP tasks have dependences, but are timed as if "
                              "all could run at once.",
    [PTC_OMITS_TASK_KINDS] = "The program has more than 256 kinds of OpenMP task, and the time of "
                             "the others may be missing."};

static _Atomic ptc_ps published_ps;
static ptc_ps taken_ps;

static void judge_turns(ptc_poll_loop *loop) {
    loop->bare_ps += loop->gaps_ps < (ptc_ps)loop->turns * BARE_TURN_PS ? loop->gaps_ps : 0;
    loop->gaps_ps = loop->turns = 0;
}

ptc_ps ptc_computation_pause(void) {
    struct ptc_program_thread *own = &ptc_this_thread;
    atomic_store_explicit(&own->cpu_offset_ps, 0, memory_order_relaxed);
    const ptc_ps piece_ps = own->stopwatch.running ? ptc_stopwatch_stop(&own->stopwatch) : 0;
    own->now_ps += piece_ps;
    if (own->loop.is_open && piece_ps < LONG_TURN_PS) {
        own->loop.gaps_ps += piece_ps;
        if (++own->loop.turns == TURNS_AVERAGED) {
            judge_turns(&own->loop);
        }
    }
    return piece_ps;
}

void ptc_computation_resume(ptc_ps earliest_ps) {
    struct ptc_program_thread *own = &ptc_this_thread;
    own->now_ps = own->now_ps > earliest_ps ? own->now_ps : earliest_ps;
    ptc_stopwatch_start(&own->stopwatch);
    /* A team may spread this piece over its members, so only the piece itself is certain. */
    const ptc_ps start_ps = own->place.team ? own->place.phase_start_ps : own->now_ps;
    const ptc_ps offset_ps = start_ps - 1000 * ptc_stopwatch_started_cpu_ns(&own->stopwatch);
    atomic_store_explicit(&own->cpu_offset_ps, own->is_in_call ? 0 : offset_ps,
                          memory_order_relaxed);
}

void ptc_clock_raise(_Atomic ptc_ps *clock_ps, ptc_ps time_ps) {
    for (ptc_ps seen_ps = *clock_ps;
         seen_ps < time_ps && !atomic_compare_exchange_weak(clock_ps, &seen_ps, time_ps);) {
    }
}

void ptc_computation_publish(void) {
    ptc_clock_raise(&published_ps, ptc_this_thread.now_ps);
}

bool ptc_computation_publish_for(const struct ptc_program_thread *other, clockid_t cpu_clock) {
    enum { MARGIN_PS = 5000000 }; /* more than the stopwatch takes off for its own readings */
    const ptc_ps offset_ps = other->cpu_offset_ps;
    const ptc_ps now_ps = offset_ps + 1000 * ptc_clock_read_ns(cpu_clock);
    if (offset_ps == 0 || other->cpu_offset_ps != offset_ps) {
        return false;
    }
    ptc_clock_raise(&published_ps, now_ps - MARGIN_PS);
    return true;
}

ptc_ps ptc_computation_take(void) {
    ptc_ps *now_ps = &ptc_this_thread.now_ps;
    const ptc_ps others_ps = published_ps > taken_ps ? published_ps : taken_ps;
    *now_ps = *now_ps > others_ps ? *now_ps : others_ps;
    const ptc_ps span_ps = (*now_ps - taken_ps) / 1000 * 1000;
    taken_ps += span_ps;
    return span_ps;
}

void ptc_poll_loop_fails(void) {
    ptc_this_thread.loop.is_open = true;
}

void ptc_poll_loop_succeeds(void) {
    ptc_poll_loop *loop = &ptc_this_thread.loop;
    judge_turns(loop);
    ptc_this_thread.now_ps -= loop->bare_ps;
    *loop = (ptc_poll_loop){0};
}
