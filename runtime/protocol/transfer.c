/* Checking and starting a send or a receive. */
#include "checks.h"
#include "express.h"
#include "live_state.h"

ptc_status ptc_transfer_check(ptc_runtime *runtime, const void *buffer, int64_t count,
                              MPI_Datatype type, ptc_envelope envelope, bool receiving,
                              ptc_type_layout *layout) {
    PTC_TRY(runtime->fault);
    if (runtime->vertex == PTC_NONE) {
        return PTC_FAIL(&runtime->error, PTC_ERR_INPUT,
                        "rank %d holds no vertex, so it can only relay: call ptc_relay",
                        runtime->rank);
    }
    if (envelope.tag < 0 && !(receiving && envelope.tag == PTC_ANY_TAG)) {
        return PTC_FAIL(&runtime->error, PTC_ERR_INPUT, "the tag %d is negative", envelope.tag);
    }
    if (!(receiving && envelope.peer == PTC_ANY_VERTEX)) {
        if (envelope.peer < 0 || envelope.peer >= runtime->peers->node_count) {
            return PTC_FAIL(&runtime->error, PTC_ERR_INPUT,
                            "%s has no vertex %d: they run from 0 to %d", runtime->peers->spec,
                            envelope.peer, runtime->peers->node_count - 1);
        }
        if (!ptc_flow_with(runtime, envelope.peer)) {
            return runtime->fault != PTC_OK ? runtime->fault : PTC_ERR_INPUT;
        }
    }
    return ptc_type_check_buffer(runtime, buffer, count, type, layout);
}

/* A vertex needs no credit from itself. A short message is copied and any other offered. */
static void send_to_self(ptc_runtime *runtime, ptc_flow *flow, ptc_request *send) {
    bool eager = send->bytes <= PTC_EAGER_BYTES && !send->synchronous;
    ptc_announcement offer = {.bytes = send->bytes, .send = send};
    ptc_header header = {.kind = eager ? PTC_PACKET_EAGER : PTC_PACKET_OFFER,
                         .body_bytes = (uint16_t)(eager ? (size_t)send->bytes : sizeof offer),
                         .source = runtime->vertex,
                         .context = send->envelope.context,
                         .tag = send->envelope.tag};
    ptc_header *packet = ptc_packet_create(runtime, header, eager ? (void *)send->buffer : &offer);
    if (packet) {
        ptc_match_arrival(runtime, flow, packet, NULL);
        ptc_pool_give(&runtime->buffers, packet);
    }
    if (eager) {
        ptc_request_finish_part(runtime, send);
    }
}

static void discard(ptc_runtime *runtime, ptc_request **request) {
    ptc_request_finish_part(runtime, *request);
    ptc_request_release(runtime, *request);
    *request = NULL;
}

static void count_send(ptc_runtime *runtime, ptc_peer_traffic *traffic, const ptc_request *send) {
    for (; traffic && send->route.nodes && traffic->hops != send->route.hops;
         traffic = traffic->next) {
        if (!traffic->next &&
            (traffic->next = ptc_take(runtime, &runtime->records, sizeof *traffic))) {
            *traffic->next = (ptc_peer_traffic){.hops = send->route.hops};
        }
    }
    if (traffic) {
        traffic->messages++;
        traffic->bytes += send->bytes;
    }
}

static ptc_status start_send(ptc_runtime *runtime, const void *buffer, int64_t count,
                             MPI_Datatype type, ptc_envelope to, bool synchronous, ptc_route route,
                             ptc_request **request) {
    ptc_type_layout layout;
    *request = NULL;
    PTC_TRY(ptc_transfer_check(runtime, buffer, count, type, to, false, &layout));
    PTC_TRY(ptc_request_create(runtime, request));
    ptc_request *send = *request;
    send->envelope = to;
    send->route = route;
    send->synchronous = synchronous;
    send->bytes = count * layout.size;
    send->buffer = (char *)buffer;
    if (runtime->live) {
        ptc_live_send(runtime, send, count, layout.dense ? MPI_DATATYPE_NULL : type);
        return runtime->fault;
    }
    if (!layout.dense && send->bytes > 0) {
        send->buffer = send->staging = ptc_take(runtime, &runtime->buffers, send->bytes);
        ptc_status status = send->staging
                                ? ptc_type_pack(runtime, buffer, count, type, send->staging)
                                : PTC_ERR_MEMORY;
        if (status != PTC_OK) {
            discard(runtime, request);
            return status;
        }
    }
    ptc_flow *flow = runtime->flows[to.peer];
    count_send(runtime, &flow->traffic, send);
    if (to.peer == runtime->vertex) {
        send_to_self(runtime, flow, send);
    } else {
        ptc_flow_enqueue(runtime, flow, send, PTC_PACKET_EAGER);
    }
    return runtime->fault;
}

ptc_status ptc_transfer_dispatch(ptc_runtime *runtime, const void *buffer, int64_t count,
                                 MPI_Datatype type, ptc_envelope to, ptc_request **request) {
    if (ptc_express_send(runtime, buffer, ptc_express_bytes(runtime, count, type), to)) {
        *request = NULL;
        return runtime->fault;
    }
    return start_send(runtime, buffer, count, type, to, false, (ptc_route){0}, request);
}

ptc_status ptc_transfer_dispatch_bytes(ptc_runtime *runtime, const void *buffer, int64_t bytes,
                                       ptc_envelope to, ptc_request **request) {
    if (ptc_express_send(runtime, buffer, bytes, to)) {
        *request = NULL;
        return runtime->fault;
    }
    return start_send(runtime, buffer, bytes, MPI_BYTE, to, false, (ptc_route){0}, request);
}

ptc_status ptc_transfer_send(ptc_runtime *runtime, const void *buffer, int64_t count,
                             MPI_Datatype type, ptc_envelope to, bool synchronous,
                             ptc_request **request) {
    if (synchronous) {
        return start_send(runtime, buffer, count, type, to, true, (ptc_route){0}, request);
    }
    PTC_TRY(ptc_transfer_dispatch(runtime, buffer, count, type, to, request));
    if (!*request) {
        PTC_TRY(ptc_request_create(runtime, request));
        (*request)->unfinished = 0;
    }
    return PTC_OK;
}

ptc_status ptc_transfer_send_along(ptc_runtime *runtime, const void *buffer, int64_t bytes,
                                   ptc_envelope to, ptc_route route, ptc_request **request) {
    return start_send(runtime, buffer, bytes, MPI_BYTE, to, false, route, request);
}

static ptc_status create_receive(ptc_runtime *runtime, void *buffer, int64_t count,
                                 MPI_Datatype type, const ptc_type_layout *layout,
                                 ptc_request **request) {
    PTC_TRY(ptc_request_create(runtime, request));
    ptc_request *receive = *request;
    receive->buffer = buffer;
    receive->bytes = count * layout->size;
    if (!layout->dense && receive->bytes > 0) {
        return ptc_type_retain(runtime, type, &receive->type);
    }
    return runtime->fault;
}

static ptc_status start_receive(ptc_runtime *runtime, void *buffer, int64_t count,
                                MPI_Datatype type, ptc_envelope from, ptc_request **request) {
    ptc_type_layout layout;
    *request = NULL;
    PTC_TRY(ptc_transfer_check(runtime, buffer, count, type, from, true, &layout));
    PTC_TRY(create_receive(runtime, buffer, count, type, &layout, request));
    (*request)->envelope = from;
    if (!runtime->live || !ptc_live_defer(runtime, *request)) {
        ptc_match_receive(runtime, *request);
    }
    return runtime->fault;
}

ptc_status ptc_transfer_recv(ptc_runtime *runtime, void *buffer, int64_t count, MPI_Datatype type,
                             ptc_envelope from, ptc_request **request) {
    return ptc_express_recv(runtime, buffer, ptc_express_bytes(runtime, count, type), from, request)
               ? PTC_OK
               : start_receive(runtime, buffer, count, type, from, request);
}

ptc_status ptc_transfer_recv_bytes(ptc_runtime *runtime, void *buffer, int64_t bytes,
                                   ptc_envelope from, ptc_request **request) {
    return ptc_express_recv(runtime, buffer, bytes, from, request)
               ? PTC_OK
               : start_receive(runtime, buffer, bytes, MPI_BYTE, from, request);
}

ptc_status ptc_transfer_recv_claimed(ptc_runtime *runtime, void *buffer, int64_t count,
                                     MPI_Datatype type, ptc_message *message,
                                     ptc_request **request) {
    ptc_type_layout layout;
    *request = NULL;
    PTC_TRY(ptc_type_check_buffer(runtime, buffer, count, type, &layout));
    PTC_TRY(create_receive(runtime, buffer, count, type, &layout, request));
    ptc_match_message(runtime, *request, message);
    return runtime->fault;
}
