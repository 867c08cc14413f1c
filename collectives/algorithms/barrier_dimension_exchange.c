/* Barrier: an empty message each way across every dimension, after two rounds over the Petersen
 * edges, which is that graph's diameter. Cost: d rounds. */
#include "patterns/costs.h"
#include "rows.h"

static void signal_to(ptc_schedule *schedule, int32_t peer) {
    ptc_schedule_send(schedule, peer, 0, PTC_INPUT, 0);
}

static void hear_from(ptc_schedule *schedule, int32_t peer) {
    ptc_schedule_wait(schedule, ptc_schedule_recv(schedule, peer, 0, PTC_OUTPUT, 0));
}

static void meet_neighbours(ptc_schedule *schedule, const ptc_shape *shape) {
    for (int32_t i = 0; i < 2 * PTC_PETERSEN_DEGREE; i++) {
        int32_t neighbour = ptc_petersen_neighbour(shape->position, i % PTC_PETERSEN_DEGREE);
        (i < PTC_PETERSEN_DEGREE ? signal_to : hear_from)(schedule, ptc_shape_at(shape, neighbour));
    }
}

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    ptc_shape shape = ptc_shape_of(problem);
    if (shape.follows) {
        signal_to(schedule, shape.mate);
        hear_from(schedule, shape.mate);
        return;
    }
    if (shape.mate != PTC_NONE) {
        hear_from(schedule, shape.mate);
    } else if (problem->petersen) {
        meet_neighbours(schedule, &shape);
        meet_neighbours(schedule, &shape);
    }
    for (int32_t dimension = 0; dimension < shape.dimensions; dimension++) {
        signal_to(schedule, ptc_shape_across(&shape, dimension));
        hear_from(schedule, ptc_shape_across(&shape, dimension));
    }
    if (shape.mate != PTC_NONE) {
        signal_to(schedule, shape.mate);
    }
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    ptc_shape shape = ptc_shape_of(problem);
    ptc_cost total = {0};
    ptc_cost_add_round(&total, terms, shape.pairs, 1, 0);
    ptc_cost_add_petersen_rounds(&total, terms, &shape, 1, 0);
    for (int32_t dimension = 0; dimension < shape.dimensions; dimension++) {
        ptc_cost_add_round(&total, terms, ptc_shape_cube_members(&shape), 1, 0);
    }
    ptc_cost_add_round(&total, terms, shape.pairs, 1, 0);
    return total;
}

const ptc_algorithm ptc_barrier_dimension_exchange = {PTC_BARRIER, "dimension-exchange",
                                                      "a signal across each dimension",
                                                      .build = build, .cost = cost};
