/* The end-to-end protocol between two vertices: order, credits and the choice of how a message
 * travels. Flows share no limit with one another, so none can wait for another. */
#ifndef PTC_FLOW_H
#define PTC_FLOW_H

#include "request.h"

/* Everything between this vertex and one peer. */
typedef struct ptc_flow {
    ptc_vertex peer;
    int32_t port; /* of the first hop; PTC_NONE to itself */
    ptc_peer_traffic traffic;
    ptc_credits spent;   /* by this end */
    ptc_credits owed;    /* to the other end */
    ptc_list queued;     /* requests with a packet to send, in order */
    ptc_list accepted;   /* sends that wait for room to stream */
    ptc_list posted;     /* receives that name this peer */
    ptc_list unexpected; /* messages from it */
} ptc_flow;

struct ptc_stream;

ptc_flow *ptc_flow_open(ptc_runtime *runtime, ptc_vertex peer);
void ptc_flow_enqueue(ptc_runtime *runtime, ptc_flow *flow, ptc_request *request,
                      ptc_packet_kind kind);
/* For express.h: an eager packet with its header, which has no request and is not charged. */
void ptc_flow_send_headed(ptc_runtime *runtime, ptc_flow *flow, ptc_envelope to,
                          const void *payload, int64_t bytes);
void ptc_flow_arrived(ptc_runtime *runtime, int32_t port, ptc_header *packet);
void ptc_flow_eager_taken(ptc_runtime *runtime, ptc_flow *flow, int64_t bytes);
void ptc_flow_stream_sent(ptc_runtime *runtime, const struct ptc_stream *stream);
void ptc_flow_stream_taken(ptc_runtime *runtime, const struct ptc_stream *stream);

/* NULL, with the reason in runtime->error, if the peer is out of reach. */
static inline ptc_flow *ptc_flow_with(ptc_runtime *runtime, ptc_vertex peer) {
    return runtime->flows[peer] ? runtime->flows[peer] : ptc_flow_open(runtime, peer);
}

#endif
