/* The engine, fed by live ranks. One process of a run holds it, and runs it whenever that process
 * waits. The engine stands still until it has the next op of the rank whose turn it is, so an
 * answer never depends on the order in which the host runs the ranks. */
#ifndef PTC_TIMEKEEPER_H
#define PTC_TIMEKEEPER_H

#include "model/calls.h"
#include "system/post.h"

typedef struct ptc_timekeeper ptc_timekeeper;

/* A process's part in the run. */
typedef struct ptc_live_process {
    ptc_vertex rank;   /* or PTC_NONE */
    ptc_node position; /* in ptc_model_network, or PTC_NONE */
} ptc_live_process;

/* What it points to must last. */
typedef struct ptc_timekeeper_setup {
    ptc_post *post;
    ptc_model model;
    int32_t ranks; /* those that no process holds end at once */
    double compute;
    ptc_algorithm_rules rules;
    const char *(*describe_site)(void *unused, int32_t rank, int32_t site); /* may be NULL */
    void (*hop)(void *context, const ptc_delay *hop);                       /* may be NULL */
    void *hop_context;
    /* Told once, of one rank, when all that do not wait have made PTC_SUSPECT_POLLS. May be NULL.
     */
    void (*suspect_deadlock)(int32_t rank, int32_t site);
    bool fails_alone; /* a failure goes only to this process, which will end the job */
    const ptc_live_process *processes;
    int process_count;
} ptc_timekeeper_setup;

ptc_status ptc_timekeeper_create(const ptc_timekeeper_setup *setup, ptc_timekeeper **keeper,
                                 ptc_error *error);
void ptc_timekeeper_destroy(ptc_timekeeper *keeper);

/* Takes over a PTC_PARCEL_OPS, and runs the engine as far as it can go. */
void ptc_timekeeper_take(ptc_timekeeper *keeper, ptc_parcel *ops);

typedef struct ptc_timekeeper_pace {
    int64_t answers; /* matches and turns included */
    int64_t stalls;  /* how often the engine has stopped for want of an op */
    int awaited_process;
} ptc_timekeeper_pace;

/* Any thread may call it. */
ptc_timekeeper_pace ptc_timekeeper_read_pace(const ptc_timekeeper *keeper);

typedef struct ptc_timekeeper_result {
    const ptc_engine *engine;
    const ptc_engine_setup *setup;
    const ptc_algorithm_rules *rules;
    const char *unreceived; /* says which messages nobody received; NULL if there are none */
} ptc_timekeeper_result;

ptc_timekeeper_result ptc_timekeeper_conclude(const ptc_timekeeper *keeper);

#endif
