/* The inside of a group and of a call under way, shared by group.c, collective.c and executor.c. */
#ifndef PTC_GROUP_H
#define PTC_GROUP_H

#include "binding.h"
#include "live_calls.h"
#include "transfer.h"

/* A schedule, and what it was built for. */
typedef struct ptc_program {
    ptc_problem problem;
    const ptc_algorithm *asked; /* NULL: by cost */
    ptc_call_report report;     /* its algorithm is NULL until it is built */
    ptc_schedule schedule;
    int32_t users;

    /* Where the runtime describes its calls: the CPU time that the current call has spent on
     * arithmetic, the bytes that it combined in that time, and the rate of the call before. */
    ptc_ps arithmetic_ps;
    int64_t combined_bytes;
    double combine_ps_a_byte;
} ptc_program;

typedef struct ptc_execution ptc_execution;

/* What all groups on a runtime share. */
typedef struct ptc_shared_state {
    ptc_runtime *runtime;
    ptc_cost_terms terms;
    bool counts_arithmetic; /* its CPU time passes on the runtime's clock */
    ptc_group *whole;
    ptc_execution *idle_executions;
} ptc_shared_state;

enum { PTC_CACHED_PROGRAMS = 8 };

/* A message's tag has the call's number in its low bits, where the runtime can abbreviate it, and
 * the step's tag above. */
enum { PTC_CALL_NUMBERS = INT32_MAX / PTC_STEP_TAGS + 1 };

struct ptc_group {
    ptc_shared_state *shared;
    ptc_vertex *peers; /* by member; NULL if they are the members' own numbers */
    int32_t size, member;
    bool petersen;
    bool native;                    /* it takes native algorithms where they apply */
    const ptc_embedding *embedding; /* as in a ptc_problem */
    uint32_t context;
    int64_t engine_context;
    uint32_t calls;  /* made so far, refused ones included */
    int32_t holders; /* its owner, and the calls under way */
    const ptc_algorithm *preferred[PTC_OPERATION_COUNT];
    const ptc_algorithm *last_algorithm;
    int32_t last_program, next_eviction;
    ptc_program programs[PTC_CACHED_PROGRAMS];
};

static inline ptc_vertex ptc_group_peer(const ptc_group *group, int32_t member) {
    return group->peers ? group->peers[member] : member;
}

/* How far a step's message has got. */
typedef struct ptc_slot {
    enum { PTC_SLOT_UNSTARTED, PTC_SLOT_PENDING, PTC_SLOT_WATCHED, PTC_SLOT_DONE } state;
    ptc_request *request;
    ptc_execution *run;
} ptc_slot;

/* One call. Afterwards it waits, with its memory, for another. */
struct ptc_execution {
    ptc_execution *next_idle;
    ptc_runtime *runtime;
    ptc_group *group;
    ptc_binding binding;
    ptc_call call;        /* as last bound, if it is `repeatable` */
    bool repeatable;      /* the same call on the same group can use the binding as it stands */
    ptc_program *program; /* one of the group's, or `own_program` */
    ptc_program own_program;
    ptc_memory memory;
    ptc_store slots;
    int32_t lane_next[PTC_MAX_LANES];
    int32_t settled; /* the steps before this are complete */
    int32_t open_messages;
    int32_t number; /* among the group's calls */
    ptc_status status;
    ptc_request *request; /* NULL in a blocking call */
    ptc_call_report *report;
};

/* call_ops.c, where the runtime describes its calls. Each puts the op for what it is given. */
void ptc_group_describe(ptc_group *group);
void ptc_execution_describe(ptc_execution *run);
/* After the call. The engine is told the time of a reduction's arithmetic ahead, from the same call
 * before it. Where there was none, and for a sort, this puts it now. */
void ptc_program_describe_arithmetic(ptc_program *program, ptc_runtime *runtime);

/* executor.c */

/* Appends the next stage's steps to an emptied schedule, and counts their messages. */
void ptc_program_build(ptc_program *program, const ptc_group *group, const ptc_problem *problem);
/* Runs a bound call's program to its end, or with a request sets it going. It takes the run over.
 * A run that `repeats` its last call has the memory for it already. */
ptc_status ptc_execution_start(ptc_execution *run, bool repeats);
void ptc_execution_destroy(ptc_execution *run);

/* Makes it idle. */
static inline void ptc_execution_retire(ptc_execution *run, ptc_shared_state *shared) {
    run->next_idle = shared->idle_executions;
    shared->idle_executions = run;
}

/* For when a program or a group that they may have used is gone. */
static inline void ptc_executions_forget(ptc_shared_state *shared) {
    for (ptc_execution *run = shared->idle_executions; run; run = run->next_idle) {
        run->repeatable = false;
    }
}

#endif
