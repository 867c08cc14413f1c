#include "link/probing.h"

/* Packets that carry no message, such as credits, change nothing. */
static bool wants_to_probe(const ptc_runtime *runtime, const ptc_port *in) {
    if (in->arrived->kind != PTC_PACKET_EAGER && !ptc_packet_opens_stream(in->arrived)) {
        return in->probing.state != PTC_STANDING;
    }
    return runtime->ports->may_probe &&
           ptc_packet_message_bytes(in->arrived) > PTC_BUFFERED_BYTES &&
           in->arrived->target == runtime->vertex;
}

bool ptc_probing_takes_over(ptc_runtime *runtime, int32_t port) {
    struct ptc_probing *probing = &runtime->ports->at[port].probing;
    const bool probes = wants_to_probe(runtime, &runtime->ports->at[port]);
    const bool probed = probing->state != PTC_STANDING;
    if (!probes && !probed) {
        return false;
    }
    MPI_Request *transfer = &runtime->ports->transfers[ptc_port_slot(runtime->ports, port)];
    if (!probed) {
        probing->standing = *transfer;
    }
    *transfer = probes ? MPI_REQUEST_NULL : probing->standing;
    runtime->ports->activities[ptc_port_slot(runtime->ports, port)].request = NULL;
    runtime->ports->probing_ports += probes - probed;
    probing->state = probes ? PTC_PROBING : PTC_STANDING;
    return probes;
}

bool ptc_probing_poll(ptc_runtime *runtime, ptc_activity *found) {
    ptc_ports *ports = runtime->ports;
    for (int32_t port = 0; port < runtime->port_count; port++) {
        ptc_port *in = &ports->at[port];
        struct ptc_probing *probing = &in->probing;
        int has_packet = probing->state == PTC_HELD;
        if (probing->state == PTC_HOLDING) {
            probing->state = PTC_HELD;
        } else if (probing->state == PTC_PROBING) {
            ptc_check_mpi(runtime, MPI_Improbe(in->rank, MPI_ANY_TAG, ports->packet_comm,
                                               &has_packet, &probing->message, &probing->status));
        }
        if (has_packet) {
            *found = (ptc_activity){.kind = PTC_PACKET_FOUND, .port = port};
            if (probing->status.MPI_TAG != PTC_TAG_PACKET) {
                found->object = ports->activities[ptc_port_slot(ports, port)].object;
                ptc_bare_header(&in->last_received, &probing->status, found->object);
            }
            return true;
        }
    }
    return false;
}

/* A reply often comes together with the end of the send that it answers, and so just before its
 * receive. A long packet that nothing claims is therefore held back for one poll. */
void ptc_links_land(ptc_runtime *runtime, int32_t port, ptc_request *receive, void *buffer) {
    ptc_ports *ports = runtime->ports;
    struct ptc_probing *probing = &ports->at[port].probing;
    const int slot = ptc_port_slot(ports, port);
    ptc_header *inbox = ports->activities[slot].object;
    if (!receive && probing->state == PTC_PROBING && probing->status.MPI_TAG != PTC_TAG_PACKET &&
        inbox->body_bytes > PTC_BUFFERED_BYTES) {
        probing->state = PTC_HOLDING;
        return;
    }
    probing->state = PTC_LANDING;
    ports->activities[slot].request = receive;
    ptc_check_mpi(runtime,
                  MPI_Imrecv(receive ? buffer : ptc_packet_body(inbox),
                             receive ? (int)inbox->body_bytes : ptc_longest_packet(runtime),
                             MPI_BYTE, &probing->message, &ports->transfers[slot]));
}

void ptc_probing_close(ptc_runtime *runtime) {
    for (int32_t port = 0; port < runtime->port_count && runtime->ports->probing_ports > 0;
         port++) {
        if (runtime->ports->at[port].probing.state != PTC_STANDING) {
            MPI_Request_free(&runtime->ports->at[port].probing.standing);
        }
    }
}
