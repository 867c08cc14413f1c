/* What real/platform.c and simgrid/platform.c each do in their own way. They also define
 * ptc_wall_s, ptc_simulation_move_to and ptc_embedding_unshare. */
#ifndef PTC_PLATFORM_H
#define PTC_PLATFORM_H

#include "emulator.h"

/* Collective. All get rank 0's status and embedding. */
ptc_status ptc_platform_hand_out(MPI_Comm comm, ptc_status status, ptc_embedding **embedding,
                                 ptc_error *error);

/* Under SimGrid the relays let so much time pass, and go on relaying but run no callback. */
void ptc_platform_spend(ptc_runtime *runtime, double duration_s);
void ptc_platform_release(ptc_runtime *runtime);

static inline bool ptc_is_first_rank(MPI_Comm comm) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank == 0;
}

#endif
