/* A short cut for the commonest message: a short one of a predefined type, with credit in hand and
 * the receive waiting. A hop through shared memory takes only some hundred nanoseconds, so the
 * general path's instructions would be a third of it. The packets are the same as that path's.
 *
 * Each function says whether it applied; if not it has done nothing. */
#ifndef PTC_EXPRESS_H
#define PTC_EXPRESS_H

#include "known_types.h"
#include "matching.h"
#include "relay.h"

enum { PTC_EXPRESS_BYTES = PTC_BUFFERED_BYTES };

/* More than PTC_EXPRESS_BYTES unless the type is known to be dense. */
static inline int64_t ptc_express_bytes(const ptc_runtime *runtime, int64_t count,
                                        MPI_Datatype type) {
    const ptc_type_layout *layout = ptc_type_known(runtime, type);
    return layout && layout->dense && (uint64_t)count <= PTC_EXPRESS_BYTES ? count * layout->size
                                                                           : INT64_MAX;
}

/* NULL for a long message, a wildcard, a bad envelope, a first message, a failed runtime or a live
 * one. */
static inline ptc_flow *ptc_express_flow(const ptc_runtime *runtime, const void *buffer,
                                         int64_t bytes, ptc_envelope envelope) {
    const bool is_plain = buffer && (uint64_t)bytes <= PTC_EXPRESS_BYTES && envelope.tag >= 0 &&
                          (uint32_t)envelope.peer < (uint32_t)runtime->peers->node_count;
    return is_plain && runtime->fault == PTC_OK && !runtime->live ? runtime->flows[envelope.peer]
                                                                  : NULL;
}

__attribute__((always_inline)) static inline bool
ptc_express_send(ptc_runtime *runtime, const void *buffer, int64_t bytes, ptc_envelope to) {
    ptc_flow *flow = ptc_express_flow(runtime, buffer, bytes, to);
    if (!flow || flow->port == PTC_NONE || !ptc_credits_cover(flow->spent, bytes) ||
        !ptc_list_empty(&flow->queued)) {
        return false;
    }
    if (!ptc_links_send_bare(runtime, flow->port, to, buffer, bytes, NULL)) {
        ptc_flow_send_headed(runtime, flow, to, buffer, bytes);
    }
    /* The rest is done while the packet is on its way. */
    flow->spent.all += ptc_eager_cost(bytes).all;
    flow->traffic.messages++;
    flow->traffic.bytes += bytes;
    return true;
}

__attribute__((always_inline)) static inline bool ptc_express_recv(ptc_runtime *runtime,
                                                                   void *buffer, int64_t bytes,
                                                                   ptc_envelope from,
                                                                   ptc_request **request) {
    ptc_flow *flow = ptc_express_flow(runtime, buffer, bytes, from);
    ptc_request *receive =
        flow && ptc_list_empty(&flow->unexpected) ? ptc_request_take(runtime) : NULL;
    if (!receive) {
        return false;
    }
    receive->buffer = buffer;
    receive->bytes = bytes;
    receive->envelope = from;
    ptc_match_post(runtime, receive, &flow->posted);
    *request = receive;
    return true;
}

/* For a packet that is bound for this vertex. */
__attribute__((always_inline)) static inline bool ptc_express_arrival(ptc_runtime *runtime,
                                                                      ptc_header *packet) {
    ptc_flow *flow = runtime->flows[packet->source];
    if (packet->kind != PTC_PACKET_EAGER || !flow || ptc_list_empty(&flow->posted) ||
        !ptc_list_empty(&runtime->matching->posted_any) || !ptc_list_empty(&flow->queued) ||
        !ptc_list_empty(&flow->accepted)) {
        return false;
    }
    ptc_request *receive = PTC_LIST_ITEM(flow->posted.next, ptc_request, entry);
    int64_t bytes = packet->body_bytes;
    ptc_credits owed = {.all = flow->owed.all + ptc_eager_cost(bytes).all};
    if (!ptc_envelope_fits(receive->envelope, packet) || receive->type != MPI_DATATYPE_NULL ||
        bytes == 0 || bytes > receive->bytes || bytes > PTC_EXPRESS_BYTES ||
        ptc_credits_due(owed)) {
        return false;
    }
    flow->owed = owed;
    flow->spent.all -= packet->returned.all;
    ptc_list_remove(&receive->entry);
    receive->posted = false;
    receive->receipt = (ptc_receipt){.source = packet->source, .tag = packet->tag, .bytes = bytes};
    ptc_copy_buffered(receive->buffer, ptc_packet_body(packet), bytes);
    ptc_request_finish_part(runtime, receive);
    return true;
}

#endif
