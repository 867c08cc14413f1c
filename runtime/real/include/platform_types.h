/* For real ranks. The build puts this folder or simgrid/include on the include path. */
#ifndef PTC_PLATFORM_TYPES_H
#define PTC_PLATFORM_TYPES_H

#include <mpi.h>
#include <stdbool.h>

#define PTC_IS_SIMULATED false

/* Bytes on their way over a link; see link/transport.h. */
typedef MPI_Request ptc_transfer;
#define PTC_NO_TRANSFER MPI_REQUEST_NULL
#define PTC_TRANSPORT static inline

#endif
