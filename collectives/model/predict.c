#include "predict.h"

#include "algorithms/algorithm.h"
#include "failure.h"
#include "random.h"
#include "task_runs.h"

#include <math.h>

/* Each limit stands for several seconds, or about a GiB. */
enum {
    MAX_TRANSFERS = 100000000,
    MESSAGES_IN_ANY_CASE = 1 << 22,
    MESSAGES_A_VERTEX = 64,
    MAX_MESSAGES = 1 << 24,
    MAX_SORTED_BYTES = 1 << 28,
    /* A sort's tables, and the distances that far messages need, grow with the square of this. */
    MAX_SQUARED_NODES = 4096,
    SAMPLED_MEMBERS = 16
};

double ptc_predict_message_us(const ptc_model *model, int32_t hops, int64_t bytes) {
    return ptc_switching_message_us(ptc_model_switching(model), &model->figures, hops, bytes);
}

static ptc_cost estimate(const ptc_model *model, const ptc_task *task) {
    ptc_cost_terms terms = ptc_cost_terms_of(model->embedding, &model->figures);
    if (model->direct) {
        terms.hops = terms.load = 1;
    }
    if (task->kind == PTC_TASK_COLLECTIVE) {
        return task->algorithm->cost(&task->problem, &terms);
    }
    const ptc_network *guest = model->embedding->guest;
    const int64_t bytes = task->problem.bytes;
    return (ptc_cost){guest->round_count *
                          ptc_cost_round_us(&model->figures, terms.hops, terms.load, bytes),
                      2.0 * guest->link_count, .bytes = 2.0 * guest->link_count * (double)bytes};
}

/* A message between vertices that share no edge needs a table of the distances to its target. */
static bool needs_too_many_distances(const ptc_model *model, const ptc_task *task) {
    const int64_t nodes = model->embedding->machine->node_count;
    if (nodes <= MAX_SQUARED_NODES) {
        return false;
    }
    ptc_problem problem = task->problem;
    ptc_schedule schedule = {.traffic_only = true};
    int64_t far_steps = 0;
    for (uint64_t sample = 1; sample <= SAMPLED_MEMBERS; sample++) {
        problem.member = (int32_t)(ptc_hash(sample) % (uint64_t)problem.size);
        ptc_schedule_reset(&schedule);
        task->algorithm->build(&problem, &schedule);
        for (int32_t i = 0; i < schedule.step_count; i++) {
            const ptc_step *step = &schedule.steps[i];
            far_steps +=
                step->kind == PTC_STEP_SEND && !step->route &&
                ptc_network_arc(model->embedding->guest, problem.member, step->peer) == PTC_NONE;
        }
    }
    ptc_schedule_release(&schedule);
    return far_steps * problem.size / SAMPLED_MEMBERS * nodes >
           (int64_t)MAX_SQUARED_NODES * MAX_SQUARED_NODES;
}

/* A guess that is the same for every embedding. */
static int32_t typical_hops(const ptc_model *model, const ptc_task *task) {
    const bool is_native = task->kind == PTC_TASK_COLLECTIVE && task->algorithm->native;
    return is_native ? 2 : 1 + (int32_t)sqrt(model->embedding->machine->node_count) / 4;
}

static bool has_too_many_messages(const ptc_model *model, const ptc_task *task) {
    const ptc_problem *problem = &task->problem;
    if (task->kind == PTC_TASK_MESSAGE || task->kind == PTC_TASK_MESSAGE_LIST) {
        return false;
    }
    const double messages = estimate(model, task).messages;
    if (messages > MESSAGES_IN_ANY_CASE +
                       (double)MESSAGES_A_VERTEX * model->embedding->guest->node_count ||
        messages > MAX_MESSAGES || messages * typical_hops(model, task) > MAX_TRANSFERS) {
        return true;
    }
    if (task->kind != PTC_TASK_COLLECTIVE) {
        return false;
    }
    const int32_t most_members = task->algorithm->most_predicted_members;
    if (most_members > 0 && problem->size > most_members) {
        return true;
    }
    return problem->operation == PTC_SORT ? problem->size > MAX_SQUARED_NODES
                                          : needs_too_many_distances(model, task);
}

static bool has_too_many_bytes(const ptc_model *model, const ptc_task *task,
                               double most_transfers) {
    const ptc_problem *problem = &task->problem;
    if (task->kind == PTC_TASK_MESSAGE || task->kind == PTC_TASK_MESSAGE_LIST) {
        return false;
    }
    if (problem->operation == PTC_SORT && problem->bytes > MAX_SORTED_BYTES / problem->size) {
        return true;
    }
    const ptc_cost cost = estimate(model, task);
    const int64_t bytes = (int64_t)(cost.bytes / fmax(cost.messages, 1));
    const int32_t hops = typical_hops(model, task);
    const int64_t parts = ptc_model_parts(model, hops, bytes);
    return parts > 1 && cost.messages * hops * (double)parts > most_transfers;
}

static ptc_task task_on(const ptc_model *model, const ptc_task *given) {
    ptc_task task = *given;
    task.problem = ptc_model_problem(model, task.problem);
    return task;
}

bool ptc_prediction_is_rough(const ptc_model *model, const ptc_task *task) {
    const ptc_task own = task_on(model, task);
    return has_too_many_messages(model, &own) || has_too_many_bytes(model, &own, MAX_TRANSFERS);
}

static ptc_status run_all(const ptc_model *model, const ptc_task *task, ptc_prediction *prediction,
                          ptc_error *error) {
    const int32_t runs = ptc_task_run_count(task, model->embedding->guest);
    double total_ps = 0;
    for (int32_t run = 0; run < runs; run++) {
        ptc_engine_totals totals;
        PTC_TRY(ptc_task_run(model, task, run, &totals, error));
        total_ps += (double)totals.elapsed_ps;
        prediction->transfers += totals.transfers;
    }
    prediction->time_us = total_ps / PTC_PS_A_US / ptc_task_calls(task);
    return PTC_OK;
}

static ptc_task halved(ptc_task task) {
    const int64_t item_bytes = task.problem.item_bytes > 0 ? task.problem.item_bytes : 1;
    task.problem.bytes = task.problem.bytes / item_bytes / 2 * item_bytes;
    return task;
}

/* Where each vertex has a block, the links are full long before there are too many chunks. The time
 * then grows in a straight line, which two smaller sizes give. */
static ptc_status extrapolate(const ptc_model *model, const ptc_task *whole, double most_transfers,
                              ptc_prediction *prediction, ptc_error *error) {
    ptc_task larger = halved(*whole);
    while (has_too_many_bytes(model, &larger, most_transfers)) {
        larger = halved(larger);
    }
    ptc_task smaller = halved(larger);
    smaller.log = NULL;
    PTC_TRY(run_all(model, &smaller, prediction, error));
    const double smaller_us = prediction->time_us;
    PTC_TRY(run_all(model, &larger, prediction, error));
    prediction->time_us += fmax(prediction->time_us - smaller_us, 0) *
                           (double)(whole->problem.bytes - larger.problem.bytes) /
                           fmax((double)(larger.problem.bytes - smaller.problem.bytes), 1);
    prediction->rough = true;
    return PTC_OK;
}

ptc_status ptc_predict_within(const ptc_model *model, const ptc_task *task, double most_transfers,
                              ptc_prediction *prediction, ptc_error *error) {
    const ptc_task whole = task_on(model, task);
    if (whole.kind == PTC_TASK_COLLECTIVE && whole.algorithm->applies) {
        PTC_TRY(whole.algorithm->applies(&whole.problem, error));
    }
    *prediction = (ptc_prediction){0};
    const bool has_formula_only = most_transfers == 0 || has_too_many_messages(model, &whole);
    if (!has_formula_only && !has_too_many_bytes(model, &whole, most_transfers)) {
        return run_all(model, &whole, prediction, error);
    }
    if (!has_formula_only && whole.kind == PTC_TASK_COLLECTIVE &&
        whole.problem.operation >= PTC_GATHER) {
        return extrapolate(model, &whole, most_transfers, prediction, error);
    }
    *prediction = (ptc_prediction){estimate(model, &whole).time_us, .rough = true};
    return PTC_OK;
}

ptc_status ptc_predict(const ptc_model *model, const ptc_task *task, ptc_prediction *prediction,
                       ptc_error *error) {
    return ptc_predict_within(model, task, MAX_TRANSFERS, prediction, error);
}
