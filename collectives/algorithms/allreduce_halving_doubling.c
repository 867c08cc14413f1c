/* Rabenseifner's allreduce: recursive halving, then recursive doubling. Each piece is computed in
 * one place, so all members get the same bits. Cost: 2d rounds, of 2n in all. */
#include "patterns/accumulator.h"
#include "patterns/pieces.h"
#include "rows.h"

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    ptc_pieces pieces = ptc_pieces_cut(problem, PTC_OUTPUT);
    ptc_pieces_halve(schedule, &pieces, ptc_operand_of(problem), !problem->commutative);
    ptc_pieces_double(schedule, &pieces, false);
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    ptc_shape shape = ptc_shape_of(problem);
    ptc_cost total = {0};
    ptc_pieces_halving_cost(&total, terms, &shape, (double)problem->bytes, !problem->commutative);
    ptc_pieces_doubling_cost(&total, terms, &shape, (double)problem->bytes);
    return total;
}

const ptc_algorithm ptc_allreduce_halving_doubling = {PTC_ALLREDUCE, "halving-doubling",
                                                      "each reduces a piece; for long vectors",
                                                      .build = build, .cost = cost};
