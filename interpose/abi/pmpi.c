/* The way to MPI's own functions.
 *
 * This library defines the PMPI_ names as well as the MPI_ ones, since Open MPI's Fortran bindings
 * and other profiling tools call those. So neither name leads to MPI itself. The linker's --wrap
 * sends every call made inside the library to the functions here, which use the table that the back
 * end has filled in. */
#include "backend.h"

#include <pthread.h>

struct ptc_pmpi_table ptc_pmpi, ptc_profiler;

void ptc_pmpi_resolve(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ptc_backend_resolve);
}

const char *ptc_call_name(ptc_call_number call) {
    static const char *const names[] = {
#define INTERCEPTED(name, ...) #name,
#include "calls.def"
    };
    return names[call];
}

#define INTERCEPTED(name, ...)                                                                     \
    int ptc_forward_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                  \
    int ptc_forward_##name(PTC_PARAMETERS(__VA_ARGS__)) {                                          \
        return PTC_NATIVE(name)(PTC_ARGUMENTS(__VA_ARGS__));                                       \
    }
#include "calls.def"
