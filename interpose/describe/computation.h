/* A rank's computation, as on a node with a core for each thread. Each thread has a clock, which
 * its CPU time moves on, and a thread that waits for another catches up with that one's clock. The
 * rank has computed as far as the thread that calls MPI, or any that has signalled another. */
#ifndef PTC_COMPUTATION_H
#define PTC_COMPUTATION_H

#include "linkage.h"
#include "stopwatch.h"

#include <stdatomic.h>

/* The polls that have failed in a row, and the sleeps between them. */
typedef struct ptc_poll_loop {
    bool is_open;
    int32_t turns;  /* the latest few */
    ptc_ps gaps_ps; /* between those */
    ptc_ps bare_ps; /* the earlier gaps that held no work */
    ptc_ps sleep_ps;
} ptc_poll_loop;

/* A thread's part in an OpenMP team; see hooks/team.h. */
typedef struct ptc_team_place {
    struct ptc_team *team;
    int phase;
    ptc_ps phase_start_ps;
    ptc_ps carried_ps; /* the part of its current piece that came before a lock */
    ptc_ps shared_ps;  /* its work that was taken off its clock, to be spread over the team */
    bool is_in_task;
    struct ptc_held_lock {
        uintptr_t lock;
        int depth; /* 0 in an entry that is free */
        ptc_ps since_ps;
    } held[4];
} ptc_team_place;

/* Each thread has one, ptc_this_thread. */
struct ptc_program_thread {
    bool calls_mpi, is_in_call;
    bool is_hidden; /* it is MPI's or this library's, or inside them, and so is not described */
    const void *return_address, *frame; /* of its latest call's entry point */
    ptc_ps now_ps;
    ptc_stopwatch stopwatch;
    /* While it computes outside any call, `now_ps` will reach its CPU time plus this. Otherwise 0.
     */
    _Atomic ptc_ps cpu_offset_ps;
    ptc_poll_loop loop;

    ptc_ps read_ps;    /* the time that it was last told */
    bool has_slept;    /* while it made no MPI calls */
    bool is_in_openmp; /* in the runtime itself, which waits and reads clocks for its own ends */
    ptc_team_place place;
    const void *region_code;
};

/* The program's threads that are alive, besides the first. */
extern atomic_int ptc_other_threads;
extern atomic_bool ptc_computation_counts;

/* What the threads may do that their clocks do not follow. The results then carry its note. */
enum { PTC_OMITS_SLEEP, PTC_OMITS_DEPENDENCES, PTC_OMITS_TASK_KINDS, PTC_OMISSION_COUNT };
extern atomic_bool ptc_is_omitted[PTC_OMISSION_COUNT];
extern const char *const ptc_omission_notes[PTC_OMISSION_COUNT];

/* Whether this thread is in the program's own code, at a time when that counts. */
static inline bool ptc_thread_is_computing(void) {
    return ptc_computation_counts && !ptc_this_thread.is_hidden && !ptc_this_thread.is_in_openmp;
}

/* Stops this thread's clock, and returns by how much it moved. */
ptc_ps ptc_computation_pause(void);
/* Starts it again, from `earliest_ps` if it is behind that. */
void ptc_computation_resume(ptc_ps earliest_ps);

/* Moves a clock that threads share up to a time. */
void ptc_clock_raise(_Atomic ptc_ps *clock_ps, ptc_ps time_ps);
/* Others may now act on this thread's work, so the rank's next call comes after it. */
void ptc_computation_publish(void);
/* The same for what another thread has done so far. False unless that one is computing. */
bool ptc_computation_publish_for(const struct ptc_program_thread *other, clockid_t cpu_clock);

/* The computation that has not been taken yet, in whole nanoseconds. One thread at a time. */
ptc_ps ptc_computation_take(void);

/* A loop that only polls is a wait. So if a poll ends it, its turns and sleeps do not count. */
void ptc_poll_loop_fails(void);
void ptc_poll_loop_succeeds(void);

#endif
