/* Messages with MPI's matching rules, for the collectives and the interposer. Not installed. */
#ifndef PTC_TRANSFER_H
#define PTC_TRANSFER_H

#include "system/clock.h"

#include "routing/routes.h"

#include <ptcube/runtime.h>

/* Messages match only within a context, as within an MPI communicator. */
enum {
    PTC_CONTEXT_USER,        /* ptc_send and its kin */
    PTC_CONTEXT_COLLECTIVES, /* the public collectives on the whole guest */
    PTC_CONTEXT_FIRST_FREE
};

/* Aligned so that GCC passes it in two registers without building it on the stack first. */
typedef struct ptc_envelope {
    _Alignas(8) uint32_t context;
    ptc_vertex peer; /* a receive may give PTC_ANY_VERTEX */
    int32_t tag;     /* a receive may give PTC_ANY_TAG */
} ptc_envelope;

/* None of these blocks or runs a callback, and the type may be freed as soon as they return.
 * A synchronous send completes only once a receive has matched it. */
ptc_status ptc_transfer_send(ptc_runtime *runtime, const void *buffer, int64_t count,
                             MPI_Datatype type, ptc_envelope to, bool synchronous,
                             ptc_request **request);
/* A standard send, for a caller that can do without a request: *request is NULL if the send is over
 * already, as a short one mostly is. */
ptc_status ptc_transfer_dispatch(ptc_runtime *runtime, const void *buffer, int64_t count,
                                 MPI_Datatype type, ptc_envelope to, ptc_request **request);
ptc_status ptc_transfer_dispatch_bytes(ptc_runtime *runtime, const void *buffer, int64_t bytes,
                                       ptc_envelope to, ptc_request **request);
/* A send of bytes on a routed runtime, along a route of its own to another vertex. The route has at
 * most PTC_MAX_NAMED_HOPS live links, repeats no node and outlives the request. Messages keep their
 * order only if they take the same route. */
ptc_status ptc_transfer_send_along(ptc_runtime *runtime, const void *buffer, int64_t bytes,
                                   ptc_envelope to, ptc_route route, ptc_request **request);
ptc_status ptc_transfer_recv(ptc_runtime *runtime, void *buffer, int64_t count, MPI_Datatype type,
                             ptc_envelope from, ptc_request **request);
ptc_status ptc_transfer_recv_bytes(ptc_runtime *runtime, void *buffer, int64_t bytes,
                                   ptc_envelope from, ptc_request **request);
typedef struct ptc_message ptc_message;
ptc_status ptc_transfer_recv_claimed(ptc_runtime *runtime, void *buffer, int64_t count,
                                     MPI_Datatype type, ptc_message *message,
                                     ptc_request **request);

/* Looks among the messages that have arrived, without making progress. If `claimed` is not NULL
 * the message is withdrawn from matching, as by MPI_Mprobe. */
bool ptc_transfer_probe(ptc_runtime *runtime, ptc_envelope from, ptc_receipt *receipt,
                        ptc_message **claimed);

/* Completes a receive that nothing has matched, and says whether it did. Sends go on. */
bool ptc_transfer_cancel(ptc_runtime *runtime, ptc_request *request);

/* Handles everything that is ready and returns; yields if idle on a crowded host. */
ptc_status ptc_progress(ptc_runtime *runtime);
/* The same for a caller that is waiting. If the engine keeps the time and nothing is ready, it
 * rests a while: only `briefly` if the caller waits for more than the runtime's events. */
ptc_status ptc_progress_or_rest(ptc_runtime *runtime, bool briefly);
/* Blocks until it has handled one event. Loop on it until your own condition holds. */
ptc_status ptc_progress_wait(ptc_runtime *runtime);
/* The watchdog, for a caller that waits by polling with ptc_progress. */
ptc_status ptc_progress_watch(ptc_runtime *runtime, ptc_deadline *deadline);
/* The events handled so far. */
uint64_t ptc_progress_events(const ptc_runtime *runtime);
/* MPI_Wait for a request of MPI's own, relaying meanwhile. */
ptc_status ptc_progress_wait_mpi(ptc_runtime *runtime, MPI_Request *request);

/* How many requests have completed so far, and how many of those have failed. */
typedef struct ptc_request_counts {
    uint64_t completed, failed;
} ptc_request_counts;
ptc_request_counts ptc_runtime_request_counts(const ptc_runtime *runtime);

bool ptc_request_done(const ptc_request *request);
/* The status of a complete request, which stays allocated. After truncation, receipt->bytes is
 * what the buffer took. */
ptc_status ptc_request_result(const ptc_request *request, ptc_receipt *receipt);
/* For a caller that remembers what it learnt of a request: *memo is set to 0 when the request next
 * completes, is released or is given another memo, which may be NULL. */
void ptc_request_keep_memo(ptc_request *request, uintptr_t *memo);
/* ptc_wait for a request of the layers above, of which the engine knows nothing. *request becomes
 * NULL unless the runtime has failed. */
ptc_status ptc_request_wait(ptc_runtime *runtime, ptc_request **request, ptc_receipt *receipt);
/* Gives the request up. An operation still under way carries on. */
void ptc_request_release(ptc_runtime *runtime, ptc_request *request);

/* Gives the request up, and has `callback` run when it completes: always from inside a progress
 * call, never from this one. A callback may start operations but must not wait. */
typedef void ptc_callback(void *context, ptc_status status, const ptc_receipt *receipt);
void ptc_request_then(ptc_runtime *runtime, ptc_request *request, ptc_callback *callback,
                      void *context);

/* A request for an operation that a higher layer runs and completes. */
ptc_status ptc_request_create(ptc_runtime *runtime, ptc_request **request);
void ptc_request_complete(ptc_runtime *runtime, ptc_request *request, ptc_status status);
void ptc_request_set_receipt(ptc_request *request, ptc_receipt receipt);

#endif
