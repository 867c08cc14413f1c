/* A live rank's end of its stream of operations. It runs ahead of the engine and sends its ops in
 * batches, and it works out for itself the answers that it can. Nothing here waits. */
#ifndef PTC_TIMELINE_H
#define PTC_TIMELINE_H

#include "idle_loop.h"
#include "notices.h"
#include "system/post.h"

enum { PTC_TIMEKEEPER_PROCESS = 0 };

/* Set the first four members, and zero the rest. */
typedef struct ptc_timeline {
    ptc_post *post;
    ptc_vertex rank;
    double compute;
    bool sends_take_time;
    bool is_alone; /* the rank is known to have no other thread, which could end a loop of polls */

    ptc_parcel *batch;
    size_t batch_capacity;
    int64_t call_offset; /* in the batch, of the first op of the latest call not yet followed */
    uint32_t tickets;
    int64_t lead; /* what it has told since the last answer, in bytes that others must hold */

    /* Unless `is_adrift`, its time is the first plus the other two, which it has yet to tell. */
    ptc_ps told_ps, computed_ps, slept_ps;
    bool is_adrift;

    bool is_asking, asks_poll, asks_news;
    uint64_t poll_key;
    ptc_outcome outcome;
    ptc_parcel *answer; /* which the outcome may point into */
    ptc_idle_loop loop;
} ptc_timeline;

void ptc_timeline_release(ptc_timeline *line);

void ptc_timeline_put(ptc_timeline *line, const ptc_op *op);
/* The answer is in `outcome` once `is_asking` is false. A computation of no duration reads the
 * clock. If it `polls`, it is a look at the rank's own memory, which others may have written. */
void ptc_timeline_ask(ptc_timeline *line, const ptc_op *op);
/* A question that only lets the engine catch up. Ask it before a call, if the rank is too far
 * ahead. */
bool ptc_timeline_is_too_far_ahead(const ptc_timeline *line);
void ptc_timeline_ask_time(ptc_timeline *line);
/* Time goes on until the request is complete, or another of the rank's threads acts. */
void ptc_timeline_stand_by(ptc_timeline *line, int32_t request);
/* For the intents that have no op, from PTC_INTENT_MEET on. */
void ptc_timeline_declare(ptc_timeline *line, ptc_intent intent);

/* Has the timekeeper tell the match of a receive, or the turn of an access or a lock, that the
 * current call has put. Returns the ticket under which it will, or 0 if there is no such op. */
uint32_t ptc_timeline_follow(ptc_timeline *line, ptc_op_kind kind, int32_t peer, int32_t tag);

/* Before the rank waits for anything. */
void ptc_timeline_flush(ptc_timeline *line);
/* The same between calls, with the computation so far. */
void ptc_timeline_tell_progress(ptc_timeline *line);

/* Takes over a PTC_PARCEL_ANSWER. */
void ptc_timeline_answered(ptc_timeline *line, ptc_parcel *parcel);
void ptc_timeline_met(ptc_timeline *line, ptc_ps now_ps);

#endif
