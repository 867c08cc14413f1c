/* An OpenMP team, as on a node with a core for each thread. The runtime's own time does not count,
 * spinning least of all. On a crowded host one thread may take all the work that is handed out
 * dynamically, so that is spread evenly over the team. The work that is done under one lock is not.
 */
#ifndef PTC_TEAM_H
#define PTC_TEAM_H

#include "hook.h"

typedef struct ptc_team ptc_team;

/* By the thread that starts a parallel region, around the runtime's call. NULL if nothing counts.
 */
ptc_team *ptc_team_fork(void);
void ptc_team_join(ptc_team *team);

/* By each member, around its part. The team may be NULL. */
void ptc_team_begin_part(ptc_team *team);
void ptc_team_end_part(void);

/* These go around a call of the runtime. The first says whether the work since the last such call
 * was handed out dynamically. */
void ptc_team_pause(bool was_shared);
void ptc_team_resume(void);
void ptc_team_begin_barrier(void);
void ptc_team_end_barrier(void);

/* Pauses to take or give up a lock, in the midst of a piece. */
void ptc_team_pause_at_lock(void);
/* While paused. A lock is any number but 0 that stands for one, or for a section. */
void ptc_team_hold(uintptr_t lock);
void ptc_team_release(uintptr_t lock);

#define PTC_AT_LOCK(count, lock, invocation)                                                       \
    ptc_team_pause_at_lock();                                                                      \
    invocation;                                                                                    \
    count((uintptr_t)(lock));                                                                      \
    ptc_team_resume()

/* Some code of the library that uses the runtime. A body may end by a jump to the runtime, so the
 * return address will not do within a region. */
#define PTC_OPENMP_CALLER                                                                          \
    (ptc_this_thread.region_code ? ptc_this_thread.region_code : __builtin_return_address(0))

#define PTC_LOCK_HOOK(type, name, count)                                                           \
    HOOK(type, name, (void *lock)) {                                                               \
        PTC_AT_LOCK(count, lock, NEXT_FOR(name, PTC_OPENMP_CALLER)(lock));                         \
    }

/* A thread asks for the next piece when it has done one. */
#define PTC_NEXT_PIECE(type, name, caller, parameters, ...)                                        \
    HOOK(type, name, parameters) {                                                                 \
        ptc_team_pause(true);                                                                      \
        const type more = NEXT_FOR(name, caller)(__VA_ARGS__);                                     \
        ptc_team_resume();                                                                         \
        return more;                                                                               \
    }

#endif
