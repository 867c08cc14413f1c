/* OpenMP's locks have the same names in every runtime. Fortran's end in an underscore. */
#include "team.h"

PTC_LOCK_HOOK(void, omp_set_lock, ptc_team_hold)
PTC_LOCK_HOOK(void, omp_set_lock_, ptc_team_hold)
PTC_LOCK_HOOK(void, omp_set_nest_lock, ptc_team_hold)
PTC_LOCK_HOOK(void, omp_set_nest_lock_, ptc_team_hold)
PTC_LOCK_HOOK(void, omp_unset_lock, ptc_team_release)
PTC_LOCK_HOOK(void, omp_unset_lock_, ptc_team_release)
PTC_LOCK_HOOK(void, omp_unset_nest_lock, ptc_team_release)
PTC_LOCK_HOOK(void, omp_unset_nest_lock_, ptc_team_release)

#define TRY_HOOK(type, name)                                                                       \
    HOOK(type, name, (void *lock)) {                                                               \
        ptc_team_pause_at_lock();                                                                  \
        const type depth = NEXT_FOR(name, PTC_OPENMP_CALLER)(lock);                                \
        if (depth) {                                                                               \
            ptc_team_hold((uintptr_t)lock);                                                        \
        }                                                                                          \
        ptc_team_resume();                                                                         \
        return depth;                                                                              \
    }
TRY_HOOK(int, omp_test_lock)
TRY_HOOK(int, omp_test_lock_)
TRY_HOOK(int, omp_test_nest_lock)
TRY_HOOK(int, omp_test_nest_lock_)
