#include "flow.h"

#include "link/wiring.h"
#include "matching.h"
#include "relay.h"

ptc_flow *ptc_flow_open(ptc_runtime *runtime, ptc_vertex peer) {
    int32_t hops = runtime->live ? 0 : ptc_wiring_hops(runtime, peer);
    if (hops == PTC_NONE) {
        ptc_error_format(&runtime->error, "no path joins vertex %d to vertex %d in %s",
                         runtime->vertex, peer, runtime->links->spec);
        return NULL;
    }
    ptc_flow *flow = ptc_take(runtime, &runtime->records, sizeof *flow);
    if (flow) {
        *flow = (ptc_flow){.peer = peer,
                           .port = hops == 0 ? PTC_NONE
                                             : ptc_wiring_port(runtime, runtime->vertex, peer),
                           .traffic.hops = hops};
        ptc_list_init(&flow->queued);
        ptc_list_init(&flow->accepted);
        ptc_list_init(&flow->posted);
        ptc_list_init(&flow->unexpected);
        runtime->flows[peer] = flow;
    }
    return flow;
}

ptc_peer_traffic ptc_runtime_peer_traffic(const ptc_runtime *runtime, ptc_vertex peer) {
    return runtime->flows[peer] ? runtime->flows[peer]->traffic : (ptc_peer_traffic){0};
}

/* A packet that cannot go bare takes along the credits that are owed. */
static ptc_header header_for(const ptc_runtime *runtime, ptc_flow *flow, ptc_packet_kind kind) {
    ptc_header header = {.kind = kind, .source = runtime->vertex, .target = flow->peer};
    if (kind != PTC_PACKET_EAGER || !ptc_prefers_bare(runtime)) {
        header.returned = flow->owed;
        flow->owed = (ptc_credits){.all = 0};
    }
    return header;
}

static void return_credits_if_due(ptc_runtime *runtime, ptc_flow *flow) {
    if (ptc_credits_due(flow->owed)) {
        ptc_header header = header_for(runtime, flow, PTC_PACKET_CREDIT);
        ptc_packet_send(runtime, flow->port, ptc_packet_create(runtime, header, NULL), NULL);
    }
}

static bool has_room_to_stream(const ptc_flow *flow) {
    return flow->spent.early + flow->spent.deliveries < PTC_MAX_STREAMS;
}

static bool goes_eagerly(const ptc_runtime *runtime, const ptc_flow *flow,
                         const ptc_request *send) {
    bool is_near =
        flow->traffic.hops == 1 && !send->route.nodes && runtime->settings.clock == PTC_CLOCK_WALL;
    const int64_t most_bytes = !is_near                                   ? PTC_EAGER_BYTES
                               : ptc_links_sent_long(runtime, flow->port) ? PTC_PROBED_EAGER_BYTES
                                                                          : PTC_ONE_HOP_EAGER_BYTES;
    return send->bytes <= most_bytes && !send->synchronous &&
           ptc_credits_cover(flow->spent, send->bytes);
}

static ptc_packet_kind choose_envelope(const ptc_runtime *runtime, const ptc_flow *flow,
                                       const ptc_request *send) {
    if (goes_eagerly(runtime, flow, send)) {
        return PTC_PACKET_EAGER;
    }
    bool has_credit = flow->spent.early < PTC_MAX_EARLY_STREAMS && has_room_to_stream(flow);
    return has_credit ? PTC_PACKET_EARLY : PTC_PACKET_OFFER;
}

static int32_t port_of(const ptc_runtime *runtime, const ptc_flow *flow, const ptc_request *send) {
    return send->route.nodes ? ptc_wiring_port_to(runtime, send->route.nodes[1]) : flow->port;
}

static void announce_stream(ptc_runtime *runtime, ptc_flow *flow, ptc_header header,
                            ptc_request *send) {
    int32_t hops = send->route.nodes ? send->route.hops : flow->traffic.hops;
    int32_t port = port_of(runtime, flow, send);
    ptc_announcement announcement = {
        .bytes = send->bytes,
        .chunk_bytes = ptc_switching_chunk_bytes(ptc_settings_switching(&runtime->settings), hops,
                                                 send->bytes),
        .hops = hops,
        .send = send,
        .receive = send->partner};
    ptc_header *packet = ptc_packet_create_along(runtime, header, &announcement, send->route);
    ptc_stream *stream = packet ? ptc_stream_open(runtime, packet, PTC_NONE, port) : NULL;
    if (stream) {
        ptc_packet_send(runtime, port, packet, NULL);
        ptc_stream_start(runtime, stream, send);
    }
}

static void send_eagerly(ptc_runtime *runtime, ptc_flow *flow, ptc_header header,
                         ptc_request *send) {
    int32_t port = port_of(runtime, flow, send);
    header.body_bytes = (unsigned)send->bytes;
    flow->spent.eager_units += ptc_eager_units(send->bytes);
    if (send->route.nodes || send->bytes <= PTC_BUFFERED_BYTES ||
        !ptc_links_send_bare(runtime, port, send->envelope, send->buffer, send->bytes, send)) {
        ptc_packet_send(runtime, port,
                        ptc_packet_create_along(runtime, header, send->buffer, send->route), send);
    }
}

void ptc_flow_send_headed(ptc_runtime *runtime, ptc_flow *flow, ptc_envelope to,
                          const void *payload, int64_t bytes) {
    ptc_header header = header_for(runtime, flow, PTC_PACKET_EAGER);
    header.context = to.context;
    header.tag = to.tag;
    header.body_bytes = (unsigned)bytes;
    ptc_packet_send(runtime, flow->port, ptc_packet_create(runtime, header, payload), NULL);
}

/* A request has a part for its payload, and one more while it awaits or owes an ACCEPT that no
 * payload will follow from. */
static void emit(ptc_runtime *runtime, ptc_flow *flow, ptc_request *request, ptc_packet_kind kind) {
    if (kind == PTC_PACKET_EAGER) {
        kind = choose_envelope(runtime, flow, request);
    }
    ptc_header header = header_for(runtime, flow, kind);
    header.context = request->envelope.context;
    header.tag = request->envelope.tag;
    header.synchronous = request->synchronous;
    header.body_bytes = sizeof(ptc_announcement);
    flow->spent.packets += kind != PTC_PACKET_EAGER;
    if (kind == PTC_PACKET_EAGER) {
        send_eagerly(runtime, flow, header, request);
    } else if (kind == PTC_PACKET_EARLY) {
        flow->spent.early++;
        request->unfinished += request->synchronous;
        announce_stream(runtime, flow, header, request);
    } else if (kind == PTC_PACKET_DELIVERY) {
        flow->spent.deliveries++;
        announce_stream(runtime, flow, header, request);
    } else if (kind == PTC_PACKET_OFFER) {
        request->offered = true;
        ptc_announcement offer = {.bytes = request->bytes, .send = request};
        ptc_packet_send(runtime, port_of(runtime, flow, request),
                        ptc_packet_create_along(runtime, header, &offer, request->route), NULL);
    } else {
        ptc_announcement answer = {.send = request->partner, .receive = request};
        ptc_packet_send(runtime, flow->port, ptc_packet_create(runtime, header, &answer), request);
    }
}

static ptc_request *take_first(ptc_list *list) {
    ptc_request *request = PTC_LIST_ITEM(list->next, ptc_request, entry);
    ptc_list_remove(&request->entry);
    return request;
}

static void send_what_credits_allow(ptc_runtime *runtime, ptc_flow *flow) {
    while (flow->spent.packets < PTC_MAX_PACKETS) {
        if (!ptc_list_empty(&flow->accepted) && has_room_to_stream(flow)) {
            runtime->streams->moving--;
            emit(runtime, flow, take_first(&flow->accepted), PTC_PACKET_DELIVERY);
        } else if (!ptc_list_empty(&flow->queued)) {
            ptc_request *request = take_first(&flow->queued);
            emit(runtime, flow, request, request->next_packet);
        } else {
            return;
        }
    }
}

void ptc_flow_enqueue(ptc_runtime *runtime, ptc_flow *flow, ptc_request *request,
                      ptc_packet_kind kind) {
    if (ptc_list_empty(&flow->queued) &&
        (flow->spent.packets < PTC_MAX_PACKETS ||
         (kind == PTC_PACKET_EAGER && goes_eagerly(runtime, flow, request)))) {
        emit(runtime, flow, request, kind);
    } else {
        request->next_packet = kind;
        ptc_list_append(&flow->queued, &request->entry);
    }
}

static void accepted(ptc_runtime *runtime, ptc_flow *flow, const ptc_announcement *answer) {
    ptc_request *send = answer->send;
    if (send->offered) {
        send->partner = answer->receive;
        ptc_list_append(&flow->accepted, &send->entry);
        runtime->streams->moving++;
    } else {
        ptc_request_finish_part(runtime, send);
    }
}

void ptc_flow_arrived(ptc_runtime *runtime, int32_t port, ptc_header *packet) {
    ptc_flow *flow = ptc_flow_with(runtime, packet->source);
    if (!flow) {
        return;
    }
    flow->spent.all -= packet->returned.all;
    const ptc_announcement *announcement = ptc_packet_body(packet);
    flow->owed.packets += packet->kind != PTC_PACKET_CREDIT && packet->kind != PTC_PACKET_EAGER;

    if (packet->kind == PTC_PACKET_EAGER || packet->kind == PTC_PACKET_OFFER) {
        ptc_match_arrival(runtime, flow, packet, NULL);
    } else if (packet->kind == PTC_PACKET_ACCEPT) {
        accepted(runtime, flow, announcement);
    } else if (packet->kind != PTC_PACKET_CREDIT) {
        ptc_stream *stream = ptc_stream_open(runtime, packet, port, PTC_NONE);
        if (stream && stream->early) {
            ptc_match_arrival(runtime, flow, packet, stream);
        } else if (stream) {
            ptc_stream_start(runtime, stream, announcement->receive);
        }
    }
    send_what_credits_allow(runtime, flow);
    return_credits_if_due(runtime, flow);
}

void ptc_flow_eager_taken(ptc_runtime *runtime, ptc_flow *flow, int64_t bytes) {
    if (flow->traffic.hops > 0) {
        flow->owed.eager_units += ptc_eager_units(bytes);
        return_credits_if_due(runtime, flow);
    }
}

/* Over one hop the synchronous sends of the chunks have told the sender that they were taken, so
 * no credit need come back. */
void ptc_flow_stream_sent(ptc_runtime *runtime, const ptc_stream *stream) {
    ptc_flow *flow = runtime->flows[stream->target];
    if (stream->hops == 1) {
        flow->spent.early -= stream->early;
        flow->spent.deliveries -= !stream->early;
        send_what_credits_allow(runtime, flow);
    }
}

void ptc_flow_stream_taken(ptc_runtime *runtime, const ptc_stream *stream) {
    ptc_flow *flow = runtime->flows[stream->source];
    if (stream->hops > 1) {
        flow->owed.early += stream->early;
        flow->owed.deliveries += !stream->early;
        return_credits_if_due(runtime, flow);
    }
}
