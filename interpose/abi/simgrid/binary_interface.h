/* What the interposer must know of the MPI of simulated programs. See open_mpi/binary_interface.h
 * for what each name means. */
#ifndef PTC_BINARY_INTERFACE_H
#define PTC_BINARY_INTERFACE_H

#include <mpi.h>

#include <stdbool.h>
#include <stdint.h>

#define PTC_PERSISTENT_NAME(prefix, name) prefix##MPI_##name##_init
#define PTC_MPI_DELETES_WORLD_ATTRIBUTES true
#define PTC_MPI_LOCKS_AROUND_HANDLERS false
#define PTC_MPI_THREAD_LEVEL_IS_FORCED false
#define PTC_COMM_TYPE_CLUSTER MPI_UNDEFINED

static inline int ptc_default_thread_level(void) {
    return MPI_THREAD_SINGLE;
}

static inline void ptc_status_set_private(MPI_Status *status, int64_t bytes, bool cancelled) {
    status->ptc_bytes = bytes;
    status->ptc_cancelled = cancelled;
}

#endif
