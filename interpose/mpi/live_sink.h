/* Off the wall clock, the program's calls are described to the engine, and the rest of this folder
 * only moves their payload. */
#ifndef PTC_LIVE_SINK_H
#define PTC_LIVE_SINK_H

#include "job.h"

#include "live_calls.h"

static inline bool ptc_job_is_live(void) {
    return ptc_runtime_timeline(ptc_job.runtime) != NULL;
}

/* For the settings of the runtime. */
const ptc_described_program *ptc_live_program(void);

void ptc_live_sink_start(void);
/* Returns the rank's time in seconds. */
double ptc_live_sink_stop(void);

/* As ptc_timeline_follow, for an access or a lock. It gives 0 on the wall clock too, and once
 * several threads have communicated, since their calls reach the engine in the host's order. */
uint32_t ptc_live_follow_access(ptc_op_kind kind, ptc_vertex target);

/* For the lookahead's thread: the rank has computed for so much longer. */
void ptc_live_report_progress(ptc_ps duration_ps);

/* The rest do nothing on the wall clock, and are for a thread that is inside a call. */

/* As ptc_live_focus, for a receive of the program's own. */
void ptc_live_await_only(const ptc_request *receive);
/* The program is about to read its own window, and may be waiting for another rank to write it. */
void ptc_live_look_at_memory(void);
/* For each call of a rank that has a window, even from outside. A program may watch its memory in a
 * loop of calls that have no op, so some of those count as a look. */
void ptc_live_count_call(void);
/* For each step of a wait. Where other threads may yet act, the engine has not been told of the
 * wait, and must not stand still until it is over. */
void ptc_live_stand_by(void);
/* Around a call that bypasses the machine, in which the rank may wait for others. */
void ptc_live_declare(ptc_intent intent);

#endif
