/* This process's part in the job, from MPI_Init to MPI_Finalize. */
#ifndef PTC_JOB_H
#define PTC_JOB_H

#include "abi/calls.h"

#include "describe/computation.h"
#include "program_time.h"
#include "settings/run_settings.h"
#include "transfer.h"

#include <pthread.h>

/* What the statistics add up over the ranks, besides traffic. Nothing but int64_t. */
typedef struct ptc_tally {
    int64_t let_through[PTC_CALL_COUNT];
    int64_t file_calls[PTC_CALL_COUNT], file_ns[PTC_CALL_COUNT];
    int64_t bound_threads;
    int64_t omissions[PTC_OMISSION_COUNT];
} ptc_tally;

extern struct ptc_job {
    bool running;
    bool threaded; /* more than one thread may want the runtime */
    _Atomic int window_count;
    int64_t turns_due; /* accesses to its windows that the engine has served, and it has not */
    ptc_runtime *runtime;
    ptc_embedding *embedding;
    ptc_run_settings settings;
    ptc_placement placement;
    MPI_Comm world;   /* the program's: the ranks that hold its vertices, in vertex order */
    MPI_Comm private; /* this rank alone */
    int ranks;        /* the size of that world */
    int thread_level; /* as the program was told */
    int max_tag;
    ptc_tally tally;
} ptc_job;

/* Collective, once the machine is idle: publishes the results and frees the machine. */
void ptc_job_conclude(ptc_program_time time);

/* Says why, and ends every rank. */
_Noreturn void ptc_job_stop(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same, with the runtime's own words for its failure. */
_Noreturn void ptc_job_stop_on_fault(ptc_status status);

static inline void ptc_job_check(ptc_status status) {
    if (status != PTC_OK) {
        ptc_job_stop_on_fault(status);
    }
}

/* Zeroed, and never NULL: the other ranks could not go on without this one. */
void *ptc_job_allocate(int64_t count, size_t item_bytes);

/* The thread takes no signals, since the program's handlers expect the program's threads. */
void ptc_job_start_thread(pthread_t *thread, void *(*run)(void *));

#endif
