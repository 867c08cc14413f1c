/* A send or receive in MPI's terms, handed to the runtime; and its result in MPI's terms. */
#ifndef PTC_MESSAGE_H
#define PTC_MESSAGE_H

#include "communicator.h"
#include "holds.h"

typedef enum ptc_direction {
    PTC_RECEIVE,
    PTC_SEND, /* standard or ready */
    PTC_SEND_SYNCHRONOUS,
    PTC_SEND_BUFFERED
} ptc_direction;

typedef struct ptc_posting {
    ptc_direction direction;
    const void *buffer;
    int64_t count;
    MPI_Datatype type;
    int peer, tag;
} ptc_posting;

static inline int ptc_check_envelope(const ptc_comm *comm, int peer, int tag, bool receiving) {
    if ((peer < 0 || peer >= comm->size) && peer != MPI_PROC_NULL &&
        !(receiving && peer == MPI_ANY_SOURCE)) {
        return MPI_ERR_RANK;
    }
    if ((tag < 0 || tag > ptc_job.max_tag) && !(receiving && tag == MPI_ANY_TAG)) {
        return MPI_ERR_TAG;
    }
    return MPI_SUCCESS;
}

static inline int ptc_check_items(int64_t count, MPI_Datatype type) {
    return count < 0 ? MPI_ERR_COUNT : ptc_type_is_committed(type) ? MPI_SUCCESS : MPI_ERR_TYPE;
}

static inline int ptc_posting_check(const ptc_comm *comm, const ptc_posting *posting) {
    PTC_TRY_MPI(ptc_check_items(posting->count, posting->type));
    return ptc_check_envelope(comm, posting->peer, posting->tag, posting->direction == PTC_RECEIVE);
}

static inline ptc_envelope ptc_envelope_of(const ptc_comm *comm, int peer, int tag) {
    return (ptc_envelope){comm->context + PTC_FOR_MESSAGES,
                          peer == MPI_ANY_SOURCE ? PTC_ANY_VERTEX : comm->vertices[peer],
                          tag == MPI_ANY_TAG ? PTC_ANY_TAG : tag};
}

/* Sends a copy, so the caller's buffer is free at once. */
int ptc_send_buffered(const ptc_posting *posting, ptc_envelope to);

/* Starts a posting that has been checked. *operation is NULL if there is nothing to wait for. */
static inline int ptc_posting_start(const ptc_comm *comm, const ptc_posting *posting,
                                    ptc_request **operation) {
    *operation = NULL;
    if (posting->peer == MPI_PROC_NULL) {
        return MPI_SUCCESS;
    }
    ptc_envelope envelope = ptc_envelope_of(comm, posting->peer, posting->tag);
    if (posting->direction == PTC_SEND_BUFFERED) {
        return ptc_send_buffered(posting, envelope);
    }
    ptc_status status =
        posting->direction == PTC_RECEIVE
            ? ptc_transfer_recv(ptc_job.runtime, (void *)posting->buffer, posting->count,
                                posting->type, envelope, operation)
        : posting->direction == PTC_SEND
            ? ptc_transfer_dispatch(ptc_job.runtime, posting->buffer, posting->count, posting->type,
                                    envelope, operation)
            : ptc_transfer_send(ptc_job.runtime, posting->buffer, posting->count, posting->type,
                                envelope, true, operation);
    return status == PTC_ERR_INPUT && !posting->buffer ? MPI_ERR_BUFFER : ptc_code_of(status);
}

/* As MPI does, this leaves MPI_ERROR alone. */
static inline void ptc_status_set(MPI_Status *status, int source, int tag, int64_t bytes,
                                  bool cancelled) {
    if (status != MPI_STATUS_IGNORE) {
        status->MPI_SOURCE = source;
        status->MPI_TAG = tag;
        ptc_status_set_private(status, bytes, cancelled);
    }
}

/* A NULL receipt is that of MPI_PROC_NULL. */
static inline void ptc_status_set_received(MPI_Status *status, const ptc_comm *comm,
                                           const ptc_receipt *receipt) {
    if (receipt) {
        ptc_status_set(status, comm->ranks[receipt->source], receipt->tag, receipt->bytes, false);
    } else {
        ptc_status_set(status, MPI_PROC_NULL, MPI_ANY_TAG, 0, false);
    }
}

#endif
