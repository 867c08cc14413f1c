/* Collectives among the neighbours in a topology, with one message for each of its edges. */
#ifndef PTC_NEIGHBOURHOOD_H
#define PTC_NEIGHBOURHOOD_H

#include "communicator.h"

#include "exec/collective.h"

typedef struct ptc_neighbourhood {
    int topology; /* as MPI_Topo_test gives it */
    int in_degree, out_degree;
    int *sources, *targets; /* within `ranks` */
    int ranks[];
} ptc_neighbourhood;

/* One allocation, which the caller frees. Without a topology there are no neighbours. */
ptc_neighbourhood *ptc_neighbourhood_of(const ptc_comm *comm);
/* The same, made once and owned by the communicator. */
const ptc_neighbourhood *ptc_comm_neighbourhood(ptc_comm *comm);

/* Starts an allgather or an alltoall that has been checked. */
ptc_request *ptc_neighbours_start(const ptc_comm *comm, const ptc_call *call);

#endif
