/* The links' traffic as SimGrid's own communications. Through SimGrid's MPI a hop takes the same
 * simulated time, but about twice the host's. SimGrid only times the bytes here: the ranks share
 * an address space, so they hand the data over themselves. */
#include "link/transport.h"

#include <simgrid/actor.h>
#include <simgrid/comm.h>
#include <simgrid/host.h>
#include <simgrid/mailbox.h>
#include <simgrid/version.h>
#include <stdio.h>
#include <string.h>
#include <xbt/sysdep.h>
#if SIMGRID_VERSION >= 33500
#include <simgrid/activity_set.h>
#endif

enum { WATCHER_STACK_KIB = 64 };

typedef struct parcel {
    struct parcel *next;
    sg_comm_t sent; /* NULL if links.c waits for it */
    int bytes;
    char data[];
} parcel;

/* Where a chunk's send or receive waits for the other. SimGrid never frees a mailbox, so these are
 * used again, where a mailbox for each tag would pile up. */
typedef struct meeting {
    struct meeting *next;
    sg_mailbox_t mailbox;
    bool is_free, has_sender;
    int tag, bytes;
    void *data;
} meeting;

/* One direction of a link. */
typedef struct ptc_channel {
    sg_mailbox_t mailbox;
    void *inbox;
    parcel *first, *last; /* on their way */
    parcel *delivered;
    meeting *meetings;
} channel;

/* SimGrid wants to deliver a pointer with each communication. */
static void *unread;

static sg_mailbox_t mailbox_at(const void *address) {
    char name[32];
    snprintf(name, sizeof name, "%p", address);
    return sg_mailbox_by_name(name);
}

static sg_comm_t put(sg_mailbox_t mailbox, int bytes) {
    return sg_mailbox_put_async(mailbox, &unread, bytes);
}

static sg_comm_t get(sg_mailbox_t mailbox) {
    return sg_mailbox_get_async(mailbox, &unread);
}

static channel *channel_from(const ptc_runtime *runtime, int rank) {
    const ptc_port *port = runtime->ports->at;
    while (port->rank != rank) {
        port++;
    }
    return port->in;
}

void ptc_transport_open(ptc_runtime *runtime) {
    for (ptc_port *port = runtime->ports->at; port < runtime->ports->at + runtime->port_count;
         port++) {
        port->in = xbt_new0(channel, 1);
        port->in->mailbox = mailbox_at(port->in);
        /* So that packets leave at once, one behind another. */
        sg_mailbox_set_receiver(sg_mailbox_get_name(port->in->mailbox));
    }
    int ranks;
    MPI_Comm_size(runtime->comm, &ranks);
    /* The table stays, as freeing it would take another barrier. */
    ptc_runtime **all = runtime->rank == 0 ? xbt_new(ptc_runtime *, ranks) : NULL;
    MPI_Bcast(&all, sizeof all, MPI_BYTE, 0, runtime->comm);
    all[runtime->rank] = runtime;
    MPI_Barrier(runtime->comm);
    for (ptc_port *port = runtime->ports->at; port < runtime->ports->at + runtime->port_count;
         port++) {
        port->out = channel_from(all[port->rank], runtime->rank);
    }
}

/* SimGrid's C interface cannot cancel a receive. So the channels stay, and no later one can get
 * the address, and with it the mailbox, of an earlier one. */
void ptc_transport_close(ptc_runtime *runtime) {
    (void)runtime;
}

void ptc_transport_listen(ptc_runtime *runtime, int32_t port, void *inbox, int bytes,
                          ptc_transfer *standing) {
    (void)bytes;
    channel *in = runtime->ports->at[port].in;
    in->inbox = inbox;
    *standing = get(in->mailbox);
}

/* SimGrid keeps a communication until its sender has waited for it. That is cheapest afterwards. */
static void forget_delivered(channel *out) {
    while (out->delivered) {
        parcel *packet = out->delivered;
        out->delivered = packet->next;
        if (packet->sent) {
            sg_comm_wait(packet->sent);
        }
        xbt_free(packet);
    }
}

ptc_transfer ptc_transport_send_packet(ptc_runtime *runtime, int32_t port, int tag,
                                       const void *data, int bytes) {
    (void)tag;
    channel *out = runtime->ports->at[port].out;
    forget_delivered(out);
    parcel *packet = xbt_malloc(sizeof *packet + (size_t)bytes);
    *packet = (parcel){.bytes = bytes};
    memcpy(packet->data, data, (size_t)bytes);
    *(out->first ? &out->last->next : &out->first) = packet;
    out->last = packet;
    sg_comm_t sent = put(out->mailbox, bytes);
    if (runtime->trace) {
        return sent; /* whose end is that of the hop */
    }
    packet->sent = sent;
    return PTC_NO_TRANSFER;
}

bool ptc_transport_has_left(ptc_runtime *runtime, int64_t bytes, ptc_transfer *started) {
    (void)runtime, (void)bytes;
    return *started == PTC_NO_TRANSFER;
}

static void deliver_packet(channel *in) {
    parcel *packet = in->first;
    in->first = packet->next;
    memcpy(in->inbox, packet->data, (size_t)packet->bytes);
    packet->next = in->delivered;
    in->delivered = packet;
}

static meeting *free_meeting(channel *link) {
    meeting **place = &link->meetings;
    while (*place && !(*place)->is_free) {
        place = &(*place)->next;
    }
    meeting *found = *place ? *place : (*place = xbt_new0(meeting, 1));
    found->is_free = false;
    return found;
}

/* The later of the two copies the data, which neither rank touches until the transfer is over.
 * Other ranks run during SimGrid's calls, so the meeting is settled before any of them. */
static sg_comm_t meet(channel *link, bool sends, int tag, void *data, int bytes) {
    meeting *place = link->meetings;
    while (place && !(place->data && place->tag == tag && place->has_sender != sends)) {
        place = place->next;
    }
    const bool is_later = place != NULL;
    if (is_later) {
        memcpy(sends ? place->data : data, sends ? data : place->data,
               (size_t)(sends ? bytes : place->bytes));
        place->data = NULL;
    } else {
        place = free_meeting(link);
        place->has_sender = sends;
        place->tag = tag;
        place->bytes = bytes;
        place->data = data;
    }
    if (!place->mailbox) {
        place->mailbox = mailbox_at(place);
    }
    sg_comm_t started = sends ? put(place->mailbox, bytes) : get(place->mailbox);
    place->is_free |= is_later;
    return started;
}

ptc_transfer ptc_transport_send_chunk(ptc_runtime *runtime, int32_t port, int tag, const void *data,
                                      int bytes) {
    return meet(runtime->ports->at[port].out, true, tag, (void *)data, bytes);
}

ptc_transfer ptc_transport_receive(ptc_runtime *runtime, int32_t port, int tag, void *data,
                                   int bytes) {
    return meet(runtime->ports->at[port].in, false, tag, data, bytes);
}

ptc_transfer ptc_transport_await_signal(void *address) {
    return get(mailbox_at(address));
}

void ptc_transport_signal(void *address) {
    sg_mailbox_put(mailbox_at(address), &unread, 0);
}

static void watch(int argc, char **argv) {
    (void)argc, (void)argv;
    MPI_Request *request = sg_actor_self_get_data(), copy = *request;
#ifdef SMPI_H
    SMPI_thread_create();
#endif
    MPI_Wait(&copy, MPI_STATUS_IGNORE);
    ptc_transport_signal(request);
}

/* No call waits for both MPI and a mailbox, so a second actor waits for MPI. */
ptc_transfer ptc_transport_watch(MPI_Request *request) {
    sg_actor_t watcher = sg_actor_init("watcher", sg_host_self());
    sg_actor_set_stacksize(watcher, WATCHER_STACK_KIB);
    sg_actor_set_data(watcher, request);
    sg_actor_start(watcher, watch, 0, NULL);
    return ptc_transport_await_signal(request);
}

static int wait_for_any(sg_comm_t *transfers, int count) {
#if SIMGRID_VERSION >= 33500
    sg_activity_set_t set = sg_activity_set_init();
    for (int i = 0; i < count; i++) {
        sg_activity_set_push(set, (sg_activity_t)transfers[i]);
    }
    sg_comm_t done = (sg_comm_t)sg_activity_set_wait_any(set);
    sg_activity_set_delete(set);
    int index = 0;
    while (transfers[index] != done) {
        index++;
    }
    sg_comm_unref(done);
    return index;
#else
    return (int)sg_comm_wait_any(transfers, (size_t)count);
#endif
}

static int test_each(const ptc_runtime *runtime) {
    for (int slot = runtime->ports->first_activity; slot < runtime->ports->activity_capacity;
         slot++) {
        const ptc_activity *activity = &runtime->ports->activities[slot];
        bool is_silent =
            activity->kind == PTC_PACKET_IN && !runtime->ports->at[activity->port].in->first;
        if (!is_silent && sg_comm_test(runtime->ports->transfers[slot])) {
            return slot - runtime->ports->first_activity;
        }
    }
    return MPI_UNDEFINED;
}

int ptc_transport_next(ptc_runtime *runtime, bool block, MPI_Status *status) {
    const int first = runtime->ports->first_activity;
    int index = block ? wait_for_any(runtime->ports->transfers + first,
                                     runtime->ports->activity_capacity - first)
                      : test_each(runtime);
    if (index != MPI_UNDEFINED && runtime->ports->activities[first + index].kind == PTC_PACKET_IN) {
        deliver_packet(runtime->ports->at[runtime->ports->activities[first + index].port].in);
        status->MPI_TAG = PTC_TAG_PACKET;
    }
    return index;
}
