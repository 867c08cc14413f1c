/* Runs schedules. It goes as far as the messages allow, and is called again by the completion of a
 * message or by a blocking call's loop. A step that fails does not stop the rest, on which other
 * members depend. */
#include "group.h"

#include "emulator.h"
#include "failure.h"

#include <stdlib.h>
#include <string.h>

static bool advance(ptc_execution *run);
static inline ptc_status finish(ptc_execution *run);

static void note(ptc_execution *run, ptc_status status) {
    if (run->status == PTC_OK) {
        run->status = status;
    }
}

static ptc_slot *slots_of(const ptc_execution *run) {
    return (ptc_slot *)run->slots.data;
}

void ptc_program_build(ptc_program *program, const ptc_group *group, const ptc_problem *problem) {
    ptc_call_report *report = &program->report;
    ptc_runtime *runtime = group->shared->runtime;
    /* A sort does its sorting and merging as it builds each stage. */
    double begun = problem->operation == PTC_SORT ? ptc_arithmetic_begin(runtime) : 0;
    report->algorithm->build(problem, &program->schedule);
    program->arithmetic_ps += begun > 0 ? ptc_arithmetic_end(runtime, begun) : 0;
    const ptc_network *peers = ptc_runtime_peers(runtime);
    ptc_vertex own = ptc_group_peer(group, group->member);
    for (int32_t i = 0; i < program->schedule.step_count; i++) {
        const ptc_step *step = &program->schedule.steps[i];
        if (step->kind == PTC_STEP_SEND) {
            report->messages++;
            report->bytes += step->bytes;
            int32_t hops;
            report->far_messages +=
                ptc_step_route(&program->schedule, step, &hops)
                    ? hops > 1
                    : ptc_network_arc(peers, own, ptc_group_peer(group, step->peer)) == PTC_NONE;
        }
    }
}

/* False if it cannot be run. */
static bool begin_stage(ptc_execution *run) {
    const ptc_schedule *schedule = &run->program->schedule;
    int64_t slot_bytes = schedule->step_count * (int64_t)sizeof(ptc_slot);
    if (schedule->failed || !ptc_store_grow(&run->memory.scratch, schedule->scratch_bytes) ||
        !ptc_store_grow(&run->slots, slot_bytes)) {
        note(run, PTC_FAIL_MEMORY(ptc_runtime_error_slot(run->runtime)));
        run->repeatable = false;
        return false;
    }
    if (schedule->mismatched) {
        note(run, PTC_FAIL(ptc_runtime_error_slot(run->runtime), PTC_ERR_INPUT,
                           "the members of this %s disagree about the size of a block",
                           ptc_operation_name(run->binding.problem.operation)));
    }
    for (int32_t lane = 0; lane <= schedule->last_lane; lane++) {
        run->lane_next[lane] = schedule->lane_start[lane];
    }
    /* Only another lane can wait for a step that has not started. */
    for (int32_t i = 0; schedule->last_lane > 0 && i < schedule->step_count; i++) {
        slots_of(run)[i].state = PTC_SLOT_UNSTARTED;
    }
    run->settled = 0;
    run->open_messages = 0;
    return true;
}

static ptc_status send_along(ptc_execution *run, const ptc_step *step, const char *data,
                             ptc_envelope to, ptc_request **request) {
    ptc_route route = {0};
    route.nodes = (ptc_node *)ptc_step_route(&run->program->schedule, step, &route.hops);
    return ptc_transfer_send_along(run->runtime, data, step->bytes, to, route, request);
}

__attribute__((always_inline)) static inline void
start_message(ptc_execution *run, const ptc_step *step, bool sends, ptc_slot *slot) {
    ptc_envelope envelope = {.context = run->group->context,
                             .peer = ptc_group_peer(run->group, step->peer),
                             .tag = step->tag * PTC_CALL_NUMBERS + run->number};
    /* An empty message needs no buffer, but the runtime's short cut wants an address. */
    char *data =
        step->bytes ? ptc_memory_at(&run->memory, sends ? step->from : step->to) : (char *)run;
    ptc_status status =
        !sends ? ptc_transfer_recv_bytes(run->runtime, data, step->bytes, envelope, &slot->request)
        : step->route ? send_along(run, step, data, envelope, &slot->request)
                      : ptc_transfer_dispatch_bytes(run->runtime, data, step->bytes, envelope,
                                                    &slot->request);
    slot->state = PTC_SLOT_DONE;
    if (status != PTC_OK) {
        note(run, status);
    } else if (slot->request) {
        slot->state = PTC_SLOT_PENDING;
        run->open_messages++;
    }
}

static ptc_status differing_counts(ptc_execution *run, const ptc_step *step, ptc_status status) {
    return PTC_FAIL(
        ptc_runtime_error_slot(run->runtime), status == PTC_OK ? PTC_ERR_INPUT : status,
        "the members disagree about the call or its size: in this %s, member %d sent %s "
        "than the %lld bytes that member %d expects",
        ptc_operation_name(run->binding.problem.operation), step->peer,
        status == PTC_OK ? "less" : "more", (long long)step->bytes, run->group->member);
}

static inline void record(ptc_execution *run, int32_t index, ptc_status status,
                          const ptc_receipt *receipt) {
    const ptc_step *step = &run->program->schedule.steps[index];
    slots_of(run)[index].state = PTC_SLOT_DONE;
    run->open_messages--;
    bool is_short = status == PTC_OK && step->kind == PTC_STEP_RECV && receipt->bytes < step->bytes;
    if (run->status == PTC_OK) {
        run->status =
            is_short || status == PTC_ERR_TRUNCATED ? differing_counts(run, step, status) : status;
    }
}

static void message_completed(void *context, ptc_status status, const ptc_receipt *receipt) {
    ptc_slot *slot = context;
    ptc_execution *run = slot->run;
    record(run, (int32_t)(slot - slots_of(run)), status, receipt);
    if (advance(run)) {
        finish(run);
    }
}

/* Fails only if the runtime has. */
__attribute__((always_inline)) static inline ptc_status await(ptc_execution *run, int32_t step) {
    ptc_slot *slot = &slots_of(run)[step];
    if (slot->state == PTC_SLOT_PENDING) {
        ptc_receipt receipt;
        ptc_status status = ptc_request_wait(run->runtime, &slot->request, &receipt);
        if (slot->request) {
            return status;
        }
        record(run, step, status, &receipt);
    }
    return PTC_OK;
}

static void collect(ptc_execution *run, int32_t step) {
    ptc_slot *slot = &slots_of(run)[step];
    if (ptc_request_done(slot->request)) {
        await(run, step);
    } else if (run->request) {
        slot->state = PTC_SLOT_WATCHED;
        slot->run = run;
        ptc_request_then(run->runtime, slot->request, message_completed, slot);
    }
}

static inline bool is_complete(ptc_execution *run, int32_t step) {
    if (slots_of(run)[step].state == PTC_SLOT_PENDING) {
        collect(run, step);
    }
    return slots_of(run)[step].state == PTC_SLOT_DONE;
}

static inline void compute(ptc_execution *run, const ptc_step *step) {
    const char *from = ptc_memory_at(&run->memory, step->from);
    char *to = ptc_memory_at(&run->memory, step->to);
    ptc_combiner *combiner = &run->binding.combiner;
    if (step->kind == PTC_STEP_COPY) {
        if (from != to) { /* in place, the input is a part of the output */
            memmove(to, from, (size_t)step->bytes);
        }
    } else if (run->program->schedule.combine) {
        run->program->schedule.combine(from, to);
    } else if (step->bytes <= PTC_FEW_BYTES && combiner->of_few) {
        combiner->of_few(from, to, step->bytes);
    } else {
        double begun =
            run->group->shared->counts_arithmetic ? ptc_arithmetic_begin(run->runtime) : 0;
        note(run, ptc_combiner_apply(combiner, run->runtime, from, to, step->bytes));
        if (begun > 0) {
            run->program->arithmetic_ps += ptc_arithmetic_end(run->runtime, begun);
            run->program->combined_bytes += step->bytes;
        }
    }
}

__attribute__((always_inline)) static inline void work(ptc_execution *run, const ptc_step *step,
                                                       ptc_slot *slot) {
    if (step->kind == PTC_STEP_SEND) {
        start_message(run, step, true, slot);
    } else if (step->kind == PTC_STEP_RECV) {
        start_message(run, step, false, slot);
    } else {
        compute(run, step);
        slot->state = PTC_SLOT_DONE;
    }
}

/* Returns the step at which the lane stops. */
static int32_t advance_lane(ptc_execution *run, int32_t next, int32_t end) {
    const ptc_step *steps = run->program->schedule.steps;
    for (; next < end; next++) {
        const ptc_step *step = &steps[next];
        ptc_slot *slot = &slots_of(run)[next];
        if (step->kind != PTC_STEP_WAIT) {
            work(run, step, slot);
        } else if (is_complete(run, step->awaited)) {
            slot->state = PTC_SLOT_DONE;
        } else {
            break;
        }
    }
    return next;
}

/* A step waits only for an earlier one, so one pass over the lanes takes them all as far as they
 * can go. */
static bool advance_stage(ptc_execution *run) {
    const ptc_schedule *schedule = &run->program->schedule;
    bool ended = true;
    for (int32_t lane = 0; lane <= schedule->last_lane; lane++) {
        int32_t end = ptc_schedule_lane_end(schedule, lane);
        run->lane_next[lane] = advance_lane(run, run->lane_next[lane], end);
        ended &= run->lane_next[lane] == end;
    }
    while (ended && run->open_messages > 0 && is_complete(run, run->settled)) {
        run->settled++;
    }
    return ended && run->open_messages == 0;
}

/* True once the call is over. */
static bool advance(ptc_execution *run) {
    ptc_schedule *schedule = &run->program->schedule;
    while (advance_stage(run)) {
        if (!schedule->more || run->status != PTC_OK) {
            return true;
        }
        ptc_schedule_next_stage(schedule);
        ptc_program_build(run->program, run->group, &run->binding.problem);
        if (!begin_stage(run)) {
            return true;
        }
    }
    return false;
}

static inline ptc_status finish(ptc_execution *run) {
    ptc_status status =
        run->repeatable ? run->status : ptc_binding_close(&run->binding, run->runtime, run->status);
    if (run->report) {
        *run->report = run->program->report;
    }
    if (run->request) {
        ptc_request_complete(run->runtime, run->request, status);
    }
    if (run->program->arithmetic_ps > 0) {
        ptc_program_describe_arithmetic(run->program, run->runtime);
    }
    run->program->users--;
    ptc_execution_retire(run, run->group->shared);
    if (run->group->holders > 1) {
        run->group->holders--;
    } else {
        ptc_group_destroy(run->group);
    }
    return status;
}

/* A blocking call with one lane and one stage has nothing else to attend to, so it waits where it
 * stands. */
static inline ptc_status run_straight_through(ptc_execution *run) {
    const ptc_schedule *schedule = &run->program->schedule;
    const ptc_step *step = schedule->steps;
    ptc_slot *slot = slots_of(run);
    for (int32_t left = schedule->step_count; left > 0; left--, step++, slot++) {
        if (step->kind == PTC_STEP_WAIT) {
            PTC_TRY(await(run, step->awaited));
            slot->state = PTC_SLOT_DONE;
        } else {
            work(run, step, slot);
        }
    }
    for (int32_t open = 0; run->open_messages > 0; open++) {
        PTC_TRY(await(run, open));
    }
    return finish(run);
}

ptc_status ptc_execution_start(ptc_execution *run, bool repeats) {
    const ptc_schedule *schedule = &run->program->schedule;
    bool blocks = !run->request;
    run->program->users++;
    run->group->holders++;
    run->status = PTC_OK;
    if (blocks && schedule->last_lane == 0 && !schedule->more) {
        return repeats || begin_stage(run) ? run_straight_through(run) : finish(run);
    }
    bool over = !begin_stage(run) || advance(run);
    while (!over && blocks) {
        /* After a fault MPI may still use the run's memory, so it is never freed. */
        PTC_TRY(ptc_progress_wait(run->runtime));
        over = advance(run);
    }
    ptc_status status = over ? finish(run) : PTC_OK;
    return blocks ? status : PTC_OK;
}

void ptc_execution_destroy(ptc_execution *run) {
    ptc_binding_release(&run->binding);
    ptc_schedule_release(&run->own_program.schedule);
    ptc_store_release(&run->memory.scratch);
    ptc_store_release(&run->memory.state);
    ptc_store_release(&run->slots);
    free(run);
}
