/* Shared libraries are linked already, so GNU's C++ and OpenMP libraries need hooks of their own.
 */
#include "hooks/hook.h"

#include <pthread.h>

/* The hooks in hooks/threads.c. */
#define HOOKED(name) __typeof__(name) ptc_hook_##name __asm__("__wrap_" #name)
HOOKED(pthread_create);
HOOKED(pthread_cond_signal);
HOOKED(pthread_cond_broadcast);
HOOKED(pthread_cond_wait);

/* std::chrono::steady_clock::now and system_clock::now. */
HOOK(int64_t, _ZNSt6chrono3_V212steady_clock3nowEv, (void)) {
    return ptc_hook_read_ns(CLOCK_MONOTONIC);
}

HOOK(int64_t, _ZNSt6chrono3_V212system_clock3nowEv, (void)) {
    return ptc_hook_read_ns(CLOCK_REALTIME);
}

HOOK(double, omp_get_wtime, (void)) {
    return (double)ptc_hook_read_ns(CLOCK_MONOTONIC) / 1e9;
}

/* std::thread and std::condition_variable. Each object begins with the POSIX one. */
typedef struct thread_state {
    const struct { void (*destroy)(void *), (*delete)(void *), (*run)(void *); } * methods;
} thread_state;

static void *run_state(void *given) {
    thread_state *state = given;
    state->methods->run(state);
    state->methods->delete (state);
    return NULL;
}

/* clang-format off */
HOOK(void, _ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE,
     (pthread_t *thread, thread_state **state, void (*unused)(void))) {
    /* clang-format on */
    if (ptc_hook_pthread_create(thread, NULL, run_state, *state) == 0) {
        *state = NULL;
    } else { /* so that it throws */
        NEXT(_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE)
        (thread, state, unused);
    }
}

HOOK(void, _ZNSt6thread4joinEv, (pthread_t * thread)) {
    const uintptr_t joined = (uintptr_t)*thread;
    ptc_hook_pause();
    NEXT(_ZNSt6thread4joinEv)(thread);
    ptc_hook_end_wait(joined, 0);
}

HOOK(void, _ZNSt18condition_variable10notify_oneEv, (pthread_cond_t * condition)) {
    ptc_hook_pthread_cond_signal(condition);
}

HOOK(void, _ZNSt18condition_variable10notify_allEv, (pthread_cond_t * condition)) {
    ptc_hook_pthread_cond_broadcast(condition);
}

HOOK(void, _ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE,
     (pthread_cond_t * condition, pthread_mutex_t **lock)) {
    ptc_hook_pthread_cond_wait(condition, *lock);
}
