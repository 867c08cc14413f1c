/* The state of the link layer, for link/ and its transports only. */
#ifndef PTC_PORTS_H
#define PTC_PORTS_H

#include "links.h"
#include "system/doorbell.h"

/* What a bare packet takes from the last eager one on its link. */
typedef struct ptc_address {
    ptc_vertex source, target;
    uint32_t context;
} ptc_address;

/* This node's end of a link. */
typedef struct ptc_port {
    int rank;
    ptc_address last_sent, last_received;
    bool sent_long;     /* the last message was, so the far end is likely to be probing */
    ptc_doorbell *bell; /* of the far end, or NULL */
    int64_t messages, bytes;
    ptc_header *arrived; /* the last packet, in the inbox */
    struct ptc_probing { /* see probing.h */
        enum { PTC_STANDING, PTC_PROBING, PTC_HOLDING, PTC_HELD, PTC_LANDING } state;
        MPI_Request standing; /* set aside meanwhile */
        MPI_Message message;
        MPI_Status status;
    } probing;
    struct ptc_channel *in, *out; /* under SimGrid */
} ptc_port;

typedef struct ptc_ports {
    MPI_Comm packet_comm;
    /* The arrays fill downward, and the standing receives are their last entries. */
    ptc_transfer *transfers;
    ptc_activity *activities;
    int first_activity, activity_capacity;
    int32_t idle_port; /* whose standing receive is yet to be renewed */
    int32_t probing_ports;
    bool may_probe; /* not on a crowded host, where MPI yields after each probe that fails */
    char *outbox;   /* for the next short bare packet, or NULL */
    ptc_packet_counts counts;
    ptc_doorbells bells;
    bool may_sleep;                    /* every neighbour can wake this rank */
    int32_t *distance, *shortest_port; /* by node of `links`; made when first needed */
    ptc_port at[];
} ptc_ports;

/* Where a port's standing receive is among the transfers. */
static inline int ptc_port_slot(const ptc_ports *ports, int32_t port) {
    return ports->activity_capacity - 1 - port;
}

static inline int ptc_longest_packet(const ptc_runtime *runtime) {
    return (runtime->settings.clock == PTC_CLOCK_WALL ? PTC_PROBED_EAGER_BYTES : PTC_EAGER_BYTES) +
           (int)(sizeof(ptc_header) + PTC_MAX_NAMED_HOPS * sizeof(ptc_node));
}

#endif
