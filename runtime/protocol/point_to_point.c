/* The public send, receive, exchange and wait, and the clock. */
#include "checks.h"
#include "live_state.h"
#include "request.h"

static ptc_envelope user_envelope(ptc_vertex peer, int32_t tag) {
    return (ptc_envelope){.context = PTC_CONTEXT_USER, .peer = peer, .tag = tag};
}

static inline ptc_status enter(ptc_runtime *runtime) {
    return ptc_runtime_describes(runtime) ? ptc_live_enter(runtime) : PTC_OK;
}

static inline ptc_status leave(ptc_runtime *runtime, ptc_status status) {
    return ptc_runtime_describes(runtime) ? ptc_live_leave(runtime, status) : status;
}

static inline ptc_status start_send(ptc_runtime *runtime, const void *buffer, int64_t count,
                                    MPI_Datatype type, ptc_envelope to, ptc_request **request) {
    return ptc_runtime_describes(runtime)
               ? ptc_described_send(runtime, buffer, count, type, to, request)
               : ptc_transfer_send(runtime, buffer, count, type, to, false, request);
}

static inline ptc_status start_recv(ptc_runtime *runtime, void *buffer, int64_t count,
                                    MPI_Datatype type, ptc_envelope from, ptc_request **request) {
    return ptc_runtime_describes(runtime)
               ? ptc_described_recv(runtime, buffer, count, type, from, request)
               : ptc_transfer_recv(runtime, buffer, count, type, from, request);
}

static inline ptc_status await(ptc_runtime *runtime, ptc_request **request, ptc_receipt *receipt) {
    return ptc_runtime_describes(runtime) ? ptc_described_wait(runtime, request, NULL, receipt)
                                          : ptc_request_wait(runtime, request, receipt);
}

/* The end of a blocking call, whose start gave `status`. */
static inline ptc_status conclude(ptc_runtime *runtime, ptc_status status, ptc_request **request,
                                  ptc_receipt *receipt) {
    return leave(runtime, status == PTC_OK ? await(runtime, request, receipt) : status);
}

ptc_status ptc_isend(ptc_runtime *runtime, const void *buffer, int64_t count, MPI_Datatype type,
                     ptc_vertex to, int32_t tag, ptc_request **request) {
    *request = NULL;
    PTC_TRY(enter(runtime));
    return leave(runtime,
                 start_send(runtime, buffer, count, type, user_envelope(to, tag), request));
}

ptc_status ptc_irecv(ptc_runtime *runtime, void *buffer, int64_t count, MPI_Datatype type,
                     ptc_vertex from, int32_t tag, ptc_request **request) {
    *request = NULL;
    PTC_TRY(enter(runtime));
    return leave(runtime,
                 start_recv(runtime, buffer, count, type, user_envelope(from, tag), request));
}

ptc_status ptc_send(ptc_runtime *runtime, const void *buffer, int64_t count, MPI_Datatype type,
                    ptc_vertex to, int32_t tag) {
    ptc_request *request;
    if (!ptc_runtime_describes(runtime)) {
        PTC_TRY(
            ptc_transfer_dispatch(runtime, buffer, count, type, user_envelope(to, tag), &request));
        return request ? ptc_request_wait(runtime, &request, NULL) : PTC_OK;
    }
    PTC_TRY(enter(runtime));
    ptc_status status = start_send(runtime, buffer, count, type, user_envelope(to, tag), &request);
    return conclude(runtime, status, &request, NULL);
}

ptc_status ptc_recv(ptc_runtime *runtime, void *buffer, int64_t count, MPI_Datatype type,
                    ptc_vertex from, int32_t tag, ptc_receipt *receipt) {
    PTC_TRY(enter(runtime));
    ptc_request *request;
    ptc_status status =
        start_recv(runtime, buffer, count, type, user_envelope(from, tag), &request);
    return conclude(runtime, status, &request, receipt);
}

static void finish_half(void *context, ptc_status status, const ptc_receipt *receipt) {
    ptc_request *exchange = context;
    if (receipt->source != PTC_NONE) {
        exchange->receipt = *receipt;
    }
    ptc_request_complete(exchange->exchange_runtime, exchange,
                         status != PTC_OK ? status : exchange->status);
}

static ptc_status start_exchange(ptc_runtime *runtime, const void *send_buffer, void *recv_buffer,
                                 int64_t count, MPI_Datatype type, ptc_envelope with,
                                 ptc_request **request) {
    ptc_type_layout layout;
    ptc_request *send, *receive;
    /* Both halves are checked before either starts, so that a refusal sends nothing. */
    PTC_TRY(ptc_transfer_check(runtime, recv_buffer, count, type, with, true, &layout));
    if (send_buffer == recv_buffer && count * layout.size > 0) {
        return PTC_FAIL(&runtime->error, PTC_ERR_INPUT,
                        "an exchange needs one buffer to send from and another to receive into");
    }
    PTC_TRY(start_send(runtime, send_buffer, count, type, with, &send));
    PTC_TRY(start_recv(runtime, recv_buffer, count, type, with, &receive));
    PTC_TRY(ptc_request_create(runtime, request));
    (*request)->unfinished = 2;
    (*request)->exchange_runtime = runtime;
    (*request)->numbers[0] = send->numbers[0];
    (*request)->numbers[1] = receive->numbers[0];
    ptc_request_then(runtime, send, finish_half, *request);
    ptc_request_then(runtime, receive, finish_half, *request);
    return PTC_OK;
}

ptc_status ptc_iexchange(ptc_runtime *runtime, const void *send_buffer, void *recv_buffer,
                         int64_t count, MPI_Datatype type, ptc_vertex peer, int32_t tag,
                         ptc_request **request) {
    *request = NULL;
    PTC_TRY(enter(runtime));
    return leave(runtime, start_exchange(runtime, send_buffer, recv_buffer, count, type,
                                         user_envelope(peer, tag), request));
}

ptc_status ptc_exchange(ptc_runtime *runtime, const void *send_buffer, void *recv_buffer,
                        int64_t count, MPI_Datatype type, ptc_vertex peer, int32_t tag,
                        ptc_receipt *receipt) {
    PTC_TRY(enter(runtime));
    ptc_request *request;
    ptc_status status = start_exchange(runtime, send_buffer, recv_buffer, count, type,
                                       user_envelope(peer, tag), &request);
    return conclude(runtime, status, &request, receipt);
}

ptc_status ptc_wait(ptc_runtime *runtime, ptc_request **request, ptc_receipt *receipt) {
    if (!*request) {
        return PTC_OK;
    }
    PTC_TRY(enter(runtime));
    return conclude(runtime, PTC_OK, request, receipt);
}

ptc_status ptc_test(ptc_runtime *runtime, ptc_request **request, bool *done, ptc_receipt *receipt) {
    *done = false;
    if (*request && ptc_runtime_describes(runtime)) {
        PTC_TRY(ptc_live_enter(runtime));
        return ptc_live_leave(runtime, ptc_described_wait(runtime, request, done, receipt));
    }
    PTC_TRY(runtime->live ? runtime->fault : ptc_progress(runtime));
    *done = !*request || ptc_request_done(*request);
    return *done && *request ? ptc_request_wait(runtime, request, receipt) : PTC_OK;
}

double ptc_time(ptc_runtime *runtime) {
    return runtime->live ? (double)ptc_described_time(runtime) / PTC_PS_A_SECOND
                         : ptc_wall_s() - runtime->origin_s;
}
