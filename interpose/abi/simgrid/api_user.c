/* This is in an archive of its own, so the linker takes it only if the program creates a runtime.
 * That is how MPI_Init knows beforehand to leave the machine to the program. */
#include "api.h"

#include <link.h>

/* Tells cli/launch/executable.c that the program needs a rank for each node. */
__attribute__((section(".note.ptcube"), used, aligned(4))) static const struct {
    ElfW(Nhdr) header;
    char owner[12];
} note = {{sizeof "ptcube API", 0, 2}, "ptcube API"};

ptc_status ptc_wrapped_runtime_create(MPI_Comm comm, const ptc_options *options,
                                      ptc_runtime **runtime, ptc_error *error) {
    return ptc_simulated_runtime_create(comm, options, runtime, error);
}
