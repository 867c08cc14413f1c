/* LLVM's and Intel's OpenMP runtimes; see also abi/preload/openmp_tool.c. */
#include "team.h"

/* Not every version reports the pieces of a dynamic loop. */
#define PIECE_HOOK(type, name)                                                                     \
    PTC_NEXT_PIECE(type, name, __builtin_return_address(0),                                        \
                   (PTC_PARAMETERS(void *, int, void *, void *, void *, void *)),                  \
                   PTC_ARGUMENTS(void *, int, void *, void *, void *, void *))
PIECE_HOOK(int, __kmpc_dispatch_next_4)
PIECE_HOOK(int, __kmpc_dispatch_next_4u)
PIECE_HOOK(int, __kmpc_dispatch_next_8)
PIECE_HOOK(int, __kmpc_dispatch_next_8u)

/* A turn of an ordered loop that has skipped its section waits here for the turn before it. */
#define TURN_HOOK(type, name)                                                                      \
    HOOK(type, name, (void *place, int thread)) {                                                  \
        ptc_team_pause_at_lock();                                                                  \
        NEXT_FOR(name, __builtin_return_address(0))(place, thread);                                \
        ptc_team_resume();                                                                         \
    }
TURN_HOOK(void, __kmpc_dispatch_fini_4)
TURN_HOOK(void, __kmpc_dispatch_fini_4u)
TURN_HOOK(void, __kmpc_dispatch_fini_8)
TURN_HOOK(void, __kmpc_dispatch_fini_8u)
