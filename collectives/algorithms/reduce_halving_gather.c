/* Rabenseifner's reduce: recursive halving leaves each member a piece of the result, and the root
 * gathers them. Cost: 2d rounds, of 2n in all. */
#include "patterns/accumulator.h"
#include "patterns/pieces.h"
#include "rows.h"

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    bool is_root = problem->member == problem->root;
    ptc_pieces pieces = ptc_pieces_cut(
        problem, is_root ? PTC_OUTPUT : ptc_schedule_reserve(schedule, problem->bytes));
    ptc_pieces_halve(schedule, &pieces, ptc_operand_of(problem), !problem->commutative);
    ptc_pieces_collect(schedule, &pieces);
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    ptc_shape shape = ptc_shape_of(problem);
    ptc_cost total = {0};
    ptc_pieces_halving_cost(&total, terms, &shape, (double)problem->bytes, !problem->commutative);
    ptc_pieces_spreading_cost(&total, terms, &shape, (double)problem->bytes);
    return total;
}

const ptc_algorithm ptc_reduce_halving_gather = {PTC_REDUCE, "halving-gather",
                                                 "each reduces a piece; for long vectors",
                                                 .build = build, .cost = cost};
