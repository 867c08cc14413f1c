/* What moves bytes between neighbouring ranks, for links.c. Real ranks use MPI, inline because a
 * short hop is timed in nanoseconds. Simulated ranks use simgrid/transport.c. */
#ifndef PTC_TRANSPORT_H
#define PTC_TRANSPORT_H

#include "ports.h"

/* Collective, and before the rest. */
PTC_TRANSPORT void ptc_transport_open(ptc_runtime *runtime);

/* Starts the standing receive of a port, for the first time or again. */
PTC_TRANSPORT void ptc_transport_listen(ptc_runtime *runtime, int32_t port, void *inbox, int bytes,
                                        ptc_transfer *standing);

/* Returns PTC_NO_TRANSFER if the data is free again at once. */
PTC_TRANSPORT ptc_transfer ptc_transport_send_packet(ptc_runtime *runtime, int32_t port, int tag,
                                                     const void *data, int bytes);

/* This one moves only once the far end has started a receive with the same tag. */
PTC_TRANSPORT ptc_transfer ptc_transport_send_chunk(ptc_runtime *runtime, int32_t port, int tag,
                                                    const void *data, int bytes);
PTC_TRANSPORT ptc_transfer ptc_transport_receive(ptc_runtime *runtime, int32_t port, int tag,
                                                 void *data, int bytes);

/* A transfer that completes with the request. */
PTC_TRANSPORT ptc_transfer ptc_transport_watch(MPI_Request *request);

/* The first of the runtime's transfers that is complete, counted from `first_activity`, or else
 * MPI_UNDEFINED. The status has a packet's tag. */
PTC_TRANSPORT int ptc_transport_next(ptc_runtime *runtime, bool block, MPI_Status *status);

/* Whether a packet that has just been started has left already. */
PTC_TRANSPORT bool ptc_transport_has_left(ptc_runtime *runtime, int64_t bytes,
                                          ptc_transfer *started);

/* Gives up the transfers under way. */
PTC_TRANSPORT void ptc_transport_close(ptc_runtime *runtime);

#include "platform_transport.h"

#endif
