/* What the interposer must know of MPICH, and of the libraries that derive from it. See
 * open_mpi/binary_interface.h for what each name means. */
#ifndef PTC_BINARY_INTERFACE_H
#define PTC_BINARY_INTERFACE_H

#include <mpi.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <strings.h>

#define PTC_MPI_NAME "MPICH"
#define PTC_MPI_MARK "MPIR_Dup_fn"

#if MPI_VERSION >= 4
#define PTC_HAS_MPI_4
#define PTC_HAS_LARGE_COUNTS
#define PTC_PERSISTENT_NAME(prefix, name) prefix##MPI_##name##_init
#endif

#if MPI_VERSION > 4 || (MPI_VERSION == 4 && MPI_SUBVERSION >= 1)
#define PTC_HAS_MPI_4_1
#endif

#define PTC_MPI_DELETES_WORLD_ATTRIBUTES true
#define PTC_MPI_LOCKS_AROUND_HANDLERS true
#define PTC_MPI_THREAD_LEVEL_IS_FORCED false
#define PTC_COMM_TYPE_CLUSTER MPI_UNDEFINED

static inline int ptc_default_thread_level(void) {
    static const char *const names[] = {[MPI_THREAD_FUNNELED] = "MPI_THREAD_FUNNELED",
                                        [MPI_THREAD_SERIALIZED] = "MPI_THREAD_SERIALIZED",
                                        [MPI_THREAD_MULTIPLE] = "MPI_THREAD_MULTIPLE"};
    const char *text = getenv("MPIR_CVAR_DEFAULT_THREAD_LEVEL");
    int level = text ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    while (level > MPI_THREAD_SINGLE && strcasecmp(text, names[level]) != 0) {
        level--;
    }
    return level;
}

static inline void ptc_status_set_private(MPI_Status *status, int64_t bytes, bool cancelled) {
    status->count_lo = (int)bytes;
    status->count_hi_and_cancelled = (int)(bytes >> 32 << 1 | cancelled);
}

#endif
