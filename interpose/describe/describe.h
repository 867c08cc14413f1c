/* The layer that describes a program's MPI calls as operations. It lies between the entry points
 * and any implementation of MPI, and gives each call's ops to a sink. Recordings, the virtual clock
 * and simulated programs all use it, which is why their times agree. */
#ifndef PTC_DESCRIBE_H
#define PTC_DESCRIBE_H

#include "abi/calls.h"

#include "computation.h"

/* One thread at a time calls these. What an op points to lasts only for the call. */
typedef struct ptc_op_sink {
    /* Takes an op whose outcome the rank need not know. A call's ops come before the call goes
     * underneath, so the implementation there can tell the number of its request. */
    void (*put)(const ptc_op *op);

    /* Takes an op whose outcome depends on time, and returns that outcome: a test, a wait for any
     * or some, a probe, a cancel, and a blocking receive from any source or with any tag. The layer
     * then makes only the call that gives this result, such as MPI_Wait for the request that was
     * chosen, or MPI_Recv from the source that was found. An MPI_Irecv goes underneath with its
     * wildcards. A computation of no length reads the clock.
     *
     * A recording has no `ask`. MPI decides instead, and `put` gets what came of it. */
    ptc_outcome (*ask)(const ptc_op *op);

    /* The number of the place from which the program made a call, given the address to which the
     * call returns. It may be NULL. */
    int32_t (*site)(ptc_call_number call, const void *return_address);

    /* Takes a sentence about something that the ops leave out, once for each call's name. It may be
     * NULL. */
    void (*omit)(const char *sentence);

    /* With `ask`: the factor on computation, and the calendar time at which the ranks start, in
     * nanoseconds, or 0 for each rank's own. */
    double compute;
    int64_t calendar_ns;
} ptc_op_sink;

/* From now on the program's calls are described, and then handed underneath, to the
 * ptc_serve_ functions, with the program's own handles. This sends nothing, and starts the first
 * span of computation. `thread_level` is what the program was told. */
void ptc_describe_start(ptc_op_sink sink, int thread_level);
/* Puts the last span of computation. */
void ptc_describe_stop(void);

/* These go around whatever else uses the sink, such as a reading of a clock. The first puts the
 * computation so far, and until the second the thread's time is not the program's. Enter returns
 * false, and needs no leave, if nothing is being described or the thread is inside a call. */
bool ptc_describe_enter(void);
void ptc_describe_leave(void);

/* The same for a thread of ptcube's, while `worker` computes. It takes the computation so far,
 * which it must put itself. `cpu_clock` is the worker's. False, with nothing to release, at other
 * times. */
bool ptc_describe_seize(const struct ptc_program_thread *worker, clockid_t cpu_clock,
                        ptc_ps *duration_ps);
void ptc_describe_release(void);

/* The rank's time, after the computation so far. False if the sink keeps none, or as for enter. */
bool ptc_describe_now(ptc_ps *now_ps);
/* The same as one of clock_gettime's clocks. They start from the host's, and after the describing
 * has stopped they go on at its pace. */
bool ptc_program_clock_read(clockid_t clock, int64_t *now_ns);
/* The thread sleeps. False if the host's time must pass too: in a recording, and in a thread that
 * does not call MPI, whose sleep is not the rank's. */
bool ptc_describe_sleep(ptc_ps duration_ps);

/* The request for which this thread waits underneath, if calls may overlap and the sink has
 * therefore not been told of that wait. Otherwise 0. */
int32_t ptc_describe_awaited(void);

/* For the entry points. */
#define INTERCEPTED(name, ...) int ptc_described_##name(__VA_ARGS__);
#include "abi/calls.def"

/* Whether the call is being described, and so goes to one of those. */
static inline bool ptc_describe_accepts(const void *return_address, const void *frame) {
    if (!ptc_computation_counts || ptc_this_thread.is_hidden) {
        return false;
    }
    ptc_this_thread.return_address = return_address;
    ptc_this_thread.frame = frame;
    return true;
}

#endif
