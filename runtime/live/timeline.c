#include "timeline.h"

#include <stdlib.h>

/* A batch is short enough for MPI to send it at once. */
enum { BATCH_BYTES = 3000, FIRST_CAPACITY = 512 };
/* The lead is bounded by 1,024 ops, or 16 MiB of payload. */
enum { MAX_LEAD_BYTES = 16 << 20, OP_LEAD_BYTES = MAX_LEAD_BYTES / 1024 };

void ptc_timeline_release(ptc_timeline *line) {
    free(line->batch);
    free(line->answer);
}

static void send_batch(ptc_timeline *line, bool is_urgent) {
    if (line->batch) {
        ptc_post_send(line->post, PTC_TIMEKEEPER_PROCESS, line->batch, is_urgent);
        line->batch = NULL;
        line->batch_capacity = 0;
        line->call_offset = 0;
    }
}

void ptc_timeline_flush(ptc_timeline *line) {
    send_batch(line, false);
}

static void append(ptc_timeline *line, ptc_intent intent, const ptc_op *op) {
    const size_t used = line->batch ? (size_t)line->batch->bytes : 0;
    const size_t needed = used + ptc_entry_room(op);
    if (!line->batch || needed > line->batch_capacity) {
        const size_t capacity = needed < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * needed;
        ptc_parcel *wider = realloc(line->batch, sizeof *wider + capacity);
        if (!wider) {
            line->post->code = MPI_ERR_NO_MEM;
            return;
        }
        *wider = (ptc_parcel){.bytes = (int64_t)used, .kind = PTC_PARCEL_OPS, .source = line->rank};
        line->batch = wider;
        line->batch_capacity = capacity;
    }
    ptc_op_entry *entry = (ptc_op_entry *)(line->batch->data + used);
    ptc_entry_write(entry, intent, op);
    line->batch->bytes += entry->bytes;
}

/* Rounded as the engine will round it. */
static ptc_ps own_time_ps(const ptc_timeline *line) {
    const double scaled_ps = line->compute * (double)line->computed_ps + 0.5;
    return line->told_ps + line->slept_ps +
           (line->compute == 1               ? line->computed_ps
            : scaled_ps < (double)PTC_MAX_PS ? (ptc_ps)scaled_ps
                                             : PTC_MAX_PS);
}

static void tell_own_time(ptc_timeline *line) {
    if (line->computed_ps > 0) {
        append(line, PTC_INTENT_TELL,
               &(ptc_op){.kind = PTC_OP_COMPUTE, .duration_ps = line->computed_ps});
    }
    if (line->slept_ps > 0) {
        append(line, PTC_INTENT_TELL,
               &(ptc_op){.kind = PTC_OP_SLEEP, .duration_ps = line->slept_ps});
    }
    line->told_ps = own_time_ps(line);
    line->computed_ps = line->slept_ps = 0;
}

void ptc_timeline_tell_progress(ptc_timeline *line) {
    tell_own_time(line);
    ptc_timeline_flush(line);
}

static bool takes_no_time(const ptc_timeline *line, const ptc_op *op) {
    return op->kind == PTC_OP_GROUP || op->kind == PTC_OP_MARK ||
           (op->request != 0 && op->kind != PTC_OP_COLLECTIVE &&
            (op->kind == PTC_OP_RECEIVE || !line->sends_take_time));
}

static void pass_time(ptc_timeline *line, ptc_ps *sum_ps, ptc_ps duration_ps, bool counts) {
    if (counts) {
        *sum_ps = duration_ps < PTC_MAX_PS - *sum_ps ? *sum_ps + duration_ps : PTC_MAX_PS - 1;
    }
    ptc_idle_loop_work(&line->loop, duration_ps, counts);
}

void ptc_timeline_put(ptc_timeline *line, const ptc_op *op) {
    if (op->kind == PTC_OP_SLEEP) {
        pass_time(line, &line->slept_ps, op->duration_ps, true);
        return;
    }
    if (op->kind == PTC_OP_COMPUTE && op->request == 0) {
        pass_time(line, &line->computed_ps, op->duration_ps, line->compute > 0);
        return;
    }
    if (!op->same_call && line->batch && line->batch->bytes >= BATCH_BYTES) {
        ptc_timeline_flush(line);
    }
    tell_own_time(line);
    if (!op->same_call) {
        line->call_offset = line->batch ? line->batch->bytes : 0;
    }
    append(line, PTC_INTENT_TELL, op);
    line->is_adrift |= !takes_no_time(line, op);
    line->lead += OP_LEAD_BYTES + op->bytes + op->collective.bytes;
    ptc_idle_loop_end(&line->loop);
}

static void send_question(ptc_timeline *line, const ptc_op *op) {
    tell_own_time(line);
    append(line, PTC_INTENT_ASK, op);
    ptc_timeline_flush(line);
    line->is_asking = true;
}

static void ask_poll(ptc_timeline *line, const ptc_op *op) {
    line->poll_key = ptc_poll_key(op);
    const ptc_poll_verdict verdict =
        ptc_idle_loop_poll(&line->loop, line->poll_key, own_time_ps(line));
    if (verdict == PTC_POLL_FAILS) {
        line->outcome = (ptc_outcome){.now_ps = own_time_ps(line)};
        return;
    }
    if (verdict == PTC_POLL_WAITS) {
        tell_own_time(line);
        const bool needs_news = line->is_alone && op->kind != PTC_OP_COMPUTE;
        append(line, PTC_INTENT_WATCH,
               &(ptc_op){.site = op->site,
                         .bytes = needs_news ? ptc_idle_loop_polls_in_vain(&line->loop) : 0});
    }
    line->asks_poll = true;
    line->asks_news = op->kind == PTC_OP_COMPUTE;
    send_question(line, op);
}

void ptc_timeline_ask(ptc_timeline *line, const ptc_op *op) {
    if (op->polls) {
        ask_poll(line, op);
        return;
    }
    if (op->kind != PTC_OP_COMPUTE) {
        ptc_idle_loop_end(&line->loop);
        send_question(line, op);
        return;
    }
    line->slept_ps += ptc_idle_loop_read_clock(&line->loop);
    line->outcome = (ptc_outcome){.now_ps = own_time_ps(line), .found = true};
    if (line->is_adrift) {
        ptc_timeline_ask_time(line);
    }
}

bool ptc_timeline_is_too_far_ahead(const ptc_timeline *line) {
    return line->lead >= MAX_LEAD_BYTES;
}

void ptc_timeline_ask_time(ptc_timeline *line) {
    send_question(line, &(ptc_op){.kind = PTC_OP_COMPUTE});
}

void ptc_timeline_stand_by(ptc_timeline *line, int32_t request) {
    tell_own_time(line);
    append(line, PTC_INTENT_STAND_BY, &(ptc_op){.request = request});
    line->is_adrift = true;
    send_batch(line, true);
}

void ptc_timeline_declare(ptc_timeline *line, ptc_intent intent) {
    ptc_idle_loop_end(&line->loop);
    tell_own_time(line);
    append(line, intent, &(ptc_op){0});
    line->is_adrift = true;
    send_batch(line, true);
}

uint32_t ptc_timeline_follow(ptc_timeline *line, ptc_op_kind kind, int32_t peer, int32_t tag) {
    for (int64_t offset = line->call_offset; line->batch && offset < line->batch->bytes;) {
        ptc_op_entry *entry = (ptc_op_entry *)(line->batch->data + offset);
        ptc_op op;
        ptc_entry_read(entry, &op);
        offset += entry->bytes;
        if (op.kind == kind && op.peer == peer && (kind != PTC_OP_RECEIVE || op.tag == tag)) {
            line->call_offset = offset;
            line->tickets = line->tickets % INT32_MAX + 1;
            return entry->ticket = line->tickets;
        }
    }
    return 0;
}

void ptc_timeline_met(ptc_timeline *line, ptc_ps now_ps) {
    line->told_ps = now_ps;
    line->is_adrift = false;
    line->lead = 0;
}

void ptc_timeline_answered(ptc_timeline *line, ptc_parcel *parcel) {
    const ptc_answer *answer = (const ptc_answer *)parcel->data;
    free(line->answer);
    line->answer = parcel;
    line->outcome = answer->outcome;
    line->outcome.complete.items = answer->complete;
    line->outcome.found &= !line->asks_news;
    ptc_timeline_met(line, line->outcome.now_ps);
    ptc_idle_loop_hear(&line->loop, answer->news);
    if (line->asks_poll && line->outcome.found) {
        ptc_idle_loop_end(&line->loop);
    } else if (line->asks_poll) {
        ptc_idle_loop_failed(&line->loop, line->poll_key, line->told_ps, answer->horizon_ps);
    }
    line->is_asking = line->asks_poll = line->asks_news = false;
}
