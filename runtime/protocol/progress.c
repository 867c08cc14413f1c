#include "progress.h"

#include "drain.h"
#include "express.h"
#include "live_state.h"
#include "system/doorbell.h"

#include <sched.h>

/* MPI may yield by itself inside each poll, and a second yield straight after would cost a turn of
 * the scheduler with no poll in it. So this loop yields only now and then. */
enum { POLLS_BETWEEN_YIELDS = 32 };

/* MPI_Testany reports a packet only in the call after the one that takes it in. A sleep has a limit
 * because MPI may have work of its own for this rank, such as accepting a connection. */
enum { POLLS_BEFORE_SLEEP = 2, LONGEST_SLEEP_NS = 10000000 };

enum { FIRST_POLLS = 256 }; /* some microseconds */

/* So that a flood cannot keep ptc_progress from returning. */
enum { MAX_EVENTS_A_CALL = 256 };

__attribute__((always_inline)) static inline void take_in(ptc_runtime *runtime, int32_t port,
                                                          ptc_header *packet) {
    if (ptc_packet_serves_drain(packet)) {
        ptc_drain_arrived(runtime, packet);
    } else if (packet->target != runtime->vertex) {
        ptc_packet_relay(runtime, port, packet);
    } else if (!ptc_express_arrival(runtime, packet)) {
        ptc_flow_arrived(runtime, port, packet);
    }
}

/* Any event but a packet in the inbox. */
static void handle(ptc_runtime *runtime, const ptc_activity *done) {
    if (done->kind == PTC_PACKET_FOUND) {
        ptc_request *receive = done->object ? ptc_match_claim(runtime, done->object) : NULL;
        ptc_links_land(runtime, done->port, receive, receive ? receive->buffer : NULL);
    } else if (done->kind == PTC_PACKET_IN) { /* it has landed in the receive's own buffer */
        const ptc_header *packet = done->object;
        ptc_flow_eager_taken(runtime, runtime->flows[packet->source], packet->body_bytes);
    } else if (done->kind == PTC_FOREIGN_REQUEST) {
        *(MPI_Request *)done->object = MPI_REQUEST_NULL;
    } else if (PTC_IS_SIMULATED && done->kind == PTC_SIGNAL) {
        *(bool *)done->object = false;
    } else if (done->kind != PTC_PACKET_OUT) {
        ptc_stream_chunk_moved(runtime, done);
    }
    if (done->request) {
        ptc_request_finish_part(runtime, done->request);
    }
}

/* Both handle one event, and say whether there was one. */
__attribute__((always_inline)) static inline bool step_links(ptc_runtime *runtime, int polls) {
    ptc_activity done;
    if (!ptc_links_next(runtime, polls, &done)) {
        return false;
    }
    if (done.kind == PTC_PACKET_IN && !done.request) {
        take_in(runtime, done.port, done.object);
    } else {
        handle(runtime, &done);
    }
    runtime->loop->events++;
    return true;
}

static bool step(ptc_runtime *runtime, int polls) {
    if (!ptc_callbacks_are_due(runtime)) {
        return runtime->live ? ptc_live_step(runtime) : step_links(runtime, polls);
    }
    runtime->loop->events++;
    ptc_request_run_callback(runtime);
    return true;
}

void ptc_progress_step(ptc_runtime *runtime) {
    step_links(runtime, PTC_BLOCK);
}

ptc_status ptc_progress_watch(ptc_runtime *runtime, ptc_deadline *deadline) {
    if (ptc_deadline_passed(deadline, runtime->loop->events, runtime->loop->patience_s)) {
        ptc_fault_stuck(runtime, PTC_ERR_TIMEOUT);
    }
    return runtime->fault;
}

/* Waking a rank takes several times as long as a hop between two that are awake. So one that has
 * had traffic since it last slept polls for a while first, as more is likely to follow. */
static bool is_off_the_traffic(const ptc_runtime *runtime) {
    return ptc_links_packet_counts(runtime).received == runtime->loop->received_before_sleep;
}

static ptc_status sleep_until_event(ptc_runtime *runtime) {
    ptc_doorbell *bell = ptc_links_doorbell(runtime);
    runtime->loop->received_before_sleep = ptc_links_packet_counts(runtime).received;
    for (ptc_deadline deadline = {0}; ptc_progress_watch(runtime, &deadline) == PTC_OK;) {
        ptc_doorbell_arm(bell);
        if (step(runtime, POLLS_BEFORE_SLEEP)) {
            break;
        }
        ptc_doorbell_sleep(bell, LONGEST_SLEEP_NS);
    }
    return runtime->fault;
}

static ptc_status wait_for_parcel(ptc_runtime *runtime) {
    for (ptc_deadline deadline = {0}; runtime->fault == PTC_OK && !step(runtime, 1);) {
        ptc_live_idle(runtime, false);
        ptc_progress_watch(runtime, &deadline);
    }
    return runtime->fault;
}

/* Open MPI's MPI_Waitany sets up a condition variable for each wait, which adds a fifth to a short
 * hop, so real ranks poll. Under SimGrid time would stand still, so ranks block. */
static ptc_status wait_on_links(ptc_runtime *runtime) {
    if (runtime->fault == PTC_OK && !ptc_links_activity(runtime, 0) &&
        !ptc_callbacks_are_due(runtime)) {
        ptc_fault_stuck(runtime, PTC_ERR_INPUT);
    }
    if (ptc_links_doorbell(runtime) && is_off_the_traffic(runtime)) {
        return sleep_until_event(runtime);
    }
    ptc_deadline deadline = {0};
    while (runtime->fault == PTC_OK &&
           !step(runtime, PTC_IS_SIMULATED ? PTC_BLOCK : POLLS_BETWEEN_YIELDS)) {
        if (ptc_links_doorbell(runtime)) {
            return sleep_until_event(runtime);
        }
        ptc_progress_watch(runtime, &deadline);
        if (runtime->oversubscribed) {
            sched_yield();
        }
    }
    return runtime->fault;
}

/* A rank that has a core to itself neither sleeps nor yields, so its first polls need none of the
 * above, and the commonest wait ends in them. */
__attribute__((always_inline)) static inline ptc_status wait_for_event(ptc_runtime *runtime) {
    if (runtime->live) {
        return wait_for_parcel(runtime);
    }
    if (!PTC_IS_SIMULATED && !runtime->oversubscribed && runtime->fault == PTC_OK &&
        !ptc_callbacks_are_due(runtime) && step_links(runtime, FIRST_POLLS)) {
        return runtime->fault;
    }
    return wait_on_links(runtime);
}

ptc_status ptc_progress_wait(ptc_runtime *runtime) {
    return wait_for_event(runtime);
}

ptc_status ptc_request_wait(ptc_runtime *runtime, ptc_request **request, ptc_receipt *receipt) {
    ptc_request *awaited = *request;
    while (awaited->unfinished > 0) {
        PTC_TRY(wait_for_event(runtime));
    }
    if (receipt) {
        *receipt = awaited->receipt;
    }
    ptc_request_recycle(runtime, awaited);
    *request = NULL;
    return awaited->status;
}

static int handle_ready(ptc_runtime *runtime) {
    int events = 0;
    while (events < MAX_EVENTS_A_CALL && runtime->fault == PTC_OK && step(runtime, 1)) {
        events++;
    }
    return events;
}

ptc_status ptc_progress(ptc_runtime *runtime) {
    if (handle_ready(runtime) == 0 && runtime->oversubscribed && !runtime->live &&
        ++runtime->loop->idle_calls % POLLS_BETWEEN_YIELDS == 0) {
        sched_yield();
    }
    return runtime->fault;
}

ptc_status ptc_progress_or_rest(ptc_runtime *runtime, bool briefly) {
    if (runtime->live && handle_ready(runtime) == 0) {
        ptc_live_idle(runtime, briefly);
    }
    return ptc_progress(runtime);
}

uint64_t ptc_progress_events(const ptc_runtime *runtime) {
    return runtime->loop->events;
}

ptc_status ptc_progress_wait_mpi(ptc_runtime *runtime, MPI_Request *request) {
    for (ptc_deadline deadline = {0}; runtime->live && *request != MPI_REQUEST_NULL;) {
        ptc_check_mpi(runtime, MPI_Test(request, &(int){0}, MPI_STATUS_IGNORE));
        PTC_TRY(*request != MPI_REQUEST_NULL ? ptc_progress_or_rest(runtime, true) : PTC_OK);
        PTC_TRY(ptc_progress_watch(runtime, &deadline));
    }
    if (*request != MPI_REQUEST_NULL) {
        ptc_links_watch(runtime, request);
    }
    while (*request != MPI_REQUEST_NULL) {
        PTC_TRY(ptc_progress_wait(runtime));
    }
    return runtime->fault;
}
