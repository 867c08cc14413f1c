/* The event loop: whatever a rank waits for, it waits here, and relays meanwhile. */
#ifndef PTC_PROGRESS_H
#define PTC_PROGRESS_H

#include "state/core.h"

typedef struct ptc_event_loop {
    uint64_t events;
    double patience_s; /* of the watchdog in this wait; 0: endless */
    unsigned idle_calls;
    int64_t received_before_sleep; /* packets, when the rank last went to sleep */
} ptc_event_loop;

/* Blocks until it has handled one event on the links. */
void ptc_progress_step(ptc_runtime *runtime);

/* stuck.c: ends the runtime, saying what it waits for. */
void ptc_fault_stuck(ptc_runtime *runtime, ptc_status status);

#endif
