/* The runs of a sweep: one for each machine, embedding and operation. */
#ifndef PTC_CAMPAIGN_H
#define PTC_CAMPAIGN_H

#include "request.h"

enum { PTC_MAX_RUNS = 10000, PTC_RUN_NAME_CAPACITY = 200 };

typedef enum ptc_run_state {
    PTC_RUN_WAITING,
    PTC_RUN_SKIPPED,
    PTC_RUN_KEPT, /* from an earlier sweep */
    PTC_RUN_DONE,
    PTC_RUN_FAILED,
    PTC_RUN_STATES
} ptc_run_state;

typedef struct ptc_run {
    const char *machine, *embedding; /* as typed, or NULL for the default */
    const ptc_benchmark *benchmark;
    /* MACHINE_EMBEDDING_OPERATION, the same for every spelling. A file's part has its checksum. */
    char name[PTC_RUN_NAME_CAPACITY];
    ptc_run_state state;
    ptc_error reason; /* why it was skipped or failed */
} ptc_run;

typedef struct ptc_campaign {
    ptc_run *runs;
    int64_t count, capacity;
} ptc_campaign;

/* Refuses a machine, an embedding or an algorithm that would be wrong in any run, and marks the
 * combinations that cannot apply as skipped. Free `runs` even after a failure. */
ptc_status ptc_campaign_plan(const ptc_sweep_request *request, ptc_campaign *campaign,
                             ptc_error *error);

/* Adds `bench` and its arguments. --dry-run is not among them. */
void ptc_run_arguments(const ptc_sweep_request *request, const ptc_run *run,
                       ptc_command_line *line);

/* ptc_bench_preview of those. */
ptc_status ptc_run_preview(const ptc_sweep_request *request, const ptc_run *run, bool print,
                           ptc_error *error);

#endif
