/* Probes, and receiving what a matched probe has claimed. */
#include "mpi_request.h"

#include "live_sink.h"
#include "waiting.h"

static bool has_arrived(const ptc_comm *comm, int from, int tag) {
    if (from == MPI_PROC_NULL) {
        return true;
    }
    const ptc_envelope wanted = ptc_envelope_of(comm, from, tag);
    if (ptc_job_is_live()) {
        ptc_live_release_receives(ptc_job.runtime, wanted);
    }
    return ptc_transfer_probe(ptc_job.runtime, wanted, NULL, NULL);
}

/* For a message that has arrived. `message` is NULL for a probe that claims nothing. */
static void report(ptc_comm *comm, int from, int tag, MPI_Message *message, MPI_Status *status) {
    if (from == MPI_PROC_NULL) {
        ptc_status_set_received(status, comm, NULL);
        if (message) {
            *message = MPI_MESSAGE_NO_PROC;
        }
        return;
    }
    ptc_receipt receipt;
    ptc_message *claimed = NULL;
    ptc_transfer_probe(ptc_job.runtime, ptc_envelope_of(comm, from, tag), &receipt,
                       message ? &claimed : NULL);
    ptc_status_set_received(status, comm, &receipt);
    if (message) {
        ptc_mpi_request *record = ptc_mpi_request_create(comm);
        record->message = claimed;
        *message = ptc_mpi_request_message_handle(record);
    }
}

int ptc_MPI_Improbe(int from, int tag, ptc_comm *comm, int *found, MPI_Message *message,
                    MPI_Status *status) {
    PTC_TRY_MPI(ptc_comm_conclude(comm, ptc_check_envelope(comm, from, tag, true)));
    ptc_poll();
    *found = has_arrived(comm, from, tag);
    if (*found) {
        report(comm, from, tag, message, status);
    } else if (message) {
        *message = MPI_MESSAGE_NULL;
    }
    return MPI_SUCCESS;
}

int ptc_MPI_Mprobe(int from, int tag, ptc_comm *comm, MPI_Message *message, MPI_Status *status) {
    PTC_TRY_MPI(ptc_comm_conclude(comm, ptc_check_envelope(comm, from, tag, true)));
    ptc_poll();
    for (ptc_deadline deadline = {0}; !has_arrived(comm, from, tag);) {
        ptc_wait_for_event(&deadline);
    }
    report(comm, from, tag, message, status);
    return MPI_SUCCESS;
}

int ptc_MPI_Iprobe(int from, int tag, ptc_comm *comm, int *found, MPI_Status *status) {
    return ptc_MPI_Improbe(from, tag, comm, found, NULL, status);
}

int ptc_MPI_Probe(int from, int tag, ptc_comm *comm, MPI_Status *status) {
    return ptc_MPI_Mprobe(from, tag, comm, NULL, status);
}

/* The message's record becomes the request's. */
static int receive_claimed(ptc_mpi_request *record, void *buffer, int64_t count, MPI_Datatype type,
                           MPI_Message *message, MPI_Request *request) {
    PTC_TRY_MPI(ptc_comm_conclude(record->comm, ptc_check_items(count, type)));
    ptc_status status = ptc_transfer_recv_claimed(ptc_job.runtime, buffer, count, type,
                                                  record->message, &record->operation);
    PTC_TRY_MPI(ptc_comm_conclude(record->comm, ptc_code_of(status)));
    record->receiving = record->point_to_point = true;
    *message = MPI_MESSAGE_NULL;
    *request = record->handle;
    return MPI_SUCCESS;
}

/* MPI_MESSAGE_NO_PROC has no record, and is left to MPI. */
#define MATCHED_RECEIVES(immediate, blocking, count_type)                                          \
    int ptc_##immediate(void *buffer, count_type count, MPI_Datatype type, MPI_Message *message,   \
                        MPI_Request *request) {                                                    \
        ptc_mpi_request *record = message ? ptc_mpi_request_find(*message) : NULL;                 \
        return record ? receive_claimed(record, buffer, count, type, message, request)             \
                      : immediate(buffer, count, type, message, request);                          \
    }                                                                                              \
    int ptc_##blocking(void *buffer, count_type count, MPI_Datatype type, MPI_Message *message,    \
                       MPI_Status *status) {                                                       \
        MPI_Request request;                                                                       \
        PTC_TRY_MPI(ptc_##immediate(buffer, count, type, message, &request));                      \
        return ptc_MPI_Wait(&request, status);                                                     \
    }

MATCHED_RECEIVES(MPI_Imrecv, MPI_Mrecv, int)
#ifdef PTC_HAS_LARGE_COUNTS
MATCHED_RECEIVES(MPI_Imrecv_c, MPI_Mrecv_c, MPI_Count)
#endif
