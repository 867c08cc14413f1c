/* MPI_Pcontrol, with the levels that the standard suggests: 0 stops the timing and 1 starts it. Its
 * parameters vary, so calls.def cannot make it. */
#include "describe.h"
#include "layer.h"
#include "platform_types.h"

#include <dlfcn.h>
#include <stdarg.h>

static void mark(int level) {
    if ((level == 0 || level == 1) && ptc_describe_enter()) {
        ptc_layer.sink.put(&(ptc_op){.kind = PTC_OP_MARK, .timed = level == 1});
        ptc_describe_leave();
    }
}

PTC_API int PMPI_Pcontrol(const int level, ...) {
    mark(level);
    return MPI_SUCCESS;
}

/* A profiler that the program is linked with still gets the call, and the name of a region that
 * some of them take. MPI's own function does nothing. */
PTC_API __attribute__((weak)) int MPI_Pcontrol(const int level, ...) {
    mark(level);
    if (PTC_IS_SIMULATED) {
        return MPI_SUCCESS;
    }
    int (*next)(int, ...);
    void *address = dlsym(RTLD_NEXT, "MPI_Pcontrol");
    memcpy(&next, &address, sizeof address);
    va_list rest;
    va_start(rest, level);
    void *name = va_arg(rest, void *);
    va_end(rest);
    const bool was_hidden = ptc_this_thread.is_hidden;
    ptc_this_thread.is_hidden = true;
    const int code = next ? next(level, name) : MPI_SUCCESS;
    ptc_this_thread.is_hidden = was_hidden;
    return code;
}
