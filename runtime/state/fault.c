/* Failures that end a runtime. */
#include "core.h"

void ptc_fault_mpi(ptc_runtime *runtime, int code) {
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, text, &length);
    runtime->fault =
        PTC_FAIL(&runtime->error, PTC_ERR_SYSTEM, "MPI failed on rank %d: %s", runtime->rank, text);
}

void ptc_fault_memory(ptc_runtime *runtime) {
    runtime->fault = PTC_FAIL_MEMORY(&runtime->error);
}
