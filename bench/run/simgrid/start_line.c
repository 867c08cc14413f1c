#include "run/start_line.h"

#include "failure.h"
#include "run/mpi_selector.h"
#include "transfer.h"

#include <simgrid/barrier.h>
#include <xbt/sysdep.h>

enum { TAG_ALL_FINISHED = 1 };

/* Simulated ranks share an address space and take turns, so they meet without a message. */
struct ptc_simulated_line {
    sg_bar_t barrier;
    int ranks, finished;
};

static int rank_in(MPI_Comm comm) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

void ptc_start_line_open(ptc_start_line *line, MPI_Comm comm) {
    *line = (ptc_start_line){.comm = comm};
    if (rank_in(comm) == 0) {
        line->simulated = xbt_malloc0(sizeof *line->simulated);
        MPI_Comm_size(comm, &line->simulated->ranks);
        line->simulated->barrier = sg_barrier_init((unsigned)line->simulated->ranks);
    }
    MPI_Bcast(&line->simulated, sizeof(struct ptc_simulated_line *), MPI_BYTE, 0, comm);
}

void ptc_start_line_wait(const ptc_start_line *line) {
    sg_barrier_wait(line->simulated->barrier);
}

void ptc_start_line_close(ptc_start_line *line) {
    MPI_Barrier(line->comm);
    if (rank_in(line->comm) == 0) {
        sg_barrier_destroy(line->simulated->barrier);
        xbt_free(line->simulated);
    }
}

/* The drain's packets would share links with the traffic that is being timed. So it waits until
 * the last rank to finish has woken the others, down a binary tree. */
ptc_status ptc_finish_line_wait(const ptc_start_line *line, ptc_runtime *runtime) {
    struct ptc_simulated_line *all = line->simulated;
    MPI_Request woken;
    MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, TAG_ALL_FINISHED, line->comm, &woken);
    if (++all->finished == all->ranks) {
        all->finished = 0;
        ptc_mpi_selector_switch(false);
        MPI_Send(NULL, 0, MPI_BYTE, 0, TAG_ALL_FINISHED, line->comm);
    }
    PTC_TRY(ptc_progress_wait_mpi(runtime, &woken));
    const int first_child = 2 * rank_in(line->comm) + 1;
    for (int child = first_child; child <= first_child + 1 && child < all->ranks; child++) {
        MPI_Send(NULL, 0, MPI_BYTE, child, TAG_ALL_FINISHED, line->comm);
    }
    return ptc_drain(runtime);
}
