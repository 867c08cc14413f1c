/* An origin sends commands, which the target serves whole and in order. It mirrors
 * interpose/mpi/windows/. */
#include "windows.h"

#include "messaging.h"

enum { COMMAND_BYTES = 32 };

/* What one origin has under way in a window. Its key is {context, origin, PTC_ANY}. */
typedef struct origin {
    ptc_directory_entry entry;
    ptc_list channels;
    int64_t missing; /* of the commands that its flush or unlock waits for */
    ptc_continuation flushed;
    int32_t holders; /* besides its channels */
} origin;

/* The same, to one target. Its key is {context, origin, target}. */
typedef struct channel {
    ptc_directory_entry entry;
    origin *from;
    ptc_list in_origin;
    ptc_list unserved, unfinished; /* commands */
    bool has_writes;               /* that no reply will vouch for */
    int64_t holders;
} channel;

/* Its key is {context, PTC_ANY, target}. */
typedef struct lock {
    ptc_directory_entry entry;
    ptc_list waiting; /* commands */
    int32_t holders;
    bool is_exclusive;
} lock;

typedef struct command {
    ptc_list in_queue, in_unfinished;
    ptc_list followers; /* messages that must not pass it */
    channel *way;
    ptc_message_facts facts;
    ptc_op_kind kind;
    int64_t reply_bytes; /* PTC_NONE for no reply */
    bool is_exclusive, is_awaited;
    int32_t unarrived, unfinished; /* messages, as the target and the origin see them */
    int32_t holders;               /* those two */
    ptc_continuation done;
} command;

static channel *find_channel(ptc_engine *engine, origin *from, int32_t target) {
    const ptc_directory_key key = {from->entry.key.scope, from->entry.key.first, target};
    channel *way = ptc_directory_find(&engine->windows, key);
    if (!way) {
        way = ptc_directory_add(engine, &engine->windows, key, sizeof *way);
        way->from = from;
        ptc_list_init(&way->unserved);
        ptc_list_init(&way->unfinished);
        ptc_list_append(&from->channels, &way->in_origin);
    }
    way->holders++;
    return way;
}

static void let_go_of_origin(ptc_engine *engine, origin *from) {
    if (--from->holders == 0 && ptc_list_empty(&from->channels)) {
        ptc_directory_remove(engine, &engine->windows, from, sizeof *from);
    }
}

static void let_go_of_channel(ptc_engine *engine, channel *way) {
    origin *from = way->from;
    if (--way->holders == 0 && !way->has_writes) {
        from->holders++;
        ptc_list_remove(&way->in_origin);
        ptc_directory_remove(engine, &engine->windows, way, sizeof *way);
        let_go_of_origin(engine, from);
    }
}

static void let_go(ptc_engine *engine, command *own) {
    if (--own->holders == 0) {
        let_go_of_channel(engine, own->way);
        ptc_engine_give(engine, own, sizeof *own);
    }
}

static void count_flushed(ptc_engine *engine, origin *from) {
    if (--from->missing == 0) {
        ptc_continue(engine, from->flushed);
    }
}

static void part_finished(ptc_engine *engine, void *object, int32_t unused) {
    (void)unused;
    command *own = object;
    if (--own->unfinished > 0) {
        return;
    }
    ptc_list_remove(&own->in_unfinished);
    ptc_continue(engine, own->done);
    if (own->is_awaited) {
        count_flushed(engine, own->way->from);
    }
    let_go(engine, own);
}

static void carry_out(ptc_engine *engine, command *own) {
    const ptc_message_facts *facts = &own->facts;
    const ptc_observer *observer = &engine->setup.observer;
    if (observer->served) {
        observer->served(observer->context, facts, own->kind, engine->now_ps);
    }
    if (own->reply_bytes != PTC_NONE) {
        ptc_engine_send(engine, &(ptc_send_order){.context = facts->context,
                                                  .bytes = own->reply_bytes,
                                                  .source = facts->target,
                                                  .target = facts->source,
                                                  .site = facts->site,
                                                  .is_unasked = true,
                                                  .is_automatic = true,
                                                  .received = {part_finished, own, 0}});
    }
    ptc_engine_release(engine, &own->followers);
    let_go(engine, own);
}

/* Locks are granted in order of arrival. */
static void serve_lock(ptc_engine *engine, command *own) {
    const ptc_directory_key key = {own->facts.context, PTC_ANY, own->facts.target};
    lock *held = ptc_directory_find(&engine->windows, key);
    if (!held) {
        held = ptc_directory_add(engine, &engine->windows, key, sizeof *held);
        ptc_list_init(&held->waiting);
    }
    if (own->kind == PTC_OP_LOCK) {
        ptc_list_append(&held->waiting, &own->in_queue);
    } else if (held->holders-- == 0) {
        ptc_engine_refuse(engine, own->facts.source, own->facts.site,
                          "unlocks a window of rank %d that it has not locked", own->facts.target);
    } else {
        carry_out(engine, own);
    }
    while (!ptc_list_empty(&held->waiting)) {
        command *first = PTC_LIST_ITEM(held->waiting.next, command, in_queue);
        if (held->holders > 0 && (held->is_exclusive || first->is_exclusive)) {
            break;
        }
        ptc_list_remove(&first->in_queue);
        held->holders++;
        held->is_exclusive = first->is_exclusive;
        carry_out(engine, first);
    }
    if (held->holders == 0) {
        ptc_directory_remove(engine, &engine->windows, held, sizeof *held);
    }
}

static void part_arrived(ptc_engine *engine, void *object, int32_t unused) {
    (void)unused;
    channel *way = ((command *)object)->way;
    ((command *)object)->unarrived--;
    way->holders++;
    while (!ptc_list_empty(&way->unserved)) {
        command *first = PTC_LIST_ITEM(way->unserved.next, command, in_queue);
        if (first->unarrived > 0) {
            break;
        }
        ptc_list_remove(&first->in_queue);
        (first->kind == PTC_OP_LOCK || first->kind == PTC_OP_UNLOCK ? serve_lock
                                                                    : carry_out)(engine, first);
    }
    let_go_of_channel(engine, way);
}

/* A payload that does not fit the command's packet follows as a second message. */
static void send_command(ptc_engine *engine, channel *way, const ptc_op *op, command wanted) {
    const int64_t payload_bytes = op->kind == PTC_OP_ACCESS ? op->bytes : 0;
    const int64_t command_bytes = op->bare ? 0 : COMMAND_BYTES;
    const bool is_long = !op->bare && command_bytes + payload_bytes > PTC_EAGER_BYTES;
    command *own = ptc_engine_take_copy(engine, &wanted, sizeof wanted);
    ptc_list_init(&own->followers);
    own->way = way;
    own->kind = op->kind;
    own->is_exclusive = op->exclusive;
    own->facts = (ptc_message_facts){.number = engine->message_count,
                                     .context = op->context,
                                     .bytes = payload_bytes,
                                     .source = way->entry.key.first,
                                     .target = way->entry.key.second,
                                     .tag = op->tag,
                                     .site = op->site};
    own->unarrived = 1 + is_long;
    own->unfinished = own->unarrived + (own->reply_bytes != PTC_NONE);
    own->holders = 2;
    way->holders++;
    way->from->missing += own->is_awaited;
    ptc_list_append(&way->unserved, &own->in_queue);
    ptc_list_append(&way->unfinished, &own->in_unfinished);
    ptc_send_order order = {.context = op->context,
                            .bytes = command_bytes + (is_long ? 0 : payload_bytes),
                            .source = own->facts.source,
                            .target = own->facts.target,
                            .site = op->site,
                            .is_unasked = true,
                            .sent = {part_finished, own, 0},
                            .received = {part_arrived, own, 0}};
    ptc_engine_send(engine, &order);
    if (is_long) {
        order.bytes = payload_bytes;
        ptc_engine_send(engine, &order);
    }
}

/* Writes need a round trip to confirm them. An unlock makes one anyway, but need not wait for it.
 */
static void flush(ptc_engine *engine, channel *way, const ptc_op *op) {
    for (ptc_list *at = way->unfinished.next; at != &way->unfinished; at = at->next) {
        command *earlier = PTC_LIST_ITEM(at, command, in_unfinished);
        if (earlier->kind == PTC_OP_ACCESS && !earlier->is_awaited) {
            earlier->is_awaited = true;
            way->from->missing++;
        }
    }
    const bool confirms = way->has_writes && !op->local;
    way->has_writes &= !confirms;
    if (confirms || op->kind == PTC_OP_UNLOCK) {
        send_command(engine, way, op, (command){.is_awaited = confirms});
    }
}

static void flush_all(ptc_engine *engine, origin *from, const ptc_op *op) {
    for (ptc_list *at = from->channels.next; at != &from->channels;) {
        channel *way = PTC_LIST_ITEM(at, channel, in_origin);
        way->holders++;
        flush(engine, way, op);
        at = at->next;
        let_go_of_channel(engine, way);
    }
}

void ptc_windows_start(ptc_engine *engine, int32_t rank, const ptc_op *op, ptc_continuation done) {
    const ptc_directory_key key = {op->context, rank, PTC_ANY};
    origin *from = ptc_directory_find(&engine->windows, key);
    if (!from) {
        from = ptc_directory_add(engine, &engine->windows, key, sizeof *from);
        ptc_list_init(&from->channels);
    }
    from->holders++;
    channel *way = op->peer == PTC_ANY ? NULL : find_channel(engine, from, op->peer);
    if (op->kind == PTC_OP_ACCESS && way) {
        way->has_writes |= !op->fetches && !op->bare;
        send_command(
            engine, way, op,
            (command){.reply_bytes = op->fetches ? op->reply_bytes : PTC_NONE, .done = done});
    } else if (op->kind == PTC_OP_LOCK && way) {
        send_command(engine, way, op, (command){.done = done});
    } else {
        from->flushed = done;
        from->missing = 1;
        way ? flush(engine, way, op) : flush_all(engine, from, op);
        count_flushed(engine, from);
    }
    if (way) {
        let_go_of_channel(engine, way);
    }
    let_go_of_origin(engine, from);
}

ptc_list *ptc_windows_hold(const ptc_engine *engine, int32_t rank, const ptc_op *send) {
    const channel *way =
        ptc_directory_find(&engine->windows, (ptc_directory_key){send->context, rank, send->peer});
    return way && !ptc_list_empty(&way->unserved)
               ? &PTC_LIST_ITEM(way->unserved.previous, command, in_queue)->followers
               : NULL;
}
