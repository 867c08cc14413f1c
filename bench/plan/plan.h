/* The cases that a command line asks for on a guest. Nothing here needs MPI_Init, so `ptcube bench`
 * can refuse bad input before it starts any rank. */
#ifndef PTC_PLAN_H
#define PTC_PLAN_H

#include "algorithm_list.h"
#include "case.h"

typedef struct ptc_plan {
    ptc_case *cases;
    size_t case_count;
    ptc_variant_set variants; /* of any case */
    json_t *remarks;          /* its "notes" say what was left out or changed */
} ptc_plan;

/* `key_count` is the number of keys in --keys. Release the plan even after a failure. */
ptc_status ptc_plan_create(const ptc_bench_options *options, const ptc_network *guest,
                           int64_t key_count, ptc_plan *plan, ptc_error *error);
void ptc_plan_release(ptc_plan *plan);

/* Gives each ping-pong that lacks an end the longest route that it can have. */
void ptc_plan_choose_ends(ptc_plan *plan, const ptc_embedding *embedding);

/* Leaves out, with a note, the native variant of each case that has no native algorithm on this
 * embedding, so that a hypercube algorithm is never timed under that name. Refuses instead if
 * --algorithm names the algorithm, or if nothing would be left. */
ptc_status ptc_plan_check_native(ptc_plan *plan, const ptc_bench_options *options,
                                 const ptc_embedding *embedding, ptc_error *error);

/* Refuses a case whose buffers cannot fit in this host, which has the given share of the ranks. */
ptc_status ptc_plan_check_memory(const ptc_plan *plan, const ptc_network *guest, double host_share,
                                 ptc_error *error);

#endif
