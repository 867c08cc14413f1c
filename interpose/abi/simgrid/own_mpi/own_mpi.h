/* The MPI underneath simulated programs, which answers as Open MPI does. SimGrid's own lacks many
 * calls and gets others wrong. Each rank has a copy of this code and its variables, but all share
 * an address space, so data is copied straight from one rank to another. That takes no simulated
 * time, which is for the layers above to keep. */
#ifndef PTC_OWN_MPI_H
#define PTC_OWN_MPI_H

#include "abi/calls.h"

typedef struct ptc_own_setup {
    int rank, size;
    struct own_world **world; /* the same place on all ranks, and NULL at first */
    /* These end the simulation, and do not return. */
    void (*abort)(int code);
    void (*fail)(const char *call, const char *reason, int code);
} ptc_own_setup;

/* Comes before any call of MPI. */
void ptc_own_mpi_start(ptc_own_setup setup);

#endif
