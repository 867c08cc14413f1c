#include "verdict.h"

#include "allocate.h"
#include "document.h"
#include "failure.h"
#include "page.h"

#include <math.h>

static int by_ratio(const void *first, const void *second) {
    const ptc_cost *a = first;
    const ptc_cost *b = second;
    return (a->ratio > b->ratio) - (a->ratio < b->ratio);
}

static double hop_us(const ptc_source *source) {
    const double fitted_us = ptc_json_number_at(source->document, "fit.latency_us");
    return isfinite(fitted_us) || ptc_source_basis(source) < PTC_BASIS_SIMULATED
               ? fitted_us
               : ptc_json_number_at(source->document, "figures.latency_us");
}

ptc_status ptc_verdict_reach(const ptc_source *source, ptc_verdict *verdict, ptc_error *error) {
    const json_t *results = json_object_get(source->document, "results");
    ptc_cost *costs = ptc_allocate((int64_t)json_array_size(results), sizeof *costs);
    if (!costs) {
        return PTC_FAIL_MEMORY(error);
    }
    *verdict = (ptc_verdict){.hop_us = hop_us(source)};
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        double ratio = ptc_json_number_at(result, "dilation_cost");
        verdict->failed_count += !ptc_result_counts(result);
        if (ptc_result_counts(result) && ratio > 0) {
            costs[count++] = (ptc_cost){ratio, result};
        }
    }
    qsort(costs, count, sizeof *costs, by_ratio);
    if (count) {
        verdict->case_count = count;
        verdict->median = (costs[(count - 1) / 2].ratio + costs[count / 2].ratio) / 2;
        verdict->least = costs[0];
        verdict->greatest = costs[count - 1];
    }
    free(costs);
    return PTC_OK;
}
