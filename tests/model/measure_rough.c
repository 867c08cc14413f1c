/* measure_rough MACHINE EMBEDDING BYTES: each algorithm's time on the engine, and the two rough
 * estimates of it as ratios. docs/performance.md quotes the result. */
#include "best/task_list.h"
#include "values.h"

#include <stdio.h>

enum { SHRINKING = 4 };

static void measure(const ptc_model *model, const ptc_task *task) {
    ptc_prediction exact, extrapolated, formula;
    if (!ptc_prediction_is_rough(model, task) && ptc_predict(model, task, &exact, NULL) == PTC_OK &&
        ptc_predict_within(model, task, (double)exact.transfers / SHRINKING, &extrapolated, NULL) ==
            PTC_OK &&
        ptc_predict_within(model, task, 0, &formula, NULL) == PTC_OK) {
        printf("%-15s %-22s %12.1f us   extrapolated %.2f%s   formula %.2f\n", ptc_task_name(task),
               task->algorithm->name, exact.time_us, extrapolated.time_us / exact.time_us,
               extrapolated.rough ? " " : "=", formula.time_us / exact.time_us);
    }
}

int main(int argc, char **argv) {
    ptc_error error = {"usage: measure_rough MACHINE EMBEDDING BYTES"};
    ptc_embedding *embedding = NULL;
    int64_t bytes = 0;
    if (argc != 4 || ptc_parse_size(argv[3], &bytes, &error) != PTC_OK ||
        ptc_embedding_build(&(ptc_embedding_request){.machine = argv[1], .embedding = argv[2]},
                            &embedding, &error) != PTC_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    const ptc_model model = {embedding, .figures = PTC_LINK_FIGURES_DEFAULT};
    const ptc_algorithm *algorithm;
    for (int32_t row = 0; (algorithm = ptc_algorithm_at(row)); row++) {
        ptc_task task = ptc_collective_task(algorithm->operation, embedding->guest,
                                            embedding->guest->node_count, bytes);
        task.algorithm = algorithm;
        if (!algorithm->native) {
            measure(&model, &task);
        }
    }
    ptc_embedding_destroy(embedding);
    return 0;
}
