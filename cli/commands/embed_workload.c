#include "embed_workload.h"

#include "document.h"
#include "failure.h"
#include "model/choice.h"

static ptc_status add_time(json_t *record, double time_us, bool rough, ptc_error *error) {
    return ptc_document_add(record, error, "{s:o, s:b}", "workload_us", ptc_json_real(time_us),
                            "rough", rough);
}

ptc_status ptc_record_workload(json_t *document, json_t *record, const ptc_task_list *workload,
                               const ptc_model *model, ptc_error *error) {
    /* A recording is replayed whole, so its time is no sum of tasks. */
    if (workload->recording) {
        ptc_prediction replayed;
        PTC_TRY(ptc_installed_replayer->time(workload->recording, model, NULL, &replayed, error));
        return add_time(record, replayed.time_us, false, error);
    }
    double total_us = 0;
    bool rough = false;
    for (int64_t i = 0; i < workload->count; i++) {
        ptc_task task = workload->items[i].task;
        if (task.kind == PTC_TASK_COLLECTIVE) {
            task.algorithm = ptc_model_choose(model, task.problem, NULL);
        }
        ptc_prediction prediction;
        PTC_TRY(ptc_predict(model, &task, &prediction, error));
        total_us += workload->items[i].calls * prediction.time_us;
        rough |= prediction.rough;
        PTC_TRY(ptc_document_append(
            document, "tasks", error, "{s:O, s:s, s:s?, s:I, s:f, s:o, s:b}", "embedding",
            json_object_get(record, "embedding"), "operation", ptc_task_name(&task), "algorithm",
            task.algorithm ? task.algorithm->name : NULL, "bytes", (json_int_t)task.problem.bytes,
            "calls", workload->items[i].calls, "predicted_us", ptc_json_real(prediction.time_us),
            "rough", prediction.rough));
    }
    return add_time(record, total_us, rough, error);
}
