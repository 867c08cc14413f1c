/* How fast a machine's links are, and what kind of router joins them. */
#ifndef PTC_LINK_FIGURES_H
#define PTC_LINK_FIGURES_H

#include "graph/network.h"

typedef enum ptc_router_kind {
    PTC_ROUTER_RELAY,
    PTC_ROUTER_HARDWARE,
    PTC_ROUTER_COUNT
} ptc_router_kind;
extern const char *const ptc_router_names[PTC_ROUTER_COUNT];

enum { PTC_MAX_RATED_AXES = 8 };

/* The figures that the user named, which a preset leaves alone. */
enum {
    PTC_GIVEN_LATENCY = 1,
    PTC_GIVEN_BANDWIDTH = 2,
    PTC_GIVEN_OVERHEAD = 4,
    PTC_GIVEN_AXES = 8,
    PTC_GIVEN_INJECTION = 16,
    PTC_GIVEN_ROUTER = 32,
    PTC_GIVEN_PACKET = 64,
    PTC_GIVEN_ROUTING = 128
};

typedef struct ptc_link_figures {
    double latency_us;         /* a hop */
    double bandwidth_bytes_us; /* a link, each way; 10 GB/s is 10000 */
    double overhead_us;        /* a message, whatever its route */

    /* Only the engine can time the rest. Zeros are the relays, on links that are all alike. */
    double injection_bytes_us;             /* of payload from a node, and into it; 0 for no limit */
    double axis_share[PTC_MAX_RATED_AXES]; /* of the bandwidth, for the links along each axis */
    int32_t axis_count;
    ptc_router_kind router;
    int32_t packet_bytes, header_bytes; /* of a hardware router: the most payload, and the rest */
    ptc_routing routing;                /* as it was asked for; the network knows which it has */
    uint32_t given;
} ptc_link_figures;

#define PTC_LINK_FIGURES_DEFAULT                                                                   \
    ((ptc_link_figures){                                                                           \
        .latency_us = 1, .bandwidth_bytes_us = 10000, .packet_bytes = 512, .header_bytes = 32})

/* Fails if the figures that the user gave contradict each other or the machine. Adds to the
 * machine's note if a preset's axes do not fit it. */
ptc_status ptc_figures_check_for(const ptc_link_figures *figures, ptc_network *machine,
                                 ptc_error *error);
/* Refuses what only the engine can follow. `machine` is NULL if it is not made yet. */
ptc_status ptc_figures_check_without_engine(const ptc_link_figures *figures,
                                            const ptc_network *machine, ptc_error *error);
/* The bandwidth of one link. */
double ptc_link_bytes_us(const ptc_link_figures *figures, const ptc_network *network,
                         ptc_link link);

/* Under a hardware router. An empty message takes a packet too. */
static inline int64_t ptc_packet_count(const ptc_link_figures *figures, int64_t bytes) {
    return bytes > 0 ? (bytes - 1) / figures->packet_bytes + 1 : 1;
}

/* The time on a hardware router of `load` messages that share their route. */
double ptc_cut_through_us(const ptc_link_figures *figures, int32_t hops, int32_t load,
                          int64_t bytes);

#endif
