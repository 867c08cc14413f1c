/* MPICH gives up its locking as soon as MPI_Finalize begins, before the callback that stops the
 * machine. So our threads must end first. */
#include "abi/preload/symbols.h"
#include "mpi/job.h"
#include "mpi/lookahead.h"
#include "mpi/relay_thread.h"

#include <dlfcn.h>

static void *next_mpi, *next_pmpi; /* the first may be a profiler's */

static int finalize_with(void *next) {
    ptc_relay_thread_stop();
    ptc_lookahead_stop();
    return (__extension__(int (*)(void)) next)();
}

PTC_API int MPI_Finalize(void) {
    return finalize_with(next_mpi);
}

PTC_API int PMPI_Finalize(void) {
    return finalize_with(next_pmpi);
}

/* Where the system forbids this, the back end warns. */
__attribute__((constructor)) static void take_over(void) {
    next_mpi = dlsym(RTLD_NEXT, "MPI_Finalize");
    next_pmpi = dlsym(RTLD_NEXT, "PMPI_Finalize");
    ptc_handle_map replacements = {0};
    if (ptc_handle_map_add(&replacements, next_pmpi, __extension__(void *) PMPI_Finalize)) {
        ptc_symbols_redirect(&replacements);
    }
    ptc_handle_map_release(&replacements);
}
