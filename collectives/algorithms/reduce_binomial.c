/* Reduce up the binomial tree. A Petersen subtree is no run of ranks, so for a non-commutative op
 * its operands go to the module's leader uncombined. Cost: d rounds of n. */
#include "patterns/accumulator.h"
#include "patterns/costs.h"
#include "patterns/tree.h"
#include "rows.h"

static void relay_operands(const ptc_problem *problem, const ptc_tree *tree,
                           ptc_schedule *schedule) {
    int32_t parent = tree->up[0].peer;
    ptc_schedule_send(schedule, parent, tree->up[0].tag, PTC_INPUT, problem->bytes);
    for (int32_t i = 0; i < tree->down_count; i++) {
        const ptc_branch *child = &tree->down[i];
        ptc_place inbox = ptc_schedule_reserve(schedule, problem->bytes);
        ptc_schedule_wait(
            schedule, ptc_schedule_recv(schedule, child->peer, child->tag, inbox, problem->bytes));
        ptc_schedule_send(schedule, parent, child->tag, inbox, problem->bytes);
    }
}

static void build(const ptc_problem *problem, ptc_schedule *schedule) {
    ptc_tree tree = ptc_tree_of(problem);
    bool is_root = tree.up_count == 0;
    if (!is_root && (tree.down_count == 0 || (tree.only_relays && !problem->commutative))) {
        relay_operands(problem, &tree, schedule);
        return;
    }
    ptc_place home = is_root ? PTC_OUTPUT : ptc_schedule_reserve(schedule, problem->bytes);
    ptc_accumulator sum = ptc_accumulator_create(schedule, ptc_operand_of(problem), home,
                                                 problem->bytes, !problem->commutative);
    for (int32_t i = 0; i < tree.down_count; i++) {
        const ptc_branch *branch = &tree.down[i];
        if (sum.ordered || ptc_branch_holds_peer(branch)) {
            ptc_accumulator_receive(schedule, &sum, branch->peer, branch->tag,
                                    branch->first < problem->member);
        }
    }
    ptc_accumulator_settle(schedule, &sum);
    if (!is_root) {
        ptc_schedule_send(schedule, tree.up[0].peer, tree.up[0].tag, home, problem->bytes);
    }
}

static ptc_cost cost(const ptc_problem *problem, const ptc_cost_terms *terms) {
    double bytes = (double)problem->bytes;
    int32_t depth = ptc_tree_depth(problem);
    int32_t relayed = problem->petersen && !problem->commutative ? 6 : 0; /* in each module */
    /* In a module, two children are taken one after the other and then three. */
    int32_t transfers = depth + (problem->petersen ? 3 : 0) + relayed;
    double messages = problem->size - 1 + (double)problem->size / PTC_PETERSEN_NODES * relayed;
    return (ptc_cost){.time_us = depth * ptc_cost_lone_us(terms, bytes) +
                                 (transfers - depth) * bytes / terms->figures.bandwidth_bytes_us,
                      .messages = messages,
                      .bytes = messages * bytes,
                      .combined_bytes = transfers * bytes};
}

const ptc_algorithm ptc_reduce_binomial = {PTC_REDUCE, "binomial", "whole vectors up a tree",
                                           .build = build, .cost = cost};
