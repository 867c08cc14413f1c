/* Allreduce by swapping whole vectors across each dimension. Cost: d rounds of n. */
#include "patterns/accumulator.h"
#include "patterns/recursive_doubling.h"
#include "rows.h"

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    ptc_shape shape = ptc_shape_of(problem);
    ptc_recursive_doubling(schedule, &shape, (ptc_span){ptc_operand_of(problem), problem->bytes},
                           PTC_OUTPUT);
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    ptc_shape shape = ptc_shape_of(problem);
    return ptc_recursive_doubling_cost(terms, &shape, (double)problem->bytes);
}

const ptc_algorithm ptc_allreduce_recursive_doubling = {PTC_ALLREDUCE, "recursive-doubling",
                                                        "whole vectors across each dimension",
                                                        .build = build, .cost = cost};
