/* One operation at one size, whose variants are timed side by side. */
#ifndef PTC_CASE_H
#define PTC_CASE_H

#include "bench_options.h"

typedef struct ptc_case {
    const ptc_benchmark *benchmark;
    ptc_variant_set variants;
    const ptc_algorithm *algorithm;        /* NULL: by cost */
    const ptc_algorithm *native_algorithm; /* likewise */
    const ptc_number_type *type;           /* NULL: bytes */
    int64_t bytes;                         /* a whole number of items */
    ptc_vertex root;
    ptc_vertex from, to; /* PTC_NONE until ptc_plan_choose_ends */
    bool reads_keys;     /* from --keys; `bytes` is then the largest block */
    int64_t key_count;
} ptc_case;

/* Of these blocks, over all vertices. */
double ptc_case_total_bytes(const ptc_case *subject, const ptc_network *guest, ptc_blocks blocks);

/* As the algorithms and the cost model see a case. */
ptc_problem ptc_case_problem(const ptc_case *subject, const ptc_network *guest);

/* The length of a ping-pong's route. */
ptc_status ptc_case_hops(const ptc_case *subject, const ptc_embedding *embedding, bool direct,
                         int32_t *hops, ptc_error *error);

static inline int32_t ptc_case_item_bytes(const ptc_case *subject) {
    return subject->type ? subject->type->bytes : 1;
}

#endif
