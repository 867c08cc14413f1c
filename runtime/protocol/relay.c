#include "relay.h"

#include "link/wiring.h"
#include "stream.h"

#include <string.h>

ptc_header *ptc_packet_create(ptc_runtime *runtime, ptc_header header, const void *body) {
    ptc_header *packet = ptc_take(runtime, &runtime->buffers, ptc_packet_wire_bytes(&header));
    if (packet) {
        *packet = header;
        if (body) {
            memcpy(ptc_packet_body(packet), body, header.body_bytes);
        }
    }
    return packet;
}

/* Where the node is kept that has `index` others after it on the route. It may be unaligned. */
static char *node_ahead(ptc_header *packet, int32_t index) {
    return (char *)ptc_packet_body(packet) + packet->body_bytes + index * sizeof(ptc_node);
}

ptc_header *ptc_packet_create_along(ptc_runtime *runtime, ptc_header header, const void *body,
                                    ptc_route route) {
    header.nodes_ahead = route.nodes ? (unsigned char)(route.hops - 1) & 127 : 0;
    ptc_header *packet = ptc_packet_create(runtime, header, body);
    for (int32_t i = 0; packet && i < header.nodes_ahead; i++) {
        memcpy(node_ahead(packet, i), &route.nodes[route.hops - i], sizeof(ptc_node));
    }
    return packet;
}

static int32_t take_next_port(ptc_runtime *runtime, ptc_header *packet) {
    if (packet->nodes_ahead == 0) {
        return ptc_wiring_port(runtime, packet->source, packet->target);
    }
    ptc_node next;
    packet->nodes_ahead--;
    memcpy(&next, node_ahead(packet, (int32_t)packet->nodes_ahead), sizeof next);
    return ptc_wiring_port_to(runtime, next);
}

void ptc_packet_send(ptc_runtime *runtime, int32_t port, ptc_header *packet, ptc_request *request) {
    if (!packet) {
        return;
    }
    const bool waits = packet->body_bytes > PTC_BUFFERED_BYTES && !PTC_IS_SIMULATED;
    ptc_links_send_packet(runtime, port, packet, waits ? request : NULL);
    if (request && !waits) {
        ptc_request_finish_part(runtime, request);
    }
}

void ptc_packet_relay(ptc_runtime *runtime, int32_t in_port, ptc_header *packet) {
    int32_t out_port = take_next_port(runtime, packet);
    if (out_port == PTC_NONE) {
        return;
    }
    ptc_stream *stream = ptc_packet_opens_stream(packet)
                             ? ptc_stream_open(runtime, packet, in_port, out_port)
                             : NULL;
    ptc_header *copy = ptc_packet_create(runtime, *packet, NULL);
    if (copy) {
        memcpy(ptc_packet_body(copy), ptc_packet_body(packet),
               packet->body_bytes + packet->nodes_ahead * sizeof(ptc_node));
    }
    ptc_packet_send(runtime, out_port, copy, NULL);
    if (stream) {
        ptc_stream_start(runtime, stream, NULL);
    }
}
