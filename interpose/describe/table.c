/* The described form of each call, made from calls.def, so that none can be forgotten. */
#include "members.h"
#include "plan.h"

#include "platform_types.h"

#include <pthread.h>

static int conclude(ptc_described_call *call, int code) {
    ptc_plan_conclude(call, code == MPI_SUCCESS);
    if (call->then) {
        call->then(call, code == MPI_SUCCESS);
    }
    return code;
}

#define DESCRIBED(name, description, ...)                                                          \
    int ptc_described_##name(PTC_PARAMETERS(__VA_ARGS__)) {                                        \
        ptc_described_call call __attribute__((cleanup(ptc_described_end))) =                      \
            ptc_described_begin(PTC_CALL_##name);                                                  \
        const int code = description;                                                              \
        return code != PTC_HAND_OVER                                                               \
                   ? code                                                                          \
                   : conclude(&call, PTC_UNDERNEATH(&call, name(PTC_ARGUMENTS(__VA_ARGS__))));     \
    }
#define INTERCEPTED(name, ...)                                                                     \
    DESCRIBED(name, ptc_describe_##name(&call, PTC_ARGUMENTS(__VA_ARGS__)), __VA_ARGS__)
#define EITHER(name, ...) ptc_describe_##name(&call, PTC_EACH(PTC_EITHER_ARGUMENT, __VA_ARGS__))
#define LARGE_ON(name, ...)                                                                        \
    DESCRIBED(name, EITHER(name, __VA_ARGS__), PTC_SMALL_TYPES(__VA_ARGS__))                       \
    IF_LARGE_COUNTS(DESCRIBED(name##_c, EITHER(name, __VA_ARGS__), PTC_LARGE_TYPES(__VA_ARGS__)))
#define UNSUPPORTED(name, ...)                                                                     \
    DESCRIBED(name, ptc_omit(&call, ", which the machine does not carry. It takes no time."),      \
              __VA_ARGS__)
#define STARTING(name, ...)
#define LOCAL_OPEN(name, ...)
#define LOCAL_ON(name, ...)
#include "abi/calls.def"

static void switch_off(void) {
    ptc_computation_counts = false;
}

void ptc_describe_start(ptc_op_sink sink, int thread_level) {
    ptc_layer = (struct ptc_layer){sink, .thread_level = thread_level};
    ptc_this_thread.calls_mpi = true;
    ptc_members_start();
    ptc_program_clock_start();
    if (!PTC_IS_SIMULATED) {
        pthread_atfork(NULL, NULL, switch_off); /* a child is no rank */
    }
    ptc_computation_counts = true;
    ptc_computation_resume(0);
}

void ptc_describe_stop(void) {
    ptc_program_clock_stop();
    if (ptc_describe_enter()) {
        switch_off();
        ptc_describe_leave();
    }
}
