/* Making packets, and relaying those that are bound for another node. A relay never
 * refuses a packet: the credits of each flow bound how many there can be. */
#ifndef PTC_RELAY_H
#define PTC_RELAY_H

#include "request.h"

ptc_header *ptc_packet_create(ptc_runtime *runtime, ptc_header header, const void *body);
ptc_header *ptc_packet_create_along(ptc_runtime *runtime, ptc_header header, const void *body,
                                    ptc_route route);
/* Takes the packet over. A part of `request`, if there is one, finishes when it has left. */
void ptc_packet_send(ptc_runtime *runtime, int32_t port, ptc_header *packet, ptc_request *request);
void ptc_packet_relay(ptc_runtime *runtime, int32_t in_port, ptc_header *packet);

#endif
