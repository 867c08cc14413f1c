#include "matching.h"

#include "datatype.h"
#include "drain.h"

#include <stdlib.h>
#include <string.h>

static ptc_receipt receipt_of(ptc_header *packet) {
    return (ptc_receipt){packet->source, packet->tag, ptc_packet_message_bytes(packet)};
}

void ptc_match_copy(ptc_runtime *runtime, ptc_request *receive, const void *packed) {
    int64_t bytes = receive->receipt.bytes;
    if (bytes == 0) {
        return;
    }
    if (receive->type == MPI_DATATYPE_NULL) {
        memcpy(receive->buffer, packed, (size_t)bytes);
        return;
    }
    ptc_status status = ptc_type_unpack(runtime, packed, bytes, receive->buffer, receive->type);
    if (status != PTC_OK) {
        receive->status = status;
    }
}

static void pair(ptc_runtime *runtime, ptc_request *receive, ptc_header *packet,
                 ptc_stream *stream) {
    ptc_flow *flow = runtime->flows[packet->source];
    receive->receipt = receipt_of(packet);
    if (receive->receipt.bytes > receive->bytes) {
        receive->status = PTC_FAIL(
            &runtime->error, PTC_ERR_TRUNCATED,
            "vertex %d sent %lld bytes with tag %d, but the receive has room for only %lld",
            packet->source, (long long)receive->receipt.bytes, packet->tag,
            (long long)receive->bytes);
        receive->receipt.bytes = receive->bytes;
    }
    if (packet->kind == PTC_PACKET_EAGER) {
        ptc_match_copy(runtime, receive, ptc_packet_body(packet));
        ptc_flow_eager_taken(runtime, flow, packet->body_bytes);
        ptc_request_finish_part(runtime, receive);
        return;
    }
    const ptc_announcement *announcement = ptc_packet_body(packet);
    if (packet->kind == PTC_PACKET_PARCEL) {
        ptc_match_copy(runtime, receive, announcement->parcel->data);
        free(announcement->parcel);
        ptc_request_finish_part(runtime, receive);
        return;
    }
    ptc_request *send = announcement->send;
    if (flow->peer == runtime->vertex) {
        ptc_match_copy(runtime, receive, send->buffer);
        ptc_request_finish_part(runtime, send);
        ptc_request_finish_part(runtime, receive);
        return;
    }
    if (!stream || packet->synchronous) {
        receive->partner = send;
        receive->synchronous = packet->synchronous;
        receive->unfinished++;
        ptc_flow_enqueue(runtime, flow, receive, PTC_PACKET_ACCEPT);
    }
    if (stream) {
        ptc_stream_start(runtime, stream, receive);
    }
}

static ptc_request *oldest_receive(const ptc_list *posted, const ptc_header *packet) {
    for (ptc_list *entry = posted->next; entry != posted; entry = entry->next) {
        ptc_request *receive = PTC_LIST_ITEM(entry, ptc_request, entry);
        if (ptc_envelope_fits(receive->envelope, packet)) {
            return receive;
        }
    }
    return NULL;
}

static void unpost(ptc_request *receive) {
    ptc_list_remove(&receive->entry);
    receive->posted = false;
}

static ptc_request *receive_for(const ptc_runtime *runtime, const ptc_flow *flow,
                                const ptc_header *packet) {
    ptc_request *named = oldest_receive(&flow->posted, packet);
    ptc_request *wildcard = oldest_receive(&runtime->matching->posted_any, packet);
    return wildcard && (!named || wildcard->serial < named->serial) ? wildcard : named;
}

ptc_request *ptc_match_claim(ptc_runtime *runtime, ptc_header *packet) {
    const ptc_flow *flow =
        packet->target == runtime->vertex ? runtime->flows[packet->source] : NULL;
    ptc_request *receive = flow ? receive_for(runtime, flow, packet) : NULL;
    if (!receive || receive->type != MPI_DATATYPE_NULL || receive->bytes < packet->body_bytes) {
        return NULL;
    }
    unpost(receive);
    receive->receipt = receipt_of(packet);
    return receive;
}

void ptc_match_arrival(ptc_runtime *runtime, ptc_flow *flow, ptc_header *packet,
                       ptc_stream *stream) {
    ptc_request *receive = receive_for(runtime, flow, packet);
    if (receive) {
        unpost(receive);
        pair(runtime, receive, packet, stream);
        return;
    }
    ptc_message *message =
        ptc_take(runtime, &runtime->buffers, (int64_t)sizeof *message + packet->body_bytes);
    if (message) {
        message->claimed = false;
        message->stream = stream;
        message->packet = *packet;
        memcpy(message + 1, ptc_packet_body(packet), packet->body_bytes);
        ptc_list_append(&flow->unexpected, &message->in_flow);
        ptc_list_append(&runtime->matching->unexpected, &message->in_arrival_order);
        if (runtime->drain->draining) {
            ptc_match_buffer_early(runtime, message);
        }
    }
}

_Static_assert(offsetof(ptc_message, packet) + sizeof(ptc_header) == sizeof(ptc_message),
               "a stored packet's body must follow its header");

void ptc_match_buffer_early(ptc_runtime *runtime, ptc_message *message) {
    ptc_stream *stream = message->stream;
    if (stream && !stream->staging && stream->hops > 1) {
        ptc_stream_start(runtime, stream, NULL);
    }
}

static ptc_message *oldest_message(const ptc_runtime *runtime, ptc_envelope wanted) {
    bool any = wanted.peer == PTC_ANY_VERTEX;
    if (!any && !runtime->flows[wanted.peer]) {
        return NULL;
    }
    const ptc_list *list =
        any ? &runtime->matching->unexpected : &runtime->flows[wanted.peer]->unexpected;
    for (ptc_list *entry = list->next; entry != list; entry = entry->next) {
        ptc_message *message = any ? PTC_LIST_ITEM(entry, ptc_message, in_arrival_order)
                                   : PTC_LIST_ITEM(entry, ptc_message, in_flow);
        if (!message->claimed && ptc_envelope_fits(wanted, &message->packet)) {
            return message;
        }
    }
    return NULL;
}

void ptc_match_message(ptc_runtime *runtime, ptc_request *receive, ptc_message *message) {
    ptc_list_remove(&message->in_flow);
    ptc_list_remove(&message->in_arrival_order);
    pair(runtime, receive, &message->packet, message->stream);
    ptc_pool_give(&runtime->buffers, message);
}

void ptc_match_receive(ptc_runtime *runtime, ptc_request *receive) {
    ptc_message *message = oldest_message(runtime, receive->envelope);
    if (message) {
        ptc_match_message(runtime, receive, message);
        return;
    }
    ptc_vertex peer = receive->envelope.peer;
    ptc_match_post(runtime, receive,
                   peer == PTC_ANY_VERTEX ? &runtime->matching->posted_any
                                          : &runtime->flows[peer]->posted);
}

bool ptc_transfer_probe(ptc_runtime *runtime, ptc_envelope from, ptc_receipt *receipt,
                        ptc_message **claimed) {
    ptc_message *message = oldest_message(runtime, from);
    if (!message) {
        return false;
    }
    if (receipt) {
        *receipt = receipt_of(&message->packet);
    }
    if (claimed) {
        message->claimed = true;
        *claimed = message;
    }
    return true;
}

bool ptc_transfer_cancel(ptc_runtime *runtime, ptc_request *request) {
    if (!request->posted) {
        return false;
    }
    unpost(request);
    ptc_request_finish_part(runtime, request);
    return true;
}
