#include "suite.h"

#include <mpi.h>

int run_mpi_suite(int argc, char **argv, const test_case *cases, size_t count) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int status = run_cases(argc, argv, cases, count, rank != 0);
    MPI_Finalize();
    return status;
}
