#include "judge.h"

#include "allocate.h"
#include "failure.h"

#include <math.h>

/* An algorithm that has always been this many times slower than another is not tried again. */
static const double HOPELESS_RATIO = 3;
/* A replay is the very time to be lowered, so the search may spend so many times more on it. */
enum { REPLAY_ALLOWANCE = 8 };

static ptc_status add_alternative(ptc_judge *judge, ptc_task task, ptc_error *error) {
    if (!PTC_GROW(judge->alternatives, judge->capacity, judge->count)) {
        return PTC_FAIL_MEMORY(error);
    }
    judge->alternatives[judge->count++] = (ptc_alternative){.task = task};
    return PTC_OK;
}

/* Rows that share a cost function send the same messages, so the first stands for them all. */
static ptc_status add_algorithms(ptc_judge *judge, int64_t first, ptc_task task, ptc_error *error) {
    for (int32_t row = 0; (task.algorithm = ptc_algorithm_at(row)); row++) {
        bool is_wanted =
            task.algorithm->operation == task.problem.operation && !task.algorithm->native &&
            (!task.algorithm->applies || task.algorithm->applies(&task.problem, NULL) == PTC_OK);
        for (int64_t i = first; i < judge->count; i++) {
            is_wanted &= judge->alternatives[i].task.algorithm->cost != task.algorithm->cost;
        }
        PTC_TRY(is_wanted ? add_alternative(judge, task, error) : PTC_OK);
    }
    return PTC_OK;
}

ptc_status ptc_judge_create(const ptc_task_list *workload, const ptc_tuning *tuning,
                            ptc_judge *judge, ptc_error *error) {
    *judge = (ptc_judge){workload, tuning,
                         .first = ptc_allocate(workload->count + 1, sizeof *judge->first)};
    if (!judge->first) {
        return PTC_FAIL_MEMORY(error);
    }
    for (int64_t i = 0; i < workload->count; i++) {
        const ptc_task task = workload->items[i].task;
        PTC_TRY(task.kind == PTC_TASK_COLLECTIVE && !task.algorithm
                    ? add_algorithms(judge, judge->count, task, error)
                    : add_alternative(judge, task, error));
        judge->first[i + 1] = judge->count;
    }
    return PTC_OK;
}

void ptc_judge_release(ptc_judge *judge) {
    for (int64_t i = 0; i < judge->count; i++) {
        ptc_graph_release(&judge->alternatives[i].graph);
        ptc_stage_log_release(&judge->alternatives[i].log);
    }
    free(judge->alternatives);
    free(judge->first);
}

const ptc_alternative *ptc_judge_pick(const ptc_judge *judge, int64_t task, bool runner_up) {
    const ptc_alternative *quickest = judge->alternatives + judge->first[task], *second = NULL;
    for (const ptc_alternative *other = quickest + 1;
         other < judge->alternatives + judge->first[task + 1]; other++) {
        if (other->time_us < quickest->time_us) {
            second = quickest;
            quickest = other;
        } else if (!second || other->time_us < second->time_us) {
            second = other;
        }
    }
    return runner_up && second && isfinite(second->time_us) ? second : quickest;
}

/* A rough time says too little to be ranked against an exact one. What is rough on one embedding is
 * so on all. */
static void rule_out_rough(const ptc_model *model, ptc_alternative *first, ptc_alternative *end) {
    bool has_exact = false;
    for (ptc_alternative *way = first; way < end; way++) {
        way->is_rough = ptc_prediction_is_rough(model, &way->task);
        has_exact |= !way->is_rough;
    }
    for (ptc_alternative *way = first; way < end && has_exact; way++) {
        way->least_ratio = way->is_rough ? INFINITY : way->least_ratio;
    }
}

static ptc_status time_alternative(ptc_judge *judge, const ptc_model *model, ptc_alternative *way,
                                   ptc_error *error) {
    ptc_prediction prediction;
    way->task.log = &way->log;
    PTC_TRY(ptc_predict(model, &way->task, &prediction, error));
    way->time_us = prediction.time_us;
    judge->transfers += prediction.transfers;
    return prediction.transfers > 0 && way->graph.event_count == 0
               ? ptc_task_graph(&way->task, model->embedding->guest, &way->graph, error)
               : PTC_OK;
}

static ptc_status time_tasks(ptc_judge *judge, const ptc_model *model, double *time_us,
                             ptc_error *error) {
    const bool is_first = judge->transfers == 0;
    *time_us = 0;
    for (int64_t task = 0; task < judge->workload->count; task++) {
        ptc_alternative *first = judge->alternatives + judge->first[task];
        ptc_alternative *end = judge->alternatives + judge->first[task + 1];
        if (is_first) {
            rule_out_rough(model, first, end);
        }
        for (ptc_alternative *way = first; way < end; way++) {
            way->time_us = INFINITY;
            PTC_TRY(way->least_ratio < HOPELESS_RATIO ? time_alternative(judge, model, way, error)
                                                      : PTC_OK);
        }
        const double quickest_us = ptc_judge_pick(judge, task, false)->time_us;
        for (ptc_alternative *way = first; way < end && quickest_us > 0; way++) {
            const double ratio = way->time_us / quickest_us;
            way->least_ratio = way->least_ratio > 0 ? fmin(way->least_ratio, ratio) : ratio;
        }
        *time_us += judge->workload->items[task].calls * quickest_us;
    }
    return PTC_OK;
}

ptc_status ptc_judge_time(ptc_judge *judge, const ptc_embedding *embedding, double *time_us,
                          ptc_error *error) {
    const ptc_task_list *workload = judge->workload;
    const ptc_model model = {embedding, judge->tuning->figures, .switching = workload->switching};
    if (!workload->recording || judge->transfers == 0) {
        PTC_TRY(time_tasks(judge, &model, time_us, error));
    }
    if (workload->recording) {
        ptc_prediction replayed;
        PTC_TRY(ptc_installed_replayer->time(workload->recording, &model, judge->tuning, &replayed,
                                             error));
        *time_us = replayed.time_us;
        judge->transfers += 1 + replayed.transfers / REPLAY_ALLOWANCE;
    }
    return PTC_OK;
}
