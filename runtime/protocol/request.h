/* The life of a request, from creation through completion to release. What every message passes
 * through is inline. */
#ifndef PTC_REQUEST_H
#define PTC_REQUEST_H

#include "state/core.h"
#include "state/packet.h"
#include "transfer.h"

struct ptc_request {
    ptc_list entry;     /* in at most one list at a time */
    int32_t unfinished; /* parts; complete at 0 */
    ptc_status status;
    bool released, posted, synchronous, offered;
    ptc_packet_kind next_packet; /* while queued; EAGER stands for any kind of envelope */
    ptc_envelope envelope;
    ptc_route route; /* that a send names; its nodes are NULL for the flow's own */
    ptc_receipt receipt;
    int32_t numbers[2];            /* by which the engine knows its ops, or 0 */
    char *buffer;                  /* a send's packed bytes; a receive's own buffer */
    int64_t bytes;                 /* to send, or room to receive */
    char *staging;                 /* a send's packed copy */
    MPI_Datatype type;             /* a receive's private copy; MPI_DATATYPE_NULL if dense */
    uint64_t serial;               /* orders posted receives across lists */
    ptc_request *partner;          /* on the other rank */
    ptc_runtime *exchange_runtime; /* for the callbacks of an exchange's two halves */
    uintptr_t *memo;               /* see ptc_request_keep_memo */
    ptc_callback *callback;
    void *context;
};

typedef struct ptc_requests {
    ptc_request *spares; /* chained by `partner` */
    ptc_list callbacks;  /* complete requests whose callbacks are due */
    ptc_request_counts counts;
    bool in_callback;
} ptc_requests;

/* NULL if memory runs out. */
static inline ptc_request *ptc_request_take(ptc_runtime *runtime) {
    ptc_request *fresh = runtime->requests->spares;
    if (fresh) {
        runtime->requests->spares = fresh->partner;
    } else if (!(fresh = ptc_take(runtime, &runtime->records, sizeof *fresh))) {
        return NULL;
    }
    /* Field by field: clearing the whole record shows in the latency of one hop. */
    fresh->unfinished = 1;
    fresh->status = PTC_OK;
    fresh->released = fresh->posted = fresh->synchronous = fresh->offered = false;
    fresh->receipt = (ptc_receipt){.source = PTC_NONE, .tag = PTC_ANY_TAG};
    fresh->envelope = (ptc_envelope){0};
    fresh->numbers[0] = fresh->numbers[1] = 0;
    fresh->route.nodes = NULL;
    fresh->staging = NULL;
    fresh->type = MPI_DATATYPE_NULL;
    fresh->partner = NULL;
    fresh->memo = NULL;
    fresh->callback = NULL;
    return fresh;
}

static inline void ptc_request_recycle(ptc_runtime *runtime, ptc_request *request) {
    request->partner = runtime->requests->spares;
    runtime->requests->spares = request;
}

static inline void ptc_request_finish_part(ptc_runtime *runtime, ptc_request *request) {
    if (--request->unfinished > 0) {
        return;
    }
    if (request->memo) {
        ptc_request_keep_memo(request, NULL);
    }
    runtime->requests->counts.completed++;
    runtime->requests->counts.failed += request->status != PTC_OK;
    if (request->staging) {
        ptc_pool_give(&runtime->buffers, request->staging);
    }
    if (request->type != MPI_DATATYPE_NULL) {
        MPI_Type_free(&request->type);
    }
    if (request->callback) {
        ptc_list_append(&runtime->requests->callbacks, &request->entry);
    } else if (request->released) {
        ptc_request_recycle(runtime, request);
    }
}

static inline bool ptc_callbacks_are_due(const ptc_runtime *runtime) {
    return !ptc_list_empty(&runtime->requests->callbacks);
}
/* The oldest that is due. */
void ptc_request_run_callback(ptc_runtime *runtime);

#endif
