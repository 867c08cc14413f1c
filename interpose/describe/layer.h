/* What the files of this folder share: the call that is being described, and the way to the sink.
 */
#ifndef PTC_DESCRIBE_LAYER_H
#define PTC_DESCRIBE_LAYER_H

#include "describe.h"

#include "allocate.h"

extern struct ptc_layer {
    ptc_op_sink sink;
    int thread_level;
    /* In a recording, a poll has succeeded while the rank was polling for something else too, or
     * after a sleep, which a replay cannot place. */
    bool polls_depend_on_time;
    /* For a watchdog: how often a call has gone underneath or come back, times PTC_CALL_COUNT + 1.
     * While one is there, its number plus 1 is added. */
    _Atomic uint64_t progress;
} ptc_layer;

typedef struct ptc_described_call {
    ptc_call_number number;
    const void *return_address;
    int32_t site;
    bool has_ops, is_nested, is_underneath;
    bool shows_callbacks; /* MPI runs the program's, whose calls are described too */

    /* It runs once a call that was handed over has returned, with what follows it. */
    void (*then)(struct ptc_described_call *call, bool succeeded);
    void *result, *record;
    int64_t context;
    /* The same for the call's plan; see plan.h. */
    MPI_Request *request;
    struct ptc_followed *followed;
    int32_t awaited;
} ptc_described_call;

/* Each call has a function here, which runs with the layer's lock. It returns this to have the call
 * handed underneath as it is, and otherwise MPI's result. */
enum { PTC_HAND_OVER = -1 };
#define INTERCEPTED(name, ...) int ptc_describe_##name(ptc_described_call *, __VA_ARGS__);
#define LARGE_ON(name, ...) INTERCEPTED(name, PTC_EACH(PTC_EITHER_TYPE, __VA_ARGS__))
#define LOCAL_ON(name, ...)
#include "abi/calls.def"

#define PTC_UNUSED(type, name) type name __attribute__((unused))
/* Defines the function of a call that crosses no link and waits for nobody. */
#define PTC_NO_OPS(name, ...)                                                                      \
    int ptc_describe_##name(ptc_described_call *call, PTC_EACH(PTC_UNUSED, __VA_ARGS__)) {         \
        (void)call;                                                                                \
        return PTC_HAND_OVER;                                                                      \
    }

void ptc_program_clock_start(void);
void ptc_program_clock_stop(void);

/* These go around every call. */
ptc_described_call ptc_described_begin(ptc_call_number number);
void ptc_described_end(const ptc_described_call *call);

/* Makes a call underneath without the lock, as in PTC_UNDERNEATH(call, MPI_Wait(request, status)).
 * A local call that runs no callback can go straight to its ptc_serve_ function. */
#define PTC_SERVE(name) PTC_SERVE_EXPANDED(name)
#define PTC_SERVE_EXPANDED(name) ptc_serve_##name
#define PTC_UNDERNEATH(call, invocation)                                                           \
    (ptc_go_underneath(call), ptc_come_back(call, PTC_SERVE(invocation)))
void ptc_go_underneath(ptc_described_call *call);
int ptc_come_back(ptc_described_call *call, int code);

/* The first op of a call follows the computation before it. */
void ptc_put(ptc_described_call *call, ptc_op *op);
ptc_outcome ptc_ask(ptc_described_call *call, ptc_op *op);
/* Asks a wait or a probe, in such a way that other threads can go on meanwhile. */
ptc_outcome ptc_ask_and_wait(ptc_described_call *call, ptc_op *op);

/* In a recording, MPI's answer to a poll: for a probe's message, or for a wait's requests. */
void ptc_note_poll(const ptc_op *sought, bool found);

static inline bool ptc_sink_decides(void) {
    return ptc_layer.sink.ask;
}

/* Whether another thread may call MPI while this one waits. The rank has one stream of ops, so an
 * op must then not hold it up before the call has returned. */
static inline bool ptc_calls_may_overlap(void) {
    return ptc_layer.thread_level == MPI_THREAD_MULTIPLE && ptc_other_threads > 0;
}

/* Tells the sink "The program called NAME" and the rest of the sentence. Returns PTC_HAND_OVER. */
int ptc_omit(const ptc_described_call *call, const char *rest);

/* Ends the job if memory ran out, since the other ranks could not go on without this one. */
_Noreturn void ptc_end_without_memory(void);

static inline void ptc_require_memory(bool got_it) {
    if (!got_it) {
        ptc_end_without_memory();
    }
}

void *ptc_describe_allocate(int64_t count, size_t item_bytes);

/* PTC_NONE for arguments that MPI will refuse. */
int64_t ptc_bytes_of(MPI_Count count, MPI_Datatype type);

#endif
