/* Every transfer under way is kept in one array, and reported as it completes.
 *
 * The transport prefers low indices. The standing receives come last, so a node clears away what it
 * has finished before it takes more in. */
#include "probing.h"
#include "traffic.h"
#include "transport.h"

#include <stdlib.h>

/* A copy of some kilobytes is about a fifth quicker between buffers that start on a cache line. */
enum { CACHE_LINE_BYTES = 64 };

static char *next_cache_line(char *address) {
    return address + (-(uintptr_t)address & (CACHE_LINE_BYTES - 1));
}

static bool grow(ptc_runtime *runtime, int capacity) {
    ptc_ports *ports = runtime->ports;
    ptc_transfer *transfers = calloc((size_t)capacity, sizeof(ptc_transfer));
    ptc_activity *activities = calloc((size_t)capacity, sizeof *activities);
    if (!transfers || !activities) {
        free(transfers);
        free(activities);
        ptc_fault_memory(runtime);
        return false;
    }
    int shift = capacity - ports->activity_capacity;
    for (int i = ports->first_activity; i < ports->activity_capacity; i++) {
        transfers[i + shift] = ports->transfers[i];
        activities[i + shift] = ports->activities[i];
    }
    free(ports->transfers);
    free(ports->activities);
    ports->transfers = transfers;
    ports->activities = activities;
    ports->first_activity += shift;
    ports->activity_capacity = capacity;
    return true;
}

static void add(ptc_runtime *runtime, ptc_activity activity, ptc_transfer transfer) {
    ptc_ports *ports = runtime->ports;
    if (ports->first_activity > 0 || grow(runtime, 2 * ports->activity_capacity + 16)) {
        int slot = --ports->first_activity;
        ports->activities[slot] = activity;
        ports->transfers[slot] = transfer;
    }
}

/* An inbox starts with room for the header of a bare packet. */
ptc_status ptc_links_open(ptc_runtime *runtime) {
    const int64_t header_bytes = sizeof(ptc_header);
    runtime->ports->idle_port = PTC_NONE;
    for (int32_t port = 0; port < runtime->port_count; port++) {
        runtime->ports->at[port].last_sent.source = PTC_NONE;
        char *room = ptc_take(runtime, &runtime->records,
                              header_bytes + CACHE_LINE_BYTES + ptc_longest_packet(runtime));
        PTC_TRY(runtime->fault);
        char *inbox = next_cache_line(room + header_bytes) - header_bytes;
        add(runtime, (ptc_activity){.kind = PTC_PACKET_IN, .port = port, .object = inbox},
            PTC_NO_TRANSFER);
    }
    return runtime->fault;
}

static void hang_doorbells(ptc_runtime *runtime) {
    ptc_ports *ports = runtime->ports;
    ptc_doorbells_open(&ports->bells, runtime->comm);
    ports->may_sleep = ports->bells.own != NULL;
    for (int32_t port = 0; port < runtime->port_count; port++) {
        ptc_port *far = &ports->at[port];
        far->bell = ptc_doorbell_of(&ports->bells, runtime->comm, far->rank);
        ports->may_sleep &= far->bell != NULL;
    }
}

/* Only packets ring the bell, so a rank with a transfer under way stays awake. */
ptc_doorbell *ptc_links_doorbell(const ptc_runtime *runtime) {
    const ptc_ports *ports = runtime->ports;
    const bool only_listens =
        ports->activity_capacity - ports->first_activity == runtime->port_count;
    return ports->may_sleep && only_listens ? ports->bells.own : NULL;
}

static inline void listen_at(ptc_runtime *runtime, int32_t port) {
    ptc_ports *ports = runtime->ports;
    int slot = ptc_port_slot(ports, port);
    ptc_transport_listen(runtime, port, ptc_packet_body(ports->activities[slot].object),
                         ptc_longest_packet(runtime), &ports->transfers[slot]);
}

void ptc_links_listen(ptc_runtime *runtime) {
    runtime->ports->may_probe = !runtime->oversubscribed;
    if (runtime->oversubscribed) {
        hang_doorbells(runtime);
    }
    ptc_transport_open(runtime);
    for (int32_t port = 0; port < runtime->port_count; port++) {
        listen_at(runtime, port);
    }
}

void ptc_links_close(ptc_runtime *runtime) {
    ptc_ports *ports = runtime->ports;
    if (!ports) {
        return;
    }
    ptc_probing_close(runtime);
    ptc_transport_close(runtime);
    free(ports->transfers);
    free(ports->activities);
    if (runtime->fault == PTC_OK) {
        ptc_doorbells_close(&ports->bells);
    }
}

static inline bool can_go_bare(const ptc_runtime *runtime, const ptc_port *out, ptc_vertex source,
                               ptc_envelope to) {
    return source == out->last_sent.source && to.peer == out->last_sent.target &&
           to.context == out->last_sent.context && to.tag <= runtime->max_tag - PTC_TAG_FIRST_BARE;
}

static inline void count_message(ptc_port *out, int64_t bytes) {
    out->messages++;
    out->bytes += bytes;
    out->sent_long = bytes > PTC_BUFFERED_BYTES;
}

bool ptc_links_sent_long(const ptc_runtime *runtime, int32_t port) {
    return runtime->ports->at[port].sent_long;
}

void ptc_links_send_packet(ptc_runtime *runtime, int32_t port, ptc_header *packet,
                           ptc_request *request) {
    ptc_port *out = &runtime->ports->at[port];
    const bool is_eager = packet->kind == PTC_PACKET_EAGER;
    const ptc_envelope to = {packet->context, packet->target, packet->tag};
    ptc_transfer started =
        is_eager && packet->nodes_ahead == 0 && packet->returned.all == 0 &&
                can_go_bare(runtime, out, packet->source, to)
            ? ptc_transport_send_packet(runtime, port, PTC_TAG_FIRST_BARE + packet->tag,
                                        ptc_packet_body(packet), packet->body_bytes)
            : ptc_transport_send_packet(runtime, port, PTC_TAG_PACKET, packet,
                                        ptc_packet_wire_bytes(packet));
    ptc_doorbell_ring(out->bell);
    runtime->ports->counts.sent += !ptc_packet_serves_drain(packet);
    if (is_eager && ptc_prefers_bare(runtime)) {
        out->last_sent = (ptc_address){packet->source, packet->target, packet->context};
    }
    if (is_eager || ptc_packet_opens_stream(packet)) {
        count_message(out, ptc_packet_message_bytes(packet));
    }
    if (ptc_transport_has_left(runtime, packet->body_bytes, &started)) {
        ptc_pool_give(&runtime->buffers, packet);
        return;
    }
    ptc_hop_record *record =
        is_eager ? ptc_trace_hop(runtime, port, packet->source, packet->target, packet->body_bytes)
                 : NULL;
    add(runtime, (ptc_activity){PTC_PACKET_OUT, port, 0, record, packet, request}, started);
}

/* Even a short packet is copied, because MPI may not take it until the far end makes progress. */
bool ptc_links_send_bare(ptc_runtime *runtime, int32_t port, ptc_envelope to, const void *payload,
                         int64_t bytes, ptc_request *request) {
    ptc_ports *ports = runtime->ports;
    ptc_port *out = &ports->at[port];
    if (!can_go_bare(runtime, out, runtime->vertex, to)) {
        return false;
    }
    char *block = NULL;
    if (!request) {
        const bool is_short = bytes <= PTC_SHORT_PACKET_BYTES;
        if (is_short && !ports->outbox) {
            ports->outbox = ptc_take(runtime, &runtime->buffers, PTC_SHORT_PACKET_BYTES);
        }
        block = is_short ? ports->outbox
                         : ptc_take(runtime, &runtime->buffers, bytes + CACHE_LINE_BYTES);
        if (!block) {
            return false;
        }
        char *copy = is_short ? block : next_cache_line(block);
        ptc_copy_buffered(copy, payload, bytes);
        payload = copy;
    }
    ptc_transfer started =
        ptc_transport_send_packet(runtime, port, PTC_TAG_FIRST_BARE + to.tag, payload, (int)bytes);
    ptc_doorbell_ring(out->bell);
    ports->counts.sent++;
    count_message(out, bytes);
    if (bytes > PTC_SHORT_PACKET_BYTES || !ptc_transport_has_left(runtime, bytes, &started)) {
        ports->outbox = block == ports->outbox ? NULL : ports->outbox;
        ptc_hop_record *record = ptc_trace_hop(runtime, port, runtime->vertex, to.peer, bytes);
        add(runtime, (ptc_activity){PTC_PACKET_OUT, port, 0, record, block, request}, started);
    }
    return true;
}

static int tag_of(ptc_chunk chunk) {
    return chunk.stream_tag + (int)(chunk.number % PTC_RELAY_CHUNKS);
}

void ptc_links_send_chunk(ptc_runtime *runtime, ptc_chunk chunk, ptc_vertex source,
                          ptc_vertex target) {
    ptc_hop_record *record = ptc_trace_hop(runtime, chunk.port, source, target, chunk.bytes);
    add(runtime,
        (ptc_activity){PTC_CHUNK_OUT, chunk.port, chunk.number, record, chunk.stream, NULL},
        ptc_transport_send_chunk(runtime, chunk.port, tag_of(chunk), chunk.data, chunk.bytes));
}

void ptc_links_receive_chunk(ptc_runtime *runtime, ptc_chunk chunk) {
    add(runtime, (ptc_activity){PTC_CHUNK_IN, chunk.port, chunk.number, .object = chunk.stream},
        ptc_transport_receive(runtime, chunk.port, tag_of(chunk), chunk.data, chunk.bytes));
}

void ptc_links_watch(ptc_runtime *runtime, MPI_Request *request) {
    add(runtime, (ptc_activity){.kind = PTC_FOREIGN_REQUEST, .object = request},
        ptc_transport_watch(request));
}

void ptc_links_await_signal(ptc_runtime *runtime, bool *awaited, ptc_transfer signal) {
    *awaited = true;
    add(runtime, (ptc_activity){.kind = PTC_SIGNAL, .object = awaited}, signal);
}

/* Finds the packet in an inbox, and gives a bare one its header. */
static ptc_header *open_inbox(ptc_ports *ports, ptc_port *in, ptc_header *inbox,
                              const MPI_Status *status) {
    if (status->MPI_TAG != PTC_TAG_PACKET) {
        ptc_bare_header(&in->last_received, status, inbox);
        ports->counts.received++;
        return inbox;
    }
    ptc_header *packet = ptc_packet_body(inbox);
    if (packet->kind == PTC_PACKET_EAGER) {
        in->last_received = (ptc_address){packet->source, packet->target, packet->context};
    }
    ports->counts.received += !ptc_packet_serves_drain(packet);
    return packet;
}

static void renew_receive(ptc_runtime *runtime) {
    ptc_ports *ports = runtime->ports;
    const ptc_port *in = &ports->at[ports->idle_port];
    const bool stays_short = in->probing.state == PTC_STANDING &&
                             in->arrived->kind == PTC_PACKET_EAGER &&
                             in->arrived->body_bytes <= PTC_BUFFERED_BYTES;
    if (stays_short || !ptc_probing_takes_over(runtime, ports->idle_port)) {
        listen_at(runtime, ports->idle_port);
    }
    ports->idle_port = PTC_NONE;
}

bool ptc_links_next(ptc_runtime *runtime, int polls, ptc_activity *done) {
    ptc_ports *ports = runtime->ports;
    if (ports->idle_port != PTC_NONE) {
        renew_receive(runtime);
    }
    const int first = ports->first_activity;
    if (first == ports->activity_capacity) {
        return false;
    }
    MPI_Status status;
    int index;
    do {
        if (ports->probing_ports > 0 && ptc_probing_poll(runtime, done)) {
            return true;
        }
        index = ptc_transport_next(runtime, polls == PTC_BLOCK, &status);
    } while (index == MPI_UNDEFINED && --polls > 0 && runtime->fault == PTC_OK);
    if (index == MPI_UNDEFINED || runtime->fault != PTC_OK) {
        return false;
    }
    ptc_activity *activity = &ports->activities[first + index];
    *done = *activity;
    if (activity->kind == PTC_PACKET_IN) {
        ptc_port *in = &ports->at[activity->port];
        ports->idle_port = activity->port; /* renewing the receive can wait for the next call */
        done->object = in->arrived = open_inbox(ports, in, activity->object, &status);
        return true;
    }
    *activity = ports->activities[first];
    ports->transfers[first + index] = ports->transfers[first];
    ports->first_activity++;
    if (done->record) {
        done->record->end_s = ptc_wall_s();
    }
    if (done->kind == PTC_PACKET_OUT) {
        ptc_doorbell_ring(ports->at[done->port].bell); /* MPI may only now have sent it */
        ptc_pool_give(&runtime->buffers, done->object);
    }
    return true;
}

const ptc_activity *ptc_links_activity(const ptc_runtime *runtime, int index) {
    const ptc_ports *ports = runtime->ports;
    const int slot = ports->first_activity + index;
    return slot < ports->activity_capacity ? &ports->activities[slot] : NULL;
}

ptc_packet_counts ptc_links_packet_counts(const ptc_runtime *runtime) {
    return runtime->ports->counts;
}
