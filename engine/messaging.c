/* A message's life, and MPI's rules for matching it. */
#include "messaging.h"

#include "allocate.h"

static ptc_engine_flow *find_flow(ptc_engine *engine, ptc_directory_key key) {
    ptc_engine_flow *flow = ptc_directory_find(&engine->flows, key);
    if (!flow) {
        flow = ptc_directory_add(engine, &engine->flows, key, sizeof *flow);
        ptc_list_init(&flow->posted);
        ptc_list_init(&flow->unexpected);
        ptc_list_init(&flow->early);
        ptc_engine_flow **list = ptc_grow((void *)engine->flow_list, &engine->flow_capacity,
                                          engine->flow_count, sizeof(void *));
        if (!list) {
            ptc_engine_fail(engine, PTC_ERR_MEMORY, "out of memory");
        }
        (engine->flow_list = list)[engine->flow_count++] = flow;
    }
    return flow;
}

static ptc_arc *list_arcs(ptc_engine *engine, ptc_route route) {
    const ptc_network *network = ptc_model_network(&engine->setup.model);
    ptc_arc *arcs = ptc_engine_take(engine, (size_t)route.hops * sizeof *arcs);
    for (int32_t hop = 0; hop < route.hops; hop++) {
        arcs[hop] = ptc_network_arc(network, route.nodes[hop], route.nodes[hop + 1]);
        if (arcs[hop] == PTC_NONE) {
            ptc_engine_fail(engine, PTC_ERR_INPUT, "a route needs the link %d-%d, which is dead",
                            route.nodes[hop], route.nodes[hop + 1]);
        }
    }
    return arcs;
}

/* Returns the flow that counts the message. */
static ptc_engine_flow *choose_route(ptc_engine *engine, ptc_engine_message *message,
                                     ptc_route named) {
    const int32_t source = message->facts.source, target = message->facts.target;
    ptc_engine_flow *flow = message->flow =
        find_flow(engine, (ptc_directory_key){0, source, target});
    if (engine->finder.embedding->machine->routing != PTC_ROUTING_EMBEDDING) {
        named.nodes = NULL; /* such a machine takes no orders */
    }
    if (named.nodes) {
        flow = find_flow(engine, (ptc_directory_key){named.hops, source, target});
        flow->hops = named.hops;
    } else if (!flow->arcs && source != target) {
        ptc_engine_check(engine, ptc_route_find(&engine->finder, source, target, &engine->error));
        flow->hops = engine->finder.route.hops;
        flow->arcs = list_arcs(engine, engine->finder.route);
    }
    message->has_named_route = named.nodes;
    message->arcs = named.nodes ? list_arcs(engine, named) : flow->arcs;
    if (engine->is_adaptive) {
        message->arcs =
            ptc_engine_take_copy(engine, flow->arcs, (size_t)flow->hops * sizeof(ptc_arc));
    }
    message->facts.hops = flow->hops;
    return flow;
}

static void let_go(ptc_engine *engine, ptc_engine_message *message) {
    if (--message->holders > 0) {
        return;
    }
    if (message->has_named_route || engine->is_adaptive) {
        ptc_engine_give(engine, (void *)message->arcs,
                        (size_t)message->facts.hops * sizeof(ptc_arc));
    }
    if (message->payload) {
        ptc_engine_give(engine, message->payload, (size_t)message->facts.bytes);
    }
    ptc_engine_give(engine, message, sizeof *message);
}

static void finish_part(ptc_engine *engine, void *object, int32_t unused) {
    (void)unused;
    ptc_engine_message *message = object;
    if (--message->unsent_parts == 0) {
        ptc_continue(engine, message->sent);
        let_go(engine, message);
    }
}

void ptc_message_left(ptc_engine *engine, ptc_engine_message *message) {
    finish_part(engine, message, 0);
}

static void hand_over(ptc_engine *engine, ptc_engine_message *message) {
    const ptc_observer *observer = &engine->setup.observer;
    if (message->payload && message->inbox) {
        memcpy(message->inbox, message->payload, (size_t)message->facts.bytes);
    }
    if (observer->received && !message->is_uncounted) {
        observer->received(observer->context, &message->facts, engine->now_ps);
    }
    ptc_continue(engine, message->received);
    let_go(engine, message);
}

void ptc_message_delivered(ptc_engine *engine, ptc_engine_message *message) {
    message->is_delivered = true;
    if (message->is_matched) {
        hand_over(engine, message);
    }
}

static void take_in(ptc_engine *engine, ptc_engine_message *message) {
    message->is_matched = true;
    if (message->is_synchronous) {
        ptc_engine_send(engine, &(ptc_send_order){.context = message->facts.context,
                                                  .bytes = PTC_ANNOUNCEMENT_BYTES,
                                                  .source = message->facts.target,
                                                  .target = message->facts.source,
                                                  .site = message->facts.site,
                                                  .is_unasked = true,
                                                  .is_automatic = true,
                                                  .is_uncounted = true,
                                                  .received = {finish_part, message, 0}});
    }
    if (message->is_delivered) {
        hand_over(engine, message);
    } else {
        engine->router->accept(engine, message);
    }
}

static void tell(const ptc_posted_receive *receive, const ptc_message_facts *facts) {
    if (receive->outcome) {
        receive->outcome->peer = facts->source;
        receive->outcome->tag = facts->tag;
        receive->outcome->bytes = facts->bytes;
    }
}

static void match(ptc_engine *engine, ptc_engine_message *message,
                  const ptc_posted_receive *receive) {
    const ptc_message_facts *facts = &message->facts;
    const ptc_observer *observer = &engine->setup.observer;
    if (receive->exact_bytes != PTC_ANY && receive->exact_bytes != facts->bytes) {
        ptc_engine_refuse(engine, facts->source, facts->site,
                          "sends %lld bytes where rank %d expects %lld: the members of a "
                          "collective disagree about its kind or its size",
                          (long long)facts->bytes, facts->target, (long long)receive->exact_bytes);
    }
    tell(receive, facts);
    message->received = receive->done;
    message->inbox = receive->inbox;
    if (observer->matched) {
        observer->matched(observer->context, facts, receive->request, engine->now_ps);
    }
    take_in(engine, message);
}

static bool suits(const ptc_posted_receive *receive, const ptc_message_facts *facts) {
    return receive->context == facts->context &&
           (receive->tag == facts->tag || receive->tag == PTC_ANY);
}

static ptc_posted_receive *first_suited(ptc_list *receives, const ptc_message_facts *facts) {
    for (ptc_list *at = receives->next; at != receives; at = at->next) {
        if (suits(PTC_LIST_ITEM(at, ptc_posted_receive, entry), facts)) {
            return PTC_LIST_ITEM(at, ptc_posted_receive, entry);
        }
    }
    return NULL;
}

static void withdraw(ptc_posted_receive *receive) {
    ptc_list_remove(&receive->entry);
    if (receive->keep) {
        *receive->keep = NULL;
    }
}

static void answer_probe(ptc_engine *engine, ptc_rank_state *rank, const ptc_message_facts *facts) {
    ptc_posted_receive *probe = rank->probe;
    if (probe && suits(probe, facts) &&
        (probe->source == PTC_ANY || probe->source == facts->source)) {
        rank->probe = NULL;
        tell(probe, facts);
        ptc_continue(engine, probe->done);
        ptc_engine_give(engine, probe, sizeof *probe);
    }
}

static void announce(ptc_engine *engine, ptc_engine_message *message) {
    if (message->is_unasked) {
        take_in(engine, message);
        return;
    }
    if (message->is_held) {
        message->has_arrived_held = true;
        return;
    }
    ptc_rank_state *rank = &engine->ranks[message->facts.target];
    ptc_posted_receive *receive = first_suited(&message->flow->posted, &message->facts);
    ptc_posted_receive *wildcard = first_suited(&rank->wildcards, &message->facts);
    if (wildcard && (!receive || wildcard->order < receive->order)) {
        receive = wildcard;
    }
    if (receive) {
        withdraw(receive);
        match(engine, message, receive);
        ptc_engine_give(engine, receive, sizeof *receive);
    } else {
        ptc_list_append(&message->flow->unexpected, &message->in_flow);
        ptc_list_append(&rank->unexpected, &message->in_rank);
        answer_probe(engine, rank, &message->facts);
        ptc_engine_notice(engine, rank);
    }
}

void ptc_engine_release(ptc_engine *engine, ptc_list *hold) {
    while (!ptc_list_empty(hold)) {
        ptc_engine_message *message = PTC_LIST_ITEM(hold->next, ptc_engine_message, in_rank);
        ptc_list_remove(&message->in_rank);
        message->is_held = false;
        if (message->has_arrived_held) {
            announce(engine, message);
        }
    }
}

void ptc_message_announced(ptc_engine *engine, ptc_engine_message *message) {
    if (!engine->is_adaptive) {
        announce(engine, message);
        return;
    }
    ptc_engine_flow *flow = message->flow;
    ptc_list_append(&flow->early, &message->in_flow);
    for (ptc_list *at = &message->in_flow; at != &flow->early;) {
        ptc_engine_message *next = PTC_LIST_ITEM(at, ptc_engine_message, in_flow);
        at = at->next;
        if (next->place == flow->announced) {
            flow->announced++;
            ptc_list_remove(&next->in_flow);
            announce(engine, next);
            at = flow->early.next;
        }
    }
}

ptc_ps ptc_engine_pass_ports(ptc_engine *engine, const ptc_engine_message *message,
                             ptc_transfer_part part) {
    ptc_ps through_ps = 0;
    for (int32_t inward = 0; inward < 2; inward++) {
        if (part.arc == message->arcs[inward ? message->facts.hops - 1 : 0]) {
            ptc_arc_state *port = ptc_engine_port(engine, message, inward);
            port->free_ps = ptc_ps_later(port->free_ps, engine->now_ps) +
                            ptc_ps_round((double)part.payload_bytes * port->ps_a_byte);
            through_ps = ptc_ps_later(through_ps, port->free_ps);
        }
    }
    return through_ps;
}

static void depart(ptc_engine *engine, ptc_event *event) {
    ptc_engine_message *message = (ptc_engine_message *)event;
    message->place = message->flow->departed++;
    if (message->is_buffered) {
        ptc_continue(engine, message->sent);
        message->sent.call = NULL;
    }
    if (message->facts.hops > 0) {
        engine->router->depart(engine, message);
    } else {
        message->is_delivered = true;
        ptc_message_left(engine, message);
        ptc_message_announced(engine, message);
    }
}

void ptc_engine_send(ptc_engine *engine, const ptc_send_order *order) {
    ptc_engine_message *message = ptc_engine_take(engine, sizeof *message);
    const bool is_timed = engine->ranks[order->source].is_timed;
    *message = (ptc_engine_message){
        .event.happen = depart,
        .count = is_timed ? engine->current_count : 0,
        .is_unasked = order->is_unasked,
        .is_uncounted = order->is_uncounted,
        .is_synchronous = order->synchronous,
        .is_buffered = order->buffered,
        .is_held = order->hold,
        .unsent_parts = 1 + order->synchronous,
        .holders = 2,
        .facts = {order->is_uncounted ? PTC_NONE : engine->message_count++, order->context,
                  order->bytes, order->source, order->target, order->tag, order->site,
                  .timed = is_timed},
        .sent = order->sent,
        .received = order->received,
        .payload = ptc_engine_take_copy(engine, order->payload, (size_t)order->bytes)};
    if (order->hold) {
        ptc_list_append(order->hold, &message->in_rank);
    }
    ptc_engine_flow *counted = choose_route(engine, message, order->route);
    const ptc_observer *observer = &engine->setup.observer;
    if (!order->is_uncounted) {
        counted->messages += is_timed;
        counted->bytes += is_timed ? order->bytes : 0;
        if (observer->sent) {
            observer->sent(observer->context, &message->facts, engine->now_ps);
        }
    }
    if (engine->overhead_ps == 0 || order->is_automatic) {
        depart(engine, &message->event);
    } else {
        ptc_engine_work(engine, &message->event,
                        (ptc_delay){.kind = PTC_DELAY_OVERHEAD,
                                    .rank = order->source,
                                    .site = order->site,
                                    .busy_ps = engine->overhead_ps,
                                    .message = &message->facts});
    }
}

/* `flow` is NULL for any source. */
static ptc_engine_message *first_unexpected(ptc_engine *engine, ptc_engine_flow *flow,
                                            const ptc_posted_receive *wanted) {
    ptc_list *list = flow ? &flow->unexpected : &engine->ranks[wanted->target].unexpected;
    for (ptc_list *at = list->next; at != list; at = at->next) {
        ptc_engine_message *message = flow ? PTC_LIST_ITEM(at, ptc_engine_message, in_flow)
                                           : PTC_LIST_ITEM(at, ptc_engine_message, in_rank);
        if (suits(wanted, &message->facts)) {
            return message;
        }
    }
    return NULL;
}

static ptc_engine_flow *flow_for(ptc_engine *engine, const ptc_posted_receive *wanted) {
    return wanted->source == PTC_ANY
               ? NULL
               : find_flow(engine, (ptc_directory_key){0, wanted->source, wanted->target});
}

void ptc_engine_receive(ptc_engine *engine, const ptc_posted_receive *wanted) {
    ptc_engine_flow *flow = flow_for(engine, wanted);
    ptc_engine_message *message = first_unexpected(engine, flow, wanted);
    if (message) {
        ptc_list_remove(&message->in_flow);
        ptc_list_remove(&message->in_rank);
        match(engine, message, wanted);
        return;
    }
    ptc_posted_receive *receive = ptc_engine_take_copy(engine, wanted, sizeof *wanted);
    receive->order = engine->order++;
    ptc_list_append(flow ? &flow->posted : &engine->ranks[wanted->target].wildcards,
                    &receive->entry);
    if (receive->keep) {
        *receive->keep = receive;
    }
}

bool ptc_engine_probe(ptc_engine *engine, const ptc_posted_receive *wanted) {
    const ptc_engine_message *message = first_unexpected(engine, flow_for(engine, wanted), wanted);
    if (message) {
        tell(wanted, &message->facts);
    } else if (wanted->done.call) {
        engine->ranks[wanted->target].probe = ptc_engine_take_copy(engine, wanted, sizeof *wanted);
    }
    return message;
}

void ptc_engine_cancel(ptc_engine *engine, ptc_posted_receive *receive) {
    withdraw(receive);
    ptc_continue(engine, receive->done);
    ptc_engine_give(engine, receive, sizeof *receive);
}
