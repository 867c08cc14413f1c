/* The words for a wait that cannot end. */
#include "drain.h"
#include "link/wiring.h"
#include "matching.h"
#include "progress.h"
#include "stream.h"

#include <stdio.h>

/* Says what a flow waits for, if anything. */
static bool describe_flow(const ptc_runtime *runtime, const ptc_flow *flow, ptc_error *awaited) {
    char label[PTC_LABEL_CAPACITY];
    ptc_error peer;
    ptc_network_label(runtime->peers, flow->peer, label);
    ptc_error_format(&peer, "vertex %s (rank %d)", label, ptc_runtime_rank_of(runtime, flow->peer));
    if (!ptc_list_empty(&flow->posted)) {
        ptc_error_format(awaited, "a message from %s with tag %d", peer.message,
                         PTC_LIST_ITEM(flow->posted.next, ptc_request, entry)->envelope.tag);
        return true;
    }
    if (!ptc_list_empty(&flow->queued) || flow->spent.early || flow->spent.deliveries) {
        ptc_error_format(awaited, "%s to take a message", peer.message);
        return true;
    }
    return false;
}

static void describe_wait(const ptc_runtime *runtime, ptc_error *awaited) {
    for (ptc_vertex peer = 0; peer < runtime->peers->node_count; peer++) {
        if (runtime->flows[peer] && describe_flow(runtime, runtime->flows[peer], awaited)) {
            return;
        }
    }
    const ptc_activity *activity;
    for (int i = 0; (activity = ptc_links_activity(runtime, i)); i++) {
        if (activity->kind == PTC_CHUNK_IN || activity->kind == PTC_CHUNK_OUT) {
            const ptc_stream *stream = activity->object;
            bool inward = activity->kind == PTC_CHUNK_IN;
            ptc_error_format(
                awaited, "node %d to %s a chunk that goes from vertex %d to vertex %d",
                ptc_wiring_node_at(runtime, ptc_wiring_beyond(runtime, activity->port)),
                inward ? "pass on" : "take", stream->source, stream->target);
            return;
        }
    }
    ptc_error_format(awaited, "%s",
                     !ptc_list_empty(&runtime->matching->posted_any) ? "a message from any vertex"
                     : runtime->drain->draining                      ? "the other nodes to finish"
                                                                     : "another node to answer");
}

void ptc_fault_stuck(ptc_runtime *runtime, ptc_status status) {
    char label[PTC_LABEL_CAPACITY] = "";
    if (runtime->node != PTC_NONE) {
        ptc_network_label(runtime->embedding->machine, runtime->node, label);
    }
    ptc_error awaited;
    describe_wait(runtime, &awaited);
    char how_long[64] = "would wait for ever";
    if (status == PTC_ERR_TIMEOUT) {
        snprintf(how_long, sizeof how_long, "has waited %g s", runtime->loop->patience_s);
    }
    runtime->fault = PTC_FAIL(&runtime->error, status, "node %d %s on rank %d %s for %s",
                              runtime->node, label, runtime->rank, how_long, awaited.message);
}
