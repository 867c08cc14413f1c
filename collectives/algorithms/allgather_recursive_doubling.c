/* Allgather by swapping all that a member has across each dimension. Cost: d rounds, of (p - 1)n
 * in all. */
#include "patterns/allgather.h"
#include "rows.h"

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    ptc_allgather_blocks(problem, PTC_INPUT, PTC_OUTPUT, schedule);
}

const ptc_algorithm ptc_allgather_recursive_doubling = {PTC_ALLGATHER, "recursive-doubling",
                                                        "all so far across each dimension",
                                                        .build = build, .cost = ptc_allgather_cost};
