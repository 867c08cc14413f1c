/* The inside of a runtime, shared by the folders of runtime/ only. */
#ifndef PTC_RUNTIME_STATE_H
#define PTC_RUNTIME_STATE_H

#include "datatype.h"
#include "emulator.h"
#include "failure.h"
#include "live_calls.h"
#include "packet.h"
#include "platform_types.h"
#include "pool.h"
#include "system/doorbell.h"
#include "transfer.h"

/* This node's end of a link. */
typedef struct ptc_port {
    int rank;
    ptc_node far_end;                    /* a machine node */
    bool is_child;                       /* in the drain's spanning tree */
    ptc_header last_sent, last_received; /* eager packets, from which bare ones take their header */
    ptc_doorbell *bell;                  /* of the far end, or NULL */
    int64_t messages, bytes;
    bool sent_long;      /* the last message was, so the far end is likely to be probing */
    ptc_header *arrived; /* the last packet, in the inbox */
    struct ptc_probing { /* see link/probing.h */
        enum { PTC_STANDING, PTC_PROBING, PTC_HOLDING, PTC_LANDING } state;
        MPI_Request standing; /* set aside meanwhile */
        MPI_Message message;
        MPI_Status status;
    } probing;
    struct ptc_channel *in, *out; /* under SimGrid */
} ptc_port;

/* Everything between this vertex and one peer. */
typedef struct ptc_flow {
    ptc_vertex peer;
    int32_t port; /* of the first hop; PTC_NONE to itself */
    ptc_peer_traffic traffic;
    ptc_credits spent;   /* by this end */
    ptc_credits owed;    /* to the other end */
    ptc_list queued;     /* requests with a packet to send, in order */
    ptc_list accepted;   /* sends that wait for room to stream */
    ptc_list posted;     /* receives that name this peer */
    ptc_list unexpected; /* messages from it */
} ptc_flow;

struct ptc_request {
    ptc_list entry;     /* in at most one list at a time */
    int32_t unfinished; /* parts; complete at 0 */
    ptc_status status;
    bool released, posted, synchronous, offered;
    ptc_packet_kind next_packet; /* while queued; EAGER stands for any kind of envelope */
    ptc_envelope envelope;
    ptc_route route; /* that a send names; its nodes are NULL for the flow's own */
    ptc_receipt receipt;
    int32_t numbers[2];            /* by which the engine knows its ops, or 0 */
    char *buffer;                  /* a send's packed bytes; a receive's own buffer */
    int64_t bytes;                 /* to send, or room to receive */
    char *staging;                 /* a send's packed copy */
    MPI_Datatype type;             /* a receive's private copy; MPI_DATATYPE_NULL if dense */
    uint64_t serial;               /* orders posted receives across lists */
    ptc_request *partner;          /* on the other rank */
    ptc_runtime *exchange_runtime; /* for the callbacks of an exchange's two halves */
    uintptr_t *memo;               /* see ptc_request_keep_memo */
    ptc_callback *callback;
    void *context;
};

/* One rank's part in moving a long message: its origin, a relay or its destination. */
typedef struct ptc_stream {
    struct ptc_stream *next_spare;
    int32_t in_port, out_port; /* PTC_NONE at the origin and at the destination */
    int in_tag, out_tag;
    ptc_vertex source, target;
    int32_t hops; /* of the whole route */
    bool early;
    int64_t bytes, chunk_bytes, chunk_count;
    char *data;    /* NULL while the destination has nowhere to put it */
    char *staging; /* what of `data` the stream owns */
    int64_t slots; /* chunks that `data` holds */
    struct ptc_chunk_window {
        int64_t started, finished;
        bool pending[PTC_RELAY_CHUNKS]; /* by chunk, modulo its length */
    } in, out;
    ptc_request *request;
} ptc_stream;

/* A message that has arrived and that no receive has taken. */
struct ptc_message {
    ptc_list in_flow, in_arrival_order;
    bool claimed;       /* by a matched probe */
    ptc_stream *stream; /* of an early message */
    ptc_header packet;  /* its body follows */
};

typedef enum ptc_activity_kind {
    PTC_PACKET_IN,
    PTC_PACKET_OUT,
    PTC_CHUNK_IN,
    PTC_CHUNK_OUT,
    PTC_FOREIGN_REQUEST,
    PTC_SIGNAL /* under SimGrid, from another actor */
} ptc_activity_kind;

/* What a transfer under way is for. */
typedef struct ptc_activity {
    ptc_activity_kind kind;
    int32_t port;
    int64_t chunk;
    ptc_hop_record *record; /* in the trace, or NULL */
    void *object;           /* the packet, the stream, the foreign MPI request or the flag */
    ptc_request *request; /* the eager send that a packet completes, or the receive that it fills */
} ptc_activity;

enum { PTC_KNOWN_TYPES = 4 };

enum {
    /* Any MPI sends this much without waiting for the receiver. */
    PTC_SHORT_PACKET_BYTES = 256,
    /* A send of up to this size is over once its payload is in a packet. MPI may need the sender's
     * help to move a longer one, so there the send waits, as it would in MPI alone. */
    PTC_BUFFERED_BYTES = 4000
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): one a rank, and ordered for reading
struct ptc_runtime {
    ptc_liveness liveness;
    struct ptc_live *live; /* NULL unless the engine keeps the time */
    double origin_s;       /* by ptc_wall_s */
    MPI_Comm comm, packet_comm;
    int rank, max_tag;
    const ptc_embedding *embedding;
    ptc_embedding *owned_embedding;
    ptc_settings settings;
    bool oversubscribed;
    bool closed;      /* every rank is in ptc_relay or ptc_runtime_destroy */
    ptc_status fault; /* after one, every wait fails */
    ptc_error error;

    /* wiring.c */
    const ptc_network *peers, *links;
    ptc_node node;     /* in the machine */
    ptc_node position; /* in `links` */
    ptc_vertex vertex; /* in `peers` */
    ptc_port *ports;
    int32_t port_count, parent_port, child_count;
    int32_t *distance, *shortest_port; /* by node of `links`; made when first needed */

    /* links.c. The arrays fill downward, and the standing receives are their last entries. */
    ptc_transfer *transfers;
    ptc_activity *activities;
    int first_activity, activity_capacity;
    int32_t idle_port; /* whose standing receive is yet to be renewed */
    int32_t probing_ports;
    ptc_doorbells bells;
    int64_t received_before_sleep; /* own_counts.received, when it last went to sleep */
    bool may_sleep;                /* every neighbour can wake this rank */

    /* progress.c */
    double patience_s; /* of the watchdog in this wait; 0: endless */
    unsigned idle_calls;
    uint64_t events;
    bool in_callback;
    ptc_list callbacks; /* complete requests whose callbacks are due */

    /* flow.c, matching.c, stream.c */
    ptc_flow **flows; /* by peer; made when first needed */
    ptc_list posted_any, unexpected;
    uint64_t receive_serial;
    ptc_request_counts request_counts;
    ptc_request *spare_requests; /* chained by `partner` */
    ptc_stream *spare_streams;
    int next_stream_tag;

    /* drain.c */
    bool draining, has_verdict;
    int64_t moving; /* streams that a drain must see through */
    ptc_packet_counts own_counts, children_counts;
    int32_t children_heard;
    int64_t received_last_round;
    int64_t meeting[3]; /* not on the stack, which a timeout would unwind */

    ptc_pool buffers; /* payload */
    ptc_pool records; /* requests, flows and streams */
    struct {
        MPI_Datatype type;
        ptc_type_layout layout;
    } known_types[PTC_KNOWN_TYPES];
    int64_t types_seen;
    struct ptc_alarm *alarm; /* under SimGrid; made when first needed */
    ptc_hop_record *trace;
    int64_t hops_traced;
    void *extension;
    void (*destroy_extension)(void *);
};

/* Whether an eager packet leaves the credits that are owed behind, so that it can go bare. Even
 * a short one does: with a header it would take one more cache line than in MPI alone. */
static inline bool ptc_prefers_bare(const ptc_runtime *runtime) {
    return runtime->settings.clock == PTC_CLOCK_WALL;
}

/* settings.c. Comparing is collective, and fails on the ranks that differ from rank 0. */
ptc_status ptc_settings_compare(MPI_Comm comm, const ptc_settings *own, ptc_error *error);
ptc_status ptc_settings_adopt(ptc_runtime *runtime, const ptc_settings *given);
ptc_status ptc_figures_check(ptc_link_figures figures, ptc_error *error);

/* fault.c: failures from which a runtime does not recover. */
void ptc_fault_mpi(ptc_runtime *runtime, int code);
void ptc_fault_memory(ptc_runtime *runtime);
void ptc_fault_stuck(ptc_runtime *runtime, ptc_status status);

static inline void ptc_check_mpi(ptc_runtime *runtime, int code) {
    if (code != MPI_SUCCESS) {
        ptc_fault_mpi(runtime, code);
    }
}

static inline void *ptc_take(ptc_runtime *runtime, ptc_pool *pool, int64_t bytes) {
    void *memory = ptc_pool_take(pool, bytes);
    if (!memory) {
        ptc_fault_memory(runtime);
    }
    return memory;
}

/* The layout of a predefined type that was seen lately, or NULL. */
static inline const ptc_type_layout *ptc_type_known(const ptc_runtime *runtime, MPI_Datatype type) {
    for (int slot = 0; slot < PTC_KNOWN_TYPES && slot < runtime->types_seen; slot++) {
        if (runtime->known_types[slot].type == type) {
            return &runtime->known_types[slot].layout;
        }
    }
    return NULL;
}

/* wiring.c */
ptc_status ptc_wiring_create(ptc_runtime *runtime);
void ptc_wiring_destroy(ptc_runtime *runtime);
/* The machine node at a position in `links`. */
ptc_node ptc_wiring_node_at(const ptc_runtime *runtime, ptc_node position);
/* Where a packet leaves this node, and how long this vertex's route to a peer is. Both give
 * PTC_NONE if there is no way. */
int32_t ptc_wiring_port(ptc_runtime *runtime, ptc_vertex source, ptc_vertex target);
int32_t ptc_wiring_hops(ptc_runtime *runtime, ptc_vertex peer);

/* links.c. Listening starts once every rank has opened its links. */
ptc_status ptc_links_open(ptc_runtime *runtime);
void ptc_links_listen(ptc_runtime *runtime);
void ptc_links_close(ptc_runtime *runtime);
void ptc_links_send_packet(ptc_runtime *runtime, int32_t port, ptc_header *packet,
                           ptc_request *request);
/* Sends an eager packet's payload straight from the request's buffer, if the packet can go bare. */
bool ptc_links_send_in_place(ptc_runtime *runtime, int32_t port, ptc_header *header,
                             ptc_request *send);
void ptc_links_send_chunk(ptc_runtime *runtime, ptc_stream *stream, int64_t chunk, char *data,
                          int bytes);
void ptc_links_receive_chunk(ptc_runtime *runtime, ptc_stream *stream, int64_t chunk, char *data,
                             int bytes);
void ptc_links_watch(ptc_runtime *runtime, MPI_Request *request);
/* Under SimGrid: sets the flag until the end of `signal` has been noticed. */
void ptc_links_await_signal(ptc_runtime *runtime, bool *awaited, ptc_transfer signal);
/* Says whether an activity has completed. A packet that came in lasts until the next call. */
bool ptc_links_next(ptc_runtime *runtime, int polls, ptc_activity *done);
enum { PTC_BLOCK = 0 }; /* in place of the most polls to make */

/* Under SimGrid the relays let so much time pass, and go on relaying but run no callback. */
void ptc_platform_spend(ptc_runtime *runtime, double duration_s);
void ptc_platform_release(ptc_runtime *runtime);

/* progress.c: blocks until it has handled one event on the links. */
void ptc_progress_step(ptc_runtime *runtime);

/* packet.c */
ptc_header *ptc_packet_create(ptc_runtime *runtime, ptc_header header, const void *body);
ptc_header *ptc_packet_create_along(ptc_runtime *runtime, ptc_header header, const void *body,
                                    ptc_route route);
int32_t ptc_port_to(const ptc_runtime *runtime, ptc_node node);
/* Takes the packet over. A part of `request`, if there is one, finishes when it has left. */
void ptc_packet_send(ptc_runtime *runtime, int32_t port, ptc_header *packet, ptc_request *request);
void ptc_packet_arrived(ptc_runtime *runtime, int32_t port, ptc_header *packet);
/* The same for one whose payload went straight into the receive that ptc_match_claim gave. */
void ptc_packet_landed(ptc_runtime *runtime, const ptc_header *packet, ptc_request *receive);

/* flow.c */
ptc_flow *ptc_flow_open(ptc_runtime *runtime, ptc_vertex peer);
void ptc_flow_enqueue(ptc_runtime *runtime, ptc_flow *flow, ptc_request *request,
                      ptc_packet_kind kind);
void ptc_flow_arrived(ptc_runtime *runtime, int32_t port, ptc_header *packet);
void ptc_flow_eager_taken(ptc_runtime *runtime, ptc_flow *flow, int64_t bytes);
void ptc_flow_stream_sent(ptc_runtime *runtime, const ptc_stream *stream);
void ptc_flow_stream_taken(ptc_runtime *runtime, const ptc_stream *stream);

/* NULL, with the reason in runtime->error, if the peer is out of reach. */
static inline ptc_flow *ptc_flow_with(ptc_runtime *runtime, ptc_vertex peer) {
    return runtime->flows[peer] ? runtime->flows[peer] : ptc_flow_open(runtime, peer);
}

/* express.c. Each says whether it applied; if not it has done nothing. */
bool ptc_express_recv(ptc_runtime *runtime, void *buffer, int64_t count, MPI_Datatype type,
                      ptc_envelope from, ptc_request **request);
bool ptc_express_arrival(ptc_runtime *runtime, ptc_header *packet);

/* matching.c */
static inline bool ptc_envelope_fits(ptc_envelope wanted, const ptc_header *packet) {
    return wanted.context == packet->context &&
           (wanted.tag == PTC_ANY_TAG || wanted.tag == packet->tag);
}

static inline void ptc_match_post(ptc_runtime *runtime, ptc_request *receive, ptc_list *posted) {
    receive->serial = runtime->receive_serial++;
    receive->posted = true;
    ptc_list_append(posted, &receive->entry);
}

void ptc_match_arrival(ptc_runtime *runtime, ptc_flow *flow, ptc_header *packet,
                       ptc_stream *stream);
/* Takes the receive that an eager packet matches, if its payload can land there as it is. */
ptc_request *ptc_match_claim(ptc_runtime *runtime, ptc_header *packet);
void ptc_match_receive(ptc_runtime *runtime, ptc_request *receive);
void ptc_match_message(ptc_runtime *runtime, ptc_request *receive, ptc_message *message);
/* Takes an early message that nothing has matched out of its relays, into memory here. */
void ptc_match_buffer_early(ptc_runtime *runtime, ptc_message *message);
/* Copies as much of a matched message as the receive has room for. */
void ptc_match_copy(ptc_runtime *runtime, ptc_request *receive, const void *packed);

/* stream.c. Opening one rewrites the packet's stream tag for the next hop. */
ptc_stream *ptc_stream_open(ptc_runtime *runtime, ptc_header *packet, int32_t in_port,
                            int32_t out_port);
/* Sets it going: for a send, for a receive, or with NULL into memory of its own. */
void ptc_stream_start(ptc_runtime *runtime, ptc_stream *stream, ptc_request *request);
void ptc_stream_chunk_moved(ptc_runtime *runtime, const ptc_activity *activity);

/* request.c */
void ptc_request_finish_part(ptc_runtime *runtime, ptc_request *request);
void ptc_request_run_callback(ptc_runtime *runtime);

/* drain.c */
void ptc_drain_arrived(ptc_runtime *runtime, ptc_header *packet);

/* traffic.c: returns NULL if there is no trace, or it is full. */
ptc_hop_record *ptc_trace_hop(ptc_runtime *runtime, int32_t port, ptc_vertex source,
                              ptc_vertex target, int64_t bytes);

/* transfer.c: the checks of a send or receive, without starting it. */
ptc_status ptc_transfer_check(ptc_runtime *runtime, const void *buffer, int64_t count,
                              MPI_Datatype type, ptc_envelope envelope, bool receiving,
                              ptc_type_layout *layout);

#endif
