#include "mpi_request.h"

#include "handle_map.h"
#include "holds.h"
#include "live_sink.h"
#include "waiting.h"

#include <stdlib.h>

static ptc_handle_map records;
static ptc_mpi_request *spares;

static void index_by(uintptr_t handle, ptc_mpi_request *record) {
    if (!ptc_handle_map_add(&records, handle, record)) {
        ptc_job_stop("out of memory");
    }
}

static ptc_mpi_request *create(void) {
    ptc_mpi_request *record = ptc_job_allocate(1, sizeof *record);
    MPI_Recv_init(NULL, 0, MPI_BYTE, 0, 0, ptc_job.private, &record->handle);
    index_by((uintptr_t)record->handle, record);
    return record;
}

void ptc_mpi_request_keep_memo(ptc_mpi_request *record, uintptr_t *memo) {
    if (record->memo) {
        *record->memo = 0;
    }
    record->memo = memo;
}

ptc_mpi_request *ptc_mpi_request_create(ptc_comm *comm) {
    ptc_mpi_request *record = spares ? spares : create();
    spares = record->next_spare;
    ptc_mpi_request_keep_memo(record, NULL);
    *record = (ptc_mpi_request){.handle = record->handle,
                                .message_handle = record->message_handle,
                                .message_send = record->message_send,
                                .comm = ptc_comm_retain(comm),
                                .active = true,
                                .companion = MPI_REQUEST_NULL};
    return record;
}

void ptc_mpi_request_hold(ptc_mpi_request *record, MPI_Datatype type, MPI_Op op) {
    record->held_type = type;
    record->held_op = op;
    ptc_handles_retain(type, op);
}

static void let_receive_match(const ptc_mpi_request *record) {
    if (ptc_job_is_live() && record->receiving && record->operation) {
        ptc_live_release_receive(ptc_job.runtime, record->operation);
        ptc_live_await_only(record->operation);
    }
}

static void deactivate(ptc_mpi_request *record) {
    if (record->operation) {
        ptc_request_release(ptc_job.runtime, record->operation);
    }
    if (record->sending) {
        ptc_request_release(ptc_job.runtime, record->sending);
    }
    record->operation = record->sending = NULL;
    record->active = record->cancelled = false;
}

void ptc_mpi_request_free(ptc_mpi_request *record) {
    let_receive_match(record);
    deactivate(record);
    if (record->release) {
        record->release(record->state);
    }
    if (record->held_type) {
        ptc_handles_release(record->held_type, record->held_op);
    }
    ptc_comm_release(record->comm);
    record->next_spare = spares;
    spares = record;
}

void ptc_mpi_requests_release(void) {
    while (spares) {
        ptc_mpi_request *record = spares;
        spares = record->next_spare;
        MPI_Request_free(&record->handle);
        if (record->message_handle) {
            MPI_Mrecv(NULL, 0, MPI_BYTE, &record->message_handle, MPI_STATUS_IGNORE);
            MPI_Wait(&record->message_send, MPI_STATUS_IGNORE);
        }
        free(record);
    }
    ptc_handle_map_release(&records);
}

ptc_mpi_request *ptc_mpi_request_find_key(uintptr_t key) {
    return ptc_handle_map_find_key(&records, key);
}

MPI_Message ptc_mpi_request_message_handle(ptc_mpi_request *record) {
    if (!record->message_handle) {
        MPI_Isend(NULL, 0, MPI_BYTE, 0, 0, ptc_job.private, &record->message_send);
        MPI_Mprobe(0, 0, ptc_job.private, &record->message_handle, MPI_STATUS_IGNORE);
        index_by((uintptr_t)record->message_handle, record);
    }
    return record->message_handle;
}

bool ptc_mpi_request_is_done(ptc_mpi_request *record) {
    let_receive_match(record);
    if (record->companion != MPI_REQUEST_NULL) {
        int done = 0;
        record->companion_code = MPI_Test(&record->companion, &done, &record->companion_status);
        if (!done && record->companion_code == MPI_SUCCESS) {
            return false;
        }
        record->companion = MPI_REQUEST_NULL;
    }
    return (!record->operation || ptc_request_done(record->operation)) &&
           (!record->sending || ptc_request_done(record->sending));
}

void ptc_mpi_request_wait(ptc_mpi_request *record) {
    for (ptc_deadline deadline = {0}; !ptc_mpi_request_is_done(record);) {
        ptc_wait_step(record->companion != MPI_REQUEST_NULL, &deadline);
    }
}

int ptc_mpi_request_result(const ptc_mpi_request *record, MPI_Status *status) {
    ptc_receipt receipt;
    ptc_status result =
        record->operation ? ptc_request_result(record->operation, &receipt) : PTC_OK;
    if (record->reports_companion && status != MPI_STATUS_IGNORE) {
        int error = status->MPI_ERROR;
        *status = record->companion_status;
        status->MPI_ERROR = error;
    } else if (record->receiving && !record->cancelled) {
        ptc_status_set_received(status, record->comm, record->operation ? &receipt : NULL);
    } else {
        ptc_status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0, record->cancelled);
    }
    return result == PTC_OK ? record->companion_code : ptc_code_of(result);
}

int ptc_mpi_request_finish(ptc_mpi_request *record, MPI_Request *handle, MPI_Status *status,
                           ptc_first_error *first) {
    int code = ptc_mpi_request_result(record, status);
    if (code != MPI_SUCCESS && first->code == MPI_SUCCESS) {
        *first = (ptc_first_error){
            code, code == record->companion_code ? NULL : ptc_comm_retain(record->comm)};
    }
    if (record->persistent) {
        deactivate(record);
    } else {
        ptc_mpi_request_free(record);
        *handle = MPI_REQUEST_NULL;
    }
    return code;
}

static void release_comm(ptc_comm **comm) {
    ptc_lock_resume(ptc_job.threaded && !ptc_thread.has_lock); /* if the handler threw */
    ptc_comm_release(*comm);
}

int ptc_first_error_raise(const ptc_first_error *first) {
    if (!first->comm) {
        return first->code;
    }
    ptc_comm *comm __attribute__((cleanup(release_comm))) = first->comm;
    return ptc_comm_raise(comm, first->code);
}
