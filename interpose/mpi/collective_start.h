/* Checking a collective call of the program's, and running it on the machine. */
#ifndef PTC_COLLECTIVE_START_H
#define PTC_COLLECTIVE_START_H

#include "mpi_request.h"

#include "exec/collective.h"

/* Who takes part: all the members of the communicator, or each one's neighbours in its topology. */
typedef enum ptc_scope { PTC_ALL_MEMBERS, PTC_NEIGHBOURS } ptc_scope;

/* Blocks if `request` is NULL. It frees the call's arrays of counts, and raises any error. */
int ptc_collective_run(ptc_comm *comm, ptc_scope scope, ptc_call call, MPI_Request *request);

/* The same for a persistent collective, which it prepares but does not start. */
int ptc_collective_init(ptc_comm *comm, ptc_scope scope, ptc_call call, MPI_Request *request);

/* Starts a checked call with the algorithm that the user asked for, and counts it. */
ptc_status ptc_intracomm_start(ptc_comm *comm, ptc_call *call, ptc_request **operation);

/* MPI's error code for applying `op` to items of `type`. */
int ptc_check_reduction(MPI_Op op, MPI_Datatype type);

#endif
