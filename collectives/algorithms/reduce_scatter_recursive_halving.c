/* Reduce-scatter by sending away half of what is left across each dimension. Where rank order or
 * the Petersen steps need the blocks in another order, they are copied first. The output is
 * written last, since in place it is the start of the input. Cost: d rounds, of (p - 1)n in all. */
#include "patterns/costs.h"
#include "patterns/pieces.h"
#include "rows.h"

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    const int64_t *starts = problem->input_starts;
    bool ordered = !problem->commutative;
    ptc_pieces pieces =
        ptc_pieces_of_blocks(problem, starts, ordered || problem->petersen, schedule);
    const ptc_shape *shape = &pieces.shape;
    pieces.vector = ptc_schedule_reserve(schedule, ptc_pieces_whole(&pieces).bytes);
    bool in_order = ptc_pieces_in_member_order(&pieces);
    if (!in_order) {
        ptc_pieces_rearrange(schedule, &pieces, PTC_INPUT, true);
    }
    ptc_pieces_halve(schedule, &pieces, in_order ? PTC_INPUT : pieces.vector, ordered);

    int64_t own_bytes = ptc_blocks_bytes(problem, starts, shape->member, shape->member + 1);
    if (shape->follows) {
        ptc_schedule_recv(schedule, shape->mate, 0, PTC_OUTPUT, own_bytes);
        return;
    }
    ptc_span piece = ptc_pieces_own(&pieces);
    if (shape->mate != PTC_NONE) {
        ptc_schedule_send(schedule, shape->mate, 0, ptc_place_after(piece.place, own_bytes),
                          piece.bytes - own_bytes);
    }
    ptc_schedule_copy(schedule, piece.place, PTC_OUTPUT, own_bytes);
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    ptc_shape shape = ptc_shape_of(problem);
    ptc_cost total = {0};
    ptc_pieces_halving_cost(&total, terms, &shape, (double)problem->bytes * problem->size,
                            !problem->commutative);
    ptc_cost_add_round(&total, terms, shape.pairs, 1, (double)problem->bytes);
    return total;
}

const ptc_algorithm ptc_reduce_scatter_recursive_halving = {
    PTC_REDUCE_SCATTER, "recursive-halving", "half of the rest across each dimension",
    .build = build, .cost = cost};
