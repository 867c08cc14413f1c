/* The host's clock. Nothing else reads it. */
#ifndef PTC_LINK_CLOCK_H
#define PTC_LINK_CLOCK_H

#include "platform_types.h"

#include <stdbool.h>
#include <stdint.h>

/* MPI's time, or under SimGrid the simulated time, which costs nothing to read. Only differences on
 * one rank mean anything. */
double ptc_wall_s(void);

/* The CPU time that the calling thread has used. */
double ptc_thread_cpu_s(void);

/* The watchdog of one wait. It starts as zeros. */
typedef struct ptc_deadline {
    double at_s;
    uint64_t events;
} ptc_deadline;

/* Whether the count of `events` has stood still for `timeout_s`. A timeout of 0 never passes. */
bool ptc_deadline_passed(ptc_deadline *deadline, uint64_t events, double timeout_s);

#endif
