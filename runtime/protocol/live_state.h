/* What a runtime keeps where the engine keeps the time. */
#ifndef PTC_LIVE_STATE_H
#define PTC_LIVE_STATE_H

#include "state/core.h"
#include "transfer.h"

typedef struct ptc_live {
    ptc_post post;
    ptc_timeline timeline;
    void (*take_turn)(ptc_vertex origin, uint32_t ticket);
    int64_t meetings; /* that it has heard of, and not yet attended */
    bool has_ended, is_over, has_engine_failed;

    /* deferred_receives.c */
    ptc_list undecided, held;
    bool holds_receives;

    /* described.c */
    double left_cpu_s, reading_cost_s;
    int32_t *spare_numbers, numbers;
    int64_t spare_count, spare_capacity;

    /* The timekeeper's process alone has these. */
    ptc_timekeeper *keeper;
    ptc_live_process *processes;
    ptc_embedding of_nodes; /* whose guest is the machine */
    int64_t *traced_bytes;  /* by arc */
} ptc_live;

/* straight.c. Opening and closing are collective. */
ptc_status ptc_live_open(ptc_runtime *runtime);
void ptc_live_close(ptc_runtime *runtime);
/* Handles one parcel, and says whether there was one. */
bool ptc_live_step(ptc_runtime *runtime);
/* For a rank that has nothing to do. */
void ptc_live_idle(ptc_runtime *runtime, bool briefly);
/* Completes the send. The type is MPI_DATATYPE_NULL if it is dense. */
void ptc_live_send(ptc_runtime *runtime, ptc_request *send, int64_t count, MPI_Datatype type);
/* Until all ranks drain or have ended, and every parcel has been taken. */
ptc_status ptc_live_drain(ptc_runtime *runtime, bool closing);

/* deferred_receives.c. The first says whether it has kept the receive from matching. */
bool ptc_live_defer(ptc_runtime *runtime, ptc_request *receive);
void ptc_live_decide(ptc_runtime *runtime, const ptc_parcel *match);

/* described.c: the public calls. */
ptc_status ptc_described_send(ptc_runtime *runtime, const void *buffer, int64_t count,
                              MPI_Datatype type, ptc_envelope to, ptc_request **request);
ptc_status ptc_described_recv(ptc_runtime *runtime, void *buffer, int64_t count, MPI_Datatype type,
                              ptc_envelope from, ptc_request **request);
/* With `done` it only tests. */
ptc_status ptc_described_wait(ptc_runtime *runtime, ptc_request **request, bool *done,
                              ptc_receipt *receipt);
ptc_ps ptc_described_time(ptc_runtime *runtime);

#endif
