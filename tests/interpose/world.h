/* Shorthand for the test programs, which run on an even number of ranks, four or more. */
#ifndef PTC_TEST_WORLD_H
#define PTC_TEST_WORLD_H

#include <mpi.h>

#define WORLD MPI_COMM_WORLD

static inline int rank_in(MPI_Comm comm) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static inline int size_of(MPI_Comm comm) {
    int size;
    MPI_Comm_size(comm, &size);
    return size;
}

/* The rank so many places on, round the world. */
static inline int along(int places) {
    return (rank_in(WORLD) + size_of(WORLD) + places) % size_of(WORLD);
}

static inline int class_of(int code) {
    int error_class;
    MPI_Error_class(code, &error_class);
    return error_class;
}

static inline int sum_over(MPI_Comm comm, int value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comm);
    return value;
}

#endif
