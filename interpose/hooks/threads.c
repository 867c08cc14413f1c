/* POSIX threads. One that waits for another catches up with that one's clock. */
#include "hook.h"

#include "failure.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

typedef struct signal_slot {
    _Atomic ptc_ps latest_ps; /* at which a thread ended or an object was signalled */
    atomic_bool follows_sleep;
} signal_slot;

/* A few objects may share a slot. */
static signal_slot *slot_of(uintptr_t object) {
    enum { SLOT_BITS = 10 };
    static signal_slot slots[1 << SLOT_BITS];
    return &slots[(uint64_t)object * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS)];
}

static bool begin_signal(uintptr_t object) {
    const bool counts = ptc_other_threads > 0 && ptc_hook_pause();
    if (counts) {
        signal_slot *slot = slot_of(object);
        ptc_clock_raise(&slot->latest_ps, ptc_this_thread.now_ps);
        if (ptc_this_thread.has_slept) {
            slot->follows_sleep = true;
        }
        ptc_computation_publish();
    }
    return counts;
}

static int end_signal(bool counts, int result) {
    ptc_hook_resume(counts, 0);
    return result;
}

/* The wait may have begun before MPI_Init. */
int ptc_hook_end_wait(uintptr_t object, int result) {
    const bool counts = ptc_thread_is_computing();
    if (counts && result == 0 && slot_of(object)->follows_sleep) {
        ptc_is_omitted[PTC_OMITS_SLEEP] = true;
    }
    ptc_hook_resume(counts, result == 0 ? slot_of(object)->latest_ps : 0);
    return result;
}

typedef struct birth {
    void *(*function)(void *);
    void *argument;
    ptc_ps now_ps;
    bool is_hidden, is_in_openmp;
} birth;

static void end_thread(const birth *own) {
    if (!own->is_hidden) {
        begin_signal((uintptr_t)pthread_self());
        ptc_other_threads--;
    }
}

static void *run_thread(void *given) {
    const birth own __attribute__((cleanup(end_thread))) = *(birth *)given;
    free(given);
    ptc_this_thread.is_hidden = own.is_hidden;
    ptc_this_thread.is_in_openmp = own.is_in_openmp;
    ptc_hook_resume(ptc_thread_is_computing(), own.now_ps);
    return own.function(own.argument);
}

/* A thread that MPI or this library starts is theirs for good. */
HOOK(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*function)(void *),
      void *argument)) {
    birth *child = malloc(sizeof *child);
    if (!child) {
        return EAGAIN;
    }
    const bool is_hidden = ptc_this_thread.is_hidden;
    const bool counts = ptc_hook_pause();
    *child = (birth){function, argument, ptc_this_thread.now_ps, is_hidden,
                     ptc_this_thread.is_in_openmp};
    ptc_other_threads += !is_hidden;
    const int failure = NEXT(pthread_create)(thread, attributes, run_thread, child);
    if (failure) {
        ptc_other_threads -= !is_hidden;
        free(child);
    }
    return end_signal(counts, failure);
}

HOOK(int, pthread_join, (pthread_t thread, void **result)) {
    ptc_hook_pause();
    return ptc_hook_end_wait((uintptr_t)thread, NEXT(pthread_join)(thread, result));
}

#define SIGNAL_HOOK(type, name)                                                                    \
    HOOK(int, name, (type object)) {                                                               \
        const bool counts = begin_signal((uintptr_t)object);                                       \
        return end_signal(counts, NEXT(name)(object));                                             \
    }
SIGNAL_HOOK(pthread_cond_t *, pthread_cond_signal)
SIGNAL_HOOK(pthread_cond_t *, pthread_cond_broadcast)
SIGNAL_HOOK(sem_t *, sem_post)

HOOK(int, pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t *mutex)) {
    ptc_hook_pause();
    return ptc_hook_end_wait((uintptr_t)condition, NEXT(pthread_cond_wait)(condition, mutex));
}

HOOK(int, sem_wait, (sem_t * semaphore)) {
    ptc_hook_pause();
    return ptc_hook_end_wait((uintptr_t)semaphore, NEXT(sem_wait)(semaphore));
}

/* A quick member may reach the next round before a slow one has read this one's time, so the rounds
 * take turns at two slots. */
HOOK(int, pthread_barrier_wait, (pthread_barrier_t * barrier)) {
    static atomic_uint rounds[61];
    atomic_uint *passed = &rounds[(uintptr_t)barrier % PTC_LENGTH(rounds)];
    unsigned earlier = *passed;
    const uintptr_t round = (uintptr_t)barrier + earlier % 2;
    begin_signal(round);
    const int role = NEXT(pthread_barrier_wait)(barrier);
    atomic_compare_exchange_strong(passed, &earlier, earlier + 1);
    ptc_hook_end_wait(round, 0);
    return role;
}

static int end_timed_wait(void *object, ptc_deadline_on_host deadline, int result) {
    const int reason = errno;
    ptc_hook_end_wait((uintptr_t)object, result);
    if (result == ETIMEDOUT || (result < 0 && reason == ETIMEDOUT)) {
        ptc_wait_timed_out(deadline);
    }
    errno = reason;
    return result;
}

#define TIMED_WAIT(name, object, clock, ...)                                                       \
    const ptc_deadline_on_host on_host = ptc_deadline_for_host(clock, deadline);                   \
    ptc_hook_pause();                                                                              \
    return end_timed_wait(object, on_host, NEXT(name)(__VA_ARGS__, &on_host.time))

/* The condition variable keeps its clock to itself, but the calendar's is decades ahead. */
HOOK(int, pthread_cond_timedwait,
     (pthread_cond_t * condition, pthread_mutex_t *mutex, const struct timespec *deadline)) {
    const clockid_t clock = deadline->tv_sec > 1000000000 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    TIMED_WAIT(pthread_cond_timedwait, condition, clock, condition, mutex);
}

HOOK(int, sem_timedwait, (sem_t * semaphore, const struct timespec *deadline)) {
    TIMED_WAIT(sem_timedwait, semaphore, CLOCK_REALTIME, semaphore);
}

HOOK(int, pthread_cond_clockwait,
     (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock,
      const struct timespec *deadline)) {
    TIMED_WAIT(pthread_cond_clockwait, condition, clock, condition, mutex, clock);
}

HOOK(int, sem_clockwait, (sem_t * semaphore, clockid_t clock, const struct timespec *deadline)) {
    TIMED_WAIT(sem_clockwait, semaphore, clock, semaphore, clock);
}
