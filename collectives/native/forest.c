#include "forest.h"

#include "allocate.h"
#include "failure.h"

enum { CENTRE_TRIALS = 8 };

ptc_status ptc_forest_create(const ptc_network *machine, ptc_node root, int32_t tree_count,
                             ptc_forest *forest, ptc_error *error) {
    int64_t entries = (int64_t)tree_count * machine->node_count;
    *forest = (ptc_forest){.machine = machine,
                           .root = root,
                           .tree_count = tree_count,
                           .parent = ptc_allocate(entries, sizeof(ptc_node))};
    if (!forest->parent) {
        return PTC_FAIL_MEMORY(error);
    }
    for (int64_t i = 0; i < entries; i++) {
        forest->parent[i] = PTC_NONE;
    }
    return PTC_OK;
}

void ptc_forest_release(ptc_forest *forest) {
    free(forest->parent);
    forest->parent = NULL;
}

ptc_status ptc_forest_shortest(const ptc_network *machine, ptc_node root, ptc_forest *forest,
                               ptc_error *error) {
    PTC_TRY(ptc_forest_create(machine, root, 1, forest, error));
    int32_t *distance = ptc_allocate(2 * (int64_t)machine->node_count, sizeof *distance);
    if (!distance) {
        return PTC_FAIL_MEMORY(error);
    }
    ptc_node *order = distance + machine->node_count;
    int32_t reached = ptc_network_distances(machine, root, distance, order);
    for (int32_t i = 1; i < reached; i++) {
        forest->parent[order[i]] =
            machine->arc_head[ptc_network_next_arc(machine, distance, order[i], root)];
    }
    free(distance);
    return PTC_OK;
}

/* Gives a depth to `node` and to its ancestors. False if they do not lead to the root. */
static bool keep_path(const ptc_node *parent, ptc_node node, int32_t *depth) {
    int32_t steps = 0;
    ptc_node known = node;
    for (; known != PTC_NONE && depth[known] == PTC_NONE; known = parent[known]) {
        steps++;
    }
    if (known == PTC_NONE) {
        return false;
    }
    for (; node != known; node = parent[node]) {
        depth[node] = depth[known] + steps--;
    }
    return true;
}

static ptc_status prune_tree(ptc_forest *forest, ptc_node *parent, const ptc_embedding *embedding,
                             int32_t *depth, ptc_error *error) {
    const ptc_network *machine = forest->machine;
    for (ptc_node node = 0; node < machine->node_count; node++) {
        depth[node] = node == forest->root ? 0 : PTC_NONE;
    }
    for (ptc_vertex vertex = 0; vertex < embedding->guest->node_count; vertex++) {
        ptc_node node = embedding->placement[vertex];
        if (!keep_path(parent, node, depth)) {
            return PTC_FAIL(error, PTC_ERR_INPUT,
                            "no live path joins node %s to the root; fail fewer nodes and links",
                            ptc_network_node_name(machine, node).text);
        }
    }
    for (ptc_node node = 0; node < machine->node_count; node++) {
        if (depth[node] == PTC_NONE) {
            parent[node] = PTC_NONE;
        }
        forest->links += parent[node] != PTC_NONE;
        forest->depth = depth[node] > forest->depth ? depth[node] : forest->depth;
    }
    return PTC_OK;
}

ptc_status ptc_forest_prune(ptc_forest *forest, const ptc_embedding *embedding, ptc_error *error) {
    int32_t *depth = ptc_allocate(forest->machine->node_count, sizeof *depth);
    ptc_status status = depth ? PTC_OK : PTC_FAIL_MEMORY(error);
    forest->depth = forest->links = 0;
    for (int32_t tree = 0; tree < forest->tree_count && status == PTC_OK; tree++) {
        status = prune_tree(forest, ptc_forest_parents(forest, tree), embedding, depth, error);
    }
    free(depth);
    return status;
}

static ptc_vertex farthest_vertex(const ptc_embedding *embedding, ptc_vertex from,
                                  int32_t *distance) {
    const ptc_node *placement = embedding->placement;
    ptc_network_distances(embedding->machine, placement[from], distance,
                          distance + embedding->machine->node_count);
    ptc_vertex farthest = from;
    for (ptc_vertex vertex = 0; vertex < embedding->guest->node_count; vertex++) {
        if (distance[placement[vertex]] > distance[placement[farthest]]) {
            farthest = vertex;
        }
    }
    return farthest;
}

/* Each trial finds a vertex on the rim. The next tries the vertex nearest to all found so far. */
ptc_status ptc_forest_central_vertex(const ptc_embedding *embedding, ptc_vertex *vertex,
                                     ptc_error *error) {
    int64_t node_count = embedding->machine->node_count;
    int32_t *distance = ptc_allocate(3 * node_count, sizeof *distance);
    if (!distance) {
        return PTC_FAIL_MEMORY(error);
    }
    int32_t *to_rim = distance + 2 * node_count;
    int32_t best_reach = INT32_MAX;
    ptc_vertex candidate = 0;
    for (int trial = 0; trial < CENTRE_TRIALS; trial++) {
        ptc_vertex rim = farthest_vertex(embedding, candidate, distance);
        if (distance[embedding->placement[rim]] < best_reach) {
            best_reach = distance[embedding->placement[rim]];
            *vertex = candidate;
        }
        farthest_vertex(embedding, rim, distance);
        candidate = 0;
        for (ptc_vertex other = 0; other < embedding->guest->node_count; other++) {
            int32_t hops = distance[embedding->placement[other]];
            to_rim[other] = hops > to_rim[other] ? hops : to_rim[other];
            candidate = to_rim[other] < to_rim[candidate] ? other : candidate;
        }
    }
    free(distance);
    return PTC_OK;
}
