/* The only code that sends and receives on links. It keeps every transfer under way in one
 * array, and reports them to the protocol as they complete.
 *
 * The transport prefers low indices. The standing receives come last, so a node clears away what it
 * has finished before it takes more in. */
#include "probing.h"
#include "transport.h"

#include <stdlib.h>

static bool grow(ptc_runtime *runtime, int capacity) {
    ptc_transfer *transfers = calloc((size_t)capacity, sizeof(ptc_transfer));
    ptc_activity *activities = calloc((size_t)capacity, sizeof *activities);
    if (!transfers || !activities) {
        free(transfers);
        free(activities);
        ptc_fault_memory(runtime);
        return false;
    }
    int shift = capacity - runtime->activity_capacity;
    for (int i = runtime->first_activity; i < runtime->activity_capacity; i++) {
        transfers[i + shift] = runtime->transfers[i];
        activities[i + shift] = runtime->activities[i];
    }
    free(runtime->transfers);
    free(runtime->activities);
    runtime->transfers = transfers;
    runtime->activities = activities;
    runtime->first_activity += shift;
    runtime->activity_capacity = capacity;
    return true;
}

static void add(ptc_runtime *runtime, ptc_activity activity, ptc_transfer transfer) {
    if (runtime->first_activity > 0 || grow(runtime, 2 * runtime->activity_capacity + 16)) {
        int slot = --runtime->first_activity;
        runtime->activities[slot] = activity;
        runtime->transfers[slot] = transfer;
    }
}

static int longest_packet(const ptc_runtime *runtime) {
    return (runtime->settings.clock == PTC_CLOCK_WALL ? PTC_PROBED_EAGER_BYTES : PTC_EAGER_BYTES) +
           (int)(sizeof(ptc_header) + PTC_MAX_NAMED_HOPS * sizeof(ptc_node));
}

/* An inbox starts with room for the header of a bare packet. */
ptc_status ptc_links_open(ptc_runtime *runtime) {
    runtime->idle_port = PTC_NONE;
    for (int32_t port = 0; port < runtime->port_count; port++) {
        runtime->ports[port].last_sent.source = PTC_NONE;
        void *inbox = ptc_take(runtime, &runtime->records,
                               (int64_t)sizeof(ptc_header) + longest_packet(runtime));
        add(runtime, (ptc_activity){.kind = PTC_PACKET_IN, .port = port, .object = inbox},
            PTC_NO_TRANSFER);
    }
    return runtime->fault;
}

static void hang_doorbells(ptc_runtime *runtime) {
    ptc_doorbells_open(&runtime->bells, runtime->comm);
    runtime->may_sleep = runtime->bells.own != NULL;
    for (int32_t port = 0; port < runtime->port_count; port++) {
        ptc_port *far = &runtime->ports[port];
        far->bell = ptc_doorbell_of(&runtime->bells, runtime->comm, far->rank);
        runtime->may_sleep &= far->bell != NULL;
    }
}

static inline void listen_at(ptc_runtime *runtime, int32_t port) {
    int slot = runtime->activity_capacity - 1 - port;
    ptc_transport_listen(runtime, port, ptc_packet_body(runtime->activities[slot].object),
                         longest_packet(runtime), &runtime->transfers[slot]);
}

void ptc_links_listen(ptc_runtime *runtime) {
    if (runtime->oversubscribed) {
        hang_doorbells(runtime);
    }
    ptc_transport_open(runtime);
    for (int32_t port = 0; port < runtime->port_count; port++) {
        listen_at(runtime, port);
    }
}

void ptc_links_close(ptc_runtime *runtime) {
    ptc_probing_close(runtime);
    ptc_transport_close(runtime);
    free(runtime->transfers);
    free(runtime->activities);
    if (runtime->fault == PTC_OK) {
        ptc_doorbells_close(&runtime->bells);
    }
}

static bool can_go_bare(const ptc_runtime *runtime, const ptc_port *out, const ptc_header *packet) {
    const ptc_header *last = &out->last_sent;
    return ptc_prefers_bare(runtime) && packet->kind == PTC_PACKET_EAGER &&
           packet->source == last->source && packet->target == last->target &&
           packet->context == last->context && packet->nodes_ahead == 0 &&
           packet->returned.all == 0 && packet->tag <= runtime->max_tag - PTC_TAG_FIRST_BARE;
}

/* Sends `data` bare, or with NULL the whole packet. */
static inline ptc_transfer start_packet(ptc_runtime *runtime, int32_t port, ptc_header *packet,
                                        const void *data) {
    ptc_port *out = &runtime->ports[port];
    ptc_transfer started =
        data ? ptc_transport_send_packet(runtime, port, PTC_TAG_FIRST_BARE + packet->tag, data,
                                         packet->body_bytes)
             : ptc_transport_send_packet(runtime, port, PTC_TAG_PACKET, packet,
                                         ptc_packet_wire_bytes(packet));
    ptc_doorbell_ring(out->bell);
    if (packet->kind == PTC_PACKET_EAGER) {
        out->last_sent = *packet;
    }
    if (packet->kind == PTC_PACKET_EAGER || ptc_packet_opens_stream(packet)) {
        out->messages++;
        out->sent_long = ptc_packet_message_bytes(packet) > PTC_BUFFERED_BYTES;
        out->bytes += ptc_packet_message_bytes(packet);
    }
    return started;
}

static void await_departure(ptc_runtime *runtime, ptc_activity activity, const ptc_header *packet,
                            ptc_transfer started) {
    activity.kind = PTC_PACKET_OUT;
    if (packet->kind == PTC_PACKET_EAGER) {
        activity.record = ptc_trace_hop(runtime, activity.port, packet->source, packet->target,
                                        packet->body_bytes);
    }
    add(runtime, activity, started);
}

void ptc_links_send_packet(ptc_runtime *runtime, int32_t port, ptc_header *packet,
                           ptc_request *request) {
    ptc_port *out = &runtime->ports[port];
    ptc_transfer started = start_packet(
        runtime, port, packet, can_go_bare(runtime, out, packet) ? ptc_packet_body(packet) : NULL);
    if (request && (packet->body_bytes <= PTC_BUFFERED_BYTES || PTC_IS_SIMULATED)) {
        ptc_request_finish_part(runtime, request);
        request = NULL;
    }
    if (ptc_transport_has_left(runtime, packet->body_bytes, &started)) {
        ptc_pool_give(&runtime->buffers, packet);
    } else {
        await_departure(runtime, (ptc_activity){.port = port, .object = packet, .request = request},
                        packet, started);
    }
}

bool ptc_links_send_in_place(ptc_runtime *runtime, int32_t port, ptc_header *header,
                             ptc_request *send) {
    ptc_port *out = &runtime->ports[port];
    if (header->body_bytes <= PTC_BUFFERED_BYTES || !can_go_bare(runtime, out, header)) {
        return false;
    }
    await_departure(runtime, (ptc_activity){.port = port, .request = send}, header,
                    start_packet(runtime, port, header, send->buffer));
    return true;
}

static int chunk_tag(int stream_tag, int64_t chunk) {
    return stream_tag + (int)(chunk % PTC_RELAY_CHUNKS);
}

void ptc_links_send_chunk(ptc_runtime *runtime, ptc_stream *stream, int64_t chunk, char *data,
                          int bytes) {
    const int32_t port = stream->out_port;
    const ptc_activity activity = {
        PTC_CHUNK_OUT, port, chunk,
        ptc_trace_hop(runtime, port, stream->source, stream->target, bytes), .object = stream};
    add(runtime, activity,
        ptc_transport_send_chunk(runtime, port, chunk_tag(stream->out_tag, chunk), data, bytes));
}

void ptc_links_receive_chunk(ptc_runtime *runtime, ptc_stream *stream, int64_t chunk, char *data,
                             int bytes) {
    const int32_t port = stream->in_port;
    add(runtime, (ptc_activity){PTC_CHUNK_IN, port, chunk, .object = stream},
        ptc_transport_receive(runtime, port, chunk_tag(stream->in_tag, chunk), data, bytes));
}

/* Finds the packet in an inbox, and gives a bare one its header. */
static ptc_header *open_inbox(ptc_runtime *runtime, int32_t port, ptc_header *inbox,
                              const MPI_Status *status) {
    ptc_header *last = &runtime->ports[port].last_received;
    if (status->MPI_TAG != PTC_TAG_PACKET) {
        ptc_bare_header(last, status, inbox);
        return inbox;
    }
    ptc_header *packet = ptc_packet_body(inbox);
    if (packet->kind == PTC_PACKET_EAGER) {
        last->source = packet->source;
        last->target = packet->target;
        last->context = packet->context;
    }
    return packet;
}

void ptc_links_watch(ptc_runtime *runtime, MPI_Request *request) {
    add(runtime, (ptc_activity){.kind = PTC_FOREIGN_REQUEST, .object = request},
        ptc_transport_watch(request));
}

void ptc_links_await_signal(ptc_runtime *runtime, bool *awaited, ptc_transfer signal) {
    *awaited = true;
    add(runtime, (ptc_activity){.kind = PTC_SIGNAL, .object = awaited}, signal);
}

bool ptc_links_next(ptc_runtime *runtime, int polls, ptc_activity *done) {
    if (runtime->idle_port != PTC_NONE) {
        if (!ptc_probing_takes_over(runtime, runtime->idle_port)) {
            listen_at(runtime, runtime->idle_port);
        }
        runtime->idle_port = PTC_NONE;
    }
    int first = runtime->first_activity;
    if (first == runtime->activity_capacity) {
        return false;
    }
    MPI_Status status;
    int index;
    do {
        if (runtime->probing_ports > 0) {
            polls += ptc_probing_poll(runtime, longest_packet(runtime));
        }
        index = ptc_transport_next(runtime, polls == PTC_BLOCK, &status);
    } while (index == MPI_UNDEFINED && --polls > 0 && runtime->fault == PTC_OK);
    if (index == MPI_UNDEFINED || runtime->fault != PTC_OK) {
        return false;
    }
    *done = runtime->activities[first + index];
    if (done->kind == PTC_PACKET_IN) {
        runtime->idle_port = done->port; /* renewing the receive can wait for the next call */
        done->object = open_inbox(runtime, done->port, done->object, &status);
        runtime->ports[done->port].arrived = done->object;
        return true;
    }
    runtime->activities[first + index] = runtime->activities[first];
    runtime->transfers[first + index] = runtime->transfers[first];
    runtime->first_activity++;
    if (done->record) {
        done->record->end_s = ptc_wall_s();
    }
    if (done->kind == PTC_PACKET_OUT) {
        ptc_doorbell_ring(runtime->ports[done->port].bell); /* MPI may only now have sent it */
        ptc_pool_give(&runtime->buffers, done->object);
    }
    return true;
}
