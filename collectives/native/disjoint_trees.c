/* Spanning trees that share no arc, grown together and breadth first so that all stay shallow.
 *
 * By Edmonds's branching theorem, partial trees can be completed just if each node has
 * arc-disjoint paths over the free arcs, one from each tree that it is not yet on. Taking an arc
 * can spoil that only if it does so for the arc's head, so one small flow decides each step. An
 * arc that a tree may not take now it never may, so each is tried once for each tree.
 *
 * An arc is known here by its twin, which the network lists at the node that the arc enters. */
#include "forest.h"

#include "allocate.h"
#include "failure.h"

/* The depth varies with the order in which arcs are tried, so small machines get several goes. */
enum { MAX_ATTEMPTS = 64, NODES_OF_ALL_ATTEMPTS = 20000 };

typedef uint32_t tree_set;

typedef struct arc_state {
    ptc_arc twin;
    bool taken;
    int64_t flow_mark; /* it carries a path in the test with this number */
} arc_state;

typedef struct node_state {
    tree_set trees;
    int64_t search_mark;
    /* How the search came here from `previous`: by an arc listed there, or else by moving the
     * start of a tree's path from here to there. */
    ptc_node previous;
    ptc_arc arc;
    int32_t tree;
} node_state;

typedef struct shoot {
    int32_t tree;
    ptc_node node;
    int32_t depth;
} shoot;

typedef struct grower {
    const ptc_network *machine;
    arc_state *arcs;
    node_state *nodes;
    ptc_node *queue; /* of a search */
    int32_t queue_length;
    shoot *shoots; /* every node of every tree, in order of depth */
    int64_t test, search;
    tree_set wanted, served;
    ptc_node path_start[PTC_MAX_TREES];
} grower;

static tree_set all_trees(const ptc_forest *forest) {
    return (1U << forest->tree_count) - 1;
}

static void reach(grower *state, ptc_node node, ptc_node previous, ptc_arc arc, int32_t tree) {
    node_state *at = &state->nodes[node];
    if (at->search_mark != state->search) {
        *at = (node_state){at->trees, state->search, previous, arc, tree};
        state->queue[state->queue_length++] = node;
    }
}

static void augment(grower *state, ptc_node node, int32_t tree) {
    state->served |= 1U << tree;
    state->path_start[tree] = node;
    for (const node_state *at = &state->nodes[node]; at->previous != PTC_NONE;
         at = &state->nodes[at->previous]) {
        if (at->arc == PTC_NONE) {
            state->path_start[at->tree] = at->previous;
            continue;
        }
        arc_state *opposite = &state->arcs[state->arcs[at->arc].twin];
        if (opposite->flow_mark == state->test) {
            opposite->flow_mark = 0;
        } else {
            state->arcs[at->arc].flow_mark = state->test;
        }
    }
}

/* Searches backward from `target`, which soon meets a tree. */
static bool add_path(grower *state, ptc_node target) {
    const ptc_network *machine = state->machine;
    state->search++;
    state->queue_length = 0;
    reach(state, target, PTC_NONE, PTC_NONE, PTC_NONE);
    for (int32_t next = 0; next < state->queue_length; next++) {
        ptc_node node = state->queue[next];
        tree_set here = state->nodes[node].trees & state->wanted;
        if (here & ~state->served) {
            augment(state, node, __builtin_ctz(here & ~state->served));
            return true;
        }
        for (; here; here &= here - 1) {
            int32_t tree = __builtin_ctz(here);
            reach(state, state->path_start[tree], node, PTC_NONE, tree);
        }
        for (ptc_arc arc = machine->first_arc[node]; arc < machine->first_arc[node + 1]; arc++) {
            const arc_state *in = &state->arcs[arc];
            if ((!in->taken && in->flow_mark != state->test) ||
                state->arcs[in->twin].flow_mark == state->test) {
                reach(state, machine->arc_head[arc], node, arc, PTC_NONE);
            }
        }
    }
    return false;
}

static bool can_be_reached(grower *state, ptc_node node, tree_set trees) {
    state->test++;
    state->wanted = trees;
    state->served = 0;
    while (state->served != trees) {
        if (!add_path(state, node)) {
            return false;
        }
    }
    return true;
}

static bool try_to_take(grower *state, ptc_arc arc, ptc_node head, int32_t tree, tree_set all) {
    tree_set trees = state->nodes[head].trees | 1U << tree;
    if (state->arcs[arc].taken || trees == state->nodes[head].trees) {
        return false;
    }
    state->arcs[arc].taken = true;
    if (!can_be_reached(state, head, all & ~trees)) {
        state->arcs[arc].taken = false;
        return false;
    }
    state->nodes[head].trees = trees;
    return true;
}

static void clear(grower *state) {
    const ptc_network *machine = state->machine;
    for (ptc_node node = 0; node < machine->node_count; node++) {
        state->nodes[node].trees = 0;
        for (ptc_arc arc = machine->first_arc[node]; arc < machine->first_arc[node + 1]; arc++) {
            state->arcs[arc] =
                (arc_state){.twin = ptc_network_arc(machine, machine->arc_head[arc], node)};
        }
    }
}

static int64_t extend(grower *state, ptc_forest *forest, shoot from, int32_t attempt,
                      int64_t count) {
    const ptc_network *machine = state->machine;
    uint32_t degree = (uint32_t)ptc_network_degree(machine, from.node);
    uint32_t first = attempt == 0 ? 0 : ptc_hop_preference(from.node, from.tree, attempt) >> 16;
    for (uint32_t turn = first; turn < first + degree; turn++) {
        ptc_arc out = machine->first_arc[from.node] + (ptc_arc)(turn % degree);
        ptc_node head = machine->arc_head[out];
        if (try_to_take(state, state->arcs[out].twin, head, from.tree, all_trees(forest))) {
            ptc_forest_parents(forest, from.tree)[head] = from.node;
            forest->depth = from.depth + 1;
            state->shoots[count++] = (shoot){from.tree, head, forest->depth};
        }
    }
    return count;
}

/* Returns how many nodes the trees have in all. They fall short if there is no room for them. */
static int64_t grow(grower *state, ptc_forest *forest, int32_t attempt) {
    int64_t count = 0;
    clear(state);
    state->nodes[forest->root].trees = all_trees(forest);
    for (int32_t tree = 0; tree < forest->tree_count; tree++) {
        state->shoots[count++] = (shoot){tree, forest->root, 0};
    }
    for (int64_t next = 0; next < count; next++) {
        count = extend(state, forest, state->shoots[next], attempt, count);
    }
    return count;
}

static void keep_shallowest(grower *state, ptc_forest *forest) {
    int32_t attempts = NODES_OF_ALL_ATTEMPTS / state->machine->node_count;
    int32_t best = 0;
    int32_t best_depth = forest->depth;
    if (attempts < 2) {
        return;
    }
    for (int32_t attempt = 1; attempt < attempts && attempt < MAX_ATTEMPTS; attempt++) {
        grow(state, forest, attempt);
        if (forest->depth < best_depth) {
            best = attempt;
            best_depth = forest->depth;
        }
    }
    grow(state, forest, best);
}

/* The least degree bounds the edge connectivity, and is seldom above it. */
static ptc_status grow_most(grower *state, ptc_node root, ptc_forest *forest, ptc_error *error) {
    const ptc_network *machine = state->machine;
    int32_t *distance = state->queue + machine->node_count;
    int32_t reached = ptc_network_distances(machine, root, distance, state->queue);
    int32_t tree_count = reached == 1 ? 1 : PTC_MAX_TREES;
    for (int32_t i = 0; i < reached && tree_count > 1; i++) {
        int32_t degree = ptc_network_degree(machine, state->queue[i]);
        tree_count = degree < tree_count ? degree : tree_count;
    }
    state->shoots = ptc_allocate((int64_t)tree_count * reached, sizeof(shoot));
    if (!state->shoots) {
        return PTC_FAIL_MEMORY(error);
    }
    for (;; tree_count--) {
        PTC_TRY(ptc_forest_create(machine, root, tree_count, forest, error));
        if (grow(state, forest, 0) == (int64_t)tree_count * reached) {
            keep_shallowest(state, forest);
            return PTC_OK;
        }
        ptc_forest_release(forest);
    }
}

ptc_status ptc_forest_disjoint(const ptc_network *machine, ptc_node root, ptc_forest *forest,
                               ptc_error *error) {
    *forest = (ptc_forest){0};
    grower state = {.machine = machine,
                    .arcs = ptc_allocate(2 * (int64_t)machine->link_count, sizeof(arc_state)),
                    .nodes = ptc_allocate(machine->node_count, sizeof(node_state)),
                    .queue = ptc_allocate(2 * (int64_t)machine->node_count, sizeof(ptc_node))};
    ptc_status status = state.arcs && state.nodes && state.queue
                            ? grow_most(&state, root, forest, error)
                            : PTC_FAIL_MEMORY(error);
    free(state.arcs);
    free(state.nodes);
    free(state.queue);
    free(state.shoots);
    return status;
}
