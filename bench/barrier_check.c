#include "barrier_check.h"

#include "watchdog.h"

/* All vertices but one enter the barrier. Once the network is empty, none may have left it. */
static void hold_back(ptc_trial *trial, ptc_vertex late) {
    const bool is_early = trial->self != PTC_NONE && trial->self != late;
    ptc_request *request = NULL;
    ptc_watchdog_expect(NULL);
    if (is_early) {
        ptc_trial_require(trial, ptc_collective_start(trial->group, &trial->call, &request));
    }
    ptc_trial_require(trial, ptc_drain(trial->runtime));
    bool left = false;
    if (is_early) {
        ptc_trial_require(trial, ptc_test(trial->runtime, &request, &left, NULL));
    }
    trial->wrong += left;
    ptc_watchdog_expect("the other ranks to check the barrier");
    ptc_start_line_wait(&trial->session->start_line);
    ptc_watchdog_expect(NULL);
    if (trial->self == late) {
        ptc_trial_require(trial, ptc_collective_start(trial->group, &trial->call, &request));
    }
    ptc_trial_require(trial, ptc_wait(trial->runtime, &request, NULL));
    ptc_trial_require(trial, ptc_drain(trial->runtime));
}

/* MPI_Barrier cannot be watched while it runs. Instead the vertices enter it one after another,
 * each after a synchronous send to the next. Vertex 0 enters first, and when it leaves, the last
 * vertex's message must have reached it. */
static void enter_in_turn(ptc_trial *trial) {
    MPI_Comm comm = trial->session->vertex_comm;
    const int32_t count = trial->workload.vertex_count;
    MPI_Request turn;
    int arrived = 0;
    ptc_watchdog_expect(trial->subject->benchmark->mpi_name);
    MPI_Irecv(NULL, 0, MPI_BYTE, (trial->self + count - 1) % count, 0, comm, &turn);
    if (trial->self > 0) {
        MPI_Wait(&turn, MPI_STATUS_IGNORE);
    }
    MPI_Ssend(NULL, 0, MPI_BYTE, (trial->self + 1) % count, 0, comm);
    trial->subject->benchmark->run_bare(trial);
    MPI_Test(&turn, &arrived, MPI_STATUS_IGNORE);
    trial->wrong += !arrived;
    MPI_Wait(&turn, MPI_STATUS_IGNORE);
}

void ptc_barrier_check(ptc_trial *trial) {
    if (!ptc_variants[trial->variant].bare) {
        hold_back(trial, 0);
        hold_back(trial, trial->workload.vertex_count - 1);
    } else if (trial->self != PTC_NONE) {
        enter_in_turn(trial);
    }
    ptc_watchdog_expect("the other ranks to check the barrier");
}
