#include "timekeeper.h"

#include "allocate.h"
#include "failure.h"
#include "timeline.h"

/* A rank whose polls look like a wait may only be doing a fixed number of them, while others loop
 * until it sends. So it is let go after this many ops for each rank. A true wait loses nothing. */
enum { OPS_BETWEEN_RELEASES = 1024 };
/* So many reads of its own window, with no work between them, are a wait too. */
enum { LOOKS_OF_A_WAIT = 256 };

typedef enum stance { RUNNING, WATCHING, MEETING, AWAY, ENDED } stance;

/* A receive whose match the rank must be told. */
typedef struct followed {
    uint32_t ticket;
    int32_t request, peer, tag;
    int64_t context;
} followed;

typedef struct live_rank {
    int process; /* PTC_NONE if none holds it */
    stance stance;
    ptc_parcel_queue batches;
    int64_t offset; /* of the next entry in the first batch */
    bool is_asking, asks_poll;
    int32_t cancelled; /* the request, if that is what it asks */
    int64_t news, told_news;
    int64_t polls_in_vain; /* from a watch until the next answer */
    int32_t watch_site;
    int32_t standing_by; /* the request, while that is its latest entry */
    bool has_polled;     /* for that, as its last op */

    followed *receives; /* the oldest first */
    int64_t receive_count, receive_capacity;

    int64_t looks; /* at its own window, in a row */
    ptc_ps first_look_ps;
    ptc_op_kind look_kind;
} live_rank;

struct ptc_timekeeper {
    ptc_timekeeper_setup setup;
    ptc_engine_setup engine_setup;
    ptc_engine *engine;
    int32_t counts[ENDED + 1]; /* of the ranks in each stance */
    int64_t ops_since_release;
    _Atomic int64_t answers, stalls;
    _Atomic int awaited_process;
    bool is_stuck, is_over, has_suspected;
    bool polls_wait; /* in a deadlock, so that the engine says what for */
    ptc_error error;
    live_rank ranks[];
};

static ptc_parcel *draft(const ptc_timekeeper *keeper, ptc_parcel_kind kind, size_t bytes) {
    return ptc_post_parcel(keeper->setup.post,
                           &(ptc_parcel){.kind = kind, .bytes = (int64_t)bytes});
}

static void notify(ptc_timekeeper *keeper, int process, const ptc_parcel *head) {
    keeper->answers++;
    ptc_parcel *parcel = ptc_post_parcel(keeper->setup.post, head);
    if (parcel) {
        ptc_post_send(keeper->setup.post, process, parcel, true);
    }
}

static void set_stance(ptc_timekeeper *keeper, live_rank *rank, stance next) {
    keeper->counts[rank->stance]--;
    keeper->counts[rank->stance = next]++;
}

static void resume(ptc_timekeeper *keeper, int32_t number) {
    set_stance(keeper, &keeper->ranks[number], RUNNING);
    ptc_engine_resume(keeper->engine, number);
}

static void resume_all(ptc_timekeeper *keeper, stance held) {
    keeper->ops_since_release = 0;
    for (int32_t number = 0; keeper->counts[held] > 0; number++) {
        if (keeper->ranks[number].stance == held) {
            resume(keeper, number);
        }
    }
}

static void noticed(void *context, int32_t number) {
    ptc_timekeeper *keeper = context;
    keeper->ranks[number].news++;
    const live_rank *rank = &keeper->ranks[number];
    if (rank->stance == WATCHING || (rank->stance == AWAY && rank->standing_by)) {
        resume(keeper, number);
    }
}

static void stop_following(live_rank *rank, int64_t index) {
    memmove(rank->receives + index, rank->receives + index + 1,
            (size_t)(--rank->receive_count - index) * sizeof *rank->receives);
}

/* A program may free a request and use its number again, so the number alone does not tell. */
static void matched(void *context, const ptc_message_facts *message, int32_t request,
                    ptc_ps now_ps) {
    (void)now_ps;
    ptc_timekeeper *keeper = context;
    live_rank *rank = &keeper->ranks[message->target];
    for (int64_t i = 0; message->context >= 0 && i < rank->receive_count; i++) {
        const followed *receive = &rank->receives[i];
        if (receive->request == request && receive->context == message->context &&
            (receive->peer == PTC_ANY || receive->peer == message->source) &&
            (receive->tag == PTC_ANY || receive->tag == message->tag)) {
            notify(keeper, rank->process,
                   &(ptc_parcel){.kind = PTC_PARCEL_MATCH,
                                 .source = message->source,
                                 .context = receive->ticket,
                                 .tag = message->tag});
            stop_following(rank, i);
            return;
        }
    }
}

/* The tag of an access or a lock is its ticket. */
static void served(void *context, const ptc_message_facts *command, ptc_op_kind kind,
                   ptc_ps now_ps) {
    (void)now_ps;
    ptc_timekeeper *keeper = context;
    live_rank *target = &keeper->ranks[command->target];
    if ((kind == PTC_OP_ACCESS || kind == PTC_OP_LOCK) && command->tag > 0) {
        notify(keeper, target->process,
               &(ptc_parcel){.kind = PTC_PARCEL_TURN,
                             .source = command->source,
                             .context = (uint32_t)command->tag});
    }
    if (command->source != command->target) {
        target->looks = 0;
        noticed(keeper, command->target);
    }
}

static ptc_cause delay_begins(void *context, const ptc_delay *delay) {
    const ptc_timekeeper *keeper = context;
    if (delay->kind == PTC_DELAY_HOP) {
        keeper->setup.hop(keeper->setup.hop_context, delay);
    }
    return 0;
}

static void answer(ptc_timekeeper *keeper, live_rank *rank, const ptc_outcome *outcome) {
    for (int64_t i = rank->receive_count - 1; rank->cancelled && outcome->found && i >= 0; i--) {
        if (rank->receives[i].request == rank->cancelled) {
            stop_following(rank, i);
            break;
        }
    }
    /* Ranks that kept releasing each other would never all be seen to watch. */
    if (rank->asks_poll && rank->polls_in_vain <= PTC_SUSPECT_POLLS &&
        ptc_engine_next_event_ps(keeper->engine) == PTC_MAX_PS) {
        resume_all(keeper, WATCHING);
    }
    const size_t bytes = (size_t)outcome->complete.count * sizeof(int32_t);
    ptc_parcel *parcel = draft(keeper, PTC_PARCEL_ANSWER, sizeof(ptc_answer) + bytes);
    if (parcel) {
        ptc_answer *told = (ptc_answer *)parcel->data;
        *told = (ptc_answer){*outcome, rank->news, ptc_engine_next_event_ps(keeper->engine)};
        if (bytes > 0) {
            memcpy(told->complete, outcome->complete.items, bytes);
        }
        ptc_post_send(keeper->setup.post, rank->process, parcel, true);
    }
    keeper->answers++;
    rank->told_news = rank->news;
    rank->is_asking = false;
    rank->polls_in_vain = 0;
}

/* NULL if it has yet to come. */
static const ptc_op_entry *next_entry(live_rank *rank) {
    if (rank->batches.first && rank->offset == rank->batches.first->bytes) {
        free(ptc_parcel_take_first(&rank->batches));
        rank->offset = 0;
    }
    const ptc_parcel *batch = rank->batches.first;
    return batch ? (const ptc_op_entry *)(batch->data + rank->offset) : NULL;
}

/* Such a loop takes no time on any link. It stops where it would begin its next turn, so as not to
 * hold a lock meanwhile. */
static bool waits_for_own_window(live_rank *rank, int32_t number, const ptc_op *op, ptc_ps now_ps) {
    const bool is_own = op->peer == number;
    if (op->kind == PTC_OP_COMPUTE || op->kind == PTC_OP_FLUSH ||
        (op->kind == PTC_OP_UNLOCK && is_own)) {
        return false;
    }
    if (!is_own || !(op->kind == PTC_OP_LOCK || (op->kind == PTC_OP_ACCESS && op->fetches))) {
        rank->looks = 0;
        return false;
    }
    if (rank->looks++ == 0) {
        rank->first_look_ps = now_ps;
        rank->look_kind = op->kind;
    }
    rank->look_kind = op->kind == PTC_OP_LOCK ? op->kind : rank->look_kind;
    if (rank->looks < LOOKS_OF_A_WAIT || op->kind != rank->look_kind) {
        return false;
    }
    const ptc_turns turns = {rank->looks, now_ps - rank->first_look_ps};
    rank->looks = 0;
    return ptc_turns_are_bare(turns);
}

static ptc_next hand_over(ptc_timekeeper *keeper, live_rank *rank, const ptc_op_entry *entry,
                          ptc_op *op, ptc_error *error) {
    rank->is_asking = entry->intent == PTC_INTENT_ASK;
    op->polls &= !(keeper->polls_wait && rank->polls_in_vain > 0);
    rank->asks_poll = op->polls;
    rank->cancelled = op->kind == PTC_OP_CANCEL && op->requests.count ? op->requests.items[0] : 0;
    if (op->kind == PTC_OP_ACCESS || op->kind == PTC_OP_LOCK) {
        op->tag = (int32_t)entry->ticket;
    } else if (entry->ticket) {
        if (!PTC_GROW(rank->receives, rank->receive_capacity, rank->receive_count)) {
            (void)PTC_FAIL_MEMORY(error);
            return PTC_NEXT_FAILED;
        }
        rank->receives[rank->receive_count++] =
            (followed){entry->ticket, op->request, op->peer, op->tag, op->context};
    }
    if (keeper->counts[WATCHING] > 0 &&
        ++keeper->ops_since_release > (int64_t)OPS_BETWEEN_RELEASES * keeper->setup.ranks) {
        resume_all(keeper, WATCHING);
    }
    return PTC_NEXT_OP;
}

static ptc_next hold(ptc_timekeeper *keeper, live_rank *rank, stance next) {
    set_stance(keeper, rank, next);
    return next == ENDED ? PTC_NEXT_END : PTC_NEXT_HELD;
}

static ptc_next stand_by(ptc_timekeeper *keeper, live_rank *rank, const ptc_outcome *last,
                         ptc_op *op) {
    rank->has_polled = !rank->has_polled;
    if (rank->has_polled) {
        *op = (ptc_op){PTC_OP_WAIT, .polls = true, .requests = {&rank->standing_by, 1}, .wanted = 1,
                       .keeps_numbers = true};
        return PTC_NEXT_OP;
    }
    rank->standing_by = last->found ? 0 : rank->standing_by;
    return last->found ? PTC_NEXT_NOT_YET : hold(keeper, rank, AWAY);
}

static ptc_next next_op(void *context, int32_t number, const ptc_outcome *last, ptc_op *op,
                        ptc_error *error) {
    ptc_timekeeper *keeper = context;
    live_rank *rank = &keeper->ranks[number];
    if (rank->is_asking) {
        answer(keeper, rank, last);
    }
    if (rank->process == PTC_NONE || keeper->is_stuck) {
        return hold(keeper, rank, ENDED);
    }
    for (const ptc_op_entry *entry; (entry = next_entry(rank));) {
        ptc_entry_read(entry, op);
        rank->has_polled = false;
        rank->standing_by = entry->intent == PTC_INTENT_STAND_BY ? op->request : 0;
        if (waits_for_own_window(rank, number, op, last->now_ps)) {
            return hold(keeper, rank, WATCHING);
        }
        rank->offset += entry->bytes;
        if (entry->intent == PTC_INTENT_TELL || entry->intent == PTC_INTENT_ASK) {
            return hand_over(keeper, rank, entry, op, error);
        }
        if (entry->intent == PTC_INTENT_MEET || entry->intent == PTC_INTENT_END) {
            return hold(keeper, rank, entry->intent == PTC_INTENT_MEET ? MEETING : ENDED);
        }
        if (entry->intent == PTC_INTENT_WATCH && rank->news == rank->told_news) {
            rank->polls_in_vain = op->bytes;
            rank->watch_site = op->site;
            return hold(keeper, rank, WATCHING);
        }
        if (entry->intent == PTC_INTENT_AWAY && !next_entry(rank)) {
            return hold(keeper, rank, AWAY);
        }
    }
    return rank->standing_by ? stand_by(keeper, rank, last, op) : PTC_NEXT_NOT_YET;
}

/* All hear of it at once, since each may go on to wait in MPI for the others. */
static void announce(const ptc_timekeeper *keeper, ptc_parcel_kind kind) {
    const ptc_network *network = ptc_model_network(&keeper->setup.model);
    for (int process = 0; process < keeper->setup.process_count; process++) {
        const ptc_node position = keeper->setup.processes[process].position;
        const int32_t degree = position == PTC_NONE ? 0 : ptc_network_degree(network, position);
        ptc_parcel *parcel =
            draft(keeper, kind, sizeof(ptc_meeting) + (size_t)degree * sizeof(ptc_link_count));
        if (!parcel) {
            return;
        }
        ptc_meeting *meeting = (ptc_meeting *)parcel->data;
        meeting->now_ps = ptc_engine_now_ps(keeper->engine);
        for (int32_t link = 0; link < degree; link++) {
            const ptc_arc_traffic traffic =
                ptc_engine_arc_traffic(keeper->engine, network->first_arc[position] + link);
            meeting->links[link] = (ptc_link_count){traffic.messages, traffic.bytes};
        }
        ptc_post_send(keeper->setup.post, process, parcel, true);
    }
}

static void announce_failure(const ptc_timekeeper *keeper, ptc_status status) {
    const int hearers = keeper->setup.fails_alone ? 1 : keeper->setup.process_count;
    for (int process = 0; process < hearers; process++) {
        ptc_parcel *parcel = draft(keeper, PTC_PARCEL_FAILURE, sizeof keeper->error);
        if (parcel) {
            parcel->tag = (int32_t)status;
            memcpy(parcel->data, &keeper->error, sizeof keeper->error);
            ptc_post_send(keeper->setup.post, process, parcel, true);
        }
    }
}

/* MPI lets a program end with messages that it has not received. */
static void conclude(ptc_timekeeper *keeper, ptc_status status) {
    keeper->is_over = true;
    if (status == PTC_OK || (keeper->counts[ENDED] == keeper->setup.ranks &&
                             ptc_engine_next_event_ps(keeper->engine) == PTC_MAX_PS)) {
        announce(keeper, PTC_PARCEL_OVER);
    } else {
        const bool is_deadlock =
            status == PTC_ERR_INPUT && strncmp(keeper->error.message, "deadlock", 8) == 0;
        if (is_deadlock && keeper->polls_wait) {
            const ptc_error waits = keeper->error;
            ptc_error_format(
                &keeper->error, "deadlock: ranks wait, or have polled in vain %d million times%s",
                PTC_POLLS_OF_A_DEADLOCK / 1000000, waits.message + strcspn(waits.message, "\n"));
        }
        announce_failure(keeper, is_deadlock ? PTC_ERR_TIMEOUT : status);
    }
}

/* Nothing is in flight, and some ranks watch. It is a deadlock unless one of them gives up. */
static void look_for_deadlock(ptc_timekeeper *keeper) {
    const live_rank *newest = NULL;
    for (const live_rank *rank = keeper->ranks; rank < keeper->ranks + keeper->setup.ranks;
         rank++) {
        if (rank->stance == WATCHING && (!newest || rank->polls_in_vain < newest->polls_in_vain)) {
            newest = rank;
        }
    }
    if (!newest || newest->polls_in_vain <= PTC_SUSPECT_POLLS || keeper->counts[AWAY] > 0) {
        return;
    }
    if (keeper->setup.suspect_deadlock && !keeper->has_suspected) {
        keeper->has_suspected = true;
        keeper->setup.suspect_deadlock((int32_t)(newest - keeper->ranks), newest->watch_site);
    }
    keeper->polls_wait = newest->polls_in_vain > PTC_POLLS_OF_A_DEADLOCK;
}

/* With ranks held, the engine returns whenever nothing else can happen. */
static void run(ptc_timekeeper *keeper) {
    while (!keeper->is_over) {
        const ptc_status status = ptc_engine_run(keeper->engine, &keeper->error);
        const int32_t awaited = ptc_engine_awaited_rank(keeper->engine);
        if (status == PTC_OK && awaited != PTC_NONE) {
            keeper->awaited_process = keeper->ranks[awaited].process;
            keeper->stalls++;
            ptc_post_expect(keeper->setup.post, keeper->awaited_process);
            return;
        }
        if (status == PTC_OK && keeper->counts[AWAY] > 0 && keeper->counts[WATCHING] == 0) {
            return;
        }
        if (status != PTC_OK || keeper->counts[WATCHING] + keeper->counts[MEETING] == 0) {
            conclude(keeper, status);
        } else if (keeper->counts[WATCHING] > 0) {
            look_for_deadlock(keeper);
            resume_all(keeper, WATCHING);
        } else {
            /* If some cannot come to the meeting, ending the others makes the engine say why. */
            keeper->is_stuck = keeper->counts[RUNNING] > 0;
            if (!keeper->is_stuck) {
                announce(keeper, PTC_PARCEL_MET);
            }
            resume_all(keeper, MEETING);
        }
    }
}

void ptc_timekeeper_take(ptc_timekeeper *keeper, ptc_parcel *ops) {
    const int32_t number = ops->source;
    ptc_parcel_append(&keeper->ranks[number].batches, ops);
    const bool is_back = keeper->ranks[number].stance == AWAY;
    if (is_back) {
        resume(keeper, number);
    }
    if (is_back || number == ptc_engine_awaited_rank(keeper->engine)) {
        run(keeper);
    }
}

ptc_status ptc_timekeeper_create(const ptc_timekeeper_setup *setup, ptc_timekeeper **keeper,
                                 ptc_error *error) {
    ptc_timekeeper *own = *keeper =
        calloc(1, sizeof *own + (size_t)setup->ranks * sizeof *own->ranks);
    if (!own) {
        return PTC_FAIL_MEMORY(error);
    }
    own->setup = *setup;
    own->counts[RUNNING] = setup->ranks;
    for (int32_t number = 0; number < setup->ranks; number++) {
        own->ranks[number].process = PTC_NONE;
    }
    for (int process = 0; process < setup->process_count; process++) {
        if (setup->processes[process].rank != PTC_NONE) {
            own->ranks[setup->processes[process].rank].process = process;
        }
    }
    own->engine_setup = (ptc_engine_setup){
        .model = setup->model,
        .ranks = setup->ranks,
        .compute = setup->compute,
        .source = {own, next_op, setup->describe_site},
        .observer = {own, setup->hop ? delay_begins : NULL, .matched = matched, .served = served},
        .noticed = noticed};
    PTC_TRY(ptc_engine_create_with_algorithms(&own->engine_setup, &own->setup.rules, &own->engine,
                                              error));
    run(own);
    return PTC_OK;
}

void ptc_timekeeper_destroy(ptc_timekeeper *keeper) {
    if (!keeper) {
        return;
    }
    for (live_rank *rank = keeper->ranks; rank < keeper->ranks + keeper->setup.ranks; rank++) {
        while (rank->batches.first) {
            free(ptc_parcel_take_first(&rank->batches));
        }
        free(rank->receives);
    }
    ptc_engine_destroy(keeper->engine);
    free(keeper);
}

ptc_timekeeper_pace ptc_timekeeper_read_pace(const ptc_timekeeper *keeper) {
    return (ptc_timekeeper_pace){keeper->answers, keeper->stalls, keeper->awaited_process};
}

ptc_timekeeper_result ptc_timekeeper_conclude(const ptc_timekeeper *keeper) {
    return (ptc_timekeeper_result){keeper->engine, &keeper->engine_setup, &keeper->setup.rules,
                                   *keeper->error.message ? keeper->error.message : NULL};
}
