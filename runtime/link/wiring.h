/* This rank's place in the network: its links, and which of them a packet takes next. */
#ifndef PTC_WIRING_H
#define PTC_WIRING_H

#include "state/core.h"

ptc_status ptc_wiring_create(ptc_runtime *runtime);
void ptc_wiring_destroy(ptc_runtime *runtime);
/* The machine node at a position in `links`. */
ptc_node ptc_wiring_node_at(const ptc_runtime *runtime, ptc_node position);
/* The position at the far end of a port, and the port that leads to a position. */
ptc_node ptc_wiring_beyond(const ptc_runtime *runtime, int32_t port);
int32_t ptc_wiring_port_to(const ptc_runtime *runtime, ptc_node position);
/* Where a packet leaves this node, and how long this vertex's route to a peer is. Both give
 * PTC_NONE if there is no way. */
int32_t ptc_wiring_port(ptc_runtime *runtime, ptc_vertex source, ptc_vertex target);
int32_t ptc_wiring_hops(ptc_runtime *runtime, ptc_vertex peer);

#endif
