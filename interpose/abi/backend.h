/* What differs between the two ways in which a program meets the interposer: preloaded over Open
 * MPI (preload/), or linked into a program for SimGrid (simgrid/). */
#ifndef PTC_BACKEND_H
#define PTC_BACKEND_H

#include "calls.h"

#include <limits.h>
#include <stdbool.h>
#include <time.h>

/* Fills in ptc_pmpi, and ptc_profiler where there is one. */
void ptc_backend_resolve(void);

/* Called before MPI starts. If it returns false, the program gets MPI as it is. */
bool ptc_backend_prepare(void);

/* Collective: every rank returns at the start of the run. */
void ptc_backend_start(void);

/* This rank's runtime has stopped, and its results are out. If they could not be written, the
 * program's exit status must say so. */
void ptc_backend_finish(bool succeeded);

/* Ends the job, because the machine does not carry the call that this thread is in. */
_Noreturn void ptc_backend_refuse(void);

/* Ends this rank alone, without the program's exit handlers. */
_Noreturn void ptc_backend_exit(int exit_status);

/* The time of a program that is not being described. False where that is the host's. */
bool ptc_backend_clock(clockid_t clock, int64_t *now_ns);

/* Does what a sleep needs beyond being described, given whether it is over in virtual time. False
 * if the program has yet to sleep on the host. */
bool ptc_backend_sleep(int64_t duration_ns, bool is_over);

/* Makes an address in the program relative to its module, whose path it gives if that is known.
 * False if the module is MPI's or this library. */
bool ptc_backend_locate(uintptr_t *address, char module[PATH_MAX]);

#endif
