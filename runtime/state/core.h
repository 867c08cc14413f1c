/* What all the parts of a runtime share. Each part has the rest of its state in its own header,
 * and only start/emulator.c sees them all. */
#ifndef PTC_CORE_H
#define PTC_CORE_H

#include "emulator.h"
#include "failure.h"
#include "live_calls.h"
#include "platform_types.h"
#include "pool.h"

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): one a rank, and ordered for reading
struct ptc_runtime {
    ptc_liveness liveness;
    ptc_status fault; /* after one, every wait fails */
    bool oversubscribed;

    struct ptc_live *live;   /* protocol/live_state.h; NULL unless the engine keeps the time */
    struct ptc_ports *ports; /* link/ports.h */
    struct ptc_trace *trace; /* link/traffic.c; NULL without one */
    struct ptc_flow **flows; /* protocol/flow.h; by peer, and made when first needed */
    struct ptc_matching *matching; /* protocol/matching.h */
    struct ptc_requests *requests; /* protocol/request.h */
    struct ptc_streams *streams;   /* protocol/stream.h */
    struct ptc_event_loop *loop;   /* protocol/progress.h */
    struct ptc_drain_state *drain; /* protocol/drain.h */
    struct ptc_known_types *types; /* protocol/known_types.h */
    struct ptc_alarm *alarm;       /* simgrid/alarm.c; made when first needed */

    /* This rank's place, which link/wiring.c finds. */
    const ptc_network *peers, *links;
    ptc_node node;     /* in the machine */
    ptc_node position; /* in `links` */
    ptc_vertex vertex; /* in `peers` */
    int32_t port_count;

    MPI_Comm comm;
    int rank, max_tag;
    double origin_s; /* by ptc_wall_s */
    const ptc_embedding *embedding;
    ptc_embedding *owned_embedding;
    ptc_settings settings;
    ptc_pool buffers; /* payload */
    ptc_pool records; /* requests, flows and streams */
    void *extension;
    void (*destroy_extension)(void *);
    ptc_error error;
};

/* Failures from which a runtime does not recover. */
void ptc_fault_mpi(ptc_runtime *runtime, int code);
void ptc_fault_memory(ptc_runtime *runtime);

static inline void ptc_check_mpi(ptc_runtime *runtime, int code) {
    if (code != MPI_SUCCESS) {
        ptc_fault_mpi(runtime, code);
    }
}

static inline void *ptc_take(ptc_runtime *runtime, ptc_pool *pool, int64_t bytes) {
    void *memory = ptc_pool_take(pool, bytes);
    if (!memory) {
        ptc_fault_memory(runtime);
    }
    return memory;
}

#endif
