/* A runtime whose time the engine keeps, for the layers above. Not installed.
 *
 * Such a runtime relays nothing. Payload goes straight to its target, and a send never waits, so no
 * rank is held up on the host in a call that is over in virtual time. */
#ifndef PTC_LIVE_CALLS_H
#define PTC_LIVE_CALLS_H

#include "live/timekeeper.h"
#include "live/timeline.h"
#include "transfer.h"

#include <ptcube/runtime.h>

/* The first member of every runtime, so that the wall clock pays one test for these. */
typedef struct ptc_liveness {
    ptc_timeline *timeline; /* NULL unless the engine keeps the time */
    bool describes;         /* it makes the ops of the C API's calls itself */
} ptc_liveness;

static inline ptc_timeline *ptc_runtime_timeline(const ptc_runtime *runtime) {
    return ((const ptc_liveness *)runtime)->timeline;
}

static inline bool ptc_runtime_describes(const ptc_runtime *runtime) {
    return ((const ptc_liveness *)runtime)->describes;
}

/* The program's computation counts from now. */
void ptc_live_start(ptc_runtime *runtime);
/* These go around each call that the runtime describes. The CPU time from a leave to the next
 * enter is the program's computation. Leaving passes on the status of the call. */
ptc_status ptc_live_enter(ptc_runtime *runtime);
ptc_status ptc_live_leave(ptc_runtime *runtime, ptc_status status);
/* A call that only lets the rank's time pass. */
void ptc_live_sleep(ptc_runtime *runtime, ptc_ps duration_ps);
/* A number for one of the at most two ops that ptc_wait will wait for with this request. */
int32_t ptc_live_number(ptc_runtime *runtime, ptc_request *request);

/* These go around the arithmetic of reductions and sorts. End returns its CPU time if that is yet
 * to be put as computation, and otherwise 0. */
double ptc_arithmetic_begin(const ptc_runtime *runtime);
ptc_ps ptc_arithmetic_end(ptc_runtime *runtime, double begun);

/* Has `take` called, like a callback, as each access or lock that was followed takes effect here.
 */
void ptc_live_on_turn(ptc_runtime *runtime, void (*take)(ptc_vertex origin, uint32_t ticket));

/* While this is set, receives start held, so that they can be cancelled as the engine decides. */
void ptc_live_hold_receives(ptc_runtime *runtime, bool holds);
/* Before waiting for a receive that may be held, or giving up the right to cancel it. */
void ptc_live_release_receive(ptc_runtime *runtime, const ptc_request *receive);
/* Before a probe, which must not see their messages. */
void ptc_live_release_receives(ptc_runtime *runtime, ptc_envelope from);

/* For the next step of a wait that only this receive can end, or with NULL only an answer. */
void ptc_live_focus(ptc_runtime *runtime, const ptc_request *receive);

/* Handles the parcels that have come, and leaves callbacks to the thread that makes the calls. */
ptc_status ptc_live_take_parcels(ptc_runtime *runtime);

/* Whether the runtime's error is the engine's report, which names the ranks and calls itself. */
bool ptc_live_has_engine_failed(const ptc_runtime *runtime);

/* On the timekeeper's process, and otherwise NULL. */
const ptc_timekeeper *ptc_runtime_timekeeper(const ptc_runtime *runtime);

#endif
