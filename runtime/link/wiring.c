#include "wiring.h"

#include "ports.h"

#include <stdlib.h>

static bool is_routed(const ptc_runtime *runtime) {
    return runtime->settings.mode == PTC_MODE_ROUTED;
}

static ptc_node position_of(const ptc_runtime *runtime, ptc_vertex peer) {
    return is_routed(runtime) ? runtime->embedding->node_of[peer] : peer;
}

ptc_node ptc_wiring_node_at(const ptc_runtime *runtime, ptc_node position) {
    return runtime->settings.mode == PTC_MODE_DIRECT ? runtime->embedding->node_of[position]
                                                     : position;
}

int ptc_runtime_rank_of(const ptc_runtime *runtime, ptc_vertex peer) {
    return runtime->settings.node_ranks[ptc_wiring_node_at(runtime, position_of(runtime, peer))];
}

ptc_node ptc_wiring_beyond(const ptc_runtime *runtime, int32_t port) {
    return runtime->links->arc_head[runtime->links->first_arc[runtime->position] + port];
}

static int32_t port_of_arc(const ptc_runtime *runtime, ptc_arc arc) {
    return arc - runtime->links->first_arc[runtime->position];
}

int32_t ptc_wiring_port_to(const ptc_runtime *runtime, ptc_node position) {
    return port_of_arc(runtime, ptc_network_arc(runtime->links, runtime->position, position));
}

static void find_own_place(ptc_runtime *runtime) {
    const ptc_embedding *embedding = runtime->embedding;
    ptc_mode mode = runtime->settings.mode;
    runtime->peers = mode == PTC_MODE_NODES ? embedding->machine : embedding->guest;
    runtime->links = mode == PTC_MODE_DIRECT ? embedding->guest : embedding->machine;
    runtime->node = runtime->position = runtime->vertex = PTC_NONE;
    for (ptc_node node = 0; node < embedding->machine->node_count; node++) {
        if (runtime->settings.node_ranks[node] == runtime->rank) {
            runtime->node = node;
        }
    }
    if (runtime->node != PTC_NONE && !embedding->machine->dead[runtime->node]) {
        runtime->vertex =
            mode == PTC_MODE_NODES ? runtime->node : embedding->occupant[runtime->node];
        runtime->position = mode == PTC_MODE_DIRECT ? runtime->vertex : runtime->node;
    }
}

ptc_status ptc_wiring_create(ptc_runtime *runtime) {
    find_own_place(runtime);
    int32_t degree =
        runtime->position == PTC_NONE ? 0 : ptc_network_degree(runtime->links, runtime->position);
    ptc_ports *ports = runtime->ports =
        calloc(1, sizeof *ports + (size_t)degree * sizeof(ptc_port));
    if (!ports) {
        return PTC_FAIL_MEMORY(&runtime->error);
    }
    ports->packet_comm = MPI_COMM_NULL;
    runtime->port_count = degree;
    for (int32_t port = 0; port < degree; port++) {
        ptc_node far_end = ptc_wiring_node_at(runtime, ptc_wiring_beyond(runtime, port));
        ports->at[port].rank = runtime->settings.node_ranks[far_end];
    }
    return PTC_OK;
}

void ptc_wiring_destroy(ptc_runtime *runtime) {
    if (runtime->ports) {
        free(runtime->ports->distance);
        free(runtime->ports);
    }
}

/* A search from each neighbour, rather than from each target, keeps this linear in the nodes. */
static bool know_shortest_paths(ptc_runtime *runtime) {
    if (runtime->ports->distance) {
        return true;
    }
    const ptc_network *links = runtime->links;
    int32_t count = links->node_count;
    int32_t *own = calloc(2 * (size_t)count, sizeof *own);
    int32_t *theirs = calloc(2 * (size_t)count, sizeof *theirs);
    if (!own || !theirs) {
        free(own);
        free(theirs);
        ptc_fault_memory(runtime);
        return false;
    }
    int32_t *best = own + count;
    ptc_node here = runtime->position;
    ptc_network_distances(links, here, own, theirs + count);
    for (ptc_node target = 0; target < count; target++) {
        best[target] = PTC_NONE;
    }
    for (int32_t port = 0; port < runtime->port_count; port++) {
        ptc_node far = ptc_wiring_beyond(runtime, port);
        ptc_network_distances(links, far, theirs, theirs + count);
        for (ptc_node target = 0; target < count; target++) {
            if (theirs[target] < own[target] &&
                (best[target] == PTC_NONE ||
                 ptc_hop_preference(here, far, target) <
                     ptc_hop_preference(here, ptc_wiring_beyond(runtime, best[target]), target))) {
                best[target] = port;
            }
        }
    }
    free(theirs);
    runtime->ports->distance = own;
    runtime->ports->shortest_port = best;
    return true;
}

static ptc_node next_on_route(const ptc_runtime *runtime, ptc_link edge, bool forward) {
    const ptc_node *at = runtime->embedding->route_nodes + runtime->embedding->route_start[edge];
    while (*at != runtime->position) {
        at++;
    }
    return forward ? at[1] : at[-1];
}

int32_t ptc_wiring_port(ptc_runtime *runtime, ptc_vertex source, ptc_vertex target) {
    ptc_arc arc = ptc_network_arc(runtime->peers, source, target);
    if (arc == PTC_NONE) {
        return know_shortest_paths(runtime)
                   ? runtime->ports->shortest_port[position_of(runtime, target)]
                   : PTC_NONE;
    }
    if (is_routed(runtime)) {
        ptc_node next = next_on_route(runtime, runtime->peers->arc_link[arc], source < target);
        arc = ptc_network_arc(runtime->links, runtime->position, next);
    }
    return port_of_arc(runtime, arc);
}

int32_t ptc_wiring_hops(ptc_runtime *runtime, ptc_vertex peer) {
    if (peer == runtime->vertex) {
        return 0;
    }
    ptc_arc arc = ptc_network_arc(runtime->peers, runtime->vertex, peer);
    if (arc == PTC_NONE) {
        return know_shortest_paths(runtime) ? runtime->ports->distance[position_of(runtime, peer)]
                                            : PTC_NONE;
    }
    return is_routed(runtime)
               ? ptc_embedding_hops(runtime->embedding, runtime->peers->arc_link[arc])
               : 1;
}
