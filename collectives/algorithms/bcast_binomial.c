/* Broadcast down the binomial tree, to the largest subtree first. Cost: d rounds of n. */
#include "patterns/costs.h"
#include "patterns/tree.h"
#include "rows.h"

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    ptc_tree tree = ptc_tree_of(problem);
    if (tree.up_count > 0) {
        ptc_schedule_recv(schedule, tree.up[0].peer, 0, PTC_OUTPUT, problem->bytes);
        ptc_schedule_wait_all(schedule);
    }
    for (int32_t i = tree.down_count - 1; i >= 0; i--) {
        if (ptc_branch_holds_peer(&tree.down[i])) {
            ptc_schedule_send(schedule, tree.down[i].peer, 0, PTC_OUTPUT, problem->bytes);
        }
    }
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    double bytes = (double)problem->bytes;
    return (ptc_cost){.time_us = ptc_tree_depth(problem) * ptc_cost_lone_us(terms, bytes),
                      .messages = problem->size - 1,
                      .bytes = (problem->size - 1) * bytes};
}

const ptc_algorithm ptc_bcast_binomial = {PTC_BCAST, "binomial", "the whole vector down a tree",
                                          .build = build, .cost = cost};
