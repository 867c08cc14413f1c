/* Starting a call: binding its buffers, and finding or building its schedule. */
#include "group.h"

#include "emulator.h"
#include "failure.h"

#include <stdlib.h>

static ptc_status describe(ptc_group *group, const ptc_call *call, ptc_execution **taken) {
    ptc_shared_state *shared = group->shared;
    ptc_execution *run = shared->idle_executions;
    if (run) {
        shared->idle_executions = run->next_idle;
    } else if (!(run = calloc(1, sizeof *run))) {
        return PTC_FAIL_MEMORY(ptc_runtime_error_slot(shared->runtime));
    }
    run->runtime = shared->runtime;
    run->group = group;
    run->repeatable = false;
    run->binding.problem.size = group->size;
    run->binding.problem.member = group->member;
    run->binding.problem.petersen = group->petersen;
    run->binding.problem.embedding = group->embedding;
    run->binding.problem.figures = shared->terms.figures;
    run->binding.problem.native = group->native || call->native;
    ptc_status status = ptc_binding_describe(&run->binding, run->runtime, call);
    if (status != PTC_OK) {
        ptc_execution_retire(run, shared);
    }
    *taken = run;
    return status;
}

static const ptc_algorithm *asked_for(const ptc_group *group, const ptc_call *call) {
    return call->algorithm ? call->algorithm : group->preferred[call->operation];
}

static ptc_status choose(const ptc_execution *run, const ptc_algorithm *asked,
                         const ptc_algorithm **algorithm) {
    const ptc_problem *problem = &run->binding.problem;
    ptc_error *error = ptc_runtime_error_slot(run->runtime);
    if (asked && asked->operation != problem->operation) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "%s is an algorithm for %s, not for %s", asked->name,
                        ptc_operation_name(asked->operation),
                        ptc_operation_name(problem->operation));
    }
    if (asked && asked->applies) {
        PTC_TRY(asked->applies(problem, error));
    }
    *algorithm = asked ? asked : ptc_algorithm_choose(problem, &run->group->shared->terms);
    return PTC_OK;
}

static inline bool serves(const ptc_program *program, const ptc_problem *problem,
                          const ptc_algorithm *asked) {
    const ptc_problem *built = &program->problem;
    return built->operation == problem->operation && built->bytes == problem->bytes &&
           built->root == problem->root && built->item_bytes == problem->item_bytes &&
           built->commutative == problem->commutative && built->in_place == problem->in_place &&
           built->native == problem->native && program->asked == asked && program->report.algorithm;
}

static ptc_program *find_cached(ptc_group *group, const ptc_problem *problem,
                                const ptc_algorithm *asked) {
    for (int32_t i = 0; i < PTC_CACHED_PROGRAMS && !problem->varying; i++) {
        int32_t index = (group->last_program + i) % PTC_CACHED_PROGRAMS;
        if (serves(&group->programs[index], problem, asked)) {
            group->last_program = index;
            return &group->programs[index];
        }
    }
    return NULL;
}

static ptc_status build(ptc_execution *run, const ptc_algorithm *asked) {
    ptc_group *group = run->group;
    const ptc_problem *problem = &run->binding.problem;
    const ptc_algorithm *algorithm;
    PTC_TRY(choose(run, asked, &algorithm));
    ptc_program *program = &run->own_program;
    program->schedule.memory = &run->memory;
    if (!problem->varying && group->programs[group->next_eviction].users == 0) {
        group->last_program = group->next_eviction;
        program = &group->programs[group->last_program];
        group->next_eviction = (group->next_eviction + 1) % PTC_CACHED_PROGRAMS;
        ptc_executions_forget(group->shared);
    }
    program->problem = *problem;
    program->asked = asked;
    program->combine_ps_a_byte = 0;
    program->report = (ptc_call_report){.algorithm = algorithm};
    ptc_schedule_reset(&program->schedule);
    ptc_program_build(program, group, problem);
    if (program->schedule.failed) {
        program->report.algorithm = NULL;
        return PTC_FAIL_MEMORY(ptc_runtime_error_slot(run->runtime));
    }
    run->program = program;
    return PTC_OK;
}

static ptc_status prepare(ptc_execution *run, const ptc_call *call, bool blocks) {
    ptc_binding *binding = &run->binding;
    PTC_TRY(ptc_binding_open(binding, run->runtime, call->types_stay || blocks));
    run->memory.input = binding->input.packed;
    run->memory.output = binding->output.packed;
    const ptc_algorithm *asked = asked_for(run->group, call);
    run->program = find_cached(run->group, &binding->problem, asked);
    if (!run->program) {
        PTC_TRY(build(run, asked));
    }
    run->call = *call;
    run->repeatable = run->program != &run->own_program && ptc_binding_is_lasting(binding);
    return PTC_OK;
}

static bool is_same_buffer(const ptc_buffer *one, const ptc_buffer *other) {
    return one->base == other->base && one->count == other->count && one->type == other->type;
}

/* An iterative code makes the same call again and again. Checking a short one afresh would take a
 * third as long as its message. */
static inline ptc_execution *take_repeat(ptc_group *group, const ptc_call *call) {
    ptc_execution *run = group->shared->idle_executions;
    if (!run || !run->repeatable || run->group != group) {
        return NULL;
    }
    const ptc_call *last = &run->call;
    if (call->operation != last->operation || call->varying || call->root != last->root ||
        call->op != last->op || (group->native || call->native) != run->binding.problem.native ||
        !is_same_buffer(&call->send, &last->send) || !is_same_buffer(&call->recv, &last->recv) ||
        run->program->asked != asked_for(group, call)) {
        return NULL;
    }
    group->shared->idle_executions = run->next_idle;
    return run;
}

/* A call that this member refuses has a number too, since the others may run it. */
static inline int32_t next_number(ptc_group *group) {
    return (int32_t)(group->calls++ % PTC_CALL_NUMBERS);
}

static inline void assign(ptc_execution *run, const ptc_call *call, int32_t number,
                          ptc_request *request) {
    run->request = request;
    run->report = call->report;
    run->number = number;
    run->group->last_algorithm = run->program->report.algorithm;
}

static ptc_status start(ptc_group *group, const ptc_call *call, ptc_request **request) {
    const int32_t number = next_number(group);
    ptc_status status = PTC_OK;
    ptc_execution *run = take_repeat(group, call);
    if (!run) {
        PTC_TRY(describe(group, call, &run));
        status = prepare(run, call, !request);
    }
    if (status == PTC_OK && request) {
        status = ptc_request_create(run->runtime, request);
    }
    if (status != PTC_OK) {
        run->repeatable = false;
        ptc_binding_close(&run->binding, run->runtime, status);
        ptc_execution_retire(run, group->shared);
        return status;
    }
    assign(run, call, number, request ? *request : NULL);
    if (ptc_runtime_describes(run->runtime)) {
        ptc_execution_describe(run);
    }
    return ptc_execution_start(run, false);
}

ptc_status ptc_collective_start(ptc_group *group, const ptc_call *call, ptc_request **request) {
    if (request) {
        *request = NULL;
    }
    if (!group) {
        return PTC_ERR_INPUT;
    }
    ptc_runtime *runtime = group->shared->runtime;
    const bool describes = ptc_runtime_describes(runtime);
    ptc_execution *repeat = request || describes ? NULL : take_repeat(group, call);
    if (repeat) {
        assign(repeat, call, next_number(group), NULL);
        return ptc_execution_start(repeat, true);
    }
    PTC_TRY(describes ? ptc_live_enter(runtime) : PTC_OK);
    const ptc_status status = start(group, call, request);
    return describes ? ptc_live_leave(runtime, status) : status;
}

ptc_status ptc_collective_plan(ptc_group *group, const ptc_call *call) {
    ptc_execution *run;
    PTC_TRY(describe(group, call, &run));
    const ptc_problem *problem = &run->binding.problem;
    const ptc_algorithm *asked = asked_for(group, call);
    ptc_status status =
        problem->varying || find_cached(group, problem, asked) ? PTC_OK : build(run, asked);
    ptc_execution_retire(run, group->shared);
    return status;
}

void ptc_group_skip_call(ptc_group *group) {
    group->calls++;
}
