/* What the interposer must know of Open MPI. Each MPI's folder has a header of this name, and the
 * build puts one of them on the include path. */
#ifndef PTC_BINARY_INTERFACE_H
#define PTC_BINARY_INTERFACE_H

/* Old programs still call what MPI-3 removed. */
#define OMPI_OMIT_MPI1_COMPAT_DECLS 0
#define OMPI_WANT_MPI_INTERFACE_WARNING 0
#include <mpi.h>

#include <mpi-ext.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define PTC_MPI_NAME "Open MPI"
/* A function that only libraries with this binary interface export. */
#define PTC_MPI_MARK "OMPI_C_MPI_COMM_DUP_FN"

#if OMPI_MAJOR_VERSION >= 5
#define PTC_HAS_MPI_4
#define PTC_PERSISTENT_NAME(prefix, name) prefix##MPI_##name##_init
#elif defined(OMPI_HAVE_MPI_EXT_PCOLLREQ)
#define PTC_PERSISTENT_NAME(prefix, name) prefix##MPIX_##name##_init
#endif

/* Whether MPI_Finalize runs the callbacks of MPI_COMM_WORLD's attributes. */
#define PTC_MPI_DELETES_WORLD_ATTRIBUTES (OMPI_MAJOR_VERSION < 5)

/* Whether, with threads, an error handler runs under a lock that an exception would leave held. */
#define PTC_MPI_LOCKS_AROUND_HANDLERS false

/* Whether the user has told MPI to ignore the level that MPI_Init_thread asks for. */
#define PTC_MPI_THREAD_LEVEL_IS_FORCED (OMPI_MAJOR_VERSION >= 5 && getenv("OMPI_MPI_THREAD_LEVEL"))

/* The type for MPI_Comm_split_type that spans all hosts, or else MPI_UNDEFINED. */
#define PTC_COMM_TYPE_CLUSTER OMPI_COMM_TYPE_CLUSTER

/* What MPI_Init asks for. A level that is out of range means the highest. */
static inline int ptc_default_thread_level(void) {
    const char *text = getenv("OMPI_MPI_THREAD_LEVEL");
    long level = text ? strtol(text, NULL, 10) : MPI_THREAD_SINGLE;
    return level < MPI_THREAD_SINGLE || level > MPI_THREAD_MULTIPLE ? MPI_THREAD_MULTIPLE
                                                                    : (int)level;
}

/* Setting these fields through MPI_Status_set_* would show in the latency of one hop. */
static inline void ptc_status_set_private(MPI_Status *status, int64_t bytes, bool cancelled) {
    status->_ucount = (size_t)bytes;
    status->_cancelled = cancelled;
}

#endif
