/* The public calls as operations for the engine, with the program's computation between them. */
#include "live_state.h"

#include "allocate.h"
#include "checks.h"
#include "platform.h"
#include "request.h"

#include <math.h>

static bool counts_computation(const ptc_runtime *runtime) {
    return runtime->settings.is_program && runtime->settings.compute > 0;
}

static ptc_ps cpu_since(const ptc_runtime *runtime, double mark_s) {
    const double cost_s = runtime->live ? runtime->live->reading_cost_s : 0;
    return (ptc_ps)(fmax(0, ptc_thread_cpu_s() - mark_s - cost_s) * PTC_PS_A_SECOND);
}

void ptc_live_start(ptc_runtime *runtime) {
    enum { TRIALS = 64 };
    double *cost_s = &runtime->live->reading_cost_s;
    for (int trial = 0; trial < TRIALS && runtime->settings.compute > 0; trial++) {
        const double first_s = ptc_thread_cpu_s();
        *cost_s = fmin(trial > 0 ? *cost_s : INFINITY, ptc_thread_cpu_s() - first_s);
    }
    ptc_live_leave(runtime, PTC_OK);
}

static ptc_status await_answer(ptc_runtime *runtime) {
    while (runtime->live->timeline.is_asking) {
        PTC_TRY(ptc_progress_wait(runtime));
    }
    return runtime->fault;
}

ptc_status ptc_live_enter(ptc_runtime *runtime) {
    ptc_timeline *line = &runtime->live->timeline;
    PTC_TRY(runtime->fault);
    if (runtime->live->has_ended) {
        return PTC_OK;
    }
    if (counts_computation(runtime)) {
        const ptc_ps gap_ps = cpu_since(runtime, runtime->live->left_cpu_s);
        ptc_timeline_put(line, &(ptc_op){.kind = PTC_OP_COMPUTE, .duration_ps = gap_ps});
    }
    if (ptc_timeline_is_too_far_ahead(line)) {
        ptc_timeline_ask_time(line);
    }
    return await_answer(runtime);
}

ptc_status ptc_live_leave(ptc_runtime *runtime, ptc_status status) {
    runtime->live->left_cpu_s = counts_computation(runtime) ? ptc_thread_cpu_s() : 0;
    return status;
}

void ptc_live_sleep(ptc_runtime *runtime, ptc_ps duration_ps) {
    if (ptc_live_enter(runtime) == PTC_OK) {
        ptc_timeline_put(&runtime->live->timeline,
                         &(ptc_op){PTC_OP_SLEEP, .duration_ps = duration_ps});
        ptc_live_leave(runtime, PTC_OK);
    }
}

double ptc_arithmetic_begin(const ptc_runtime *runtime) {
    return runtime->settings.compute > 0 && !runtime->settings.described ? ptc_thread_cpu_s() : 0;
}

ptc_ps ptc_arithmetic_end(ptc_runtime *runtime, double begun) {
    const ptc_ps cpu_ps = begun > 0 ? cpu_since(runtime, begun) : 0;
    if (cpu_ps > 0 && !runtime->live) {
        ptc_platform_spend(runtime, runtime->settings.compute * (double)cpu_ps / PTC_PS_A_SECOND);
    }
    return runtime->live ? cpu_ps : 0;
}

static int32_t take_number(ptc_live *live) {
    return live->spare_count > 0 ? live->spare_numbers[--live->spare_count] : ++live->numbers;
}

int32_t ptc_live_number(ptc_runtime *runtime, ptc_request *request) {
    return request->numbers[request->numbers[0] != 0] = take_number(runtime->live);
}

static void give_numbers_back(ptc_live *live, const int32_t *numbers, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (PTC_GROW(live->spare_numbers, live->spare_capacity, live->spare_count)) {
            live->spare_numbers[live->spare_count++] = numbers[i];
        }
    }
}

ptc_status ptc_described_send(ptc_runtime *runtime, const void *buffer, int64_t count,
                              MPI_Datatype type, ptc_envelope to, ptc_request **request) {
    PTC_TRY(ptc_transfer_send(runtime, buffer, count, type, to, false, request));
    ptc_timeline_put(&runtime->live->timeline,
                     &(ptc_op){PTC_OP_SEND, .request = ptc_live_number(runtime, *request),
                               .peer = to.peer, .tag = to.tag, .bytes = (*request)->bytes});
    return PTC_OK;
}

/* The op comes first, since the receive may have to follow it. */
ptc_status ptc_described_recv(ptc_runtime *runtime, void *buffer, int64_t count, MPI_Datatype type,
                              ptc_envelope from, ptc_request **request) {
    *request = NULL;
    PTC_TRY(ptc_transfer_check(runtime, buffer, count, type, from, true, &(ptc_type_layout){0}));
    const ptc_op op = {PTC_OP_RECEIVE, .request = take_number(runtime->live),
                       .peer = from.peer == PTC_ANY_VERTEX ? PTC_ANY : from.peer,
                       .tag = from.tag == PTC_ANY_TAG ? PTC_ANY : from.tag};
    ptc_timeline_put(&runtime->live->timeline, &op);
    PTC_TRY(ptc_transfer_recv(runtime, buffer, count, type, from, request));
    (*request)->numbers[0] = op.request;
    return PTC_OK;
}

ptc_status ptc_described_wait(ptc_runtime *runtime, ptc_request **request, bool *done,
                              ptc_receipt *receipt) {
    ptc_timeline *line = &runtime->live->timeline;
    const int32_t *numbers = (*request)->numbers, count = (numbers[0] != 0) + (numbers[1] != 0);
    const ptc_op op = {PTC_OP_WAIT, .polls = done, .requests = {numbers, count}, .wanted = count,
                       .keeps_numbers = done};
    if (done) {
        ptc_timeline_ask(line, &op);
        PTC_TRY(await_answer(runtime));
        if (!(*done = line->outcome.found)) {
            return PTC_OK;
        }
    } else {
        ptc_timeline_put(line, &op);
    }
    give_numbers_back(runtime->live, numbers, count);
    return ptc_request_wait(runtime, request, receipt);
}

ptc_ps ptc_described_time(ptc_runtime *runtime) {
    ptc_timeline *line = &runtime->live->timeline;
    if (ptc_live_enter(runtime) == PTC_OK && !runtime->live->has_ended) {
        ptc_timeline_ask(line, &(ptc_op){.kind = PTC_OP_COMPUTE});
        ptc_live_leave(runtime, await_answer(runtime));
        return line->outcome.now_ps;
    }
    return line->told_ps;
}
