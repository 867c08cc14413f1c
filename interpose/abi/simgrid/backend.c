/* The interposer as part of a program for SimGrid. */
#include "abi/backend.h"

#include "messages.h"
#include "mpi/program_time.h"
#include "own_mpi/own_mpi.h"
#include "settings/milestones.h"
#include "simulation.h"
#include "system/clock.h"

static void fail(const char *call, const char *reason, int code) {
    fflush(stdout);
    if (ptc_job.running) {
        ptc_warn("ptcube", "the program's rank %d, in %s: %s", ptc_runtime_vertex(ptc_job.runtime),
                 call, reason);
    } else {
        ptc_warn("ptcube", "in %s: %s", call, reason);
    }
    ptc_simulation_end(code);
}

static int abort_loudly(MPI_Comm comm, int code) {
    fflush(stdout);
    if (ptc_job.running) {
        ptc_warn("ptcube", "the program's rank %d called MPI_Abort with code %d",
                 ptc_runtime_vertex(ptc_job.runtime), code);
    } else {
        ptc_warn("ptcube", "the program called MPI_Abort with code %d", code);
    }
    return ptc_MPI_Abort(comm, code);
}

/* The ranks are numbered in the order in which they start. */
void ptc_backend_resolve(void) {
    ptc_shared *all = ptc_simulation_shared();
    ptc_own_mpi_start(
        (ptc_own_setup){all->started, all->rank_count, &all->world, ptc_simulation_end, fail});
    ptc_profiler.MPI_Abort = abort_loudly;
}

bool ptc_backend_prepare(void) {
    if (ptc_simulation_shared()->ranks->job == &ptc_job) {
        ptc_milestone_reach(PTC_MILESTONE_STARTED);
    }
    return !ptc_program_uses_api();
}

void ptc_backend_start(void) {
    sg_barrier_wait(ptc_simulation_shared()->barrier);
}

void ptc_backend_finish(bool succeeded) {
    ptc_shared *all = ptc_simulation_shared();
    if (!succeeded) {
        all->exit_status = 1;
    }
    if (all->ranks->job == &ptc_job) {
        ptc_milestone_reach(PTC_MILESTONE_FINISHED);
    }
}

double ptc_forward_MPI_Wtime(void) __asm__("__wrap_MPI_Wtime");
double ptc_forward_MPI_Wtime(void) {
    return ptc_wall_s();
}

PTC_API double PMPI_Wtime(void) {
    return ptc_program_uses_api() && ptc_job.runtime ? ptc_time(ptc_job.runtime) : ptc_MPI_Wtime();
}

PTC_API double MPI_Wtime(void) {
    return PMPI_Wtime();
}

void ptc_backend_refuse(void) {
    ptc_simulation_lacks(ptc_call_name(ptc_thread.call));
}
