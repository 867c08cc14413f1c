#include "ranks.h"

#include "groups.h"
#include "requests.h"
#include "windows.h"

/* An op that waits for others, or a computation that the rank does not wait for. */
typedef struct pending_op {
    ptc_event event;
    ptc_op op;
    ptc_engine_request *request;
    ptc_call_start start;
    int64_t missing, number;
} pending_op;

static ptc_delay computation(const ptc_engine *engine, int32_t rank, const ptc_op *op) {
    const bool sleeps = op->kind == PTC_OP_SLEEP;
    const double factor = sleeps ? 1 : engine->setup.compute;
    return (ptc_delay){.kind = sleeps ? PTC_DELAY_SLEEP : PTC_DELAY_COMPUTE,
                       .rank = rank,
                       .site = op->site,
                       .busy_ps = factor == 1 ? op->duration_ps
                                              : ptc_ps_round(factor * (double)op->duration_ps)};
}

static void computation_ended(ptc_engine *engine, ptc_event *event) {
    ptc_continue(engine, ptc_request_completion(((pending_op *)event)->request));
    ptc_engine_give(engine, event, sizeof(pending_op));
}

static void start_computation(ptc_engine *engine, ptc_engine_request *request, const ptc_op *op) {
    const ptc_delay work = computation(engine, request->rank->number, op);
    if (work.busy_ps == 0) {
        ptc_continue(engine, ptc_request_completion(request));
        return;
    }
    pending_op *pending = ptc_engine_take(engine, sizeof *pending);
    pending->event.happen = computation_ended;
    pending->request = request;
    ptc_engine_work(engine, &pending->event, work);
}

static ptc_posted_receive receive_for(ptc_rank_state *rank, const ptc_op *op) {
    return (ptc_posted_receive){.context = op->context,
                                .source = op->peer,
                                .target = rank->number,
                                .tag = op->tag,
                                .request = op->request,
                                .exact_bytes = PTC_ANY,
                                .outcome = op->request ? NULL : &rank->outcome};
}

static void start(ptc_engine *engine, ptc_engine_request *request, const ptc_op *op,
                  ptc_call_start *call) {
    ptc_rank_state *rank = request->rank;
    const ptc_continuation done = ptc_request_completion(request);
    ptc_request_mark_started(engine, request);
    if (op->kind == PTC_OP_SEND) {
        ptc_engine_send(engine,
                        &(ptc_send_order){op->context, op->bytes, rank->number, op->peer, op->tag,
                                          op->site, op->synchronous, op->buffered, .sent = done,
                                          .hold = ptc_windows_hold(engine, rank->number, op)});
    } else if (op->kind == PTC_OP_RECEIVE || op->kind == PTC_OP_PROBE) {
        ptc_posted_receive wanted = receive_for(rank, op);
        wanted.done = done;
        if (op->kind == PTC_OP_RECEIVE) {
            wanted.keep = &request->unmatched;
            ptc_engine_receive(engine, &wanted);
        } else if (ptc_engine_probe(engine, &wanted)) {
            ptc_continue(engine, done);
        }
    } else if (op->kind == PTC_OP_COLLECTIVE) {
        call->call = &op->collective;
        call->done = done;
        engine->runner.start(engine, engine->runner.state, call);
    } else if (op->kind == PTC_OP_COMPUTE) {
        start_computation(engine, request, op);
    } else {
        ptc_windows_start(engine, rank->number, op, done);
    }
}

static size_t name_bytes(const ptc_collective_call *call) {
    return call->algorithm ? strlen(call->algorithm) + 1 : 0;
}

static void tell_release(const ptc_engine *engine, const ptc_rank_state *rank, int64_t number) {
    const ptc_observer *observer = &engine->setup.observer;
    if (observer->released) {
        observer->released(observer->context, rank->number, number, engine->now_ps);
    }
}

static void start_pending(ptc_engine *engine, ptc_event *event) {
    pending_op *pending = (pending_op *)event;
    const ptc_collective_call *call = &pending->op.collective;
    tell_release(engine, pending->request->rank, pending->number);
    start(engine, pending->request, &pending->op, &pending->start);
    ptc_engine_give(engine, (void *)call->send_blocks, (size_t)call->block_count * sizeof(int64_t));
    ptc_engine_give(engine, (void *)call->receive_blocks,
                    (size_t)call->block_count * sizeof(int64_t));
    ptc_engine_give(engine, (void *)call->algorithm, name_bytes(call));
    ptc_engine_give(engine, pending, sizeof *pending);
}

static void count_down(ptc_engine *engine, void *object, int32_t unused) {
    (void)unused;
    pending_op *pending = object;
    if (--pending->missing == 0) {
        ptc_engine_wake(engine, &pending->event);
    }
}

/* NULL if the op can start now. It comes before the op takes its own number, which may be that of
 * one that it follows. */
static pending_op *defer(ptc_engine *engine, ptc_rank_state *rank, const ptc_op *op) {
    pending_op *pending = NULL;
    for (int32_t i = 0; i < op->after.count + op->after_start.count; i++) {
        const bool needs_end = i < op->after.count;
        ptc_engine_request *earlier = ptc_request_numbered(
            engine, rank,
            needs_end ? op->after.items[i] : op->after_start.items[i - op->after.count]);
        if (needs_end ? earlier->completion != 0 : earlier->has_started) {
            continue;
        }
        if (!pending) {
            pending = ptc_engine_take(engine, sizeof *pending);
            *pending = (pending_op){.event.happen = start_pending, .op = *op};
        }
        pending->missing++;
        ptc_request_follow(engine, needs_end ? &earlier->on_completion : &earlier->on_start,
                           (ptc_continuation){count_down, pending, 0});
    }
    if (pending) {
        ptc_collective_call *call = &pending->op.collective;
        const size_t bytes = (size_t)call->block_count * sizeof(int64_t);
        call->send_blocks = ptc_engine_take_copy(engine, call->send_blocks, bytes);
        call->receive_blocks = ptc_engine_take_copy(engine, call->receive_blocks, bytes);
        call->algorithm = ptc_engine_take_copy(engine, call->algorithm, name_bytes(call));
        pending->number = rank->dependent_ops++;
    } else {
        tell_release(engine, rank, rank->dependent_ops++);
    }
    return pending;
}

static void check(ptc_engine *engine, int32_t rank, const ptc_op *op) {
    const unsigned kind = 1U << (op->kind < PTC_OP_KIND_COUNT ? op->kind : PTC_OP_KIND_COUNT);
    const unsigned takes_any = 1U << PTC_OP_RECEIVE | 1U << PTC_OP_PROBE | 1U << PTC_OP_FLUSH;
    const unsigned takes_request = 1U << PTC_OP_COMPUTE | 1U << PTC_OP_SEND | 1U << PTC_OP_RECEIVE |
                                   1U << PTC_OP_COLLECTIVE | 1U << PTC_OP_ACCESS |
                                   1U << PTC_OP_LOCK;
    if (op->peer >= engine->setup.ranks || op->peer < (kind & takes_any ? PTC_ANY : 0)) {
        ptc_engine_refuse(engine, rank, op->site, "names rank %d, but there are %d", op->peer,
                          engine->setup.ranks);
    }
    if ((uint64_t)op->bytes > PTC_MAX_MESSAGE_BYTES ||
        (uint64_t)op->reply_bytes > PTC_MAX_MESSAGE_BYTES) {
        ptc_engine_refuse(engine, rank, op->site, "has a message beyond the limit of 16 TiB");
    }
    if ((uint64_t)op->duration_ps >= PTC_MAX_PS || op->context < 0 ||
        op->kind >= PTC_OP_KIND_COUNT ||
        (uint32_t)op->request >= (kind & takes_request ? PTC_MAX_REQUESTS : 1)) {
        ptc_engine_refuse(engine, rank, op->site,
                          "has a kind, duration, context or request that is out of range");
    }
    if (op->kind == PTC_OP_COLLECTIVE && !engine->runner.start) {
        ptc_engine_refuse(engine, rank, op->site, "calls a collective, and there is no algorithm");
    }
}

/* A rank that does not wait for its sends still spends their overhead. True if that takes time. */
static bool begin_request(ptc_engine *engine, ptc_rank_state *rank, const ptc_op *op) {
    pending_op *pending = op->after.count || op->after_start.count ? defer(engine, rank, op) : NULL;
    ptc_engine_request *request = ptc_request_open(engine, rank, op);
    ptc_call_start call;
    if (op->kind == PTC_OP_COLLECTIVE) {
        request->group =
            ptc_groups_enter(engine, rank->number, op, pending ? &pending->start : &call);
    }
    const ptc_ps was_free_ps = ptc_ps_later(rank->processor_free_ps, engine->now_ps);
    if (pending) {
        pending->request = request;
    } else {
        start(engine, request, op, &call);
    }
    if (op->request == 0) {
        ptc_rank_await(rank, request);
    } else if (op->kind != PTC_OP_COMPUTE && rank->processor_free_ps > was_free_ps) {
        ptc_engine_delay(engine, &rank->event,
                         (ptc_delay){.kind = PTC_DELAY_OVERHEAD,
                                     .rank = rank->number,
                                     .site = op->site,
                                     .queue_ps = was_free_ps - engine->now_ps,
                                     .busy_ps = rank->processor_free_ps - was_free_ps});
        return true;
    }
    return false;
}

static void set_timed(const ptc_engine *engine, ptc_rank_state *rank, bool is_timed) {
    rank->times.elapsed_ps += rank->is_timed ? engine->now_ps - rank->timed_since_ps : 0;
    rank->timed_since_ps = engine->now_ps;
    rank->is_timed = is_timed;
}

/* A run whose first mark starts the timing means to leave out everything before it. */
static void restart_counts(ptc_engine *engine) {
    engine->current_count++;
    for (int32_t number = 0; number < engine->setup.ranks; number++) {
        ptc_rank_state *rank = &engine->ranks[number];
        rank->is_timed = false;
        rank->times.elapsed_ps = rank->times.compute_ps = 0;
    }
    for (int64_t i = 0; i < engine->flow_count; i++) {
        engine->flow_list[i]->messages = engine->flow_list[i]->bytes = 0;
    }
    for (ptc_arc arc = 0; arc < 2 * ptc_model_network(&engine->setup.model)->link_count; arc++) {
        engine->arcs[arc].traffic = (ptc_arc_traffic){0};
    }
    if (engine->setup.observer.restarted) {
        engine->setup.observer.restarted(engine->setup.observer.context);
    }
}

static void cancel(ptc_engine *engine, ptc_rank_state *rank, const ptc_op *op) {
    const ptc_engine_request *request =
        ptc_request_numbered(engine, rank, op->requests.count ? op->requests.items[0] : 0);
    rank->outcome.found = request->unmatched;
    if (request->unmatched) {
        ptc_engine_cancel(engine, request->unmatched);
    }
}

/* True if the rank's event is set for later. */
static bool take_op(ptc_engine *engine, ptc_rank_state *rank, const ptc_op *op) {
    if ((op->kind == PTC_OP_COMPUTE && op->request == 0) || op->kind == PTC_OP_SLEEP) {
        const ptc_delay delay = computation(engine, rank->number, op);
        if (delay.busy_ps > 0) {
            ptc_engine_delay(engine, &rank->event, delay);
            rank->times.compute_ps +=
                rank->is_timed && op->kind == PTC_OP_COMPUTE ? delay.busy_ps : 0;
        }
        return delay.busy_ps > 0;
    }
    if (op->kind == PTC_OP_WAIT) {
        ptc_rank_begin_wait(engine, rank, op);
    } else if (op->kind == PTC_OP_PROBE && op->polls) {
        const ptc_posted_receive wanted = receive_for(rank, op);
        rank->outcome.found = ptc_engine_probe(engine, &wanted);
    } else if (op->kind == PTC_OP_CANCEL) {
        cancel(engine, rank, op);
    } else if (op->kind == PTC_OP_GROUP) {
        ptc_groups_define(engine, rank->number, op);
    } else if (op->kind == PTC_OP_MARK) {
        if (op->timed && !engine->is_marked) {
            restart_counts(engine);
        }
        engine->is_marked = true;
        set_timed(engine, rank, op->timed);
    } else {
        return begin_request(engine, rank, op);
    }
    return false;
}

void ptc_rank_advance(ptc_engine *engine, ptc_event *event) {
    ptc_rank_state *rank = (ptc_rank_state *)event;
    const ptc_op_source *source = &engine->setup.source;
    const ptc_observer *observer = &engine->setup.observer;
    for (ptc_op op;;) {
        if (rank->choice_count > 0) {
            ptc_rank_end_wait(engine, rank);
        }
        rank->outcome.now_ps = engine->now_ps;
        const ptc_next next =
            source->next(source->context, rank->number, &rank->outcome, &op, &engine->error);
        ptc_engine_check(engine, next == PTC_NEXT_FAILED ? PTC_ERR_INPUT : PTC_OK);
        if (next == PTC_NEXT_NOT_YET) {
            engine->awaited_rank = rank->number;
            return;
        }
        if (next == PTC_NEXT_HELD) {
            engine->held_ranks++;
            return;
        }
        if (next == PTC_NEXT_OP) {
            check(engine, rank->number, &op);
        }
        if (observer->op_begins) {
            observer->op_begins(observer->context, rank->number, next == PTC_NEXT_OP ? &op : NULL,
                                engine->now_ps, engine->cause);
        }
        if (next == PTC_NEXT_END) {
            set_timed(engine, rank, rank->is_timed);
            rank->times.end_ps = engine->now_ps;
            rank->has_ended = true;
            return;
        }
        rank->site = op.site;
        rank->outcome = (ptc_outcome){.found = true};
        if (take_op(engine, rank, &op)) {
            return;
        }
        if (rank->missing > 0) {
            rank->is_asleep = true;
            return;
        }
    }
}
