/* Sends and receives: blocking, non-blocking and persistent. */
#include "mpi_request.h"

#include "datatype.h"
#include "live_sink.h"
#include "waiting.h"

#include <stdlib.h>

/* The blocking calls need no record. */
static inline int await(const ptc_comm *comm, ptc_request *operation, MPI_Status *status) {
    ptc_receipt receipt;
    ptc_status result = PTC_OK;
    if (operation) {
        if (ptc_job.threaded) {
            for (ptc_deadline deadline = {0}; !ptc_request_done(operation);) {
                ptc_live_await_only(operation);
                ptc_wait_for_event(&deadline);
            }
        }
        ptc_request *unfinished = operation;
        result = ptc_request_wait(ptc_job.runtime, &unfinished, &receipt);
        ptc_job_check(unfinished ? result : PTC_OK);
    }
    if (status != MPI_STATUS_IGNORE) {
        ptc_status_set_received(status, comm, operation ? &receipt : NULL);
    }
    return ptc_code_of(result);
}

static inline int transfer(ptc_comm *comm, const ptc_posting *posting, MPI_Status *status) {
    ptc_request *operation;
    PTC_TRY_MPI(ptc_posting_check(comm, posting));
    PTC_TRY_MPI(ptc_posting_start(comm, posting, &operation));
    return await(comm, operation, status);
}

static inline void hold_receives(bool holds) {
    if (ptc_job_is_live()) {
        ptc_live_hold_receives(ptc_job.runtime, holds);
    }
}

/* The program gets a request for it, and so may cancel it. */
static inline int start_cancellable(const ptc_comm *comm, const ptc_posting *posting,
                                    ptc_request **operation) {
    hold_receives(true);
    const int code = ptc_posting_start(comm, posting, operation);
    hold_receives(false);
    return code;
}

static inline int start(ptc_comm *comm, const ptc_posting *posting, MPI_Request *request) {
    ptc_request *operation;
    PTC_TRY_MPI(request ? ptc_posting_check(comm, posting) : MPI_ERR_REQUEST);
    PTC_TRY_MPI(start_cancellable(comm, posting, &operation));
    ptc_mpi_request *record = ptc_mpi_request_create(comm);
    record->operation = operation;
    record->point_to_point = true;
    record->receiving = posting->direction == PTC_RECEIVE;
    *request = record->handle;
    return MPI_SUCCESS;
}

static int prepare(ptc_comm *comm, const ptc_posting *posting, MPI_Request *request) {
    PTC_TRY_MPI(request ? ptc_posting_check(comm, posting) : MPI_ERR_REQUEST);
    ptc_mpi_request *record = ptc_mpi_request_create(comm);
    record->active = false;
    record->persistent = true;
    record->point_to_point = true;
    record->receiving = posting->direction == PTC_RECEIVE;
    record->posting = *posting;
    ptc_mpi_request_hold(record, posting->type, PTC_NO_OP);
    *request = record->handle;
    return MPI_SUCCESS;
}

#define SEND_MODE(blocking, immediate, persistent, direction)                                      \
    int ptc_##blocking(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,    \
                       ptc_comm *comm) {                                                           \
        const ptc_posting posting = {direction, buffer, count, type, to, tag};                     \
        return ptc_comm_conclude(comm, transfer(comm, &posting, MPI_STATUS_IGNORE));               \
    }                                                                                              \
    int ptc_##immediate(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,   \
                        ptc_comm *comm, MPI_Request *request) {                                    \
        const ptc_posting posting = {direction, buffer, count, type, to, tag};                     \
        return ptc_comm_conclude(comm, start(comm, &posting, request));                            \
    }                                                                                              \
    int ptc_##persistent(const void *buffer, MPI_Count count, MPI_Datatype type, int to, int tag,  \
                         ptc_comm *comm, MPI_Request *request) {                                   \
        const ptc_posting posting = {direction, buffer, count, type, to, tag};                     \
        return ptc_comm_conclude(comm, prepare(comm, &posting, request));                          \
    }

SEND_MODE(MPI_Send, MPI_Isend, MPI_Send_init, PTC_SEND)
SEND_MODE(MPI_Rsend, MPI_Irsend, MPI_Rsend_init, PTC_SEND)
SEND_MODE(MPI_Ssend, MPI_Issend, MPI_Ssend_init, PTC_SEND_SYNCHRONOUS)
SEND_MODE(MPI_Bsend, MPI_Ibsend, MPI_Bsend_init, PTC_SEND_BUFFERED)

int ptc_MPI_Recv(void *buffer, MPI_Count count, MPI_Datatype type, int from, int tag,
                 ptc_comm *comm, MPI_Status *status) {
    const ptc_posting posting = {PTC_RECEIVE, buffer, count, type, from, tag};
    return ptc_comm_conclude(comm, transfer(comm, &posting, status));
}

int ptc_MPI_Irecv(void *buffer, MPI_Count count, MPI_Datatype type, int from, int tag,
                  ptc_comm *comm, MPI_Request *request) {
    const ptc_posting posting = {PTC_RECEIVE, buffer, count, type, from, tag};
    return ptc_comm_conclude(comm, start(comm, &posting, request));
}

int ptc_MPI_Recv_init(void *buffer, MPI_Count count, MPI_Datatype type, int from, int tag,
                      ptc_comm *comm, MPI_Request *request) {
    const ptc_posting posting = {PTC_RECEIVE, buffer, count, type, from, tag};
    return ptc_comm_conclude(comm, prepare(comm, &posting, request));
}

int ptc_MPI_Start(MPI_Request *request) {
    ptc_mpi_request *record = request ? ptc_mpi_request_find(*request) : NULL;
    if (!record) {
        if (request && *request != MPI_REQUEST_NULL && ptc_job.settings.allow_unsupported) {
            ptc_job.tally.let_through[PTC_CALL_MPI_Start]++;
        }
        return MPI_Start(request);
    }
    if (!record->persistent || record->active) {
        return ptc_comm_raise(record->comm, MPI_ERR_REQUEST);
    }
    int code = record->start
                   ? record->start(record->state, &record->operation)
                   : start_cancellable(record->comm, &record->posting, &record->operation);
    ptc_mpi_request_keep_memo(record, NULL);
    record->active = code == MPI_SUCCESS;
    return ptc_comm_conclude(record->comm, code);
}

int ptc_MPI_Startall(int count, MPI_Request *requests) {
    for (int i = 0; i < count; i++) {
        PTC_TRY_MPI(ptc_MPI_Start(&requests[i]));
    }
    return MPI_SUCCESS;
}

/* `sending` has been started, and is waited for whatever becomes of the receive. */
static int receive_meanwhile(ptc_comm *comm, ptc_request *sending, const ptc_posting *receive,
                             MPI_Status *status) {
    int code = transfer(comm, receive, status);
    int send_code = await(comm, sending, MPI_STATUS_IGNORE);
    return code != MPI_SUCCESS ? code : send_code;
}

static int exchange(ptc_comm *comm, const ptc_posting *send, const ptc_posting *receive,
                    MPI_Status *status) {
    ptc_request *sending;
    PTC_TRY_MPI(ptc_posting_check(comm, send));
    PTC_TRY_MPI(ptc_posting_check(comm, receive));
    PTC_TRY_MPI(ptc_posting_start(comm, send, &sending));
    return receive_meanwhile(comm, sending, receive, status);
}

int ptc_MPI_Sendrecv(const void *send_buffer, MPI_Count send_count, MPI_Datatype send_type, int to,
                     int send_tag, void *recv_buffer, MPI_Count recv_count, MPI_Datatype recv_type,
                     int from, int recv_tag, ptc_comm *comm, MPI_Status *status) {
    const ptc_posting send = {PTC_SEND, send_buffer, send_count, send_type, to, send_tag};
    const ptc_posting receive = {PTC_RECEIVE, recv_buffer, recv_count, recv_type, from, recv_tag};
    return ptc_comm_conclude(comm, exchange(comm, &send, &receive, status));
}

static int64_t packed_bytes(const ptc_posting *posting) {
    MPI_Count size;
    MPI_Type_size_x(posting->type, &size);
    return posting->count * size;
}

/* The caller frees the copy once the operation is complete. */
static void *send_copy(const ptc_posting *posting, ptc_envelope to, ptc_request **operation) {
    int64_t bytes = packed_bytes(posting);
    void *copy = ptc_job_allocate(bytes, 1);
    ptc_job_check(
        ptc_type_pack(ptc_job.runtime, posting->buffer, posting->count, posting->type, copy));
    ptc_job_check(ptc_transfer_send(ptc_job.runtime, copy, bytes, MPI_BYTE, to, false, operation));
    return copy;
}

static int replace(ptc_comm *comm, const ptc_posting *send, const ptc_posting *receive,
                   MPI_Status *status) {
    PTC_TRY_MPI(ptc_posting_check(comm, send));
    PTC_TRY_MPI(ptc_posting_check(comm, receive));
    ptc_request *sending = NULL;
    void *copy = send->peer == MPI_PROC_NULL
                     ? NULL
                     : send_copy(send, ptc_envelope_of(comm, send->peer, send->tag), &sending);
    int code = receive_meanwhile(comm, sending, receive, status);
    free(copy);
    return code;
}

int ptc_MPI_Sendrecv_replace(void *buffer, MPI_Count count, MPI_Datatype type, int to, int send_tag,
                             int from, int recv_tag, ptc_comm *comm, MPI_Status *status) {
    const ptc_posting send = {PTC_SEND, buffer, count, type, to, send_tag};
    const ptc_posting receive = {PTC_RECEIVE, buffer, count, type, from, recv_tag};
    return ptc_comm_conclude(comm, replace(comm, &send, &receive, status));
}

#ifdef PTC_HAS_MPI_4
/* The program may free its request early, so the copy goes when the send itself is over. */
typedef struct copied_send {
    void *copy;
    ptc_request *request;
} copied_send;

static void end_copied_send(void *context, ptc_status status, const ptc_receipt *receipt) {
    (void)receipt;
    copied_send *own = context;
    ptc_request_complete(ptc_job.runtime, own->request, status);
    free(own->copy);
    free(own);
}

static int start_exchange(ptc_comm *comm, const ptc_posting *send, const ptc_posting *receive,
                          bool replaces, MPI_Request *request) {
    PTC_TRY_MPI(request ? ptc_posting_check(comm, send) : MPI_ERR_REQUEST);
    PTC_TRY_MPI(ptc_posting_check(comm, receive));
    ptc_request *sending = NULL;
    if (!replaces) {
        PTC_TRY_MPI(ptc_posting_start(comm, send, &sending));
    } else if (send->peer != MPI_PROC_NULL) {
        copied_send *own = ptc_job_allocate(1, sizeof *own);
        own->copy = send_copy(send, ptc_envelope_of(comm, send->peer, send->tag), &sending);
        ptc_request_then(ptc_job.runtime, sending, end_copied_send, own);
        ptc_job_check(ptc_request_create(ptc_job.runtime, &own->request));
        sending = own->request;
    }
    int code = start(comm, receive, request);
    if (code == MPI_SUCCESS) {
        ptc_mpi_request_find(*request)->sending = sending;
    } else if (sending) {
        ptc_request_release(ptc_job.runtime, sending);
    }
    return code;
}

int ptc_MPI_Isendrecv(const void *send_buffer, MPI_Count send_count, MPI_Datatype send_type, int to,
                      int send_tag, void *recv_buffer, MPI_Count recv_count, MPI_Datatype recv_type,
                      int from, int recv_tag, ptc_comm *comm, MPI_Request *request) {
    const ptc_posting send = {PTC_SEND, send_buffer, send_count, send_type, to, send_tag};
    const ptc_posting receive = {PTC_RECEIVE, recv_buffer, recv_count, recv_type, from, recv_tag};
    return ptc_comm_conclude(comm, start_exchange(comm, &send, &receive, false, request));
}

int ptc_MPI_Isendrecv_replace(void *buffer, MPI_Count count, MPI_Datatype type, int to,
                              int send_tag, int from, int recv_tag, ptc_comm *comm,
                              MPI_Request *request) {
    const ptc_posting send = {PTC_SEND, buffer, count, type, to, send_tag};
    const ptc_posting receive = {PTC_RECEIVE, buffer, count, type, from, recv_tag};
    return ptc_comm_conclude(comm, start_exchange(comm, &send, &receive, true, request));
}
#endif

/* Copies go to the heap, and the attached buffer only limits each one's size. A program may know
 * that a message has been received, and its space is free, before word of that has come back. */
static struct { int64_t capacity_bytes, under_way; } buffered;

static void free_copy(void *copy, ptc_status status, const ptc_receipt *receipt) {
    (void)status, (void)receipt;
    free(copy);
    buffered.under_way--;
}

int ptc_send_buffered(const ptc_posting *posting, ptc_envelope to) {
    if (packed_bytes(posting) > buffered.capacity_bytes) {
        return MPI_ERR_BUFFER;
    }
    ptc_request *operation;
    void *copy = send_copy(posting, to, &operation);
    buffered.under_way++;
    ptc_request_then(ptc_job.runtime, operation, free_copy, copy);
    ptc_poll(); /* or a loop of these would never get its copies back */
    return MPI_SUCCESS;
}

static int adopt_buffer(const void *buffer, int64_t bytes) {
#ifdef MPI_BUFFER_AUTOMATIC
    bytes = buffer == MPI_BUFFER_AUTOMATIC ? INT64_MAX : bytes;
#endif
    (void)buffer;
    buffered.capacity_bytes = bytes;
    return MPI_SUCCESS;
}

int ptc_MPI_Buffer_attach(void *buffer, int bytes) {
    PTC_TRY_MPI(MPI_Buffer_attach(buffer, bytes));
    return adopt_buffer(buffer, bytes);
}

static void give_up_buffer(void) {
    for (ptc_deadline deadline = {0}; buffered.under_way > 0;) {
        ptc_wait_for_event(&deadline);
    }
    buffered.capacity_bytes = 0;
}

int ptc_MPI_Buffer_detach(void *buffer, int *bytes) {
    give_up_buffer();
    return MPI_Buffer_detach(buffer, bytes);
}

#ifdef PTC_HAS_LARGE_COUNTS
int ptc_MPI_Buffer_attach_c(void *buffer, MPI_Count bytes) {
    PTC_TRY_MPI(MPI_Buffer_attach_c(buffer, bytes));
    return adopt_buffer(buffer, bytes);
}

int ptc_MPI_Buffer_detach_c(void *buffer, MPI_Count *bytes) {
    give_up_buffer();
    return MPI_Buffer_detach_c(buffer, bytes);
}
#endif
