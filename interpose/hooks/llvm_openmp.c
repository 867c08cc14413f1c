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
