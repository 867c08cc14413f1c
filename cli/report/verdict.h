/* What a result file says that its embedding costs. */
#ifndef PTC_VERDICT_H
#define PTC_VERDICT_H

#include "source.h"

typedef struct ptc_cost {
    double ratio; /* routed ÷ direct */
    const json_t *result;
} ptc_cost;

typedef struct ptc_verdict {
    size_t case_count; /* that have a ratio; with none, the next three are not set */
    double median;
    ptc_cost least, greatest;
    size_t failed_count;
    double hop_us; /* fitted, or a modelled link's latency, or NaN */
} ptc_verdict;

ptc_status ptc_verdict_reach(const ptc_source *source, ptc_verdict *verdict, ptc_error *error);

#endif
