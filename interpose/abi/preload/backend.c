/* The interposer as a library that is preloaded over MPI. */
#include "abi/backend.h"

#include "exec.h"
#include "failure.h"
#include "messages.h"
#include "mpi/job.h"
#include "mpi/lock.h"
#include "other_mpi.h"
#include "settings/launched.h"
#include "settings/milestones.h"
#include "symbols.h"
#include "wtime.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The names are given to the linker alone, since not every mpi.h declares them all. */
#define INTERCEPTED(name, ...) void ptc_ours_##name(void) __asm__("P" #name);
#include "abi/calls.def"

static bool catches_handles = true;

static bool share_a_library(void *one, void *other) {
    Dl_info first, second;
    return one == other || !dladdr(one, &first) || !dladdr(other, &second) ||
           first.dli_fbase == second.dli_fbase;
}

static void replace(ptc_handle_map *replacements, void *function, void (*ours)(void)) {
    if (function && !ptc_handle_map_find(replacements, function)) {
        catches_handles &= ptc_handle_map_add(replacements, function, __extension__(void *) ours);
    }
}

/* A profiler that the program is linked with comes between this library and MPI. */
static void take_over(ptc_handle_map *replacements, void *own, void *profiler,
                      const char *pmpi_name, void (*ours)(void)) {
    void *address = dlsym(RTLD_NEXT, pmpi_name);
    void *wrapper = dlsym(RTLD_NEXT, pmpi_name + 1);
    memcpy(own, &address, sizeof address);
    replace(replacements, address, ours);
    if (share_a_library(address, wrapper)) {
        replace(replacements, wrapper, ours);
    } else {
        memcpy(profiler, &wrapper, sizeof wrapper);
    }
}

void ptc_backend_resolve(void) {
    ptc_handle_map replacements = {0};
#define INTERCEPTED(name, ...)                                                                     \
    take_over(&replacements, &ptc_pmpi.name, &ptc_profiler.name, "P" #name, ptc_ours_##name);
#include "abi/calls.def"
    take_over(&replacements, &ptc_pmpi_wtime, &(void *){NULL}, "PMPI_Wtime",
              (void (*)(void))PMPI_Wtime);
    catches_handles &= ptc_symbols_redirect(&replacements);
    ptc_handle_map_release(&replacements);
    dlerror(); /* leaves no failed search for the program to find */
}

__attribute__((constructor)) static void resolve_on_loading(void) {
    ptc_pmpi_resolve();
}

/* What the program starts from now on is no rank, even if it uses MPI. */
static void spare_children(void) {
    const char *list = getenv("LD_PRELOAD");
    if (!list) {
        return;
    }
    char *copy = ptc_job_allocate((int64_t)strlen(list) + 1, 1);
    char *kept = ptc_job_allocate((int64_t)strlen(list) + 2, 1);
    char *end = kept;
    stpcpy(copy, list);
    for (char *rest = copy; rest;) {
        const char *library = strsep(&rest, ": ");
        if (*library && strcmp(basename(library), PTC_PRELOAD_LIBRARY) != 0) {
            end = stpcpy(stpcpy(end, end == kept ? "" : ":"), library);
        }
    }
    if (*kept) {
        setenv("LD_PRELOAD", kept, 1);
    } else {
        unsetenv("LD_PRELOAD");
    }
    free(copy);
    free(kept);
}

static bool is_leaving;

/* Exit handlers run from the newest. This one lies between the program's, which it cuts off, and
 * those that MPI adds as it starts: MPICH 5 takes leave of its launcher in one. */
static void skip_older_handlers(int exit_status, void *unused) {
    (void)unused;
    if (is_leaving) {
        _exit(exit_status);
    }
}

bool ptc_backend_prepare(void) {
    on_exit(skip_older_handlers, NULL);
    bool is_rank = !ptc_is_helper_process();
    if (is_rank) {
        ptc_refuse_other_mpi();
        ptc_milestone_reach(PTC_MILESTONE_STARTED);
    }
    if (is_rank && !catches_handles && ptc_is_first_rank()) {
        ptc_warn("ptcube", "this system forbids editing MPI's symbol table, so calls through a "
                           "library handle, such as those of ctypes, would bypass the machine");
    }
    ptc_exec_stop_preloading();
    spare_children();
    return is_rank;
}

void ptc_backend_start(void) {
    MPI_Barrier(MPI_COMM_WORLD);
}

static void fail_at_exit(int exit_status, void *unused) {
    (void)unused;
    if (exit_status == PTC_EXIT_DONE) {
        fflush(NULL);
        _exit(PTC_EXIT_FAILED);
    }
}

void ptc_backend_finish(bool succeeded) {
    if (!succeeded) {
        on_exit(fail_at_exit, NULL);
    }
    ptc_milestone_reach(PTC_MILESTONE_FINISHED);
}

/* Most such calls are collective. Higher ranks sleep longer, so the error usually prints once. */
void ptc_backend_refuse(void) {
    ptc_vertex vertex = ptc_runtime_vertex(ptc_job.runtime);
    for (ptc_vertex rest = vertex; rest > 0; rest /= 2) {
        sleep(1);
    }
    ptc_job_stop("the program's rank %d called %s, which the emulated machine does not carry; "
                 "--allow-unsupported lets such calls bypass it",
                 vertex, ptc_call_name(ptc_thread.call));
}

void ptc_backend_exit(int exit_status) {
    is_leaving = true;
    exit(exit_status);
}
