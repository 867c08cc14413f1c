/* Finding out that the network is empty, using nothing but its links.
 *
 * In each round, counts of packets go up a spanning tree and a verdict comes back down. A node
 * answers only when it has no stream moving, and only a packet can set one moving again. So if as
 * many packets have been sent in one round as had been received in the round before, nothing is
 * left (the four-counter method). */
#ifndef PTC_DRAIN_H
#define PTC_DRAIN_H

#include "state/core.h"
#include "state/packet.h"

typedef struct ptc_drain_state {
    bool draining, has_verdict, is_drained;
    bool closed; /* every rank is in ptc_relay or ptc_runtime_destroy */
    int32_t parent_port, *child_ports, child_count, children_heard;
    ptc_packet_counts children_counts;
    int64_t received_last_round;
    int64_t meeting[3]; /* not on the stack, which a timeout would unwind */
} ptc_drain_state;

/* Finds this node's place in the spanning tree. */
ptc_status ptc_drain_prepare(ptc_runtime *runtime);
void ptc_drain_arrived(ptc_runtime *runtime, ptc_header *packet);

#endif
