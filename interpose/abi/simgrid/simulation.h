/* What the ranks of a simulated program share. SimGrid loads a copy of the program for each rank,
 * and the interposer is part of that copy, so all its other variables are the rank's own. */
#ifndef PTC_SIMGRID_SIMULATION_H
#define PTC_SIMGRID_SIMULATION_H

#include "mpi/lock.h"

#include <pthread.h>
#include <simgrid/barrier.h>

typedef struct ptc_simulated_rank {
    const struct ptc_job *job;
    const struct ptc_thread *thread;
} ptc_simulated_rank;

typedef struct ptc_shared {
    int rank_count, started, ended;
    int exit_status; /* the first failure's */
    time_t start_date;
    sg_bar_t barrier;
    bool has_thread_key;
    pthread_key_t thread_key;
    struct own_world *world; /* of own_mpi/ */
    ptc_simulated_rank ranks[];
} ptc_shared;

ptc_shared *ptc_simulation_shared(void);

/* Whether SimGrid runs this rank on the calling thread, as it may all the others. */
bool ptc_is_ranks_thread(void);

/* Ends all ranks, as a launcher would. */
_Noreturn void ptc_simulation_end(int exit_status);

/* Says which call the program has made, and ends the simulation. */
_Noreturn void ptc_simulation_lacks(const char *call);

/* Starts the actor that reports a deadlock. */
void ptc_deadlock_watch(void);

/* Whether the program calls ptc_runtime_create. It then has a rank for each node, and its
 * own calls of MPI take no time. */
bool ptc_program_uses_api(void);

#endif
