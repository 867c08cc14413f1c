/* Van de Geijn's broadcast: scatter the vector in pieces, then gather them everywhere by recursive
 * doubling. Nobody is sent what the scatter left with them. Cost: 2d rounds, of 2n in all. */
#include "patterns/costs.h"
#include "patterns/pieces.h"
#include "rows.h"

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    ptc_pieces pieces = ptc_pieces_cut(problem, PTC_OUTPUT);
    ptc_pieces_spread(schedule, &pieces);
    ptc_pieces_double(schedule, &pieces, true);
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    ptc_shape shape = ptc_shape_of(problem);
    double bytes = (double)problem->bytes;
    ptc_cost scatter = {0}, total = {0};
    ptc_pieces_spreading_cost(&scatter, terms, &shape, bytes);
    ptc_pieces_doubling_cost(&total, terms, &shape, bytes);
    total.time_us += scatter.time_us;
    /* Each of the scatter's messages in a cube spares one; in its module, the root is spared 9. */
    int32_t extra_tenths = problem->petersen ? PTC_PETERSEN_TREE_HOPS - 9 : 0;
    total.messages += extra_tenths;
    total.bytes += extra_tenths * bytes / PTC_PETERSEN_NODES;
    return total;
}

const ptc_algorithm ptc_bcast_scatter_allgather = {PTC_BCAST, "scatter-allgather",
                                                   "pieces out, then all to all; for long vectors",
                                                   .build = build, .cost = cost};
