/* Messages from their send to their receive, and what a router does for them on the way. */
#ifndef PTC_MESSAGING_H
#define PTC_MESSAGING_H

#include "core.h"

/* Everything from one rank to another. Its key is {0, source, target}. Messages on named routes are
 * counted in a flow of their own, whose scope is their hops. */
typedef struct ptc_engine_flow {
    ptc_directory_entry entry;
    const ptc_arc *arcs; /* NULL until something is sent */
    int32_t hops;
    int64_t messages, bytes;
    ptc_list posted, unexpected;
    ptc_list early; /* messages that overtook others, on adaptive routes */
    uint32_t departed, announced;
} ptc_engine_flow;

typedef struct ptc_engine_message {
    ptc_event event; /* the router's, from the departure to the announcement */
    const ptc_arc *arcs;
    int32_t hop;    /* the router's */
    uint32_t place; /* in its flow */
    uint8_t count;  /* of the traffic that it adds to; 0 for none */
    bool has_named_route;
    bool is_unasked, is_uncounted, is_synchronous, is_buffered, is_matched, is_delivered;
    bool is_held, has_arrived_held;
    uint8_t unsent_parts; /* that the send waits for */
    uint8_t holders;      /* its two ends */
    ptc_message_facts facts;
    void *transit; /* the router's */

    ptc_engine_flow *flow;
    ptc_continuation sent, received;
    void *payload, *inbox;
    ptc_list in_flow, in_rank; /* while it is early, held or unexpected */
} ptc_engine_message;

typedef struct ptc_send_order {
    int64_t context, bytes;
    int32_t source, target, tag, site;
    bool synchronous, buffered;
    bool is_unasked;                 /* no receive matches it: the target takes it at once */
    bool is_automatic;               /* the network card sends it, so it costs no overhead */
    bool is_uncounted;               /* it is no part of the program's traffic */
    ptc_route route;                 /* NULL nodes for the usual one */
    const void *payload;             /* NULL unless the receiver needs it. It is copied. */
    ptc_continuation sent, received; /* the second only if it is unasked */
    ptc_list *hold; /* may be NULL; no receive can match it until this list is released */
} ptc_send_order;

typedef struct ptc_posted_receive {
    ptc_list entry;
    int64_t order, context;
    int32_t source, target, tag;
    int32_t request;
    int64_t exact_bytes;              /* any other size is an error; PTC_ANY if it takes any */
    void *inbox;                      /* for the payload; may be NULL */
    ptc_outcome *outcome;             /* gets the message's peer, tag and size; may be NULL */
    struct ptc_posted_receive **keep; /* may be NULL; points to it for as long as it is unmatched */
    ptc_continuation done;
} ptc_posted_receive;

void ptc_engine_send(ptc_engine *engine, const ptc_send_order *order);
void ptc_engine_release(ptc_engine *engine, ptc_list *hold);
/* These copy `wanted`. A probe returns whether there is such a message already; if there is not and
 * it has a `done`, that is called once there is. */
void ptc_engine_receive(ptc_engine *engine, const ptc_posted_receive *wanted);
bool ptc_engine_probe(ptc_engine *engine, const ptc_posted_receive *wanted);
/* It must be unmatched. It completes at once. */
void ptc_engine_cancel(ptc_engine *engine, ptc_posted_receive *receive);

/* How nodes pass messages on. A message with no hop to make never meets the router. */
typedef struct ptc_node_router {
    /* The message sets out. The router then makes each of the three calls below once. */
    void (*depart)(ptc_engine *engine, ptc_engine_message *message);
    /* It was announced, is not delivered yet, and has found its receive. */
    void (*accept)(ptc_engine *engine, ptc_engine_message *message);
    int64_t (*count_parts)(const ptc_model *model, int32_t hops, int64_t bytes);
} ptc_node_router;

extern const ptc_node_router ptc_relay_router, ptc_hardware_router;

/* Its buffer is free again. */
void ptc_message_left(ptc_engine *engine, ptc_engine_message *message);
/* Its envelope is at the target. It waits there for those that the flow sent before it. A router
 * that delivers it at the same moment sets `is_delivered` first, and leaves out the next call. */
void ptc_message_announced(ptc_engine *engine, ptc_engine_message *message);
/* All of it is there. After this and ptc_message_left, the message may be gone. */
void ptc_message_delivered(ptc_engine *engine, ptc_engine_message *message);

/* A message's latest part on a link. Starts as all zeros. */
typedef struct ptc_link_turn {
    ptc_ps end_ps;
    ptc_cause cause;
} ptc_link_turn;

/* Part of a message on one link. */
typedef struct ptc_transfer_part {
    ptc_arc arc;
    int64_t wire_bytes, payload_bytes;
    bool is_first; /* of its message on this link */
    /* May be NULL. With it, waiting for the message's own earlier part does not count as queueing.
     */
    ptc_link_turn *turn;
} ptc_transfer_part;

/* Where a message leaves its source's node, or enters its target's. */
static inline ptc_arc_state *ptc_engine_port(ptc_engine *engine, const ptc_engine_message *message,
                                             bool inward) {
    const int32_t rank = inward ? message->facts.target : message->facts.source;
    return &engine->ports[2 * ptc_model_node(&engine->setup.model, rank) + inward];
}

/* On the first and last links, a part queues for its node's port too. Returns when it is through.
 */
ptc_ps ptc_engine_pass_ports(ptc_engine *engine, const ptc_engine_message *message,
                             ptc_transfer_part part);

/* Queues the part for its link. The event happens when it has arrived at the far end. */
static inline void ptc_engine_cross(ptc_engine *engine, ptc_event *event,
                                    const ptc_engine_message *message, ptc_transfer_part part) {
    ptc_arc_state *arc = &engine->arcs[part.arc];
    ptc_ps start_ps = ptc_ps_later(arc->free_ps, engine->now_ps);
    const ptc_ps busy_ps = ptc_ps_round((double)part.wire_bytes * arc->ps_a_byte);
    arc->free_ps = start_ps + busy_ps;
    arc->promised_bytes -= part.payload_bytes;
    if (engine->ports) {
        start_ps = ptc_ps_later(start_ps, ptc_engine_pass_ports(engine, message, part) - busy_ps);
    }
    engine->transfers++;
    if (message->count == engine->current_count) {
        arc->traffic.messages += part.is_first && !message->is_uncounted;
        arc->traffic.bytes += message->is_uncounted ? 0 : part.payload_bytes;
        arc->traffic.busy_ps += busy_ps;
    }
    const bool follows = part.turn && part.turn->end_ps > engine->now_ps;
    const ptc_ps ready_ps = follows ? part.turn->end_ps : engine->now_ps;
    ptc_engine_delay(engine, event,
                     (ptc_delay){.kind = PTC_DELAY_HOP,
                                 .cause = follows ? part.turn->cause : engine->cause,
                                 .rank = message->facts.source,
                                 .site = message->facts.site,
                                 .start_ps = ready_ps,
                                 .queue_ps = start_ps - ready_ps,
                                 .busy_ps = busy_ps,
                                 .latency_ps = engine->latency_ps,
                                 .arc = part.arc,
                                 .message = &message->facts});
    if (part.turn) {
        *part.turn = (ptc_link_turn){arc->free_ps, event->cause};
    }
}

#endif
