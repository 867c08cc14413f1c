/* Broadcast and reduction over trees of the machine's own links.
 *
 * The vector is cut into a stripe for each tree and the stripe into segments, which flow down the
 * tree in one lane and, combined, up it in another. An allreduce does both at once. One
 * shortest-path tree with one segment takes the fewest hops; k arc-disjoint trees of depth d take
 * about bytes / (k * bandwidth), and d segments' time to fill.
 *
 * Operands are combined in the trees' order, so the op must commute. */
#include "pipeline.h"

#include "allocate.h"
#include "failure.h"

#include <math.h>

enum {
    WINDOW = 2,         /* segments under way on a link: one moves while the next is announced */
    RING = 2 * WINDOW,  /* segments that a node holds of one neighbour's */
    MAX_SEGMENTS = 512, /* of a stripe */
    MAX_PACKETS = 8     /* of a stripe that is not pipelined; each costs a copy */
};

/* One node's part in one tree. */
typedef struct stripe {
    const ptc_problem *problem;
    ptc_schedule *schedule;
    int32_t tree;
    ptc_node parent; /* PTC_NONE at the root */
    ptc_node *children;
    int32_t child_count;
    int64_t start, end, segment_bytes;
    int32_t segment_count;
    int32_t first_send[MAX_SEGMENTS]; /* step numbers, by segment; several are consecutive */
    int32_t first_recv[MAX_SEGMENTS];
} stripe;

static bool flows_up(const ptc_problem *problem) {
    return problem->operation != PTC_BCAST;
}

static bool flows_down(const ptc_problem *problem) {
    return problem->operation != PTC_REDUCE;
}

/* The first segment is half as long as the rest. That keeps the two on a link out of step for
 * good, where equal ones would finish together and leave it idle. */
static int64_t segment_start(const stripe *part, int32_t segment) {
    if (segment == 0 || segment == part->segment_count) {
        return segment == 0 ? part->start : part->end;
    }
    return part->start + segment * part->segment_bytes - part->segment_bytes / 2;
}

static int64_t segment_length(const stripe *part, int32_t segment) {
    return segment_start(part, segment + 1) - segment_start(part, segment);
}

static ptc_place reserve_rings(const stripe *part, int32_t rings) {
    int64_t slots = part->segment_count < RING ? part->segment_count : RING;
    return ptc_schedule_reserve(part->schedule, slots * rings * part->segment_bytes);
}

static ptc_place ring_slot(const stripe *part, ptc_place rings, int32_t ring_count, int32_t ring,
                           int32_t segment) {
    return ptc_place_after(rings,
                           ((int64_t)(segment % RING) * ring_count + ring) * part->segment_bytes);
}

static void wait_for(const stripe *part, const int32_t *first, int32_t segment, int32_t steps) {
    for (int32_t i = 0; segment >= 0 && i < steps; i++) {
        ptc_schedule_wait(part->schedule, first[segment] + i);
    }
}

static void receive_from_children(stripe *part, ptc_place rings, int32_t segment) {
    if (segment >= part->segment_count) {
        return;
    }
    part->first_recv[segment] = part->schedule->step_count;
    for (int32_t child = 0; child < part->child_count; child++) {
        ptc_schedule_recv(part->schedule, part->children[child], 2 * part->tree,
                          ring_slot(part, rings, part->child_count, child, segment),
                          segment_length(part, segment));
    }
}

/* Returns where the subtree's result is. The root's is in the output. */
static ptc_place combine_segment(const stripe *part, ptc_place rings, int32_t segment) {
    const ptc_problem *problem = part->problem;
    int64_t start = segment_start(part, segment);
    int64_t bytes = segment_length(part, segment);
    ptc_place own = ptc_place_after(problem->in_place ? PTC_OUTPUT : PTC_INPUT, start);
    ptc_place sum = own;
    int32_t child = 0;
    if (part->parent == PTC_NONE) {
        sum = ptc_place_after(PTC_OUTPUT, start);
        ptc_schedule_copy(part->schedule, own, sum, bytes);
    } else if (part->child_count > 0) {
        sum = ring_slot(part, rings, part->child_count, child++, segment);
        ptc_schedule_combine(part->schedule, own, sum, problem->forwards_only ? 0 : bytes);
    }
    for (; child < part->child_count; child++) {
        ptc_schedule_combine(part->schedule,
                             ring_slot(part, rings, part->child_count, child, segment), sum, bytes);
    }
    return sum;
}

static void send_to_children(stripe *part, ptc_place from, int32_t segment) {
    part->first_send[segment] = part->schedule->step_count;
    for (int32_t child = 0; child < part->child_count; child++) {
        ptc_schedule_send(part->schedule, part->children[child], 2 * part->tree + 1, from,
                          segment_length(part, segment));
    }
}

/* The root of an allreduce turns each segment round in this same lane. */
static void flow_up(stripe *part) {
    bool turns = part->parent == PTC_NONE && flows_down(part->problem);
    int32_t sends = part->parent != PTC_NONE ? 1 : turns ? part->child_count : 0;
    ptc_place rings = reserve_rings(part, part->child_count);
    for (int32_t segment = 0; segment < WINDOW; segment++) {
        receive_from_children(part, rings, segment);
    }
    for (int32_t segment = 0; segment < part->segment_count; segment++) {
        wait_for(part, part->first_send, segment - WINDOW, sends);
        receive_from_children(part, rings, segment + WINDOW);
        wait_for(part, part->first_recv, segment, part->child_count);
        ptc_place sum = combine_segment(part, rings, segment);
        if (turns) {
            send_to_children(part, sum, segment);
        } else if (sends > 0) {
            part->first_send[segment] = ptc_schedule_send(
                part->schedule, part->parent, 2 * part->tree, sum, segment_length(part, segment));
        }
    }
}

static ptc_place place_going_down(const stripe *part, ptc_place ring, int32_t segment) {
    return part->problem->forwards_only ? ring_slot(part, ring, 1, 0, segment)
                                        : ptc_place_after(PTC_OUTPUT, segment_start(part, segment));
}

static void receive_from_parent(stripe *part, ptc_place ring, int32_t segment) {
    if (part->parent != PTC_NONE && segment < part->segment_count) {
        part->first_recv[segment] =
            ptc_schedule_recv(part->schedule, part->parent, 2 * part->tree + 1,
                              place_going_down(part, ring, segment), segment_length(part, segment));
    }
}

/* In place, a segment's result cannot overwrite the operand too soon: it is made from it. */
static void flow_down(stripe *part) {
    ptc_place ring = reserve_rings(part, part->problem->forwards_only);
    for (int32_t segment = 0; segment < WINDOW; segment++) {
        receive_from_parent(part, ring, segment);
    }
    for (int32_t segment = 0; segment < part->segment_count; segment++) {
        wait_for(part, part->first_send, segment - WINDOW, part->child_count);
        receive_from_parent(part, ring, segment + WINDOW);
        wait_for(part, part->first_recv, segment, part->parent != PTC_NONE);
        send_to_children(part, place_going_down(part, ring, segment), segment);
    }
}

static void start_lane(ptc_schedule *schedule) {
    if (schedule->step_count > schedule->lane_start[schedule->last_lane]) {
        ptc_schedule_add_lane(schedule);
    }
}

/* False if the node is not on the tree. */
static bool find_relatives(stripe *part, const ptc_forest *forest) {
    const ptc_network *machine = forest->machine;
    const ptc_node *parent = ptc_forest_parents(forest, part->tree);
    ptc_node node = part->problem->member;
    part->parent = parent[node];
    part->child_count = 0;
    for (ptc_arc arc = machine->first_arc[node]; arc < machine->first_arc[node + 1]; arc++) {
        if (parent[machine->arc_head[arc]] == node) {
            part->children[part->child_count++] = machine->arc_head[arc];
        }
    }
    return part->parent != PTC_NONE || node == forest->root;
}

static int64_t unit_bytes(const ptc_problem *problem) {
    return flows_up(problem) ? problem->item_bytes : 1;
}

static int64_t stripe_start(const ptc_problem *problem, const ptc_forest *forest, int32_t tree) {
    return problem->bytes / unit_bytes(problem) * tree / forest->tree_count * unit_bytes(problem);
}

static int32_t count_segments(int64_t bytes, int64_t segment_bytes) {
    if (bytes <= segment_bytes) {
        return bytes > 0;
    }
    return (int32_t)((bytes + segment_bytes / 2 - 1) / segment_bytes + 1);
}

/* A segment must last as long as the next takes to be announced and to arrive, and with a margin
 * for the two drifting together. Longer ones only make the pipeline slower to fill. A stripe too
 * short for a pipeline goes in packets, which need no announcement. */
static int64_t choose_segment_bytes(const ptc_problem *problem, const ptc_forest *forest) {
    const ptc_tree_plan *plan = problem->plan;
    if (forest == &plan->shortest) {
        return problem->bytes;
    }
    const ptc_link_figures *figures = &plan->figures;
    double stripe_bytes = (double)problem->bytes / forest->tree_count + (double)unit_bytes(problem);
    double bytes = (4 * figures->latency_us + figures->overhead_us) * figures->bandwidth_bytes_us;
    bytes = fmax(fmax(bytes, 2 * PTC_EAGER_BYTES), stripe_bytes / (MAX_SEGMENTS - 2));
    int64_t pair = 2 * unit_bytes(problem); /* half a segment is whole items too */
    if (stripe_bytes <= fmin(bytes, MAX_PACKETS * PTC_EAGER_BYTES) && pair <= PTC_EAGER_BYTES) {
        bytes = (double)(PTC_EAGER_BYTES - PTC_EAGER_BYTES % pair);
    }
    return (int64_t)ceil(fmin(bytes, stripe_bytes) / (double)pair) * pair;
}

static void build(const ptc_problem *problem, const ptc_forest *forest, ptc_schedule *schedule) {
    stripe part = {.problem = problem,
                   .schedule = schedule,
                   .children = ptc_allocate(ptc_network_degree(forest->machine, problem->member),
                                            sizeof(ptc_node)),
                   .segment_bytes = choose_segment_bytes(problem, forest)};
    schedule->failed |= !part.children;
    for (; part.tree < forest->tree_count && !schedule->failed; part.tree++) {
        part.start = stripe_start(problem, forest, part.tree);
        part.end = stripe_start(problem, forest, part.tree + 1);
        part.segment_count = count_segments(part.end - part.start, part.segment_bytes);
        if (part.segment_count == 0 || !find_relatives(&part, forest)) {
            continue;
        }
        if (flows_up(problem)) {
            start_lane(schedule);
            flow_up(&part);
        }
        if (flows_down(problem) && (part.parent != PTC_NONE || !flows_up(problem))) {
            start_lane(schedule);
            flow_down(&part);
        }
    }
    free(part.children);
}

static ptc_cost cost(const ptc_problem *problem, const ptc_forest *forest,
                     const ptc_link_figures *figures) {
    int64_t segment_bytes = choose_segment_bytes(problem, forest);
    int64_t stripe_bytes = (problem->bytes + forest->tree_count - 1) / forest->tree_count;
    int32_t segments = count_segments(stripe_bytes, segment_bytes);
    int32_t passes = flows_up(problem) + flows_down(problem);
    double hop_us = ptc_cost_round_us(figures, 1, 1, segments > 1 ? segment_bytes : stripe_bytes);
    double rest_bytes = segments > 1 ? (double)(stripe_bytes - segment_bytes) : 0;
    if (segment_bytes <= PTC_EAGER_BYTES) { /* packets leave together and arrive together */
        hop_us += rest_bytes / figures->bandwidth_bytes_us;
        rest_bytes = 0;
    }
    return (ptc_cost){
        .time_us = passes * (forest->depth * hop_us + rest_bytes / figures->bandwidth_bytes_us),
        .messages = (double)passes * forest->links * segments,
        .bytes = (double)passes * forest->links * (double)stripe_bytes};
}

static void build_shortest(const ptc_problem *problem, ptc_schedule *schedule) {
    build(problem, &((const ptc_tree_plan *)problem->plan)->shortest, schedule);
}

static void build_disjoint(const ptc_problem *problem, ptc_schedule *schedule) {
    build(problem, &((const ptc_tree_plan *)problem->plan)->disjoint, schedule);
}

static ptc_cost cost_shortest(const ptc_problem *problem, const ptc_cost_terms *terms) {
    return cost(problem, &((const ptc_tree_plan *)problem->plan)->shortest, &terms->figures);
}

static ptc_cost cost_disjoint(const ptc_problem *problem, const ptc_cost_terms *terms) {
    return cost(problem, &((const ptc_tree_plan *)problem->plan)->disjoint, &terms->figures);
}

static ptc_status commutes(const ptc_problem *problem, ptc_error *error) {
    if (problem->commutative) {
        return PTC_OK;
    }
    return PTC_FAIL(error, PTC_ERR_INPUT,
                    "a native reduction combines in the order of its trees, so it cannot take a "
                    "non-commutative op; use the routed one");
}

const ptc_algorithm *ptc_tree_algorithm_at(int32_t index) {
    static const char shortest[] = "shortest-path-tree", fewest_hops[] = "the fewest hops";
    static const char disjoint[] = "disjoint-trees", all_links[] = "pipelined over all the links";
    static const ptc_algorithm table[] = {
        {PTC_BCAST, shortest, fewest_hops, NULL, build_shortest, cost_shortest},
        {PTC_BCAST, disjoint, all_links, NULL, build_disjoint, cost_disjoint},
        {PTC_REDUCE, shortest, fewest_hops, commutes, build_shortest, cost_shortest},
        {PTC_REDUCE, disjoint, all_links, commutes, build_disjoint, cost_disjoint},
        {PTC_ALLREDUCE, shortest, fewest_hops, commutes, build_shortest, cost_shortest},
        {PTC_ALLREDUCE, disjoint, all_links, commutes, build_disjoint, cost_disjoint}};
    return (size_t)index < PTC_LENGTH(table) ? &table[index] : NULL;
}

ptc_status ptc_tree_plan_create(const ptc_embedding *embedding, ptc_vertex root,
                                const ptc_link_figures *figures, ptc_tree_plan *plan,
                                ptc_error *error) {
    *plan = (ptc_tree_plan){.figures = *figures};
    ptc_node node = embedding->placement[root];
    PTC_TRY(ptc_forest_shortest(embedding->machine, node, &plan->shortest, error));
    PTC_TRY(ptc_forest_prune(&plan->shortest, embedding, error));
    PTC_TRY(ptc_forest_disjoint(embedding->machine, node, &plan->disjoint, error));
    return ptc_forest_prune(&plan->disjoint, embedding, error);
}

void ptc_tree_plan_release(ptc_tree_plan *plan) {
    ptc_forest_release(&plan->shortest);
    ptc_forest_release(&plan->disjoint);
}
