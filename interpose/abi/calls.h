/* What calls.def is turned into: numbers, pointers to MPI's own functions, and the prototypes of
 * ours. Include this before anything that includes mpi.h. */
#ifndef PTC_CALLS_H
#define PTC_CALLS_H

#include "binary_interface.h"

#include "linkage.h"
#include "signatures.h"

#include <stddef.h>

/* An array of counts or displacements, of whichever width the program's call has. */
typedef struct ptc_integers {
    const void *values;
    size_t value_bytes;
} ptc_integers;

#define PTC_INTEGERS(array) ((ptc_integers){array, sizeof *(array)})

static inline int64_t ptc_integers_at(ptc_integers array, int index) {
    return array.value_bytes == sizeof(int) ? ((const int *)array.values)[index]
                                            : ((const int64_t *)array.values)[index];
}

typedef enum ptc_call_number {
#define INTERCEPTED(name, ...) PTC_CALL_##name,
#include "calls.def"
    PTC_CALL_COUNT
} ptc_call_number;

const char *ptc_call_name(ptc_call_number call);

/* MPI's own functions, read through PTC_NATIVE. A plain call of MPI_X in the library comes here
 * too. */
extern struct ptc_pmpi_table {
#define INTERCEPTED(name, ...) int (*name)(__VA_ARGS__);
#include "calls.def"
} ptc_pmpi;
/* The MPI_ functions of a profiling library, which calls our PMPI_ ones. NULL where it has none. */
extern struct ptc_pmpi_table ptc_profiler;
/* Fills them in, the first time. */
void ptc_pmpi_resolve(void);

/* A call as the machine carries it, or MPI's own while none runs. No table holds these, so that a
 * simulated program is linked only with those that it needs. */
#define INTERCEPTED(name, ...) int ptc_serve_##name(__VA_ARGS__);
#include "calls.def"

/* Ours take MPI's parameters, but a ROUTED_ON call gets the record of its communicator. */
typedef struct ptc_comm ptc_comm;
#define PTC_TYPE_WITH_RECORD(type, name) PTC_IF_COMM(type, ptc_comm *, PTC_EITHER_TYPE(type, name))
#define ROUTED_ON(name, ...) int ptc_##name(PTC_EACH(PTC_TYPE_WITH_RECORD, __VA_ARGS__));
#define LARGE_ON ROUTED_ON
#define LOCAL_ON(name, ...)
#define UNSUPPORTED(name, ...)
#define INTERCEPTED(name, ...) int ptc_##name(__VA_ARGS__);
#include "calls.def"

#endif
