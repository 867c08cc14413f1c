/* A rank that slept would not relay, and the wait with a time limit in SimGrid 3.32's C interface
 * frees its arguments when the time is up. So a second actor sleeps for the rank, and signals it.
 */
#include "link/transport.h"
#include "platform.h"
#include "protocol/progress.h"

#include <math.h>
#include <simgrid/actor.h>
#include <simgrid/host.h>
#include <simgrid/semaphore.h>
#include <stdlib.h>

enum { STACK_KIB = 64 };
static const double RESOLUTION_S = 1e-11; /* ten of SimGrid's own steps */

typedef struct ptc_alarm {
    sg_actor_t actor;
    sg_sem_t changed;
    double due_s, wakes_s; /* INFINITY: never */
    bool ring_awaited;
} ptc_alarm;

/* Late in a long run, a double cannot hold the resolution. */
static bool has_come(double time_s) {
    return time_s <= ptc_wall_s() * (1 + 4e-16) + RESOLUTION_S;
}

static void keep_time(int argc, char **argv) {
    (void)argc, (void)argv;
    ptc_alarm *alarm = sg_actor_self_get_data();
    for (;;) {
        alarm->wakes_s = alarm->due_s;
        if (alarm->due_s == INFINITY) {
            sg_sem_acquire(alarm->changed);
        } else if (!has_come(alarm->due_s)) {
            sg_sem_acquire_timeout(alarm->changed, alarm->due_s - ptc_wall_s());
        } else {
            alarm->due_s = INFINITY;
            ptc_transport_signal(&alarm->ring_awaited);
        }
    }
}

static bool create(ptc_runtime *runtime) {
    ptc_alarm *alarm = runtime->alarm = malloc(sizeof *alarm);
    if (!alarm) {
        ptc_fault_memory(runtime);
        return false;
    }
    *alarm = (ptc_alarm){.changed = sg_sem_init(0), .due_s = INFINITY};
    alarm->actor = sg_actor_init("alarm", sg_host_self());
    sg_actor_set_stacksize(alarm->actor, STACK_KIB);
    sg_actor_set_data(alarm->actor, alarm);
    sg_actor_start(alarm->actor, keep_time, 0, NULL);
    return true;
}

/* Handles one event, or returns at `until_s` if none comes. */
static void wait_until(ptc_runtime *runtime, double until_s) {
    if (has_come(until_s) || (!runtime->alarm && !create(runtime))) {
        return;
    }
    ptc_alarm *alarm = runtime->alarm;
    if (!alarm->ring_awaited) {
        ptc_links_await_signal(runtime, &alarm->ring_awaited,
                               ptc_transport_await_signal(&alarm->ring_awaited));
    }
    alarm->due_s = until_s;
    if (until_s < alarm->wakes_s) {
        alarm->wakes_s = until_s;
        sg_sem_release(alarm->changed);
    }
    ptc_progress_step(runtime);
    alarm->due_s = INFINITY;
}

void ptc_platform_spend(ptc_runtime *runtime, double duration_s) {
    for (double end_s = ptc_wall_s() + duration_s; !has_come(end_s) && runtime->fault == PTC_OK;) {
        wait_until(runtime, end_s);
    }
}

/* The record stays, as its address names a mailbox in which a receive may be left. */
void ptc_platform_release(ptc_runtime *runtime) {
    ptc_alarm *alarm = runtime->alarm;
    if (alarm) {
        sg_actor_kill(alarm->actor);
        sg_sem_destroy(alarm->changed);
    }
}
