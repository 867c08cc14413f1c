/* The MPI of the simulated benchmark: SimGrid's, without the macros of its own mpi.h. */
#include <smpi/smpi.h>
