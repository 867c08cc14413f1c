#include "drain.h"

#include "link/wiring.h"
#include "live_state.h"
#include "matching.h"
#include "progress.h"
#include "relay.h"

#include <stdlib.h>

/* Faults can leave several pieces, so each has a tree of its own, rooted at its lowest node. */
ptc_status ptc_drain_prepare(ptc_runtime *runtime) {
    ptc_drain_state *state = runtime->drain;
    state->parent_port = PTC_NONE;
    if (runtime->port_count == 0) {
        return PTC_OK;
    }
    const ptc_network *links = runtime->links;
    state->child_ports =
        ptc_take(runtime, &runtime->records, runtime->port_count * (int64_t)sizeof(int32_t));
    PTC_TRY(runtime->fault);
    int32_t *distance = calloc(2 * (size_t)links->node_count, sizeof *distance);
    if (!distance) {
        return PTC_FAIL_MEMORY(&runtime->error);
    }
    ptc_node *order = distance + links->node_count;
    ptc_network_distances(links, runtime->position, distance, order);
    ptc_node root = 0;
    while (distance[root] == PTC_NONE) {
        root++;
    }
    ptc_network_distances(links, root, distance, order);
    if (runtime->position != root) {
        state->parent_port = ptc_network_next_arc(links, distance, runtime->position, root) -
                             links->first_arc[runtime->position];
    }
    for (int32_t port = 0; port < runtime->port_count; port++) {
        ptc_node far = ptc_wiring_beyond(runtime, port);
        if (far != root && links->arc_head[ptc_network_next_arc(links, distance, far, root)] ==
                               runtime->position) {
            state->child_ports[state->child_count++] = port;
        }
    }
    free(distance);
    return PTC_OK;
}

void ptc_drain_arrived(ptc_runtime *runtime, ptc_header *packet) {
    ptc_drain_state *state = runtime->drain;
    const ptc_packet_counts *counts = ptc_packet_body(packet);
    if (packet->kind == PTC_PACKET_VERDICT) {
        state->is_drained = counts->drained;
        state->has_verdict = true;
    } else {
        state->children_counts.sent += counts->sent;
        state->children_counts.received += counts->received;
        state->children_heard++;
    }
}

static void tell(ptc_runtime *runtime, int32_t port, ptc_packet_kind kind,
                 ptc_packet_counts counts) {
    ptc_header header = {.kind = kind, .body_bytes = sizeof counts};
    ptc_packet_send(runtime, port, ptc_packet_create(runtime, header, &counts), NULL);
}

static ptc_status count_packets(ptc_runtime *runtime) {
    ptc_drain_state *state = runtime->drain;
    while (state->children_heard < state->child_count || runtime->streams->moving > 0 ||
           ptc_callbacks_are_due(runtime)) {
        PTC_TRY(ptc_progress_wait(runtime));
    }
    ptc_packet_counts subtree = ptc_links_packet_counts(runtime);
    subtree.sent += state->children_counts.sent;
    subtree.received += state->children_counts.received;
    state->children_counts = (ptc_packet_counts){0};
    state->children_heard = 0;
    if (state->parent_port == PTC_NONE) {
        state->is_drained = subtree.sent == state->received_last_round;
        state->received_last_round = subtree.received;
    } else {
        state->has_verdict = false;
        tell(runtime, state->parent_port, PTC_PACKET_COUNTS, subtree);
        while (!state->has_verdict) {
            PTC_TRY(ptc_progress_wait(runtime));
        }
    }
    for (int32_t child = 0; child < state->child_count; child++) {
        tell(runtime, state->child_ports[child], PTC_PACKET_VERDICT,
             (ptc_packet_counts){.drained = state->is_drained});
    }
    return runtime->fault;
}

static ptc_status empty_the_links(ptc_runtime *runtime) {
    for (ptc_list *entry = runtime->matching->unexpected.next;
         entry != &runtime->matching->unexpected; entry = entry->next) {
        ptc_match_buffer_early(runtime, PTC_LIST_ITEM(entry, ptc_message, in_arrival_order));
    }
    do {
        PTC_TRY(count_packets(runtime));
    } while (!runtime->drain->is_drained);
    return PTC_OK;
}

/* Takes in the ranks that have no links, and finds out whether every rank is done for good. */
static ptc_status meet_all_ranks(ptc_runtime *runtime, bool closing) {
    int64_t *staying = runtime->drain->meeting;
    *staying = !closing;
    /* No need to yield or watch. The ranks agree on this, as the two forms do not match in MPI. */
    if (!runtime->oversubscribed && runtime->settings.timeout_s == 0) {
        ptc_check_mpi(runtime,
                      MPI_Allreduce(MPI_IN_PLACE, staying, 1, MPI_INT64_T, MPI_MAX, runtime->comm));
    } else {
        MPI_Request request = MPI_REQUEST_NULL;
        ptc_check_mpi(runtime, MPI_Iallreduce(MPI_IN_PLACE, staying, 1, MPI_INT64_T, MPI_MAX,
                                              runtime->comm, &request));
        PTC_TRY(ptc_progress_wait_mpi(runtime, &request));
    }
    runtime->drain->closed = *staying == 0;
    return runtime->fault;
}

static ptc_status drain(ptc_runtime *runtime, bool closing) {
    if (runtime->fault != PTC_OK || runtime->drain->closed) {
        return runtime->fault;
    }
    /* The node that is really stuck should speak first, and one that only relays not at all: it
     * may see no traffic for a whole healthy run. */
    runtime->loop->patience_s = runtime->vertex == PTC_NONE ? 0 : 2 * runtime->settings.timeout_s;
    runtime->drain->draining = true;
    ptc_status status = runtime->live ? ptc_live_drain(runtime, closing) : empty_the_links(runtime);
    runtime->drain->draining = false;
    if (status == PTC_OK && !runtime->live) {
        status = meet_all_ranks(runtime, closing);
    }
    runtime->loop->patience_s = runtime->settings.timeout_s;
    return status;
}

ptc_status ptc_drain(ptc_runtime *runtime) {
    if (!ptc_runtime_describes(runtime)) {
        return drain(runtime, false);
    }
    PTC_TRY(ptc_live_enter(runtime));
    return ptc_live_leave(runtime, drain(runtime, false));
}

ptc_status ptc_relay(ptc_runtime *runtime) {
    PTC_TRY(ptc_runtime_describes(runtime) ? ptc_live_enter(runtime) : PTC_OK);
    while (!runtime->drain->closed) {
        PTC_TRY(drain(runtime, true));
    }
    return PTC_OK;
}
