/* The functions that the program calls, made from the table. Each is MPI's own until the machine
 * has started and after it has stopped. */
#include "bypass.h"
#include "communicator.h"
#include "describe/describe.h"

static inline bool is_engaged(void) {
    if (ptc_job.running && !ptc_thread.bypassing) {
        return true;
    }
    ptc_pmpi_resolve();
    return false;
}

/* These three act on the arguments that are communicators. */
#define TRANSLATE(type, name) PTC_IF_COMM(type, (name) = ptc_comm_native(name), (void)0)
#define NOTE_HANDLE(type, name) PTC_IF_COMM(type, handle = (name), (void)0)
#define WITH_RECORD(type, name) PTC_IF_COMM(type, comm, PTC_EITHER_ARGUMENT(type, name))

/* The names are given to the linker alone, since MPI libraries differ over `const`. */
#define ENTRY_BY(way, name, ...)                                                                   \
    static int enter_##name(__VA_ARGS__);                                                          \
    PTC_API PTC_REPLACEABLE int ptc_entry_##name(__VA_ARGS__) __asm__(#name);                      \
    int ptc_entry_##name(PTC_PARAMETERS(__VA_ARGS__)) {                                            \
        return ptc_profiler.name ? ptc_profiler.name(PTC_ARGUMENTS(__VA_ARGS__))                   \
                                 : enter_##name(PTC_ARGUMENTS(__VA_ARGS__));                       \
    }                                                                                              \
    PTC_API int ptc_entry_P##name(__VA_ARGS__) __asm__("P" #name)                                  \
        __attribute__((alias("enter_" #name)));                                                    \
    static int enter_##name(PTC_PARAMETERS(__VA_ARGS__)) {                                         \
        return way(name, PTC_ARGUMENTS(__VA_ARGS__));                                              \
    }                                                                                              \
    int ptc_serve_##name(PTC_PARAMETERS(__VA_ARGS__))

#define STRAIGHT(name, ...) ptc_serve_##name(__VA_ARGS__)
#define DESCRIBED(name, ...)                                                                       \
    ptc_describe_accepts(__builtin_return_address(0), __builtin_frame_address(0))                  \
        ? ptc_described_##name(__VA_ARGS__)                                                        \
        : ptc_serve_##name(__VA_ARGS__)
#define ENTRY(...) ENTRY_BY(DESCRIBED, __VA_ARGS__)

#define NATIVE(name, ...) PTC_NATIVE(name)(PTC_ARGUMENTS(__VA_ARGS__))

#define STARTING(name, ...)                                                                        \
    ENTRY_BY(STRAIGHT, name, __VA_ARGS__) {                                                        \
        ptc_pmpi_resolve();                                                                        \
        ptc_this_thread.is_hidden = true; /* the threads that MPI starts are its own */            \
        const int code = ptc_##name(PTC_ARGUMENTS(__VA_ARGS__));                                   \
        ptc_this_thread.is_hidden = false;                                                         \
        return code;                                                                               \
    }

#define ENTRY_ON(name, served, ...)                                                                \
    ENTRY(name, __VA_ARGS__) {                                                                     \
        if (!is_engaged()) {                                                                       \
            return NATIVE(name, __VA_ARGS__);                                                      \
        }                                                                                          \
        MPI_Comm handle = MPI_COMM_NULL;                                                           \
        PTC_EACH(NOTE_HANDLE, __VA_ARGS__);                                                        \
        PTC_ENTER(PTC_CALL_##name);                                                                \
        ptc_comm *comm = ptc_comm_find(handle);                                                    \
        if (comm) {                                                                                \
            return served;                                                                         \
        }                                                                                          \
        if (!ptc_comm_may_be_foreign(handle)) {                                                    \
            return ptc_comm_raise(&ptc_world, MPI_ERR_COMM);                                       \
        }                                                                                          \
        PTC_BYPASS(false);                                                                         \
        return NATIVE(name, __VA_ARGS__);                                                          \
    }

#define SERVED(name, ...) ptc_##name(PTC_EACH(WITH_RECORD, __VA_ARGS__))
#define ROUTED_ON(name, ...) ENTRY_ON(name, SERVED(name, __VA_ARGS__), __VA_ARGS__)
#define LARGE_ON(name, ...)                                                                        \
    ENTRY_ON(name, SERVED(name, __VA_ARGS__), PTC_SMALL_TYPES(__VA_ARGS__))                        \
    IF_LARGE_COUNTS(ENTRY_ON(name##_c, SERVED(name, __VA_ARGS__), PTC_LARGE_TYPES(__VA_ARGS__)))

#define INTERCEPTED(name, ...)                                                                     \
    ENTRY(name, __VA_ARGS__) {                                                                     \
        if (!is_engaged()) {                                                                       \
            return NATIVE(name, __VA_ARGS__);                                                      \
        }                                                                                          \
        PTC_ENTER(PTC_CALL_##name);                                                                \
        return ptc_##name(PTC_ARGUMENTS(__VA_ARGS__));                                             \
    }

/* The thread that holds the lock may be inside the program's MPI_Op, waiting for a lock that this
 * caller holds, such as Python's. */
#define LOCAL_OPEN(name, ...)                                                                      \
    ENTRY_BY(STRAIGHT, name, __VA_ARGS__) {                                                        \
        return is_engaged() ? ptc_##name(PTC_ARGUMENTS(__VA_ARGS__)) : NATIVE(name, __VA_ARGS__);  \
    }

/* Even inside a file call or one that was let through, an error handler sees the program's world.
 */
#define LOCAL_ON(name, ...)                                                                        \
    ENTRY_BY(STRAIGHT, name, __VA_ARGS__) {                                                        \
        if (is_engaged() || ptc_job.running) {                                                     \
            ptc_serve_windows_from_outside();                                                      \
            PTC_EACH(TRANSLATE, __VA_ARGS__);                                                      \
        }                                                                                          \
        return NATIVE(name, __VA_ARGS__);                                                          \
    }

#define UNSUPPORTED(name, ...)                                                                     \
    ENTRY(name, __VA_ARGS__) {                                                                     \
        if (!is_engaged()) {                                                                       \
            ptc_refuse_before_start(PTC_CALL_##name);                                              \
            return NATIVE(name, __VA_ARGS__);                                                      \
        }                                                                                          \
        PTC_EACH(TRANSLATE, __VA_ARGS__);                                                          \
        PTC_ENTER(PTC_CALL_##name);                                                                \
        PTC_BYPASS(true);                                                                          \
        return NATIVE(name, __VA_ARGS__);                                                          \
    }

#include "abi/calls.def"
